"""Times minimal_rare on growing inputs, with and without a memory limit."""

import argparse
import os
import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet

import raremine_sql
from benchmarks.datasets import open_database
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import (
    CLI_CODE,
    PRINT_STATUS_CODE,
    measure_seconds,
    parse_peak_megabytes,
)
from benchmarks.programs import build_spmf_command
from benchmarks.quest import generate_baskets

TRANSACTIONS_PER_FILE = 100_000
MIN_SUPPORT = 0.0025
_BASELINE_MEMORY_BYTES = 3 * 10**9
_PYFIM_CODE = PRINT_STATUS_CODE + (
    "import fim, sys\n"
    # pyfim accepts an iterator of baskets, but crashes unless their items stay referenced.
    "items = {}\n"
    "baskets = ([items.setdefault(w, w) for w in line.split()] for line in open(sys.argv[1]))\n"
    "fim.fpgrowth(baskets, supp=100 * float(sys.argv[2]))"
)
_LONG_ARGUMENTS = "--transaction tid --item item"
_WIDE_VALUE_COUNTS = (3, 4, 4, 5, 3, 6, 4, 5, 3, 4)
_EXTREME_INPUTS = {
    "a million items in 10 million rows": (
        "SELECT range // 10 AS tid, (pow(hash(range) % 1000003 / 1e6, 3) * 1e6)::INTEGER AS item "
        "FROM range(10000000)",
        f"{_LONG_ARGUMENTS} --min-count 100",
    ),
    "one basket of 10,000 items among 100,000 others": (
        "FROM '{directory}/0.parquet' UNION ALL SELECT -1, range FROM range(10000)",
        f"{_LONG_ARGUMENTS} --min-count 250",
    ),
    "1,000 boolean columns, 2% true, in 100,000 rows": (
        f"SELECT {', '.join(f'hash(hash(range, {i})) % 50 = 0 AS c{i}' for i in range(1000))} "
        "FROM range(100000)",
        "--min-count 100",
    ),
}


def write_baskets(directory, file_count):
    """Write Parquet files of about a million (transaction, item) rows each."""
    paths = [directory / f"{index}.parquet" for index in range(file_count)]
    for index, path in enumerate(paths):
        baskets = generate_baskets(TRANSACTIONS_PER_FILE, seed=31, partition_index=index)
        pyarrow.parquet.write_table(baskets, path)
    return paths


def _measure_process(*command, memory_bytes=None, timeout=600):
    """Return two cells: seconds, and peak megabytes or the reason for failure."""

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))

    start_time = time.perf_counter()
    try:
        process = subprocess.run(
            list(map(str, command)),
            capture_output=True,
            text=True,
            preexec_fn=limit_memory if memory_bytes else None,
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        return f"over {timeout}", ""
    seconds = time.perf_counter() - start_time
    if process.returncode:
        is_out_of_memory = "memory" in process.stderr.lower()
        reason = "out of memory" if is_out_of_memory else f"exit status {process.returncode}"
        return f"{seconds:.0f}", reason
    return f"{seconds:.1f}", f"{parse_peak_megabytes(process.stdout):,.0f}"


def _measure_raremine(directory, paths, options, memory_limit=None):
    arguments = ["minimal-rare", *paths, *options.split(), "--temp-directory", directory]
    arguments += ["--out", directory / "result.parquet", "--replace"]
    arguments += ["--memory-limit", memory_limit] if memory_limit else []
    return _measure_process(sys.executable, "-c", CLI_CODE, *arguments)


def benchmark_row_counts(directory, paths):
    print_header("million rows", "memory limit", "s", "MB", text_column_count=0)
    options = f"{_LONG_ARGUMENTS} --min-support {MIN_SUPPORT}"
    for file_count, memory_limit in ((1, "300MB"), (10, "300MB"), (100, "2GB")):
        for limit in (None, memory_limit):
            cells = _measure_raremine(directory, paths[:file_count], options, limit)
            print_row(file_count, limit or "none", *cells)


def benchmark_extreme_inputs(con, directory):
    print_header("input, with a 300MB limit", "s", "MB")
    path = directory / "extreme.parquet"
    for name, (query, options) in _EXTREME_INPUTS.items():
        con.sql(query.format(directory=directory)).write_parquet(str(path))
        print_row(name, *_measure_raremine(directory, [path], options, "300MB"))


def benchmark_wide_table(con):
    """Time a table of integer and text columns with skewed values, beside one GROUP BY ALL."""
    print_header("min_support", "rows", "s", "GROUP BY ALL s", "ratio", text_column_count=0)
    columns = (
        f"floor(pow(hash(range, {i}) % 100000 / 100000, 2.2) * {value_count})::INTEGER"
        f"{'::VARCHAR' if i % 2 else ''} AS column_{i}"
        for i, value_count in enumerate(_WIDE_VALUE_COUNTS)
    )
    con.execute(f"CREATE TABLE wide AS SELECT {', '.join(columns)} FROM range(5000000)")
    group_sql = "CREATE OR REPLACE TEMP TABLE merged AS SELECT *, count(*) FROM wide GROUP BY ALL"
    mine = partial(raremine_sql.Miner(con, "wide").minimal_rare, into="result", replace=True)
    for min_support in (0.2, 0.05, 0.005):
        group_seconds = measure_seconds(con.execute, group_sql)
        seconds = measure_seconds(partial(mine, min_support=min_support))
        row_count = len(con.table("result"))
        cells = f"{seconds:.1f}", f"{group_seconds:.2f}", f"{seconds / group_seconds:.1f}"
        print_row(min_support, f"{row_count:,}", *cells)


def benchmark_baselines(con, directory, paths, timeout):
    print_header("baseline, on 100 million rows in 3 GB", "s", "MB")
    text_path = directory / "baskets.txt"
    baskets = con.read_parquet(list(map(str, paths))).aggregate("list(item) AS items", "tid")
    baskets.select("array_to_string(list_sort(items), ' ')").write_csv(str(text_path), header=False)
    command = [sys.executable, "-c", _PYFIM_CODE, text_path, MIN_SUPPORT]
    cells = _measure_process(*command, memory_bytes=_BASELINE_MEMORY_BYTES, timeout=timeout)
    print_row("pyfim, frequent itemsets from a text file, no output", *cells)
    if os.environ.get("SPMF_CLASSPATH"):
        command = build_spmf_command(f"-Xmx{_BASELINE_MEMORY_BYTES // 2**20}m")
        command += [1, "minimal_rare", text_path, directory / "spmf.txt", MIN_SUPPORT, 0, 0]
        print_row("SPMF", *_measure_process(*command, timeout=timeout))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("--timeout", type=int, default=180, help="seconds per baseline")
    timeout = parser.parse_args().timeout
    with TemporaryDirectory() as directory_name, open_database() as con:
        directory = Path(directory_name)
        paths = write_baskets(directory, 100)
        benchmark_row_counts(directory, paths)
        benchmark_extreme_inputs(con, directory)
        benchmark_wide_table(con)
        benchmark_baselines(con, directory, paths, timeout)


if __name__ == "__main__":
    main()
