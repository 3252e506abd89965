"""Times refreshes after appends, and in a sliding window."""

import argparse
import logging
import statistics
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import raremine_sql
from benchmarks.datasets import LONG_LAYOUT, open_database
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds
from benchmarks.quest import generate_baskets

_TASK_OPTIONS = {
    "minimal_rare": {"min_support": 0.0025},
    "frequent": {"min_support": 0.0025},
    "rules": {"min_support": 0.005, "min_confidence": 0.9},
    "perfectly_rare": {"min_support": 0.00005, "max_support": 0.008},
}
_APPEND_COUNT = 3


@contextmanager
def _open_stream(baskets):
    """Yield a connection to a temporary database file, with `baskets` registered as `stream`."""
    with TemporaryDirectory() as directory, open_database(Path(directory, "stream.duckdb")) as con:
        con.register("stream", baskets)
        yield con


def _validate_refresh(con, actual, expected):
    queries = [f"SELECT * EXCLUDE (id) FROM {result.table}" for result in (actual, expected)]
    if len(actual) != len(expected) or len(con.sql(" EXCEPT ".join(queries))):
        sys.exit(f"The refreshed result {actual.table!r} differs from a full run.")


def benchmark_appends(transaction_count):
    """Append 1% of `transaction_count` before each refresh."""
    refresh_columns = (f"refresh {index + 1} s" for index in range(_APPEND_COUNT))
    caption = f"Appends to {transaction_count:,} transactions:"
    print_header("task", "rows", "full run s", *refresh_columns, "lowest speedup", caption=caption)
    batch_size = transaction_count // 100
    baskets = generate_baskets(transaction_count + _APPEND_COUNT * batch_size, seed=11)
    with _open_stream(baskets) as con:
        con.execute(f"CREATE TABLE baskets AS FROM stream WHERE tid < {transaction_count}")
        miner = raremine_sql.Miner(con, "baskets", **LONG_LAYOUT)
        results = {
            task: getattr(miner, task)(into=task, **options)
            for task, options in _TASK_OPTIONS.items()
        }
        durations = {task: [] for task in results}
        for batch_index in range(100, 100 + _APPEND_COUNT):
            con.execute(
                f"INSERT INTO baskets FROM stream WHERE tid // {batch_size} = {batch_index}"
            )
            for task, result in results.items():
                durations[task].append(measure_seconds(result.refresh))
        for task, result in results.items():
            full_seconds = measure_seconds(
                getattr(miner, task), into="expected", replace=True, **_TASK_OPTIONS[task]
            )
            _validate_refresh(con, result, raremine_sql.load(con, "expected"))
            values = full_seconds, *durations[task], full_seconds / max(durations[task])
            print_row(f"`{task}`", f"{len(result):,}", *(f"{value:.1f}" for value in values))


def benchmark_window(batch_count, batch_size=200, window_minutes=100):
    """A batch is one minute of transactions. The table retains those that leave the window."""
    columns = "last batch", "median s", "slowest s", "incremental", "state rows", "change log rows"
    caption = (
        f"`frequent` in a window of {window_minutes} minutes, "
        f"at {batch_size} transactions a minute:"
    )
    print_header(*columns, text_column_count=0, caption=caption)
    transaction_count = (window_minutes + batch_count) * batch_size
    baskets = generate_baskets(transaction_count, item_count=300, pattern_count=300, seed=12)
    minute_sql = f"tid // {batch_size}"
    rows_sql = f"SELECT *, TIMESTAMP '2024-01-01' + to_minutes({minute_sql}) AS time FROM stream"
    with _open_stream(baskets) as con:
        con.execute(f"CREATE TABLE baskets AS {rows_sql} WHERE {minute_sql} < {window_minutes}")
        window = f"{window_minutes} minutes"
        miner = raremine_sql.Miner(con, "baskets", time="time", window=window, **LONG_LAYOUT)
        result = miner.frequent(min_support=0.01, into="result")
        durations, incremental_count = [], 0
        for batch_index in range(batch_count):
            minute = window_minutes + batch_index
            con.execute(f"INSERT INTO baskets {rows_sql} WHERE {minute_sql} = {minute}")
            durations.append(measure_seconds(result.refresh))
            incremental_count += result.run["refresh"]["how"] == "incremental"
            if len(durations) == batch_count // 5:
                state_tables = "result_refresh_counts", "result_refresh_seen"
                print_row(
                    f"{batch_index + 1:,}",
                    f"{statistics.median(durations):.2f}",
                    f"{max(durations):.2f}",
                    incremental_count,
                    f"{sum(len(con.table(name)) for name in state_tables):,}",
                    f"{len(con.table('result_changes')):,}",
                )
                durations, incremental_count = [], 0
        _validate_refresh(con, result, miner.frequent(min_support=0.01))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.streams", description=__doc__)
    parser.add_argument("--transactions", type=int, default=5_000_000, help="0 skips the appends")
    parser.add_argument("--batches", type=int, default=1000, help="0 skips the window")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    if arguments.transactions:
        benchmark_appends(arguments.transactions)
    if arguments.batches:
        benchmark_window(arguments.batches)
