"""Applies `max_patterns` to one search, with bounds that fail before a level is built."""

from collections import Counter
from collections.abc import Mapping
from math import comb
from typing import Protocol

from raremine_sql.backends import TempTable
from raremine_sql.search.bitmask_level import BitmaskLevel
from raremine_sql.search.context import SearchContext
from raremine_sql.search.group_thresholds import get_strictest_count
from raremine_sql.search.list_level import ListLevel
from raremine_sql.search.pattern_limit import PatternLimit

# The subsets of this many items exceed any limit, so no bound considers longer itemsets.
MAX_BOUND_LENGTH = 64
# Up to this many candidates, counting them is faster than computing a bound.
_MAX_UNBOUNDED_CANDIDATE_COUNT = 1_000_000
# A level is costly if it has this fraction of the limit in candidates, or this many rows to count.
_COSTLY_LEVEL_FRACTION = 1 / 16
_MIN_COSTLY_ROW_COUNT = 3_000_000
# A candidate whose subsets are looked up costs as much as this many others.
_SUBSET_LOOKUP_COST = 8
# A level of this many nodes is small enough to extend without a check.
_MIN_UNCHECKED_NODE_COUNT = 30_000


class Advisor(Protocol):
    def check_estimate(self, row_counts: list[int]) -> None:
        """Raise TooManyPatterns if the whole search is estimated to be far past the limit."""

    def build_hint(self, row_counts: list[int]) -> str:
        """Suggest options that fit. `row_counts` has the retained rows of each complete level."""


class SearchLimit:
    def __init__(self, context: SearchContext, advisor: Advisor | None) -> None:
        self.retained_counts = Counter[int]()
        # The length up to which all levels are complete and within the limit.
        self.complete_length = 0
        self._context, self._advisor = context, advisor
        self._limit = PatternLimit(context.backend, context.database.max_patterns)
        self._max_length = context.plan.bounds.max_length or MAX_BOUND_LENGTH

    def get_row_limit(self, max_row_count: int) -> int | None:
        return self._limit.get_row_limit(max_row_count)

    def get_unchecked_node_count(self, level: BitmaskLevel) -> int:
        """Return the size up to which the levels after `level` can run without a check."""
        node_count = max(_MIN_UNCHECKED_NODE_COUNT, 8 * level.node_count)
        if (cache_capacity := self._context.counter.cache_capacity) is not None:
            node_count = min(node_count, cache_capacity // 4)
        return min(node_count, self._limit.remaining_count // level.bit_count)

    def retain_patterns(self, counts: Mapping[int, int]) -> None:
        """Add the retained itemsets, which `counts` has by length."""
        for length, count in sorted(counts.items()):
            self.check_pattern_count(count, length)
            self._limit.reserve_patterns(count)
            self.retained_counts[length] += count

    def check_pattern_count(self, additional_count: int, level: int) -> None:
        """Raise if `additional_count` more patterns exceed the limit, or else record the peak."""
        self._limit.check_pattern_count(
            additional_count, step=f"level {level}", level=level, get_hint=self._build_hint
        )
        run_log = self._context.database.run_log
        total_count = self._limit.pattern_count + additional_count
        run_log.peak_pattern_count = max(run_log.peak_pattern_count, total_count)

    def check_list_level(self, level: ListLevel) -> None:
        """Check the candidates that need a row even if they never occur."""
        statistics = level.statistics
        count = statistics.negated_candidate_count
        if self._context.min_count <= 0:
            count = statistics.wide_candidate_count
        self.check_pattern_count(count, level.length + 1)
        # Most pairs of single items never occur, so their number says little.
        if level.length > 1:
            candidate_count = statistics.wide_candidate_count + statistics.local_candidate_count
            growth = candidate_count / max(level.nodes.row_count, 1)
            self._check_growth(candidate_count, growth, level.length, row_count=0)

    def check_bitmask_level(self, level: BitmaskLevel) -> None:
        node_count = level.node_count if self._context.plan.retains == "border" else 0
        self.check_pattern_count(node_count + level.candidate_count, level.min_length + 1)
        growth = level.candidate_count / level.node_count
        row_count = level.projection_row_count * growth
        self._check_growth(level.candidate_count, growth, level.min_length, row_count)

    def check_longest_list(self, level: ListLevel, lists: TempTable) -> None:
        """Check the patterns of the longest frequent list before its pairs are counted."""
        context = self._context
        if level.statistics.wide_candidate_count <= _MAX_UNBOUNDED_CANDIDATE_COUNT:
            return
        if level.length <= context.plan.bounds.prefix_length or context.items.negation:
            return
        item_count = context.backend.fetch_value(
            "search/search_limit/get_max_list_length",
            lists=lists,
            aggregates=context.aggregates,
            min_count=get_strictest_count(context.plan.bounds.min_candidate_count),
        )
        if context.plan.is_exhaustive:
            self._check_combinations(item_count, level.length)
        elif not context.plan.pruning.sampling:
            self.check_pattern_count(comb(item_count, 2), level.length + 1)

    def check_longest_bitmask(self, roots: BitmaskLevel) -> None:
        """Check the subsets of the longest frequent bitmask, each of which is a pattern."""
        context = self._context
        can_exceed = 2**roots.bit_count > self._limit.remaining_count
        if can_exceed and context.plan.is_exhaustive and not context.max_negated:
            item_count = context.backend.fetch_value(
                "search/queries:get_max_bit_count",
                projection=roots.inputs["projection"],
                min_count=get_strictest_count(context.plan.bounds.min_candidate_count),
            )
            self._check_combinations(item_count, roots.min_length)

    def _check_combinations(self, sibling_count: int, length: int) -> None:
        """Check the itemsets that combine two or more siblings of `length` items."""
        sizes = range(2, min(sibling_count, self._max_length - length + 1) + 1)
        self.check_pattern_count(sum(comb(sibling_count, size) for size in sizes), length + 1)

    def _check_growth(
        self, candidate_count: int, growth: float, length: int, row_count: float
    ) -> None:
        """Estimate the whole search before a costly level whose `growth` over a few more
        levels would exceed the limit.
        """
        max_patterns = self._limit.max_patterns
        min_costly_count = max(
            _COSTLY_LEVEL_FRACTION * max_patterns, _MAX_UNBOUNDED_CANDIDATE_COUNT
        )
        if self._context.plan.is_synchronous:
            min_costly_count /= _SUBSET_LOOKUP_COST
        is_costly = candidate_count > min_costly_count or row_count > _MIN_COSTLY_ROW_COUNT
        level_count = min(max(self._max_length - length - 1, 0), 3)
        can_exceed = candidate_count * growth**level_count > max_patterns
        if self._advisor and is_costly and can_exceed:
            self._advisor.check_estimate(self._row_counts)

    @property
    def _row_counts(self) -> list[int]:
        return [self.retained_counts[k] for k in range(1, self.complete_length + 1)]

    def _build_hint(self) -> str:
        return self._advisor.build_hint(self._row_counts) if self._advisor else ""
