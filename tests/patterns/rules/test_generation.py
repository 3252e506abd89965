"""Property tests: the rules of each task equal the reference under random options."""

import math
import random
from functools import partial

import pytest

from raremine_sql import Miner
from tests.support import reference
from tests.support.helpers import fetch_itemsets
from tests.support.random_cases import (
    FAMILIES,
    KEEPS,
    RandomCase,
    assert_same_rules,
    merge_options,
)

pytestmark = pytest.mark.usefixtures("random_strategies")


def split_family(mine_itemsets):
    """Turn a reference function that returns itemsets into one that returns their splits."""
    return lambda baskets, **thresholds: reference.list_splits(mine_itemsets(baskets, **thresholds))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "name",
    [
        "rules",
        "rare",
        "sporadic",
        "significant",
        "imperfect",
        "imperfect significant",
        "minimal rare",
    ],
)
def test_rules_equal_reference(con, name, seed, iteration):
    case = RandomCase(con, name, seed, iteration)
    miner, baskets = case.miner, case.baskets
    thresholds = {"min_count": case.min_count, "max_count": case.max_count}
    if name.endswith("significant"):
        thresholds = {"max_count": case.max_count, "max_chance": 0.2}
    list_hypotheses = split_family(reference.list_all_itemsets)
    if name == "rules":
        mine, list_candidates = miner.rules, split_family(reference.frequent)
        thresholds = {"min_count": case.min_count}
    elif name == "rare":
        mine, list_candidates = miner.rules, split_family(reference.rare)
    elif name == "minimal rare":
        mine, list_candidates = miner.minimal_rare_rules, reference.list_minimal_rare_splits
        thresholds = {"min_count": 3 * case.min_count}
    elif name.startswith("imperfect"):
        mine = partial(miner.sporadic_rules, imperfect=True)
        list_candidates = reference.list_imperfect_splits
        list_hypotheses = partial(reference.list_imperfect_hypotheses, max_count=case.max_count)
    else:
        oracle = (
            reference.perfectly_rare if name == "sporadic" else reference.mine_significant_itemsets
        )
        mine, list_candidates = miner.sporadic_rules, split_family(oracle)
        list_hypotheses = partial(list_hypotheses, max_count=case.max_count)
    candidates = list_candidates(baskets, **thresholds)
    min_item_count = 1 if name == "minimal rare" else thresholds.get("min_count", 1)
    hypotheses = list_hypotheses(baskets, min_count=min_item_count)
    for constraints in case.generate_constraint_sets():
        options = merge_options(constraints, case.generate_rule_options())
        expected = reference.filter_rules(baskets, candidates, hypotheses, **options)
        assert_same_rules(mine(**thresholds, **options), expected)


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.integration
def test_rules_of_an_itemset_result_equal_reference(con, name, iteration):
    case = RandomCase(con, "rules of", name, iteration)
    mine, _ = case.generate_family(name)
    thresholds = mine.keywords
    min_item_count = 1 if name == "minimal_rare" else thresholds.get("min_count", 1)
    min_item_count = min([min_item_count, *thresholds.get("item_counts", {}).values()])
    max_item_count = case.max_count if name in ("perfectly_rare", "significant") else math.inf
    for keep in (None, case.rng.choice(KEEPS[1:])):
        itemset_constraints = case.rng.choice([{}, *case.generate_constraint_sets()])
        result = mine(keep=keep, **itemset_constraints)
        candidates = reference.list_splits(fetch_itemsets(result))
        for constraints in ({}, case.choose_constraints()):
            options = merge_options(constraints, case.generate_rule_options())
            hypotheses = ()
            if "significance" in options:
                # Of two any_of lists, only the second narrows the hypotheses.
                hypothesis_constraints = (
                    itemset_constraints | {"any_of": None}
                    if "any_of" in options
                    else itemset_constraints
                )
                itemsets = reference.list_all_itemsets(case.baskets, min_item_count, max_item_count)
                hypotheses = reference.list_splits(
                    items
                    for items in itemsets
                    if reference.satisfies_constraints(items, **hypothesis_constraints)
                )
            expected = reference.filter_rules(case.baskets, candidates, hypotheses, **options)
            assert_same_rules(result.rules(**options), expected)


def test_minimal_rare_rules_with_long_consequents_equal_reference(con, iteration):
    rng = random.Random(iteration)
    baskets = [[item for item in range(12) if rng.random() < 0.8] for _ in range(130)]
    baskets = [
        [*basket, 20 + index] if index < 6 else basket for index, basket in enumerate(baskets)
    ]
    options = {"min_improvement": -1}
    expected = reference.filter_rules(
        baskets, reference.list_minimal_rare_splits(baskets, 7), **options
    )
    assert max(len(consequent) for _, consequent in expected) > 8
    assert_same_rules(Miner(con, baskets).minimal_rare_rules(min_count=7, **options), expected)
