"""A Spark session for the command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
lazy from pyspark.sql import SparkSession

from raremine_sql.cli.messages import exit_on_error
from raremine_sql.cli.options import REMOTE_URL_KEY, SETTINGS_KEY
from raremine_sql.errors import InputError
from raremine_sql.validation import require_modules
lazy from raremine_sql.backends.spark.backend import translate_spark_errors


@contextmanager
def open_spark_session(master: str, db: Path | None, into: str | None) -> Iterator[Any]:
    with exit_on_error():
        require_modules("pyspark", "pandas", "pyarrow", extra="spark")
        if db or click.get_current_context().meta.get(SETTINGS_KEY):
            raise InputError(
                "--db, --memory-limit, --threads and --temp-directory are DuckDB's. "
                "With --spark, put Spark's own settings in spark-defaults.conf."
            )
        if click.get_current_context().meta.get(REMOTE_URL_KEY):
            raise InputError("--from reads into DuckDB. Give --from or --spark, not both.")
        builder = SparkSession.builder.master(master).appName("raremine")
        # Without a metastore, Spark has no tables and does not persist those that it creates.
        builder = builder.enableHiveSupport() if into or not _is_source_a_path() else builder
        builder = builder.config("spark.ui.showConsoleProgress", False)
        with translate_spark_errors(), builder.getOrCreate() as spark:
            yield spark


def resolve_spark_source(spark: Any, source: tuple[str, ...]) -> object:
    if not _is_source_a_path():
        return source[0]
    if any(name.lower().endswith((".csv", ".tsv", ".xlsx", ".jsonl", ".dat")) for name in source):
        raise InputError("With --spark, a file must be Parquet. Convert it, or leave --spark out.")
    return spark.read.parquet(*source)


def _is_source_a_path() -> bool:
    source = click.get_current_context().params["source"]
    return len(source) > 1 or "/" in source[0] or "*" in source[0] or Path(source[0]).exists()
