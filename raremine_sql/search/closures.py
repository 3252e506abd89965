"""The closure of an itemset is the intersection of its transactions.

The most frequent items are bits of a mask, which the search aggregates with AND. The *overflow
items* share the bits of two Bloom filters. One can be in a closure only if it passes both filters
and occurs in the itemset's first and last transaction. The tidsets verify those few candidates.
With groups, each group assigns the bits to its own items.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from raremine_sql.backends import TempTable, render
from raremine_sql.search.database import (
    WORD_BITS,
    ItemEncoding,
    TransactionAggregates,
    TransactionDatabase,
)
from raremine_sql.search.tidsets import TidsetBitmaps

# If the items need more words than the maximum, the mask is reduced and the others overflow.
_MAX_WORD_COUNT = 8
_WORD_COUNT_WITH_OVERFLOW = 2
_OVERFLOW_AGGREGATES = {
    "first_transaction": "min",
    "last_transaction": "max",
    "bloom_filter_0": "bit_and",
    "bloom_filter_1": "bit_and",
}


def has_overflow_items(items: ItemEncoding) -> bool:
    return items.width > _MAX_WORD_COUNT * WORD_BITS


@dataclass(frozen=True)
class Closures:
    database: TransactionDatabase
    items: ItemEncoding
    word_count: int
    has_overflow: bool
    # One row per item, with its bit index in the mask, which is NULL for an overflow item.
    item_bits: TempTable
    aggregates: TransactionAggregates

    @classmethod
    def from_database(cls, database: TransactionDatabase, items: ItemEncoding) -> Self:
        backend, has_overflow = database.backend, has_overflow_items(items)
        word_count = (
            _WORD_COUNT_WITH_OVERFLOW if has_overflow else -(-items.width // WORD_BITS) or 1
        )
        query = render(
            "search/closures/assign_bits",
            items=items.table,
            word_count=word_count,
            is_grouped=items.is_grouped,
        )
        item_bits = backend.materialize_query("item_bits", query)
        query = render(
            "search/closures/encode_transactions",
            occurrences=database.occurrences,
            item_bits=item_bits,
            word_count=word_count,
            has_overflow=has_overflow,
            weights=database.weight_table,
            is_grouped=items.is_grouped,
        )
        functions = {f"shared_{word}": "bit_and" for word in range(word_count)}
        functions |= _OVERFLOW_AGGREGATES if has_overflow else {}
        functions |= {"closure_group": "max"} if items.is_grouped else {}
        masks = backend.materialize_query("masks", query)
        aggregates = TransactionAggregates(masks, functions, is_weighted=bool(database.weights))
        return cls(database, items, word_count, has_overflow, item_bits, aggregates)

    @cached_property
    def tidsets(self) -> TidsetBitmaps:
        return TidsetBitmaps.from_transactions(self.database, self.items)

    def add_overflow_items(self, itemsets_sql: str) -> str:
        """Add the `overflow_items` of the closure to itemsets with aggregates."""
        if not self.has_overflow:
            return itemsets_sql
        backend = self.database.backend
        query = render(
            "search/closures/select_candidates", itemsets=itemsets_sql, masks=self.aggregates.table
        )
        candidates = backend.materialize_query("closure_candidates", query)
        query = render("search/closures/select_unverified_itemsets", itemsets=candidates)
        unverified = backend.materialize_query("unverified_itemsets", query)
        if not unverified.row_count:
            return candidates.query
        return render(
            "search/closures/remove_rejected_items",
            itemsets=candidates,
            rejected_items=self.tidsets.find_rejected_items(unverified),
        )

    def decode_closures(self, closures_sql: str) -> str:
        """Add the column `item_indexes`, the sorted items of each closure."""
        query = render(
            "search/closures/build_chunk_lookup",
            item_bits=self.item_bits,
            word_count=self.word_count,
            is_grouped=self.items.is_grouped,
        )
        return render(
            "search/closures/decode_closures",
            closures=closures_sql,
            chunk_lookup=self.database.backend.materialize_query("chunk_lookup", query),
            bit_count=min(self.items.width, WORD_BITS * self.word_count),
            group_item_bits=self.item_bits if self.items.is_grouped else None,
            has_overflow=self.has_overflow,
        )
