"""Opens a database."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import duckdb

from raremine_sql.backends.staging import write_atomically
from raremine_sql.errors import InputError, Locked

_RETRY_INTERVAL_SECONDS = 0.1


def connect(
    database: str | PathLike[str] = ":memory:",
    *,
    read_only: bool = False,
    wait: float = 0,
    config: Mapping[str, Any] | None = None,
) -> duckdb.DuckDBPyConnection:
    """Open a DuckDB database. A new file gets a format that BI tools' DuckDB 1.4 can read.

    If another process has locked the file, retry for up to `wait` seconds. `config` has DuckDB
    settings, such as `memory_limit`.
    """
    path, deadline = fspath(database), time.monotonic() + wait
    while True:
        try:
            if not read_only and not path.startswith(":memory:") and not Path(path).exists():
                _create_database(Path(path))
            return duckdb.connect(path, read_only=read_only, config=dict(config or {}))
        except (duckdb.Error, OSError) as error:
            if not re.search("Could not set lock|used by another process", str(error)):
                raise InputError(f"Can't open the database {path!r}. {error}") from error
            if time.monotonic() >= deadline:
                pid_text = "".join(re.findall(r" \(PID \d+\)", str(error)))
                raise Locked(
                    f"The database {path!r} is locked: another program{pid_text} has it open. "
                    "Close it. If it is a dashboard, mine in another file, and publish a copy."
                ) from error
        time.sleep(_RETRY_INTERVAL_SECONDS)


def _create_database(path: Path) -> None:
    """Write the file atomically, since a truncated one could never be opened."""
    with suppress(FileExistsError), write_atomically(path, replace=False) as staging_path:
        # The format persists. An open connection with this setting would block those without it.
        duckdb.connect(staging_path, config={"storage_compatibility_version": "v1.4.0"}).close()
