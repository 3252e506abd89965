"""An outlier model's query gives Python's scores on real databases."""

import sqlite3

import pytest

import raremine_sql
from raremine_sql import Miner
from tests.tasks.classifier.test_to_sql import (
    LONG_COLUMNS,
    WIDE_COLUMNS,
    create_table,
    generate_long_rows,
    generate_wide_rows,
)

SLOW_CASES = [pytest.param(name, marks=pytest.mark.slow) for name in ("file", "minimum")]
DIALECTS = [
    "duckdb",
    "sqlite",
    "postgres",
    pytest.param("spark", marks=pytest.mark.xdist_group("spark")),
]
LIST_SQL = "SELECT id, list(item ORDER BY item) AS items FROM {} GROUP BY id"


@pytest.fixture(scope="module", params=["wide", "long", "lists", *SLOW_CASES])
def case(request, tmp_path_factory):
    """A model, and a relation of rows with missing and unseen values."""
    with raremine_sql.connect() as con:
        if request.param in ("long", "lists"):
            unseen_rows = [(998, "new", 0), (998, "new", 0), (998, "newer", 0), (999, "", 0)]
            new_rows = [*generate_long_rows(50, 2), *unseen_rows, (1000, None, None)]
            # Without c and d together, the model has pairs.
            rows = [
                (tid, "c" if item == "d" and tid % 2 else item, y)
                for tid, item, y in generate_long_rows(100, 1)
                if item != "c"
            ]
            create_table(con, "training", LONG_COLUMNS, rows)
            create_table(con, "new", LONG_COLUMNS, new_rows)
        else:
            unseen_rows = [(998, 1e300, "new", None, None, "new", 0), (999, 0, "", None, 1, "?", 0)]
            new_rows = [*generate_wide_rows(50, 2), *unseen_rows, (1000, *[None] * 6)]
            create_table(con, "training", WIDE_COLUMNS, generate_wide_rows(400, 1))
            create_table(con, "new", WIDE_COLUMNS, new_rows)
        source, new, options = "training", con.table("new"), {"label": "y"}
        if request.param == "long":
            options |= {"transaction": "id", "item": "item"}
        elif request.param == "lists":
            source, new = (con.sql(LIST_SQL.format(name)) for name in ("training", "new"))
            options = {"item": "items"}
        elif request.param == "file":
            con.table(source).to_csv(str(source := tmp_path_factory.mktemp("model") / "rows.csv"))
        minimum = {"min_count": 3, "max_length": 2} if request.param == "minimum" else {}
        model = Miner(con, source, **options).outliers(**minimum)
        assert model.weights.max("length").fetchall() == [(2,)]
        yield model, new, dict(model.scores(new).select("id, score").fetchall())


def fetch_scores(request, model, new, dialect):
    """Copy the relation `new` to a database of `dialect`, and score it there."""
    types = (str(t).replace("DOUBLE", "DOUBLE PRECISION") for t in new.types)
    names = ('"{}"'.format(name.replace('"', '""')) for name in new.columns)
    columns = ", ".join(map(" ".join, zip(names, types, strict=True)))
    query = model.to_sql("outlier_rows", dialect)
    if dialect == "spark":
        spark = request.getfixturevalue("spark")
        spark.createDataFrame(new.to_arrow_table()).createOrReplaceTempView("outlier_rows")
        request.addfinalizer(lambda: spark.catalog.dropTempView("outlier_rows"))
        rows = spark.sql(query).collect()
    elif dialect == "postgres":
        database = request.getfixturevalue("postgres")
        create_table(database, "outlier_rows", columns, new.fetchall(), "%s")
        rows = database.execute(query).fetchall()
    else:
        database = raremine_sql.connect() if dialect == "duckdb" else sqlite3.connect(":memory:")
        create_table(database, "outlier_rows", columns, new.fetchall())
        rows = database.execute(query).fetchall()
    return {row[0]: row[-1] for row in rows}


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.integration
def test_query_gives_the_scores_of_the_model(case, dialect, request):
    model, new, expected = case
    if dialect == "sqlite" and "items" in new.columns:
        with pytest.raises(raremine_sql.InputError, match="several items"):
            model.to_sql("outlier_rows", dialect)
        return
    assert fetch_scores(request, model, new, dialect) == pytest.approx(expected, abs=1e-12)
