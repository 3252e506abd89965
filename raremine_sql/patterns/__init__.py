"""Itemset families, constraints and rules, all mined by the one level loop in search/."""

from raremine_sql.patterns.condensation import list_itemsets
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.families.basis import ExpandedBasis
from raremine_sql.patterns.families.emerging import ClassPartition, Emerging, MinimalEmerging
from raremine_sql.patterns.families.frequent import FrequentItemsets
from raremine_sql.patterns.families.minimal_rare import MinimalRare
from raremine_sql.patterns.item_resolution import ResolvedItems, resolve_items
from raremine_sql.patterns.negation import NegationOptions
from raremine_sql.patterns.planner import mine_itemsets
from raremine_sql.patterns.search_plan import Keep

__all__ = [
    "ClassPartition",
    "Constraints",
    "Emerging",
    "ExpandedBasis",
    "FrequentItemsets",
    "ItemsetFamily",
    "Keep",
    "MinimalEmerging",
    "MinimalRare",
    "NegationOptions",
    "ResolvedItems",
    "list_itemsets",
    "mine_itemsets",
    "resolve_items",
]
