"""The interface of a reader, which sees one read-only snapshot of a remote database."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from raremine_sql.backends.identifiers import quote_identifier
from raremine_sql.backends.remote.connection import Batches
from raremine_sql.run_record import RunLog


class TableEntry(NamedTuple):
    """A table or view. It renders as its quoted, qualified name."""

    schema: str
    name: str
    is_on_search_path: bool

    def __str__(self) -> str:
        return f"{quote_identifier(self.schema)}.{quote_identifier(self.name)}"


@dataclass(frozen=True)
class ColumnConversion:
    """The DuckDB type of a column or, if `is_list`, of its elements."""

    type_sql: str
    is_list: bool = False


class RemoteReader(ABC):
    database_name: ClassVar[str]
    # Whether a scan returns the rows in the order of their insertion.
    has_row_order: ClassVar[bool]

    @abstractmethod
    def list_tables(self) -> list[TableEntry]: ...

    @abstractmethod
    def list_column_names(self, table: TableEntry) -> list[str]: ...

    @abstractmethod
    def read_columns(
        self, run_log: RunLog, table: TableEntry, names: list[str]
    ) -> tuple[list[ColumnConversion], Batches]:
        """Return the rows, with columns named column_1, column_2, ..."""
