"""Apriori-Rare (Szathmary, Napoli and Valtchev): the negative border of the frequent itemsets."""

from dataclasses import dataclass

from raremine_sql.backends import render
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.search import Level, NodeColumns, TransactionDatabase


@dataclass(frozen=True, kw_only=True)
class MinimalRare(ItemsetFamily):
    include_zero: bool = False

    is_downward_closed = False
    contains_closures = False
    retains = "border"
    is_negative_border = True

    @property
    def min_candidate_count(self) -> int:
        return 0 if self.include_zero else 1

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(parent=("support_count",))

    def classify_candidates(self, level: Level) -> str:
        """Every proper subset of a minimal rare itemset is a generator, since an item that changes
        no count in the subset could be removed from the itemset.
        """
        return render(
            "patterns/families/minimal_rare/classify_candidates",
            candidates_sql=level.candidates_sql,
            has_sibling_count=not level.is_bitmask,
            min_count=self.min_count,
            min_candidate_count=self.min_candidate_count,
        )

    def get_empty_result_hint(self, database: TransactionDatabase) -> str:
        lowest, _ = self._fetch_nearest_counts(database, self.max_count)
        return f"The rarest item has count {lowest}: try min_count={lowest + 1} or more."
