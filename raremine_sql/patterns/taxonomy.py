"""Removes the itemsets that contain an item together with one of its ancestors."""

from dataclasses import replace
from functools import partial

from raremine_sql.backends import TempTable, render
from raremine_sql.search import ItemEncoding, Itemsets, Level, SearchPlan, TransactionDatabase
from raremine_sql.search.views import filter_table


def prune_ancestors(database: TransactionDatabase, plan: SearchPlan) -> SearchPlan:
    """Return a plan that drops such a candidate. The search for a border already does: its nodes
    are generators, and an ancestor changes no count.
    """
    if not database.ancestors or plan.retains == "border":
        return plan

    def classify_candidates(level: Level) -> str:
        condition_sql = _render_condition(database, level.items, level.length)
        candidates = filter_table(TempTable.from_query(level.candidates_sql), condition_sql)
        return plan.classify_candidates(replace(level, candidates_sql=candidates.query))

    return replace(
        plan, classify_candidates=classify_candidates, is_synchronous=True, is_exhaustive=False
    )


def filter_border(database: TransactionDatabase, border: Itemsets) -> Itemsets:
    """With negation, an item and its ancestor can be part of a generator."""
    if not (database.ancestors and database.has_negation):
        return border
    return border.filter_rows(database.backend, partial(_render_condition, database, border.items))


def _render_condition(
    database: TransactionDatabase, items: ItemEncoding, length: int | None
) -> str:
    return render(
        "patterns/taxonomy/queries:has_no_ancestor",
        length=length,
        items=items.table,
        ancestors=database.ancestors,
    )
