"""Reads SQLite's columns, whose values may each have a different type."""

from contextlib import closing
from enum import IntFlag

from raremine_sql.backends import render
from raremine_sql.backends.remote.connection import Batches, RemoteConnection
from raremine_sql.run_record import RunLog
from raremine_sql.sources.remote.base import ColumnConversion, RemoteReader, TableEntry


class _StorageClass(IntFlag):
    INTEGER = 1
    REAL = 2
    TEXT = 4
    BLOB = 8
    # An integer that a DOUBLE may not represent exactly.
    LARGE_INTEGER = 16


# Any other combination of storage classes is read as text.
_TYPES = {
    _StorageClass.INTEGER: "BIGINT",
    _StorageClass.LARGE_INTEGER: "BIGINT",
    _StorageClass.INTEGER | _StorageClass.LARGE_INTEGER: "BIGINT",
    _StorageClass.REAL: "DOUBLE",
    _StorageClass.REAL | _StorageClass.INTEGER: "DOUBLE",
    _StorageClass.BLOB: "BLOB",
}


class SQLiteReader(RemoteReader):
    database_name = "SQLite"
    has_row_order = True

    def __init__(self, connection: RemoteConnection) -> None:
        self._connection = connection

    def list_tables(self) -> list[TableEntry]:
        rows = self._connection.fetch_template("backends/remote/queries:list_sqlite_tables")
        return [TableEntry(*row) for row in rows]

    def list_column_names(self, table: TableEntry) -> list[str]:
        rows = self._connection.fetch_template(
            "sources/remote/sqlite/queries:list_columns", table=table
        )
        return [name for (name,) in rows]

    def read_columns(
        self, run_log: RunLog, table: TableEntry, names: list[str]
    ) -> tuple[list[ColumnConversion], Batches]:
        """One statement copies the columns, so writers are blocked only while it runs."""
        self._connection.execute_template(
            "sources/remote/sqlite/queries:copy_columns", table=table, names=names
        )
        [row] = self._connection.fetch_template(
            "sources/remote/sqlite/find_storage_classes",
            column_count=len(names),
            flags=_StorageClass,
        )
        types, are_mixed = [], []
        for name, storage_classes in zip(names, map(_StorageClass, row), strict=True):
            types.append(_TYPES.get(storage_classes, "VARCHAR"))
            are_mixed.append(storage_classes not in _TYPES and len(storage_classes) > 1)
            if are_mixed[-1]:
                run_log.log_notice(f"Column {name!r} has several types, and was read as text.")
        query = render("sources/remote/sqlite/select_columns", types=types, are_mixed=are_mixed)
        return list(map(ColumnConversion, types)), self._fetch_data_batches(query)

    def _fetch_data_batches(self, query: str) -> Batches:
        """Skip the first row, which only determines the types."""
        with closing(self._connection.fetch_batches(query)) as batches:
            yield next(batches).slice(1)
            yield from batches
