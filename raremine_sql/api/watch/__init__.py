"""Ingests the files that arrive in a directory, and refreshes results."""

from raremine_sql.api.watch.watcher import Watcher

__all__ = ["Watcher"]
