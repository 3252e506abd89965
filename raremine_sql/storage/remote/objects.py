"""The tables and views of a published copy, and the comments that identify them remotely."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from duckdb.sqltypes import DuckDBPyType

from raremine_sql.backends import Backend, QualifiedName, render
from raremine_sql.result_kinds import get_result_kind
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.column_comments import get_result_column_comment
from raremine_sql.storage.dependent_objects import list_dependent_objects
from raremine_sql.storage.ownership import parse_run_record

COMMENT_PREFIX = "raremine-sql published copy: "


@dataclass(frozen=True)
class PublishedColumn:
    """`list_depth` is 1 for a list of `element_type`, and 2 for a list of such lists."""

    name: str
    element_type: DuckDBPyType
    list_depth: int
    comment: str

    @classmethod
    def from_type(cls, name: str, sql_type: Any, comment: str) -> Self:
        list_depth = 0
        while sql_type.id in ("list", "array"):
            sql_type, list_depth = sql_type.children[0][1], list_depth + 1
        return cls(name, sql_type, list_depth, comment)


@dataclass(frozen=True)
class PublishedObject:
    """A table, with the DuckDB `query` of its rows, or a view of the table `result`."""

    name: str
    kind: str
    result_name: str
    columns: list[PublishedColumn]
    query: str
    # Set for a result table, and for a view, respectively.
    record: RunRecord | None = None
    result: PublishedObject | None = None

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def is_sequential(self) -> bool:
        return bool(self.record and get_result_kind(self.record).is_sequential)

    @property
    def comment(self) -> str:
        """It is one line, which is also valid as a comment in SQL."""
        fields: dict[str, Any] = {
            "name": self.name,
            "result": self.result_name,
            "columns": self.column_names,
        }
        return COMMENT_PREFIX + json.dumps(fields | ({"run": self.record} if self.record else {}))


@dataclass(frozen=True)
class RemoteObject:
    """An object that exists remotely. `column_types` maps names to the remote database's types."""

    name: str
    kind: str
    column_types: dict[str, str]
    # Both are empty unless its comment says that `publish` wrote it.
    result_name: str = ""
    published_columns: list[str] = field(default_factory=list)

    @classmethod
    def from_row(cls, name: str, kind: str, column_types_json: str | None, comment: str) -> Self:
        column_types = json.loads(column_types_json or "{}")
        with suppress(ValueError, KeyError, TypeError):
            fields = json.loads(comment.removeprefix(COMMENT_PREFIX))
            # A copy that the user has renamed is theirs.
            if comment.startswith(COMMENT_PREFIX) and fields["name"] == name:
                return cls(name, kind, column_types, fields["result"], fields["columns"])
        return cls(name, kind, column_types)


def list_published_objects(backend: Backend) -> list[PublishedObject]:
    """List the tables and views of a published copy, each result before its dependent objects."""
    catalog, objects = backend.read_catalog(), []
    for entry in catalog:
        if not (record := parse_run_record(entry)):
            continue
        name = entry.name.table
        query = render("backends/queries:select_all", source=entry.name)
        if "id" not in backend.get_column_types(query):
            query = render("storage/remote/queries:add_basis_ids", table=entry.name)
        columns = _describe_columns(backend, query, record)
        objects.append(result := PublishedObject(name, "TABLE", name, columns, query, record))
        for dependent in list_dependent_objects(catalog, entry):
            if dependent.kind != "MACRO":
                objects.append(_describe_dependent(backend, dependent.name, dependent.kind, result))
    return objects


def _describe_dependent(
    backend: Backend, name: QualifiedName, kind: str, result: PublishedObject
) -> PublishedObject:
    assert result.record
    query = render("backends/queries:select_all", source=name)
    suffix = name.table[len(result.name) + 1 :]
    columns = _describe_columns(backend, query, result.record, suffix)
    viewed = result if kind == "VIEW" else None
    return PublishedObject(name.table, kind, result.name, columns, query, result=viewed)


def _describe_columns(
    backend: Backend, query: str, record: RunRecord, suffix: str = ""
) -> list[PublishedColumn]:
    return [
        PublishedColumn.from_type(name, sql_type, get_result_column_comment(name, record, suffix))
        for name, sql_type in backend.get_column_types(query).items()
    ]
