"""Closed itemsets and generators, where the frequent itemsets are too many to enumerate."""

import random

import pandas
import pytest

from raremine_sql import Miner
from tests.support import reference
from tests.support.helpers import fetch_itemsets

pytestmark = pytest.mark.usefixtures("random_strategies")


@pytest.mark.parametrize("keep", ["closed", "maximal", "generators"])
def test_a_hundred_identical_columns(con, keep):
    frame = pandas.DataFrame({f"c{index}": list("aabbbcccc") for index in range(100)})
    result = Miner(con, frame).frequent(min_count=1, keep=keep, max_patterns=50_000)
    expected = {
        tuple(sorted(f"{column}={value}" for column in frame)): count
        for value, count in {"a": 2, "b": 3, "c": 4}.items()
    }
    if keep == "generators":
        expected = {(item,): count for items, count in expected.items() for item in items}
    assert fetch_itemsets(result) == expected


@pytest.mark.parametrize(
    ("keep", "expected_row_count"), [("closed", 164_117), ("generators", 360_165)]
)
def test_mushroom_row_counts_equal_pyfim(con, data, keep, expected_row_count):
    """pyfim's counts, with the item that is in every transaction counted as a closed itemset."""
    miner = Miner(con, data / "mushroom.dat")
    assert len(miner.frequent(min_count=8, keep=keep, max_patterns=2_000_000)) == expected_row_count


@pytest.mark.parametrize("keep", ["closed", "maximal"])
@pytest.mark.parametrize("basket_length", [0, 40])
def test_more_items_than_mask_bits(con, keep, basket_length):
    """A basket of 40 items has too many subsets to enumerate, so it requires closures."""
    rng = random.Random(0)
    groups = [rng.sample(range(1500), 2) for _ in range(450)]
    baskets = [
        [item for group in rng.sample(groups, 2) for item in group if rng.random() < 0.9]
        for _ in range(700)
    ]
    family = reference.frequent(baskets, 2)
    assert sum(len(itemset) == 1 for itemset in family) > 8 * 63
    long_basket = tuple(range(2000, 2000 + basket_length))
    result = Miner(con, [*baskets, long_basket, long_basket]).frequent(min_count=2, keep=keep)
    assert fetch_itemsets(result) == reference.condense_itemsets(baskets, family, keep) | (
        {long_basket: 2} if long_basket else {}
    )
