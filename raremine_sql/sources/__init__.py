"""Reads tables, frames, lists and files as occurrences: one row per transaction and item."""

from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.reader import read_transactions
from raremine_sql.sources.transactions import Transactions

__all__ = ["SourceOptions", "Transactions", "read_transactions"]
