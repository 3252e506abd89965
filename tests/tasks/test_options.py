"""Invalid and conflicting options, and the notices of empty results."""

import re

import pytest

from raremine_sql import InputError, Miner
from tests.support.helpers import fetch_itemsets, snapshot_database

MIN, RANGE = {"min_count": 1}, {"min_count": 1, "max_count": 3}


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("perfectly_rare", RANGE | {"max_chance": 0.01}, "replaces the minimum"),
        ("sporadic_rules", RANGE | {"max_chance": 0.01}, "replaces the minimum"),
        ("sporadic_rules", {"max_count": 3, "max_chance": 0}, "probability above 0"),
        ("correlated", {}, "Give min_bond= or min_all_confidence="),
        ("correlated", {"min_bond": 0.5, "min_all_confidence": 0.5}, "not both"),
        ("correlated", {"min_bond": 0.5, "max_length": 1}, "at least 2 for correlated, got 1"),
        ("multiple_supports", MIN, "Give beta= or item_counts="),
        ("multiple_supports", MIN | {"beta": 0.5, "item_counts": {"cake": 1}}, "not both"),
        ("multiple_supports", MIN | {"item_counts": {"kake": 1}}, "nearest are 'cake'"),
        ("rare", MIN, "Give max_count"),
        ("frequent", MIN | {"min_length": 3, "max_length": 2}, "at least 3 for min_length=3"),
        (
            "frequent",
            MIN | {"containing": ["cake", "lemon"], "max_length": 1},
            "at least 2 for the items of containing=",
        ),
        (
            "frequent",
            MIN | {"containing": "cake", "excluding": "cake"},
            "both containing= and excluding=",
        ),
        ("frequent", MIN | {"any_of": "cake", "excluding": "cake"}, "not in excluding="),
        ("frequent", MIN | {"any_of": []}, "at least one item"),
        ("frequent", MIN | {"containing": "lemons"}, "no item 'lemons'.*nearest are 'lemon'"),
        ("frequent", MIN | {"excluding": [["cake"]]}, "an item or a list of items"),
        ("frequent", MIN | {"keep": "open"}, "one of closed, maximal, generators"),
        ("frequent", MIN | {"min_lift": 2}, "applies to rules"),
        ("frequent", MIN | {"max_lenght": 2}, "Did you mean 'max_length'"),
        ("frequent", MIN | {"by": "support"}, "needs top_k="),
        ("frequent", {"top_k": 3, "by": "lift"}, "by must be one of support"),
        ("rules", MIN | {"keep": "closed"}, "rules takes no keep="),
        ("rules", MIN | {"max_length": 1}, "at least 2 for rules, got 1"),
        ("rules", MIN | {"consequent": "cake", "excluding": "cake"}, "not in excluding="),
        ("rules", MIN | {"consequent": "caek"}, "nearest are 'cake'"),
        ("rules", MIN | {"correction": "bh"}, "requires a significance test"),
        ("rules", MIN | {"significance": 5}, "probability above 0 and at most 1"),
        ("rules", MIN | {"measures": ["jacard"]}, "Did you mean 'jaccard'"),
        ("rules", {"top_k": 0}, "at least 1"),
        ("frequent", MIN | {"measures": "suprise"}, "Did you mean 'surprise'"),
        ("frequent", MIN | {"stratify": "receipt"}, "Add measures="),
        ("rules", MIN | {"stratify": "receipt"}, "Add significance="),
        ("rules", {"top_k": 3, "stratify": "receipt"}, "needs a minimum"),
        ("find_surprises", {"stratify": "reciept"}, "no column 'reciept'.*'receipt'"),
        ("find_surprises", {"stratify": "product"}, "contains the items"),
        ("find_surprises", {"stratify": ["receipt"]}, "the name of one column"),
        ("find_surprises", {"significance": None}, "significance must be a number"),
        ("find_surprises", {"max_length": 1}, "at least 2 for find_surprises"),
        ("find_surprises", MIN, "takes no min_count="),
    ],
)
def test_invalid_option_raises_and_leaves_database_unchanged(con, shop, task, options, message):
    before = snapshot_database(con)
    with pytest.raises(InputError, match=message):
        getattr(shop, task)(**options)
    assert snapshot_database(con) == before


def test_item_option_is_escaped_and_normalized_like_the_source(con, tmp_path):
    item = "x'); DROP TABLE t; --{{ 1 }}"
    result = Miner(con, [[item, "b"], ["b"]]).frequent(min_count=1, containing=item)
    assert fetch_itemsets(result) == {(item,): 1, ("b", item): 1}
    (tmp_path / "a.csv").write_text("Milk,tea\nMilk\n")
    miner = Miner(con, tmp_path / "a.csv", layout="baskets")
    result = miner.frequent(min_count=1, containing=" milk")
    assert fetch_itemsets(result) == {("Milk",): 2, ("Milk", "tea"): 1}


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("rare", {"min_count": 1, "max_count": 2}),
        ("rare_item", {"min_count": 1, "max_count": 2}),
        ("multiple_supports", {"min_count": 9, "beta": 0.5}),
        ("frequent", {"min_count": 3, "containing": ["a", "b"]}),
        ("rules", {"min_count": 2, "min_confidence": 0.99}),
        ("rules", {"min_count": 2, "min_confidence": 0.99, "consequent": "a"}),
    ],
)
def test_suggested_threshold_gives_a_nonempty_result(con, task, options):
    mine = getattr(Miner(con, [["a", "b"], ["a", "b"], ["a"], ["b"], ["a"]]), task)
    empty = mine(**options)
    name, value = re.search(r"try (\w+)=([\d.]*\d)", empty.run["notices"][0]).groups()
    assert len(empty) == 0
    assert len(mine(**options | {name: float(value)})) > 0


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("rules", MIN | {"min_lift": 99}, "highest lift 2.0"),
        ("rules", MIN | {"min_improvement": 0.9}, "best improvement is 0.5"),
        ("rules", MIN | {"significance": 0.01}, "lowest adjusted p-value is 1"),
        ("sporadic_rules", {"max_count": 3}, "max_chance"),
        ("correlated", {"min_bond": 1}, "min_bond"),
        ("find_surprises", {}, "significance=0.05"),
        ("frequent", MIN | {"containing": ["bread", "cake"]}, "satisfies containing="),
        ("frequent", MIN | {"min_length": 5}, "satisfies min_length=5"),
        ("frequent", {"min_count": 9, "min_length": 2}, "try min_count=4 or less"),
        ("frequent", {"min_count": 9, "any_of": "cake"}, "try min_count=4 or less"),
    ],
)
def test_empty_result_notice_names_the_limiting_threshold(shop, task, options, message):
    empty = getattr(shop, task)(**options)
    assert len(empty) == 0
    assert message in empty.run["notices"][0]


@pytest.mark.parametrize("has_confident_rule", [False, True])
@pytest.mark.parametrize("options", [{"min_count": 1, "significance": 0.01}, {"top_k": 5}])
def test_empty_result_notice_names_min_confidence_if_it_removed_the_significant_rules(
    con, options, has_confident_rule
):
    baskets = (
        [["a", "b"]] * 30 + [["a"], ["b"]] * 20 + [[]] * 300 + [["a", "c"]] * has_confident_rule
    )
    miner = Miner(con, baskets)
    [notice] = miner.rules(**options).run["notices"]
    assert "min_confidence=0.8 removed" in notice
    assert "try min_confidence=0.6 or less" in notice
    assert "significance" not in notice
    assert len(miner.rules(**options, min_confidence=0.6)) > 0
