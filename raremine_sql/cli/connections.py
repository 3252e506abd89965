"""Opens the command's DuckDB database."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import duckdb

from raremine_sql.backends import create_backend
from raremine_sql.backends.duckdb.connection import connect
from raremine_sql.backends.remote.url import is_url
from raremine_sql.backends.staging import create_temporary_directory
from raremine_sql.cli.messages import exit_on_error
from raremine_sql.cli.options import SETTINGS_KEY
from raremine_sql.errors import InputError
lazy from raremine_sql.backends.remote.sqlite import is_sqlite_file

# Another command or a watcher may hold the lock briefly.
_LOCK_TIMEOUT_SECONDS = 5


@contextmanager
def open_database(
    db: Path | None, into: str | None = None, is_writable: bool = False
) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open `db`, read-only unless it `is_writable` or a result is stored `into` it. A file that
    was created for a failed run is deleted.
    """
    with exit_on_error():
        if into is not None and not db:
            raise InputError("--into needs --db, the database file to store the result in.")
        validate_database_path(db)
        is_new = db is not None and not db.exists()
        if is_new and not into:
            raise InputError(f"There is no database {str(db)!r}. Check the path, or add --into.")
        with connect(
            db or ":memory:",
            read_only=bool(db and not (into or is_writable)),
            wait=_LOCK_TIMEOUT_SECONDS,
            config=build_config(),
        ) as con:
            try:
                # DuckDB would print its progress bar among the rows.
                create_backend(con).execute_template("backends/queries:hide_progress_bar")
                yield con
            except BaseException:
                if db and is_new and not list(create_backend(con).read_catalog()):
                    con.close()
                    db.unlink()
                raise


def build_config() -> dict[str, Any]:
    """Return DuckDB's settings, from the command's options."""
    context = click.get_current_context()
    config = dict(context.meta.get(SETTINGS_KEY, {}))
    if parent := config.get("temp_directory"):
        # A subdirectory that no other run shares, and that is deleted on exit.
        tempfile.tempdir = str(context.with_resource(create_temporary_directory(parent)))
        config["temp_directory"] = tempfile.tempdir
    return config


def validate_database_path(db: Path | None) -> None:
    if db and (is_url(db) or (os.access(db, os.R_OK) and db.is_file() and is_sqlite_file(db))):
        raise InputError(
            "--db takes a DuckDB file. To read PostgreSQL or SQLite, give its URL as --from."
        )
    if db and db.suffix.lower() in (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".gz"):
        # DuckDB would open it as an in-memory view, where a stored result is lost.
        raise InputError("--db takes a DuckDB database. Give a data file as SOURCE, or as --out.")
