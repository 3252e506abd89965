"""Sequence results in storage, in files, in SQL and in the command."""

import csv
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import raremine_sql
from raremine_sql import Miner
from raremine_sql.cli import main
from tests.support import sequence_reference as reference
from tests.support.helpers import fetch_itemsets

ORDERS = Path(__file__).parents[2] / "examples" / "orders.csv"
LOG = {"transaction": "order_id", "item": "event", "order": "time"}


@pytest.fixture
def orders(con):
    con.read_csv(ORDERS).create("orders")
    return Miner(con, "orders", **LOG)


def test_planted_faults_are_found(orders):
    rare = orders.find_minimal_rare_sequences(min_count=10)
    assert fetch_itemsets(rare) == {("shipped", "paid"): 4}
    assert sorted(row[0] for row in rare.matches().fetchall()) == [77, 190, 311, 458]
    rules = orders.find_sequence_rules(min_count=10, max_length=2, consequent="refunded")
    assert sorted(row[0] for row in rules.apply().fetchall()) == [42, 265, 403]
    assert rules.apply([["returned"], ["returned", "refunded"]]).select("row").fetchall() == [(1,)]


def test_views_show_the_order(con, orders):
    orders.find_sequence_rules(min_count=4, max_count=5, max_length=3, max_gap=1, into="late")
    flat = con.sql("SELECT id, antecedent, consequent FROM late_flat ORDER BY 2").fetchall()
    assert [row[1:] for row in flat] == [
        ("placed → shipped", "paid"),
        ("shipped → paid", "delivered"),
    ]
    items = con.sql(f"FROM late_items WHERE id = {flat[1][0]}").select("position, side, item")
    assert sorted(items.fetchall()) == [
        (1, "antecedent", "shipped"),
        (2, "antecedent", "paid"),
        (3, "consequent", "delivered"),
    ]


@pytest.mark.parametrize("max_gap", [None, "5 days"])
def test_refresh_equals_a_fresh_run_and_logs_counts(con, orders, max_gap):
    options = {"min_count": 6, "max_gap": max_gap, "max_length": 2}
    orders.find_minimal_rare_sequences(**options, into="rare")
    con.execute("""
        INSERT INTO orders SELECT order_id + 1000, time, event FROM orders
        WHERE order_id IN (77, 190);
        INSERT INTO orders SELECT order_id, time + INTERVAL 1 SECOND, event FROM orders
        WHERE order_id = 1 AND event = 'paid'
    """)
    result = raremine_sql.load(con, "rare").refresh()
    assert fetch_itemsets(result) == fetch_itemsets(orders.find_minimal_rare_sequences(**options))
    assert sorted(result.changes.select("change, items, count_after").fetchall()) == [
        ("added", ["paid", "paid"], 1),
        ("removed", ["shipped", "paid"], 6),
    ]


def test_exports_and_published_copies_keep_the_order(con, orders, tmp_path):
    result = orders.find_minimal_rare_sequences(min_count=10, max_gap="5 days", into="rare")
    result.export(tmp_path / "rare.txt")
    assert (tmp_path / "rare.txt").read_text() == "shipped -1 paid -1 #SUP: 4\n"
    assert "shipped → paid" in result._repr_html_()
    raremine_sql.publish(con, tmp_path / "copy.duckdb")
    with raremine_sql.connect(tmp_path / "copy.duckdb") as copy:
        assert copy.sql("SELECT items FROM rare_flat").fetchall() == [("shipped → paid",)]
        assert len(raremine_sql.load(copy, "rare").matches(ORDERS)) == 4


def test_spmf_export_numbers_items_in_their_order(con, tmp_path):
    miner = Miner(con, [["z z", "a", "z z"]], layout="sequences")
    miner.find_frequent_sequences(min_count=1, min_length=3).export(tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text().endswith("@ITEM=2=z z\n2 -1 1 -1 2 -1 #SUP: 1\n")


def test_table_function_and_command_equal_python(con, orders):
    expected = fetch_itemsets(orders.find_frequent_sequences(min_count=50, max_gap=1))
    raremine_sql.register(con)
    rows = con.sql("""
        SELECT items, support_count FROM raremine_find_frequent_sequences(
            'orders', transaction := 'order_id', item := 'event', "order" := 'time',
            min_count := 50, max_gap := 1
        )
    """).fetchall()
    assert {tuple(items): count for items, count in rows} == expected
    options = "--transaction order_id --item event --order time --min-count 50 --max-gap 1"
    process = CliRunner().invoke(main, ["find-frequent-sequences", str(ORDERS), *options.split()])
    rows = csv.DictReader(process.stdout.splitlines())
    assert sorted(int(row["support_count"]) for row in rows) == sorted(expected.values())


def test_outlier_scores_equal_their_definition(con, iteration):
    rng = random.Random(iteration)
    training = [list(rng.choice(["abc", "abc", "abcb", "adbc"])) for _ in range(40)]
    training += [list("acb"), list("abce"), list("ab")]
    new = [rng.choices("abcdex", k=rng.randint(0, 5)) for _ in range(30)]
    steps = [[(0, {item}) for item in items] for items in training]
    counts = reference.count_patterns(steps, 2)
    ordered = {pattern: count for pattern, count in counts.items() if count < 3}

    def count_absence(present, absent):
        return sum({*present} <= {*items} and absent not in items for items in training)

    absences = {
        (present, absent): count
        for absent in "abcde"
        for present in [(), *((item,) for item in "abcde" if item != absent)]
        if (count := count_absence(present, absent)) < 3
        and (not present or min(counts[present], count_absence((), absent)) >= 3)
    }

    def compute_score(items):
        sequence = [(0, {item}) for item in items]
        matched = [c for p, c in ordered.items() if reference.contains_pattern(sequence, p)]
        matched += [c for (p, a), c in absences.items() if {*p} <= {*items} and a not in items]
        return pytest.approx(
            sum(1 / (count + 0.5) for count in matched) + 20 * ("x" in items), abs=1e-3
        )

    Miner(con, training, layout="sequences").outliers(min_count=3, into="model")
    model = raremine_sql.load(con, "model")
    ranked = model.relation.select("row, score").order("row").fetchall()
    assert [score for _, score in ranked] == list(map(compute_score, training))
    assert [score for _, score in model.scores(new).fetchall()] == list(map(compute_score, new))
    totals = dict(model.explain(new).aggregate("row, sum(weight)").fetchall())
    assert [totals.get(row + 1, 0) for row in range(30)] == list(map(compute_score, new))


def test_outliers_of_normal_hdfs_logs_detect_the_anomalies(con, data):
    logs = con.read_parquet(str(data / "hdfs.parquet"))
    training = logs.filter("split = 'train'")
    model = Miner(con, training, item="events", layout="sequences").outliers()
    assert len(model) == len(training)
    scores = model.scores(logs.filter("split = 'test'"))
    [(best_f_measure,)] = (
        scores.aggregate("score, count(*) AS size, sum(anomaly::INTEGER) AS hits")
        .select("2 * sum(hits) OVER (ORDER BY score DESC) AS twice_hits, score, size, hits")
        .select("twice_hits / (sum(size) OVER (ORDER BY score DESC) + sum(hits) OVER ()) AS f")
        .max("f")
        .fetchall()
    )
    assert best_f_measure >= 0.97
