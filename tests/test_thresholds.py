import math
import re
from decimal import Decimal

import pytest

from raremine_sql import InputError, Miner
from raremine_sql.thresholds import Threshold
from tests.support import reference
from tests.support.helpers import SHOP, fetch_itemsets, fetch_rules


def test_relative_threshold_converts_to_the_lowest_count_that_reaches_it():
    for n in range(1, 120):
        for hundredths in range(1, 101):
            support = hundredths / 100
            min_count = Threshold("min", support, is_relative=True).to_count(n)
            assert min_count / n >= support > (min_count - 1) / n


def test_minimum_is_inclusive_and_maximum_is_exclusive_despite_rounding(con):
    miner = Miner(con, [["a"]] * 7 + [["b"]] * 6 + [[]] * 12)
    assert fetch_itemsets(miner.frequent(min_support=0.28)) == {("a",): 7}
    assert fetch_itemsets(miner.minimal_rare(min_support=Decimal("0.28"))) == {("b",): 6}
    assert fetch_itemsets(miner.perfectly_rare(min_count=1, max_support=0.28)) == {("b",): 6}


@pytest.mark.parametrize(
    ("joint_count", "n"), [(7, 25), (1, 3), (2, 3), (7, 10), (57, 100), (5, 19)]
)
def test_min_confidence_is_exact_for_the_confidence_column(con, joint_count, n):
    miner = Miner(con, [["a", "b"]] * joint_count + [["a"]] * (n - joint_count))
    rule, confidence = (("a",), ("b",)), joint_count / n
    assert rule in fetch_rules(miner.rules(min_count=1, min_confidence=confidence))
    assert rule not in fetch_rules(
        miner.rules(min_count=1, min_confidence=math.nextafter(confidence, 1))
    )


def test_min_support_1_is_relative_and_min_count_1_is_absolute(shop):
    assert fetch_itemsets(shop.frequent(min_support=1)) == {("pasta",): 4}
    assert fetch_itemsets(shop.frequent(min_count=1)) == reference.frequent(SHOP, 1)


def test_a_minimum_above_n_makes_every_item_minimal_rare(shop):
    assert fetch_itemsets(shop.minimal_rare(min_count=10**30)) == reference.frequent(SHOP, 1, 1)


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("frequent", {}, "Give min_count.* or min_support"),
        ("frequent", {"min_count": 2, "min_support": 0.5}, "not both"),
        ("frequent", {"min_count": 0}, "at least 1"),
        ("frequent", {"min_count": 0.05}, "Use min_support"),
        ("frequent", {"min_support": 5}, "use min_count"),
        ("frequent", {"min_support": 0}, "above 0"),
        ("frequent", {"min_support": "5%"}, "must be a number"),
        ("frequent", {"min_count": True}, "must be a number"),
        ("frequent", {"min_count": math.nan}, "must be a number"),
        ("frequent", {"min_count": math.inf}, "must be a number"),
        ("frequent", {"min_count": 1, "max_length": 0}, "max_length must be a whole number"),
        ("frequent", {"min_count": 1, "max_patterns": 1.5}, "max_patterns must be a whole number"),
        ("frequent", {"min_count": 1, "into": ""}, "into must be the name"),
        ("perfectly_rare", {"min_count": 1}, "Give max_count"),
        ("perfectly_rare", {"min_count": 2, "max_count": 2}, "maximum is exclusive"),
        ("perfectly_rare", {"min_count": 3, "max_support": 0.5}, "maximum is exclusive"),
        ("rules", {"min_count": 1, "max_count": 2, "max_support": 1}, "not both"),
        ("rules", {"min_count": 1, "min_confidence": 80}, "from 0 to 1"),
        ("rules", {"min_count": 1, "max_consequent": 0}, "at least 1"),
        ("rules", {"min_count": 1, "max_length": 1}, "at least 2"),
    ],
)
def test_invalid_threshold_raises_input_error(shop, task, options, message):
    with pytest.raises(InputError, match=message):
        getattr(shop, task)(**options)


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("frequent", {"min_count": 50}),
        ("minimal_rare", {"min_count": 1}),
        ("minimal_rare", {"min_count": 2}),
        ("perfectly_rare", {"min_count": 1, "max_count": 2}),
        ("perfectly_rare", {"min_count": 6, "max_count": 9}),
        ("rules", {"min_count": 4, "min_confidence": 0}),
        ("rules", {"min_count": 1, "max_count": 2, "min_confidence": 0}),
        ("rules", {"min_count": 1, "min_confidence": 0.9}),
    ],
)
def test_empty_result_logs_a_threshold_that_gives_a_nonempty_result(con, task, options, caplog):
    mine = getattr(Miner(con, [["a", "b"]] * 2 + [["a"]] + [["b"]] * 3), task)
    empty = mine(**options)
    [notice] = empty.run["notices"]
    assert len(empty) == 0
    assert notice in caplog.messages
    name, value = re.search(r"try (\w+)=([\d.]+)", notice).groups()
    assert len(mine(**options | {name: float(value)})) > 0
