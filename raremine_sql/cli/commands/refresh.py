"""The subcommands that follow changing data. Both print changes as JSON Lines."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any
lazy import json

import click

from raremine_sql.cli import options
from raremine_sql.cli.declaration import declare_command
from raremine_sql.cli.options import create_option
from raremine_sql.tasks.options import SourceKeywords
lazy from raremine_sql.api.stored_results import fetch_changes, list_result_names
lazy from raremine_sql.api.watch import Watcher
lazy from raremine_sql.cli.connections import build_config, open_database, validate_database_path
lazy from raremine_sql.cli.inputs import load_result, resolve_source
lazy from raremine_sql.cli.messages import (
    EXIT_BAD_INPUT,
    exit_on_error,
    print_message,
    show_progress,
)
lazy from raremine_sql.reporting.summary import describe_refresh


@declare_command(
    "refresh",
    [options.RESULTS_ARGUMENT, *options.RESULT_DATABASE, options.MOVED_SOURCE],
    "Bring stored results up to date with their sources.\n\n"
    "With no RESULTS, all are refreshed. Prints the added and removed patterns as JSON Lines.",
    "rare_sets --db shop.duckdb",
)
def refresh_results(*, results: tuple[str, ...], db: Path, source: str | None) -> None:
    with open_database(db, is_writable=True) as con, show_progress(has_spinner=False):
        moved_source = resolve_source(con, source, db)
        for result in [load_result(con, name, db) for name in results or list_result_names(con)]:
            print_message(describe_refresh(result.table, result.refresh(source=moved_source).run))
            _print_changes(fetch_changes(con, result))


@declare_command(
    "watch",
    [
        click.Argument(["directory"], type=Path),
        options.RESULTS_ARGUMENT,
        *options.RESULT_DATABASE,
        create_option("--table", "TABLE", "The table that watch creates and fills.", required=True),
        create_option("--once", None, "Poll once, and exit.", is_flag=True),
        create_option(
            "--every", "SECONDS", "The polling interval.", default=1.0, show_default=True
        ),
        create_option(
            "--settle",
            "SECONDS",
            "Ingest a file once it has been unchanged for this long.",
            default=2.0,
            show_default=True,
        ),
        *options.build_options(
            SourceKeywords, "layout", "header", "encoding", "separator", "sheet"
        ),
    ],
    "Ingest each new file in a directory, and refresh results.\n\n"
    "With no RESULTS, all that were mined from --table are refreshed. Prints their changes as JSON "
    "Lines. To begin, ingest some files with --once, and mine that table with --into.",
    "incoming --db net.duckdb --table connections",
)
def watch_directory(
    *,
    directory: Path,
    results: tuple[str, ...],
    db: Path,
    once: bool,
    every: float,
    **arguments: Any,
) -> None:
    with exit_on_error(), show_progress(has_spinner=False):
        validate_database_path(db)
        watcher = Watcher(
            db, directory, results=results or None, config=build_config(), **arguments
        )
        _print_changes(watcher.poll() if once else watcher.changes(every))
    if watcher.failures:
        sys.exit(EXIT_BAD_INPUT)


def _print_changes(changes: Iterable[dict[str, Any]]) -> None:
    for change in changes:
        print(json.dumps(change), flush=True)
