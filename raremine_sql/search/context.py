"""The inputs that all steps of one search share."""

from dataclasses import dataclass, replace
from functools import cached_property

from raremine_sql.backends import Backend, Feature, TempTable, render
from raremine_sql.search.database import ItemEncoding, TransactionAggregates, TransactionDatabase
from raremine_sql.search.group_thresholds import GroupCount
from raremine_sql.search.plan import Level, SearchPlan
from raremine_sql.search.support_counter import SupportCounter


@dataclass(frozen=True)
class SearchContext:
    database: TransactionDatabase
    items: ItemEncoding
    plan: SearchPlan
    counter: SupportCounter

    @property
    def backend(self) -> Backend:
        return self.database.backend

    @property
    def is_synchronous(self) -> bool:
        return self.plan.is_synchronous or self.counter.is_synchronous

    @property
    def is_caching(self) -> bool:
        return self.counter.cache_capacity is not None

    @property
    def min_count(self) -> int:
        """The support count may discard candidates below this."""
        return self.counter.get_min_count(self.plan.bounds.min_candidate_count)

    @property
    def occurrences(self) -> TempTable:
        return self._counting_input[0]

    @property
    def aggregates(self) -> TransactionAggregates | None:
        return self.plan.columns.aggregates or self._counting_input[1]

    @property
    def aggregate_columns(self) -> list[str]:
        return list(self.aggregates.aggregate_functions if self.aggregates else ())

    @property
    def max_negated(self) -> int | None:
        return self.items.negation.max_negated if self.items.negation else None

    @property
    def skips_perfect_extensions(self) -> bool:
        return (
            self.plan.pruning.skips_perfect_extensions
            and self.backend.supports_feature(Feature.LIST_COMPREHENSIONS)
            and not (self.max_negated or self.is_synchronous)
        )

    @property
    def node_columns(self) -> list[str]:
        """The columns of a node besides its itemset, support count and aggregates."""
        negation_columns = ["negated_count"] if self.max_negated else []
        return [*self.plan.columns.stored, *negation_columns, *self.group_columns]

    @property
    def group_columns(self) -> list[str]:
        """The columns that a node inherits from its group, and keeps in the output."""
        return ["group_size"] if self.items.is_grouped else []

    @property
    def output_columns(self) -> list[str]:
        """The columns of a retained itemset besides its items and its support count."""
        return [*self.aggregate_columns, *self.plan.columns.output, *self.group_columns]

    @cached_property
    def _counting_input(self) -> tuple[TempTable, TransactionAggregates | None]:
        return self.counter.get_counting_input(self.database)

    def create_level(
        self, candidates_sql: str, length: int, previous_nodes: str, *, is_bitmask: bool
    ) -> Level:
        return Level(
            self.database, self.items, self.plan, candidates_sql, is_bitmask, length, previous_nodes
        )

    def classify_candidates(self, level: Level) -> str:
        """Render the family's rows, with the flags `is_node` and `is_extendable`."""
        plan = self.plan
        if isinstance(min_count := plan.bounds.min_candidate_count, GroupCount):
            # The support count has applied only the lowest minimum of all groups.
            query = render(
                "search/queries:filter_by_count",
                candidates=level.candidates_sql,
                min_count=min_count,
            )
            level = replace(level, candidates_sql=query)
        query = render(
            "search/flag_nodes",
            candidates=plan.classify_candidates(level),
            has_node_flag=plan.has_node_flag,
            max_length=plan.bounds.max_length,
            prefix_position=level.length if level.length <= plan.bounds.prefix_length else None,
            terminal_flag=plan.bounds.terminal_flag,
            max_negated=self.max_negated,
            items=self.items.table,
        )
        return self._sample_nodes(query, level) if plan.pruning.sampling else query

    def _sample_nodes(self, candidates_sql: str, level: Level) -> str:
        plan = self.plan
        item_count, negation = self.items.table.row_count, self.items.negation
        negated_count = item_count - negation.positive_item_count if negation else 0
        # The pairs of a list level count as patterns only as far as they outnumber the source.
        occurring_weight = self.database.max_patterns / (10 * self.occurrences.row_count + 1)
        return render(
            "search/estimation/sample_nodes",
            occurring_weight=min(occurring_weight, 1) if level.length > 1 else 0,
            candidates=candidates_sql,
            is_bitmask=level.is_bitmask,
            # A synchronous plan can then look up any pair.
            is_complete=plan.is_synchronous and level.length == 1,
            max_absent_count=item_count if self.min_count <= 0 else negated_count,
            transaction_count=self.database.n,
            target_weight=self.database.target_weight,
            sampling=plan.pruning.sampling,
        )
