"""A transaction on a PostgreSQL server."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy import adbc_driver_postgresql

from raremine_sql.backends.base import Row
from raremine_sql.backends.remote.connection import Batches, RemoteConnection
from raremine_sql.backends.remote.url import PostgresUrl
from raremine_sql.errors import InputError, RaremineError
from raremine_sql.validation import require_modules
lazy from raremine_sql.backends.remote import adbc

_CONNECT_TIMEOUT_SECONDS = 10
_LOCK_TIMEOUT_SECONDS = 60
# With these keepalives, a host that has gone offline is detected in minutes, and not in hours.
_DEFAULT_PARAMETERS = (
    *("client_encoding=UTF8", "fallback_application_name=raremine"),
    *("keepalives_idle=30", "keepalives_interval=10"),
)
# The driver's default is 16 MB, and two batches are in memory at once.
_BATCH_OPTIONS = {"adbc.postgresql.batch_size_hint_bytes": str(4 * 2**20)}
_DRIVER_PREFIX = re.compile(r"(?s)^.*?(?:\[libpq\] (?:.*?(?:ERROR|FATAL): +|Failed to connect: )?)")
_DRIVER_SUFFIX = re.compile(r"\n(?:LINE \d|Query was|CONTEXT|HINT)|\. SQLSTATE| ?Query was")
# The first pattern that an error's message matches selects its class and its remedy.
_REMEDIES = {
    "password": (InputError, "Set the password in PGPASSWORD, in ~/.pgpass or in the URL."),
    "permission denied|must be owner|read-only transaction": (
        InputError,
        "Grant the privilege, or connect as another user.",
    ),
    "depends? on": (InputError, "Drop the dependent object, or publish under another name."),
    "closed the connection|terminating connection|no connection|could not (receive|send)": (
        RaremineError,
        "The connection was lost. Retry when the server is running.",
    ),
    "lock timeout|deadlock": (RaremineError, "Another session has locked a table. Retry later."),
    "connection to server|translate host name|URI|invalid .* value": (InputError, "Check the URL."),
}


class PostgresConnection(RemoteConnection):
    def __init__(self, session: adbc.AdbcSession) -> None:
        self._session = session

    def execute(self, statement: str) -> None:
        self._session.execute(statement)

    def fetch_rows(self, query: str) -> list[Row]:
        return self._session.fetch_rows(query)

    def fetch_batches(self, query: str) -> Batches:
        return self._session.fetch_batches(query, _BATCH_OPTIONS)

    def ingest_rows(self, schema: str, table: str, rows: Any) -> None:
        self._session.ingest_rows(table, rows, schema)


@contextmanager
def connect_postgres(url: PostgresUrl, *, is_writable: bool) -> Iterator[PostgresConnection]:
    """Run the block in one transaction, which is committed unless the block raises."""
    require_modules("adbc_driver_postgresql", "pyarrow", extra="postgres")
    defaults = list(_DEFAULT_PARAMETERS)
    if "PGCONNECT_TIMEOUT" not in os.environ:
        defaults.append(f"connect_timeout={_CONNECT_TIMEOUT_SECONDS}")
    uri = url.build_connection_string(*defaults)
    try:
        with adbc.open_session(adbc_driver_postgresql.connect, uri) as session:
            connection = PostgresConnection(session)
            connection.execute_template(
                "backends/remote/queries:begin_postgres_transaction", is_writable=is_writable
            )
            connection.execute_template(
                "backends/remote/queries:configure_postgres_transaction",
                lock_timeout_seconds=_LOCK_TIMEOUT_SECONDS,
            )
            yield connection
            connection.execute("COMMIT")
    except adbc.DRIVER_ERRORS as error:
        raise _translate_error(str(error), url, is_writable) from None


def _translate_error(message: str, url: PostgresUrl, is_writable: bool) -> RaremineError:
    cause = " ".join(_DRIVER_SUFFIX.split(_DRIVER_PREFIX.sub("", message, count=1))[0].split())
    remedies = (remedy for pattern, remedy in _REMEDIES.items() if re.search(pattern, cause))
    error_class, remedy = next(remedies, (RaremineError, ""))
    action = "publish to" if is_writable else "read from"
    return error_class(f"Can't {action} {url}: {cause.rstrip('. ')}. {remedy}".strip())
