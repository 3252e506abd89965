"""The query of a model of sequences gives Python's scores on real databases."""

from random import Random

import pytest

from raremine_sql import InputError, Miner
from tests.tasks.classifier.test_to_sql import SPECIAL_TEXT, create_table
from tests.tasks.outliers.test_to_sql import DIALECTS, fetch_scores

LOG = {"transaction": "id", "item": "event", "order": "time"}
TIMESTAMP_SQL = "TIMESTAMP '2026-01-30' + INTERVAL (step) DAY"
# The expression of each order. None of the texts sorts correctly by code point.
ORDERS = {
    "integer": "step::BIGINT + 1800000000000000000",
    "timestamp": TIMESTAMP_SQL,
    "number text": "(step + 8)::VARCHAR",
    "date text": f"strftime({TIMESTAMP_SQL}, '%d/%m/%Y')",
}


def create_logs(con, order_sql):
    """Create `training`, and `new` with ties, missing values and unseen events."""
    rng = Random(0)
    workflows = [["a", "b", SPECIAL_TEXT], ["a", "d", "b", SPECIAL_TEXT, "b"]]
    training = [(i, *pair) for i in range(200) for pair in enumerate(rng.choice(workflows))]
    events = ["a", "b", "d", SPECIAL_TEXT, "new", "newer", None]
    new = [
        (rng.randrange(40), rng.choice([0, 1, 2, 3, 4, None]), rng.choice(events))
        for _ in range(160)
    ]
    for name, rows in ("training", training), ("new", [*new, (None, 1, "a"), (99, 1, None)]):
        create_table(con, f"{name}_rows", "id INTEGER, step INTEGER, event TEXT", rows)
        con.execute(f"CREATE VIEW {name} AS SELECT id, {order_sql} AS time, event FROM {name}_rows")


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "order",
    [
        "integer",
        "date text",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("timestamp", "number text")),
    ],
)
@pytest.mark.integration
def test_query_gives_the_scores_of_the_model(con, order, dialect, request):
    create_logs(con, ORDERS[order])
    model = Miner(con, "training", **LOG).outliers()
    expected = dict(model.scores("new").fetchall())
    assert len(set(expected.values())) > 10
    assert fetch_scores(request, model, con.table("new"), dialect) == expected


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.slow
@pytest.mark.integration
def test_a_model_of_a_file_ignores_letter_case(con, dialect, request, tmp_path):
    create_logs(con, TIMESTAMP_SQL)
    con.table("training").to_csv(str(path := tmp_path / "log.csv"))
    model = Miner(con, path, **LOG).outliers()
    new = con.sql("SELECT id, time, ' ' || upper(event) AS event FROM new")
    actual = fetch_scores(request, model, new, dialect)
    assert {int(key): score for key, score in actual.items()} == dict(
        model.scores("new").fetchall()
    )


@pytest.mark.parametrize(
    "events_sql",
    [
        "list(event ORDER BY time, event)",
        "list([event, NULL] ORDER BY time, event)",
        "string_agg(event[1], ',' ORDER BY time, event)",
    ],
)
def test_duckdb_scores_a_sequence_per_row(con, events_sql):
    create_logs(con, "step")
    for name in "training", "new":
        query = f"SELECT id, {events_sql} AS events FROM {name} GROUP BY id ORDER BY id"
        con.sql(query).create(f"{name}_lists")
    model = Miner(con, "training_lists", item="events", layout="sequences").outliers()
    actual = con.sql(model.to_sql("new_lists"))
    assert actual.order("id").fetchall() == model.scores("new_lists").order("id").fetchall()
    assert actual.max("score").fetchall() > [(20,)]
    with pytest.raises(InputError, match="a row for each"):
        model.to_sql("new_lists", "postgres")


def test_fractional_items_are_refused_with_an_alternative(con):
    model = Miner(con, [[0.5, 1.5]] * 3, layout="sequences").outliers()
    with pytest.raises(InputError, match="Cast the column to VARCHAR"):
        model.to_sql("new")
