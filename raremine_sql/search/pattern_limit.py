"""Enforces `max_patterns`."""

from collections.abc import Callable
from dataclasses import dataclass

from raremine_sql.backends import Backend, TempTable
from raremine_sql.errors import TooManyPatterns

# An estimate refuses a search that is this many times the limit.
ESTIMATE_MARGIN = 2


@dataclass
class PatternLimit:
    """Compares `pattern_count`, the patterns that are materialized, with `max_patterns`."""

    backend: Backend
    max_patterns: int
    pattern_count: int = 0

    @property
    def remaining_count(self) -> int:
        return max(self.max_patterns - self.pattern_count, 0)

    def check_pattern_count(
        self, additional_count: int, *, step: str, level: int, get_hint: Callable[[], str]
    ) -> None:
        """Raise TooManyPatterns if `additional_count` more patterns would exceed the limit.

        The message starts "Stopped at `step`". `get_hint` is called only on failure.
        """
        total_count = self.pattern_count + additional_count
        if total_count > self.max_patterns:
            raise TooManyPatterns.from_lower_bound(
                step, level, total_count, self.max_patterns, get_hint()
            )

    def reserve_patterns(self, count: int) -> None:
        """Add `count` to `pattern_count`, without a check."""
        self.pattern_count += count

    def get_row_limit(self, max_row_count: int) -> int | None:
        """Return a LIMIT one above `remaining_count`, or None if `max_row_count` is within it."""
        return self.remaining_count + 1 if max_row_count > self.remaining_count else None

    def materialize_within_limit(
        self, name: str, query: str, *, step: str, level: int, get_hint: Callable[[], str]
    ) -> TempTable:
        """Materialize `query`, and stop as soon as it exceeds the limit. Reserves no patterns."""
        table = self.backend.materialize_query(name, query, limit=self.remaining_count + 1)
        self.check_pattern_count(table.row_count, step=step, level=level, get_hint=get_hint)
        return table
