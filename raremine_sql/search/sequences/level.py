"""A level of sequential patterns: the candidate join, the subset prune and the support count.

A node is its parent followed by one item. Its candidates are a bitmask of items, and its
*projection* has the positions at which its matches end.
"""

from dataclasses import dataclass

from raremine_sql.backends import TempTable, render
from raremine_sql.search.sequences.index import SequenceIndex
from raremine_sql.search.steps import Steps, Tables
from raremine_sql.search.strategy_log import log_strategy


@dataclass(frozen=True, kw_only=True)
class SequenceLevel:
    index: SequenceIndex
    # The `nodes` and, unless they are single items, the `projection` of their parents.
    inputs: Tables
    length: int
    # Without a gap, from the second level.
    transitions: TempTable | None = None
    # A candidate is a node from `min_count`, and is retained from `min_candidate_count`.
    min_count: int
    min_candidate_count: int
    # The most candidates to retain, if they could exceed the pattern limit.
    row_limit: int | None = None
    # If the nodes are a sample, which lacks their subsets, the frequent pairs give the candidates.
    pairs: TempTable | None = None

    @property
    def columns(self) -> dict[str, list[str]]:
        node = ["id", "parent", "item_index", "word", "bit", "item_indexes", "support_count"]
        row = ["reach"] if self.index.has_gap else ["word", "mask", "weight"]
        return {
            "nodes": [*node, "subsets"],
            "projection": ["node", "position", *row],
            "retained": ["item_indexes", "support_count", "parent_support_count"],
            "candidate_counts": ["length", "support_count"],
        }

    @property
    def projection_row_count(self) -> int:
        return self.inputs["projection"].row_count if self.length > 1 else 0

    @property
    def prunes_subsets(self) -> bool:
        return self.length > 1 and not (self.pairs or self.index.has_gap)

    def generate_candidates(self, steps: Steps, tables: Tables) -> Tables:
        # Most pairs of items never occur, so they are listed only if they are retained.
        if self.length == 1 and self.min_candidate_count > 0:
            return {}
        nodes = tables["nodes"]
        query = render("search/sequences/queries:collect_extensions", nodes=self.pairs or nodes)
        extensions = steps.add_view("extensions", query)
        query = render("search/sequences/generate_candidates", nodes=nodes, extensions=extensions)
        add_step = steps.add_view if self.prunes_subsets else steps.add_table
        return {"extensions": extensions, "candidates": add_step("candidates", query)}

    def prune_subsets(self, steps: Steps, tables: Tables) -> Tables:
        query = render("search/sequences/prune_subsets", **tables)
        return {"candidates": steps.add_table("pruned_candidates", query)}

    def project_transactions(self, steps: Steps, tables: Tables) -> Tables:
        nodes, candidates = tables["nodes"], tables.get("candidates")
        if self.transitions:
            query = render(
                "search/sequences/project_bitmasks", transitions=self.transitions, **tables
            )
        elif self.index.has_gap:
            query = render(
                "search/sequences/queries:select_extended_nodes", nodes=nodes, candidates=candidates
            )
            query = render(
                "search/sequences/find_match_ends",
                nodes=steps.add_view("extended_nodes", query),
                parent_ends=tables.get("projection"),
                events=self.index.events,
                has_gap=True,
            )
        else:
            query = render("search/sequences/queries:list_spans", events=self.index.events)
        return {"projection": steps.add_table("projection", query)}

    def count_support(self, steps: Steps, tables: Tables) -> Tables:
        has_spans = not (self.transitions or self.index.has_gap)
        query = render(
            "search/sequences/count_pairs" if has_spans else "search/sequences/count_support",
            projection=tables["projection"],
            candidates=tables.get("candidates"),
            index=self.index,
            min_count=self.min_candidate_count,
        )
        return {"counts": steps.add_view("counts", query)}

    def classify_candidates(self, steps: Steps, tables: Tables) -> Tables:
        query = render(
            "search/sequences/extend_nodes",
            items=self.index.items,
            row_limit=self.row_limit,
            **tables,
        )
        retained = steps.add_table("retained", query)
        nodes_sql = render(
            "search/sequences/list_subsets",
            retained=retained,
            parents=tables["nodes"],
            min_count=self.min_count,
            has_gap=self.index.has_gap,
        )
        query = render(
            "search/sequences/queries:count_candidates",
            nodes=tables["nodes"],
            candidates=tables.get("candidates"),
        )
        return {
            "nodes": steps.add_table("nodes", nodes_sql),
            "projection": tables["projection"],
            "retained": retained,
            "candidate_counts": TempTable.from_query(query),
        }

    def log_execution(self, *, is_recursive: bool) -> None:
        log_strategy(self.length + 1, "recursive sequences" if is_recursive else "sequences")
