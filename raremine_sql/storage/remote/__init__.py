"""Writes published results to PostgreSQL or SQLite."""
