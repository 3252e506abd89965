"""The generalized disjunction-free representation (Kryszkiewicz), and its expansion.

An itemset's contingency table has one cell for each way to negate some of its items. One cell and
the counts of the sub-patterns determine all the others. The basis stores that cell: the positive
one of a `main` itemset, or a zero cell, which also determines the tables of all supersets.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from raremine_sql.backends import QualifiedName, render
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.families.frequent import FrequentItemsets
from raremine_sql.search import (
    Itemsets,
    Level,
    NodeColumns,
    PatternLimit,
    SupportCounter,
    TransactionDatabase,
)
from raremine_sql.search.support_counter import NullCounter

# This many cells use about as much memory as one pattern.
_CELLS_PER_PATTERN = 16


@dataclass(frozen=True, kw_only=True)
class DisjunctionFree(ItemsetFamily):
    """The itemsets whose proper subsets are all `main`, each with its kind."""

    is_downward_closed = False
    contains_closures = False
    retains = "all"

    @property
    def min_candidate_count(self) -> int:
        return 0

    @property
    def reads_subsets(self) -> bool:
        return True

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(subset=("contingency_counts",), output=("kind", "zero_cell"))

    def get_limit_hint(self) -> str:
        return "A higher minimum may fit too."

    def render_output(
        self, database: TransactionDatabase, itemsets: Itemsets, render_itemsets: Callable[[], str]
    ) -> str:
        return render(
            "patterns/families/basis/decode_basis",
            itemsets_sql=itemsets.render_lists(),
            lookup=itemsets.items.lookup,
            n=database.n,
            min_count=self.min_count,
        )

    def classify_candidates(self, level: Level) -> str:
        backend, length = level.database.backend, level.length
        limit = PatternLimit(backend, level.database.max_patterns)
        query = render(
            "patterns/families/basis/compute_contingency_counts",
            candidates_sql=level.candidates_sql,
            previous_nodes=level.previous_nodes,
            length=length,
        )
        query = render(
            "patterns/families/basis/classify_candidates",
            candidates_sql=query,
            length=length,
            min_count=self.min_count,
        )
        # A row has 2^length cells.
        max_row_count = limit.remaining_count * _CELLS_PER_PATTERN >> length
        candidates = backend.materialize_query(
            "classified_candidates", query, limit=max_row_count + 1
        )
        limit.check_pattern_count(
            -(-(candidates.row_count << length) // _CELLS_PER_PATTERN),
            step=f"level {length}",
            level=length,
            get_hint=lambda: f"max_length={length - 1} would fit, and a higher minimum may.",
        )
        return render("patterns/families/basis/queries:flag_nodes", candidates=candidates)


@dataclass(frozen=True, kw_only=True)
class ExpandedBasis(FrequentItemsets):
    """The frequent patterns with negation, counted from `basis` without reading transactions."""

    basis: QualifiedName
    # The nodes of each length, in the current search.
    _node_levels: dict[int, str] = field(default_factory=dict, compare=False)

    @property
    def supports_required_prefix(self) -> bool:
        return False

    @property
    def reads_subsets(self) -> bool:
        return True

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(subset=("zero_cell_difference",))

    def create_counter(self) -> SupportCounter:
        return NullCounter()

    def classify_candidates(self, level: Level) -> str:
        if level.length == 1:
            query = render(
                "patterns/families/basis/queries:initialize_singletons",
                candidates_sql=level.candidates_sql,
            )
            return super().classify_candidates(replace(level, candidates_sql=query))
        backend = level.database.backend
        self._node_levels[level.length - 1] = level.previous_nodes
        query = render(
            "patterns/families/basis/find_known_cells",
            candidates_sql=level.candidates_sql,
            previous_nodes=level.previous_nodes,
            length=level.length,
            lookup=level.items.lookup,
            negation=level.items.negation,
            basis=self.basis,
        )
        candidates = backend.materialize_query("known_cells", query)
        max_distance = backend.fetch_value(
            "patterns/families/basis/queries:get_max_distance", candidates=candidates
        )
        query = render(
            "patterns/families/basis/derive_counts",
            candidates=candidates,
            node_levels=sorted(self._node_levels.items())[: level.length - 1][-max_distance:],
            length=level.length,
            n=level.database.n,
        )
        return super().classify_candidates(replace(level, candidates_sql=query))
