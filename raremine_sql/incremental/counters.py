"""Support counters with a cache, so that a refresh counts only the changed transactions.

The cache has the count of each candidate that reaches its level's cache threshold, and the nodes
that were extended. An itemset whose subsets were all extended was a candidate, so its count is
cached or below that threshold. Only the other itemsets, and those that may have risen from below
the threshold to the minimum, are recounted on all transactions.
"""

from raremine_sql.backends import QualifiedName, TempTable, render
from raremine_sql.errors import FullRefreshRequired
from raremine_sql.incremental.delta import Delta
from raremine_sql.incremental.reasons import FullRefreshReason
from raremine_sql.search import (
    Itemsets,
    Level,
    SupportCounter,
    TransactionAggregates,
    TransactionDatabase,
)
from raremine_sql.search.support_counter import NO_MIN_COUNT
from raremine_sql.search.tidsets import TidsetBitmaps

# Processing this many rows is cheap, however small the source is.
_MIN_ROW_BUDGET = 1_000_000
_MIN_FIRST_RUN_ROW_BUDGET = 20_000
# Caching a bitmask candidate, which must be decoded, costs as much as this many list candidates.
_BITMASK_COST = 4


class CachingCounter(SupportCounter):
    """Counts on all transactions, and fills `cache` until it exceeds its budget.

    Most results are never refreshed, so a first run has a budget that adds little to its time.
    """

    def __init__(self, database: TransactionDatabase, *, is_first_run: bool = False) -> None:
        self.cache: TempTable | None = None
        # The cache threshold of each level from the second.
        self.cache_min_counts: list[int] = []
        self._is_cache_disabled = False
        self._database = database
        row_count = database.occurrences.row_count
        # Beyond this many candidates, a full refresh is no slower than reading the cache.
        budget = (
            max(_MIN_FIRST_RUN_ROW_BUDGET, row_count // 4)
            if is_first_run
            else max(_MIN_ROW_BUDGET, row_count)
        )
        # The additional rows of the cache must not exceed the pattern limit.
        self._capacity = min(budget, database.max_patterns // 2 - database.item_counts.row_count)
        # By length, a count that no omitted candidate reaches, if that exceeds the threshold.
        self._omitted_bounds: dict[int, int] = {}

    @property
    def cache_capacity(self) -> int | None:
        return None if self._is_cache_disabled else self._capacity // _BITMASK_COST

    def get_min_count(self, min_candidate_count: int) -> int:
        if self._is_cache_disabled:
            return min_candidate_count
        return min(min_candidate_count, self._get_cache_min_count(min_candidate_count))

    def reserve_candidates(self, candidate_count: int, *, are_bitmasks: bool = False) -> None:
        self._capacity -= candidate_count * (_BITMASK_COST if are_bitmasks else 1)
        if self._capacity < 0:
            self._disable_cache()

    def cache_counts(self, itemsets: Itemsets, min_candidate_count: int) -> None:
        min_count = self._get_cache_min_count(min_candidate_count)
        query = render(
            "incremental/counters/cache_counts",
            item_counts=self._database.item_counts,
            itemsets_sql=itemsets.render_lists(),
            items=itemsets.items.table,
            min_count=min_count,
        )
        self.cache = self._database.backend.materialize_query("count_cache", query)
        self.cache_min_counts = [
            max(self._omitted_bounds.get(length, 0), min_count)
            for length in range(2, itemsets.max_length + 1)
        ]

    def _get_cache_min_count(self, min_count: int) -> int:
        """Caching from half the minimum up allows many batches before a recount."""
        weight = self._database.target_weight
        return max(min_count - (min_count // weight - 1) // 2 * weight, 1)

    def _disable_cache(self) -> None:
        self._is_cache_disabled = True


class IncrementalCounter(CachingCounter):
    """Adds the counts in the changed transactions to those in the previous run's cache."""

    is_synchronous = True

    def __init__(
        self,
        database: TransactionDatabase,
        delta: Delta,
        previous_cache: QualifiedName,
        previous_min_counts: list[int],
    ) -> None:
        super().__init__(database)
        self.recounted_count = 0
        self._delta, self._previous_cache = delta, previous_cache
        self._previous_min_counts = dict(enumerate(previous_min_counts, 2))

    def get_counting_input(
        self, database: TransactionDatabase
    ) -> tuple[TempTable, TransactionAggregates | None]:
        weights = TransactionAggregates(self._delta.transactions, {}, is_weighted=True)
        return self._delta.occurrences, weights

    def get_min_count(self, min_candidate_count: int) -> int:
        return NO_MIN_COUNT

    def adjust_counts(self, level: Level) -> str:
        backend, required_count = self._database.backend, level.plan.bounds.min_candidate_count
        previous_min_count = self._previous_min_counts.get(level.length, 1)
        query = render(
            "incremental/counters/look_up_counts",
            cache=self._previous_cache,
            cache_min_count=previous_min_count,
            candidates_sql=level.candidates_sql,
            previous_nodes=level.previous_nodes,
            items=level.items.table,
            length=level.length,
            min_count=required_count,
        )
        lookups = backend.materialize_query("cache_lookups", query)
        unknown_count, max_increase = backend.fetch_row(
            "incremental/counters/queries:summarize_lookups", lookups=lookups
        )
        omitted_bound = min(previous_min_count + max_increase, max(required_count, 1))
        bounds = self._omitted_bounds
        bounds[level.length] = max(omitted_bound, bounds.get(level.length, 0))
        return render(
            "incremental/counters/merge_counts",
            lookups=lookups,
            recounts=self._recount_candidates(level, lookups) if unknown_count else None,
            min_count=super().get_min_count(required_count),
        )

    def _recount_candidates(self, level: Level, lookups: TempTable) -> TempTable:
        """Return the counts on all transactions, for the candidates that need them."""
        database, backend, items = self._database, self._database.backend, level.items
        query = render(
            "incremental/counters/select_recount_candidates",
            lookups=lookups,
            items=items.table,
            length=level.length,
        )
        candidates = backend.materialize_query("recount_candidates", query)
        word_count = backend.fetch_value(
            "incremental/counters/queries:estimate_recount_cost",
            candidates=candidates,
            transaction_count=database.n,
            target_weight=database.target_weight,
        )
        if word_count > 10 * max(_MIN_ROW_BUDGET, database.occurrences.row_count):
            raise FullRefreshRequired(FullRefreshReason.TOO_MANY_RECOUNTS)
        self.recounted_count += candidates.row_count
        query = render(
            "incremental/counters/select_recount_transactions",
            candidates=candidates,
            occurrences=database.occurrences,
            items=items.table,
            length=level.length,
        )
        tidsets = TidsetBitmaps.from_lists(backend, items, query, database.weight_table)
        return tidsets.count_itemsets(candidates)

    def _disable_cache(self) -> None:
        raise FullRefreshRequired(FullRefreshReason.TOO_MANY_CANDIDATES)
