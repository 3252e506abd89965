"""Measures and p-values agree with their definitions, SciPy and R's arules."""

import math
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pandas
import pytest
from scipy import stats
from scipy.stats import contingency

from raremine_sql import Miner
from raremine_sql.backends import create_backend
from raremine_sql.patterns.rules import CandidateRules, RuleOptions, filter_rules
from raremine_sql.run_record import RunLog
from raremine_sql.search import TransactionDatabase

BILLION = 10**9
ARULES_NAMES = {
    "fishersExactTest": "p_value",
    "oddsRatio": "odds_ratio",
    "relativeRisk": "relative_risk",
    "chiSquared": "chi_squared",
    "addedValue": "added_value",
}


def compute_measures(con, joint_count, a_count, b_count, n):
    """Return the measures of one rule with these counts, without mining `n` transactions."""
    counts = (
        f"2 AS length, {joint_count} AS support_count, "
        f"{a_count} AS antecedent_count, {b_count} AS consequent_count"
    )
    candidates = CandidateRules(
        rules_sql="SELECT COLUMNS(*)::BIGINT "
        f"FROM (SELECT 1 id, 1 antecedent, 1 consequent, {counts})",
        rule_count=1,
        sides_sql="SELECT 1 AS id, ['a'] AS items",
        side_count=1,
        find_best_subrules=lambda _: "",
        get_empty_result_hint=str,
    )
    names = [name for name in RuleOptions(measures="all").columns if name != "improvement"]
    with create_backend(con) as backend:
        database = TransactionDatabase(backend, RunLog(), None, None, n, 1)
        rows = con.sql(
            filter_rules(database, candidates, RuleOptions(measures=names, correction=None)).query
        )
        return dict(zip(rows.columns, *rows.fetchall(), strict=True))


def compute_expected_measures(joint_count, a_count, b_count, n):
    """Return each measure by its definition, from exact relative supports."""
    ab, a, b = (Fraction(count, n) for count in (joint_count, a_count, b_count))

    def compute_ratio(numerator, denominator):
        return numerator / denominator if denominator else math.inf if numerator else None

    variance_product = a * b * (1 - a) * (1 - b)
    return {
        "lift": ab / (a * b),
        "leverage": ab - a * b,
        "kulczynski": (ab / a + ab / b) / 2,
        "imbalance": abs(a - b) / (a + b - ab),
        "cosine": ab / math.sqrt(a * b),
        "jaccard": ab / (a + b - ab),
        "odds_ratio": compute_ratio(ab * (1 - a - b + ab), (a - ab) * (b - ab)),
        "relative_risk": compute_ratio(ab / a, (b - ab) / (1 - a)) if a < 1 else None,
        "phi": compute_ratio(ab - a * b, math.sqrt(variance_product)),
        "chi_squared": compute_ratio(n * (ab - a * b) ** 2, variance_product),
        "zhang": compute_ratio(ab - a * b, max(ab * (1 - a), a * (b - ab))),
        "certainty": compute_ratio(ab / a - b, 1 - b),
        "added_value": ab / a - b,
    }


@pytest.mark.parametrize(
    "counts",
    [
        *[(5, 5, 9, 20), (5, 9, 5, 20), (5, 5, 5, 20), (4, 12, 12, 20), (7, 7, 20, 20)],
        *[(7, 20, 7, 20), (20, 20, 20, 20), (1, 1, 1, 1), (1, 10, 10, 20)],
        (3, 5, 7, BILLION),
        (12, 100_000, 50_000, BILLION),
        (250_020_000, BILLION // 2, BILLION // 2, BILLION),
        (249_990_000, BILLION // 2, BILLION // 2, BILLION),
        (810_010_000, 900_000_000, 900_000_000, BILLION),
        (BILLION - 2, BILLION - 1, BILLION - 1, BILLION),
    ],
    ids=str,
)
def test_measures_with_zero_cells_and_a_billion_transactions(con, counts):
    joint_count, a_count, b_count, n = counts
    expected = compute_expected_measures(*counts)
    actual = compute_measures(con, *counts)
    for name, value in expected.items():
        assert actual[name] == (value and pytest.approx(float(value), rel=1e-12, abs=0)), name
    assert actual["p_value"] == pytest.approx(
        stats.hypergeom.sf(joint_count - 1, n, a_count, b_count), rel=1e-6, abs=0
    )
    wilson = stats.binomtest(joint_count, a_count).proportion_ci(method="wilson")
    assert actual["confidence_lower_bound"] == pytest.approx(wilson.low, rel=1e-9)


def test_groceries_agree_with_scipy(con, data):
    result = Miner(con, data / "groceries.csv").rules(
        min_count=40, min_confidence=0, significance=1, correction="bh", measures="all"
    )
    rules, n = result.df(), result.run["n"]
    joint_count, a_count, b_count = (
        rules.support_count,
        rules.antecedent_count,
        rules.consequent_count,
    )
    p_values = stats.hypergeom.sf(joint_count - 1, n, a_count, b_count)
    assert len(rules) > 4000
    assert list(rules.p_value) == pytest.approx(p_values, rel=1e-9, abs=0)
    # Weighted BH is SciPy's on p * H, without its factor for the number of p-values.
    item_count = len(Miner(con, data / "groceries.csv").frequent(min_count=40, max_length=1))
    weights = [
        2 ** (length - 1) * (2**length - 2) * math.comb(item_count, length)
        for length in rules.length.tolist()
    ]
    scaled = (p_values * weights / len(rules)).clip(max=1)
    adjusted = stats.false_discovery_control(scaled)
    assert list(rules.adjusted_p_value) == pytest.approx(adjusted, rel=1e-9, abs=0)
    for rule in rules.sample(100, random_state=0).itertuples():
        joint_count, a_count, b_count = (
            rule.support_count,
            rule.antecedent_count,
            rule.consequent_count,
        )
        contingency_table = [
            [joint_count, a_count - joint_count],
            [b_count - joint_count, n - a_count - b_count + joint_count],
        ]
        assert (rule.p_value, rule.chi_squared, rule.odds_ratio, rule.relative_risk) == (
            pytest.approx(
                stats.fisher_exact(contingency_table, alternative="greater").pvalue, rel=1e-9, abs=0
            ),
            pytest.approx(stats.chi2_contingency(contingency_table, correction=False).statistic),
            pytest.approx(contingency.odds_ratio(contingency_table, kind="sample").statistic),
            pytest.approx(
                contingency.relative_risk(
                    joint_count, a_count, b_count - joint_count, n - a_count
                ).relative_risk
            ),
        )


@pytest.mark.integration
@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with arules")
def test_groceries_agree_with_arules(con, data, tmp_path):
    path, output_path = data / "groceries.csv", tmp_path / "rules.csv"
    script = Path(__file__).with_name("arules_measures.R")
    subprocess.run(["Rscript", script, path, str(29.5 / 9835), output_path], check=True)
    expected = pandas.read_csv(output_path).dropna(subset="LHS").rename(columns=ARULES_NAMES)
    expected.index = [(*sorted(rule.LHS.split("|")), rule.RHS) for rule in expected.itertuples()]
    options = {"min_count": 30, "min_confidence": 0, "max_consequent": 1, "measures": "all"}
    actual = Miner(con, path).rules(**options).df()
    actual.index = [(*rule.antecedent, *rule.consequent) for rule in actual.itertuples()]
    actual, expected = actual.sort_index(), expected.sort_index()
    assert list(actual.index) == list(expected.index)
    for name in expected.columns[2:]:
        assert list(actual[name]) == pytest.approx(list(expected[name]), rel=1e-8, abs=0), name
