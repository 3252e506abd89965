"""Executes statements and transfers Arrow batches through an ADBC driver.

It uses the low-level API, since the DB-API module imports pandas, which takes longer than mining a
small table. pyarrow reads the batches, since nanoarrow would keep the GIL while it waits.
"""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any

import adbc_driver_manager
import pyarrow
from adbc_driver_manager import AdbcConnection, AdbcDatabase, AdbcStatement

from raremine_sql.backends.base import Row
from raremine_sql.backends.remote.connection import Batches

# pyarrow raises the last two if a stream fails.
DRIVER_ERRORS = (adbc_driver_manager.Error, pyarrow.ArrowException, OSError)


class AdbcSession:
    """Driver calls run on a worker thread, so that Ctrl-C can cancel them."""

    def __init__(self, connection: AdbcConnection, executor: ThreadPoolExecutor) -> None:
        self._connection = connection
        self._executor = executor

    def execute(self, sql: str) -> None:
        with self._create_statement(sql) as statement:
            self._call(statement.execute_update)

    def fetch_rows(self, query: str) -> list[Row]:
        table = pyarrow.Table.from_batches(self.fetch_batches(query))
        return list(zip(*(column.to_pylist() for column in table.columns), strict=True))

    def fetch_batches(self, query: str, options: Mapping[str, str] | None = None) -> Batches:
        """Yield at least one batch. The next is fetched while the caller processes the last."""
        with self._create_statement(query, options) as statement:
            handle, _ = self._call(statement.execute_query)
            with pyarrow.RecordBatchReader.from_stream(handle) as batches:
                arrays = [pyarrow.nulls(0, field.type) for field in batches.schema]
                empty_batch = pyarrow.RecordBatch.from_arrays(arrays, schema=batches.schema)
                batch = self._call(next, batches, empty_batch)
                while batch is not None:
                    with self._submit(next, batches, None) as future:
                        yield batch
                        batch = future.result()

    def ingest_rows(self, table: str, rows: Any, schema: str | None = None) -> None:
        """Append the Arrow stream `rows` to an existing table."""
        options = {
            adbc_driver_manager.INGEST_OPTION_TARGET_TABLE: table,
            adbc_driver_manager.INGEST_OPTION_MODE: adbc_driver_manager.INGEST_OPTION_MODE_APPEND,
        }
        if schema:
            options[adbc_driver_manager.StatementOptions.INGEST_TARGET_DB_SCHEMA.value] = schema
        with self._create_statement(None, options) as statement:
            statement.bind_stream(rows)
            self._call(statement.execute_update)

    def cancel(self) -> None:
        """Stop the statement that the server is executing. SQLite's driver does not support it."""
        with suppress(adbc_driver_manager.Error):
            self._connection.cancel()

    @contextmanager
    def _create_statement(
        self, sql: str | None, options: Mapping[str, str] | None = None
    ) -> Iterator[AdbcStatement]:
        with AdbcStatement(self._connection) as statement:
            statement.set_options(**options or {})
            if sql:
                statement.set_sql_query(sql)
            yield statement

    def _call[Value](self, function: Callable[..., Value], *arguments: object) -> Value:
        with self._submit(function, *arguments) as future:
            return future.result()

    @contextmanager
    def _submit[Value](
        self, function: Callable[..., Value], *arguments: object
    ) -> Iterator[Future[Value]]:
        """The call has ended when the block exits, so its statement can be released."""
        future = self._executor.submit(function, *arguments)
        try:
            yield future
        finally:
            while not future.done():
                # This is repeated, since it does not affect a call that has not started.
                self.cancel()
                wait([future], timeout=1)


@contextmanager
def open_session(create_database: Callable[[str], AdbcDatabase], uri: str) -> Iterator[AdbcSession]:
    """Connect in autocommit mode. Exiting rolls back a transaction that has not been committed."""
    with (
        create_database(uri) as database,
        AdbcConnection(database) as connection,
        ThreadPoolExecutor(1) as executor,
    ):
        session = AdbcSession(connection, executor)
        try:
            yield session
        except BaseException:
            session.cancel()
            raise
