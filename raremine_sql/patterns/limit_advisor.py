"""Estimates the size of a search, and suggests options that keep it within `max_patterns`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import ceil, comb

from raremine_sql.errors import TooManyPatterns
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.patterns.negation import suggest_negation_limits
from raremine_sql.patterns.search_plan import Keep, needs_supersets
from raremine_sql.search import ItemEncoding, SearchPlan, TransactionDatabase
from raremine_sql.search.closures import has_overflow_items
from raremine_sql.search.estimation import estimate_pattern_count, find_exceeding_limits
from raremine_sql.search.group_thresholds import GroupCount
from raremine_sql.search.pattern_limit import ESTIMATE_MARGIN
from raremine_sql.search.search_limit import MAX_BOUND_LENGTH

# A suggestion uses this fraction of the limit by the estimate, which leaves room for its error.
_CAPACITY_FRACTION = 0.7
# Below this support, a sample can miss a few long transactions that share many items. A suggested
# minimum is then raised by this factor.
_MAX_SPARSE_SUPPORT, _SPARSE_MARGIN = 0.05, 1.3


@dataclass(frozen=True, kw_only=True)
class LimitAdvisor:
    database: TransactionDatabase
    encoding: ItemEncoding
    family: ItemsetFamily
    constraints: Constraints
    resolved_items: ResolvedItems
    keep: Keep | None
    with_closures: bool
    # The longest consequent of the rules that follow the search, or 0 if none do.
    max_consequent: int
    build_plan: Callable[[ItemsetFamily, Keep | None, bool], SearchPlan]

    def check_estimate(self, row_counts: list[int]) -> None:
        max_patterns = self.database.max_patterns
        if self._estimate > ESTIMATE_MARGIN * max_patterns:
            raise TooManyPatterns.from_estimate(
                len(row_counts) + 1, int(self._estimate), max_patterns, self.build_hint(row_counts)
            )

    @cached_property
    def _estimate(self) -> float:
        if not (family := self.family.create_approximation(self.database.n)):
            return 0
        # A consequent of perfect extensions has the confidence 1, unless an option excludes it.
        is_filtered = family.has_maximum or family.required_flags or self.resolved_items.flags
        max_size = 0 if is_filtered or self.constraints.min_length else self.max_consequent
        rule_counts = [_count_subsets(size, max_size) for size in range(MAX_BOUND_LENGTH)]
        plan = self.build_plan(family, self.keep, self.with_closures)
        max_count = ESTIMATE_MARGIN * self.database.max_patterns
        return estimate_pattern_count(self.database, self.encoding, plan, max_count, rule_counts)

    def build_hint(self, row_counts: list[int]) -> str:
        if self.database.is_speculative:
            return ""
        min_count, excessive_length = None, None
        if superfamily := self.family.create_superfamily():
            plan = self.build_plan(superfamily, self.keep, self.with_closures)
            excessive_count, excessive_length = self._find_exceeding_limits(plan)
            min_count = excessive_count and self._suggest_min_count(excessive_count)
        limits = {
            "max_length": self._suggest_max_length(row_counts, excessive_length),
            "min_count": min_count,
            "keep": '"closed"' if self._are_closed_itemsets_within_limit() else None,
        }
        options = [f"{name}={value}" for name, value in limits.items() if value]
        choices = " or ".join([*self._suggest_negation_limits(), *options])
        hint = f"{choices} would fit, and looser limits may." if choices else "Mine fewer items."
        return f"{hint} {self.family.get_limit_hint()}".strip()

    def _get_row_factor(self, length: int) -> int:
        """Return the rows that an itemset can need: itself, or its rules and their sides."""
        return 1 + 2 * _count_subsets(length, min(self.max_consequent, length - 1))

    def _find_exceeding_limits(self, plan: SearchPlan) -> tuple[int | None, int | None]:
        max_count = _CAPACITY_FRACTION * self.database.max_patterns
        factors = [self._get_row_factor(length) for length in range(1, MAX_BOUND_LENGTH)]
        return find_exceeding_limits(self.database, self.encoding, plan, max_count, factors)

    def _suggest_max_length(self, row_counts: list[int], excessive_length: int | None) -> int:
        """Return the greatest length that fits by the complete levels, by the estimate, or with
        all combinations of the items.
        """
        item_count = self.encoding.table.row_count
        combination_counts = [comb(item_count, length) for length in range(1, MAX_BOUND_LENGTH)]
        lengths = [*map(self._count_levels_within_limit, (row_counts, combination_counts))]
        search_length = max(*lengths, (excessive_length or 1) - 1)
        if self.keep == "maximal" and self.family.count_condition_sql:
            return 0
        length = search_length - needs_supersets(self.keep, self.with_closures)
        constraints = self.constraints
        min_length = max(
            constraints.min_length or 1,
            len(constraints.containing or []),
            2 if self.max_consequent else self.family.min_length,
        )
        return (
            length if min_length <= length < (constraints.max_length or MAX_BOUND_LENGTH - 2) else 0
        )

    def _count_levels_within_limit(self, row_counts: list[int]) -> int:
        costs = (count * self._get_row_factor(k) for k, count in enumerate(row_counts, 1))
        return sum(total <= self.database.max_patterns for total in accumulate(costs))

    def _suggest_min_count(self, excessive_count: int) -> int | None:
        """Return a minimum above `excessive_count`, if it is valid and some item reaches it."""
        database = self.database
        min_count = excessive_count // database.target_weight + 1
        if excessive_count < _MAX_SPARSE_SUPPORT * database.n:
            min_count = ceil(_SPARSE_MARGIN * min_count)
        if isinstance(self.family.min_count, GroupCount):
            # The sample has no itemset below the minimum of its group.
            min_count = max(min_count, self.family.min_count.strictest)
        max_count = database.backend.fetch_value(
            "patterns/top_k/queries:get_max_count", item_counts=self.encoding.table
        )
        max_minimum = min(self.family.max_minimum, max_count // database.target_weight)
        return min_count if min_count <= max_minimum else None

    def _are_closed_itemsets_within_limit(self) -> bool:
        database, family = self.database, self.family
        if self.keep or self.with_closures or self.max_consequent or family.min_count_column:
            return False
        if database.ancestors:
            return False
        # Closures are slow to verify beyond the items of their masks.
        if not family.supports_closures(database) or has_overflow_items(self.encoding):
            return False
        plan = self.build_plan(family, "closed", True)
        return self._find_exceeding_limits(plan) == (None, None)

    def _suggest_negation_limits(self) -> list[str]:
        can_limit = self.database.has_negation and not self.resolved_items.requires_negated_item
        if not can_limit or self.family.reads_subsets or self.database.grouped_items:
            return []
        max_length = self.build_plan(self.family, self.keep, self.with_closures).bounds.max_length
        return suggest_negation_limits(
            self.database,
            self.encoding,
            self.family.min_count,
            max_length or MAX_BOUND_LENGTH,
            self._get_row_factor,
        )


def _count_subsets(item_count: int, max_size: int) -> int:
    """Count the non-empty subsets of up to `max_size` items."""
    return sum(comb(item_count, size) for size in range(1, min(max_size, item_count) + 1))
