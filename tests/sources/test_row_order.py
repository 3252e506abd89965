"""Row numbers follow the source under preserve_insertion_order=false.

Each source spans several row groups, so that two threads read it.
"""

import pytest

import raremine_sql
from raremine_sql import Miner

pytestmark = pytest.mark.integration

ROW_COUNT = 700_000
RARE_ROWS = [7, 130_000, 250_001, 400_000, 699_999]


@pytest.fixture(scope="module")
def con():
    with raremine_sql.connect(config={"threads": 2}) as connection:
        connection.execute(f"""
            CREATE TABLE events AS
            SELECT
                CASE WHEN range IN {RARE_ROWS} THEN 'rare' ELSE 'common' END AS kind,
                'part ' || (range - 1) // 100000 AS part
            FROM range(1, {ROW_COUNT} + 1);
            CREATE VIEW baskets AS SELECT [kind, part] AS items FROM events;
            SET preserve_insertion_order = false
        """)
        yield connection


@pytest.fixture(scope="module")
def sources(con, tmp_path_factory):
    directory = tmp_path_factory.mktemp("row_order")
    con.execute("SET SESSION preserve_insertion_order = true")
    frame = con.sql("FROM events").df()
    con.execute(f"COPY events TO '{directory}/events.parquet'")
    for index in range(2):
        half = f"FROM events WHERE rowid // {ROW_COUNT // 2} = {index}"
        con.execute(f"COPY ({half}) TO '{directory}/{index}.csv'")
    con.execute("RESET SESSION preserve_insertion_order")
    assert con.sql("SELECT current_setting('preserve_insertion_order')").fetchall() == [(False,)]
    return {
        "table": "events",
        "baskets": "baskets",
        "frame": frame,
        "parquet": directory / "events.parquet",
        "csv files": directory / "*.csv",
    }


def fetch_rare_rows(miner):
    matches = miner.minimal_rare(min_count=10, max_length=1).matches()
    return sorted(row for (row,) in matches.select("row").fetchall())


@pytest.mark.parametrize("name", ["table", "baskets", "frame", "parquet", "csv files"])
def test_matches_have_the_row_numbers_of_the_source(con, sources, name):
    assert fetch_rare_rows(Miner(con, sources[name])) == RARE_ROWS


@pytest.mark.parametrize("name", ["table", "frame", "csv files"])
def test_count_window_takes_the_last_rows(con, sources, name):
    miner = Miner(con, sources[name], window=500_000)
    assert fetch_rare_rows(miner) == [row - 200_000 for row in RARE_ROWS[2:]]


def test_time_window_numbers_rows_in_source_order(con):
    con.execute("""
        CREATE VIEW timed AS SELECT *, make_timestamp(rowid * 1000000) AS seen FROM events
    """)
    miner = Miner(con, "timed", time="seen", window="500000 seconds")
    assert fetch_rare_rows(miner) == [row - 200_000 for row in RARE_ROWS[2:]]


def test_first_baskets(con):
    first_baskets = Miner(con, "baskets").inspect().first_baskets
    assert first_baskets == [["common", "part 0"]] * 5


def test_outliers_from_a_table_function(con):
    raremine_sql.register(con)
    call = "raremine_outliers('events', min_count := 10, max_length := 1, top_k := 5)"
    assert con.sql(f"SELECT list(row ORDER BY id) FROM {call}").fetchall() == [(RARE_ROWS,)]


def test_evaluation_curves_are_in_descending_threshold_order(con):
    scores = con.sql(f"SELECT range % 9 = 0 AS is_rare, range AS score FROM range({ROW_COUNT})")
    evaluation = raremine_sql.evaluate(con, scores, label="is_rare")
    for curve in (evaluation.curve, evaluation.roc, evaluation.precision_recall):
        assert curve.df().threshold.is_monotonic_decreasing


def test_item_separator_is_detected_in_the_first_rows_of_a_file(con, tmp_path):
    path = tmp_path / "orders.parquet"
    con.execute(f"""
        COPY (
            SELECT range AS receipt, if(range < 10000, 'tea;jam', 'item ' || range % 9) AS product
            FROM range({ROW_COUNT})
            ORDER BY receipt
        ) TO '{path}'
    """)
    assert Miner(con, path, transaction="receipt", item="product").count(items="jam") == 10_000
