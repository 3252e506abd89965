"""Each form of a source with an order gives the same sequences."""

from datetime import datetime, timedelta

import pandas as pd
import pytest

from raremine_sql import InputError, Miner
from tests.support.helpers import fetch_itemsets

LOG = {"transaction": "session", "item": "event", "order": "time"}
SEQUENCES = [["open", "pay", "ship"], ["open", "ship", "pay", "pay"], ["open"]]
# As text, most formats of these sort in another order.
TIMES = [datetime(2025, 12, 28, 9, 5) + timedelta(days=2 * i, hours=2 * i) for i in range(4)]


def mine_adjacent(con, source, **options):
    miner = Miner(con, source, **options)
    return fetch_itemsets(miner.find_frequent_sequences(min_count=1, max_gap=1))


def write_log(path, order_texts):
    rows = [
        f"{session},{order_texts[index]},{event}"
        for session, events in enumerate(SEQUENCES)
        for index, event in enumerate(events)
    ]
    path.write_text("\n".join(["session,time,event", *reversed(rows)]))
    return path


@pytest.fixture
def expected(con):
    return mine_adjacent(con, SEQUENCES, layout="sequences")


@pytest.mark.parametrize(
    "order_texts",
    [
        ["9", "10", "10.5", "100"],
        [f"{time:%d/%m/%Y %H:%M}" for time in TIMES],
        [f"{time:%m/%d/%Y %I:%M %p}" for time in TIMES],
        ["9:05", "10:00", "10:00:01", "23:00"],
        [f"2026-01-01T{text}" for text in ("12:00+02:00", "10:30Z", "06:00-05:00", "11:30Z")],
    ],
    ids=lambda texts: texts[0],
)
def test_order_text_is_sorted_by_its_value(con, tmp_path, expected, order_texts):
    path = write_log(tmp_path / "log.csv", order_texts)
    assert mine_adjacent(con, path, **LOG) == expected


@pytest.mark.parametrize(
    "order_sql",
    [
        "['b', 'c', 'd', 'e'][step]",
        "['z', 'y', 'x', 'w'][step]::ENUM('z', 'y', 'x', 'w')",
        "(step + 8)::VARCHAR",
        "('2026-01-01 00:00:00.00000000' || step)::TIMESTAMP_NS",
        "to_timestamp(step)",
        "TIME '10:00' + to_minutes(step)",
    ],
)
def test_order_column_of_a_table_keeps_its_sort_order(con, expected, order_sql):
    frame = pd.DataFrame({"events": SEQUENCES}).reset_index(names="session")
    steps = con.from_df(frame).select("session, unnest(events) AS event, unnest([1, 2, 3, 4]) step")
    steps.filter("event IS NOT NULL").select(f"*, {order_sql} AS time").create("log")
    assert mine_adjacent(con, "log", **LOG) == expected


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.seq", "open  pay ship\nopen ship Pay pay \nopen\n", {"layout": "sequences"}),
        ("a.csv", "open,pay,ship,\nopen,ship,pay,pay\nopen,,,\n", {"layout": "sequences"}),
        (
            "a.csv",
            "id,path\n1,open>pay>ship\n2,open>ship>pay>pay\n3,open\n",
            {"layout": "sequences", "item": "path", "item_separator": ">"},
        ),
        (
            "a.txt",
            "@ITEM=1=open\n@ITEM=2=pay\n@ITEM=3=ship\n"
            "1 -1 2 -1 3 -1 -2\n1 -1 3 -1 2 -1 2 -1 -2\n1 -1 -2\n",
            {},
        ),
    ],
    ids=["words", "padded", "delimited", "SPMF"],
)
def test_lines_of_a_file_are_sequences(con, tmp_path, expected, name, text, options):
    (tmp_path / name).write_text(text)
    assert mine_adjacent(con, tmp_path / name, **options) == expected


def test_items_of_one_step_have_no_order(con, tmp_path):
    (path := tmp_path / "a.txt").write_text("1 2 -1 3 -1 -2\n2 1 -1 -2\n")
    con.sql("SELECT unnest([[[1, 2], [3]], [[2, 1]]]) AS steps").create("nested")
    expected = {(1,): 2, (2,): 2, (3,): 1, (1, 3): 1, (2, 3): 1}
    assert mine_adjacent(con, path) == mine_adjacent(con, "nested", layout="sequences") == expected
    for miner in Miner(con, path), Miner(con, "nested", layout="sequences"):
        assert fetch_itemsets(miner.frequent(min_count=2)) == {(1,): 2, (2,): 2, (1, 2): 2}


def test_rows_without_an_order_are_skipped_and_reported(con, tmp_path):
    miner = Miner(con, write_log(tmp_path / "log.csv", ["1", "", "3", "4"]), **LOG)
    result = miner.find_frequent_sequences(min_count=1, containing="ship")
    assert fetch_itemsets(result) == {("ship",): 1, ("open", "ship"): 1}
    assert result.run["notices"] == [
        "Skipped 2 rows with no transaction key or no 'time' for order=."
    ]
    assert fetch_itemsets(miner.frequent(min_count=1))["ship",] == 1


@pytest.mark.parametrize(
    ("source_options", "max_gap", "message"),
    [
        ({"transaction": "session", "item": "event"}, None, "has no order"),
        ({"item": "tags"}, None, "has no order"),
        (LOG | {"order": "tags"}, None, "can't be sorted"),
        (LOG | {"order": "note"}, None, "'late', so it can't be sorted"),
        (LOG, "10 minutes", "no timestamps"),
        ({"item": "tags", "layout": "sequences"}, "1 day", "no timestamps"),
        ({"item": "tags", "order": "time"}, None, "needs transaction="),
        (LOG | {"layout": "sequences"}, None, "pass order= instead"),
    ],
)
def test_unusable_order_raises_input_error(con, source_options, max_gap, message):
    con.execute("""
        CREATE TABLE log AS
        SELECT 1 AS session, 'a' AS event, range AS time, ['a'] AS tags,
            ['1', 'late'][range + 1] note
        FROM range(2)
    """)
    with pytest.raises(InputError, match=message):
        Miner(con, "log", **source_options).find_frequent_sequences(min_count=1, max_gap=max_gap)
