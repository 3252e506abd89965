import random
import re
from ast import literal_eval
from itertools import combinations

import pytest

from raremine_sql import Miner, TooManyPatterns
from raremine_sql.backends import create_backend
from raremine_sql.search import PatternLimit, search_limit
from tests.support import reference
from tests.support.helpers import fetch_itemsets, fetch_rules, snapshot_database


def test_materialization_stops_one_row_above_the_limit(con):
    context = {"step": "level 3", "level": 3, "get_hint": lambda: "Lower max_length."}
    with create_backend(con) as backend:
        limit = PatternLimit(backend, max_patterns=10)
        limit.reserve_patterns(4)
        assert (limit.get_row_limit(6), limit.get_row_limit(7)) == (None, 7)
        table = limit.materialize_within_limit("rows", "FROM range(6)", **context)
        assert backend.execute(table.query) == [(i,) for i in range(6)]
        with pytest.raises(TooManyPatterns, match=r"level 3.*Lower max_length") as error:
            limit.materialize_within_limit("rows", "FROM range(1000)", **context)
    assert (error.value.level, error.value.patterns) == (3, 11)


@pytest.mark.parametrize(
    ("task", "options", "max_length"),
    [("frequent", {}, 9), ("rules", {}, 5), ("perfectly_rare", {"max_count": 2}, 9)],
)
def test_long_basket_exceeds_lower_bound_before_level_two(con, task, options, max_length):
    snapshot = snapshot_database(con)
    with pytest.raises(
        TooManyPatterns, match=rf"level 2.*268,435,455.*max_length={max_length}"
    ) as error:
        getattr(Miner(con, [list(range(28))]), task)(min_count=1, **options)
    assert (error.value.level, error.value.patterns) == (2, 2**28 - 1)
    assert snapshot_database(con) == snapshot


def test_long_basket_is_mined_if_result_is_small(con):
    miner = Miner(con, [list(range(28))])
    singletons = {(item,): 1 for item in range(28)}
    pairs = dict.fromkeys(combinations(range(28), 2), 1)
    assert fetch_itemsets(miner.frequent(min_count=1, max_length=2)) == singletons | pairs
    assert fetch_itemsets(miner.minimal_rare(min_count=1, include_zero=True)) == {}
    assert fetch_itemsets(miner.minimal_rare(min_count=2)) == singletons


@pytest.mark.parametrize(
    ("task", "copy_count", "min_pattern_count"),
    [("frequent", 2, 10**100), ("minimal_rare", 1, 49_995_000)],
)
def test_huge_basket_fails_before_pairs_are_counted(con, task, copy_count, min_pattern_count):
    baskets = [list(range(10_000))] * copy_count + [[item] for item in range(10_000)]
    with pytest.raises(TooManyPatterns) as error:
        getattr(Miner(con, baskets), task)(min_count=2)
    assert error.value.level == 2
    assert error.value.patterns >= min_pattern_count


def test_max_patterns_is_inclusive(con):
    baskets = [list(range(8))]
    miner = Miner(con, baskets)
    result = miner.frequent(min_count=1, max_patterns=255)
    assert fetch_itemsets(result) == reference.frequent(baskets, 1)
    with pytest.raises(TooManyPatterns):
        miner.frequent(min_count=1, max_patterns=254)


@pytest.mark.parametrize("seed", range(24))
def test_suggested_limits_stay_within_max_patterns(con, seed):
    rng = random.Random(seed)
    item_count, max_length = rng.choice([(14, 9), (200, 6)])
    baskets = [rng.sample(range(item_count), rng.randint(1, max_length)) for _ in range(200)]
    task = rng.choice(["frequent", "minimal_rare"])
    initial_options = {"min_count": rng.randint(2, 3)}
    max_patterns = rng.choice([220, 500, 1500, 5000])
    mine_itemsets = getattr(Miner(con, baskets), task)
    try:
        runs = [(initial_options, mine_itemsets(**initial_options, max_patterns=max_patterns))]
    except TooManyPatterns as error:
        runs = []
        for name, value in re.findall(r"(max_length|min_count)=(\d+)", str(error)):
            options = initial_options | {name: int(value)}
            runs.append((options, mine_itemsets(**options, max_patterns=max_patterns)))
    assert runs
    for options, result in runs:
        assert fetch_itemsets(result) == getattr(reference, task)(baskets, **options)


def test_rules_count_toward_max_patterns(con):
    baskets = [list(range(10))]
    miner = Miner(con, baskets)
    with pytest.raises(TooManyPatterns, match=r"level 3 of the rules.*max_consequent=2 would fit"):
        miner.rules(min_count=1, max_patterns=20_000)
    options = {"min_count": 1, "min_confidence": 1, "max_consequent": 2}
    result = miner.rules(**options, max_patterns=20_000)
    assert len(result) == 5110 + 11_475
    assert fetch_rules(result) == reference.rules(baskets, **options)


def run_suggestions(mine, options, error):
    """Return the result of each `option=value` that `error` suggests."""
    suggestions = re.findall(r'(\w+)=(\d+|"\w+"|\[.*?\])', str(error))
    return {name: mine(**options | {name: literal_eval(value)}) for name, value in suggestions}


@pytest.fixture
def dense_miner(con):
    rng = random.Random(0)
    return Miner(con, [rng.sample(range(30), 22) for _ in range(100)])


@pytest.mark.parametrize("task", ["minimal_rare", "correlated"])
def test_estimate_refuses_a_search_far_past_the_limit(dense_miner, task, monkeypatch):
    monkeypatch.setattr(search_limit, "_MIN_COSTLY_ROW_COUNT", 0)
    options = {"min_count": 3} if task == "minimal_rare" else {"min_bond": 0.05}
    options |= {"max_patterns": 100_000}
    with pytest.raises(TooManyPatterns, match="by an estimate") as error:
        getattr(dense_miner, task)(**options)
    assert error.value.patterns >= 200_000
    assert run_suggestions(getattr(dense_miner, task), options, error.value).keys() == {
        "max_length",
        "min_count",
    }


def test_estimate_does_not_refuse_a_search_within_the_limit(dense_miner, monkeypatch):
    expected_count = len(dense_miner.frequent(min_count=25))
    monkeypatch.setattr(search_limit, "_MIN_COSTLY_ROW_COUNT", 0)
    assert (
        len(dense_miner.frequent(min_count=25, max_patterns=4 * expected_count)) == expected_count
    )


def test_suggested_minimum_is_near_the_lowest_that_fits(dense_miner):
    options = {"min_count": 3, "max_patterns": 200_000}
    with pytest.raises(TooManyPatterns) as error:
        dense_miner.frequent(**options)
    assert len(run_suggestions(dense_miner.frequent, options, error.value)["min_count"]) > 20_000


@pytest.mark.parametrize(
    ("task", "options", "expected_names"),
    [
        ("rare", {"max_count": 3}, {"max_length"}),
        ("rules", {"min_count": 20, "negate": True}, {"max_length", "min_count"}),
        ("frequent", {"min_count": 3, "min_length": 8}, {"min_count"}),
    ],
)
def test_suggestions_are_valid_with_the_other_options(dense_miner, task, options, expected_names):
    options = options | {"max_patterns": 20_000}
    with pytest.raises(TooManyPatterns) as error:
        getattr(dense_miner, task)(**options)
    results = run_suggestions(getattr(dense_miner, task), options, error.value)
    assert results.keys() == expected_names
