"""A model's scores depend neither on preserve_insertion_order nor on the connection's zone."""

import numpy as np
import pandas
import polars
import pyarrow
import pytest

import raremine_sql
from raremine_sql import Miner, RareClassifier, load

pytestmark = pytest.mark.integration

# Six row groups, so that several threads scan the table.
ROW_COUNT = 700_000
HOURS = pandas.date_range("2024-03-01", periods=960, freq="h", tz="Asia/Tokyo")
EVENTS = pandas.DataFrame({"at": HOURS, "y": HOURS.hour == 3})


@pytest.fixture(scope="module")
def unordered_model():
    config = {"threads": 4, "preserve_insertion_order": False}
    with raremine_sql.connect(config=config) as con:
        con.execute(
            "CREATE TABLE events AS SELECT range AS event_id, range // 1000 % 7 AS x"
            f" FROM range({ROW_COUNT}) ORDER BY range"
        )
        training = con.sql("SELECT range % 7 AS x, x = 3 AS y FROM range(70)")
        yield con, Miner(con, training, label="y").classifier()


@pytest.mark.parametrize("kind", ["table", "relation", "frame", "file"])
def test_rows_keep_their_order_without_preserve_insertion_order(unordered_model, kind, tmp_path):
    con, model = unordered_model
    frame = con.sql("FROM events ORDER BY event_id").df()
    frame.to_parquet(path := tmp_path / "events.parquet", row_group_size=50_000)
    source = {"table": "events", "relation": con.table("events"), "frame": frame, "file": path}[
        kind
    ]
    expected = frame.x.to_numpy() == 3
    assert np.array_equal(model.predict(source), expected)
    assert np.array_equal(model.scores(source).df().event_id, frame.event_id)
    margins = model.explain(source).df().groupby("row", sort=False).weight.sum()
    assert np.array_equal(margins.index, frame.index + 1)
    assert np.array_equal(margins > 0, expected)


def test_training_does_not_depend_on_preserve_insertion_order(unordered_model, con):
    query = (
        "SELECT range % 11 AS x, hash(range) % 20 < x // 10 * 12 + 1 AS y"
        " FROM range(400000) ORDER BY range"
    )
    scorecards = []
    for connection in (con, unordered_model[0]):
        connection.execute(f"CREATE TABLE training AS {query}")
        scorecards.append(Miner(connection, "training", label="y").classifier(size=3).scorecard)
    assert scorecards[0].patterns
    assert scorecards[0] == scorecards[1]


@pytest.mark.parametrize("time_zone", ["UTC", "Europe/Berlin"])
def test_stored_model_keeps_its_time_zone(tmp_path, time_zone):
    with raremine_sql.connect(path := tmp_path / "events.duckdb") as con:
        con.execute("SET TimeZone = 'Asia/Tokyo'")
        con.from_df(EVENTS).create("events")
        Miner(con, "events", label="y").classifier(into="model")
    with raremine_sql.connect(path) as con:
        con.execute(f"SET TimeZone = '{time_zone}'")
        model = load(con, "model")
        in_utc = EVENTS.assign(at=HOURS.tz_convert("UTC"))
        for source in (
            "events",
            in_utc,
            in_utc.astype({"at": str}),
            EVENTS.assign(at=HOURS.tz_localize(None)),
        ):
            assert list(model.predict(source)) == list(EVENTS.y)
        assert list(con.sql(model.to_sql("events")).df().flagged) == list(EVENTS.y)


@pytest.mark.parametrize("as_list", [False, True])
def test_instants_as_items_match_on_every_connection(con, as_list):
    item = "to_timestamp(range % 2 * 3600)"
    con.execute("SET TimeZone = 'Asia/Tokyo'")
    con.execute(
        f"CREATE TABLE visits AS SELECT range AS id, {f'[{item}]' if as_list else item} AS item,"
        " range % 2 AS y FROM range(20)"
    )
    model = Miner(con, "visits", transaction="id", item="item", label="y").classifier(target=1)
    con.execute("SET TimeZone = 'Europe/Berlin'")
    assert list(model.predict("visits")) == [False, True] * 10


@pytest.mark.parametrize("convert", [pandas.DataFrame, pyarrow.table, polars.from_pandas])
def test_estimator_uses_the_zone_of_the_frame(convert):
    X = convert(EVENTS[["at"]])
    estimator = RareClassifier().fit(X, EVENTS.y)
    assert list(estimator.patterns_["items"][0]) == ["at.hour=3"]
    assert list(estimator.predict(X)) == list(EVENTS.y)


def test_estimator_uses_an_explicit_time_zone():
    estimator = RareClassifier(time_zone="UTC").fit(EVENTS[["at"]], EVENTS.y)
    assert list(estimator.patterns_["items"][0]) == ["at.hour=18"]
    assert list(estimator.predict(EVENTS[["at"]])) == list(EVENTS.y)
