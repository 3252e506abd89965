"""Declares and executes tasks. Importing this package does not load DuckDB."""
