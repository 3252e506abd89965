"""`top_k` returns the first rows of the sorted exhaustive result."""

import pytest

from tests.support import reference
from tests.support.helpers import fetch_itemsets
from tests.support.random_cases import (
    KEEPS,
    RandomCase,
    filter_by_constraints,
)


@pytest.mark.parametrize(
    "by", ["support", "confidence", "lift", "conviction", "improvement", "p_value"]
)
@pytest.mark.parametrize("thresholds", [{}, {"min_count": 2}])
def test_top_rules_are_the_first_in_ranking_order(con, by, thresholds, iteration):
    case = RandomCase(con, by, iteration)
    top_k, options = case.rng.choice([1, 5, 40]), {"min_confidence": 0.5, "max_consequent": 2}
    all_rules = case.miner.rules(min_count=thresholds.get("min_count", 1), measures=[by], **options)
    rows = all_rules.relation.select(
        by, "length", "support_count", "antecedent", "consequent"
    ).fetchall()
    rows.sort(key=lambda row: (row[0] if by == "p_value" else -row[0], row[1], -row[2], *row[3:]))
    top_rules = case.miner.rules(top_k=top_k, by=by, significance=None, **thresholds, **options)
    for ranked in (top_rules.relation.order("id"), top_rules.in_order()):
        assert ranked.select("antecedent, consequent").fetchall() == [
            row[3:] for row in rows[:top_k]
        ]


@pytest.mark.parametrize("keep", KEEPS)
@pytest.mark.parametrize("task", ["frequent", "rare", "rare_item", "perfectly_rare"])
def test_top_itemsets_need_no_minimum(con, task, keep, iteration):
    case = RandomCase(con, task, keep, iteration)
    thresholds = {} if task == "frequent" else {"max_count": case.max_count}
    constraints = case.choose_constraints()
    condensed = reference.condense_itemsets(
        case.baskets, getattr(reference, task)(case.baskets, min_count=1, **thresholds), keep
    )
    family = filter_by_constraints(condensed, constraints)
    top_itemsets = sorted(family, key=lambda items: (-condensed[items], len(items), items))[:6]
    result = getattr(case.miner, task)(top_k=6, keep=keep, **thresholds, **constraints)
    assert fetch_itemsets(result) == {items: condensed[items] for items in top_itemsets}
