"""Estimates the size of a search for sequential patterns from a weighted sample of each level."""

from dataclasses import replace

from raremine_sql.backends import TempTable, render
from raremine_sql.search.level_loop import run_levels
from raremine_sql.search.sequences.level import SequenceLevel
from raremine_sql.search.steps import Tables

# The nodes that are extended in each level.
_SAMPLE_SIZE = 100


def estimate_node_count(
    level: SequenceLevel, pairs: TempTable, max_length: int | None, max_count: int
) -> float:
    """Return the nodes of `level` and of all later ones. Above `max_count`, it stops counting."""
    level = replace(level, min_candidate_count=level.min_count, row_limit=None, pairs=pairs)
    search = _SampledSearch(level, max_length, max_count)
    run_levels(level.index.database.backend, search)
    return search.node_count


class _SampledSearch:
    def __init__(self, level: SequenceLevel, max_length: int | None, max_count: int) -> None:
        self.node_count = 0.0
        self._level, self._max_length, self._max_count = level, max_length, max_count
        self._sample: TempTable | None = None

    def start_level(self) -> SequenceLevel | None:
        level, backend = self._level, self._level.index.database.backend
        query = render(
            "search/sequences/sample_nodes",
            nodes=level.inputs["nodes"],
            parents=self._sample,
            sample_size=_SAMPLE_SIZE,
            has_gap=level.index.has_gap,
        )
        sample = self._sample = backend.materialize_query("sample", query)
        self.node_count += backend.fetch_value(
            "search/sequences/queries:sum_sample_weights", sample=sample
        )
        is_complete = not sample.row_count or level.length == self._max_length
        if is_complete or self.node_count > self._max_count:
            return None
        return replace(level, inputs=level.inputs | {"nodes": sample})

    def plan_recursion(self, level: SequenceLevel) -> None:
        """Each level is sampled before it is extended."""

    def finish_level(self, level: SequenceLevel, outputs: Tables) -> None:
        inputs = {"nodes": outputs["retained"], "projection": outputs["projection"]}
        self._level = replace(level, inputs=inputs, length=level.length + 1)
