"""Selects the rows of a report. A report has all rows that `where` selects, or is refused."""

import re

import duckdb

from raremine_sql.backends import TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.reporting.charts.sample import ResultSample
from raremine_sql.reporting.html.encoding import classify_columns, list_item_columns

# The browser holds each row, and each item of each row, in memory.
MAX_ROW_COUNT, MAX_ITEM_COUNT = 1_000_000, 50_000_000
_KEYWORDS = {"and", "or", "not", "between", "in", "is", "null"}


def select_rows(sample: ResultSample, where: str | None) -> TempTable:
    """Return the rows of the result that satisfy the SQL condition `where`."""
    backend = sample.backend
    query = render("backends/queries:select_all", source=sample.name)
    if where is not None:
        query = _render_filter(sample, where)
    rows = TempTable.from_query(query)
    row_count, item_count = backend.fetch_row(
        "reporting/html/selection/count_rows", rows=rows, item_columns=list_item_columns(sample)
    )
    subject = "The result has" if where is None else f"where={where!r} selects"
    for noun, count, limit in [
        ("rows", row_count, MAX_ROW_COUNT),
        ("items in its rows", item_count, MAX_ITEM_COUNT),
    ]:
        if count > limit:
            raise InputError(
                f"{subject} {count:,} {noun}, and a report holds at most {limit:,}. Select fewer "
                f"rows with where=, a SQL condition on the columns {', '.join(sample.columns)}."
            )
    return TempTable(rows.name, row_count)


def is_shareable_condition(sample: ResultSample, where: str) -> bool:
    """Return whether `where` only compares measures. Any other may name an unlisted item."""
    measures = {name for name, kind in classify_columns(sample).items() if kind == "number"}
    words = set(re.findall(r"\b[^\W\d]\w*", where.lower()))
    has_only_operators = re.fullmatch(r"[\w\s.,<>=!()+-]+", where) and "--" not in where
    return bool(has_only_operators) and words <= measures | _KEYWORDS


def _render_filter(sample: ResultSample, where: object) -> str:
    message = f"where= must be a SQL condition on the columns {', '.join(sample.columns)}"
    if not isinstance(where, str):
        raise InputError(f"{message}, got {where!r}.")
    try:
        rows = sample.backend.select_all(sample.name).filter(duckdb.SQLExpression(where))
    except duckdb.Error as error:
        raise InputError(f"{message}, got {where!r}. {str(error).splitlines()[0]}") from error
    return rows.sql_query()
