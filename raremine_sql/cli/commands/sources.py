"""The subcommands that describe a source, or look up one pattern."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from raremine_sql.cli import options
from raremine_sql.cli.declaration import declare_command
from raremine_sql.tasks.options import Option
lazy from raremine_sql.api.basis import Basis
lazy from raremine_sql.cli.connections import open_database
lazy from raremine_sql.cli.inputs import (
    call_with_split_items,
    create_miner,
    load_result,
    resolve_source,
)
lazy from raremine_sql.cli.messages import escape_controls, show_progress, translate_options
lazy from raremine_sql.cli.output import output_rows, print_query

_SOURCE = [options.SOURCE_ARGUMENT, *options.SOURCE, *options.DATABASE]
_PATTERN = [
    options.build_option("items", Option("items", "The items that a transaction must contain.")),
    options.build_option("negated", Option("items", "The items that it must not contain.")),
]
_PATTERN_EXAMPLE = "--items coke,chips --negated beer,milk"


@declare_command(
    "inspect",
    _SOURCE,
    f"Show how the data is parsed.\n\n{options.SOURCE_HELP}",
    "claims.xlsx --sheet 2024",
)
def inspect_source(*, source: tuple[str, ...], db: Path | None, **arguments: Any) -> None:
    with open_database(db) as con:
        inspection = create_miner(con, resolve_source(con, source, db), arguments).inspect()
    notices = list(map(translate_options, inspection.notices))
    print(escape_controls(str(replace(inspection, notices=notices))))


@declare_command(
    "profile",
    _SOURCE,
    f"Describe the data, and try thresholds on it. Start here.\n\n{options.SOURCE_HELP}",
    "baskets.csv",
)
def profile_source(*, source: tuple[str, ...], db: Path | None, **arguments: Any) -> None:
    with open_database(db) as con, show_progress():
        profile = create_miner(con, resolve_source(con, source, db), arguments).profile()
    print(escape_controls(translate_options(profile.format_text(_format_command))))


def _format_command(task: str, option: str) -> str:
    return f"{task.replace('_', '-')} {option}".strip()


@declare_command(
    "count",
    [*_PATTERN, *_SOURCE],
    f"Count the transactions that contain one pattern.\n\n{options.SOURCE_HELP}",
    f"baskets.csv {_PATTERN_EXAMPLE}",
)
def count_transactions(*, source: tuple[str, ...], db: Path | None, **arguments: Any) -> None:
    with open_database(db) as con, show_progress():
        miner = create_miner(con, resolve_source(con, source, db), arguments)
        count = call_with_split_items(miner.count, arguments)
    print(count)


@declare_command(
    "transactions",
    [
        *_PATTERN,
        *_SOURCE,
        options.create_option("--sql", None, "Print the query instead of its rows.", is_flag=True),
    ],
    "List the transactions that contain one pattern.\n\n"
    f"Prints CSV: their keys in the long layout, and else the rows. {options.SOURCE_HELP}",
    f"baskets.csv {_PATTERN_EXAMPLE}",
)
def list_transactions(
    *, source: tuple[str, ...], db: Path | None, sql: bool, **arguments: Any
) -> None:
    with open_database(db) as con:
        with show_progress():
            miner = create_miner(con, resolve_source(con, source, db), arguments)
            rows = call_with_split_items(miner.transactions, arguments)
        if sql:
            print_query(rows.sql_query())
        else:
            output_rows(con, rows.order("ALL").sql_query())


@declare_command(
    "count-of",
    [click.Argument(["basis"]), *_PATTERN, *options.DATABASE],
    'Count one pattern from a stored basis.\n\nPrints the count, or "infrequent".',
    f"basis --db shop.duckdb {_PATTERN_EXAMPLE}",
)
def count_from_basis(*, basis: str, db: Path | None, **arguments: Any) -> None:
    with open_database(db) as con:
        count = call_with_split_items(load_result(con, basis, db, Basis).count, arguments)
    print("infrequent" if count is None else count)
