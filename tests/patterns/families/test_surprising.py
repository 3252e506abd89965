"""find_surprises: its exactness, its error bound, and its result as any other result."""

import math
import random
from dataclasses import replace

import pytest

import raremine_sql
from raremine_sql import Miner, TooManyPatterns
from raremine_sql.tasks import context
from tests.support.helpers import (
    LONG,
    create_stratified_miner,
    fetch_itemsets,
    fetch_measures,
    limit_root_width,
    snapshot_database,
)
from tests.support.random_cases import generate_avoiding_baskets
from tests.support.surprise_reference import SurpriseReference, assert_same_values

SUBSTITUTES = [["butter", "tea"], ["margarine", "tea"], ["butter"], ["margarine"]] * 15


@pytest.mark.parametrize("is_stratified", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_result_matches_the_reference(con, monkeypatch, seed, is_stratified, iteration):
    rng = random.Random(repr((seed, is_stratified, iteration)))
    limit_root_width(monkeypatch, rng.choice([0, 2, 3, 63]))
    baskets, strata = generate_avoiding_baskets(rng)
    oracle = SurpriseReference(baskets, strata if is_stratified else None)
    first_item, second_item = rng.sample(oracle.items, 2)
    options = {
        "significance": rng.choice([1e-4, 0.05, 0.05, 0.9, 1]),
        "max_length": rng.choice([2, 3, 3, 4, None]),
        **rng.choice([{}, {}, {"containing": [first_item]}, {"any_of": [first_item, second_item]}]),
    }
    if "any_of" in options or ("containing" not in options and rng.random() < 0.3):
        options["excluding"] = [second_item]
    miner = create_stratified_miner(con, baskets, strata)
    result = miner.find_surprises(**options, stratify="stratum" if is_stratified else None)
    actual = fetch_measures(result)
    assert_same_values(actual, oracle.find_surprises(**options))
    surprises = [surprise for _, _, surprise, *_ in actual.values()]
    assert surprises == sorted(surprises, reverse=True)


@pytest.mark.parametrize("stratify", [None, "stratum"])
@pytest.mark.integration
def test_pair_at_the_critical_value_is_not_pruned(con, stratify):
    """Items that never co-occur have the lowest p-value that the bounds allow."""
    for first_count, second_count, n in [(8, 8, 16), (5, 395, 400), (40, 60, 500)]:
        baskets = [[0]] * first_count + [[1]] * second_count
        baskets += [[]] * (n - len(baskets))
        strata = [0] * n
        [(*_, adjusted)] = SurpriseReference(baskets, stratify and strata).find_surprises().values()
        miner = create_stratified_miner(con, baskets, strata)
        for factor, expected_count in [(1 + 1e-8, 1), (1 - 1e-8, 0)]:
            result = miner.find_surprises(significance=adjusted * factor, stratify=stratify)
            assert len(result) == expected_count


def test_unrelated_item_does_not_extend_a_surprising_pair(con):
    result = Miner(con, SUBSTITUTES).find_surprises()
    assert fetch_itemsets(result) == {("butter", "margarine"): 0}
    assert result.relation.columns[5:] == [
        *("expected_count", "surprise", "p_value", "adjusted_p_value")
    ]


def test_triple_is_listed_although_its_pairs_are_independent(con):
    baskets = [["a", "b"], ["a", "c"], ["b", "c"], []] * 30
    assert fetch_itemsets(Miner(con, baskets).find_surprises()) == {("a", "b", "c"): 0}


@pytest.mark.parametrize("baskets", [[[], []], [["a"], []], [["a", "b"]]])
def test_tiny_source_gives_an_empty_result(con, baskets):
    assert len(Miner(con, baskets).find_surprises()) == 0


def test_items_of_one_column_are_never_combined(con):
    con.execute("""
        CREATE TABLE people AS
        SELECT ['x', 'y=1'][i % 2 + 1] AS a, ['p', 'q'][i % 2 + 1] AS "a=b",
            DATE '2024-01-01' + (i // 2 % 2 * 32)::INTEGER AS day
        FROM range(200) AS rows(i)
    """)
    miner = Miner(con, "people", layout="wide", bins={"day": ["month", "weekday"]})
    assert fetch_itemsets(miner.find_surprises()) == {
        ("a=b=p", "a=y=1"): 0,
        ("a=b=q", "a=x"): 0,
    }


def test_onehot_columns_are_combined(con):
    rows = con.sql("SELECT i % 2 = 0 AS tea, i % 2 = 1 AS coffee FROM range(40) AS rows(i)")
    assert fetch_itemsets(Miner(con, rows).find_surprises()) == {("coffee", "tea"): 0}


@pytest.mark.parametrize("stratify", [None, "stratum"])
@pytest.mark.integration
def test_shuffled_data_has_a_false_itemset_in_at_most_5_percent_of_runs(con, stratify):
    """The items are shuffled within each stratum, where they have other frequencies."""
    run_count, false_count, size = 40, 0, 500 if stratify else 1000
    for seed in range(run_count):
        rng = random.Random(seed)
        baskets = [[] for _ in range(1000)]
        for offset in range(0, 1000, size):
            for item in range(14):
                rank = 14 - item if offset else item + 1
                for index in rng.sample(range(size), size // (1 + rank // 2) * 3 // 4):
                    baskets[offset + index].append(item)
        miner = create_stratified_miner(con, baskets, [index // size for index in range(1000)])
        false_count += len(miner.find_surprises(stratify=stratify)) > 0
    assert false_count <= 0.05 * run_count
    assert not stratify or len(miner.find_surprises()) > 0


@pytest.mark.parametrize("by", ["p_value", "adjusted_p_value"])
def test_p_values_that_underflow_still_rank(con, by):
    """The ties would otherwise be broken by the items, in the opposite order."""
    con.execute("""
        CREATE TABLE sales AS
        SELECT receipt, 2 * pair + (receipt >> pair & 1) AS product
        FROM range(8000) AS receipts(receipt), range(3) AS pairs(pair)
        WHERE receipt < 6000 + 1000 * pair
    """)
    result = Miner(con, "sales", **LONG).find_surprises(top_k=3, by=by)
    expected = [([4, 5], 0), ([2, 3], 0), ([0, 1], 0)]
    assert result.relation.select(f"items, {by}").fetchall() == expected
    assert result.in_order().select(f"items, {by}").fetchall() == expected


def test_billions_of_transactions_do_not_overflow(con, monkeypatch):
    """Each merged row of the table stands for a hundred million times its copies."""

    def load_scaled_database(backend, *arguments, **options):
        database, transactions = load_database(backend, *arguments, **options)
        backend.execute(f"UPDATE {database.weights.table} SET weight = weight * 100_000_000")
        backend.execute(
            f"UPDATE {database.item_counts} SET support_count = support_count * 100_000_000"
        )
        return replace(database, n=database.n * 10**8), transactions

    load_database = context.load_database
    monkeypatch.setattr(context, "load_database", load_scaled_database)
    rows = con.sql("SELECT i < 21 AS a, i >= 20 AS b FROM range(40) t(i)")
    result = Miner(con, rows).find_surprises()
    assert_same_values(
        fetch_measures(result),
        {("a", "b"): (10**8, 10.5e8, math.log2((10.5e8 + 1) / (10**8 + 1)), 0, 0)},
    )


@pytest.mark.integration
def test_pattern_limit_suggests_a_length_that_fits(con):
    rng = random.Random(0)
    miner = Miner(con, [rng.sample(range(20), 10) for _ in range(300)])
    with pytest.raises(TooManyPatterns, match="max_length=2 would fit"):
        miner.find_surprises(max_patterns=600)
    assert miner.find_surprises(max_patterns=600, max_length=2).run["levels"][1]["counted"] == 190


@pytest.fixture
def sales_miner(con):
    con.execute("""
        CREATE TABLE sales AS
        SELECT receipt, receipt // 50 AS shop, unnest([
            ['butter', 'margarine'][receipt % 2 + 1], ['tea', 'coffee'][receipt // 2 % 2 + 1]
        ]) AS product
        FROM range(100) AS receipts(receipt)
    """)
    return Miner(con, "sales", **LONG)


@pytest.mark.parametrize("options", [{}, {"stratify": "shop", "max_length": None}])
@pytest.mark.integration
def test_refresh_equals_a_fresh_run_and_keeps_ids(con, sales_miner, options):
    sales_miner.find_surprises(**options, into="surprises")
    con.execute("INSERT INTO sales VALUES (100, 1, 'butter'), (100, 1, 'margarine')")
    result = raremine_sql.load(con, "surprises").refresh()
    assert fetch_measures(result) == fetch_measures(sales_miner.find_surprises(**options))
    assert result.run["options"] == {"significance": 0.05, "max_length": 3} | options
    assert result.relation.select("id, items").fetchall() == [
        (2, ["coffee", "tea"]),
        (1, ["butter", "margarine"]),
    ]
    assert result.matches().fetchall() == [(100, 1)]
    assert len(result.matches([["tea", "coffee"], ["tea"]])) == 1
    con.execute("DELETE FROM sales")
    assert len(result.refresh()) == 0
    assert len(result.changes) == 2


@pytest.mark.integration
def test_result_is_exported_reported_and_published(con, sales_miner, tmp_path):
    result = sales_miner.find_surprises(stratify="shop", into="surprises")
    for suffix in ("csv", "parquet", "jsonl", "xlsx"):
        result.export(tmp_path / f"result.{suffix}")
    exported = con.read_csv(tmp_path / "result.csv").select("surprise").fetchall()
    assert exported == result.relation.select("surprise").fetchall()
    result.report(tmp_path / "result.html")
    assert "2 surprising itemsets" in (tmp_path / "result.html").read_text()
    raremine_sql.publish(con, tmp_path / "copy.duckdb")
    with raremine_sql.connect(tmp_path / "copy.duckdb") as copy:
        assert raremine_sql.load(copy, "surprises").run["options"]["stratify"] == "shop"
        assert copy.sql("SELECT min(expected_count) FROM surprises_flat").fetchall()[0][0] > 24


@pytest.mark.integration
def test_table_function_sees_a_change_of_strata(con, sales_miner):
    raremine_sql.register(con)
    query = """
        SELECT items, surprise
        FROM raremine_find_surprises(
            'sales', transaction := 'receipt', item := 'product', stratify := 'shop'
        )
    """
    assert con.sql(query).fetchall()[0] == (["butter", "margarine"], math.log2(26))
    con.execute("UPDATE sales SET shop = receipt % 2")
    assert con.sql(query).fetchall() == [(["coffee", "tea"], pytest.approx(math.log2(26)))]


@pytest.mark.integration
def test_run_leaves_only_its_result(con, sales_miner):
    before = snapshot_database(con)
    sales_miner.find_surprises(stratify="shop").drop()
    assert snapshot_database(con) == before
