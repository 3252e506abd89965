"""A level on bitmasks: the candidate join, the subset prune and the support count.

A *root* is an itemset with at most WORD_BITS children, each of which is a bit. Below it, an itemset
is one BIGINT, and a subset is that value without one bit. A node is its parent `itemset` and its
last `bit`. The search order is from the highest bit to the lowest.

A node's *projection* is its transactions, as bitmasks of its candidates. Equal bitmasks merge into
one weighted row, which is what an FP-tree gains from shared prefixes.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from raremine_sql.backends import TempTable, render
from raremine_sql.search.context import SearchContext
from raremine_sql.search.list_level import ListLevel
from raremine_sql.search.plan import Level
from raremine_sql.search.steps import Steps, Tables
from raremine_sql.search.strategy_log import log_strategy
from raremine_sql.search.views import (
    filter_table,
    flag_extended_nodes,
    list_index_columns,
    select_columns,
    union_tables,
)

# Narrower roots have too few descendants to pay for planning the look-ahead.
_MIN_LOOKAHEAD_BIT_COUNT = 10


class LevelSummary(NamedTuple):
    """The sizes of what one execution of the steps returned. The first two are by length."""

    candidate_counts: dict[int, int]
    retained_counts: dict[int, int]
    node_count: int
    projection_row_count: int


@dataclass(frozen=True, kw_only=True)
class BitmaskLevel:
    """The nodes to extend, which may have several lengths."""

    context: SearchContext
    # The `nodes`, the `projection` of their parents and, for the subset prune, those `parents`.
    inputs: Tables
    # The children of all roots.
    members: TempTable
    bit_count: int
    min_length: int
    node_count: int
    candidate_count: int
    projection_row_count: int
    # In a synchronous search, all nodes of this length, including those on lists.
    previous_nodes: str = ""

    @classmethod
    def from_local_nodes(cls, level: ListLevel, projection: TempTable) -> Self:
        statistics, pruning = level.statistics, level.context.plan.pruning
        nodes_sql = render(
            "search/bitmask_level/queries:select_local_nodes",
            nodes=level.nodes,
            projection=pruning.skips_duplicate_closures and projection,
            bit_count=statistics.bit_count,
        )
        inputs = {"nodes": TempTable.from_query(nodes_sql), "projection": projection}
        if pruning.prunes_subsets:
            inputs["parents"] = TempTable.from_query(
                render("search/bitmask_level/queries:select_no_parents")
            )
        return cls(
            context=level.context,
            inputs=inputs,
            members=level.nodes,
            bit_count=statistics.bit_count,
            min_length=level.length,
            node_count=statistics.local_node_count,
            candidate_count=statistics.local_candidate_count,
            projection_row_count=projection.row_count,
        )

    def merge_level(self, other: BitmaskLevel) -> Self:
        context = self.context
        member_columns = ["root", "bit", "item_index", *context.plan.columns.sibling]
        return replace(
            self,
            inputs={
                name: union_tables([table, other.inputs[name]], self.columns[name])
                for name, table in self.inputs.items()
            },
            members=union_tables([self.members, other.members], member_columns),
            bit_count=max(self.bit_count, other.bit_count),
            min_length=min(self.min_length, other.min_length),
            node_count=self.node_count + other.node_count,
            candidate_count=self.candidate_count + other.candidate_count,
            projection_row_count=self.projection_row_count + other.projection_row_count,
        )

    @property
    def tables(self) -> list[TempTable]:
        return list(self.inputs.values())

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """The columns of each table that a level reads or returns."""
        context, node = self.context, ["root", "itemset", "bit", "support_count"]
        aggregates = context.aggregate_columns
        return {
            "nodes": [*node, "is_extendable", *aggregates, *self._list_node_columns(0)],
            "projection": ["root", "itemset", "mask", "weight", *aggregates, *self._closure],
            "parents": ["root", "itemset", "mask", "support_count"],
            "retained": [*node, *context.output_columns, *self._perfect_mask],
            "candidate_counts": ["length", "support_count"],
            "cached": [*node, "was_extended"],
        }

    @property
    def prunes_subsets(self) -> bool:
        return self.context.plan.pruning.prunes_subsets

    def generate_candidates(self, steps: Steps, tables: Tables) -> Tables:
        """Also return the `extensions`, which have the bitmask of each parent's children."""
        nodes, parents = tables["nodes"], tables.get("parents")
        query = render("search/bitmask_level/collect_extensions", nodes=nodes, parents=parents)
        extensions = (steps.add_table if parents else steps.add_view)("extensions", query)
        query = render(
            "search/generate_candidates",
            nodes=nodes,
            extensions=extensions,
            node_columns=self._list_parent_columns(),
            with_closure=self._closure,
            with_perfect_mask=self._perfect_mask,
        )
        add_step = steps.add_view if self.prunes_subsets else steps.add_table
        return {"extensions": extensions, "candidates": add_step("candidates", query)}

    def prune_subsets(self, steps: Steps, tables: Tables) -> Tables:
        context = self.context
        query = render(
            "search/prune_subsets",
            candidates=tables["candidates"],
            extensions=tables["extensions"],
            bit_count=self.bit_count,
            node_columns=self._list_parent_columns(),
            # The cache assumes that every node was extended.
            requires_generators=not context.is_caching,
        )
        return {"candidates": steps.add_table("pruned_candidates", query)}

    def project_transactions(self, steps: Steps, tables: Tables) -> Tables:
        """Replace the parents' projection by the nodes'. Look-ahead prunes the `complete_rows`."""
        context, candidates = self.context, tables["candidates"]
        min_count = None if context.is_caching else context.plan.pruning.lookahead_min_count
        query = render(
            "search/bitmask_level/project_bitmasks",
            projection=tables["projection"],
            candidates=candidates,
            aggregates=context.aggregates,
            include_zero=context.min_count <= 0,
            with_closure=self._closure,
        )
        projection = steps.add_table("projection", query)
        if not min_count or self.bit_count < _MIN_LOOKAHEAD_BIT_COUNT:
            return {"projection": projection}
        query = render(
            "search/bitmask_level/queries:select_complete_rows",
            projection=projection,
            candidates=candidates,
            min_count=min_count,
            group_columns=context.group_columns,
        )
        complete = steps.add_table("complete_rows", query)
        query = render(
            "search/bitmask_level/queries:remove_complete_nodes",
            projection=projection,
            complete_rows=complete,
        )
        return {"projection": steps.add_table("projection", query), "complete_rows": complete}

    def count_support(self, steps: Steps, tables: Tables) -> Tables:
        context = self.context
        # The cache needs every candidate.
        with_common_mask = self._perfect_mask and not context.is_caching
        query = render(
            "search/count_support",
            with_common_mask=with_common_mask,
            projection=tables["projection"],
            bit_count=self.bit_count,
            aggregates=context.aggregates,
            with_closure=self._closure,
            min_count=context.min_count,
        )
        is_reread = context.is_synchronous or context.is_caching
        query = render(
            "search/bitmask_level/extend_nodes",
            counts=(steps.add_table if is_reread else steps.add_view)("counts", query),
            candidates=tables["candidates"],
            members=self.members,
            with_perfect_mask=self._perfect_mask,
            with_common_mask=with_common_mask,
            length=self.min_length if context.is_synchronous else None,
            columns=context.plan.columns,
            negation=context.items.negation,
            is_grouped=context.items.is_grouped,
        )
        query = context.counter.adjust_counts(self._create_level(query))
        return {"counts": TempTable.from_query(query)}

    def classify_candidates(self, steps: Steps, tables: Tables) -> Tables:
        context, plan = self.context, self.context.plan
        counts, complete = tables["counts"], tables.get("complete_rows")
        level = self._create_level(counts.query)
        names = [*self.columns["nodes"], *self._list_node_columns(1), "is_node"]
        query = TempTable.from_query(context.classify_candidates(level))
        classified = steps.add_table("classified", select_columns(query, names))
        outputs = {"nodes": classified, "retained": classified}
        if plan.has_node_flag:
            outputs["nodes"] = filter_table(classified, "is_node")
            outputs["retained"] = filter_table(classified, plan.retention_sql)
        if complete and plan.retains == "nodes" and not plan.pruning.sampling:
            parts = [outputs["retained"], complete]
            outputs["retained"] = union_tables(parts, self.columns["retained"])
        if context.is_caching:
            outputs["cached"] = flag_extended_nodes(
                counts, outputs["nodes"], ["root", "itemset", "bit"]
            )
        outputs |= self._describe_parents(tables["candidates"], complete)
        return outputs | {"projection": tables["projection"]}

    def log_execution(self, *, is_recursive: bool) -> None:
        strategy = "recursive bitmasks" if is_recursive else "bitmasks"
        log_strategy(self.min_length + 1, strategy, bit_count=self.bit_count)

    def _create_level(self, candidates_sql: str) -> Level:
        return self.context.create_level(
            candidates_sql, self.min_length + 1, self.previous_nodes, is_bitmask=True
        )

    def _describe_parents(self, candidates: TempTable, complete: TempTable | None) -> Tables:
        """Return the number of `candidates` and, for the next subset prune, their parents."""
        query = render("search/bitmask_level/queries:count_candidates", candidates=candidates)
        outputs = {"candidate_counts": TempTable.from_query(query)}
        if self.prunes_subsets:
            query = render(
                "search/bitmask_level/queries:select_parents",
                candidates=candidates,
                complete_rows=complete,
            )
            outputs["parents"] = TempTable.from_query(query)
        return outputs

    def fetch_summary(self, outputs: Tables) -> LevelSummary:
        names = "candidate_counts", "retained", "nodes", "projection"
        rows = self.context.backend.execute_template(
            "search/bitmask_level/queries:summarize_level",
            with_perfect_mask=self._perfect_mask,
            **{name: outputs[name] for name in names},
        )
        counts = {length: (int(first), int(second)) for length, first, second in rows}
        node_count, projection_row_count = counts.pop(0, (0, 0))
        return LevelSummary(
            {length: count for length, (count, _) in counts.items() if count},
            {length: count for length, (_, count) in counts.items() if count},
            node_count,
            projection_row_count,
        )

    def create_next_level(self, outputs: Tables, summary: LevelSummary) -> Self | None:
        """Return None if the new nodes have no candidates."""
        if not summary.node_count:
            return None
        candidate_count, min_length = self.context.backend.fetch_row(
            "search/bitmask_level/queries:compute_statistics", nodes=outputs["nodes"]
        )
        if not candidate_count:
            return None
        return replace(
            self,
            inputs={name: outputs[name] for name in self.inputs},
            min_length=min_length,
            node_count=summary.node_count,
            candidate_count=int(candidate_count),
            projection_row_count=summary.projection_row_count,
        )

    @property
    def _closure(self) -> list[str]:
        """The bits that all transactions of a node have, and not all those of its parent."""
        return ["closure"] if self.context.plan.pruning.skips_duplicate_closures else []

    @property
    def _perfect_mask(self) -> list[str]:
        """The perfect extensions of a node and of its ancestors."""
        return ["perfect_mask"] if self.context.skips_perfect_extensions else []

    def _list_parent_columns(self) -> list[str]:
        """The columns of a node that its candidates read."""
        columns = self.context.plan.columns
        unread = {*columns.sibling, *columns.subset, *columns.output} - {*columns.parent}
        return [name for name in self._list_node_columns(0) if name not in unread]

    def _list_node_columns(self, added_length: int) -> list[str]:
        context = self.context
        length = self.min_length + added_length if context.is_synchronous else 0
        return [
            *context.node_columns,
            *self._closure,
            *self._perfect_mask,
            *list_index_columns(length),
        ]
