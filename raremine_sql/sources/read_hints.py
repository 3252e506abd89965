"""What the caller of a reader can do without, which lets the reader skip work."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadHints:
    # The occurrences of a long table may be a query on it, with duplicates.
    can_skip_copy: bool = False
    # Equal rows of a wide table, or equal sequences, may become one weighted transaction.
    can_merge_rows: bool = False
    # The row numbers of merged sequences need not be known.
    can_skip_keys: bool = False
