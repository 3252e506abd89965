"""Completes the subset prune of a negative border, for the subsets that lie in other roots."""

from dataclasses import replace

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.search import Itemsets
from raremine_sql.search.itemsets import complete_lists


def select_border(backend: Backend, itemsets: Itemsets, min_count: int) -> Itemsets:
    """Return the `itemsets` below `min_count`, as a search that retains no nodes would."""

    def select_rare(table: TempTable, *, has_lists: bool = False) -> TempTable:
        query = render(
            "patterns/negative_border/queries:select_rare",
            itemsets=table,
            has_lists=has_lists,
            columns=list(itemsets.columns),
            min_count=min_count,
        )
        return backend.materialize_query("border", query)

    levels = {length: select_rare(table) for length, table in itemsets.levels.items()}
    lists = itemsets.lists and select_rare(itemsets.lists, has_lists=True)
    return replace(itemsets, levels=levels, lists=lists and complete_lists(lists, itemsets.items))


def remove_non_minimal(backend: Backend, border: Itemsets, *, has_prefix: bool) -> Itemsets:
    """Return the minimal rare itemsets among the rare candidates in `border`.

    With `has_prefix`, some subsets were never counted, and a later step must do this.
    """
    if border.max_length > 2 and border.has_several_roots and not has_prefix:
        short_levels = {length: table for length, table in border.levels.items() if length <= 2}
        query = render(
            "patterns/negative_border/list_unchecked_items",
            levels={k: table for k, table in border.levels.items() if k not in short_levels},
            lists=border.lists,
            columns=border.columns,
        )
        query = render(
            "patterns/negative_border/remove_supersets",
            itemsets=backend.materialize_query("rare_candidates", query),
            pairs=short_levels.get(2),
            columns=border.columns,
        )
        lists = backend.materialize_query("border", query)
        border = replace(border, levels=short_levels, lists=complete_lists(lists, border.items))
    if border.items.negation:
        border = border.filter_rows(backend, _render_is_consistent)
    return border


def _render_is_consistent(length: int | None) -> str | None:
    """An item with its own negation is not a pattern."""
    if length not in (2, None):
        return None
    return render("patterns/negative_border/queries:is_consistent", length=length)
