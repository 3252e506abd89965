"""Reads PostgreSQL's types as the DuckDB types that have the same values."""

from dataclasses import dataclass, replace

from raremine_sql.backends import render
from raremine_sql.backends.remote.connection import Batches, RemoteConnection
from raremine_sql.run_record import RunLog
from raremine_sql.sources.remote.base import ColumnConversion, RemoteReader, TableEntry

_MAX_PRECISION = 38
# DuckDB stores a DECIMAL of up to this many digits in 64 bits.
_MAX_INT64_PRECISION = 18
# The driver transfers these types as they are. The server casts any other to text.
_NATIVE_TYPES = {
    "bool": "BOOLEAN",
    "bytea": "BLOB",
    "date": "DATE",
    "float4": "FLOAT",
    "float8": "DOUBLE",
    "int2": "SMALLINT",
    "int4": "INTEGER",
    "int8": "BIGINT",
    "interval": "INTERVAL",
    "time": "TIME",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMPTZ",
    "uuid": "UUID",
}


@dataclass(frozen=True)
class _Column:
    """`type_name` is that of an array's elements, and the base type of a domain."""

    name: str
    type_name: str
    is_array: bool
    enum_labels: list[str] | None
    precision: int | None
    scale: int | None

    @property
    def is_numeric(self) -> bool:
        return self.type_name in ("numeric", "money")

    @property
    def is_native(self) -> bool:
        return self.type_name in _NATIVE_TYPES

    @property
    def is_decimal(self) -> bool:
        if self.precision is None or self.scale is None:
            return False
        return 0 <= self.scale <= self.precision <= _MAX_PRECISION


class PostgresReader(RemoteReader):
    database_name = "PostgreSQL"
    has_row_order = False

    def __init__(self, connection: RemoteConnection) -> None:
        self._connection = connection

    def list_tables(self) -> list[TableEntry]:
        rows = self._connection.fetch_template("sources/remote/postgres/list_tables")
        return [TableEntry(*row) for row in rows]

    def list_column_names(self, table: TableEntry) -> list[str]:
        return list(self._describe_columns(table))

    def read_columns(
        self, run_log: RunLog, table: TableEntry, names: list[str]
    ) -> tuple[list[ColumnConversion], Batches]:
        described = self._describe_columns(table)
        described |= self._measure_numerics(table, [described[name] for name in names])
        columns = [described[name] for name in names]
        query = render("sources/remote/postgres/select_columns", table=table, columns=columns)
        conversions = [ColumnConversion(_render_type(c), c.is_array) for c in columns]
        return conversions, self._connection.fetch_batches(query)

    def _describe_columns(self, table: TableEntry) -> dict[str, _Column]:
        rows = self._connection.fetch_template("sources/remote/postgres/list_columns", table=table)
        return {row[0]: _Column(*row) for row in rows}

    def _measure_numerics(self, table: TableEntry, columns: list[_Column]) -> dict[str, _Column]:
        """Give each NUMERIC with no usable precision the one that its values need. If no DECIMAL
        has it, the column stays text, which is exact and is still binned as numbers.
        """
        if not (columns := [c for c in columns if c.is_numeric and not c.is_decimal]):
            return {}
        [row] = self._connection.fetch_template(
            "sources/remote/postgres/measure_numerics", table=table, columns=columns
        )
        measured = {}
        for column, digit_count, scale in zip(columns, row[::2], row[1::2], strict=True):
            precision = max(digit_count + scale, _MAX_INT64_PRECISION)
            measured[column.name] = replace(column, precision=precision, scale=scale)
        return measured


def _render_type(column: _Column) -> str:
    if column.enum_labels:
        return render("sources/remote/queries:format_enum_type", labels=column.enum_labels)
    if column.is_decimal:
        return render("sources/remote/queries:format_decimal_type", column=column)
    return _NATIVE_TYPES.get(column.type_name, "VARCHAR")
