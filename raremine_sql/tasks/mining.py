"""Mines the itemsets or rules of one family, which is all that most tasks do."""

from dataclasses import dataclass, replace

from raremine_sql.backends import TempTable
from raremine_sql.errors import TooManyPatterns
from raremine_sql.patterns import (
    ItemsetFamily,
    MinimalRare,
    ResolvedItems,
    list_itemsets,
    mine_itemsets,
)
from raremine_sql.patterns.families.confident import prune_by_confidence
from raremine_sql.patterns.groups import decode_groups
from raremine_sql.patterns.rules import (
    Hypotheses,
    filter_rules,
    generate_closure_rules,
    generate_rules,
)
from raremine_sql.patterns.top_k import TopK, mine_group_top_k, mine_top_k
from raremine_sql.search import SupportCounter, TransactionDatabase
from raremine_sql.search.group_thresholds import GroupCount, cap_count
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.request import TaskRequest
from raremine_sql.thresholds import NO_MAXIMUM

# Up to this many patterns, top_k with Holm or BH also mines the rules that cannot rank.
_MAX_EXHAUSTIVE_PATTERNS = 500_000
# That limit is for each group, up to this many.
_MAX_EXHAUSTIVE_GROUP_COUNT = 10


def mine_family(context: TaskContext) -> SavedResult:
    request, options = context.request, context.source_options
    assert request.task.create_family
    database, transactions = context.load_database()
    database, counter = context.refresh_state.create_counter(database, transactions, options)
    count_bounds = request.get_count_bounds(database.n, transactions.groups)
    family = request.task.create_family(*count_bounds, request.task_options)
    database, items = context.resolve_items(database, transactions)
    definition = mine_patterns(request, database, family, items, counter)
    definition = decode_groups(database, definition, request.task.result_kind)
    if not database.item_counts.row_count:
        definition = replace(
            definition, get_empty_result_hint=lambda: "No transaction has an item."
        )
    return context.save_result(definition, database.n, transactions.to_record(options))


def mine_patterns(
    request: TaskRequest,
    database: TransactionDatabase,
    family: ItemsetFamily,
    items: ResolvedItems,
    counter: SupportCounter | None = None,
) -> ResultDefinition:
    """Mine the itemsets or rules of `family` that `request` selects."""
    rules, ranking, hypotheses = request.rules, request.ranking, None
    if rules and rules.applied_correction:
        hypotheses = Hypotheses.from_rule_options(
            database, family, request.constraints, items, rules
        )
    search = _PatternSearch(request, items, counter, hypotheses)
    # A narrower search would change which itemsets are maximal.
    if ranking and not (request.minimum or request.keep == "maximal"):
        return search.mine_without_minimum(database, family, ranking)
    definition = search.mine_all(database, family, request.constraints.max_length)
    return ranking.select_top_k(definition, database.grouped_items) if ranking else definition


@dataclass(frozen=True)
class _PatternSearch:
    """The inputs that all searches of one request have in common."""

    request: TaskRequest
    items: ResolvedItems
    counter: SupportCounter | None
    hypotheses: Hypotheses | None

    def mine_all(
        self, database: TransactionDatabase, family: ItemsetFamily, max_length: int | None
    ) -> ResultDefinition:
        keep, rules, log_column = self.request.keep, self.request.rules, self.request.log_column
        constraints = self.request.constraints.with_max_length(max_length)
        inputs = database, family, constraints, self.items
        if not rules:
            measures = [*self.request.measures, *filter(None, [log_column])]
            needs_subset_counts = bool(measures) and not database.strata
            mined = mine_itemsets(
                *inputs, keep, needs_subset_counts=needs_subset_counts, counter=self.counter
            )
            return list_itemsets(mined, keep, measures)
        if isinstance(family, MinimalRare):
            candidates = generate_closure_rules(database, family, constraints, self.items, rules)
        else:
            max_consequent = rules.max_consequent or NO_MAXIMUM
            mined = mine_itemsets(
                database,
                prune_by_confidence(family, self.items, rules.min_confidence),
                constraints.with_max_length(rules.limit_length(max_length)),
                self.items.select_rule_items(),
                max_consequent=max_consequent,
                counter=self.counter,
            )
            candidates = generate_rules(mined, rules)
        return filter_rules(database, candidates, rules, self.hypotheses, log_column)

    def mine_without_minimum(
        self, database: TransactionDatabase, family: ItemsetFamily, ranking: TopK
    ) -> ResultDefinition:
        """Mine the best of all patterns that occur. The search skips counts that are too low for
        the significance test, and patterns that cannot rank.
        """
        rules, max_length = self.request.rules, self.request.constraints.max_length
        correction, pruned = rules and rules.applied_correction, family
        is_stepwise = correction in ("holm", "bh")
        if rules and rules.significance and self.hypotheses:
            min_counts = self.hypotheses.find_min_counts(
                database.n, rules.significance, is_stepwise=is_stepwise
            )
            pruned = replace(family, min_count=min_counts[0], min_counts_by_length=min_counts)

        def mine_range(
            min_count: int, max_count: int, max_length: int | None, groups: TempTable | None = None
        ) -> ResultDefinition:
            if not isinstance(min_count, GroupCount):
                min_count = max(min_count, pruned.min_count)
            max_count = cap_count(pruned.max_count, max_count)
            narrowed = replace(pruned, min_count=min_count, max_count=max_count)
            search = replace(self, items=self.items.select_groups(groups)) if groups else self
            return search.mine_all(database, narrowed, max_length)

        # A skipped rule counts as p = 1, which can raise the others' adjusted p-values. BH's
        # critical value grows with the number of rules, so no count is too low for it.
        exhaustive = is_stepwise and self._try_exhaustive_search(
            database, family if correction == "bh" else pruned
        )
        if exhaustive:
            return ranking.select_top_k(exhaustive, database.grouped_items)
        mine_ranked = mine_group_top_k if database.grouped_items else mine_top_k
        return mine_ranked(database, ranking, mine_range, max_length, pruned.get_min_count)

    def _try_exhaustive_search(
        self, database: TransactionDatabase, family: ItemsetFamily
    ) -> ResultDefinition | None:
        earlier_tables = database.backend.list_temp_tables()
        group_count = database.grouped_items.groups.table.row_count if database.grouped_items else 1
        limited = database.limit_patterns(
            _MAX_EXHAUSTIVE_PATTERNS * min(group_count, _MAX_EXHAUSTIVE_GROUP_COUNT)
        )
        try:
            return self.mine_all(limited, family, self.request.constraints.max_length)
        except TooManyPatterns:
            database.backend.drop_temp_tables_except(*earlier_tables)
            return None
