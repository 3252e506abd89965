"""A result does not depend on the time zone of the connection that reads it."""

import json
from datetime import timedelta, timezone

import pandas
import polars
import pyarrow
import pyarrow.dataset
import pytest

import raremine_sql
from raremine_sql import InputError, Miner
from tests.support.helpers import fetch_itemsets, snapshot_database

HOURS = {"columns": "seen", "bins": {"seen": ["hour"]}}


@pytest.fixture
def con(con):
    """`events` has 20 rows at 18:00 UTC, which is 03:00 in Tokyo, on days of January."""
    con.execute("""
        SET TimeZone = 'Asia/Tokyo';
        CREATE TABLE events AS
        SELECT range AS id, to_timestamp(1704132000 + 86400 * range) AS seen FROM range(20)
    """)
    return con


def fetch_items(con, source, **options):
    result = Miner(con, source, **options).frequent(min_count=1, max_length=1)
    return {item for (item,) in fetch_itemsets(result)}


def create_frame(zone="Asia/Tokyo"):
    seen = pandas.date_range("2024-01-01 18:00", periods=20, freq="D", tz="UTC")
    return pandas.DataFrame({"seen": seen.tz_convert(zone)})


@pytest.mark.parametrize("sql_type", ["TIMESTAMPTZ", "TIMESTAMPTZ_NS"])
@pytest.mark.parametrize("options", [HOURS, {"columns": "seen", "bins": None}, {}])
@pytest.mark.integration
def test_stored_result_keeps_the_zone_of_its_first_run(con, options, sql_type):
    con.execute(f"ALTER TABLE events ALTER seen TYPE {sql_type}")
    result = Miner(con, "events", **options).frequent(min_count=1, min_length=1, into="sets")
    expected, matches = fetch_itemsets(result), sorted(result.matches().fetchall())
    assert result.run["source"]["options"]["time_zone"] == "Asia/Tokyo"

    con.execute("SET TimeZone = 'America/New_York'")
    result = raremine_sql.load(con, "sets")
    assert sorted(result.matches().fetchall()) == matches
    assert sorted(result.matches("events").fetchall()) == matches
    assert fetch_itemsets(result.refresh()) == expected
    assert (result.run["refresh"]["added"], result.run["refresh"]["removed"]) == (0, 0)


def test_rules_of_a_result_and_apply_use_the_recorded_zone(con):
    bins = {"seen": ["hour", "month"]}
    sets = Miner(con, "events", columns="seen", bins=bins).frequent(min_count=20, min_length=2)
    con.execute("SET TimeZone = 'UTC'")
    rules = sets.rules(consequent=["seen.month=January"])
    new_rows = con.sql("SELECT 1 AS id, TIMESTAMPTZ '2024-03-01 18:00:00Z' AS seen")
    assert rules.apply(new_rows).select("item").fetchall() == [("seen.month=January",)]


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.astype("datetime64[ns, Asia/Tokyo]"),
        lambda frame: pyarrow.table(frame).to_pandas(types_mapper=pandas.ArrowDtype),
        polars.from_pandas,
        lambda frame: polars.from_pandas(frame).lazy(),
        pyarrow.table,
        lambda frame: pyarrow.table(frame).to_reader(),
        lambda frame: pyarrow.dataset.dataset(pyarrow.table(frame)),
    ],
)
def test_frame_column_keeps_its_zone(con, convert):
    con.execute("SET TimeZone = 'UTC'")
    assert fetch_items(con, convert(create_frame()), **HOURS) == {"seen.hour=3"}


@pytest.mark.parametrize(
    ("zone", "hour"),
    [("UTC", 18), ("dateutil/Europe/Berlin", 19), (timezone(-timedelta(hours=3.5)), 14)],
)
def test_pandas_zone_types(con, zone, hour):
    assert fetch_items(con, create_frame(zone), **HOURS) == {f"seen.hour={hour}"}


def test_frame_columns_with_different_zones(con):
    frame = create_frame().assign(landed=create_frame("Europe/Berlin").seen)
    bins = {"seen": ["hour"], "landed": ["hour"]}
    assert fetch_items(con, frame, bins=bins, time_zone="UTC") == {"seen.hour=18", "landed.hour=18"}
    result = Miner(con, frame, bins=bins).frequent(min_count=1, max_length=1, into="sets")
    expected = {("seen.hour=3",): 20, ("landed.hour=19",): 20}
    assert fetch_itemsets(result) == expected
    in_utc = frame.apply(lambda column: column.dt.tz_convert("UTC"))
    assert fetch_itemsets(result.refresh(source=in_utc)) == expected


@pytest.mark.parametrize(
    "zone", ["UTC", "Asia/Kolkata", "America/St_Johns", "Europe/Berlin", "Africa/Monrovia"]
)
def test_items_equal_the_cast_on_a_connection_in_that_zone(con, zone):
    """Format 1 stored items from that cast. Berlin repeats 02:30 on 2024-10-27."""
    instants = [
        "2024-10-27 00:30:00Z",
        "2024-10-27 01:30:00Z",
        "1960-01-01 00:00:00.25Z",
        "infinity",
    ]
    con.execute("CREATE TABLE edges AS SELECT unnest($1::TIMESTAMPTZ[]) AS seen", [instants])
    items = fetch_items(con, "edges", bins=None, columns="seen", time_zone=zone)
    con.execute(f"SET TimeZone = '{zone}'")
    assert items == {item for (item,) in con.sql("SELECT 'seen=' || seen FROM edges").fetchall()}


@pytest.mark.parametrize("zone", ["+05:30", "UTC+05:30", "GMT+0530"])
def test_fixed_offset(con, zone):
    items = fetch_items(con, "events", columns="seen", bins=None, time_zone=zone)
    assert min(items) == "seen=2024-01-01 23:30:00+05:30"


def test_text_with_an_offset_is_converted_only_to_an_explicit_zone(con, tmp_path):
    path = tmp_path / "events.csv"
    times = ["2024-01-01T18:00:00Z", "2024-01-01 20:00:00 +02:00", "2024-01-01 07:00:00"]
    path.write_text("".join(f"{line},x\n" for line in ["seen", *times]))
    for options, expected in [({}, (18, 20, 7)), ({"time_zone": "Asia/Tokyo"}, (3, 7))]:
        miner = Miner(con, path, **HOURS, **options)
        result = miner.frequent(min_count=1, into="sets", replace=True)
        assert set(fetch_itemsets(result.refresh())) == {
            (f"seen.hour={hour}",) for hour in expected
        }
    assert miner.count(items="seen.hour=3") == 2
    # The column was a TIMESTAMPTZ when it was mined, so new text is read as instants too.
    matches = Miner(con, "events", **HOURS).frequent(min_count=1).matches(path)
    assert sorted(matches.select("row").fetchall()) == [(1,), (2,)]


def test_lazy_transactions_query_keeps_the_zone(con):
    wide = Miner(con, "events", **HOURS).transactions(items="seen.hour=3")
    long = Miner(con, "events", transaction="id", item="seen")
    first = long.transactions(items="2024-01-02 03:00:00+09")
    con.execute("SET TimeZone = 'UTC'")
    assert con.sql(wide.sql_query()).select("id").order("id").fetchall() == [
        (i,) for i in range(20)
    ]
    assert con.sql(first.sql_query()).fetchall() == [(0,)]


def test_missing_values_and_classes_use_the_zone(con):
    first = "2024-01-01 18:00:00+00"
    long = {"transaction": "id", "item": "seen", "time_zone": "UTC"}
    expected = set(create_frame("UTC").seen[1:])
    assert fetch_items(con, "events", missing=first, **long) == expected
    miner = Miner(con, "events", label="seen", columns="id", bins=None, time_zone="UTC")
    emerging = miner.emerging(target=first, min_count=1, min_growth=2)
    assert emerging.relation.select("items").fetchall() == [(["id=0"],)]


def test_timestamptz_items_match_text_in_the_recorded_zone(con):
    result = Miner(con, "events", transaction="id", item="seen").frequent(min_count=1)
    con.execute("SET TimeZone = 'UTC'")
    assert sorted(row[0] for row in result.matches().fetchall()) == list(range(20))
    new_rows = con.sql("SELECT 0 AS id, '2024-01-02 03:00:00+09' AS seen")
    assert result.matches(new_rows).fetchall() == [min(result.matches().fetchall())]


@pytest.mark.parametrize("sql_type", ["TIMESTAMPTZ", "TIMESTAMPTZ_NS"])
@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin"])
def test_window_over_a_dst_change_has_the_same_length_in_every_zone(con, zone, sql_type):
    con.execute(f"""
        SET TimeZone = '{zone}';
        CREATE TABLE hourly AS
        SELECT 'x' AS kind, to_timestamp(1711000000 + 3600 * range)::{sql_type} AS seen
        FROM range(300)
    """)
    assert Miner(con, "hourly", time="seen", window="7 days").inspect().n == 7 * 24


def test_unknown_zone_is_an_input_error_and_leaves_the_connection_unchanged(con):
    before = snapshot_database(con)
    con.execute("BEGIN")
    with pytest.raises(InputError, match=r"Unknown time zone 'Europe/Berln'.*'Europe/Berlin'"):
        fetch_items(con, "events", time_zone="Europe/Berln")
    with pytest.raises(InputError, match="time_zone= takes a name"):
        Miner(con, "events", time_zone=9)
    assert Miner(con, "events", time_zone="UTC", **HOURS).count(items="seen.hour=18") == 20
    con.execute("COMMIT")
    assert snapshot_database(con) == before


def test_non_gregorian_calendar_raises_input_error(con):
    con.execute("SET Calendar = 'japanese'")
    with pytest.raises(InputError, match="SET Calendar = 'gregorian'"):
        fetch_items(con, "events")
    assert fetch_items(con, "events", columns="id", bins=None) == {f"id={i}" for i in range(20)}


def test_record_without_a_zone_is_pinned_by_its_next_refresh(con):
    Miner(con, "events", **HOURS).frequent(min_count=1, into="sets")
    [(comment,)] = con.sql(
        "SELECT comment FROM duckdb_tables() WHERE table_name = 'sets'"
    ).fetchall()
    start = comment.index("{")
    record = json.loads(comment[start:])
    del record["source"]["options"]["time_zone"], record["source"]["options"]["column_time_zones"]
    text = (comment[:start] + json.dumps(record)).replace("'", "''")
    con.execute(f"COMMENT ON TABLE sets IS '{text}'")
    assert "time_zone" not in raremine_sql.load(con, "sets").run["source"]["options"]

    for zone in ("Europe/Berlin", "UTC"):
        con.execute(f"SET TimeZone = '{zone}'")
        assert fetch_itemsets(raremine_sql.load(con, "sets").refresh()) == {("seen.hour=19",): 20}


def test_table_function_takes_time_zone(con):
    raremine_sql.register(con)
    call = (
        "SELECT items FROM raremine_frequent('events', bins := {'seen': ['hour']}, min_count := 1"
    )
    assert con.sql(f"{call})").fetchall() == [(["seen.hour=3"],)]
    assert con.sql(f"{call}, time_zone := 'UTC')").fetchall() == [(["seen.hour=18"],)]


@pytest.mark.parametrize("options", [{}, {"containing": "2024-01-02 03:00:00+09"}])
def test_refresh_of_timestamptz_items_in_another_zone(con, options):
    con.execute("""
        CREATE TABLE visits AS SELECT range AS visit, seen FROM events, range(3) WHERE id < 3
    """)
    miner = Miner(con, "visits", transaction="visit", item="seen")
    result = miner.frequent(min_count=2, into="sets", **options)
    con.execute("SET TimeZone = 'UTC'; INSERT INTO visits SELECT 9, seen FROM events WHERE id < 2")
    assert fetch_itemsets(result.refresh()) == fetch_itemsets(
        miner.frequent(min_count=2, **options)
    )
    assert miner.count(items=create_frame().seen[0].to_pydatetime()) == 4
