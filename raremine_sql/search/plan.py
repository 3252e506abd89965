"""The parameters of the level loop: which candidates become nodes, and which are retained."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from raremine_sql.search.database import ItemEncoding, TransactionAggregates, TransactionDatabase

_RETENTION_CONDITIONS = {"nodes": "is_node", "border": "NOT is_node", "all": "true"}


@dataclass(frozen=True)
class Level:
    """The counted candidates that a family classifies.

    `candidates_sql` has `length`, `support_count` and the plan's NodeColumns. In a synchronous
    search, it also has an `id` and one `item_index_<i>` for each item.
    """

    database: TransactionDatabase
    items: ItemEncoding
    plan: SearchPlan
    candidates_sql: str
    # Whether the candidates were counted on bitmasks, or else on lists.
    is_bitmask: bool
    # The length of the shortest candidates. Only bitmask candidates can have several lengths, and
    # only if the search is not synchronous.
    length: int
    # In a synchronous search, all nodes of `length - 1` items.
    previous_nodes: str = ""


@dataclass(frozen=True, kw_only=True)
class SearchBounds:
    # Candidates with a lower support count may be discarded.
    min_candidate_count: int
    max_length: int | None = None
    # Up to this length, a node is extended only if that is its last item's `prefix_position`.
    prefix_length: int = 0
    # A boolean column of the items that excludes them from the search.
    exclusion_flag: str | None = None
    # A boolean column of the items that come last in the search order. A node that ends in one of
    # them is not extended. The search must be synchronous.
    terminal_flag: str | None = None


@dataclass(frozen=True, kw_only=True)
class NodeColumns:
    """The columns that the search passes from a node to its candidates, and to the result."""

    # A candidate receives these as parent_<name>.
    parent: tuple[str, ...] = ()
    # It receives these as sibling_<name>, from a shorter node that ends in the same item.
    sibling: tuple[str, ...] = ()
    # Only the subset lookups of a synchronous search read these.
    subset: tuple[str, ...] = ()
    output: tuple[str, ...] = ()
    aggregates: TransactionAggregates | None = None

    @property
    def stored(self) -> list[str]:
        """The columns of a node besides its itemset, support count and aggregates."""
        names = dict.fromkeys(self.parent + self.sibling + self.subset + self.output)
        return [name for name in names if name != "support_count"]


@dataclass(frozen=True)
class Sampling:
    """Only a sample of the nodes is extended, until it stands for `max_weight` rows."""

    max_weight: float
    # Whether to apply `max_weight` to each higher minimum separately.
    is_by_minimum: bool


@dataclass(frozen=True, kw_only=True)
class PruningOptions:
    # A candidate is dropped if a subset is not a node, or if its parent has the count of a subset.
    prunes_subsets: bool = False
    # Of the nodes with one closure, only the first is extended, as in LCM.
    skips_duplicate_closures: bool = False
    # An item in all of a node's transactions is no candidate. The node is retained with every
    # combination of such items instead.
    skips_perfect_extensions: bool = False
    # A node is not extended if it reaches this count together with all its candidates. Their union
    # is then retained as a node.
    lookahead_min_count: int | None = None
    sampling: Sampling | None = None


@dataclass(frozen=True, kw_only=True)
class SearchPlan:
    # Renders the candidates that are nodes or are retained. Unless `retains` is "nodes", the column
    # `is_node` must tell them apart.
    classify_candidates: Callable[[Level], str]
    bounds: SearchBounds
    columns: NodeColumns = NodeColumns()
    pruning: PruningOptions = PruningOptions()
    retains: Literal["nodes", "border", "all"] = "nodes"
    # Whether `classify_candidates` looks up subsets or runs statements of its own. Each level is
    # then complete before the next starts.
    is_synchronous: bool = False
    # Whether every candidate that reaches `min_candidate_count` becomes a node.
    is_exhaustive: bool = False

    @property
    def has_node_flag(self) -> bool:
        return self.retains != "nodes"

    @property
    def retention_sql(self) -> str:
        """A sample retains all its rows."""
        return _RETENTION_CONDITIONS["all" if self.pruning.sampling else self.retains]
