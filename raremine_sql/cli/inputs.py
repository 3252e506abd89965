"""Converts the command's arguments to sources, results and items."""

import csv
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, cast

import click
import duckdb

from raremine_sql.api.miner import Miner
from raremine_sql.api.result import Result
from raremine_sql.api.stored_results import load
from raremine_sql.backends import create_backend
from raremine_sql.backends.remote.url import reject_url
from raremine_sql.cli.options import REMOTE_URL_KEY
from raremine_sql.errors import InputError, UnknownItem
from raremine_sql.sources.remote.table import RemoteTable
from raremine_sql.tasks.options import SourceKeywords, get_options


def resolve_source(
    con: duckdb.DuckDBPyConnection, source: tuple[str, ...] | str | None, db: Path | None
) -> object:
    """Return files, a table, or None. A table takes precedence over a file of its name."""
    names = [source] if isinstance(source, str) else source or ()
    for name in names:
        reject_url(name)
    if (url := click.get_current_context().meta.get(REMOTE_URL_KEY)) is not None:
        if len(names) != 1:
            raise InputError("--from needs the name of one table or view as SOURCE or --source.")
        return RemoteTable(url, names[0])
    if len(names) != 1:
        return list(map(Path, names)) or None
    name, path = names[0], Path(names[0])
    if name == "-" or path.is_fifo():
        return _buffer_pipe(name)
    if not db:
        return path
    catalog = create_backend(con).read_catalog()
    if not catalog.find_table(name) and (path.exists() or "*" in name):
        return path
    catalog.require_table(name, "No file has that name either.")
    return name


def create_miner(
    con: duckdb.DuckDBPyConnection, source: object, arguments: dict[str, Any]
) -> Miner:
    """Create a miner with the source options among `arguments`, and remove those from it."""
    names = arguments.keys() & get_options(SourceKeywords)
    return Miner(con, source, **{name: arguments.pop(name) for name in names})


def load_result[Handle: Result = Result](
    con: duckdb.DuckDBPyConnection,
    name: str,
    db: Path | None,
    result_class: type[Handle] | None = None,
) -> Handle:
    if not db:
        raise InputError(f"Give --db, the database in which {name!r} is stored.")
    result = load(con, name)
    if result_class and not isinstance(result, result_class):
        kind = result_class.__name__.lower()
        command = "classifier" if kind == "model" else "negation-basis"
        raise InputError(f"{name!r} is not a {kind}. Store one with {command} and --into.")
    return cast(Handle, result)


def call_with_split_items[Value](method: Callable[..., Value], arguments: dict[str, Any]) -> Value:
    """Call `method`. Text with a comma is one item if the data has that item, and else a list."""
    while True:
        try:
            return method(**arguments)
        except UnknownItem as error:
            parts = next(csv.reader([error.item.replace("\n", " ")], skipinitialspace=True), [])
            items = arguments[error.option]
            if len(parts) < 2 or not isinstance(items, list):
                raise
            arguments[error.option] = [*(item for item in items if item != error.item), *parts]


def _buffer_pipe(name: str) -> IO[bytes]:
    """Copy a pipe to a temporary file, which can be read more than once."""
    buffer = click.get_current_context().with_resource(TemporaryFile())  # noqa: SIM115
    with click.open_file(name, "rb") as stream:
        shutil.copyfileobj(stream, buffer)
    return buffer
