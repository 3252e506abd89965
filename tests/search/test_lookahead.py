"""Look-ahead pruning does not change the itemsets that a search finds."""

import random
import re

import pytest

from raremine_sql import Miner, TooManyPatterns
from raremine_sql.incremental import counters
from raremine_sql.search import bitmask_level
from tests.support import reference
from tests.support.helpers import fetch_itemsets, fetch_rules, limit_root_width


@pytest.fixture(autouse=True)
def prune_narrow_roots(monkeypatch):
    """By default, only roots with many children are pruned."""
    monkeypatch.setattr(bitmask_level, "_MIN_LOOKAHEAD_BIT_COUNT", 0)


def generate_dense_baskets(rng):
    supports = [rng.uniform(0.4, 0.95) for _ in range(9)]
    baskets = [
        [i for i, support in enumerate(supports) if rng.random() < support] for _ in range(50)
    ]
    return [[*basket, 9] if 0 in basket else basket for basket in baskets] + [[10], [0, 10]]


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.integration
def test_minimal_rare_itemsets_and_rules_match_reference(con, seed, monkeypatch, iteration):
    rng = random.Random(seed + 100 * iteration)
    limit_root_width(monkeypatch, rng.choice([3, 6, 63]))
    baskets, min_count = generate_dense_baskets(rng), rng.randint(2, 14)
    miner = Miner(con, baskets)
    for options in ({}, {"include_zero": True}, {"max_length": 4}):
        result = miner.minimal_rare(min_count=min_count, **options)
        assert fetch_itemsets(result) == reference.minimal_rare(baskets, min_count, **options)
    expected = reference.minimal_rare(baskets, min_count)
    result = miner.minimal_rare(min_count=min_count, excluding=3)
    assert fetch_itemsets(result) == {
        items: count for items, count in expected.items() if 3 not in items
    }
    result = miner.minimal_rare_rules(min_count=min_count)
    assert {antecedent for antecedent, _ in fetch_rules(result)} == {
        items
        for items in expected
        if set.intersection(*({*basket} for basket in baskets if {*items} <= {*basket})) != {*items}
    }


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.integration
def test_maximal_itemsets_match_reference(con, seed, monkeypatch, iteration):
    rng = random.Random(seed + 100 * iteration)
    limit_root_width(monkeypatch, rng.choice([3, 6, 63]))
    baskets, min_count = generate_dense_baskets(rng), rng.randint(1, 14)
    for task, limits in [
        ("frequent", {"min_count": min_count}),
        ("rare", {"min_count": min_count, "max_count": min_count + 2}),
        ("perfectly_rare", {"min_count": min_count, "max_count": 42}),
    ]:
        maximal_itemsets = reference.condense_itemsets(
            baskets, getattr(reference, task)(baskets, **limits), "maximal"
        )
        for constraints in (
            {},
            rng.choice([{"max_length": 3}, {"excluding": [3]}, {"min_length": 4}]),
        ):
            result = getattr(Miner(con, baskets), task)(keep="maximal", **limits, **constraints)
            assert fetch_itemsets(result) == {
                items: count
                for items, count in maximal_itemsets.items()
                if reference.satisfies_constraints(items, **constraints)
            }


def test_descendants_of_a_complete_node_are_not_counted(con):
    """Each item is missing from one basket, so all 2^30 itemsets are frequent generators."""
    baskets = [[item for item in range(30) if item != missing] for missing in range(33)]
    miner = Miner(con, baskets)
    assert fetch_itemsets(miner.minimal_rare(min_count=3)) == {}
    assert fetch_itemsets(miner.frequent(min_count=3, keep="maximal")) == {tuple(range(30)): 3}


def test_limits_suggested_after_pruning_stay_within_max_patterns(con):
    rng = random.Random(2)
    baskets = [rng.sample(range(12), 9) for _ in range(60)]
    miner = Miner(con, baskets)
    with pytest.raises(TooManyPatterns, match="min_count=") as error:
        miner.minimal_rare(min_count=8, max_patterns=900)
    for name, value in re.findall(r"(\w+)=(\d+)", str(error.value)):
        options = {"min_count": 8, name: int(value)}
        result = miner.minimal_rare(**options, max_patterns=900)
        assert fetch_itemsets(result) == reference.minimal_rare(baskets, **options)


def test_pruned_result_is_refreshed_fully_then_incrementally(con, monkeypatch):
    """Look-ahead starts when the candidates no longer fit in the cache."""
    monkeypatch.setattr(counters, "_MIN_FIRST_RUN_ROW_BUDGET", 0)
    baskets = generate_dense_baskets(random.Random(1))
    con.execute("CREATE TABLE baskets AS SELECT unnest($1) AS items", [baskets])
    result, refresh_modes = Miner(con, "baskets").minimal_rare(min_count=6, into="rare"), []
    for basket in ([1, 2, 3, 4], [0, 5, 10]):
        con.execute("INSERT INTO baskets VALUES ($1)", [basket])
        baskets.append(basket)
        refresh_modes.append(result.refresh().run["refresh"]["how"])
        assert fetch_itemsets(result) == reference.minimal_rare(baskets, 6)
    assert refresh_modes == ["mined again", "incremental"]
