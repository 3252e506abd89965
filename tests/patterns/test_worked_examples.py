"""Worked examples from the literature, with their published results."""

import pytest

from raremine_sql import Miner
from tests.support import reference
from tests.support.helpers import SHOP, SHOP_RARE, fetch_itemsets, fetch_rules

SZATHMARY = [list(basket) for basket in ("ABDE", "AC", "ABCE", "BCE", "ABCE")]


def fetch_itemset_strings(result):
    return {"".join(items): count for items, count in fetch_itemsets(result).items()}


def test_shop_itemsets(shop):
    actual = fetch_itemsets(shop.frequent(min_count=2))
    assert (len(actual), actual) == (11, reference.frequent(SHOP, 2))
    assert fetch_itemsets(shop.minimal_rare(min_count=2)) == SHOP_RARE
    assert fetch_itemsets(shop.perfectly_rare(min_count=1, max_count=1.9)) == {("bread",): 1}


def test_szathmary_itemsets(con):
    miner = Miner(con, SZATHMARY)
    actual = fetch_itemsets(miner.frequent(min_count=3))
    assert (len(actual), actual) == (12, reference.frequent(SZATHMARY, 3))
    assert fetch_itemset_strings(miner.minimal_rare(min_count=3)) == {"D": 1, "ABC": 2, "ACE": 2}
    assert fetch_itemset_strings(miner.frequent(min_count=3, keep="maximal")).keys() == {
        "AC",
        "ABE",
        "BCE",
    }
    single_occurrences = dict.fromkeys(["D", "AD", "BD", "DE", "ABD", "ADE", "BDE", "ABDE"], 1)
    assert fetch_itemset_strings(miner.rare(max_count=3)) == single_occurrences | {
        "ABC": 2,
        "ACE": 2,
        "ABCE": 2,
    }


def test_szathmary_rules(con):
    actual = fetch_rules(Miner(con, SZATHMARY).minimal_rare_rules(min_count=3))
    assert {f"{''.join(a)}>{''.join(b)}" for a, b in actual} == {"D>ABE", "ABC>E", "ACE>B"}


def test_kryszkiewicz_negation_basis(con):
    baskets = [
        list(basket) for basket in ("abce", "abcef", "abch", "abe", "acfh", "bef", "h", "af")
    ]
    miner = Miner(con, baskets)
    actual = fetch_itemsets(miner.frequent(min_count=2))
    assert (len(actual), actual) == (26, reference.frequent(baskets, 2))
    patterns = miner.frequent(min_count=2, negate=True).in_order()
    assert len(patterns) == 108
    for items, negated, count in patterns.select("items, negated, support_count").fetchall():
        assert count == reference.count_pattern(baskets, items, negated) >= 2
    assert miner.count(items="a", negated="b") == 2
    assert miner.count(items="a", negated=["b", "c"]) == 1
    basis = miner.negation_basis(min_count=2)
    kinds = basis.relation.aggregate("kind, count(*)").fetchall()
    assert dict(kinds) == {"main": 19, "zero": 11, "infrequent": 1}
    assert basis.relation.filter("kind = 'infrequent'").select("items").fetchall() == [
        (list("cef"),)
    ]
    assert basis.expand().in_order().fetchall() == patterns.fetchall()


def test_lift_below_one(con):
    baskets = [["a", "b"]] * 5 + [["a"]] * 15 + [["b"]] * 25 + [[]] * 55
    result = Miner(con, baskets).rules(min_count=1, min_confidence=0.25)
    [(antecedent, lift)] = result.relation.select("antecedent, lift").fetchall()
    assert (antecedent, lift) == (["a"], pytest.approx(0.83, abs=0.005))
