"""Plans and runs the search for a family, its constraints and the `keep` option."""

from contextlib import suppress
from dataclasses import replace

from raremine_sql.errors import TooManyPatterns
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.patterns.limit_advisor import LimitAdvisor
from raremine_sql.patterns.mined_itemsets import MinedItemsets
from raremine_sql.patterns.negative_border import remove_non_minimal, select_border
from raremine_sql.patterns.required_prefix import RequiredPrefix
from raremine_sql.patterns.search_plan import Keep, build_search_plan
from raremine_sql.patterns.taxonomy import filter_border, prune_ancestors
from raremine_sql.search import (
    SearchPlan,
    SupportCounter,
    TransactionDatabase,
    encode_items,
    search_itemsets,
)
from raremine_sql.search.closures import Closures, has_overflow_items

_MIN_ITEMSET_COUNT_FOR_CLOSURES = 200_000
# Beyond this, look-ahead pruning and a second search for the subsets of a border cost less.
_MAX_RETAINED_NODE_COUNT = 10_000_000


def mine_itemsets(
    database: TransactionDatabase,
    family: ItemsetFamily,
    constraints: Constraints,
    resolved_items: ResolvedItems,
    keep: Keep | None = None,
    *,
    for_closures: bool = False,
    needs_subset_counts: bool = False,
    max_consequent: int = 0,
    counter: SupportCounter | None = None,
) -> MinedItemsets:
    """Search no further than `constraints` and `keep` require.

    `for_closures` means that the constraints will apply to the closures of the itemsets. A limit
    that TooManyPatterns suggests leaves room for rules with up to `max_consequent` items. With
    `needs_subset_counts`, a negative border comes with its nodes, if they fit.
    """
    is_closed_or_maximal = keep in ("closed", "maximal")
    items_sql = family.render_items(resolved_items)
    required_flags = [*family.required_flags, *resolved_items.required_flags]
    # A closure is reached from the item that sets its minimum, so that item must come first.
    has_fixed_order = family.min_count_column and is_closed_or_maximal
    prefix = RequiredPrefix(alternative_flag=family.consequent_flag)
    if family.supports_required_prefix and not (prefix.length or for_closures or has_fixed_order):
        prefix = RequiredPrefix.from_required_flags(
            database.backend, items_sql, resolved_items.contained_count, required_flags
        )
    order = ["prefix_position"] if prefix.length else []
    order += filter(None, [family.min_count_column, family.terminal_flag])
    encoding = encode_items(
        database,
        prefix.render_items(items_sql, is_grouped=bool(database.grouped_items)),
        order=order,
        attributes=list(dict.fromkeys([*resolved_items.flags, *required_flags])),
    )

    def build_plan(family: ItemsetFamily, keep: Keep | None, with_closures: bool) -> SearchPlan:
        plan = build_search_plan(constraints, prefix.length, family, keep, with_closures)
        return prune_ancestors(database, plan)

    def run_search(
        limited_database: TransactionDatabase,
        *,
        with_closures: bool,
        is_large: bool = False,
        retains_nodes: bool = False,
    ) -> MinedItemsets:
        advisor = LimitAdvisor(
            database=limited_database,
            encoding=encoding,
            family=family,
            constraints=constraints,
            resolved_items=resolved_items,
            keep=keep,
            with_closures=with_closures,
            max_consequent=max_consequent,
            build_plan=build_plan,
        )
        if is_large:
            advisor.check_estimate([])
        plan = build_plan(family, keep, with_closures)
        closures = Closures.from_database(database, encoding) if with_closures else None
        if closures:
            plan = replace(plan, columns=replace(plan.columns, aggregates=closures.aggregates))
        if retains_nodes:
            pruning = replace(plan.pruning, lookahead_min_count=None)
            plan = replace(plan, retains="all", pruning=pruning)
        search_result = counted_itemsets = search_itemsets(
            limited_database, encoding, plan, counter or family.create_counter(), advisor
        )
        if retains_nodes:
            search_result = select_border(database.backend, search_result, family.min_count)
        if family.is_negative_border:
            search_result = remove_non_minimal(
                database.backend, search_result, has_prefix=bool(prefix.length)
            )
            search_result = filter_border(database, search_result)
        return MinedItemsets(
            database=database,
            family=family,
            constraints=constraints,
            resolved_items=resolved_items,
            search_result=search_result,
            is_downward_closed=family.is_downward_closed and not prefix.length,
            prefix=prefix,
            closures=closures,
            counted_itemsets=counted_itemsets if retains_nodes else None,
        )

    if needs_subset_counts and family.is_negative_border:
        speculative = database.limit_patterns(_MAX_RETAINED_NODE_COUNT)
        with suppress(TooManyPatterns):
            return run_search(speculative, with_closures=False, retains_nodes=True)
    uses_closures = is_closed_or_maximal and family.supports_closures(database)
    if uses_closures and has_overflow_items(encoding) and not family.min_count_column:
        # With this many items, closures pay off only when there are very many itemsets.
        max_itemset_count = max(database.occurrences.row_count, _MIN_ITEMSET_COUNT_FOR_CLOSURES)
        with suppress(TooManyPatterns):
            return run_search(database.limit_patterns(max_itemset_count), with_closures=False)
        return run_search(database, with_closures=True, is_large=True)
    return run_search(database, with_closures=uses_closures or for_closures)
