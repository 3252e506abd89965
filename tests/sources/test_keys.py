"""Variants of the transaction keys in a file."""

import pytest

from raremine_sql import InputError, Miner
from tests.sources.writers import format_csv
from tests.support.helpers import LONG


@pytest.fixture
def write_keys(write_file):
    def write_long_file(*keys):
        rows = ([key, f"item {index}", "north"] for index, key in enumerate(keys))
        return write_file("a.csv", format_csv([["receipt", "product", "shop"], *rows]))

    return write_long_file


@pytest.mark.parametrize("transaction", ["receipt", ["shop", "receipt"]])
@pytest.mark.parametrize(
    ("keys", "expected_n"),
    [
        (["1", "1.0", "1.00", "2"], 2),
        (["A2", "a2", "\uff21\uff12", "B2"], 2),
        (["1", "01", "1.000", "1.1", "1.10"], 5),
        (["2024-10-27T02:30:00+02:00", "2024-10-27T02:30:00+01:00", "2024-10-27 02:30:00"], 3),
        (["2024-10-27T02:30:00+02:00", "2024-10-27T00:30:00Z", "2024-10-27T02:30:00+01:00"], 2),
    ],
)
def test_only_variants_of_one_key_are_merged(con, write_keys, transaction, keys, expected_n):
    inspection = Miner(con, write_keys(*keys), transaction=transaction, item="product").inspect()
    assert inspection.n == expected_n
    assert any("Merged" in notice for notice in inspection.notices) == (expected_n < len(keys))


def test_merged_key_has_one_of_its_spellings(con, write_keys):
    miner = Miner(con, write_keys("A2", "a2", "Till 7"), **LONG)
    assert miner.transactions(items=["item 0", "item 1"]).fetchall() == [("A2",)]
    matches = miner.frequent(min_count=1).matches()
    assert set(matches.select("receipt").fetchall()) == {("A2",), ("Till 7",)}


def test_case_option_resolves_single_letter_keys(write_keys, count_items):
    path = write_keys("a", "A", "1", "1.0")
    with pytest.raises(InputError, match=r"'A' and 'a' in 'receipt'.*case=\"keep\""):
        count_items(path, **LONG)
    assert [count_items(path, **LONG, case=case)[0] for case in ("keep", "fold")] == [4, 2]
