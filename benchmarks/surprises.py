"""Times find_surprises, its growth with the rows, and the cost of the surprise measures."""

import argparse
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import raremine_sql
from benchmarks.cases import GROUPS
from benchmarks.datasets import (
    LONG_LAYOUT,
    PUBLIC_DATASETS,
    get_data_path,
    load_baskets,
    open_database,
    prepare_dataset,
)
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds
from benchmarks.quest import generate_baskets

_ADULT_COLUMNS = [f"column{i:02}" for i in (1, 3, 5, 6, 7, 8, 9, 13, 14)]
# Each data set, with options of the task.
_TASK_INPUTS = [
    ("groceries", {}),
    ("adult", {}),
    ("retail", {}),
    ("online_retail", {}),
    ("online_retail", {"stratify": "Country"}),
]
_TRANSACTION_COUNTS = (100_000, 300_000, 1_000_000)


def _measure_best(run_count, function, **options):
    """Return the least seconds of `run_count` calls, and the number of rows."""
    row_counts = []

    def run_task():
        result = function(**options)
        row_counts.append(result.run["rows"])

    return min(measure_seconds(run_task) for _ in range(run_count)), row_counts[0]


def _measure_group_by(con):
    query = "CREATE OR REPLACE TEMP TABLE baseline AS SELECT * FROM baskets GROUP BY ALL"
    return measure_seconds(con.execute, query)


def _open_miner(name, directory):
    """Return a connection with the table `baskets`, and its miner. adult stays a wide table."""
    if name not in ("adult", "online_retail"):
        con = load_baskets(prepare_dataset(name, directory))
        return con, raremine_sql.Miner(con, "baskets", **LONG_LAYOUT)
    con, is_wide = open_database(), name == "adult"
    rows = con.read_csv(
        get_data_path(PUBLIC_DATASETS[name][0]), all_varchar=True, header=not is_wide
    )
    columns = _ADULT_COLUMNS if is_wide else ["InvoiceNo AS tid", "StockCode AS item", "Country"]
    rows.select(", ".join(columns)).create("baskets")
    return con, raremine_sql.Miner(con, "baskets", **{} if is_wide else LONG_LAYOUT)


def benchmark_task(directory, run_count):
    print_header("data", "itemsets", "s", "one GROUP BY s", caption="`find_surprises`:")
    for name, options in _TASK_INPUTS:
        con, miner = _open_miner(name, directory)
        with con:
            seconds, row_count = _measure_best(run_count, miner.find_surprises, **options)
            title = ", ".join([name, *(f"{key}={value}" for key, value in options.items())])
            print_row(title, f"{row_count:,}", f"{seconds:.2f}", f"{_measure_group_by(con):.2f}")


def benchmark_growth(_, run_count):
    caption = "`find_surprises` on generated baskets of 1,000 items:"
    print_header("rows", "itemsets", "s", "s per million rows", "one GROUP BY s", caption=caption)
    for transaction_count in _TRANSACTION_COUNTS:
        with open_database() as con:
            con.from_arrow(generate_baskets(transaction_count, seed=19)).create("baskets")
            miner = raremine_sql.Miner(con, "baskets", **LONG_LAYOUT)
            seconds, itemset_count = _measure_best(run_count, miner.find_surprises)
            row_count = len(con.table("baskets"))
            cells = seconds, 1e6 * seconds / row_count, _measure_group_by(con)
            print_row(f"{row_count:,}", f"{itemset_count:,}", *(f"{cell:.2f}" for cell in cells))


def benchmark_measures(directory, run_count):
    caption = "`minimal_rare`, and the time that `measures=` adds:"
    print_header("case", "itemsets", "s", "`surprise`", "`all`", caption=caption)
    for case in GROUPS["minimal-rare"]:
        with load_baskets(prepare_dataset(case.dataset, directory)) as con:
            miner = raremine_sql.Miner(con, "baskets", **LONG_LAYOUT)
            min_count = case.options["min_count"]
            (seconds, row_count), *others = (
                _measure_best(run_count, miner.minimal_rare, min_count=min_count, measures=measures)
                for measures in (None, "surprise", "all")
            )
        overheads = (f"{other / seconds - 1:+.0%}" for other, _ in others)
        print_row(case.title, f"{row_count:,}", f"{seconds:.2f}", *overheads)


_PARTS = {"task": benchmark_task, "growth": benchmark_growth, "measures": benchmark_measures}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.surprises", description=__doc__)
    parser.add_argument("--part", action="append", choices=_PARTS, help="default: all")
    parser.add_argument("--runs", type=int, default=3, help="runs per case; the fastest counts")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as directory:
        for name in arguments.part or _PARTS:
            _PARTS[name](Path(directory), arguments.runs)


if __name__ == "__main__":
    main()
