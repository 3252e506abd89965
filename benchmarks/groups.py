"""Times `group_by=` beside one ungrouped run and a loop, and `weight=` at two scales."""

import argparse
import logging
import sys
import time

import raremine_sql
from benchmarks.datasets import LONG_LAYOUT, open_database
from benchmarks.markdown import print_header, print_row
from benchmarks.quest import generate_baskets

_GROUP_SIZE, _LOOP_GROUP_COUNT = 200, 10
_TASK_OPTIONS = {
    "frequent": {"min_support": 0.03},
    "minimal_rare": {"min_support": 0.08},
    "rules": {"min_support": 0.03, "min_confidence": 0.8},
}


def _measure_task(miner, task, options):
    """Return the seconds and the row count of one run."""
    start_time = time.perf_counter()
    result = getattr(miner, task)(**options)
    seconds, row_count = time.perf_counter() - start_time, result.run["rows"]
    result.drop()
    return seconds, row_count


def _measure_ungrouped(miner, task, options, row_count):
    """Bisect the minimum, and measure the run whose row count is nearest to `row_count`."""
    lower, upper, runs = 0.00005, options["min_support"], []
    for _ in range(7):
        support = (lower * upper) ** 0.5
        runs.append(run := _measure_task(miner, task, options | {"min_support": support}))
        if abs(run[1] - row_count) < row_count / 5:
            break
        lower, upper = (support, upper) if run[1] > row_count else (lower, support)
    return min(runs, key=lambda run: abs(run[1] - row_count))


def _measure_loop(con, task, options, group_count):
    """Extrapolate from the first groups, after checking their row count against the grouped run."""
    sample_size = min(group_count, _LOOP_GROUP_COUNT)
    runs = [
        _measure_task(
            raremine_sql.Miner(con, con.sql(f"FROM baskets WHERE store = {store}"), **LONG_LAYOUT),
            task,
            options,
        )
        for store in range(sample_size)
    ]
    sample = con.sql(f"FROM baskets WHERE store < {sample_size}")
    miner = raremine_sql.Miner(con, sample, group_by="store", **LONG_LAYOUT)
    if _measure_task(miner, task, options)[1] != sum(row_count for _, row_count in runs):
        sys.exit(f"The grouped result of {task} differs from the loop's.")
    return sum(seconds for seconds, _ in runs) * group_count / sample_size


def benchmark_groups(con, group_count, tasks):
    print_header(
        *("task", "rows", "grouped s", "ungrouped rows", "ungrouped s", "ratio"),
        *("loop s", "speedup"),
        caption=f"{group_count:,} groups of {_GROUP_SIZE} transactions. The loop is extrapolated "
        f"from {_LOOP_GROUP_COUNT} groups:",
    )
    grouped = raremine_sql.Miner(con, "baskets", group_by="store", **LONG_LAYOUT)
    ungrouped = raremine_sql.Miner(con, "baskets", **LONG_LAYOUT)
    for task in tasks:
        options = _TASK_OPTIONS[task]
        loop_seconds = _measure_loop(con, task, options, group_count)
        seconds, row_count = _measure_task(grouped, task, options)
        base_seconds, base_row_count = _measure_ungrouped(ungrouped, task, options, row_count)
        print_row(
            *(task, f"{row_count:,}", f"{seconds:.2f}"),
            *(f"{base_row_count:,}", f"{base_seconds:.2f}", f"{seconds / base_seconds:.1f}"),
            *(f"{loop_seconds:.0f}", f"{loop_seconds / seconds:.0f}"),
        )


def benchmark_weights(con, tasks):
    weights = {"no weight": None, "1 to 10": "small_weight", "1 to 10 million": "large_weight"}
    print_header("task", *(f"{name} s" for name in weights), caption="The same rows with weights:")
    for task in tasks:
        options = _TASK_OPTIONS[task] | {"min_support": 0.005}
        miners = (
            raremine_sql.Miner(con, "baskets", weight=weight, **LONG_LAYOUT)
            for weight in weights.values()
        )
        print_row(task, *(f"{_measure_task(miner, task, options)[0]:.2f}" for miner in miners))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, default=1000, help="the number of groups")
    parser.add_argument("--task", choices=_TASK_OPTIONS, action="append", help="default: all")
    arguments = parser.parse_args()
    logging.getLogger("raremine_sql.notices").setLevel(logging.ERROR)
    with open_database() as con:
        con.register("generated", generate_baskets(arguments.groups * _GROUP_SIZE, seed=22))
        con.execute(
            f"CREATE TABLE baskets AS SELECT *, tid // {_GROUP_SIZE} AS store, "
            "1 + hash(tid) % 10 AS small_weight, 1 + hash(tid) % 10000000 AS large_weight "
            "FROM generated"
        )
        tasks = arguments.task or list(_TASK_OPTIONS)
        benchmark_groups(con, arguments.groups, tasks)
        benchmark_weights(con, tasks)


if __name__ == "__main__":
    main()
