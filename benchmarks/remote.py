"""Times reading from and publishing to PostgreSQL and SQLite, beside the ADBC driver alone."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import adbc_driver_postgresql.dbapi
import adbc_driver_sqlite.dbapi

import raremine_sql
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds, parse_peak_megabytes, read_process_status
from raremine_sql.backends import create_backend
from raremine_sql.run_record import RunLog
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.reader import open_source
from tests.support.postgres import run_postgres_server

_CREATE_SALES = """CREATE TABLE sales AS
    SELECT value / 10 AS tid, 'product ' || value * 7919 % 5000 AS item
    FROM ({numbers}) AS numbers"""
_POSTGRES_NUMBERS = "SELECT generate_series(1::BIGINT, {row_count}) AS value"
_SQLITE_NUMBERS = """WITH RECURSIVE n(value) AS (
    SELECT 1 UNION ALL SELECT value + 1 FROM n WHERE value < {row_count}) SELECT * FROM n"""


def fetch_with_driver(connect):
    with connect() as connection, connection.cursor() as cursor:
        for _ in cursor.execute("SELECT tid, item FROM sales").fetch_record_batch():
            pass


def read_with_raremine(url, memory_limit):
    """Run the step that copies the rows to DuckDB, without mining them."""
    with (
        TemporaryDirectory() as directory,
        raremine_sql.connect(
            config={"memory_limit": memory_limit, "temp_directory": directory}
        ) as con,
        create_backend(con) as backend,
    ):
        open_source(backend, RunLog(), raremine_sql.RemoteTable(url, "sales"), SourceOptions())


def benchmark_reading(databases, arguments):
    print_header("database", "rows", "driver s", "raremine s", "ratio", "peak MB")
    for name, url, connect, numbers_sql in databases:
        with connect(autocommit=True) as connection, connection.cursor() as cursor:
            numbers = numbers_sql.format(row_count=arguments.rows)
            cursor.executescript(_CREATE_SALES.format(numbers=numbers))
        timings = [
            (
                measure_seconds(fetch_with_driver, connect),
                measure_seconds(read_with_raremine, url, arguments.memory_limit),
            )
            for _ in range(arguments.repeats)
        ]
        driver_seconds, seconds = map(min, zip(*timings, strict=True))
        print_row(
            name,
            f"{arguments.rows:,}",
            f"{driver_seconds:.1f}",
            f"{seconds:.1f}",
            f"{seconds / driver_seconds:.2f}",
            f"{parse_peak_megabytes(read_process_status()):.0f}",
        )


def benchmark_publishing(databases, arguments):
    con = raremine_sql.connect()
    basket = [f"product {index}" for index in range(arguments.pattern_items)]
    result = raremine_sql.Miner(con, [basket]).frequent(min_count=1, into="result")
    print_header("database", "patterns", "first s", "replacing s")
    for name, url, _, _ in databases:
        timings = [measure_seconds(raremine_sql.publish, con, url, replace=True) for _ in range(2)]
        print_row(name, f"{len(result):,}", *(f"{seconds:.1f}" for seconds in timings))


def run_benchmarks(arguments):
    with run_postgres_server() as server, TemporaryDirectory() as directory:
        url, path = server.get_url(), Path(directory, "shop.sqlite")

        def connect_postgres(**options):
            return adbc_driver_postgresql.dbapi.connect(url, **options)

        def connect_sqlite(**options):
            return adbc_driver_sqlite.dbapi.connect(str(path), **options)

        databases = [
            ("PostgreSQL", url, connect_postgres, _POSTGRES_NUMBERS),
            ("SQLite", f"sqlite:///{path}", connect_sqlite, _SQLITE_NUMBERS),
        ]
        databases = [entry for entry in databases if entry[0].lower() in arguments.databases]
        if arguments.rows:
            benchmark_reading(databases, arguments)
        if arguments.pattern_items:
            benchmark_publishing(databases, arguments)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.remote", description=__doc__)
    parser.add_argument("--databases", nargs="+", default=["postgresql", "sqlite"])
    parser.add_argument("--rows", type=int, default=10_000_000, help="0 skips reading")
    parser.add_argument("--memory-limit", default="500MB")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument(
        "--pattern-items", type=int, default=20, help="k gives 2^k - 1 patterns, and 0 skips them"
    )
    run_benchmarks(parser.parse_args())
