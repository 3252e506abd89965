import random

import pytest

from raremine_sql import Miner
from tests.support import reference
from tests.support.helpers import snapshot_database


def test_profile_reports_statistics_without_changing_the_database(con, shop):
    before = snapshot_database(con)
    profile = shop.profile()
    assert (profile.layout, profile.n, profile.items, profile.mean_length) == ("long", 4, 5, 3.25)
    assert (profile.basket_lengths.min, profile.basket_lengths.max) == (2, 4)
    assert (profile.item_counts.min, profile.item_counts.median) == (1, 3)
    assert (profile.commonest[0], profile.rarest[0]) == (("pasta", 4), ("bread", 1))
    assert snapshot_database(con) == before


def test_trial_row_counts_match_the_reference(con):
    rng = random.Random(0)
    baskets = [rng.sample(range(12), rng.randint(0, 4)) for _ in range(120)]
    profile = Miner(con, baskets).profile()
    assert [trial.min_count for trial in profile.thresholds] == [12, 6, 2]
    for trial in profile.thresholds:
        assert trial.minimal_rare.rows == len(reference.minimal_rare(baskets, trial.min_count))
        assert trial.frequent.rows == len(reference.frequent(baskets, trial.min_count))
    assert reference.minimal_rare(baskets, profile.suggested_min_count)


def test_suggested_minimum_gives_mostly_combinations(con):
    """At the highest minimum, the 60 rare items are the shortest result."""
    rng = random.Random(0)
    baskets = [[*rng.sample(range(100, 130), 2), index % 60] for index in range(600)]
    baskets = [basket + list(range(200, 208)) for basket in baskets]
    profile = Miner(con, baskets).profile()
    itemsets = reference.minimal_rare([b[:3] for b in baskets], profile.suggested_min_count)
    assert 2 * sum(len(itemset) > 1 for itemset in itemsets) > len(itemsets)
    assert f"minimal_rare(min_count={profile.suggested_min_count})" in str(profile)


@pytest.mark.parametrize(
    ("query", "options", "expected_task"),
    [
        ("SELECT [i % 2] AS basket", {}, "find_surprises"),
        ("SELECT [i % 150, 200 + i % 150] AS basket", {}, "correlated"),
        ("SELECT [0, 1] AS basket", {}, "minimal_rare"),
        ("SELECT i % 3 AS a, i % 5 AS b", {"layout": "wide"}, "outliers"),
        ("SELECT i % 3 AS a, i % 5 AS b", {"label": "b"}, "classifier"),
    ],
)
def test_profile_suggests_the_task_that_fits(con, query, options, expected_task):
    profile = Miner(con, con.sql(f"{query} FROM range(300) AS rows(i)"), **options).profile()
    assert profile.suggested_task == expected_task
    assert f"best first:\n  {expected_task}(" in str(profile)


def test_profile_reports_trial_over_pattern_limit(con):
    profile = Miner(con, [list(range(40))] * 5 + [[99]]).profile()
    assert profile.thresholds[-1].frequent is None
    assert "too many" in str(profile)


def test_profile_accepts_empty_transactions(con):
    profile = Miner(con, [[], []]).profile()
    assert str(profile).startswith("2 transactions (baskets layout) with 0 items")
