"""Tasks give the same results on Spark as on DuckDB, where other tests check them."""

import datetime
import random
import re

import pyarrow
import pytest

from raremine_sql import InputError, Miner, load
from raremine_sql.backends.spark import windows
from tests.support.helpers import fetch_itemsets, observe_statements

pytestmark = pytest.mark.xdist_group("spark")

LONG = {"transaction": "tid", "item": "item"}
BASKETS = [["a", "c"]] * 60 + [["b", "c"]] * 60 + [["a", "d", "e"]] * 5 + [["a", "b", "c"]]
LONG_TABLE = pyarrow.Table.from_pylist(
    [{"tid": tid, "item": item} for tid, basket in enumerate(BASKETS) for item in basket]
)
GROUPED_TABLE = pyarrow.Table.from_pylist(
    [
        {"tid": tid, "item": item, "shop": [None, "x", "y"][tid % 5 % 3], "day": tid % 2}
        for tid, basket in enumerate(BASKETS * 3)
        for item in basket
    ]
)


def generate_wide_table(seed, row_count=120):
    rng = random.Random(seed)
    return pyarrow.Table.from_pylist(
        [
            {
                "Claim id": f"c{index}",
                "age": rng.randint(18, 80),
                "amount": rng.choice([None, rng.random() * 1e8, rng.random()]),
                "kind": rng.choice(["theft", "theft", "fire", "it's \\"]),
                "is_new": rng.random() < 0.2,
                "fee": rng.choice(["?", "1,200.5", "3e7", "0.0001"]),
                "day": datetime.date(2024, 1, 1) + datetime.timedelta(rng.randrange(300)),
            }
            for index in range(row_count)
        ]
    )


def fetch_rows(rows):
    """Return the rows of a DataFrame or relation, with floats rounded to 9 digits."""
    rows = rows.collect() if hasattr(rows, "sparkSession") else rows.fetchall()
    rounded = [[f"{v:.9g}" if isinstance(v, float) else v for v in row] for row in rows]
    return sorted(rounded, key=repr)


def fetch_patterns(result):
    return fetch_rows(result.local().in_order())


def fetch_matches(result, matches):
    """Replace each id, which depends on the backend, with its pattern."""
    patterns = {row[0]: row[1:3] for row in fetch_rows(result.relation)}
    index = matches.columns.index("id")
    rows = [[*row[:index], patterns[row[index]], *row[index + 1 :]] for row in fetch_rows(matches)]
    return sorted(rows, key=repr)


@pytest.fixture
def compare(con, spark):
    """Return a function that checks that `fetch_result(miner, convert)` agrees on both backends."""

    def compare_backends(table, fetch_result, **options):
        actual, expected = (
            fetch_result(Miner(connection, convert(table), **options), convert)
            for connection, convert in ((spark, spark.createDataFrame), (con, lambda rows: rows))
        )
        assert actual == expected
        assert expected

    return compare_backends


def test_wide_table_with_bins(compare):
    def fetch_result(miner, _):
        result = miner.frequent(min_count=1, max_length=1)
        return result.bins, result.run["notices"], fetch_patterns(result)

    compare(generate_wide_table(1), fetch_result)


@pytest.mark.slow
@pytest.mark.parametrize("is_distributed", [False, True])
@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("frequent", {"min_count": 1, "keep": "closed"}),
        ("frequent", {"min_count": 1, "keep": "maximal"}),
        ("rules", {"min_count": 2, "min_confidence": 0, "significance": 0.5, "max_length": 2}),
        ("find_surprises", {}),
    ],
)
def test_itemsets_and_rules(compare, monkeypatch, task, options, is_distributed):
    if is_distributed:
        monkeypatch.setattr(windows, "_MAX_SINGLE_TASK_ROW_COUNT", 0)
    compare(LONG_TABLE, lambda miner, _: fetch_patterns(getattr(miner, task)(**options)), **LONG)


def test_groups_have_their_own_minimum(compare):
    def fetch_result(miner, _):
        result = miner.minimal_rare(min_support=0.03, max_length=2, include_zero=True)
        return result.relation.columns, fetch_patterns(result)

    compare(GROUPED_TABLE, fetch_result, group_by=["shop", "day"], **LONG)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("frequent", {"min_count": 1, "keep": "maximal"}),
        ("frequent", {"top_k": 1, "max_length": 2}),
        ("rules", {"min_support": 0.02, "min_confidence": 0, "significance": 0.5, "top_k": 2}),
        ("find_surprises", {}),
    ],
)
def test_tasks_by_group(compare, monkeypatch, task, options):
    def fetch_result(miner, _):
        return fetch_patterns(getattr(miner, task)(**options))

    monkeypatch.setattr(windows, "_MAX_SINGLE_TASK_ROW_COUNT", 0)
    compare(GROUPED_TABLE, fetch_result, group_by="shop", **LONG)


@pytest.mark.slow
def test_negated_patterns_match_within_their_group(compare):
    def fetch_result(miner, convert):
        result = miner.frequent(min_support=0.3, negate="a", max_length=2)
        return fetch_matches(result, result.matches(convert(GROUPED_TABLE)))

    compare(GROUPED_TABLE, fetch_result, group_by="shop", **LONG)


@pytest.mark.slow
def test_matches_in_new_wide_rows(compare):
    def fetch_result(miner, convert):
        result = miner.frequent(min_count=10, max_length=2, any_of="kind=*")
        return fetch_matches(result, result.matches(convert(generate_wide_table(2, 70))))

    compare(generate_wide_table(1), fetch_result, columns=["age", "kind"])


@pytest.mark.slow
def test_stored_rules_are_applied_to_their_recorded_source(con, spark):
    def fetch_predictions(connection):
        miner = Miner(connection, "sales", **LONG)
        miner.rules(min_count=2, min_confidence=0.3, max_length=2, into="stored")
        result = load(connection, "stored")
        predictions = fetch_matches(result, result.apply())
        result.drop()
        return predictions

    spark.createDataFrame(LONG_TABLE).createTempView("sales")
    con.from_arrow(LONG_TABLE).create("sales")
    assert fetch_predictions(spark) == fetch_predictions(con) != []
    spark.catalog.dropTempView("sales")


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["wide", "long"])
def test_outliers_and_scores_of_new_rows(compare, layout):
    table, new_table, options = generate_wide_table(1), generate_wide_table(2, 30), {}
    if layout == "long":
        new_table = pyarrow.table({"tid": [1, 1, 2], "item": ["a", "b", "unseen"]})
        table, options = LONG_TABLE, LONG

    def fetch_result(miner, convert):
        model = miner.outliers(into="outliers" if layout == "wide" else None)
        rows = fetch_rows(model.relation), fetch_rows(model.scores(convert(new_table)))
        model.drop()
        return rows

    compare(table, fetch_result, **options)


@pytest.mark.slow
def test_model_of_duckdb_scores_a_dataframe(con, spark):
    model, new_table = Miner(con, LONG_TABLE, **LONG).outliers(), LONG_TABLE.slice(230)
    scores = model.scores(spark.createDataFrame(new_table))
    assert fetch_rows(scores) == fetch_rows(model.scores(new_table))


def test_unrelated_vector_and_void_columns_and_a_single_write(spark):
    from pyspark.ml.functions import array_to_vector

    frame = spark.sql("SELECT 1 AS tid, 'a' AS item, NULL AS void, array(1D) AS numbers")
    miner, statements = (
        Miner(spark, frame.withColumn("vector", array_to_vector("numbers")), **LONG),
        [],
    )
    with observe_statements(statements.append):
        with pytest.raises(InputError, match="only ASCII letters"):
            miner.frequent(min_count=1, into="rare sets")
        assert statements == []
        miner.frequent(min_count=1, into="once")
    assert fetch_itemsets(load(spark, "once").local()) == {("a",): 1}
    writes = [statement for statement in statements if statement.startswith("CREATE TABLE")]
    assert [s for s in writes if re.search(r"AS support\b|_staging", s)] == writes[-1:]
    load(spark, "once").drop()
