"""MSApriori (Liu, Hsu and Ma): an itemset must reach the lowest minimum count of its items."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from raremine_sql.backends import render
from raremine_sql.errors import InputError
from raremine_sql.patterns.constraints import format_item
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.search import Level, NodeColumns
from raremine_sql.search.group_thresholds import cap_count
from raremine_sql.thresholds import NO_MAXIMUM
from raremine_sql.validation import validate_range


@dataclass(frozen=True, kw_only=True)
class MultipleSupports(ItemsetFamily):
    """An item's minimum is `beta` times its count, and at least `min_count`. Without `beta`, it is
    its value in the `item_counts` option, or else `min_count`.
    """

    beta: float | None = None
    # The lowest value in `item_counts`.
    lowest_item_min_count: int | None = None

    min_count_column = "min_support_count"
    is_downward_closed = False

    @property
    def min_candidate_count(self) -> int:
        return cap_count(self.min_count, self.lowest_item_min_count or NO_MAXIMUM)

    def render_items(self, resolved_items: ResolvedItems) -> str:
        return render(
            "patterns/families/multiple_supports/assign_min_counts",
            items_sql=super().render_items(resolved_items),
            min_count=self.min_count,
            beta=self.beta,
        )

    @property
    def node_columns(self) -> NodeColumns:
        names = "min_support_count", "suffix_min_count"
        return NodeColumns(parent=names, sibling=names, output=("min_support_count",))

    @property
    def max_minimum(self) -> int:
        return 0 if self.beta is None else super().max_minimum

    def classify_candidates(self, level: Level) -> str:
        return render(
            "patterns/families/multiple_supports/select_nodes",
            candidates_sql=level.candidates_sql,
            length=level.length,
        )


def validate_item_counts(item_counts: object) -> dict[str, int]:
    """Map each item name to its minimum count, rounded up to an integer."""
    if not isinstance(item_counts, Mapping) or not item_counts:
        raise InputError(
            "item_counts= must map items to minimum counts, as in {'caviar': 3}, "
            f"got {item_counts!r}."
        )
    return {
        format_item(item): min(
            math.ceil(validate_range(f"item_counts[{item!r}]", count, 1)), NO_MAXIMUM
        )
        for item, count in item_counts.items()
    }
