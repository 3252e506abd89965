"""Encoding of a wide table's columns: bins, calendar parts, null tokens and identifiers."""

import random
import re
from collections import Counter

import pandas
import pytest

import raremine_sql
from raremine_sql import InputError, Miner
from tests.support.helpers import fetch_itemsets


@pytest.fixture
def item_counts(con):
    def count_items(columns, **options):
        result = Miner(con, pandas.DataFrame(columns), **options).frequent(
            min_count=1, max_length=1
        )
        return {item: count for (item,), count in fetch_itemsets(result).items()}

    return count_items


def parse_interval(item):
    return tuple(map(float, re.fullmatch(r"\w+=\[(.*), (.*)\)", item).groups()))


@pytest.mark.parametrize("bins", ["auto", 2, 7])
@pytest.mark.parametrize(
    "distribution", ["uniform", "skewed", "ties", "tiny", "huge", "mostly zero"]
)
def test_bin_counts_match_their_intervals(item_counts, distribution, bins):
    rng = random.Random(distribution)
    generate_value = {
        "uniform": lambda: rng.uniform(-5, 5),
        "skewed": lambda: rng.lognormvariate(0, 3),
        "ties": lambda: int(rng.expovariate(0.2)),
        "tiny": lambda: 1 + rng.random() * 1e-13,
        "huge": lambda: rng.random() * 1e300,
        "mostly zero": lambda: rng.random() if rng.random() < 0.1 else 0,
    }[distribution]
    values = [generate_value() for _ in range(500)]
    actual = item_counts({"x": values}, bins=bins)
    assert sum(actual.values()) == 500
    assert 2 <= len(actual) <= (12 if bins == "auto" else bins)
    for item, count in actual.items():
        lower, upper = parse_interval(item)
        assert count == sum(lower <= value < upper for value in values)


def test_bin_count_and_explicit_edges(item_counts):
    ages = {"age": [*range(100)] * 2}
    assert Counter(item_counts(ages, bins=4).values()) == {50: 4}
    edges = {"age=[-inf, 30)": 60, "age=[30, 45.5)": 32, "age=[45.5, inf)": 108}
    assert item_counts(ages, bins={"AGE": [30, 45.5]}) == edges
    unbinned = {f"age={age}": 2 for age in range(100)}
    assert item_counts(ages, bins=None) == item_counts(ages, bins={"age": None}) == unbinned
    assert item_counts({"doors": [2, 4, 4]}) == {"doors=2": 1, "doors=4": 2}


@pytest.mark.parametrize("row_count", [50, 5000])
@pytest.mark.parametrize("sign", [1, -1])
def test_extreme_values_get_a_separate_bin(item_counts, row_count, sign):
    rng = random.Random(row_count)
    values = [rng.gauss(50, 10) for _ in range(row_count)] + [sign * 9000, sign * 9100, sign * 9900]
    actual = item_counts({"amount": values})
    assert actual[sorted(actual, key=parse_interval)[-1 if sign > 0 else 0]] == 3


def test_majority_value_gets_a_separate_bin(item_counts):
    actual = item_counts({"gain": [0] * 9900 + [*range(500, 600)]})
    assert actual.pop("gain=[0, 500)") == 9900
    assert len(actual) == 4
    for item, count in actual.items():
        lower, upper = parse_interval(item)
        assert count == sum(lower <= value < upper for value in range(500, 600))


def test_null_tokens_and_missing_values(item_counts):
    table = {
        "level": ["1", "2", "?", "NA"],
        "job": ["cook", "?", "NA", "cook"],
        "zip": ["007", "7"] * 2,
    }
    expected = {"job=cook": 2, "zip=007": 2, "zip=7": 2, "level=1": 1, "level=2": 1}
    assert item_counts(table) == expected | {"job=?": 1, "job=NA": 1}
    assert item_counts(table, missing=["?", "NA"]) == expected
    assert item_counts({"x": [1.5, float("nan")], "y": [-999, 3]}, missing="-999") == {
        "x=1.5": 1,
        "y=3": 1,
    }
    assert item_counts(
        {"k": [1, 2], "i": ["NONE", "a"]}, transaction="k", item="i", missing="NONE"
    ) == {"a": 1}


def test_text_in_numeric_column_is_an_item_and_logs_a_notice(con):
    frame = pandas.DataFrame({"dose": [*map(str, range(50)), "?", "about 7"] * 2})
    result = Miner(con, frame, bins=2).frequent(min_count=1)
    assert fetch_itemsets(result) == {
        ("dose=[-inf, 25)",): 50,
        ("dose=[25, inf)",): 50,
        ("dose=about 7",): 2,
    }
    assert "such as 'about 7'" in result.run["notices"][-1]


def test_calendar_parts(item_counts):
    timestamps = {"at": pandas.date_range("2023-12-25", periods=28, freq="12h")}
    actual = item_counts(timestamps)
    assert (actual["at.year=2023"], actual["at.month=January"]) == (14, 14)
    assert (actual["at.weekday=Monday"], actual["at.hour=12"]) == (4, 14)
    assert item_counts(timestamps, bins={"at": ["quarter"]}) == {
        "at.quarter=4": 14,
        "at.quarter=1": 14,
    }
    assert item_counts(timestamps, bins=None) == {
        f"at={timestamp}": 1 for timestamp in timestamps["at"]
    }
    assert item_counts({"at": [f"9:{minute}" for minute in range(10, 40)]}) == {"at.hour=9": 30}


def test_identifiers_are_excluded_and_measurements_are_retained(con):
    frame = pandas.DataFrame(
        {
            "name": [f"person {i}" for i in range(30)],
            "policy": range(500, 530),
            "customerID": [7 * i for i in range(30)],
            "income": [i * i for i in range(30)],
            "weight": [i + 0.5 for i in range(30)],
        }
    )
    result = Miner(con, frame).frequent(min_count=1, max_length=1)
    assert result.run["source"]["columns"] == ["income", "weight"]
    assert "Excluded 'name', 'policy', 'customerID'" in result.run["notices"][0]
    names = Miner(con, frame, columns="name").frequent(min_count=1)
    assert fetch_itemsets(names) == {(f"name=person {i}",): 1 for i in range(30)}
    with pytest.raises(InputError, match="nothing to mine"):
        Miner(con, frame[["name"]]).frequent(min_count=1)


def test_flags_with_an_identifier_are_onehot(item_counts):
    assert item_counts({"id": [5, 6, 7], "tea": [1, 0, 1], "jam": [False, True, True]}) == {
        "tea": 2,
        "jam": 2,
    }


def test_stored_bins_apply_to_new_data(con):
    old = pandas.DataFrame({"age": [*range(20, 60)] * 2, "doors": [2, 4] * 40})
    new = pandas.DataFrame({"age": [*range(0, 100, 2)] * 2, "doors": [*range(50)] * 2})
    expected = fetch_itemsets(Miner(con, old).frequent(min_count=1, max_length=1, into="old"))
    miner = Miner(con, new, bins=raremine_sql.load(con, "old").bins)
    actual = fetch_itemsets(miner.frequent(min_count=1, max_length=1))
    assert actual.keys() >= expected.keys()
    for (item,) in expected:
        assert miner.count(items=item) == actual[item,]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bins": 1}, "at least 2"),
        ({"bins": [1, 2]}, "edges by column"),
        ({"bins": {"age": [5, 3]}}, r"strictly increasing, got \[5, 3\]"),
        ({"bins": {"agee": [5]}}, "Did you mean 'age'"),
        ({"bins": {"job": [5]}}, "has no numbers"),
        ({"bins": {"age": ["month"]}}, "has no dates"),
        ({"bins": {"age": ["moon"]}}, "some of year"),
        ({"bins": 3, "item": "job", "transaction": "age"}, "columns of a wide table"),
        ({"sheet": 1}, "is for files"),
        ({"encoding": "klingon"}, "takes a name"),
        ({"item_separator": ";"}, "needs item="),
        ({"decimal": ";"}, "must be '.' or ',', got ';'"),
    ],
)
def test_invalid_options_raise_input_error(item_counts, options, message):
    with pytest.raises(InputError, match=message):
        item_counts({"age": [3, 4, 4], "job": ["a", "b", "a"]}, **options)
