"""Restricts a source to its most recent transactions."""

from dataclasses import replace

from raremine_sql.backends import Backend, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.attributes import AttributeColumns
from raremine_sql.sources.columns.statistics import ColumnProfile
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation


def apply_window(
    backend: Backend,
    run_log: RunLog,
    relation: SourceRelation,
    attributes: AttributeColumns,
    options: SourceOptions,
) -> SourceRelation:
    """Select the last `window` transactions, or those within that interval of the latest."""
    window, is_interval = options.window, isinstance(options.window, str)
    if is_interval and not backend.fetch_value("sources/window/queries:is_interval", text=window):
        raise InputError(
            f"window= must be a length of time such as '7 days' or a number, got {window!r}."
        )
    time_sql = options.time and _render_time(
        backend, run_log, relation.sql, relation.get_column(options.time), options
    )
    sql = render(
        "sources/window/select_by_interval" if is_interval else "sources/window/select_by_count",
        source=relation.sql,
        window=window,
        attributes=attributes,
        time_sql=time_sql,
        keys=[relation.get_column(name) for name in options.transaction or []],
        normalize_whitespace=relation.is_file,
    )
    return replace(relation, sql=sql)


def _render_time(
    backend: Backend, run_log: RunLog, source: str, column: Column, options: SourceOptions
) -> str:
    """Validate `column`, and return its expression: a UTC timestamp or else a number."""
    name, is_number = column.name, column.is_number
    if column.is_list or not (is_number or column.is_text or column.is_date_or_timestamp):
        raise InputError(f"Column {name!r} has no dates. Set time= to a date or timestamp column.")
    if column.is_text:
        is_number = backend.fetch_value(
            "sources/window/queries:has_only_numbers", source=source, column_name=name
        )
    if is_number and isinstance(options.window, str):
        raise InputError(
            f"Column {name!r} has numbers, whose unit is not known. Convert them to timestamps, "
            "as to_timestamp does for seconds, or set window= to a number of transactions."
        )
    day_first = options.day_first
    if column.is_text and not is_number:
        day_first = detect_day_first(backend, source, name, day_first, name)
    time_sql = render(
        "sources/window/parse_time", column=column, is_number=is_number, day_first=day_first
    )
    null_count, invalid_text = backend.fetch_row(
        "sources/window/count_null_times", source=source, column_name=name, time_sql=time_sql
    )
    if invalid_text is not None:
        raise InputError(
            f"Column {name!r} has {invalid_text!r}, which matches no timestamp format. "
            "Write it as in 2024-01-31 14:05:00."
        )
    if null_count:
        run_log.log_notice(f"Some rows have no {name!r}. A transaction with none is left out.")
    return time_sql


def detect_day_first(
    backend: Backend, source: str, column_name: str, day_first: bool | None, display_name: str
) -> bool:
    """Return whether the dates in a text column start with the day."""
    query = render("sources/window/select_non_iso_dates", source=source, column_name=column_name)
    return (
        ColumnProfile.from_cells(backend, query).statistics[1].is_day_first(display_name, day_first)
    )
