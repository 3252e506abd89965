"""Benchmarks that print the tables of docs/benchmarks.md. Run `python -m benchmarks --help`."""
