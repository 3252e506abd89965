"""The frequent itemsets, and those among them that have a rare item."""

from dataclasses import dataclass
from typing import ClassVar

from raremine_sql.backends import render
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.search import Level, TransactionDatabase


@dataclass(frozen=True, kw_only=True)
class FrequentItemsets(ItemsetFamily):
    """Apriori. With `max_item_count` it is Apriori-Inverse (Koh and Rountree)."""

    @property
    def is_exhaustive(self) -> bool:
        return not (self.min_counts_by_length or self.reads_subsets)

    def classify_candidates(self, level: Level) -> str:
        lengths = range(1, len(self.min_counts_by_length) + 1)
        return render(
            "patterns/families/frequent/select_frequent",
            candidates_sql=level.candidates_sql,
            min_counts=[self.get_min_count(length) for length in lengths] or [self.min_count],
        )


@dataclass(frozen=True, kw_only=True)
class RareItem(FrequentItemsets):
    """RP-Growth (Tsang, Koh and Dobbie): an item's count must be below `rare_item_max_count`."""

    rare_item_max_count: int

    required_flags: ClassVar[tuple[str, ...]] = ("is_rare",)

    @property
    def max_minimum(self) -> int:
        return self.rare_item_max_count - 1

    def render_items(self, resolved_items: ResolvedItems) -> str:
        return render(
            "patterns/families/frequent/queries:flag_rare_items",
            items_sql=super().render_items(resolved_items),
            max_count=self.rare_item_max_count,
        )

    def get_empty_result_hint(self, database: TransactionDatabase) -> str:
        rare_items = FrequentItemsets(min_count=self.min_count, max_count=self.rare_item_max_count)
        return rare_items.get_empty_result_hint(database)
