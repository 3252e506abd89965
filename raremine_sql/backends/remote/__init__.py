"""Connects to PostgreSQL and SQLite, which store sources and published results."""
