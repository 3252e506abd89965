"""The option `stratify`: how strata are read, and the Cochran-Mantel-Haenszel test."""

import math
import random
import shutil
import subprocess
from itertools import chain
from pathlib import Path

import pytest
from scipy import stats

from raremine_sql import InputError, Miner
from raremine_sql.backends import render
from tests.support import reference
from tests.support.helpers import LONG, create_stratified_miner, fetch_measures, fetch_rules
from tests.support.random_cases import RandomCase
from tests.support.surprise_reference import SurpriseReference

PAIRS = {"min_count": 1, "min_length": 2, "measures": "all"}
ALL_RULES = {"min_confidence": 0, "measures": "p_value"}


def build_baskets(tables):
    """Each table has the counts of both items, of only 0, of only 1 and of neither."""
    rows = [
        (basket, stratum)
        for stratum, cells in enumerate(tables)
        for basket, count in zip([[0, 1], [0], [1], []], cells, strict=True)
        for _ in range(count)
    ]
    return map(list, zip(*rows, strict=True))


@pytest.mark.integration
@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_both_tails_agree_with_r(con):
    rng = random.Random(0)
    cases = [
        [[rng.randint(1, scale) for _ in range(4)] for _ in range(rng.randint(2, 5))]
        for scale in [3, 3, 3, 10, 10, 40, 40, 150, 150, 400]
    ]
    cases.append([[3, 3, 3, 4], [5, 5, 5, 5]])
    lines = "".join(" ".join(map(str, chain(*tables))) + "\n" for tables in cases)
    command = ["Rscript", Path(__file__).with_name("mantel_haenszel.R")]
    output = subprocess.check_output(command, input=lines, text=True).splitlines()
    for tables, line in zip(cases, output, strict=True):
        miner = create_stratified_miner(con, *build_baskets(tables))
        itemsets = miner.frequent(**PAIRS, stratify="stratum")
        rules = miner.rules(min_count=1, **ALL_RULES, stratify="stratum")
        actual = [result.df().p_value[0] for result in (itemsets, rules)]
        assert actual == pytest.approx(list(map(float, line.split())), rel=1e-9, abs=0)


def test_normal_distribution_agrees_with_scipy(con):
    z_scores = [-1e5, -300, *(index / 8 for index in range(-320, 100)), -3.0001, 3.0001]
    expression = render("patterns/macros/mantel_haenszel:log_normal_cdf", z="z")
    query = (
        f"SELECT list({expression} ORDER BY i) FROM unnest($1::DOUBLE[]) WITH ORDINALITY t(z, i)"
    )
    [(actual,)] = con.execute(query, [z_scores]).fetchall()
    assert actual == pytest.approx(list(stats.norm.logcdf(z_scores)), rel=1e-12, abs=1e-15)


@pytest.mark.parametrize("seed", range(6))
def test_rules_match_the_reference(con, seed, iteration):
    case = RandomCase(con, seed, iteration)
    strata = case.rng.choices([1, 2, None], k=len(case.baskets))
    miner, oracle = (
        create_stratified_miner(con, case.baskets, strata),
        SurpriseReference(case.baskets, strata),
    )
    thresholds = {"min_count": case.min_count, "max_length": 3}
    options = {"min_confidence": 0.5, "significance": 0.5, "correction": "bonferroni"}
    item_count = len(reference.frequent(case.baskets, case.min_count, 1))
    expected = {}
    for rule in fetch_rules(miner.rules(**thresholds, min_confidence=0.5)):
        length, (_, p_value) = sum(map(len, rule)), oracle.test_split(*rule, "greater")
        adjusted = p_value * 2 ** (length - 1) * math.comb(item_count, length) * (2**length - 2)
        if adjusted <= 0.5:
            expected[rule] = pytest.approx((p_value, adjusted), rel=1e-9, abs=0)
    for result in (
        miner.rules(**thresholds, **options, stratify="stratum"),
        miner.frequent(**thresholds).rules(**options, stratify="stratum"),
    ):
        assert {rule: row[-2:] for rule, row in fetch_rules(result).items()} == expected


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("rules", {"min_count": 5, "negate": True}),
        ("sporadic_rules", {"max_count": 190}),
        ("minimal_rare_rules", {"min_count": 190}),
    ],
)
@pytest.mark.integration
def test_confounder_explains_a_rule(con, task, options):
    baskets, strata = build_baskets([[90, 10, 0, 0], [0, 0, 0, 100], [0, 0, 0, 300]])
    mine_rules = getattr(create_stratified_miner(con, baskets, strata), task)
    assert len(mine_rules(**options, significance=0.01)) > 0
    assert len(mine_rules(**options, significance=0.01, stratify="stratum")) == 0


@pytest.mark.integration
def test_every_layout_has_the_same_strata(con, tmp_path):
    baskets, strata = build_baskets([[9, 1, 2, 3], [1, 8, 4, 6], [2, 2, 5, 1]])
    miner = create_stratified_miner(con, baskets, [stratum or None for stratum in strata])
    [expected] = fetch_measures(miner.frequent(**PAIRS, stratify="stratum")).values()
    con.execute("""
        CREATE TABLE flags AS SELECT 0 IN basket AS a, 1 IN basket AS b, stratum FROM stratified;
        CREATE TABLE sales AS
        SELECT rowid AS receipt, unnest(basket || basket || [NULL]) AS product,
            ['North', 'South'][stratum] AS stratum
        FROM stratified;
        INSERT INTO sales SELECT receipt, product, NULL FROM sales
    """)
    path = tmp_path / "sales.csv"
    variants = "CASE WHEN rowid % 2 = 0 THEN upper(stratum) || ' ' ELSE stratum END AS Stratum"
    con.sql(f"SELECT receipt, product, {variants} FROM sales").write_csv(str(path))
    for source, options in [("flags", {}), ("sales", LONG), (path, LONG)]:
        result = Miner(con, source, **options).frequent(**PAIRS, stratify="stratum")
        assert list(fetch_measures(result).values()) == [expected]


@pytest.mark.integration
def test_stratum_column_of_a_wide_table_is_an_item_only_if_columns_names_it(con):
    con.execute("CREATE TABLE people AS SELECT i % 3 AS a, i % 4 AS b FROM range(24) AS rows(i)")
    options = {"min_count": 1, "measures": "surprise", "stratify": "b"}
    assert len(Miner(con, "people", layout="wide").frequent(**options)) == 3
    assert len(Miner(con, "people", columns=["a", "b"]).frequent(**options)) == 3 + 4 + 12
    itemsets = Miner(con, "people", layout="wide").frequent(min_count=1)
    assert set(itemsets.rules(**ALL_RULES, stratify="b").df().p_value) == {1}


@pytest.mark.integration
def test_rules_of_a_stratified_result_are_not_stratified_by_default(con):
    miner = create_stratified_miner(con, *build_baskets([[9, 1, 2, 3], [1, 8, 4, 6]]))
    itemsets = miner.frequent(**PAIRS, stratify="stratum")
    expected = fetch_rules(miner.rules(min_count=1, **ALL_RULES))
    assert fetch_rules(itemsets.rules(**ALL_RULES)) == expected


def test_two_strata_in_one_transaction_raise(con):
    rows = con.sql("FROM (VALUES (7, 'a', 'x'), (7, 'b', 'y')) AS sales(receipt, product, shop)")
    with pytest.raises(InputError, match=r"'7' is in two strata .* 'x' and 'y'"):
        Miner(con, rows, **LONG).find_surprises(stratify="shop")
    miner = Miner(con, rows, transaction=["receipt", "shop"], item="product")
    assert miner.find_surprises(stratify="shop").run["n"] == 2


def test_list_of_baskets_has_no_stratum_column(con):
    with pytest.raises(InputError, match="list of baskets has no column 'shop'"):
        Miner(con, [["a"]]).find_surprises(stratify="shop")
