"""Reads a table of PostgreSQL or SQLite into DuckDB."""
