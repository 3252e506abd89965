"""Compares frequent itemsets on Spark with MLlib's FPGrowth."""

import argparse
import logging
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer

from pyspark.ml.fpm import FPGrowth
from pyspark.sql import SparkSession, functions

import raremine_sql
from benchmarks.datasets import LONG_LAYOUT
from benchmarks.markdown import print_header, print_row
from benchmarks.scale import MIN_SUPPORT, TRANSACTIONS_PER_FILE, write_baskets


def run_raremine(spark, rows):
    miner = raremine_sql.Miner(spark, rows, **LONG_LAYOUT)
    return miner.frequent(min_support=MIN_SUPPORT, into="result", replace=True).relation


def run_mllib(spark, rows):
    baskets = rows.groupBy("tid").agg(functions.collect_set("item").alias("items"))
    fpgrowth = FPGrowth(minSupport=MIN_SUPPORT, numPartitions=spark.sparkContext.defaultParallelism)
    itemsets = fpgrowth.fit(baskets).freqItemsets
    columns = functions.array_sort("items").alias("items"), itemsets.freq.alias("support_count")
    itemsets.select(*columns).write.saveAsTable("mllib", mode="overwrite")
    return spark.table("mllib")


def _run_with_timeout(implementation, spark, rows, timeout):
    """Return the seconds and the itemsets, which are None after a timeout."""
    timer, start_time = Timer(timeout, spark.sparkContext.cancelAllJobs), time.perf_counter()
    timer.start()
    try:
        itemsets = implementation(spark, rows).select("items", "support_count")
    except Exception:
        if time.perf_counter() - start_time < timeout:
            raise
        return timeout, None
    finally:
        timer.cancel()
    return time.perf_counter() - start_time, itemsets


def benchmark_spark(directory, arguments):
    config = {
        "spark.sql.warehouse.dir": str(directory / "warehouse"),
        "spark.driver.memory": arguments.memory,
        "spark.sql.shuffle.partitions": 16,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
    }
    paths = write_baskets(directory, max(arguments.transactions) // TRANSACTIONS_PER_FILE)
    spark = SparkSession.builder.master(arguments.master).config(map=config).getOrCreate()
    # The JVM loads and compiles Spark's code during the first run, whichever implementation it is.
    sample = spark.read.parquet(str(paths[0])).where(functions.col("tid") % 20 == 0)
    for implementation in (run_raremine, run_mllib):
        seconds, _ = _run_with_timeout(implementation, spark, sample, arguments.timeout)
        print(f"Warming up {implementation.__name__} took {seconds:.0f} s.", flush=True)
    print_header("transactions", "rows", "raremine s", "FPGrowth s", "speedup", text_column_count=0)
    for transaction_count in arguments.transactions:
        rows = spark.read.parquet(*map(str, paths[: transaction_count // TRANSACTIONS_PER_FILE]))
        seconds, actual = _run_with_timeout(run_raremine, spark, rows, arguments.timeout)
        baseline_seconds, expected = _run_with_timeout(run_mllib, spark, rows, arguments.timeout)
        row_count, prefix = actual.count(), "" if expected else "over "
        print_row(
            f"{transaction_count:,}",
            f"{row_count:,}",
            f"{seconds:.0f}",
            f"{prefix}{baseline_seconds:.0f}",
            f"{prefix}{baseline_seconds / seconds:.1f}",
        )
        if expected and (row_count != expected.count() or not actual.exceptAll(expected).isEmpty()):
            sys.exit(f"The results differ on {transaction_count:,} transactions.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.spark", description=__doc__)
    parser.add_argument("--transactions", type=int, nargs="+", default=[200_000])
    parser.add_argument("--master", default="local[*]")
    parser.add_argument("--memory", default="12g")
    parser.add_argument("--timeout", type=int, default=600, help="seconds per implementation")
    logging.basicConfig(level=logging.WARNING)
    logging.getLogger("raremine_sql.progress").setLevel(logging.INFO)
    with TemporaryDirectory() as directory:
        benchmark_spark(Path(directory), parser.parse_args())
