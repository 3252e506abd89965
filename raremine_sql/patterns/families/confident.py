"""The frequent itemsets that can give a confident rule from the items of `antecedent=`."""

from dataclasses import dataclass

from raremine_sql.backends import render
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.families.frequent import FrequentItemsets
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.search import Level, NodeColumns


@dataclass(frozen=True, kw_only=True)
class ConfidentItemsets(FrequentItemsets):
    """The items with `is_antecedent` must come first in the search order. After them, an itemset's
    longest antecedent is fixed, and each further item can only lower the confidence.
    """

    min_confidence: float

    @property
    def is_exhaustive(self) -> bool:
        return False

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(
            parent=("antecedent_count", "is_open"), sibling=("is_antecedent", "is_open")
        )

    def classify_candidates(self, level: Level) -> str:
        return render(
            "patterns/families/confident/select_nodes",
            candidates_sql=super().classify_candidates(level),
            length=level.length,
            min_confidence=self.min_confidence,
        )

    def get_no_pairs_hint(self) -> str:
        return "No confident rule satisfies antecedent=. Lower min_confidence, or the minimum."


def prune_by_confidence(
    family: ItemsetFamily, items: ResolvedItems, min_confidence: float
) -> ItemsetFamily:
    """Return the part of `family` that rules need, if only `antecedent=` requires items."""
    has_prefix = items.required_flags == ["is_antecedent"] and not items.contained_count
    if type(family) is not FrequentItemsets or not (has_prefix and min_confidence):
        return family
    return ConfidentItemsets(
        min_count=family.min_count,
        max_count=family.max_count,
        max_item_count=family.max_item_count,
        min_counts_by_length=family.min_counts_by_length,
        min_confidence=min_confidence,
    )
