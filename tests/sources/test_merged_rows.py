"""Merging the equal rows of a wide table changes no result."""

import random

import pandas
import pytest

from raremine_sql import Miner
from raremine_sql.sources.layouts import wide


@pytest.fixture
def miner(con):
    rng = random.Random(0)
    # Among the distinct rows, "RED" is the most frequent variant. Among all rows, "red" is.
    rows = [("red", 0, 1.5, True)] * 150
    rows += [
        (
            rng.choice(["RED", "blue", None]),
            rng.randrange(30),
            rng.choice([1.5, 2.5]),
            rng.random() < 0.8,
        )
        for _ in range(300)
    ]
    con.from_df(pandas.DataFrame(rows, columns=["color", "size", "copies", "flag"])).create(
        "source"
    )
    return Miner(con, "source", case="fold")


@pytest.mark.usefixtures("random_strategies")
@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("frequent", {"min_count": 5}),
        ("frequent", {"min_count": 5, "keep": "closed"}),
        ("frequent", {"min_support": 0.05, "keep": "maximal"}),
        ("frequent", {"min_count": 100, "negate": True, "max_length": 3}),
        ("minimal_rare", {"min_count": 20, "include_zero": True}),
        ("correlated", {"min_bond": 0.1}),
        ("rules", {"min_count": 5, "consequent": "color=red"}),
        ("minimal_rare_rules", {"min_count": 5}),
    ],
)
def test_result_equals_that_of_unmerged_rows(miner, task, options, monkeypatch):
    def fetch_result():
        result = getattr(miner, task)(**options)
        rows = sorted(result.relation.select("* EXCLUDE (id)").fetchall())
        return rows, result.run["n"], result.run["source"]

    actual = fetch_result()
    assert actual[0]
    monkeypatch.setattr(wide, "_MAX_MERGED_COLUMN_COUNT", 0)
    assert actual == fetch_result()


def test_result_of_merged_rows_is_refreshed_incrementally(con, miner):
    miner = Miner(con, "source", columns=["color", "flag"])
    result = miner.frequent(min_count=5, into="result")
    con.execute(
        "DELETE FROM source WHERE rowid < 20; INSERT INTO source VALUES ('blue', 1, 1, false)"
    )
    assert result.refresh().run["refresh"]["how"] == "incremental"
    actual, expected = (
        sorted(patterns.relation.select("items, support_count").fetchall())
        for patterns in (result, miner.frequent(min_count=5))
    )
    assert actual == expected


def test_values_that_compare_equal_keep_their_texts(con):
    con.execute("CREATE TABLE source (name VARCHAR COLLATE NOCASE, period INTERVAL, change DOUBLE)")
    rows = [
        ("a", "1 month", 0.0),
        ("A", "1 month", 0.0),
        ("a", "30 days", 0.0),
        ("a", "1 month", -0.0),
    ]
    con.executemany("INSERT INTO source VALUES (?, ?, ?)", rows)
    result = Miner(con, "source", case="keep").frequent(min_count=1, max_length=1)
    assert sorted(count for (count,) in result.relation["support_count"].fetchall()) == [
        1,
        1,
        1,
        3,
        3,
        3,
    ]
