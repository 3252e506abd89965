"""Correlated itemsets, by bond (CORI) or by all-confidence."""

from dataclasses import dataclass, replace

from raremine_sql.backends import render
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.families.frequent import FrequentItemsets
from raremine_sql.search import Level, NodeColumns, TransactionDatabase


@dataclass(frozen=True, kw_only=True)
class Correlated(ItemsetFamily):
    # The measure, "bond" or "all_confidence", and its minimum.
    measure: str
    min_ratio: float

    min_length = 2
    contains_closures = False

    @property
    def measure_column(self) -> str:
        return self.measure

    @property
    def reads_subsets(self) -> bool:
        return self.measure == "bond"

    @property
    def supports_required_prefix(self) -> bool:
        return not self.reads_subsets

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(
            parent=("denominator",),
            sibling=("denominator",),
            subset=("contingency_counts",) if self.reads_subsets else (),
            output=(self.measure,),
        )

    def create_superfamily(self) -> ItemsetFamily:
        return replace(self, measure="all_confidence")

    def create_approximation(self, n: int) -> ItemsetFamily:
        """An itemset's bond is at least its support."""
        min_count = max(self.min_count, int(self.min_ratio * n) + 1)
        return FrequentItemsets(min_count=min_count) if self.reads_subsets else self

    def get_empty_result_hint(self, database: TransactionDatabase) -> str:
        has_thresholds = self.min_count > 1 or self.has_maximum
        alternative = ", or wider support thresholds" if has_thresholds else ""
        return (
            "No pair of items is correlated enough: "
            f"try min_{self.measure}={self.min_ratio / 2:.3g} or less{alternative}."
        )

    def classify_candidates(self, level: Level) -> str:
        query = render(
            "patterns/families/correlated/filter_by_all_confidence",
            candidates_sql=level.candidates_sql,
            min_all_confidence=self.min_ratio,
        )
        if self.measure == "all_confidence":
            return query
        return render(
            "patterns/families/correlated/filter_by_bond",
            candidates_sql=query,
            previous_nodes=level.previous_nodes,
            length=level.length,
            n=level.database.n_sql,
            min_bond=self.min_ratio,
        )
