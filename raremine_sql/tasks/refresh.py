"""Executes a stored result's task again, and replaces its rows."""

from dataclasses import replace
from typing import Any

from raremine_sql.backends import Feature, QualifiedName, create_backend, render
from raremine_sql.errors import FullRefreshRequired, InputError, NoTransactions, TooManyPatterns
from raremine_sql.incremental import RefreshContext
from raremine_sql.incremental.reasons import FullRefreshReason
from raremine_sql.result_kinds import MODEL, get_result_kind
from raremine_sql.run_record import RunRecord
from raremine_sql.search.recorded_source import resolve_source
from raremine_sql.sources import SourceOptions
from raremine_sql.storage import create_store
from raremine_sql.storage.ownership import load_current_record
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.execution import execute_task
from raremine_sql.tasks.registry import EXPAND, NEGATION_BASIS, RULES_OF, TASKS
from raremine_sql.tasks.task import Arguments, Task


def refresh_result(con: Any, name: QualifiedName, run_id: str, source: object) -> None:
    """One transaction reads one snapshot of the source, and stores the result atomically."""
    with create_backend(con) as backend, backend.open_transaction():
        backend.require_feature(Feature.REFRESH, "refresh")
        record = load_current_record(backend.read_catalog(), name, run_id)
        if name.is_temporary and name.table == f"raremine_result_{run_id}":
            raise InputError("Only a stored result can be refreshed. Mine it with into=.")
        source = resolve_source(record, source, "A refresh needs the source")
        source_options = _restore_source_options(record)
        task, arguments = TASKS[record["task"]], {"into": str(name), "replace": True}

        def replay_task(full_refresh_reason: str | None = None) -> None:
            refresh = RefreshContext(record, full_refresh_reason)
            _replay_call(con, task, record["options"] | arguments, source, source_options, refresh)

        try:
            replay_task()
        except NoTransactions:
            if not get_result_kind(record).can_be_empty:
                raise
            _delete_all_rows(con, SavedResult(name, record), arguments)
        except FullRefreshRequired as reason:
            replay_task(reason.args[0])
        except TooManyPatterns:
            # An incremental refresh counts more candidates than a full one.
            if "state" not in record:
                raise
            replay_task(FullRefreshReason.NEAR_PATTERN_LIMIT)


def _restore_source_options(record: RunRecord) -> SourceOptions:
    """Except in a classifier, columns keep their bins, so that each item keeps its meaning."""
    options = SourceOptions.from_source_record(record["source"])
    bins = {column: bins for column, bins in record["source"]["bins"].items() if bins is not None}
    if get_result_kind(record) is MODEL:
        return options
    return replace(options, recorded_bins=bins or None)


def _replay_call(
    con: Any,
    task: Task,
    options: Arguments,
    source: object,
    source_options: SourceOptions,
    refresh: RefreshContext | None = None,
) -> SavedResult:
    """If the task started from another result, that is mined first, into a TEMP table."""
    parent = None
    if itemsets := options.get("itemsets"):
        task = RULES_OF
        parent = _replay_call(con, TASKS[itemsets["task"]], itemsets, source, source_options)
    elif basis := options.get("basis"):
        task = EXPAND
        parent = _replay_call(con, NEGATION_BASIS, basis, source, source_options)
    arguments = {name: value for name, value in options.items() if name in task.options}
    result = execute_task(
        con, task, arguments, source, source_options, parent=parent, refresh=refresh
    )
    if parent:
        with create_backend(con) as backend:
            create_store(backend).drop_result(parent.name, parent.record["id"])
    return result


def _delete_all_rows(con: Any, result: SavedResult, arguments: Arguments) -> None:
    """Refresh a result whose source has no transactions, and therefore no patterns."""
    name, record = result

    def save_empty_result(context: TaskContext) -> SavedResult:
        query = render("tasks/queries:select_no_rows", table=name)
        definition = ResultDefinition(query, lambda: "The source has no transactions.")
        source_record = record["source"] | {"fingerprint": ""}
        return context.save_result(definition, 0, source_record, options=record["options"])

    recorded = TASKS[record["task"]]
    task = Task(
        name=recorded.name,
        keywords=recorded.keywords,
        result_kind=recorded.result_kind,
        requires_minimum=False,
        execute=save_empty_result,
    )
    refresh = RefreshContext(record, FullRefreshReason.NO_TRANSACTIONS)
    execute_task(con, task, arguments, None, SourceOptions(), parent=result, refresh=refresh)
