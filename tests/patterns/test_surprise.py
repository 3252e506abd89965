"""The measures `expected_count`, `surprise` and `p_value` of every itemset task."""

import math
import random

import pytest
from scipy import stats

from raremine_sql import Miner
from raremine_sql.backends import render
from raremine_sql.patterns import planner, surprise
from tests.support import reference
from tests.support.helpers import LONG, create_stratified_miner, fetch_measures
from tests.support.random_cases import (
    FAMILIES,
    KEEPS,
    NegatedRandomCase,
    RandomCase,
    decode_negated_items,
    filter_by_constraints,
)
from tests.support.surprise_reference import SurpriseReference, assert_same_values


def assert_same_measures(result, itemsets, oracle):
    actual = {items: (row[0], *row[-3:]) for items, row in fetch_measures(result).items()}
    expected = {items: (n, *oracle.compute_measures(items)) for items, n in itemsets.items()}
    assert_same_values(actual, expected)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(3))
def test_measures_match_the_reference(con, monkeypatch, random_strategies, family, seed, iteration):
    case = RandomCase(con, family, seed, iteration)
    strata = case.rng.choice([None, None, case.rng.choices([1, 2, None], k=len(case.baskets))])
    if strata:
        case.miner = create_stratified_miner(con, case.baskets, strata)
    monkeypatch.setattr(surprise, "_MAX_SEARCHED_LENGTH", case.rng.choice([1, 12]))
    monkeypatch.setattr(surprise, "_MIN_SEPARATE_PAIR_COUNT", case.rng.choice([0, 20_000]))
    mine_itemsets, itemsets = case.generate_family(family)
    constraints, keep = case.choose_constraints(), case.rng.choice([None, *KEEPS])
    result = mine_itemsets(**constraints, keep=keep, measures="all", stratify=strata and "stratum")
    itemsets = reference.condense_itemsets(case.baskets, itemsets, keep)
    oracle = SurpriseReference(case.baskets, strata)
    assert_same_measures(result, filter_by_constraints(itemsets, constraints), oracle)


@pytest.mark.parametrize("task", ["frequent", "minimal_rare"])
@pytest.mark.parametrize("seed", range(6))
def test_negated_item_is_an_item_of_its_own(con, monkeypatch, task, seed, iteration):
    case = NegatedRandomCase(con, monkeypatch, task, seed, iteration)
    strata = case.rng.choices([1, 2], k=len(case.baskets)) if seed % 2 else None
    if strata:
        positive_baskets = [[item for item in basket if item < 500] for basket in case.baskets]
        case.miner = create_stratified_miner(con, positive_baskets, strata)
    constraints, min_count = case.choose_constraints(), case.min_count + 1
    result = getattr(case.miner, task)(
        min_count=min_count,
        **decode_negated_items(constraints),
        **case.negation_options,
        measures="all",
        stratify=strata and "stratum",
    )
    itemsets = case.filter_itemsets(getattr(reference, task)(case.baskets, min_count))
    oracle = SurpriseReference(case.baskets, strata)
    assert_same_measures(result, filter_by_constraints(itemsets, constraints), oracle)


@pytest.mark.integration
def test_subsets_are_counted_again_if_the_nodes_exceed_the_limit(con, monkeypatch):
    monkeypatch.setattr(planner, "_MAX_RETAINED_NODE_COUNT", 1)
    rng = random.Random(0)
    baskets = [rng.sample(range(6), 4) for _ in range(40)]
    result = Miner(con, baskets).minimal_rare(min_count=7, measures="all")
    assert_same_measures(result, reference.minimal_rare(baskets, 7), SurpriseReference(baskets))


@pytest.mark.parametrize("keep", [None, "closed"])
@pytest.mark.integration
def test_merged_rows_of_a_wide_table_count_as_their_copies(con, keep):
    rows = con.sql("SELECT i % 2 AS a, i % 3 AS b, i % 4 AS c FROM range(50) AS rows(i)")
    baskets = [[f"a={a}", f"b={b}", f"c={c}"] for a, b, c in rows.fetchall()]
    result = Miner(con, rows, layout="wide").frequent(min_count=2, keep=keep, measures="all")
    itemsets = reference.condense_itemsets(baskets, reference.frequent(baskets, 2), keep)
    assert_same_measures(result, itemsets, SurpriseReference(baskets))


def test_minimal_rare_ranks_by_surprise_by_default(con):
    baskets = [["a", "c"], ["b"], ["a"], ["b", "d"]] * 6 + [["a", "b"], ["c", "d"], ["e"], ["e"]]
    miner = Miner(con, baskets)
    result = miner.minimal_rare(min_count=3, top_k=3)
    assert result.relation.select("items").fetchall() == [(["a", "b"],), (["c", "d"],), (["e"],)]
    assert result.relation.columns[5:] == ["expected_count", "surprise"]
    assert miner.minimal_rare(min_count=3, top_k=1, by="support").df()["items"][0] == ["e"]
    ordered = miner.minimal_rare(min_count=3, measures="surprise").in_order()
    assert ordered.select("items").fetchall() == result.relation.select("items").fetchall()


@pytest.mark.integration
def test_refresh_updates_the_measures(con, shop):
    result = shop.minimal_rare(min_count=2, measures="all", into="rare")
    con.execute("INSERT INTO sales VALUES (9, 'cake'), (10, 'lemon')")
    expected = fetch_measures(shop.minimal_rare(min_count=2, measures="all"))
    assert fetch_measures(result.refresh()) == expected
    assert expected["cake", "lemon"][1] == 2


def test_rules_whose_p_values_underflow_still_rank(con):
    """The pair with the higher count has the higher p-value, and would win a tie."""
    con.execute("""
        CREATE TABLE sales AS
        SELECT receipt, unnest(CASE WHEN receipt < 2000 THEN [0, 1] ELSE [4] END
            || CASE WHEN receipt % 4 > 0 THEN [2, 3] ELSE [] END) AS product
        FROM range(4000) AS receipts(receipt)
    """)
    result = Miner(con, "sales", **LONG).rules(min_count=9, max_length=2, top_k=1, by="p_value")
    assert result.relation.select("antecedent, p_value").fetchall() == [([0], 0)]


@pytest.mark.parametrize("n", [30, 10**4, 10**9, 5 * 10**9])
def test_split_agrees_with_scipy_at_any_size(con, n):
    rng, splits = random.Random(n), []
    for index in range(30):
        a, b = (max(int(n * 10 ** rng.uniform(-4, -0.01)), 3) for _ in range(2))
        distribution = stats.hypergeom(n, a, b)
        count = int(a * b / n + rng.uniform(-12, 4) * math.sqrt(a * b / n * (1 - a / n)))
        count = min(max(count, a + b - n, 0), a, b)
        splits.append((index, count, a, b, distribution.cdf(count)))
    con.execute(
        "CREATE TABLE splits (id INT, support_count INT8, item_count INT8, rest_count INT8)"
    )
    con.executemany("INSERT INTO splits VALUES (?, ?, ?, ?)", [row[:4] for row in splits])
    query = render("patterns/surprise/test_splits", splits="splits", n=n, has_p_values=True)
    rows = sorted(con.sql(query).fetchall())
    assert [row[1] for row in rows] == pytest.approx([a * b / n for _, _, a, b, _ in splits])
    expected = [p_value for *_, p_value in splits]
    assert [math.exp(row[2]) for row in rows] == pytest.approx(
        expected, rel=1e-4 if n > 10**4 else 1e-9, abs=1e-300
    )


@pytest.mark.slow
@pytest.mark.xdist_group("spark")
def test_measures_on_spark_match_the_reference(spark):
    """With `containing`, a second search counts the subsets."""
    baskets = [[0, 1], [0, 2], [1, 2]] * 3 + [[0, 1, 2], [0, 3], [3], [3]]
    miner = Miner(spark, spark.createDataFrame([(b,) for b in baskets], "basket ARRAY<INT>"))
    result = miner.minimal_rare(min_count=2, containing=0, measures="all").local()
    assert_same_measures(result, {(0, 3): 1, (0, 1, 2): 1}, SurpriseReference(baskets))
