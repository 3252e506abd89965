"""Applies the pattern limit to rule generation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import comb

from raremine_sql.backends import TempTable
from raremine_sql.search import ItemsetLevels, PatternLimit


@dataclass
class RuleLimit(PatternLimit):
    """Counts itemsets and rules together. Level k has the rules with k consequent items."""

    level_count: int = 0

    def check_lower_bound(
        self, lattice: ItemsetLevels, max_consequent: int, min_confidence: float, is_flagged: bool
    ) -> None:
        """Fail before any rule is generated, if the provably confident ones exceed the limit."""
        itemset_counts = [level.row_count for level in lattice.levels]
        sizes = range(1, max_consequent + 1)
        safe_size = sum(
            _count_rules(itemset_counts, size) <= self.remaining_count for size in sizes
        )
        if safe_size == max_consequent:
            return
        confident_counts = self.backend.fetch_row(
            "patterns/rules/limit/count_confident_itemsets",
            levels=lattice.levels,
            items=lattice.items.table,
            min_confidence=min_confidence,
            is_flagged=is_flagged,
        )
        for size in sizes:
            self.check_pattern_count(
                _count_rules(confident_counts, size, fixed_item_count=1),
                step=f"level {size} of the rules",
                level=size,
                get_hint=partial(_format_hint, safe_size),
            )

    def materialize_table(self, name: str, query: str, hint: str | None = None) -> TempTable:
        """Materialize `query` within the limit. With `hint`, a failure is at the sub-rules."""
        level = self.level_count + 1
        return self.materialize_within_limit(
            name,
            query,
            step="the sub-rules of the rules" if hint else f"level {level} of the rules",
            level=level,
            get_hint=lambda: hint or _format_hint(self.level_count),
        )

    def materialize_level(self, query: str) -> TempTable:
        rules = self.materialize_table("rules", query)
        self.reserve_patterns(rules.row_count)
        self.level_count += 1
        return rules


def _count_rules(
    itemset_counts: Sequence[int], max_consequent: int, fixed_item_count: int = 0
) -> int:
    """`itemset_counts` is by length. In each itemset, the fixed items stay in the antecedent."""
    return sum(
        itemset_count * comb(length - fixed_item_count, size)
        for length, itemset_count in enumerate(itemset_counts, 1)
        for size in range(1, min(length - 1, max_consequent) + 1)
    )


def _format_hint(max_consequent: int) -> str:
    if max_consequent:
        return f"max_consequent={max_consequent} would fit, and a higher minimum may."
    return "Raise min_confidence or the minimum, or lower max_length or max_consequent."
