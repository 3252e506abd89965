"""Mines, stores, refreshes and watches, until the process is killed or a write fails.

Each batch is seeded by its index, so the expected result follows from the number of batches.
"""

import random
import resource
import sys
from pathlib import Path

import raremine_sql

BATCH_SIZE, MINIMUM = 40, {"min_count": 8}


def generate_batch(batch_index):
    rng = random.Random(batch_index)
    return [rng.sample(range(batch_index // 3 + 12), 4) for _ in range(BATCH_SIZE)]


def add_batch(directory):
    batch_index = len(list(directory.glob("*.csv")))
    rows = (
        f"{batch_index}-{i},{item}\n"
        for i, basket in enumerate(generate_batch(batch_index))
        for item in basket
    )
    (directory / ".staging").write_text("tid,item\n" + "".join(rows))
    (directory / ".staging").rename(directory / f"{batch_index}.csv")


def run_iteration(work_directory):
    add_batch(work_directory / "in")
    watcher = raremine_sql.Watcher(
        work_directory / "db.duckdb", work_directory / "in", table="events", settle=0
    )
    watcher.poll()
    assert not watcher.failures
    with raremine_sql.connect(work_directory / "db.duckdb") as con:
        miner = raremine_sql.Miner(con, "events", transaction="tid", item="item")
        miner.frequent(into="replaced", replace=True, **MINIMUM)
        if not con.sql("FROM duckdb_tables() WHERE table_name = 'refreshed'").fetchall():
            miner.minimal_rare(into="refreshed", **MINIMUM)


if __name__ == "__main__":
    work_directory, *file_size_limits = sys.argv[1:]
    for limit in map(int, file_size_limits):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    print("ready", flush=True)
    while True:
        run_iteration(Path(work_directory))
