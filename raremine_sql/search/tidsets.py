"""Tidset bitmaps, for queries that need the transaction identities that a projection discards.

An item's bitmap has one bit per transaction, and its zero words are not stored. Itemsets are
passed as tables with an `id` and a list `item_indexes` of any length.
"""

from dataclasses import dataclass
from typing import Self

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.search.database import ItemEncoding, TransactionDatabase

# This many items of an itemset get one join each. The remaining items share one join.
_MAX_JOIN_COUNT = 8


@dataclass(frozen=True)
class TidsetBitmaps:
    backend: Backend
    rank_lookup: TempTable
    table: TempTable
    # With weights, their bit slices. See slice_weights.sql.
    weight_slices: TempTable | None = None

    @classmethod
    def from_lists(
        cls, backend: Backend, items: ItemEncoding, lists_sql: str, weights: TempTable | None = None
    ) -> Self:
        """Treat the `item_indexes` of each row of `lists_sql` as a transaction. With `weights`, the
        rows must have a `tid`.
        """
        rank_lookup = items.create_rank_lookup(backend)
        query = render("search/tidsets/number_baskets", lists=lists_sql, rank_lookup=rank_lookup)
        if weights:
            query = backend.materialize_query("baskets", query).query
        return cls.from_baskets(backend, rank_lookup, query, weights)

    @classmethod
    def from_baskets(
        cls,
        backend: Backend,
        rank_lookup: TempTable,
        baskets_sql: str,
        weights: TempTable | None = None,
    ) -> Self:
        query = render("search/tidsets/build_bitmaps", baskets=baskets_sql)
        table = backend.materialize_query("tidsets", query)
        return cls(backend, rank_lookup, table, slice_weights(backend, baskets_sql, weights))

    @classmethod
    def from_transactions(cls, database: TransactionDatabase, items: ItemEncoding) -> Self:
        query = render(
            "search/tidsets/queries:list_item_indexes",
            occurrences=database.occurrences,
            items=items.table,
        )
        return cls.from_lists(database.backend, items, query, database.weight_table)

    def count_itemsets(self, itemsets: TempTable) -> TempTable:
        """Return the `id` and `support_count` of each itemset that occurs."""
        query = render(
            "search/tidsets/queries:count_support",
            words=self.render_intersections(itemsets),
            weight_slices=self.weight_slices,
        )
        return self.backend.materialize_query("counts", query)

    def find_rejected_items(self, itemsets: TempTable) -> TempTable:
        """Return each itemset's `closure_candidates` that are missing from a transaction of it."""
        query = render(
            "search/tidsets/find_rejected_items",
            itemsets=itemsets,
            words=self.render_intersections(itemsets),
            tidsets=self.table,
        )
        return self.backend.materialize_query("rejected_items", query)

    def render_intersections(self, itemsets: TempTable) -> str:
        """Return the query of the nonzero words of each itemset's bitmap."""
        max_length = self.backend.fetch_value(
            "search/tidsets/queries:get_max_length", itemsets=itemsets
        )
        return render(
            "search/tidsets/intersect_bitmaps",
            itemsets=itemsets,
            rank_lookup=self.rank_lookup,
            tidsets=self.table,
            join_count=min(max(max_length, 2), _MAX_JOIN_COUNT),
            has_longer_itemsets=max_length > _MAX_JOIN_COUNT,
        )


def slice_weights(
    backend: Backend, baskets_sql: str, weights: TempTable | None
) -> TempTable | None:
    """`baskets_sql` has the `word` and the `bit_mask` of each `tid`."""
    if not weights:
        return None
    query = render("search/tidsets/slice_weights", baskets=baskets_sql, weights=weights)
    return backend.materialize_query("weight_slices", query)
