"""Property tests: each family equals the reference under each constraint and `keep`."""

import random

import pytest

from raremine_sql import Miner
from raremine_sql.patterns import planner
from tests.support import reference
from tests.support.helpers import fetch_itemsets
from tests.support.random_cases import (
    FAMILIES,
    KEEP_PARAMETERS,
    KEEPS,
    RandomCase,
    filter_by_constraints,
)

pytestmark = pytest.mark.usefixtures("random_strategies")


@pytest.mark.parametrize("keep", KEEP_PARAMETERS)
@pytest.mark.parametrize("name", FAMILIES)
def test_itemsets_equal_reference(con, name, keep, iteration):
    case = RandomCase(con, name, keep, iteration)
    mine, family = case.generate_family(name)
    condensed = reference.condense_itemsets(case.baskets, family, keep)
    for constraints in case.generate_constraint_sets():
        expected = filter_by_constraints(condensed, constraints)
        assert fetch_itemsets(mine(keep=keep, **constraints)) == expected, constraints


@pytest.mark.parametrize("keep", ["closed", "maximal"])
@pytest.mark.parametrize("name", ["frequent", "perfectly_rare", "rare", "rare_item"])
@pytest.mark.integration
def test_condensation_with_overflow_items_equals_reference(con, name, keep, iteration, monkeypatch):
    monkeypatch.setattr(planner, "has_overflow_items", lambda _: True)
    test_itemsets_equal_reference(con, name, keep, iteration)


@pytest.mark.parametrize("keep", KEEPS)
def test_sparse_baskets_with_list_projections_equal_reference(con, keep, iteration):
    rng = random.Random(iteration)
    weights = [1 / (rank + 3) for rank in range(400)]
    baskets = [rng.choices(range(400), weights, k=rng.randint(0, 6)) for _ in range(400)]
    family = reference.condense_itemsets(baskets, reference.rare_item(baskets, 2, 12), keep)
    miner = Miner(con, baskets)
    for constraints in ({}, {"containing": [0]}, {"containing": [0, 1], "any_of": [2, 3, 4, 5]}):
        result = miner.rare_item(min_count=2, max_count=12, keep=keep, **constraints)
        assert fetch_itemsets(result) == filter_by_constraints(family, constraints)


@pytest.mark.parametrize(
    ("name", "compute_measure"),
    [("bond", reference.compute_bond), ("all_confidence", reference.compute_all_confidence)],
)
def test_correlated_itemsets_have_a_measure_column(con, name, compute_measure, iteration):
    case = RandomCase(con, name, iteration)
    result = case.miner.correlated(**{f"min_{name}": 0.05})
    rows = result.relation.select("items", "support_count", name).fetchall()
    assert rows
    for items, count, value in rows:
        assert value == compute_measure(case.baskets, items, count)


@pytest.mark.parametrize(
    ("a_count", "b_count", "min_count"), [(250, 250, 82), (250, 500, 147), (500, 500, 275)]
)
def test_max_chance_implies_a_minimum_joint_count(con, a_count, b_count, min_count):
    def mine_pairs(count):
        baskets = [["a", "b"]] * count + [["a"]] * (a_count - count) + [["b"]] * (b_count - count)
        miner = Miner(con, baskets + [[]] * (1000 - len(baskets)))
        return fetch_itemsets(miner.perfectly_rare(max_count=1000, max_chance=0.001, min_length=2))

    assert mine_pairs(min_count - 1) == {}
    assert mine_pairs(min_count) == {("a", "b"): min_count}
