"""The error bound of `significance`, its hypothesis counts, and its default with `top_k`."""

import math
import random
from fractions import Fraction

import pytest

import raremine_sql
from raremine_sql import Miner
from raremine_sql.tasks import mining
from tests.support import reference
from tests.support.helpers import LONG, SHOP, fetch_rules
from tests.support.random_cases import RandomCase

MIN_COUNTS = [1, 2, 3, 5, 10]
SHUFFLE_COUNT = 6


def create_shuffled_table(con, item_counts, n, seed):
    """Assign each item to random transactions, independently of all other items and of `y`."""
    rng = random.Random(seed)
    baskets = [[] for _ in range(n)]
    for item, count in enumerate(item_counts):
        for index in rng.sample(range(n), count):
            baskets[index].append(item)
    con.execute(
        "CREATE OR REPLACE TABLE shuffled AS "
        "SELECT unnest($1::JSON::INTEGER[][]) AS basket, unnest(range($2)) % 20 = 0 AS y",
        [str(baskets), n],
    )
    return Miner(con, "shuffled", item="basket", label="y")


def count_false_discoveries(con, item_counts, n, mine_patterns):
    """Return the number of shuffles whose result is not empty."""
    miners = (create_shuffled_table(con, item_counts, n, seed) for seed in range(SHUFFLE_COUNT))
    return sum(len(mine_patterns(miner)) > 0 for miner in miners)


@pytest.mark.parametrize("min_count", MIN_COUNTS)
def test_shuffled_groceries_have_no_significant_rule(con, data, min_count):
    """BH lists every rule that Holm or Bonferroni does, so its bound implies theirs."""
    singletons = Miner(con, data / "groceries.csv").frequent(min_count=1, max_length=1)
    item_counts = sorted(singletons.df().support_count)

    def mine_patterns(miner):
        return miner.rules(min_count=min_count, max_length=3, significance=0.05, correction="bh")

    assert count_false_discoveries(con, item_counts, singletons.run["n"], mine_patterns) <= 1


@pytest.mark.parametrize("min_count", MIN_COUNTS)
@pytest.mark.parametrize("task", ["rules", "imperfect", "minimal_rare_rules", "emerging"])
@pytest.mark.integration
def test_sparse_independent_items_have_no_significant_pattern(con, task, min_count):
    item_counts = [1 + 300 // rank for rank in range(1, 400)]

    def mine_patterns(miner, correction="bh"):
        options = {"max_length": 3, "significance": 0.05, "correction": correction}
        if task == "emerging":
            return miner.emerging(target=True, min_count=min_count, min_growth=1, **options)
        if task == "minimal_rare_rules":
            return miner.minimal_rare_rules(min_count=min_count + 1, **options)
        options |= {"min_count": min_count, "min_confidence": 0}
        if task == "imperfect":
            return miner.sporadic_rules(max_count=80, imperfect=True, **options)
        return miner.rules(**options)

    assert count_false_discoveries(con, item_counts, 1000, mine_patterns) <= 1
    if min_count == 1:
        assert (
            len(mine_patterns(create_shuffled_table(con, item_counts, 1000, 0), correction=None))
            > 0
        )


def test_bonferroni_multiplies_by_the_layered_weight(con, data):
    miner = Miner(con, data / "groceries.csv")
    item_count = len(miner.frequent(min_count=10, max_length=1))
    actual = miner.rules(
        min_count=10, measures=["p_value", "adjusted_p_value"], correction="bonferroni"
    ).df()
    weights = [
        2 ** (length - 1) * math.comb(item_count, length) * (2**length - 2)
        for length in actual.length.tolist()
    ]
    expected = (actual.p_value * weights).clip(upper=1).tolist()
    assert min(expected) < 0.05
    assert actual.adjusted_p_value.tolist() == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize(("count", "is_listed"), [(340, False), (700, True)])
def test_a_weight_may_overflow_where_the_p_value_underflows(con, count, is_listed):
    length, n = 680, 1400
    con.execute(
        "CREATE TABLE t AS "
        "SELECT range(CASE WHEN i < $1 THEN $2 ELSE 0 END) AS basket FROM range($3) AS r(i)",
        [count, length, n],
    )
    result = Miner(con, "t", item="basket").minimal_rare_rules(
        min_count=n, significance=0.05, correction="bonferroni"
    )
    weight = 2 ** (length - 1) * (2**length - 2)
    assert weight > 10**400 and math.comb(n, count) > 10**330
    assert (Fraction(weight, math.comb(n, count)) <= 0.05) == bool(len(result)) == is_listed


def test_hypothesis_count_includes_items_absent_from_the_result(con):
    baskets = [[0, 1]] * 9 + [[item] for item in range(2, 30)] * 2
    miner, options = Miner(con, baskets), {"significance": 0.05, "correction": "bonferroni"}
    expected = fetch_rules(miner.rules(min_count=2, **options))
    assert expected
    for itemset_options in ({}, {"min_length": 2}, {"keep": "closed"}, {"top_k": 3}):
        assert (
            fetch_rules(miner.frequent(min_count=2, **itemset_options).rules(**options)) == expected
        )


def test_top_rules_of_groceries_are_significant(con, data):
    miner = Miner(con, data / "groceries.csv")
    top_rules = miner.rules(top_k=5).df()
    assert len(top_rules) == 5
    assert top_rules.adjusted_p_value.max() <= 0.05 and top_rules.support_count.min() > 1
    assert list(top_rules.consequent[0]) == ["bottled beer"]
    untested_rules = miner.rules(top_k=5, significance=None).df()
    assert untested_rules.support_count.tolist() == [1] * 5


def test_top_k_defaults_to_significance_only_without_a_minimum(con):
    miner = Miner(con, [["a", "b"]] * 9 + [["x", "y"]] + [[f"item {i}"] for i in range(2000)])

    def fetch_counts(result):
        return set(result.df().support_count)

    options = {"top_k": 4, "correction": "holm"}
    for result in (
        miner.rules(**options),
        miner.sporadic_rules(max_count=20, **options),
        miner.rare(max_count=20).rules(**options),
    ):
        assert result.run["options"]["significance"] == 0.05
        assert fetch_counts(result) == {9}
    for result in (
        miner.rules(min_count=1, **options),
        miner.rules(significance=None, **options),
        miner.frequent(min_count=1).rules(**options),
    ):
        assert fetch_counts(result) == {1, 9}


@pytest.mark.parametrize("by", ["lift", "support", "confidence", "leverage"])
@pytest.mark.parametrize("correction", ["holm", "bonferroni", "bh", None])
@pytest.mark.integration
def test_top_rules_equal_those_of_an_exhaustive_search(con, by, correction, iteration):
    case = RandomCase(con, by, correction, iteration)
    constraints = case.choose_constraints()
    options = {"min_confidence": 0.5, "correction": correction, **constraints}
    for top_k in (2, 40):
        actual = case.miner.rules(top_k=top_k, by=by, **options)
        expected = case.miner.rules(top_k=top_k, by=by, min_count=1, significance=0.05, **options)
        assert actual.in_order().fetchall() == expected.in_order().fetchall()


@pytest.mark.parametrize("by", ["lift", "support", "confidence"])
def test_skipped_rules_never_lower_an_adjusted_p_value(con, monkeypatch, by):
    monkeypatch.setattr(mining, "_MAX_EXHAUSTIVE_PATTERNS", 1)
    baskets = [[0, 1]] * 4 + [[2, 3, 4]] * 5 + [[5, 6, 7, 8]] * 30 + [[1, 2, 9]] + [[]] * 60
    exhaustive = reference.rules(baskets, 1, significance=0.05)
    actual = fetch_rules(Miner(con, baskets).rules(top_k=3, by=by))
    assert len(actual) == 3
    for rule, row in actual.items():
        assert exhaustive[rule][-1] * (1 - 1e-10) <= row[-1] <= 0.05


@pytest.mark.parametrize("options", [{}, {"significance": None}])
def test_refresh_repeats_the_significance_of_top_k(database, options):
    with raremine_sql.connect(database) as con:
        Miner(con, "sales", **LONG).rules(top_k=3, into="best", **options)
    with raremine_sql.connect(database) as con:
        result = raremine_sql.load(con, "best").refresh()
        assert result.run["options"]["significance"] == options.get("significance", 0.05)
        assert len(result) == (3 if options else 0)
        assert fetch_rules(result) == fetch_rules(Miner(con, SHOP).rules(top_k=3, **options))


def test_significant_minimal_emerging_patterns_refresh_incrementally(con):
    rows = "SELECT [i % 2, 2 + i % 3] AS basket, i % 6 = 0 AS y FROM range(?) AS r(i)"
    con.execute(f"CREATE TABLE t AS {rows}", [120])
    miner = Miner(con, "t", item="basket", label="y")
    options = {"target": True, "min_count": 2, "min_growth": 4, "keep": "minimal"}
    result = miner.emerging(significance=0.05, into="e", **options)
    con.execute(f"INSERT INTO t {rows}", [7])
    assert result.refresh().run["refresh"]["how"] == "incremental"
    expected = miner.emerging(significance=0.05, **options).in_order().fetchall()
    assert result.in_order().fetchall() == expected != []
