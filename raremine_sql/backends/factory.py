"""Selects the backend for a connection."""

from typing import Any

import duckdb

from raremine_sql.backends.base import Backend
from raremine_sql.backends.duckdb.backend import DuckDBBackend
from raremine_sql.backends.features import Feature
from raremine_sql.errors import InputError
lazy from raremine_sql.backends.spark.backend import SparkBackend


def _is_spark_object(value: object) -> bool:
    return type(value).__module__.startswith("pyspark.")


def find_spark_session(con: Any, source: Any) -> Any:
    """Return the session of a DataFrame `source`, or else `con` if it is one."""
    if _is_spark_object(source):
        return source.sparkSession
    return con if _is_spark_object(con) else None


def create_backend(con: Any, operation: str | None = None) -> Backend:
    """Return a backend for `con`. If an `operation` is named, it must support analysis."""
    if not (_is_spark_object(con) or isinstance(con, duckdb.DuckDBPyConnection)):
        raise InputError(
            f"con must be a DuckDB connection or a SparkSession, got {type(con).__name__}. "
            "raremine_sql.connect() opens a connection."
        )
    backend = SparkBackend(con) if _is_spark_object(con) else DuckDBBackend(con)
    if operation:
        backend.require_feature(Feature.ANALYSIS, operation)
    return backend
