"""Executes the steps of a level, as one statement each or as parts of one recursive statement."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from raremine_sql.backends import Backend, TempTable, render

# Tables by name.
type Tables = dict[str, TempTable]


@dataclass(frozen=True)
class Recursion:
    """The tables of a level that repeats in one statement, and when that statement ends."""

    # The columns of each table that the level reads or returns.
    columns: Mapping[str, Sequence[str]]
    # Maps a column to a column of another table, whose slot it shares to keep the rows narrow.
    shared_slots: Mapping[str, str]
    max_node_count: int
    max_projection_row_count: int
    # A further aggregate condition on the nodes of a level, without which they are not extended.
    condition_sql: str | None = None


class Steps(ABC):
    @abstractmethod
    def add_table(self, name: str, query: str) -> TempTable:
        """Evaluate `query` once, for a step whose rows are read several times."""

    @abstractmethod
    def add_view(self, name: str, query: str) -> TempTable:
        """Evaluate `query` at each use."""


class SeparateStatements(Steps):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def add_table(self, name: str, query: str) -> TempTable:
        return self._backend.materialize_query(name, query)

    def add_view(self, name: str, query: str) -> TempTable:
        return TempTable.from_query(query)


class _CommonTableExpressions(Steps):
    def __init__(self) -> None:
        self.definitions: list[tuple[str, str, bool]] = []

    def add_table(self, name: str, query: str) -> TempTable:
        return self._add_definition(name, query, is_materialized=True)

    def add_view(self, name: str, query: str) -> TempTable:
        return self._add_definition(name, query, is_materialized=False)

    def _add_definition(self, name: str, query: str, *, is_materialized: bool) -> TempTable:
        name = f"{name}_{len(self.definitions) + 1}"
        self.definitions.append((name, query, is_materialized))
        return TempTable(name, 0)


def repeat_level(
    backend: Backend,
    advance_level: Callable[[Steps, Tables], Tables],
    inputs: Tables,
    recursion: Recursion,
) -> Tables:
    """Apply `advance_level` in one statement, which is planned once, until a level exceeds a
    maximum. Return that level's tables under the names of `inputs`, and the other tables of all
    levels.
    """
    steps = _CommonTableExpressions()
    outputs = advance_level(steps, {name: TempTable(name, 0) for name in inputs})
    tables = {
        table: {name: recursion.shared_slots.get(name, name) for name in recursion.columns[table]}
        for table in inputs | outputs
    }
    query = render(
        "search/recurse_levels",
        tables=tables,
        slots=list(dict.fromkeys(slot for slots in tables.values() for slot in slots.values())),
        inputs=inputs,
        steps=steps.definitions,
        outputs=outputs,
        recursion=recursion,
    )
    rows = backend.materialize_query("levels", query)
    return {
        table: TempTable.from_query(
            render("search/queries:select_table", source=rows, kind=kind, slots=slots)
        )
        for kind, (table, slots) in enumerate(tables.items())
    }
