"""Executes SQL on Spark."""
