"""The level-wise search that every task runs."""

from raremine_sql.search.database import (
    ItemEncoding,
    ItemsetLevels,
    TransactionAggregates,
    TransactionDatabase,
    encode_items,
)
from raremine_sql.search.itemset_search import search_itemsets
from raremine_sql.search.itemsets import Itemsets
from raremine_sql.search.pattern_limit import PatternLimit
from raremine_sql.search.plan import Level, NodeColumns, PruningOptions, SearchBounds, SearchPlan
from raremine_sql.search.support_counter import SupportCounter

__all__ = [
    "ItemEncoding",
    "ItemsetLevels",
    "Itemsets",
    "Level",
    "NodeColumns",
    "PatternLimit",
    "PruningOptions",
    "SearchBounds",
    "SearchPlan",
    "SupportCounter",
    "TransactionAggregates",
    "TransactionDatabase",
    "encode_items",
    "search_itemsets",
]
