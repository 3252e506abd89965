"""The itemsets that can occur significantly less often than each of their splits predicts.

Take a split into an item and the rest, and let d transactions contain the rest without the item. No
superset has a higher d, and the p-value is lowest if the itemset itself never occurs. In a stratum
of n transactions, the chi-squared statistic is then (n - 1) odds(item) odds(d), where the odds of a
count c are c / (n - c). The sum over the strata must reach a `min_statistic`, so:

- d must reach a minimum for each item.
- The product of the norms of any two items must reach `min_statistic`, by the Cauchy-Schwarz
  inequality. An item's squared norm is the sum of (n - 1) odds(item)^2.
"""

import math
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Self

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.search import Level, NodeColumns, TransactionDatabase

# Longer itemsets share the bounds of this length.
_MAX_BOUND_LENGTH = 6
# With more, the prune of pairs would only delay the refusal of the search.
_MAX_COMPARISONS_PER_PATTERN = 50
# The logarithm of a p-value that is still a normal double.
_MIN_LOG_P_VALUE = -700
# Keeps the bounds valid despite rounding errors.
_ROUNDING_FACTOR = 1 - 1e-6


def compute_log_weight(item_count: int, length: int) -> float:
    """Return the logarithm of the factor that adjusts the p-value of an itemset of `length`."""
    return math.log(math.comb(item_count, length) << (length - 1))


def list_group_shapes(database: TransactionDatabase) -> list[tuple[int, int]]:
    """Return each distinct pair of a group's n and its number of items."""
    if not database.grouped_items or not database.item_counts.row_count:
        return [(database.n, database.item_counts.row_count)]
    return database.backend.execute_template(
        "patterns/families/surprising/queries:list_group_shapes", item_counts=database.item_counts
    )


@dataclass(frozen=True, kw_only=True)
class SurpriseCandidates(ItemsetFamily):
    """A member is within the bounds, and a node is an itemset whose supersets can be."""

    max_length: int
    # One row per item, with its `norm`, its `column_index`, and for each length from 2 its
    # `min_rest_count_<length>` and the `min_statistic_<length>` that longer itemsets need too.
    item_bounds: TempTable
    # Whether a member's count must be below its expected count without strata.
    requires_low_count: bool
    is_grouped: bool

    min_length = 2
    terminal_flag = "is_terminal"
    is_downward_closed = False
    contains_closures = False
    retains = "all"

    @classmethod
    def from_significance(
        cls,
        database: TransactionDatabase,
        significance: float,
        max_length: int | None,
        item_columns_sql: str | None,
    ) -> Self:
        """`item_columns_sql` maps items to a `column_index`, within which they are not combined."""
        group_shapes = list_group_shapes(database)
        max_item_count = max(item_count for _, item_count in group_shapes)
        max_length = max(min(max_length or max_item_count, max_item_count), 2)
        lengths = range(2, min(max_length, _MAX_BOUND_LENGTH) + 1)
        compute_statistic = partial(_compute_min_statistic, significance, bool(database.strata))
        query = render(
            "patterns/families/surprising/compute_item_bounds",
            item_counts=database.item_counts,
            occurrences=database.occurrences,
            strata=database.strata,
            n=database.n_sql,
            lengths=lengths,
            min_statistics={
                shape: [compute_statistic(*shape, length, max_length) for length in lengths]
                for shape in group_shapes
            },
            is_grouped=bool(database.grouped_items),
            item_columns_sql=item_columns_sql,
        )
        return cls(
            min_count=0,
            max_length=max_length,
            item_bounds=database.backend.materialize_query("item_bounds", query),
            requires_low_count=not database.strata and significance < 1,
            is_grouped=bool(database.grouped_items),
        )

    @property
    def reads_subsets(self) -> bool:
        return True

    @property
    def supports_required_prefix(self) -> bool:
        return False

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(output=("is_member",))

    @property
    def count_condition_sql(self) -> str:
        return "is_member"

    def get_limit_hint(self) -> str:
        return "A lower significance=, containing= or excluding= also leaves fewer candidates."

    def render_items(self, resolved_items: ResolvedItems) -> str:
        return render(
            "patterns/families/surprising/select_items",
            items_sql=resolved_items.item_counts_sql,
            item_bounds=self.item_bounds,
            is_grouped=self.is_grouped,
            has_contained_items=bool(resolved_items.contained_count),
        )

    def classify_candidates(self, level: Level) -> str:
        query = render(
            "patterns/families/surprising/classify_candidates",
            candidates_sql=level.candidates_sql,
            previous_nodes=level.previous_nodes,
            items=level.items.table,
            length=level.length,
            max_length=self.max_length,
            max_bound_length=_MAX_BOUND_LENGTH,
            requires_low_count=self.requires_low_count,
            n=level.database.n,
            is_grouped=self.is_grouped,
        )
        if level.length == 2 < self.max_length and not level.is_bitmask:
            return _prune_by_triangles(level, query)
        return query


def _prune_by_triangles(level: Level, pairs_sql: str) -> str:
    """Restrict the nodes to the pairs of the triples that are within the bounds. With long
    transactions, these are far fewer than the pairs that are within the bounds themselves.
    """
    backend = level.database.backend
    pairs = backend.materialize_query("pairs", pairs_sql)
    query = render(
        "patterns/families/surprising/list_edges",
        pairs=pairs,
        candidates_sql=level.candidates_sql,
        items=level.items.table,
        is_grouped=level.items.is_grouped,
    )
    edges = backend.materialize_query("edges", query)
    comparison_count = backend.fetch_value(
        "patterns/families/surprising/queries:count_edge_pairs", edges=edges
    )
    if comparison_count > _MAX_COMPARISONS_PER_PATTERN * level.database.max_patterns:
        return pairs.query
    return render("patterns/families/surprising/prune_by_triangles", pairs=pairs, edges=edges)


def _compute_min_statistic(
    significance: float, has_strata: bool, n: int, item_count: int, min_length: int, max_length: int
) -> float:
    """Return a statistic below which no itemset within these lengths is significant."""
    # An adjusted p-value never exceeds 1.
    if significance == 1 or item_count < 2:
        return 0
    # The weight is unimodal in the length, so its minimum is at an end of the range.
    log_weight = min(
        compute_log_weight(item_count, min(k, item_count)) for k in (min_length, max_length)
    )
    log_level = math.log(significance) - log_weight
    if has_strata:
        z_score = NormalDist().inv_cdf(math.exp(max(log_level, _MIN_LOG_P_VALUE)))
        return _ROUNDING_FACTOR * z_score**2
    # For counts a and d that never co-occur, Fisher's test has -ln p <= a d / (n - a - d).
    return _ROUNDING_FACTOR * -log_level * (n - 1) / (n - log_level)
