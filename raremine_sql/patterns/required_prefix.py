"""Pushes item constraints into the search order.

The items of `containing` come first, then the items of which an itemset requires one. Only nodes
with that prefix are extended, so the search reads only the transactions that contain it.
"""

from dataclasses import dataclass
from typing import Self

from raremine_sql.backends import Backend, render


@dataclass(frozen=True)
class RequiredPrefix:
    """One level for each contained item, then one for the items with `alternative_flag`."""

    contained_count: int = 0
    alternative_flag: str | None = None

    @classmethod
    def from_required_flags(
        cls, backend: Backend, items_sql: str, contained_count: int, required_flags: list[str]
    ) -> Self:
        """End the prefix with the most selective flag that no contained item has."""
        if not required_flags:
            return cls(contained_count)
        row = backend.fetch_row(
            "patterns/required_prefix/count_flag_occurrences",
            items_sql=items_sql,
            has_contained_items=bool(contained_count),
            flags=required_flags,
        )
        pairs = zip(required_flags, row, strict=True)
        counts = {flag: count for flag, count in pairs if count is not None}
        return cls(contained_count, min(counts, key=counts.__getitem__, default=None))

    @property
    def length(self) -> int:
        return self.contained_count + bool(self.alternative_flag)

    @property
    def flags(self) -> list[str]:
        """The flags whose constraints the prefix satisfies."""
        flags = ["is_contained"] if self.contained_count else []
        return [*flags, self.alternative_flag] if self.alternative_flag else flags

    def render_items(self, items_sql: str, *, is_grouped: bool) -> str:
        """Add each item's position in the prefix, unless the prefix is empty."""
        if not self.length:
            return items_sql
        return render(
            "patterns/required_prefix/assign_positions",
            items_sql=items_sql,
            contained_count=self.contained_count,
            alternative_flag=self.alternative_flag,
            is_grouped=is_grouped,
        )
