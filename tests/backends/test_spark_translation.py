"""A statement gives the same rows on Spark as on DuckDB, and no window runs without a partition."""

import random

import pyarrow
import pytest
import sqlglot

from raremine_sql.backends import create_backend, render
from raremine_sql.backends.spark import windows
from tests.support.helpers import observe_statements

pytestmark = pytest.mark.xdist_group("spark")

CELLS = [
    *("5", "-0.0", "007", "1e7", "1.5E-4", "1e-5", "123456789012345.67", "1e16", "-2.5e300"),
    *("inf", "NaN", "?", "5d", "3F", "0x10", "1_000", " 7 ", "1,200.5", "1.200,5", "$5", "12%"),
    *("2024-03-10", "2024/3/1", "2024.03.10 02:30", "2024-03-10T02:30:00+02:00", "2024-02-30"),
    *("2024-03-10 1:05 PM", "13/1/99", "1/2/68", "01.02.2024 7:05", "3 Mar 2024", "March 3, 24"),
    *("3/10/2024 12:30 am", "9:05", "23:59:59.5", "25:00", "text"),
]
WINDOW_QUERIES = [
    "SELECT id, row_number() OVER (ORDER BY key DESC, id ASC)::INTEGER - 1 AS a FROM {0}",
    """WITH odd AS (SELECT * FROM {0} WHERE id % 2 = 1)
    SELECT *, sum(id) OVER (ORDER BY id ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS a,
        min(id) OVER (ORDER BY key DESC) AS b, dense_rank() OVER (ORDER BY key DESC) AS c,
        a + b AS d
    FROM odd""",
    """SELECT key, count(*) AS size, max(size) OVER (ORDER BY key ASC) AS a FROM {0} GROUP BY key
    QUALIFY size > min(size) FILTER (key > 0) OVER ()""",
    "SELECT sum(a * a) FROM (SELECT row_number() OVER () AS a, * FROM {0})",
]


def execute_on_both(con, spark, table, query_templates):
    """Return the rows of each query on `table`, first on Spark and then on DuckDB."""
    results = []
    for connection, frame in ((spark, spark.createDataFrame(table).repartition(3)), (con, table)):
        with create_backend(connection) as backend:
            query = render("backends/queries:select_all", source=backend.register_frame(frame))
            rows = backend.materialize_query("rows", query)
            queries = (template.replace("{0}", rows.name) for template in query_templates)
            results.append([sorted(backend.execute(query), key=repr) for query in queries])
    return results


def test_cells_are_parsed_and_formatted_alike(con, spark):
    parsed_sql = render(
        "sources/columns/statistics/parse_distinct_values",
        cells_sql="SELECT 1 AS column_index, raw_text FROM {0}",
        normalize_whitespace=False,
        missing=None,
        is_weighted=False,
        has_copies=False,
    )
    query = f"""SELECT cell, is_null_token, cast_number, comma_number, day_first_timestamp,
        month_first_timestamp, hour(time_of_day), monthname(day_first_timestamp),
        {render("macros/parsing:format_number", number="point_number")} FROM ({parsed_sql})"""
    actual, expected = execute_on_both(con, spark, pyarrow.table({"raw_text": CELLS}), [query])
    assert actual[0] == expected[0]


def test_windows_are_distributed(con, spark, monkeypatch):
    monkeypatch.setattr(windows, "_MAX_SINGLE_TASK_ROW_COUNT", 0)
    rng, statements = random.Random(1), []
    table = pyarrow.table({"id": range(200), "key": rng.choices([*range(9), None], k=200)})
    with observe_statements(statements.append):
        actual, expected = execute_on_both(con, spark, table, WINDOW_QUERIES)
    assert actual == expected
    spark_statements = statements[: next(i for i, s in enumerate(statements) if "current_" in s)]
    trees = [sqlglot.parse_one(s, "spark") for s in spark_statements if " OVER " in s]
    found = [window for tree in trees for window in tree.find_all(sqlglot.exp.Window)]
    assert found
    assert all(window.args.get("partition_by") for window in found)
