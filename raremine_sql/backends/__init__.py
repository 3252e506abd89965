"""Renders and executes SQL on DuckDB and Spark."""

from raremine_sql.backends.base import Backend, TempTable, compute_row_offsets
from raremine_sql.backends.factory import create_backend
from raremine_sql.backends.features import Feature
from raremine_sql.backends.identifiers import QualifiedName
from raremine_sql.backends.templates import render

__all__ = [
    "Backend",
    "Feature",
    "QualifiedName",
    "TempTable",
    "compute_row_offsets",
    "create_backend",
    "render",
]
