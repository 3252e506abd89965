"""Labels, emerging patterns and outliers."""

import json
import math
import random

import pandas
import pytest

from raremine_sql import InputError, Miner, load
from tests.support import reference
from tests.support.helpers import (
    NEGATION_OFFSET,
    add_complements,
    fetch_class_counts,
    generate_edge_case_baskets,
    snapshot_database,
)

pytestmark = pytest.mark.usefixtures("random_strategies")


def create_miner(con, baskets, labels, layout="baskets"):
    con.execute("CREATE OR REPLACE TABLE t (id INTEGER, basket INTEGER[], class VARCHAR)")
    con.executemany(
        "INSERT INTO t VALUES (?, ?, ?)", list(zip(range(99), baskets, labels, strict=False))
    )
    if layout == "baskets":
        return Miner(con, "t", item="basket", label="class")
    con.execute(
        "CREATE OR REPLACE TABLE t AS SELECT id, unnest(basket || [NULL]) AS x, class FROM t"
    )
    return Miner(con, "t", transaction="id", item="x", label="class")


def generate_labeled_baskets(rng):
    baskets = [*generate_edge_case_baskets(rng), [0, 1], [1]]
    return baskets, [*(rng.choice("abc") for _ in baskets[2:]), "a", "b"]


@pytest.mark.parametrize("seed", range(12))
def test_emerging_patterns_equal_the_reference(con, seed, iteration):
    rng = random.Random(seed + 100 * iteration)
    baskets, labels = generate_labeled_baskets(rng)
    miner = create_miner(con, baskets, labels, rng.choice(["baskets", "long"]))
    target = ["a", "c"] if "c" in labels and rng.random() < 0.3 else ["a"]
    thresholds = {"min_count": rng.randint(1, 2), "min_growth": rng.choice([1, 1.5, 2, math.inf])}
    constraints = rng.choice([{}, {}, {"max_length": 2}, {"containing": [1]}, {"excluding": [0]}])
    for keep in (None, "minimal", rng.choice(["closed", "maximal", "generators"])):
        expected = reference.emerging(
            baskets, [label in target for label in labels], keep=keep, **thresholds
        )
        expected = {
            itemset: counts
            for itemset, counts in expected.items()
            if reference.satisfies_constraints(itemset, **constraints)
        }
        result = miner.emerging(target=target, keep=keep, **thresholds, **constraints)
        assert fetch_class_counts(result) == expected


@pytest.mark.parametrize("seed", range(4))
def test_emerging_patterns_with_negation(con, seed, iteration):
    rng = random.Random(seed + 100 * iteration)
    baskets, labels = generate_labeled_baskets(rng)
    complemented = add_complements(baskets)
    for keep in (None, "minimal"):
        thresholds = {"min_count": 1, "min_growth": 2, "keep": keep, "max_length": 3}
        result = create_miner(con, baskets, labels).emerging(target="a", negate=True, **thresholds)
        assert fetch_class_counts(result) == reference.emerging(
            complemented, [c == "a" for c in labels], **thresholds
        )


@pytest.mark.parametrize("correction", ["holm", "bonferroni", "bh", None])
@pytest.mark.parametrize(
    "options", [{}, {"keep": "minimal"}, {"containing": [0], "max_length": 3}, {"negate": [2]}]
)
def test_significance_counts_every_allowed_itemset(con, correction, options):
    rng = random.Random(1)
    baskets = [rng.sample(range(6), 3) for _ in range(90)]
    is_target = [rng.random() < (0.9 if {0, 1} <= set(b) else 0.15) for b in baskets]
    # Item 6 reaches the minimum only with both classes together, and item 7 never does.
    baskets += [[6, 7], [6, 7], [6]]
    is_target += [False] * 3
    miner = create_miner(con, baskets, is_target)
    baskets = add_complements(baskets, options.get("negate", []))
    constraints = {name: options[name] for name in options.keys() - {"keep", "negate"}}
    lengths = {
        itemset: len(itemset)
        for itemset in reference.list_all_itemsets(baskets, 3)
        if reference.satisfies_constraints(itemset, **constraints)
        and not {2, 2 + NEGATION_OFFSET} <= set(itemset)
    }
    patterns = reference.emerging(baskets, is_target, 3, 2, options.get("keep"))
    p_values = {
        itemset: reference.compute_p_value(a, a + b, sum(is_target), len(baskets))
        for itemset, (a, b) in patterns.items()
        if itemset in lengths
    }
    weights = reference.compute_weights(lengths, min_length=1)
    adjusted = reference.adjust_p_values(p_values, weights, correction)
    expected = {s: float(adjusted[s]) for s in p_values if adjusted[s] <= 0.5}
    result = miner.emerging(
        target="true", min_count=3, min_growth=2, significance=0.5, correction=correction, **options
    )
    actual = dict(zip(fetch_class_counts(result), result.df().adjusted_p_value, strict=True))
    assert expected
    assert actual == pytest.approx(expected, rel=1e-10, abs=0)


def test_class_counts_of_a_published_mushroom_pattern(con, data):
    items = ["bruises=no", "gill-spacing=close", "veil-color=white"]
    miner = Miner(con, data / "mushroom_named.csv", label="class")
    result = miner.emerging(target="poisonous", min_support=0.8, min_growth=20, containing=items)
    assert fetch_class_counts(result)[tuple(items)] == (3188, 160)


def test_label_is_not_an_item_and_unlabeled_rows_log_a_notice(con):
    rows = pandas.DataFrame({"colour": list("rrbbr"), "sick": [1, 1, 0, 0, None]})
    result = Miner(con, rows, label="sick").emerging(target=1, min_count=1, min_growth=math.inf)
    assert (fetch_class_counts(result), result.run["n"]) == ({("colour=r",): (2, 0)}, 4)
    assert "Skipped 1 transaction with no label." in result.run["notices"]


def test_file_labels_are_normalized_like_items(con, tmp_path):
    (tmp_path / "t.csv").write_text("colour;Fraud\nred;Yes\nred;yes \nblue;no\nblue;NO\nred;Yes\n")
    result = Miner(con, tmp_path / "t.csv", label="fraud").emerging(
        target="YES", min_count=1, min_growth=2
    )
    assert fetch_class_counts(result) == {("colour=red",): (3, 0)}


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("aaaa", {}, "only one class"),
        ("aabb", {"target": "z"}, "no class 'z'"),
        ("aabb", {"target": ["a", "b"]}, "leave others"),
        ("aabb", {"min_growth": None}, "Give min_growth="),
        ([None] * 4, {}, "no row has a label"),
    ],
)
def test_invalid_classes_raise_and_leave_database_unchanged(con, labels, options, message):
    miner = create_miner(con, [[1], [2], [1], [3]], labels)
    before = snapshot_database(con)
    with pytest.raises(InputError, match=message):
        miner.emerging(**{"target": "a", "min_count": 1, "min_growth": 2} | options)
    assert snapshot_database(con) == before


def test_missing_label_option_or_conflicting_labels_raise(con, shop):
    with pytest.raises(InputError, match="Give label="):
        shop.emerging(target="a", min_count=1, min_growth=2)
    rows = con.sql("SELECT *, product = 'cake' AS class FROM sales")
    with pytest.raises(InputError, match="two labels"):
        Miner(con, rows, transaction="receipt", item="product", label="class").frequent(min_count=1)


def test_jumping_patterns_are_stored_and_exported(con, tmp_path):
    miner = create_miner(con, [[1, 2], [1], [2], [3]], "aabb")
    miner.emerging(target="a", min_count=1, min_growth=math.inf, keep="minimal", into="jumping")
    assert con.sql("SELECT items, growth_rate FROM jumping_flat").fetchall() == [("1", math.inf)]
    load(con, "jumping").export(tmp_path / "out.jsonl")
    row = json.loads((tmp_path / "out.jsonl").read_text(), parse_constant=pytest.fail)
    assert (row["items"], row["growth_rate"]) == ([1], None)


@pytest.mark.parametrize("seed", range(6))
def test_outliers_equal_the_reference(con, seed, iteration):
    rng = random.Random(seed + 100 * iteration)
    baskets, min_count = [*generate_edge_case_baskets(rng), [0]], rng.randint(2, 5)
    result = Miner(con, baskets).outliers(min_count=min_count).relation
    rows = result.order("row").select("score, patterns, pattern_count").fetchall()
    for row, (score, patterns) in zip(rows, reference.outliers(baskets, min_count), strict=True):
        assert row[0] == pytest.approx(score, abs=1e-6)
        assert (set(map(tuple, row[1])), row[2]) == (patterns, len(patterns))


def test_outliers_are_ranked_and_identified_by_transaction_key(con, shop):
    top_rows = shop.outliers(min_count=2, top_k=2, into="outliers").in_order()
    assert top_rows.fetchall() == [
        (1, 0, 1, 1, [["bread"]]),
        (2, 3, 0.5, 1, [["cake", "lemon"]]),
    ]
    flat_rows = con.sql("SELECT receipt, patterns FROM outliers_flat ORDER BY id").fetchall()
    assert flat_rows == [(0, "bread"), (3, "cake, lemon")]
    assert con.sql("FROM outliers_items WHERE id = 2").fetchall() == [
        (2, 1, "cake"),
        (2, 1, "lemon"),
    ]
