"""The backend for a DuckDB connection."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import duckdb
from duckdb.sqltypes import DuckDBPyType

from raremine_sql.backends.base import Backend, Row
from raremine_sql.backends.duckdb.catalog import DuckDBCatalog
from raremine_sql.backends.duckdb.errors import translate_duckdb_errors
from raremine_sql.backends.features import Feature
from raremine_sql.backends.interrupts import defer_interrupt
from raremine_sql.errors import RaremineError


class DuckDBBackend(Backend):
    name = "DuckDB"
    features = frozenset(Feature)
    con: duckdb.DuckDBPyConnection

    def __init__(self, con: duckdb.DuckDBPyConnection) -> None:
        super().__init__(con)
        self._has_begun_transaction = False
        # Outside a transaction, each statement has its own transaction id.
        ids = {self.fetch_value("backends/queries:get_transaction_id") for _ in range(2)}
        self.in_callers_transaction = len(ids) == 1

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        with self._log_statement(sql):
            return self.con.execute(sql, parameters).fetchall()

    def create_relation(self, query: str) -> duckdb.DuckDBPyRelation:
        with self._translate_errors():
            return self.con.sql(query)

    def get_column_types(self, query: str) -> dict[str, DuckDBPyType]:
        relation = self.create_relation(query)
        return dict(zip(relation.columns, relation.types, strict=True))

    def read_catalog(self) -> DuckDBCatalog:
        return DuckDBCatalog(self)

    @contextmanager
    def open_transaction(self) -> Iterator[None]:
        if self.in_callers_transaction or self._has_begun_transaction:
            yield
            return
        try:
            self._has_begun_transaction = True
            self.execute("BEGIN")
            yield
            self.execute("COMMIT")
        except BaseException:
            with defer_interrupt(), suppress(RaremineError):
                self.execute("ROLLBACK")
            raise
        finally:
            self._has_begun_transaction = False

    def _register_frame(self, name: str, frame: Any) -> None:
        self._cleanup.callback(self.con.unregister, name)
        self.con.register(name, frame)

    def _translate_errors(self) -> AbstractContextManager[None]:
        return translate_duckdb_errors()
