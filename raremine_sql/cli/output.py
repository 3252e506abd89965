"""Writes results to standard output or to a file."""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

from raremine_sql.api.result import Result
from raremine_sql.backends import create_backend
from raremine_sql.backends.staging import create_temporary_directory
from raremine_sql.cli.messages import escape_controls
from raremine_sql.reporting.export import is_ordered_by_surprise, write_rows
from raremine_sql.reporting.preview import Preview
from raremine_sql.reporting.summary import describe_row_count


def output_result(
    result: Result,
    out: Path | None,
    replace: bool,
    is_stored: bool = False,
    top_rows: Result | None = None,
) -> None:
    """Write to `out`, or all rows to a pipe unless stored. A terminal gets `top_rows`, or else the
    first rows.
    """
    if out:
        result.export(out, replace=replace)
    elif sys.stdout.isatty():
        shown = result if top_rows is None else top_rows
        preview = Preview.from_result(shown.local().in_order(), shown.run)
        is_truncated = result.run["rows"] > len(preview.rows)
        order = " by surprise" * is_ordered_by_surprise(shown.run)
        caption = f"The first {len(preview.rows)} rows{order}. --out or a pipe gets all."
        print_table(preview, caption if is_truncated else "")
    elif not is_stored:
        _print_csv(result.export)


def output_rows(
    con: duckdb.DuckDBPyConnection,
    query: str,
    out: Path | None = None,
    replace: bool = False,
) -> None:
    """Write the rows of `query` to `out`, or else print them as CSV."""
    with create_backend(con) as backend:
        if out:
            write_rows(backend, query, out, replace)
        else:
            _print_csv(partial(write_rows, backend, query))


def print_query(query: str) -> None:
    print(escape_controls(query) if sys.stdout.isatty() else query)


def print_table(preview: Preview, caption: str = "") -> None:
    table = Table(box=box.SIMPLE_HEAD, caption=caption)
    for name, is_number in preview.columns.items():
        heading = Text(escape_controls(name))
        table.add_column(heading, justify="right" if is_number else "left", overflow="fold")
    for row in preview.rows:
        table.add_row(*(Text(escape_controls(cell)) for cell in row))
    if preview.rows:
        Console().print(table)


def describe_result(result: Result, into: str | None, out: Path | None) -> str:
    run = result.run
    stored = f", stored as {into!r}" if into else ""
    written = f", written to {str(out)!r}" if out else ""
    return (
        f"{describe_row_count(run)} from {run['n']:,} transactions "
        f"({run['source']['layout']} layout) in {run['seconds']:.2f} s{stored}{written}."
    )


def _print_csv(export: Callable[[Path], None]) -> None:
    with create_temporary_directory() as directory:
        path = directory / "result.csv"
        export(path)
        if sys.stdout.isatty():
            with path.open(encoding="utf-8") as lines:
                sys.stdout.writelines(map(escape_controls, lines))
        else:
            with path.open("rb") as rows:
                shutil.copyfileobj(rows, sys.stdout.buffer)
    sys.stdout.flush()
