"""Negation equals the reference on baskets that contain each negated item explicitly."""

import ast
import random
import re
from functools import partial

import pandas
import pytest

from raremine_sql import InputError, Miner, TooManyPatterns
from tests.support import reference
from tests.support.helpers import (
    add_complements,
    fetch_itemsets,
    fetch_rules,
)
from tests.support.random_cases import (
    KEEP_PARAMETERS,
    NegatedRandomCase,
    assert_same_rules,
    decode_negated_items,
    filter_by_constraints,
    is_negated,
    merge_options,
)


@pytest.mark.parametrize("keep", KEEP_PARAMETERS)
@pytest.mark.parametrize(
    "name", ["frequent", "minimal_rare", "perfectly_rare", "significant", "rare"]
)
def test_itemsets_equal_reference(con, monkeypatch, name, keep, iteration):
    case = NegatedRandomCase(con, monkeypatch, name, keep, iteration)
    mine, family = case.generate_family(name)
    if mine.keywords.get("include_zero"):
        family |= dict.fromkeys(case.list_zero_support_singletons(), 0)
    condensed = reference.condense_itemsets(case.baskets, case.filter_itemsets(family), keep)
    for constraints in case.generate_constraint_sets():
        expected = filter_by_constraints(condensed, constraints)
        result = mine(keep=keep, **case.negation_options, **decode_negated_items(constraints))
        assert fetch_itemsets(result) == expected, (case.negation_options, constraints)


@pytest.mark.parametrize("seed", range(4))
def test_rules_equal_reference(con, monkeypatch, seed, iteration):
    case = NegatedRandomCase(con, monkeypatch, seed, iteration)
    thresholds = {"min_count": case.min_count + 1, "max_count": case.max_count + 1}
    candidates = reference.list_splits(
        case.filter_itemsets(reference.rare(case.baskets, **thresholds))
    )
    itemsets = case.miner.rare(**thresholds, **case.negation_options)
    for constraints in case.generate_constraint_sets():
        options = merge_options(constraints, case.generate_rule_options())
        hypotheses = ()
        if "significance" in options:
            all_itemsets = dict.fromkeys(
                reference.list_all_itemsets(case.baskets, thresholds["min_count"])
            )
            hypotheses = reference.list_splits(case.filter_itemsets(all_itemsets))
        expected = reference.filter_rules(case.baskets, candidates, hypotheses, **options)
        mine = case.rng.choice(
            [
                itemsets.rules,
                *[partial(case.miner.rules, **thresholds, **case.negation_options)] * 2,
            ]
        )
        assert_same_rules(mine(**decode_negated_items(options)), expected)


@pytest.mark.parametrize("max_negated", [1, 2, None])
@pytest.mark.parametrize("probability_range", [(0.002, 0.05), (0.2, 0.7)], ids=["sparse", "dense"])
def test_more_items_than_bits_in_a_word(con, probability_range, max_negated):
    rng = random.Random(0)
    probabilities = [rng.uniform(*probability_range) for _ in range(70)]
    baskets = [
        [item for item in range(70) if rng.random() < probabilities[item]] for _ in range(60)
    ]
    items = sorted({item for basket in baskets for item in basket})
    thresholds = {"min_count": 2 if probability_range[0] < 0.1 else 25, "max_length": 3}
    family = reference.frequent(add_complements(baskets, items[:30]), **thresholds)
    expected = {
        itemset: count
        for itemset, count in family.items()
        if sum(map(is_negated, itemset)) <= (max_negated or 3)
    }
    result = Miner(con, baskets).frequent(negate=items[:30], max_negated=max_negated, **thresholds)
    assert fetch_itemsets(result) == expected


def test_top_k_needs_no_minimum(con):
    baskets = [[1, 2], [1], [1, 3], [2], []]
    family = reference.frequent(add_complements(baskets, [1, 2, 3]), 3)
    assert fetch_itemsets(Miner(con, baskets).frequent(top_k=len(family), negate=True)) == family


def test_downward_closed_result_derives_rules_without_its_source(con):
    con.execute("CREATE TABLE t AS FROM (VALUES ([1, 2]), ([1]), ([1, 3]), ([2]), ([])) v(items)")
    miner = Miner(con, "t")
    itemsets, expected = (
        miner.frequent(min_count=2, negate=True),
        miner.rules(min_count=2, negate=True),
    )
    con.execute("DROP TABLE t")
    assert fetch_rules(itemsets.rules()) == fetch_rules(expected) != {}


@pytest.mark.parametrize("options", [{"negate": []}, {"negate": True, "max_negated": 0}])
def test_negated_column_exists_when_nothing_is_negated(shop, options):
    result = shop.frequent(min_count=2, **options)
    assert result.relation.select("negated").fetchall() == [([],)] * 11


def test_a_null_cell_excludes_every_value_of_its_column(con):
    miner = Miner(con, pandas.DataFrame({"colour": ["red", "blue", None]}))
    result = miner.frequent(min_count=1, negate=True, min_length=2).relation.filter(
        "len(items) = 0"
    )
    assert result.select("negated, support_count").fetchall() == [
        (["colour=blue", "colour=red"], 1)
    ]


def test_a_source_item_takes_precedence_over_a_same_named_negation(con):
    miner = Miner(con, [["not a"], ["a"], []])
    result = miner.frequent(min_count=1, negate=True, containing="not a", max_length=1)
    assert result.relation.select("items, negated").fetchall() == [(["not a"], [])]


def test_views_flag_negated_items(con, shop):
    shop.rules(min_count=3, negate="bread", consequent="not bread", min_confidence=0.5, into="r")
    assert con.sql("SELECT side, item, is_negated FROM r_items ORDER BY ALL").fetchall() == [
        ("antecedent", "pasta", False),
        ("consequent", "bread", True),
    ]
    assert con.sql("SELECT consequent, consequent_negated FROM r_flat").fetchall() == [
        ("", "bread")
    ]


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("frequent", {"max_negated": 1}, "Add negate=True"),
        ("frequent", {"negate": ["kake"]}, "negate= names. The nearest are 'cake'"),
        ("frequent", {"negate": "cake", "containing": "not lemon"}, "no item 'not lemon'"),
        ("frequent", {"negate": True, "max_negated": -1}, "at least 0"),
        ("minimal_rare_rules", {"negate": True}, "takes no negate=. It applies to frequent"),
        ("negation_basis", {"containing": "cake"}, "negation_basis takes no containing="),
    ],
)
def test_invalid_options_raise_input_error(shop, task, options, message):
    with pytest.raises(InputError, match=message):
        getattr(shop, task)(min_count=1, **options)


@pytest.mark.parametrize("task", ["frequent", "minimal_rare"])
@pytest.mark.parametrize("seed", range(3))
def test_suggested_options_stay_within_max_patterns(con, task, seed):
    rng = random.Random(seed)
    baskets = [rng.sample(range(40), rng.randint(0, 3)) for _ in range(300)]
    mine = partial(getattr(Miner(con, baskets), task), min_count=5 + seed, max_patterns=8000)
    with pytest.raises(TooManyPatterns) as error:
        mine(negate=True)
    max_negated, items = re.search(
        r"max_negated=(\d+) or negate=(\[.*?\])", str(error.value)
    ).groups()
    for options in (
        {"negate": True, "max_negated": int(max_negated)},
        {"negate": ast.literal_eval(items)},
    ):
        rows = mine(**options).in_order().select("items, negated, support_count").fetchall()
        for *pattern, count in (rows[0], rows[-1]):
            assert count == reference.count_pattern(baskets, *pattern)


def test_negating_all_retail_items_raises_with_suggestions(con, data):
    with pytest.raises(TooManyPatterns, match=r"max_negated=1 or negate=\[39, 48, 38"):
        Miner(con, data / "retail.dat").frequent(min_count=440, negate=True)
