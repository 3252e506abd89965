"""Weighs the rare patterns of an outlier model. docs/classes.md defines the weights.

An *attribute* is a column of a wide table, or else one item. Its *values* are its items and their
absence, so each transaction has exactly one value of each attribute.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from raremine_sql.backends import TempTable, render
from raremine_sql.defaults import MAX_PATTERNS, Layout
from raremine_sql.patterns import (
    Constraints,
    FrequentItemsets,
    ResolvedItems,
    list_itemsets,
    mine_itemsets,
)
from raremine_sql.search import TransactionDatabase
from raremine_sql.tasks.scoring.domains import MISSING_SUFFIX, UNSEEN_SUFFIX

# A value or a pair has a deficit if its count is below the expected one divided by this.
_DEFICIT_FACTOR = 8
# Pairs are counted among the most frequent items of the attributes that vary most.
_MAX_PAIRED_ATTRIBUTE_COUNT = 64
_MAX_PAIRED_ITEM_COUNT = 500
# The pairs with the largest deficit are retained, which bounds the size of the model's query.
_MAX_PAIR_COUNT = 500


@dataclass(frozen=True)
class PatternWeigher:
    database: TransactionDatabase
    layout: Layout
    # One row per item, as in `<name>_values`.
    domain_items: TempTable
    constraints: Constraints
    resolved_items: ResolvedItems

    def weigh_patterns(self) -> TempTable:
        """Store the patterns of a model without a minimum: values and pairs of values."""
        values_sql = render(
            "tasks/outliers/weights/weigh_values",
            values=self._values,
            occurrences=self.database.occurrences,
            transaction_weights=self.database.weights and self.database.weights.table,
            n=self.database.n,
            layout=self.layout,
            domain_items=self.domain_items,
            deficit_factor=_DEFICIT_FACTOR,
            missing_suffix=MISSING_SUFFIX,
            unseen_suffix=UNSEEN_SUFFIX,
        )
        return self._rank_patterns([values_sql, *self._render_pairs(min_count=None)])

    def add_unseen_patterns(self, itemsets: TempTable, min_count: int) -> TempTable:
        """Store minimal rare `itemsets`, with the values and pairs that no transaction has."""
        query = render(
            "tasks/outliers/weights/add_unseen_values",
            itemsets=itemsets,
            domain_items=self.domain_items,
            layout=self.layout,
            unseen_suffix=UNSEEN_SUFFIX,
        )
        return self._rank_patterns([query, *self._render_pairs(min_count)])

    @cached_property
    def _values(self) -> TempTable:
        query = render(
            "tasks/outliers/weights/count_values",
            domain_items=self.domain_items,
            item_counts=self.database.item_counts,
            n=self.database.n,
            layout=self.layout,
        )
        return self.database.backend.materialize_query("values", query)

    def _render_pairs(self, min_count: int | None) -> list[str]:
        """Return the query of the weighted pairs, unless there can be none."""
        if self.constraints.max_length == 1:
            return []
        query = render(
            "tasks/outliers/weights/select_paired_items",
            values=self._values,
            n=self.database.n,
            min_count=min_count or 1,
            max_attribute_count=_MAX_PAIRED_ATTRIBUTE_COUNT,
            max_item_count=_MAX_PAIRED_ITEM_COUNT,
        )
        items = self.database.backend.materialize_query("paired_items", query)
        if items.row_count < 2:
            return []
        mined = mine_itemsets(
            replace(self.database, max_patterns=MAX_PATTERNS),
            FrequentItemsets(min_count=1),
            Constraints(min_length=2, max_length=2),
            ResolvedItems(render("tasks/outliers/weights/queries:select_counts", items=items)),
        )
        query = render(
            "tasks/outliers/weights/weigh_pairs",
            items=items,
            pairs_sql=list_itemsets(mined, None).query,
            n=self.database.n,
            only_unseen=min_count is not None,
            has_negation=min_count is None and self.layout != "wide",
            deficit_factor=_DEFICIT_FACTOR,
            max_pair_count=_MAX_PAIR_COUNT,
            constraint_sql=self._constraint_sql,
        )
        return [query]

    @cached_property
    def _constraint_sql(self) -> str:
        return render(
            "tasks/outliers/weights/queries:satisfies_constraints",
            constraints=self.constraints,
            resolved_items=self.resolved_items,
        )

    def _rank_patterns(self, queries: list[str]) -> TempTable:
        query = render(
            "tasks/outliers/weights/rank_patterns",
            queries=queries,
            constraint_sql=self._constraint_sql,
        )
        return self.database.backend.materialize_query("weights", query)
