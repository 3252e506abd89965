"""Compares raremine's file reader with DuckDB's read_csv."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import raremine_sql
from benchmarks.datasets import open_database
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds, parse_peak_megabytes, read_process_status
from raremine_sql.backends import create_backend
from raremine_sql.run_record import RunLog
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.files import open_files

_RUN_COUNT = 2
_COLUMNS_SQL = {
    "long": """
        i // 10 AS receipt, DATE '2024-01-01' + (i // 30000)::INTEGER AS day,
        'product ' || hash(i) % 5000 AS product, hash(i * 3) % 10000 / 100 AS price
    """,
    "wide": """
        'shop ' || hash(i) % 50 AS shop, hash(i * 5) % 5 AS doors,
        hash(i * 7) % 80 AS age, hash(i * 3) % 10000 / 100 AS price
    """,
}
_SOURCE_OPTIONS = {"long": {"transaction": "receipt", "item": "product"}, "wide": {}}


def load_with_duckdb(con, path, layout):
    con.read_csv(path).create("rows")


def load_with_raremine(con, path, layout):
    """Load the file into a table, including format detection and validation."""
    with create_backend(con) as backend:
        relation = open_files(backend, RunLog(), path, SourceOptions())
        backend.materialize_query("rows", f"FROM {relation}")


def count_items(con, source, layout):
    """Count every item, which is the first step of any search."""
    raremine_sql.Miner(con, source, **_SOURCE_OPTIONS[layout]).frequent(min_count=1, max_length=1)


def load_and_count_items(con, path, layout):
    load_with_duckdb(con, path, layout)
    count_items(con, "rows", layout)


_METHODS = {
    "read_csv": load_with_duckdb,
    "raremine's reader": load_with_raremine,
    "item counts via read_csv": load_and_count_items,
    "item counts from the file": count_items,
}


def _run_worker(method, path, layout):
    with open_database() as con:
        seconds = measure_seconds(_METHODS[method], con, Path(path), layout)
        print(seconds, parse_peak_megabytes(read_process_status()))


def _measure_method(method, path, layout):
    command = [sys.executable, "-m", "benchmarks.loading", "--worker", method, path, layout]
    runs = (subprocess.check_output(command, stderr=subprocess.DEVNULL) for _ in range(_RUN_COUNT))
    seconds, megabytes = min(tuple(map(float, stdout.split())) for stdout in runs)
    return f"{seconds:.2f}", f"{megabytes:,.0f}"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.loading", description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10**6, 10**7])
    parser.add_argument("--worker", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.worker:
        _run_worker(*arguments.worker)
        return
    print_header("layout", "rows", *(column for name in _METHODS for column in (f"{name} s", "MB")))
    with TemporaryDirectory() as directory, open_database() as con:
        path = str(Path(directory, "rows.csv"))
        for layout, columns_sql in _COLUMNS_SQL.items():
            for row_count in arguments.rows:
                con.sql(f"SELECT {columns_sql} FROM range({row_count}) AS t(i)").write_csv(path)
                cells = [cell for name in _METHODS for cell in _measure_method(name, path, layout)]
                print_row(layout, f"{row_count:,}", *cells)


if __name__ == "__main__":
    main()
