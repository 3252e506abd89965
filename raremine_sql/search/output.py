"""Collects what the levels retain and cache, logs them, and drops their other tables."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from raremine_sql.backends import TempTable, render
from raremine_sql.search.bitmask_level import BitmaskLevel, LevelSummary
from raremine_sql.search.context import SearchContext
from raremine_sql.search.itemsets import ItemsetCollector, Itemsets
from raremine_sql.search.list_level import ListLevel
from raremine_sql.search.search_limit import SearchLimit
from raremine_sql.search.steps import Tables
from raremine_sql.search.views import (
    filter_table,
    flag_extended_nodes,
    list_index_columns,
    select_columns,
    union_tables,
)


class SearchOutput:
    def __init__(self, context: SearchContext, limit: SearchLimit, title: str) -> None:
        self._context, self._limit, self._title = context, limit, title
        self._backend = backend = context.backend
        self._caller_tables = backend.list_temp_tables()
        self._retained = ItemsetCollector(backend, context.items, context.output_columns)
        self._cached = ItemsetCollector(backend, context.items, ["was_extended"])
        # The nodes of the list levels that have roots, by length.
        self._root_levels: dict[int, TempTable] = {}
        # In a synchronous search, the tables of the latest nodes.
        self._node_tables: list[TempTable] = []
        self._candidate_counts = Counter({1: context.database.item_counts.row_count})

    def start_level(self, *next_levels: ListLevel | BitmaskLevel | None) -> str:
        """Finish all that precedes `next_levels`. In a synchronous search, return their nodes."""
        levels = [level for level in next_levels if level]
        length = min(level.min_length for level in levels)
        node_tables, self._node_tables = self._node_tables, []
        self._finish_levels(length, *node_tables, *(t for level in levels for t in level.tables))
        columns = [*list_index_columns(length), "support_count", *self._context.node_columns]
        return str(union_tables(node_tables, columns)) if node_tables else ""

    def add_roots(self, level: ListLevel) -> None:
        self._root_levels[level.length] = level.nodes

    def add_candidate_counts(self, counts: Mapping[int, int]) -> None:
        self._candidate_counts.update(counts)

    def add_list_level(
        self, level: ListLevel, candidates: TempTable, classified: TempTable
    ) -> None:
        plan, length = self._context.plan, level.length
        retained, index_columns = level.nodes, list_index_columns(length)
        if plan.has_node_flag:
            columns = [*index_columns, "support_count", *self._retained.columns]
            columns += ["item_index", "parent_item_index"] if length > 2 else []
            query = select_columns(filter_table(classified, plan.retention_sql), columns)
            retained = self._backend.materialize_query("retained", query)
        self._limit.retain_patterns({length: retained.row_count})
        self._retained.add_level(length, retained)
        if self._context.is_synchronous:
            self._node_tables.append(level.nodes)
        if self._context.is_caching:
            cached = flag_extended_nodes(candidates, level.nodes, index_columns)
            self._cached.add_level(length, cached)

    def add_bitmask_level(self, level: BitmaskLevel, tables: Tables, summary: LevelSummary) -> None:
        context, retained, counts = self._context, tables["retained"], summary.retained_counts
        self.add_candidate_counts(summary.candidate_counts)
        if context.is_synchronous and summary.node_count:
            self._node_tables.append(tables["nodes"])
        if context.is_caching:
            self._cached.bitmasks.append(tables["cached"])
        if not counts:
            return
        if context.skips_perfect_extensions:
            self._limit.check_pattern_count(sum(counts.values()), level.min_length + 1)
            retained, counts = self._add_perfect_extensions(retained, level.bit_count)
        elif not context.plan.is_synchronous:
            query = select_columns(retained, level.columns["retained"])
            retained = self._backend.materialize_query("retained", query)
        self._limit.retain_patterns(counts)
        if context.plan.is_synchronous:
            # The rows have item indexes, so they need no decoding.
            [(length, row_count)] = counts.items()
            self._retained.add_level(length, replace(retained, row_count=row_count))
        else:
            self._retained.bitmasks.append(retained)

    def finish_search(self) -> Itemsets:
        context, max_length = self._context, max(self._limit.retained_counts)
        level_count = max(max_length, *self._candidate_counts)
        self._finish_levels(level_count)
        if context.is_caching:
            cached = self._cached.build_itemsets(self._root_levels, level_count)
            context.counter.cache_counts(cached, context.plan.bounds.min_candidate_count)
        return self._retained.build_itemsets(self._root_levels, max_length)

    def _add_perfect_extensions(
        self, nodes: TempTable, bit_count: int
    ) -> tuple[TempTable, dict[int, int]]:
        """Return the itemsets that `nodes` stand for, and their number by length."""
        query = render(
            "search/bitmask_level/add_perfect_extensions",
            nodes=nodes,
            bit_count=bit_count,
            columns=self._retained.columns,
        )
        itemsets = self._backend.materialize_query("retained", query)
        counts = self._backend.execute_template(
            "search/bitmask_level/queries:count_by_length", itemsets=itemsets
        )
        return itemsets, dict(counts)

    def _finish_levels(self, max_length: int, *needed_tables: TempTable) -> None:
        """Log the levels up to `max_length`, and drop the tables that nothing needs."""
        limit = self._limit
        lengths = range(limit.complete_length + 1, max_length + 1)
        counts = {k: (self._candidate_counts[k], limit.retained_counts[k]) for k in lengths}
        self._context.database.run_log.log_levels(self._title, counts)
        limit.complete_length = max_length
        self._backend.drop_temp_tables_except(
            *self._caller_tables,
            *self._retained.tables,
            *(self._cached.tables if self._context.is_caching else ()),
            *self._root_levels.values(),
            *needed_tables,
        )
