"""A transaction on a SQLite file.

The ADBC driver has its own copy of SQLite, which can't see the locks of Python's copy in the same
process, and could corrupt a file that the caller has open. So only `sqlite3` opens the user's file,
as the schema `remote`, and the driver transfers rows through a private file, the schema `staging`.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

lazy import adbc_driver_sqlite

from raremine_sql.backends.base import Row
from raremine_sql.backends.remote.connection import Batches, RemoteConnection
from raremine_sql.backends.remote.url import SQLiteUrl
from raremine_sql.backends.staging import create_temporary_directory
from raremine_sql.errors import InputError, Locked
from raremine_sql.validation import require_modules
lazy from raremine_sql.backends.remote import adbc

_LOCK_TIMEOUT_SECONDS = 30
_BATCH_OPTIONS = {"adbc.sqlite.query.batch_rows": "122880"}
_SIGNATURE = b"SQLite format 3\0"


class SQLiteConnection(RemoteConnection):
    def __init__(self, connection: sqlite3.Connection, staging_path: Path) -> None:
        self._connection = connection
        self._staging_path = staging_path

    def execute(self, statement: str) -> None:
        self._connection.execute(statement)

    def fetch_rows(self, query: str) -> list[Row]:
        return self._connection.execute(query).fetchall()

    def fetch_batches(self, query: str) -> Batches:
        """`query` can read only the committed tables of `staging`."""
        with (
            self.open_staging_session() as session,
            closing(session.fetch_batches(query, _BATCH_OPTIONS)) as batches,
        ):
            for batch in batches:
                # SQLite stores any bytes as text, and DuckDB assumes that Arrow's are UTF-8.
                batch.validate(full=True)
                yield batch

    def open_staging_session(self) -> AbstractContextManager[adbc.AdbcSession]:
        return adbc.open_session(adbc_driver_sqlite.connect, self._staging_path.as_uri())


@contextmanager
def connect_sqlite(url: SQLiteUrl, *, is_writable: bool) -> Iterator[SQLiteConnection]:
    """Connect in autocommit mode. Exiting rolls back a transaction that has not been committed."""
    require_modules("adbc_driver_sqlite", "pyarrow", extra="sqlite")
    with (
        create_temporary_directory() as directory,
        _attach_file(url, is_writable) as sqlite_connection,
    ):
        connection = SQLiteConnection(sqlite_connection, staging_path := directory / "staging")
        sqlite_connection.execute("ATTACH ? AS staging", [staging_path.as_uri()])
        connection.execute("PRAGMA staging.synchronous = OFF")
        connection.execute("PRAGMA staging.journal_mode = OFF")
        try:
            yield connection
        except adbc.DRIVER_ERRORS as error:
            raise InputError(f"Can't transfer the rows of {url}: {error}") from error


def is_sqlite_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


def list_sqlite_tables(path: Path) -> list[str]:
    """List the tables and views of a file, which needs no driver."""
    with _attach_file(SQLiteUrl(path.absolute()), is_writable=False) as sqlite_connection:
        connection = SQLiteConnection(sqlite_connection, path)
        rows = connection.fetch_template("backends/remote/queries:list_sqlite_tables")
    return [name for _, name, _ in rows]


@contextmanager
def _attach_file(url: SQLiteUrl, is_writable: bool) -> Iterator[sqlite3.Connection]:
    prefix = f"Can't {'publish to' if is_writable else 'read from'} {url}"
    if not (url.path.parent.is_dir() if is_writable else url.path.is_file()):
        raise InputError(
            f"{prefix}: there is no such {'directory' if is_writable else 'file'}. "
            "A relative path follows sqlite:///, and an absolute one adds a fourth slash."
        )
    file_uri = f"{url.path.as_uri()}?mode={'rwc' if is_writable else 'ro'}"
    try:
        with closing(
            sqlite3.connect(":memory:", timeout=_LOCK_TIMEOUT_SECONDS, uri=True, autocommit=True)
        ) as connection:
            connection.execute("ATTACH ? AS remote", [file_uri])
            yield connection
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise Locked(f"{prefix}: another connection has locked it. Retry later.") from error
        raise InputError(f"{prefix}: {error}.") from error
