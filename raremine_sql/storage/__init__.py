"""Saves, loads and drops results."""

from raremine_sql.backends import Backend
from raremine_sql.backends.duckdb.backend import DuckDBBackend
from raremine_sql.storage.base import ResultStore
from raremine_sql.storage.duckdb import DuckDBStore
lazy from raremine_sql.storage.spark import SparkStore


def create_store(backend: Backend) -> ResultStore:
    return DuckDBStore(backend) if isinstance(backend, DuckDBBackend) else SparkStore(backend)
