"""A model's query gives Python's scores on real databases."""

import sqlite3
from datetime import date, timedelta
from random import Random

import pytest

import raremine_sql
from raremine_sql import InputError, Miner

SPECIAL_TEXT = 'it\'s "odd"; -- 100% \\ {{ x }}\n?'
WIDE_COLUMNS = (
    'id INTEGER, "Sum (€)" DOUBLE PRECISION, "a""b" TEXT, day DATE, ok BOOLEAN, n TEXT, y INTEGER'
)
LONG_COLUMNS = "id INTEGER, item TEXT, y INTEGER"


def generate_wide_rows(row_count, seed):
    rng = Random(seed)
    for row_id in range(row_count):
        row = [
            round(rng.gauss(0, 1e3), 2),
            rng.choice(["plain", "Plain", SPECIAL_TEXT, "é"]),
            date(2024, 1, 1) + timedelta(rng.randrange(300)),
            rng.random() < 0.5,
            rng.choice([str(rng.randrange(100))] * 9 + ["?"]),
        ]
        signals = [
            row[0] > 900,
            row[1] == SPECIAL_TEXT,
            row[2].weekday() == 6,
            row[3],
            row[4] < "2",
        ]
        yield row_id, *(None if rng.random() < 0.05 else c for c in row), int(sum(signals) > 2)


def generate_long_rows(row_count, seed):
    rng = Random(seed)
    for row_id in range(row_count):
        basket = rng.sample(["a", "b", "c", "d", SPECIAL_TEXT, None], 3)
        yield from (
            (row_id, item, int(SPECIAL_TEXT in basket and "a" not in basket)) for item in basket
        )


def create_table(database, name, columns, rows, placeholder="?"):
    cursor = database.cursor()
    cursor.execute(f"DROP TABLE IF EXISTS {name}")
    cursor.execute(f"CREATE TABLE {name} ({columns})")
    values = [
        [cell.isoformat() if isinstance(cell, date) else cell for cell in row] for row in rows
    ]
    cursor.executemany(
        f"INSERT INTO {name} VALUES ({', '.join([placeholder] * len(values[0]))})", values
    )


@pytest.fixture(scope="module", params=["wide", "wide caep", "many classes", "long"])
def case(request):
    """A model, and rows with values that are not in its training data."""
    is_long = request.param == "long"
    columns, generate_rows = (
        (LONG_COLUMNS, generate_long_rows) if is_long else (WIDE_COLUMNS, generate_wide_rows)
    )
    unseen_row = (
        (999, "new", 0) if is_long else (999, 1e300, "new", date(1900, 1, 1), None, "new", 0)
    )
    new_rows = [*generate_rows(150, 2), unseen_row, (1000, *[None] * (len(unseen_row) - 1))]
    with raremine_sql.connect() as con:
        create_table(con, "training", columns, generate_rows(600, 1))
        create_table(con, '"New rows"', columns, new_rows)
        layout = {"transaction": "id", "item": "item"} if is_long else {}
        miner = Miner(con, "training", label='a"b' if "many" in request.param else "y", **layout)
        model = miner.classifier(method="caep" if "caep" in request.param else "sparse")
        assert len(model) > 1
        yield model, columns, new_rows


@pytest.mark.parametrize("dialect", ["duckdb", "sqlite", "postgres"])
@pytest.mark.integration
def test_query_gives_the_scores_of_the_model(case, dialect, request):
    model, columns, new_rows = case
    if dialect == "postgres":
        create_table(
            database := request.getfixturevalue("postgres"), '"New rows"', columns, new_rows, "%s"
        )
    else:
        database = raremine_sql.connect() if dialect == "duckdb" else sqlite3.connect(":memory:")
        create_table(database, '"New rows"', columns, new_rows)
    rows = sorted(database.execute(model.to_sql("New rows", dialect)).fetchall())
    assert_scores_equal(rows, model)


def assert_scores_equal(rows, model):
    probabilities = model.predict_proba("New rows")
    expected = probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities.max(axis=1)
    assert [row[-1] for row in rows] == pytest.approx(expected, abs=1e-12)
    assert [row[-2] for row in rows] == list(model.predict("New rows"))


@pytest.mark.xdist_group("spark")
def test_spark_gives_the_same_scores_without_ansi_mode(case, spark):
    model, columns, new_rows = case
    with raremine_sql.connect() as con:
        create_table(con, "new", columns, new_rows)
        spark.createDataFrame(con.table("new").to_arrow_table()).createOrReplaceTempView("new")
    previous = spark.conf.get("spark.sql.ansi.enabled")
    spark.conf.set("spark.sql.ansi.enabled", "false")
    try:
        rows = sorted(spark.sql(model.to_sql("new", "spark")).collect())
    finally:
        spark.catalog.dropTempView("new")
        spark.conf.set("spark.sql.ansi.enabled", previous)
    assert_scores_equal(rows, model)


def test_unknown_dialect_raises_input_error(case):
    with pytest.raises(InputError, match=r"dialect must be one of .*, got 'oracle'"):
        case[0].to_sql("claims", "oracle")
