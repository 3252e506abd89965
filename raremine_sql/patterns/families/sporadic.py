"""Itemsets of rare items whose co-occurrence is statistically significant (Koh and Rountree)."""

from dataclasses import asdict, dataclass, field

from raremine_sql.backends import render
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.families.frequent import FrequentItemsets, RareItem
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.search import Level, NodeColumns
from raremine_sql.search.subsets import count_itemsets

_LIMIT_HINT = "Or try a lower max_chance= or maximum, or a minimum in place of max_chance=."
_NO_PAIRS_HINT = "No pair of items is significant: try a higher max_chance= or maximum."


@dataclass(frozen=True, kw_only=True)
class SignificantItemsets(ItemsetFamily):
    """MinAbsSup: in an itemset and in all its subsets, the rarest item is associated with the
    other items at a p-value below `max_p_value`.
    """

    max_p_value: float

    contains_closures = False

    @property
    def supports_required_prefix(self) -> bool:
        return False

    @property
    def reads_subsets(self) -> bool:
        return True

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(parent=("rarest_count",), sibling=("rarest_count",))

    def create_approximation(self, n: int) -> ItemsetFamily:
        return _SignificantCliques(min_count=self.min_count, max_p_value=self.max_p_value)

    def get_limit_hint(self) -> str:
        return _LIMIT_HINT

    def get_no_pairs_hint(self) -> str:
        return _NO_PAIRS_HINT

    def classify_candidates(self, level: Level) -> str:
        query = render(
            "patterns/families/sporadic/split_by_rarest_item",
            candidates_sql=level.candidates_sql,
            previous_nodes=level.previous_nodes,
            items=level.items.table,
            length=level.length,
        )
        return query if level.length == 1 else _select_significant(level, query, self.max_p_value)


@dataclass(frozen=True, kw_only=True)
class _SignificantCliques(SignificantItemsets):
    """The itemsets whose pairs are all significant. Most of them pass the other tests too."""

    # The nodes of length 2, which are complete in a sample.
    _node_levels: dict[int, str] = field(default_factory=dict, compare=False)

    def classify_candidates(self, level: Level) -> str:
        if level.length <= 2:
            return super().classify_candidates(level)
        return render(
            "patterns/families/sporadic/select_cliques",
            candidates_sql=level.candidates_sql,
            pairs=self._node_levels.setdefault(2, level.previous_nodes),
            length=level.length,
        )


@dataclass(frozen=True, kw_only=True)
class Imperfect(RareItem):
    """After MIISR: one rare consequent item, and an antecedent with at least one frequent item.

    Each rare item is encoded twice, once as a consequent, so each itemset represents one rule. With
    `max_p_value`, each subset of the antecedent must be significantly associated with that item.
    """

    max_p_value: float | None = None

    required_flags = ("is_rare_consequent", "is_frequent")
    consequent_flag = "is_rare_consequent"
    is_downward_closed = False

    @property
    def consequent_max_count(self) -> int:
        return self.rare_item_max_count

    def render_items(self, resolved_items: ResolvedItems) -> str:
        return render(
            "patterns/families/sporadic/add_consequent_items",
            items_sql=super().render_items(resolved_items),
            has_consequent_option="is_consequent" in resolved_items.flags,
        )

    @property
    def reads_subsets(self) -> bool:
        return self.max_p_value is not None

    @property
    def is_exhaustive(self) -> bool:
        return False

    @property
    def node_columns(self) -> NodeColumns:
        return NodeColumns(parent=("consequent_item", "consequent_item_count"))

    def create_approximation(self, n: int) -> ItemsetFamily:
        return _ApproximateImperfect(**asdict(self)) if self.reads_subsets else self

    def get_limit_hint(self) -> str:
        return _LIMIT_HINT if self.max_p_value else ""

    def get_no_pairs_hint(self) -> str:
        return _NO_PAIRS_HINT if self.max_p_value else super().get_no_pairs_hint()

    def classify_candidates(self, level: Level) -> str:
        backend, length = level.database.backend, level.length
        query = _select_single_consequent(level)
        if self.max_p_value is None or length == 1:
            return query
        query = render(
            "patterns/families/sporadic/prune_subsets",
            candidates_sql=query,
            previous_nodes=level.previous_nodes,
            length=length,
        )
        candidates = backend.materialize_query("pruned_candidates", query)
        query = render(
            "patterns/families/sporadic/queries:select_antecedents",
            candidates=candidates,
            length=length,
        )
        antecedents = backend.materialize_query("antecedents", query)
        counted_levels = count_itemsets(level.database, level.items, {length - 1: antecedents})
        query = render(
            "patterns/families/sporadic/split_by_consequent",
            candidates=candidates,
            # Without candidates nothing is counted, and any table of this length has the columns.
            antecedents=counted_levels[-1] if counted_levels else level.previous_nodes,
            length=length,
        )
        return _select_significant(level, query, self.max_p_value)


@dataclass(frozen=True, kw_only=True)
class _ApproximateImperfect(Imperfect):
    """Tests only the rule itself, with the count of its antecedent's rarest item."""

    @property
    def node_columns(self) -> NodeColumns:
        parent_names = *super().node_columns.parent, "antecedent_count"
        return NodeColumns(parent=parent_names, sibling=("item_count",))

    def classify_candidates(self, level: Level) -> str:
        assert self.max_p_value
        query = render(
            "patterns/families/sporadic/split_by_rarest_antecedent_item",
            candidates_sql=_select_single_consequent(level),
            length=level.length,
        )
        return query if level.length == 1 else _select_significant(level, query, self.max_p_value)


def create_perfectly_rare_family(
    min_count: int, max_count: int, max_p_value: float | None
) -> ItemsetFamily:
    if max_p_value is None:
        return FrequentItemsets(min_count=min_count, max_item_count=max_count)
    return SignificantItemsets(
        min_count=min_count, max_item_count=max_count, max_p_value=max_p_value
    )


def create_imperfectly_rare_family(
    min_count: int, max_count: int, max_p_value: float | None
) -> ItemsetFamily:
    return Imperfect(min_count=min_count, rare_item_max_count=max_count, max_p_value=max_p_value)


def _select_single_consequent(level: Level) -> str:
    return render(
        "patterns/families/sporadic/select_single_consequent",
        candidates_sql=level.candidates_sql,
        items=level.items.table,
        length=level.length,
    )


def _select_significant(level: Level, rules_sql: str, max_p_value: float) -> str:
    rules = level.database.backend.materialize_query("candidate_rules", rules_sql)
    return render(
        "patterns/families/sporadic/select_significant",
        rules=rules,
        p_values_sql=render("patterns/compute_p_values", rules=rules, n=level.database.n_sql),
        n=level.database.n_sql,
        max_p_value=max_p_value,
    )
