"""The interface of a backend, which executes, logs and times every SQL statement."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count
from pathlib import Path
from typing import Any, ClassVar, Self
from uuid import uuid4

import duckdb
from duckdb.sqltypes import DuckDBPyType

from raremine_sql.backends.catalog import Catalog
from raremine_sql.backends.features import Feature
from raremine_sql.backends.identifiers import QualifiedName
from raremine_sql.backends.interrupts import defer_interrupt
from raremine_sql.backends.staging import create_temporary_directory
from raremine_sql.backends.templates import render
from raremine_sql.errors import InputError, RaremineError
from raremine_sql.run_record import sql_log

Row = tuple[Any, ...]


@dataclass(frozen=True)
class TempTable:
    """A temporary table, which renders as its name."""

    name: str
    row_count: int

    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_query(cls, query: str, row_count: int = 0) -> Self:
        """Wrap `query` as a subquery, which is evaluated at each use."""
        return cls(render("backends/queries:wrap_subquery", query=query), row_count)

    @property
    def query(self) -> str:
        return render("backends/queries:select_all", source=self)


def compute_row_offsets(tables: list[TempTable]) -> list[tuple[TempTable, int]]:
    """Pair each table with the total row count of the tables before it."""
    offsets = accumulate((table.row_count for table in tables), initial=0)
    return list(zip(tables, offsets, strict=False))


class Backend(ABC):
    """One unit of work on the caller's connection. Exiting it drops its temporary objects."""

    name: ClassVar[str]
    features: ClassVar[frozenset[Feature]]
    in_callers_transaction = False

    def __init__(self, con: Any) -> None:
        self.con = con
        self.id = uuid4().hex[:12]
        self._serial_numbers = count(1)
        self._temp_tables: list[str] = []
        self._cleanup = ExitStack()
        self._cleanup.callback(self.drop_temp_tables_except)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # This fails only in an aborted transaction, whose rollback drops the temporary tables.
        with defer_interrupt(), suppress(RaremineError, duckdb.Error):
            self._cleanup.close()

    @abstractmethod
    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        """Execute statements in DuckDB's dialect, and return the rows of the last."""

    @abstractmethod
    def create_relation(self, query: str) -> duckdb.DuckDBPyRelation:
        """Bind `query` without executing it. A failure does not abort an open transaction."""

    @abstractmethod
    def get_column_types(self, query: str) -> dict[str, DuckDBPyType]: ...

    @abstractmethod
    def read_catalog(self) -> Catalog: ...

    @cached_property
    def initial_catalog(self) -> Catalog:
        """The catalog at its first use, for the names of objects that this backend did not make."""
        return self.read_catalog()

    @abstractmethod
    def open_transaction(self) -> AbstractContextManager[None]:
        """Run a block in a new transaction, unless one is open or the backend has none."""

    @abstractmethod
    def _register_frame(self, name: str, frame: Any) -> None: ...

    @abstractmethod
    def _translate_errors(self) -> AbstractContextManager[None]: ...

    def supports_feature(self, feature: Feature) -> bool:
        return feature in self.features

    def require_feature(self, feature: Feature, subject: str) -> None:
        """Raise an error that names `subject`, a task or option, unless `feature` is supported."""
        if feature not in self.features:
            raise InputError(
                f"{subject} does not run on {self.name}. "
                "Write the data as Parquet, and use a DuckDB connection."
            )

    def execute_template(self, template: str, **values: object) -> list[Row]:
        return self.execute(render(template, **values))

    def fetch_row(self, template: str, **values: object) -> Row:
        [row] = self.execute_template(template, **values)
        return row

    def fetch_value(self, template: str, **values: object) -> Any:
        [value] = self.fetch_row(template, **values)
        return value

    def count_rows(self, query: str) -> int:
        return int(self.fetch_value("backends/queries:count_rows", query=query))

    def fetch_arrays(self, query: str) -> dict[str, Any]:
        """Return the columns of `query` as numpy arrays."""
        with self._log_statement(query):
            return dict(self.con.execute(query).fetchnumpy())

    def get_column_kinds(self, query: str) -> dict[str, str]:
        """Map each column of `query` to its type id, which for nested lists is `lists`."""
        return {
            name: "lists" if str(column_type).endswith("[][]") else column_type.id
            for name, column_type in self.get_column_types(query).items()
        }

    def select_all(self, source: object) -> duckdb.DuckDBPyRelation:
        return self.create_relation(render("backends/queries:select_all", source=source))

    def materialize_query(
        self, step: str, query: str, *, limit: int | None = None, parameters: Sequence[object] = ()
    ) -> TempTable:
        """Store up to `limit` rows of `query` in a temporary table named after `step`."""
        self._temp_tables.append(name := self._generate_name(step))
        return TempTable(name, self._create_temp_table(name, query, limit, parameters))

    def create_table(self, name: QualifiedName, query: str) -> int:
        """Create a staging table, which is dropped on exit unless it has been renamed."""
        self.track_temp_table(name)
        return self._execute_create(name, query, name.is_temporary)

    def create_output_table(self, step: str, query: str) -> duckdb.DuckDBPyRelation:
        """Store the rows of `query` in a TEMP table that lasts as long as the connection."""
        name = QualifiedName("temp", "main", f"raremine_{step}_{self.id}")
        self._execute_create(name, query, is_temporary=True)
        return self.select_all(name)

    def track_temp_table(self, name: QualifiedName) -> None:
        self._temp_tables.append(str(name))

    def list_temp_tables(self) -> list[str]:
        return self._temp_tables.copy()

    def drop_temp_tables_except(self, *retained: TempTable | str) -> None:
        """A subquery in `retained` retains the tables that it reads."""
        texts = list(map(str, retained))
        retained_names = {*texts, *re.findall(rf"raremine_{self.id}_\w+", " ".join(texts))}
        self.drop_objects(
            [("TABLE", name) for name in self._temp_tables if name not in retained_names]
        )
        self._temp_tables = [name for name in self._temp_tables if name in retained_names]

    def drop_objects(self, objects: Sequence[tuple[str, QualifiedName | str]]) -> None:
        """Drop each object, given as its kind and its name, if it exists."""
        if objects:
            self.execute_template("backends/queries:drop_objects", objects=objects)

    def register_frame(self, frame: object) -> str:
        """Return a name by which queries can read a frame or relation until exit."""
        name = self._generate_name("frame")
        with self._translate_errors():
            self._register_frame(name, frame)
        return name

    def create_temp_path(self) -> Path:
        """Return a new path in a private directory, which is deleted on exit."""
        return self._temp_directory / str(next(self._serial_numbers))

    @cached_property
    def _temp_directory(self) -> Path:
        return self._cleanup.enter_context(create_temporary_directory())

    def _generate_name(self, step: str) -> str:
        return f"raremine_{self.id}_{step}_{next(self._serial_numbers)}"

    def _create_temp_table(
        self, name: str, query: str, limit: int | None, parameters: Sequence[object]
    ) -> int:
        return self._execute_create(name, query, True, limit, parameters)

    def _execute_create(
        self,
        name: QualifiedName | str,
        query: str,
        is_temporary: bool,
        limit: int | None = None,
        parameters: Sequence[object] = (),
    ) -> int:
        options = {"is_temporary": is_temporary, "limit": limit}
        sql = render("backends/queries:create_table", name=name, query=query, **options)
        [(row_count,)] = self.execute(sql, parameters)
        return int(row_count)

    @contextmanager
    def _log_statement(self, sql: str) -> Iterator[None]:
        sql_log.debug("%s;", sql)
        start_time = time.perf_counter()
        # An interrupted statement would abort the caller's transaction, and lose their rows.
        with (
            defer_interrupt() if self.in_callers_transaction else nullcontext(),
            self._translate_errors(),
        ):
            yield
        sql_log.debug("-- %.1f ms\n", 1000 * (time.perf_counter() - start_time))
