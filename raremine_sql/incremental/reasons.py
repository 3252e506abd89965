"""The reasons why a refresh cannot be incremental."""

from enum import StrEnum


class FullRefreshReason(StrEnum):
    """Each value is a clause that the run record reports as `why`."""

    FIRST_RUN = "it is the first run"
    NO_TRANSACTIONS = "the source is empty"
    NEAR_PATTERN_LIMIT = "an incremental refresh would exceed max_patterns"
    EMPTY_SOURCE = "the source was empty"
    DUCKDB_VERSION_CHANGED = "another version of DuckDB stored it"
    ITEM_TYPE_CHANGED = "its item type has changed"
    STATE_TABLES_CHANGED = "its state tables were changed or dropped"
    DELETED_ITEMS_UNKNOWN = "transactions were updated or deleted, and their items were not stored"
    TOO_MANY_CHANGES = "most of its transactions have changed"
    TOO_MANY_CANDIDATES = "it had too many candidates to cache"
    TOO_MANY_RECOUNTS = "too many itemsets near the minimum support needed a recount"
