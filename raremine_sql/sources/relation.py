"""An opened source and its columns."""

from dataclasses import dataclass, field
from typing import Any, Self

from duckdb.sqltypes import DuckDBPyType

from raremine_sql.backends import Backend, render
from raremine_sql.backends.identifiers import QualifiedName, parse_qualified_name
from raremine_sql.defaults import Layout
from raremine_sql.errors import InputError
from raremine_sql.sources.options import SourceOptions
from raremine_sql.validation import suggest_names

MAX_COLUMN_COUNT = 20_000
# The `kind` of a relation that has the rows of a sparse frame or matrix as baskets.
SPARSE_KIND = "sparse matrix"
# The names of the list columns that replace the columns of padded baskets and of a sparse source.
# A model stores the name, and so recognizes the layout of the rows that it scores.
PADDED_COLUMN_NAME, SPARSE_COLUMN_NAME = "padded items", "sparse items"
LAYOUTS_BY_COLUMN_NAME: dict[str, Layout] = {
    PADDED_COLUMN_NAME: "baskets",
    SPARSE_COLUMN_NAME: "onehot",
}

_NUMERIC_TYPES = {
    *(f"{sign}{size}" for sign in ("", "u") for size in ("tinyint", "smallint", "integer")),
    *("bigint", "ubigint", "hugeint", "uhugeint", "float", "double", "decimal"),
}


@dataclass(frozen=True)
class Column:
    """A column. For a list column, `kind` is the type of its elements."""

    name: str
    kind: str
    is_list: bool
    # The item separator, if the cells are delimited text.
    split_at: str | None = None
    # For a key with dates in several formats, whether they start with the day.
    day_first: bool | None = None
    # The zone that its instants are converted to: TIMESTAMPTZ values, or text with a UTC offset.
    time_zone: str | None = None

    @classmethod
    def from_type(cls, name: str, sql_type: DuckDBPyType) -> Self:
        if sql_type.id in ("list", "array"):
            element = sql_type.children[0][1]
            assert isinstance(element, DuckDBPyType)
            return cls(name, element.id, is_list=True)
        return cls(name, sql_type.id, is_list=False)

    @property
    def is_text(self) -> bool:
        return self.kind in ("varchar", "enum")

    @property
    def is_number(self) -> bool:
        return self.kind in _NUMERIC_TYPES

    @property
    def is_integer(self) -> bool:
        return self.is_number and self.kind not in ("float", "double", "decimal")

    @property
    def is_date_or_timestamp(self) -> bool:
        return self.kind.startswith(("date", "timestamp"))

    @property
    def is_temporal(self) -> bool:
        return self.is_date_or_timestamp or self.kind in ("time", "interval")

    @property
    def is_timestamptz(self) -> bool:
        return self.kind in ("timestamp with time zone", "timestamptz_ns")

    @property
    def is_exact(self) -> bool:
        """Whether a cast to DOUBLE gives the same number as parsing the cell's text."""
        return self.is_number and self.kind != "float"

    @property
    def has_text(self) -> bool:
        """Whether its items are text."""
        return self.is_text or bool(self.split_at)

    @property
    def has_multiple_items(self) -> bool:
        return self.is_list or bool(self.split_at)

    @property
    def is_binnable(self) -> bool:
        """An enum's values are categories, even if they are numeric text."""
        return self.is_number or self.kind.startswith(("varchar", "date", "time"))


@dataclass(frozen=True)
class SourceRelation:
    """The rows of a source. It renders as a table expression."""

    sql: str
    columns: list[Column]
    # How messages and the run record refer to the source.
    kind: str
    name: str
    # Whether `sql` remains valid after the backend exits.
    is_persistent: bool = False
    # The catalog name of a table, view or watched table.
    table: QualifiedName | None = None
    # For files: the absolute paths or globs, and the detected format.
    paths: list[str] = field(default_factory=list)
    file_format: dict[str, Any] = field(default_factory=dict)
    is_text_file: bool = False
    # For a RemoteTable: its `url`, with no password, and its qualified `name`.
    remote: dict[str, str] | None = None
    # The source's columns that were replaced by a last column, which lists the items.
    combined_columns: list[str] = field(default_factory=list)
    # The resolved values of the options with these names. Both are None on Spark.
    time_zone: str | None = None
    column_time_zones: dict[str, str] | None = None
    # The connection's zone while the source is read. A query that runs later can't rely on it.
    connection_time_zone: str | None = None

    @classmethod
    def from_sql(cls, backend: Backend, sql: object, kind: str, name: str) -> Self:
        types = backend.get_column_types(render("backends/queries:select_all", source=sql))
        columns = [Column.from_type(*column) for column in types.items()]
        return cls(str(sql), columns, kind, name, is_persistent=bool(name))

    def __str__(self) -> str:
        return self.sql

    @property
    def is_file(self) -> bool:
        return self.kind == "file"

    @property
    def description(self) -> str:
        return f"{self.kind} {self.name!r}" if self.name else self.kind

    def get_column(self, name: str) -> Column:
        """Return the column `name`. Without an exact match, letter case and quotes are ignored."""
        folded_names = {name.strip().casefold(), ".".join(parse_qualified_name(name)).casefold()}
        matches = [column for column in self.columns if column.name == name] or [
            column for column in self.columns if column.name.strip().casefold() in folded_names
        ]
        if len(matches) != 1:
            names = (column.name for column in self.columns)
            raise InputError(
                f"The {self.description} has no column {name!r}. "
                f"{suggest_names(name, names, 'columns')}"
            )
        return matches[0]

    def select_item_columns(self, options: SourceOptions) -> list[Column]:
        """Return the columns that `columns=` names, or else all that have no other role."""
        if self.combined_columns or self.kind == SPARSE_KIND:
            return self.columns[-1:]
        columns = list(dict.fromkeys(map(self.get_column, options.columns or []))) or self.columns
        names = [options.label, *([] if options.columns else options.attribute_names)]
        reserved_columns = set(map(self.get_column, filter(None, names)))
        return [column for column in columns if column not in reserved_columns]


def validate_column_count(column_count: int) -> None:
    if column_count > MAX_COLUMN_COUNT:
        raise InputError(
            f"A row has {column_count:,} cells, and the limit is {MAX_COLUMN_COUNT:,}. "
            "Save the data with one row per transaction and item."
        )
