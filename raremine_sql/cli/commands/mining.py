"""The subcommand of each task in the registry."""

import sys
from collections.abc import Callable
from functools import partial
from inspect import cleandoc
from pathlib import Path
from typing import Any

import click

from raremine_sql.cli import options
from raremine_sql.cli.declaration import declare_command
from raremine_sql.tasks.registry import EXPAND, MINIMAL_RARE, RULES_OF, SOURCE_TASKS
from raremine_sql.tasks.task import Task
lazy from raremine_sql.api.basis import Basis
lazy from raremine_sql.api.result import Result
lazy from raremine_sql.cli.connections import open_database
lazy from raremine_sql.cli.inputs import (
    call_with_split_items,
    create_miner,
    load_result,
    resolve_source,
)
lazy from raremine_sql.cli.messages import print_message, show_progress
lazy from raremine_sql.cli.output import describe_result, output_result
lazy from raremine_sql.cli.spark import open_spark_session, resolve_spark_source
lazy from raremine_sql.reporting.export import (
    RESULT_FORMATS,
    is_ordered_by_surprise,
    validate_output_path,
)
lazy from raremine_sql.reporting.preview import PREVIEW_ROW_COUNT

_OUTPUT_HELP = """\
A terminal gets the first rows of the result, and a pipe gets all rows as CSV. For several ITEMS,
separate them with commas or repeat the option."""
_SHOW_SQL = options.create_option(
    "--show-sql", None, "Print each statement and its time to standard error.", is_flag=True
)
_SPARK = options.create_option(
    "--spark", "MASTER", "Mine on Spark. SOURCE is then a Spark table, or a path to Parquet."
)


def _mine_source(task: Task, *, source: tuple[str, ...], **values: Any) -> None:
    def get_method(con: Any, db: Path | None, arguments: dict[str, Any]) -> Any:
        rows = (
            resolve_spark_source(con, source)
            if values["spark"]
            else resolve_source(con, source, db)
        )
        if "taxonomy" in arguments:
            arguments["taxonomy"] = resolve_source(con, arguments["taxonomy"], db)
        return getattr(create_miner(con, rows, arguments), task.name)

    _run_task(get_method, previews_surprises=task is MINIMAL_RARE, **values)


def _generate_rules(*, result: str, source: str | None, **values: Any) -> None:
    def get_method(con: Any, db: Path | None, _: dict[str, Any]) -> Any:
        return partial(load_result(con, result, db).rules, source=resolve_source(con, source, db))

    _run_task(get_method, **values)


def _expand_basis(*, basis: str, **values: Any) -> None:
    _run_task(lambda con, db, _: load_result(con, basis, db, Basis).expand, **values)


def _run_task(
    get_method: Callable[[Any, Path | None, dict[str, Any]], Callable[..., Result]],
    *,
    db: Path | None,
    out: Path | None,
    show_sql: bool,
    spark: str | None = None,
    previews_surprises: bool = False,
    **arguments: Any,
) -> None:
    into, replace = arguments.get("into"), arguments.get("replace", False)
    with open_spark_session(spark, db, into) if spark else open_database(db, into) as con:
        if out:
            validate_output_path(out, replace, RESULT_FORMATS)
        with show_progress(show_sql):
            method = get_method(con, db, arguments)
            if previews_surprises and sys.stdout.isatty() and not (out or "top_k" in arguments):
                result, top_rows = _mine_with_surprises(method, arguments)
            else:
                result, top_rows = call_with_split_items(method, arguments), None
        output_result(result, out, replace, is_stored=bool(into), top_rows=top_rows)
        print_message(describe_result(result, into, out))


def _mine_with_surprises(
    method: Callable[..., Result], arguments: dict[str, Any]
) -> tuple[Result, Result | None]:
    """Return the result, and its most surprising rows if its own first rows are others."""
    if not arguments.get("into"):
        measures = ["expected_count", "surprise", *arguments.get("measures", [])]
        return call_with_split_items(method, arguments | {"measures": measures}), None
    # A stored table must not depend on whether the output is a terminal.
    result = call_with_split_items(method, arguments)
    if result.run["rows"] <= PREVIEW_ROW_COUNT or is_ordered_by_surprise(result.run):
        return result, None
    return result, method(**arguments | {"into": None, "top_k": PREVIEW_ROW_COUNT})


def _create_command(
    task: Task, handler: Callable[..., None], inputs: list[click.Parameter], input_help: str = ""
) -> click.Command:
    task_options = [options.build_option(*entry) for entry in task.options.items()]
    parameters = [*task_options, *inputs, *options.DATABASE, options.OUT, _SHOW_SQL]
    help_text = f"{cleandoc(task.help)}\n\n{input_help} {_OUTPUT_HELP}"
    name = task.name.replace("_", "-")
    return declare_command(name, parameters, help_text, task.example)(handler)


_SOURCE_INPUTS = [options.SOURCE_ARGUMENT, *options.SOURCE, _SPARK]
TASK_COMMANDS: list[click.Command] = [
    *(
        _create_command(task, partial(_mine_source, task), _SOURCE_INPUTS, options.SOURCE_HELP)
        for task in SOURCE_TASKS
    ),
    _create_command(RULES_OF, _generate_rules, [options.RESULT_ARGUMENT, options.MOVED_SOURCE]),
    _create_command(EXPAND, _expand_basis, [click.Argument(["basis"])]),
]
