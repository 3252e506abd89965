"""Runs that do not fit in DuckDB's memory limit."""

import subprocess

import pytest

import raremine_sql
from raremine_sql import Miner, RaremineError
from tests.support.helpers import COMMAND, snapshot_database

# Any two of 1,500 items are rare together, so that one level has over a million itemsets.
ROWS_SQL = "SELECT range // 12 AS tid, hash(range) % 1500 AS item FROM range(1500000)"
CHECKSUM_SQL = "count(*), sum(hash(items, support_count))"


def create_limited_miner(temp_directory, **settings):
    con = raremine_sql.connect(
        config={"threads": 1, "temp_directory": str(temp_directory)} | settings
    )
    con.execute(f"CREATE VIEW baskets AS {ROWS_SQL}")
    return con, Miner(con, "baskets", transaction="tid", item="item")


@pytest.mark.integration
def test_spilling_does_not_change_the_result(tmp_path):
    checksums, spilled = [], []
    for limit in ("100MB", "4GB"):
        con, miner = create_limited_miner(tmp_path / limit, memory_limit=limit)
        checksums.append(
            miner.minimal_rare(min_count=100).relation.aggregate(CHECKSUM_SQL).fetchall()
        )
        spilled.append((tmp_path / limit).exists())
        con.close()
    assert (checksums[0], spilled) == (checksums[1], [True, False])
    assert checksums[0][0][0] > 1_000_000


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        # DuckDB formats its default disk limit differently once it has spilled.
        ({"memory_limit": "8MB", "max_temp_directory_size": "1GB"}, "ran out of memory"),
        ({"memory_limit": "60MB", "max_temp_directory_size": "1MB"}, "ran out of disk"),
    ],
)
def test_memory_or_disk_exhaustion_raises_and_leaves_no_table(tmp_path, settings, message):
    con, miner = create_limited_miner(tmp_path, **settings)
    before = snapshot_database(con)
    with pytest.raises(RaremineError, match=message):
        miner.minimal_rare(min_count=100, into="rare")
    assert snapshot_database(con) == before


def test_command_applies_resource_limits(con, tmp_path):
    con.sql(ROWS_SQL).write_parquet(str(tmp_path / "rows.parquet"))
    (tmp_path / "spill").mkdir()
    command = "minimal-rare rows.parquet --transaction tid --item item --min-count 100 --threads 1 "
    command += "--memory-limit 8MB --temp-directory spill --db new.duckdb --into rare"
    process = subprocess.run(
        [*COMMAND, *command.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert (process.returncode, "higher --memory-limit or fewer --threads" in process.stderr) == (
        2,
        True,
    )
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["rows.parquet", "spill"]
