"""Executes SQL on DuckDB."""
