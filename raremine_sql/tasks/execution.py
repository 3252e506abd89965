"""Executes a task, from its arguments to its result table."""

from dataclasses import replace
from typing import Any

from raremine_sql.backends import Feature, create_backend
from raremine_sql.errors import InputError
from raremine_sql.incremental import RefreshContext, RefreshState
from raremine_sql.result_kinds import ITEMSETS, MODEL, OUTLIERS, RULES
from raremine_sql.run_record import RunLog
from raremine_sql.sources import SourceOptions
from raremine_sql.storage.base import find_conflicting_objects
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.mining import mine_family
from raremine_sql.tasks.registry import TASKS
from raremine_sql.tasks.request import TaskRequest
from raremine_sql.tasks.task import Arguments, Task
from raremine_sql.validation import suggest_names


def execute_task(
    con: Any,
    task: Task,
    arguments: Arguments,
    source: object,
    source_options: SourceOptions,
    *,
    parent: SavedResult | None = None,
    refresh: RefreshContext | None = None,
) -> SavedResult:
    """`parent` is the result from which `task` starts, if it does not start from `source`."""
    _validate_keywords(task, arguments)
    request = TaskRequest.from_arguments(task, arguments, parent.record if parent else None)
    _validate_source_options(request, source_options)
    # A refresh does not log again the notices of the run before it.
    run_log = RunLog(logged_notices=refresh.previous_record["notices"] if refresh else ())
    with create_backend(con) as backend:
        request.check_backend(backend)
        into = None
        if request.into:
            # Fail before the search if the result could not be stored.
            catalog = backend.initial_catalog
            into = catalog.resolve_new_table(request.into)
            find_conflicting_objects(catalog, into, request.replace, task.result_kind)
        state_name = into if backend.supports_feature(Feature.REFRESH) else None
        full_refresh_reason = request.full_refresh_reason
        if source_options.has_taxonomy:
            full_refresh_reason = "it has taxonomy="
        if source_options.group_by:
            full_refresh_reason = "it has group_by="
        context = TaskContext(
            request=request,
            backend=backend,
            run_log=run_log,
            source=source,
            source_options=replace(source_options, stratify=request.stratify),
            parent=parent,
            into=into,
            refresh_state=RefreshState(backend, state_name, refresh, full_refresh_reason),
        )
        return (task.execute or mine_family)(context)


def _validate_source_options(request: TaskRequest, options: SourceOptions) -> None:
    task = request.task
    if task.requires_label and options.label is None:
        raise InputError(f"{task.name} compares classes. Give label=, the column that has them.")
    if options.weight is not None and task.result_kind in (MODEL, OUTLIERS):
        raise InputError(
            f"{task.name} does not support weight={options.weight!r}. "
            "Omit it, or repeat each transaction that many times in a view."
        )
    if options.group_by and task.result_kind not in (ITEMSETS, RULES):
        raise InputError(
            f"{task.name} does not support group_by={options.group_by}. "
            "Omit it, or mine a view of each group."
        )
    if options.item_columns and task.result_kind in (MODEL, OUTLIERS):
        raise InputError(
            f"{task.name} takes one item= column, got {options.item_columns}. "
            "Mine a view with a row for each item."
        )
    if options.has_taxonomy and not task.supports_taxonomy:
        raise InputError(f"{task.name} takes no taxonomy=. Omit it, or mine itemsets or rules.")
    if options.has_taxonomy and request.keep in ("closed", "maximal"):
        raise InputError(
            f"keep={request.keep!r} has no meaning with taxonomy=, since such an itemset contains "
            'the ancestors of its items. Use keep="generators".'
        )


def _validate_keywords(task: Task, arguments: Arguments) -> None:
    for name in (name for name in arguments if name not in task.options):
        other_tasks = [other.name for other in TASKS.values() if name in other.options]
        hint = suggest_names(name, task.options, "options")
        if other_tasks:
            hint = f"It applies to {', '.join(other_tasks)}."
        raise InputError(f"{task.name} takes no {name}=. {hint}")
