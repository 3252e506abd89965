"""Emerging patterns (Dong and Li): itemsets whose support is much higher in a target class.

The search counts both classes in one sum. A target transaction has the weight 2^32 and any other
the weight 1, so a count has the target count in its high 32 bits and the background count in its
low 32 bits. The search compares, adds and subtracts such counts like any others.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from raremine_sql.backends import TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.patterns.families.base import ItemsetFamily, render_generator_filter
from raremine_sql.patterns.families.frequent import FrequentItemsets
from raremine_sql.search import (
    Itemsets,
    Level,
    NodeColumns,
    TransactionAggregates,
    TransactionDatabase,
)

TARGET_WEIGHT = 2**32
_MAX_TRANSACTION_COUNT = TARGET_WEIGHT // 2 - 1


@dataclass(frozen=True)
class ClassPartition:
    """The target `classes`, and the transaction counts of the `target` and of the `others`."""

    classes: list[str]
    target: int
    others: int

    @classmethod
    def from_class_sizes(cls, sizes: dict[str, int], classes: list[str]) -> Self:
        target_count = sum(sizes[name] for name in classes)
        return cls(classes, target_count, sum(sizes.values()) - target_count)

    def to_record(self) -> dict[str, object]:
        return {"classes": self.classes, "target": self.target, "others": self.others}

    def apply_weights(
        self, database: TransactionDatabase, labels: TempTable
    ) -> TransactionDatabase:
        """Weight each transaction by its class in `labels`."""
        if database.n > _MAX_TRANSACTION_COUNT:
            raise InputError(
                f"Classes can be compared in at most {_MAX_TRANSACTION_COUNT:,} transactions, "
                f"got {database.n:,}."
            )
        backend = database.backend
        query = render(
            "patterns/families/emerging/queries:assign_weights",
            labels=labels,
            classes=self.classes,
            weights=database.weight_table,
        )
        weights = backend.materialize_query("weights", query)
        query = render(
            "sources/queries:count_items",
            occurrences=database.occurrences,
            weights=weights,
        )
        return replace(
            database,
            item_counts=backend.materialize_query("item_counts", query),
            n=self.target * TARGET_WEIGHT + self.others,
            weights=TransactionAggregates(weights, {}, is_weighted=True),
            target_weight=TARGET_WEIGHT,
        )


@dataclass(frozen=True, kw_only=True)
class Emerging(FrequentItemsets):
    """The frequent itemsets, by weighted count, with a growth rate of at least `min_growth`."""

    partition: ClassPartition
    min_growth: float

    contains_closures = False

    @cached_property
    def count_condition_sql(self) -> str:
        return render(
            "patterns/families/emerging/queries:is_emerging",
            partition=self.partition,
            min_growth=self.min_growth,
        )

    def render_output(
        self, database: TransactionDatabase, itemsets: Itemsets, render_itemsets: Callable[[], str]
    ) -> str:
        return render(
            "patterns/families/emerging/decode_class_counts",
            itemsets_sql=render_itemsets(),
            partition=self.partition,
        )

    def get_empty_result_hint(self, database: TransactionDatabase) -> str:
        min_count = self.min_count // database.target_weight // 2
        alternative = f", or min_count={min_count} or less" if min_count else ""
        return f"No itemset has the required growth rate: try a lower min_growth{alternative}."


@dataclass(frozen=True, kw_only=True)
class MinimalEmerging(Emerging):
    """The emerging patterns with no emerging subset. Only non-emerging itemsets are extended."""

    is_downward_closed = False
    retains = "border"

    @property
    def supports_required_prefix(self) -> bool:
        return False

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(parent=("support_count",))

    @property
    def reads_subsets(self) -> bool:
        return True

    def create_superfamily(self) -> ItemsetFamily:
        return FrequentItemsets(min_count=self.min_count)

    def classify_candidates(self, level: Level) -> str:
        # A minimal pattern is a generator: an item that changes no count could be removed from it.
        query = super().classify_candidates(level)
        query = render_generator_filter(level, query, int(level.length == 1))
        if level.length > 2:
            query = render(
                "patterns/families/emerging/prune_subsets",
                candidates_sql=query,
                previous_nodes=level.previous_nodes,
                length=level.length,
            )
        return render(
            "patterns/families/emerging/queries:flag_nodes",
            candidates_sql=query,
            is_emerging_sql=self.count_condition_sql,
        )
