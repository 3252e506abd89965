"""Partitions the pair count so that each aggregate fits in the CPU cache."""

from dataclasses import dataclass
from itertools import pairwise
from math import isqrt

from raremine_sql.backends import Backend, Feature, TempTable

# With fewer candidates, any aggregate fits in the cache.
_MIN_CANDIDATE_COUNT = 20_000
# A hash table with this many groups still fits.
_GROUPS_PER_PARTITION = 125_000
# Each partition scans all lists, so more of them cost more than they save.
_MAX_PARTITION_COUNT = 12
# The number of perfect hash tables, and the bits of the largest key for which it is best.
_PERFECT_HASH_LAYOUTS = ((4, 18), (8, 21))
# A perfect hash table is cleared and read in full, which pays with this many pairs per candidate.
_MIN_PAIRS_PER_CANDIDATE = 0.5


@dataclass(frozen=True)
class PairPartitioning:
    """Each range of node ids has its own aggregate, and the ranges run in parallel.

    With `key_bit_count`, the aggregates are perfect hash tables, which take half the time.
    """

    ranges: list[tuple[int, int]]
    key_bit_count: int | None = None


def choose_partitioning(
    backend: Backend,
    lists: TempTable,
    node_count: int,
    candidate_count: int,
    *,
    allows_perfect_hash: bool,
    include_zero: bool,
) -> PairPartitioning:
    if not backend.supports_feature(Feature.PARTITIONED_SCANS):
        return PairPartitioning([(0, node_count)])
    if candidate_count < _MIN_CANDIDATE_COUNT:
        return PairPartitioning(_split_triangle(node_count, 2))
    pair_count = backend.fetch_value("search/list_level/queries:count_pairs", lists=lists)
    pair_count += candidate_count if include_zero else 0
    if allows_perfect_hash and pair_count >= _MIN_PAIRS_PER_CANDIDATE * node_count**2 / 2:
        for partition_count, max_bit_count in _PERFECT_HASH_LAYOUTS:
            ranges = _split_triangle(node_count, partition_count)
            # DuckDB reserves a value of each key column for NULL.
            bit_count = max(
                (end - start + 1).bit_length() + (end + 1).bit_length() for start, end in ranges
            )
            if bit_count <= max_bit_count:
                return PairPartitioning(ranges, bit_count)
    partition_count = 2 + min(candidate_count, pair_count) // (2 * _GROUPS_PER_PARTITION) * 2
    return PairPartitioning(_split_triangle(node_count, min(partition_count, _MAX_PARTITION_COUNT)))


def _split_triangle(node_count: int, partition_count: int) -> list[tuple[int, int]]:
    """Return ranges with equal numbers of candidates, if each node has one per lower id."""
    bounds = {isqrt(node_count**2 * i // partition_count) for i in range(partition_count + 1)}
    return list(pairwise(sorted(bounds)))
