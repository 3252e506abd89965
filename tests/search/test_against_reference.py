"""Seeded property tests: every task equals the reference miner."""

import random
import re

import pytest

from raremine_sql import Miner
from raremine_sql.search import pair_partitioning
from tests.support import reference
from tests.support.helpers import (
    fetch_itemsets,
    fetch_rules,
    generate_edge_case_baskets,
    limit_root_width,
)


def assert_tasks_match_reference(con, baskets, rng, min_count, max_length=None):
    if rng.random() < 0.3:
        con.begin()
    miner = Miner(con, baskets)
    limits = {"min_count": min_count, "max_length": max_length}
    assert fetch_itemsets(miner.frequent(**limits)) == reference.frequent(baskets, **limits)
    for include_zero in (False, True):
        options = limits | {"include_zero": include_zero}
        assert fetch_itemsets(miner.minimal_rare(**options)) == reference.minimal_rare(
            baskets, **options
        )
    max_count = min_count + rng.choice([0.5, 1, 3, 8, 30])
    options = limits | {"max_count": max_count}
    assert fetch_itemsets(miner.perfectly_rare(**options)) == reference.perfectly_rare(
        baskets, **options
    )
    if max_length != 1:
        options = limits | {
            "max_count": rng.choice([None, max_count]),
            "min_confidence": rng.choice([0, 0.3, 0.5, 2 / 3, 0.8, 1]),
            "max_consequent": rng.choice([None, None, 1, 2]),
        }
        assert fetch_rules(miner.rules(**options)) == reference.rules(baskets, **options)


@pytest.mark.parametrize("seed", range(80))
@pytest.mark.integration
def test_edge_case_baskets_match_reference(con, seed, monkeypatch):
    rng = random.Random(seed)
    limit_root_width(monkeypatch, rng.choice([0, 2, 3, 63, 63]))
    baskets = generate_edge_case_baskets(rng)
    min_count = rng.randint(1, len(baskets) // 2 + 2)
    assert_tasks_match_reference(con, baskets, rng, min_count, rng.choice([None, None, 1, 2, 3]))


@pytest.mark.parametrize("item_count", [62, 63, 64, 65, 127])
def test_items_beyond_one_word_are_counted_on_lists(con, item_count, strategy_log):
    rng = random.Random(item_count)
    baskets = [rng.sample(range(item_count), item_count // 4) for _ in range(8)]
    baskets += [list(range(start, item_count, 4)) for start in range(4)] * 2
    assert_tasks_match_reference(con, baskets, rng, 2, max_length=3 if item_count < 100 else 2)
    assert f"bit_count={min(item_count, 63)}" in strategy_log.text
    assert ("Level 2: lists" in strategy_log.messages) == (item_count > 63)


@pytest.mark.parametrize("child_count", [62, 63, 64, 65])
@pytest.mark.integration
def test_children_of_first_item_at_word_boundaries(con, child_count):
    """The rarest item co-occurs with `child_count` items, and level 2 uses lists."""
    rng = random.Random(child_count)
    other_items = list(range(1, child_count + 1))
    baskets = [[0, *other_items[start::3]] for start in range(3)] * 2
    baskets += [[0, *rng.sample(other_items, child_count // 3)] for _ in range(2)]
    baskets += [[item] for item in other_items] * 9
    assert_tasks_match_reference(con, baskets, rng, 2, max_length=3)


@pytest.mark.parametrize("seed", range(3))
def test_lists_beyond_level_two(con, seed, strategy_log):
    rng = random.Random(seed)
    shared_items = [1000, 1001]
    baskets = [shared_items + rng.sample(range(90), 2) for _ in range(90)]
    baskets += [[*shared_items, item] for item in range(90)] * 2 + [
        [item] for item in range(90)
    ] * 310
    baskets += [*rng.sample(baskets[:90], 30), [1000], [1001]]
    Miner(con, baskets).frequent(min_count=2)
    assert re.findall(r"Level (\d+): lists", strategy_log.text) == ["2", "3", "4"]
    assert_tasks_match_reference(con, baskets, rng, 2)


@pytest.mark.parametrize("seed", range(6))
def test_sparse_skewed_baskets_match_reference(con, seed):
    rng = random.Random(seed)
    weights = [1 / (rank + 3) for rank in range(500)]
    baskets = [rng.choices(range(500), weights, k=rng.randint(0, 8)) for _ in range(700)]
    assert_tasks_match_reference(con, baskets, rng, rng.randint(2, 4))


@pytest.mark.parametrize("seed", range(12))
def test_perfect_hash_aggregate_matches_reference(con, seed, monkeypatch, strategy_log):
    """With the default thresholds, only large tables use it."""
    limit_root_width(monkeypatch, 0)
    monkeypatch.setattr(pair_partitioning, "_MIN_CANDIDATE_COUNT", 0)
    monkeypatch.setattr(pair_partitioning, "_MIN_PAIRS_PER_CANDIDATE", 0)
    rng = random.Random(seed)
    baskets = [*generate_edge_case_baskets(rng), *[[0, 1, 2]] * 2]
    assert_tasks_match_reference(con, baskets, rng, 2)
    assert "perfect hash aggregate" in strategy_log.text


@pytest.mark.parametrize("duplicate_count", [1, 90])
def test_duplicate_items_are_counted_once(con, duplicate_count):
    rng = random.Random(duplicate_count)
    baskets = [rng.sample(range(12), 4) for _ in range(100)] + [[*range(200), 199]]
    baskets = [basket + basket[:1] * (i < duplicate_count) for i, basket in enumerate(baskets)] * 2
    result = Miner(con, baskets).frequent(min_count=3, max_length=2)
    assert fetch_itemsets(result) == reference.frequent(baskets, 3, max_length=2)
