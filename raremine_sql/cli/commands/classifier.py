"""The subcommands that apply a model, and evaluate its scores."""

from pathlib import Path
from typing import Any
lazy import json

import click

from raremine_sql.cli import options
from raremine_sql.cli.declaration import declare_command
from raremine_sql.cli.options import create_option
from raremine_sql.tasks.model_tasks import ClassifierKeywords
lazy from raremine_sql.api.evaluation import evaluate
lazy from raremine_sql.api.model import Model
lazy from raremine_sql.cli.connections import open_database
lazy from raremine_sql.cli.inputs import load_result, resolve_source
lazy from raremine_sql.cli.messages import escape_controls, show_progress
lazy from raremine_sql.cli.output import output_rows, print_query
lazy from raremine_sql.reporting.export import ROW_FORMATS, open_output_path, validate_output_path


@declare_command(
    "score",
    [
        click.Argument(["model"]),
        options.SOURCE_ARGUMENT,
        create_option("--explain", None, "List each row's patterns and weights.", is_flag=True),
        *options.FILE,
        *options.DATABASE,
        options.OUT,
        options.REPLACE,
    ],
    "Score new rows with a stored classifier or outlier model.\n\n"
    "Prints CSV: each row with its score and, from a classifier, whether it is flagged and its "
    f"probability. {options.SOURCE_HELP}",
    "model new_claims.csv --db claims.duckdb --out scored.csv",
)
def score_rows(
    *,
    model: str,
    source: tuple[str, ...],
    db: Path,
    explain: bool,
    out: Path | None,
    replace: bool,
    **arguments: Any,
) -> None:
    with open_database(db) as con:
        if out:
            validate_output_path(out, replace, ROW_FORMATS)
        result = load_result(con, model, db, Model)
        with show_progress():
            method = result.explain if explain else result.scores
            rows = method(resolve_source(con, source, db), **arguments)
        # Transactions that were grouped from a long table have no order.
        is_grouped = result.run["source"]["transaction"]
        output_rows(con, (rows.order("ALL") if is_grouped else rows).sql_query(), out, replace)


@declare_command(
    "to-sql",
    [
        click.Argument(["model"]),
        click.Argument(["table"]),
        create_option("--dialect", "NAME", "duckdb, postgres, sqlite or spark.", default="duckdb"),
        *options.DATABASE,
    ],
    "Print a stored model as one query.\n\nIt scores the raw rows of TABLE, in any database.",
    "model public.claims --db claims.duckdb --dialect postgres",
)
def print_model_query(*, model: str, table: str, db: Path, dialect: str) -> None:
    with open_database(db) as con:
        print_query(load_result(con, model, db, Model).to_sql(table, dialect))


@declare_command(
    "evaluate",
    [
        options.SOURCE_ARGUMENT,
        create_option("--label", "COLUMN", "The column with the true class.", required=True),
        create_option("--score", "COLUMN", "The score column.", default="score", show_default=True),
        *options.build_options(ClassifierKeywords, "target"),
        create_option(
            "--threshold", "X", "The lowest flagged score.", default=0.5, show_default=True
        ),
        create_option("--plot", "FILE", "Draw the curves in an .html file.", type=Path),
        click.Option(["--json", "as_json"], help="Print the metrics as JSON.", is_flag=True),
        *options.FILE,
        *options.DATABASE,
        options.REPLACE,
    ],
    f"Measure how well a score separates a class.\n\n{options.SOURCE_HELP}",
    "scored.csv --label fraud --target yes --plot curves.html",
)
def evaluate_scores(
    *,
    source: tuple[str, ...],
    db: Path | None,
    plot: Path | None,
    replace: bool,
    as_json: bool,
    **arguments: Any,
) -> None:
    with open_database(db) as con:
        with show_progress():
            evaluation = evaluate(con, resolve_source(con, source, db), **arguments)
        if plot:
            with open_output_path(plot, replace, [".html"]) as staging_path:
                evaluation.plot().write_html(staging_path, config={"displaylogo": False})
        print(json.dumps(evaluation.metrics) if as_json else escape_controls(repr(evaluation)))
