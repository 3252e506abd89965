"""Tests the benchmark code. No assertion depends on timing."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.cases import Case
from benchmarks.quest import generate_baskets
from benchmarks.steps import profile_case
from benchmarks.worker import compute_fingerprint

CASE = Case("", "frequent", {"min_count": 2}, baselines=[], parameter_names=[])


def test_generated_baskets_are_seeded_distinct_and_of_the_requested_length(con):
    baskets = generate_baskets(5000, basket_length=10, seed=7)
    assert baskets.equals(generate_baskets(5000, basket_length=10, seed=7))
    assert not baskets.equals(generate_baskets(5000, basket_length=10, seed=8))
    assert len(baskets) / 5000 == pytest.approx(10, rel=0.1)
    distinct = con.from_arrow(baskets).aggregate("list_sort(list(item))", "tid").distinct()
    assert len(distinct) > 4500


def test_fingerprint_ignores_order_and_detects_swapped_counts(con):
    def hash_rows(rows_sql):
        con.execute(
            f"CREATE OR REPLACE TABLE result AS FROM (VALUES {rows_sql}) t(items, support_count)"
        )
        return compute_fingerprint(con, CASE, transaction_count=9)

    assert hash_rows("([1, 2], 3), ([4], 5)") == hash_rows("([4], 5), ([2, 1], 3)")
    assert hash_rows("([1, 2], 3), ([4], 5)") != hash_rows("([1, 2], 5), ([4], 3)")


def test_profiler_groups_statements_by_step(con):
    con.execute("CREATE TABLE baskets AS FROM range(3) AS t(tid), range(3) AS u(item)")
    _, profiler = profile_case(con, CASE)
    assert len(con.table("result")) == 7
    assert len(profiler.statement_counts.keys() - {"other statements"}) > 1


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory comes from /proc")
@pytest.mark.slow
def test_run_without_spmf_reports_the_skipped_baseline(monkeypatch):
    monkeypatch.delenv("SPMF_CLASSPATH", raising=False)
    command = [sys.executable, "-m", "benchmarks", "--group=minimal-rare-generated"]
    command += ["--data=quest_20k", "--runs=1", "--command"]
    stdout = subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True)
    assert "Skipped SPMF" in stdout
    assert "| quest_20k | 40 | 200,668 |" in stdout
    assert "All results agree." in stdout
