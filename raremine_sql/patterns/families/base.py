"""The interface of an itemset family. All thresholds are absolute support counts."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

from raremine_sql.backends import render
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.search import Itemsets, Level, NodeColumns, SupportCounter, TransactionDatabase
from raremine_sql.thresholds import NO_MAXIMUM


@dataclass(frozen=True, kw_only=True)
class ItemsetFamily(ABC):
    min_count: int
    # Exclusive maximums: for the output itemsets, and for the items that the search uses.
    max_count: int = NO_MAXIMUM
    max_item_count: int = NO_MAXIMUM
    # Non-decreasing minimums for the lengths from 1, below which the search may skip an itemset.
    # The last one applies to all further lengths.
    min_counts_by_length: tuple[int, ...] = ()

    min_length: ClassVar[int] = 1
    # An itemset must have an item with each of these flags.
    required_flags: ClassVar[tuple[str, ...]] = ()
    # If set, each itemset has exactly one item with this flag: the consequent of its only rule.
    consequent_flag: ClassVar[str | None] = None
    # A column of items and nodes with a minimum count for each. It also sets the search order.
    min_count_column: ClassVar[str | None] = None
    # A flag of items, no two of which are in one itemset. They come last in the search order.
    terminal_flag: ClassVar[str | None] = None
    # Whether every subset of a retained itemset is retained too.
    is_downward_closed: ClassVar[bool] = True
    # Whether the closure of a member is a member.
    contains_closures: ClassVar[bool] = True
    # Which of the classified candidates the search retains. See SearchPlan.
    retains: ClassVar[Literal["nodes", "border", "all"]] = "nodes"
    # Whether the family is the negative border of the frequent itemsets.
    is_negative_border: ClassVar[bool] = False

    @abstractmethod
    def classify_candidates(self, level: Level) -> str:
        """Render the candidates that are nodes or are retained. See SearchPlan."""

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns()

    @property
    def reads_subsets(self) -> bool:
        """Whether `classify_candidates` looks up subsets, and drops a candidate that lacks one."""
        return False

    @property
    def is_exhaustive(self) -> bool:
        """Whether every candidate that reaches `min_candidate_count` becomes a node."""
        return False

    @property
    def max_minimum(self) -> int:
        """The highest `min_count` that the other thresholds allow, or 0 if it is no option."""
        return min(self.max_count, self.max_item_count) - 1

    def get_limit_hint(self) -> str:
        """Return the last sentence of the hint in TooManyPatterns."""
        return ""

    def create_counter(self) -> SupportCounter:
        return SupportCounter()

    def create_superfamily(self) -> ItemsetFamily | None:
        """Return a family that can run on a sample, and whose search is at least as large."""
        return None if self.reads_subsets else self

    def create_approximation(self, n: int) -> ItemsetFamily | None:
        """Return a family that can run on a sample, and whose search is no larger, or similar."""
        return None if self.reads_subsets else self

    @property
    def min_candidate_count(self) -> int:
        """The search discards items and candidates with a lower count."""
        return self.min_count

    @property
    def has_maximum(self) -> bool:
        return self.max_count < NO_MAXIMUM

    @property
    def consequent_max_count(self) -> int | None:
        """The exclusive maximum count of the items with `consequent_flag`."""
        return None

    @property
    def measure_column(self) -> str | None:
        """A column of the nodes that the result includes."""
        return None

    @property
    def count_condition_sql(self) -> str | None:
        """A condition on a member's count that its subsets need not satisfy."""
        return None

    @cached_property
    def membership_sql(self) -> str:
        """The condition under which a retained itemset is a member."""
        return render(
            "patterns/families/base/queries:is_member",
            min_count_column=self.min_count_column,
            max_count=self.max_count if self.has_maximum else None,
            count_condition_sql=self.count_condition_sql,
        )

    @property
    def supports_required_prefix(self) -> bool:
        """Whether a candidate can be classified although some of its subsets were not counted."""
        return True

    def supports_closures(self, database: TransactionDatabase) -> bool:
        # A transaction that supports a pattern only by the absence of items has no projection,
        # and closures are aggregated over projections.
        return self.contains_closures and not database.has_negation

    def get_min_count(self, length: int) -> int:
        return max((self.min_count, *self.min_counts_by_length[:length]))

    def render_items(self, resolved_items: ResolvedItems) -> str:
        """Render the items that the search uses."""
        return render(
            "patterns/families/base/queries:select_items",
            items_sql=resolved_items.item_counts_sql,
            min_count=self.min_candidate_count,
            max_count=self.max_item_count,
        )

    def render_output(
        self, database: TransactionDatabase, itemsets: Itemsets, render_itemsets: Callable[[], str]
    ) -> str:
        """Render the result's rows. `render_itemsets` gives them with the standard columns."""
        return render_itemsets()

    def get_empty_result_hint(self, database: TransactionDatabase) -> str:
        """Suggest a threshold at which the result has at least one item."""
        lowest, highest = self._fetch_nearest_counts(
            database, min(self.max_item_count, self.max_count)
        )
        options = [f"min_count={highest} or less"] if highest else []
        options += [f"max_count={lowest + 1} or more"] if lowest else []
        suggestion = ", or ".join(options) or "a lower minimum and a higher maximum"
        return f"No item's count is within the thresholds: try {suggestion}."

    def get_no_pairs_hint(self) -> str:
        """Suggest a threshold when no itemset is long enough for a rule."""
        if self.max_item_count < NO_MAXIMUM or self.required_flags:
            return (
                "No pair with a rare item is within the thresholds: "
                "try a lower minimum or a higher maximum."
            )
        if self.min_counts_by_length:
            return (
                "No pair of items is frequent enough to pass significance=, which top_k= implies "
                "without a minimum. Give min_count= and no significance=."
            )
        if self.min_count > 1:
            return f"No pair of items is frequent: try min_count={self.min_count // 2} or less."
        return "No transaction has two items, so even min_count=1 gives no rule."

    def _fetch_nearest_counts(
        self, database: TransactionDatabase, max_count: int
    ) -> tuple[int, int]:
        lowest, highest = database.backend.fetch_row(
            "patterns/families/base/queries:get_nearest_counts",
            item_counts=database.item_counts,
            min_count=self.min_count,
            max_count=max_count,
        )
        return lowest, highest


def render_generator_filter(level: Level, candidates_sql: str, exempt_length: int) -> str:
    """Render the possible generators. The plan must provide `parent_support_count`."""
    return render(
        "patterns/families/base/select_generators",
        candidates_sql=candidates_sql,
        # A bitmask candidate would need one more join for the count of its sibling.
        has_sibling_count=not level.is_bitmask and level.length > exempt_length + 1,
        exempt_length=exempt_length,
    )
