"""A killed process, a full disk and a second miner lose nothing."""

import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import raremine_sql
from raremine_sql import Miner, load
from tests.support import reference
from tests.support.crash_worker import BATCH_SIZE, MINIMUM, generate_batch, run_iteration
from tests.support.helpers import LONG, SHOP, fetch_itemsets

pytest.importorskip("resource")
TASKS = {"replaced": reference.frequent, "refreshed": reference.minimal_rare}


def start_worker(work_directory, *file_size_limits):
    (work_directory / "in").mkdir(exist_ok=True)
    command = [
        sys.executable,
        "-m",
        "tests.support.crash_worker",
        work_directory,
        *map(str, file_size_limits),
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    worker = subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes)
    assert worker.stdout.readline() == "ready\n"
    return worker


def validate_results(work_directory):
    """Assert that each result is complete and correct, and return its index of batches."""
    batch_counts = {}
    with raremine_sql.connect(work_directory / "db.duckdb") as con:
        assert con.sql("FROM duckdb_tables() WHERE table_name ^@ 'raremine'").fetchall() == []
        for name, *_ in raremine_sql.runs(con).fetchall():
            result = load(con, name)
            batch_counts[name], remainder = divmod(result.run["n"], BATCH_SIZE)
            baskets = [
                basket for index in range(batch_counts[name]) for basket in generate_batch(index)
            ]
            assert (fetch_itemsets(result), remainder) == (TASKS[name](baskets, **MINIMUM), 0)
            assert len(result) == result.run["rows"]
            assert sorted(
                con.table(f"{name}_flat").select("id, support_count").fetchall()
            ) == sorted(result.relation.select("id, support_count").fetchall())
            if "refresh" in result.run:
                assert len(result.changes) == sum(
                    result.run["refresh"][key] for key in ("added", "removed")
                )
    return batch_counts


def assert_recovery(work_directory):
    validate_results(work_directory)
    run_iteration(work_directory)
    file_count = len(list(work_directory.glob("in/*.csv")))
    assert validate_results(work_directory) == dict.fromkeys(TASKS, file_count)
    with raremine_sql.connect(work_directory / "db.duckdb") as con:
        assert sorted(con.table("events").select("tid, item").fetchall()) == sorted(
            (f"{batch_index}-{basket_index}", str(item))
            for batch_index in range(file_count)
            for basket_index, basket in enumerate(generate_batch(batch_index))
            for item in basket
        )


@pytest.mark.integration
def test_recovery_after_a_kill_at_a_random_time(tmp_path, iteration):
    rng = random.Random(iteration)
    for _ in range(4):
        with start_worker(tmp_path) as worker:
            time.sleep(rng.uniform(0, 2.5))
            assert worker.poll() is None, worker.stderr.read()
            worker.kill()
        assert_recovery(tmp_path)


@pytest.mark.integration
def test_recovery_after_a_full_disk(tmp_path, iteration):
    """No file may grow past a limit, which fails a write as a full disk does."""
    rng = random.Random(iteration)
    for file_size_limit in (int(2 ** rng.uniform(11, 15)), int(2 ** rng.uniform(15, 19))):
        with start_worker(tmp_path, file_size_limit) as worker:
            assert "File too large" in worker.stderr.read().splitlines()[-1]
        assert_recovery(tmp_path)


@pytest.mark.integration
def test_concurrent_miners_store_and_refresh_in_one_database(database):
    def store_and_refresh(name):
        with con.cursor() as cursor:
            for min_count in (1, 2, 3):
                result = Miner(cursor, "sales", **LONG).frequent(
                    min_count=min_count, into=name, replace=True
                )
                assert fetch_itemsets(result.refresh()) == reference.frequent(SHOP, min_count)

    with raremine_sql.connect(database) as con, ThreadPoolExecutor() as pool:
        list(pool.map(store_and_refresh, ["one", "two", "three"]))
        names = con.sql("SELECT name FROM raremine_runs() ORDER BY name").fetchall()
        assert names == [("one",), ("three",), ("two",)]
