"""Keeps a stored result up to date with a source that changes."""

from raremine_sql.incremental.reasons import FullRefreshReason
from raremine_sql.incremental.state import RefreshContext, RefreshState

__all__ = ["FullRefreshReason", "RefreshContext", "RefreshState"]
