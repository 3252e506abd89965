"""A level on transaction lists, for parents with more children than a bitmask has bits.

Siblings are numbered from the end of the search order. The first WORD_BITS of them are *local*:
their parent becomes a root of the bitmask search. The others are *wide*, and their candidates are
counted as the pairs in each transaction's list of siblings.

A list never stores absence. It has a negated node where the positive item occurs, and the support
of the negation is the complement.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from raremine_sql.backends import Feature, TempTable, render
from raremine_sql.backends.duckdb.perfect_hash import enable_perfect_hash
from raremine_sql.search.context import SearchContext
from raremine_sql.search.database import WORD_BITS
from raremine_sql.search.pair_partitioning import choose_partitioning
from raremine_sql.search.strategy_log import log_strategy


class ListStatistics(NamedTuple):
    wide_candidate_count: int = 0
    # The wide candidates with a negated item, which need a row even if they never occur.
    negated_candidate_count: int = 0
    local_candidate_count: int = 0
    local_node_count: int = 0
    # The width of the widest root.
    bit_count: int = 0


@dataclass(frozen=True)
class ListLevel:
    context: SearchContext
    length: int
    nodes: TempTable
    # The lists in which the nodes were counted, or None on level 1.
    parent_lists: TempTable | None

    @classmethod
    def from_candidates(
        cls, context: SearchContext, classified_sql: str, length: int, lists: TempTable | None
    ) -> Self:
        query = render(
            "search/list_level/number_nodes",
            candidates=classified_sql,
            length=length,
            is_single_parent=length == 1 and not context.items.is_grouped,
            local_count=WORD_BITS if length > context.plan.bounds.prefix_length else 0,
            negation=context.items.negation,
            aggregates=context.aggregates,
            node_columns=context.node_columns,
        )
        return cls(context, length, context.backend.materialize_query("nodes", query), lists)

    @property
    def min_length(self) -> int:
        return self.length

    @property
    def tables(self) -> list[TempTable]:
        return [self.nodes, *([self.parent_lists] if self.parent_lists else [])]

    @cached_property
    def statistics(self) -> ListStatistics:
        if self.nodes.row_count < 2 or self.length == self.context.plan.bounds.max_length:
            return ListStatistics()
        row = self.context.backend.fetch_row(
            "search/list_level/compute_statistics",
            nodes=self.nodes,
            negation=self.context.items.negation,
        )
        return ListStatistics(*(value or 0 for value in row))

    def project_transactions(self) -> tuple[TempTable | None, TempTable | None]:
        """Return the lists for the wide nodes and the bitmasks for the local ones, if any."""
        context, statistics = self.context, self.statistics
        if not (statistics.wide_candidate_count or statistics.local_candidate_count):
            return None, None
        backend, aggregates, negation = context.backend, context.aggregates, context.items.negation
        # A single child supports no candidate, but it counts for a complement or a closure.
        min_node_count = 1 if negation or context.plan.pruning.skips_duplicate_closures else 2
        query = render(
            "search/list_level/group_occurrences",
            node_occurrences=self._render_node_occurrences(min_node_count),
            has_lists=bool(statistics.wide_candidate_count),
            nodes=self.nodes,
            is_single_parent=self.length == 1 and not context.items.is_grouped,
            min_node_count=min_node_count,
            aggregates=aggregates,
            source=self.parent_lists or (aggregates and aggregates.table),
            source_key="rowid" if self.parent_lists else "tid",
        )
        lists = None
        if statistics.wide_candidate_count:
            lists = backend.materialize_query("lists", query)
        if not statistics.local_candidate_count:
            return lists, None
        query = render(
            "search/list_level/merge_bitmasks",
            transactions=lists or TempTable.from_query(query),
            nodes=self.nodes,
            length=self.length,
            negation=negation,
            aggregates=aggregates,
            with_closure=context.plan.pruning.skips_duplicate_closures,
        )
        return lists, backend.materialize_query("projection", query)

    def count_support(self, lists: TempTable, row_limit: int | None) -> TempTable:
        """Count the pairs in each list, so that a candidate that never occurs costs nothing."""
        context, statistics = self.context, self.statistics
        backend, aggregates, min_count = context.backend, context.aggregates, context.min_count
        negation = context.items.negation if statistics.negated_candidate_count else None
        include_zero = min_count <= 0 and not negation
        partitioning = choose_partitioning(
            backend,
            lists,
            self.nodes.row_count,
            statistics.wide_candidate_count,
            allows_perfect_hash=not (aggregates and aggregates.aggregate_functions),
            include_zero=include_zero,
        )
        if key_bit_count := partitioning.key_bit_count:
            log_strategy(self.length + 1, "perfect hash aggregate", key_bit_count=key_bit_count)
        query = render(
            "search/list_level/count_pairs",
            lists=lists,
            nodes=self.nodes,
            aggregates=aggregates,
            ranges=partitioning.ranges,
            is_perfect_hash=bool(key_bit_count),
            include_zero=include_zero,
            min_count=1 if negation else min_count,
        )
        if negation:
            query = render(
                "search/list_level/count_negated_support",
                positive_counts=query,
                nodes=self.nodes,
                negation=negation,
                min_count=min_count,
            )
        with enable_perfect_hash(backend, key_bit_count):
            return backend.materialize_query("counts", query, limit=row_limit)

    def render_candidates(self, counts: TempTable) -> str:
        context = self.context
        return render(
            "search/list_level/extend_nodes",
            counts=counts,
            nodes=self.nodes,
            length=self.length,
            aggregates=context.aggregates,
            columns=context.plan.columns,
            is_grouped=context.items.is_grouped,
            negation=context.items.negation,
        )

    def _render_node_occurrences(self, min_node_count: int) -> str:
        context, negation = self.context, self.context.items.negation
        if self.parent_lists:
            return render(
                "search/list_level/select_node_occurrences",
                lists=self.parent_lists,
                nodes=self.nodes,
                negation=negation,
                min_node_count=min_node_count,
                is_partitioned=context.backend.supports_feature(Feature.PARTITIONED_SCANS),
            )
        return render(
            "search/list_level/select_singleton_occurrences",
            occurrences=context.occurrences,
            nodes=self.nodes,
            requires_wide_node=context.plan.bounds.prefix_length and not negation,
        )


def render_singletons(context: SearchContext) -> str:
    """Render the candidates of level 1, whose counts are known."""
    database, plan = context.database, context.plan
    return render(
        "search/list_level/select_singletons",
        items=context.items.table,
        occurrences=database.occurrences,
        transaction_count=database.n_sql,
        is_grouped=context.items.is_grouped,
        aggregates=plan.columns.aggregates,
        columns=plan.columns,
        exclusion_flag=plan.bounds.exclusion_flag,
    )
