"""The subcommands that use stored results."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from raremine_sql.cli import options
from raremine_sql.cli.declaration import declare_command
from raremine_sql.cli.options import RESULT_ARGUMENT, RESULT_DATABASE
from raremine_sql.result_kinds import ITEM_COLUMNS
from raremine_sql.tasks.options import SourceKeywords
lazy from raremine_sql.api.publishing import publish
lazy from raremine_sql.api.stored_results import runs
lazy from raremine_sql.backends import render
lazy from raremine_sql.backends.remote.url import is_url, parse_url
lazy from raremine_sql.cli.connections import open_database
lazy from raremine_sql.cli.inputs import load_result, resolve_source
lazy from raremine_sql.cli.messages import print_message, show_progress
lazy from raremine_sql.cli.output import output_result, output_rows, print_table
lazy from raremine_sql.reporting.export import ROW_FORMATS, validate_output_path
lazy from raremine_sql.reporting.preview import Preview


@declare_command("runs", RESULT_DATABASE, "List the results in a database.", "--db shop.duckdb")
def list_runs(*, db: Path) -> None:
    with open_database(db) as con:
        rows = runs(con)
        if not len(rows):
            print_message("The database has no stored result. Mine with --into to store one.")
        if sys.stdout.isatty():
            print_table(Preview.from_relation(rows.select("* EXCLUDE (seconds, format)")))
        else:
            output_rows(con, rows.sql_query())


@declare_command(
    "export",
    [RESULT_ARGUMENT, *RESULT_DATABASE, options.OUT, options.REPLACE],
    "Write a stored result to a file, or print it.",
    "rare_rules --db shop.duckdb --out rules.xlsx",
)
def export_result(*, result: str, db: Path, out: Path | None, replace: bool) -> None:
    with open_database(db) as con:
        output_result(load_result(con, result, db), out, replace)


@declare_command(
    "report",
    [
        RESULT_ARGUMENT,
        *RESULT_DATABASE,
        options.create_option(
            "--where", "SQL", "Include only the rows that satisfy this, such as 'lift > 2'."
        ),
        options.MOVED_SOURCE,
        *options.create_required_output("The .html file to write."),
    ],
    "Write a stored result as a page with charts.\n\nIt is one HTML file, which works offline.",
    "rare_rules --db shop.duckdb --out rules.html",
)
def write_report(
    *, result: str, db: Path, where: str | None, source: str | None, out: Path, replace: bool
) -> None:
    with open_database(db) as con, show_progress():
        moved_source = resolve_source(con, source, db)
        load_result(con, result, db).report(out, where=where, source=moved_source, replace=replace)
    print_message(f"Wrote {str(out)!r}.")


def _match_source(
    method_name: str,
    *,
    result: str,
    source: tuple[str, ...],
    db: Path,
    out: Path | None,
    replace: bool,
    **arguments: Any,
) -> None:
    """The output cannot be joined to the result, so its rows get the patterns' items too."""
    with open_database(db) as con:
        if out:
            validate_output_path(out, replace, ROW_FORMATS)
        stored = load_result(con, result, db)
        with show_progress():
            matches = getattr(stored, method_name)(resolve_source(con, source, db), **arguments)
        patterns = stored.relation
        query = render(
            "cli/commands/results/add_pattern_items",
            matches=matches.sql_query(),
            patterns=patterns.sql_query(),
            item_columns=[column for column in patterns.columns if column in ITEM_COLUMNS],
        )
        output_rows(con, query, out, replace)


_MATCH_PARAMETERS = [
    RESULT_ARGUMENT,
    click.Argument(["source"], nargs=-1),
    *options.build_options(
        SourceKeywords, "transaction", "item", "item_separator", "layout", "case"
    ),
    *options.FILE,
    *RESULT_DATABASE,
    options.OUT,
    options.REPLACE,
]
_MATCH_HELP = "Prints CSV. SOURCE is a file or table of new data, and by default the result's own."
list_matches = declare_command(
    "matches",
    _MATCH_PARAMETERS,
    f"List the stored patterns that each transaction contains.\n\n{_MATCH_HELP}",
    "rare_sets today.csv --db shop.duckdb",
)(partial(_match_source, "matches"))
apply_rules = declare_command(
    "apply",
    _MATCH_PARAMETERS,
    f"List the items that stored rules predict and a transaction lacks.\n\n{_MATCH_HELP}",
    "rare_rules today.csv --db shop.duckdb",
)(partial(_match_source, "apply"))


@declare_command(
    "publish",
    [
        options.RESULTS_ARGUMENT,
        *RESULT_DATABASE,
        options.create_option(
            "--out", "FILE|URL", "A .duckdb file, postgresql://... or sqlite:///...", required=True
        ),
        options.REPLACE,
    ],
    "Copy results to a file or database that a dashboard reads.\n\n"
    "With no RESULTS, all are copied. The dashboard may stay connected meanwhile.",
    "--db shop.duckdb --out dashboard.duckdb --replace",
)
def publish_results(*, results: tuple[str, ...], db: Path, out: str, replace: bool) -> None:
    with open_database(db) as con:
        names = publish(con, out, results=results or None, replace=replace)
    destination = str(parse_url(out)) if is_url(out) else out
    print_message(f"Published {', '.join(map(repr, names))} to {destination!r}.")


@declare_command(
    "drop",
    [click.Argument(["results"], nargs=-1, required=True), *RESULT_DATABASE],
    "Drop stored results, with their views and run records.",
    "rare_rules --db shop.duckdb",
)
def drop_results(*, results: tuple[str, ...], db: Path) -> None:
    with open_database(db, is_writable=True) as con:
        for result in [load_result(con, name, db) for name in results]:
            result.drop()
            print_message(f"Dropped {result.table!r}.")
