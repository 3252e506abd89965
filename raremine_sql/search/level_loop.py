"""The level loop, which every search runs: itemset_search.py, and sequences/search.py."""

from functools import partial
from typing import Protocol

from raremine_sql.backends import Backend, Feature
from raremine_sql.search.steps import Recursion, SeparateStatements, Steps, Tables, repeat_level


class SearchLevel(Protocol):
    """The steps of a level. Each reads the tables so far by name, and returns new ones."""

    @property
    def inputs(self) -> Tables: ...
    @property
    def projection_row_count(self) -> int: ...
    @property
    def prunes_subsets(self) -> bool: ...
    def generate_candidates(self, steps: Steps, tables: Tables) -> Tables: ...
    def prune_subsets(self, steps: Steps, tables: Tables) -> Tables: ...
    def project_transactions(self, steps: Steps, tables: Tables) -> Tables: ...
    def count_support(self, steps: Steps, tables: Tables) -> Tables: ...
    def classify_candidates(self, steps: Steps, tables: Tables) -> Tables: ...
    def log_execution(self, *, is_recursive: bool) -> None: ...


class LevelwiseSearch[Level: SearchLevel](Protocol):
    def start_level(self) -> Level | None:
        """Return the next level after checking it against the pattern limit, or else None."""

    def plan_recursion(self, level: Level) -> Recursion | None:
        """Return None if `level` needs statements of its own."""

    def finish_level(self, level: Level, outputs: Tables) -> None:
        """Retain the patterns of `level`, and of the later levels that shared its statement."""


def run_levels[Level: SearchLevel](backend: Backend, search: LevelwiseSearch[Level]) -> None:
    while level := search.start_level():
        recursion = search.plan_recursion(level)
        if recursion and not (
            backend.supports_feature(Feature.RECURSIVE_QUERIES)
            and level.projection_row_count <= recursion.max_projection_row_count
        ):
            recursion = None
        level.log_execution(is_recursive=bool(recursion))
        if recursion:
            outputs = repeat_level(backend, partial(run_level, level), level.inputs, recursion)
        else:
            outputs = run_level(level, SeparateStatements(backend), level.inputs)
        search.finish_level(level, outputs)


def select_candidates(level: SearchLevel, steps: Steps, inputs: Tables) -> Tables:
    """Add the tables of the candidate join and the subset prune to `inputs`."""
    tables = inputs | level.generate_candidates(steps, inputs)
    if level.prunes_subsets:
        tables |= level.prune_subsets(steps, tables)
    return tables


def run_level(level: SearchLevel, steps: Steps, inputs: Tables) -> Tables:
    """Return the next level's inputs, and the rows that this level retains."""
    tables = select_candidates(level, steps, inputs)
    tables |= level.project_transactions(steps, tables)
    tables |= level.count_support(steps, tables)
    return level.classify_candidates(steps, tables)
