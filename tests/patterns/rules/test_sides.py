"""Rules from some columns to others, their intervals, and the rows that break them."""

import math
import random

import pytest
from scipy.stats.contingency import odds_ratio, relative_risk

from raremine_sql import InputError, Miner
from tests.support.helpers import fetch_itemsets, fetch_rules

BOUNDS = [
    f"{name}_{side}_bound"
    for name in ("odds_ratio", "relative_risk")
    for side in ("lower", "upper")
]


@pytest.fixture
def reports(con):
    con.execute("""
        CREATE TABLE reports AS
        FROM (VALUES (1, 'a', 7), (1, 'b', 7), (2, 'a', 7), (2, 'a', 8), (3, 'b', NULL),
            (4, '?', 8)) AS t(report, drug, event)
    """)
    return Miner(con, "reports", transaction="report", item=["drug", "event"], missing="?")


def test_several_item_columns_equal_one_column_of_prefixed_items(con, reports):
    baskets = [["drug=a", "drug=b", "event=7"], ["drug=a", "event=7", "event=8"], ["drug=b"]]
    expected = fetch_itemsets(Miner(con, [*baskets, ["event=8"]]).frequent(min_count=1))
    result = reports.frequent(min_count=1, into="sets")
    assert fetch_itemsets(result) == fetch_itemsets(result.refresh()) == expected
    assert len(result.matches()) == sum(expected.values())
    assert reports.transactions(items=["drug=b", "event=7"]).fetchall() == [(1,)]
    with pytest.raises(InputError, match="needs transaction="):
        Miner(con, "reports", item=["drug", "event"])


def test_wildcard_stands_for_the_items_of_a_column(con, reports):
    rules = reports.rules(
        min_count=1, min_confidence=0.5, antecedent="drug=*", consequent="event=*"
    )
    expected = {
        (antecedent, consequent): row
        for (antecedent, consequent), row in fetch_rules(
            reports.rules(min_count=1, min_confidence=0.5)
        ).items()
        if all("drug" in item for item in antecedent)
        and all("event" in item for item in consequent)
    }
    assert fetch_rules(rules) == expected != {}
    with pytest.raises(InputError, match=r"no item 'dose=\*'"):
        reports.frequent(min_count=1, excluding="dose=*")
    literal = Miner(con, [["a=*"], ["a=1"]]).frequent(min_count=1, excluding="a=*")
    assert fetch_itemsets(literal) == {("a=1",): 1}


@pytest.mark.usefixtures("random_strategies")
@pytest.mark.parametrize("seed", range(12))
def test_pruning_by_confidence_loses_no_rule_of_an_antecedent(con, seed, iteration):
    rng = random.Random(f"{seed} {iteration}")
    baskets = [rng.sample(range(7), rng.randint(1, 6)) for _ in range(25)]
    miner, antecedent = Miner(con, baskets), rng.sample(range(7), 1 + seed % 4)
    options = {"min_count": 2, "min_confidence": rng.choice([0.3, 0.5, 0.7])}
    rules = fetch_rules(miner.rules(**options))
    expected = {sides: row for sides, row in rules.items() if {*sides[0]} <= {*antecedent}}
    assert fetch_rules(miner.rules(**options, antecedent=antecedent)) == expected


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_intervals_equal_scipy_including_zero_cells(con):
    rng = random.Random(0)
    baskets = [[0, *rng.sample(range(1, 6), rng.randint(0, 3))] for _ in range(30)]
    baskets = [[*b, 7] if 1 in b else [*b, 8] for b in baskets] + [[0, 7, 8], [0, 8, 9]]
    rules = Miner(con, baskets).rules(min_count=1, min_confidence=0, max_length=2, measures=BOUNDS)
    counts = "support_count, antecedent_count, consequent_count"
    for joint, a, b, *actual in rules.relation.select(f"{counts}, {', '.join(BOUNDS)}").fetchall():
        n = len(baskets)
        table = [[joint, a - joint], [b - joint, n - a - b + joint]]
        expected = [*odds_ratio(table, kind="sample").confidence_interval(), math.nan, math.nan]
        if a < n:
            expected[2:] = relative_risk(joint, a, b - joint, n - a).confidence_interval()
        actual = [math.nan if value is None else value for value in actual]
        assert actual == pytest.approx(expected, nan_ok=True), table


def test_apply_lists_the_actual_item_of_a_wide_row(con):
    con.execute("""
        CREATE TABLE people AS
        SELECT 'wife' AS role, CASE range WHEN 3 THEN 'm' WHEN 5 THEN NULL ELSE 'f' END AS sex
        FROM range(20)
    """)
    rules = Miner(con, "people").rules(min_count=5, consequent="sex=*")
    actual = sorted(rules.apply().select("row, item, actual").fetchall())
    assert actual == [(4, "sex=f", "sex=m"), (6, "sex=f", None)]
