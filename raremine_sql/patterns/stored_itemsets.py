"""Loads the itemsets of a stored result in the form that a search returns."""

from raremine_sql.backends import QualifiedName, TempTable, render
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.families.frequent import FrequentItemsets
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.patterns.mined_itemsets import MinedItemsets
from raremine_sql.patterns.required_prefix import RequiredPrefix
from raremine_sql.search import Itemsets, TransactionDatabase, encode_items
from raremine_sql.search.groups import encode_patterns
from raremine_sql.search.itemsets import complete_lists


class _StoredItemsets(FrequentItemsets):
    def get_no_pairs_hint(self) -> str:
        return "The result has no itemset of two or more items."


def load_stored_itemsets(
    database: TransactionDatabase,
    name: QualifiedName | TempTable,
    constraints: Constraints,
    resolved_items: ResolvedItems,
    *,
    is_downward_closed: bool,
) -> MinedItemsets:
    backend = database.backend
    encoding = encode_items(
        database, resolved_items.item_counts_sql, attributes=resolved_items.flags
    )
    result: QualifiedName | TempTable = name
    if grouped_items := database.grouped_items:
        query = render(
            "patterns/groups/queries:select_stored_itemsets",
            result=name,
            names=grouped_items.groups.names,
            has_negation=database.has_negation,
        )
        result = TempTable.from_query(encode_patterns(grouped_items, TempTable.from_query(query)))
    query = render(
        "patterns/stored_itemsets/encode_itemsets",
        result=result,
        items=encoding.table,
        has_negation=bool(encoding.negation),
    )
    itemsets = backend.materialize_query("stored_itemsets", query)
    max_length = backend.fetch_value("search/tidsets/queries:get_max_length", itemsets=itemsets)
    max_length = min(max_length, constraints.max_length or max_length)
    query = render("patterns/stored_itemsets/queries:select_singletons", itemsets=itemsets)
    singletons = backend.materialize_query("stored_singletons", query)
    query = render(
        "patterns/stored_itemsets/queries:select_lists", itemsets=itemsets, max_length=max_length
    )
    lists = complete_lists(backend.materialize_query("stored_lists", query), encoding)
    return MinedItemsets(
        database=database,
        family=_StoredItemsets(min_count=1),
        constraints=constraints,
        resolved_items=resolved_items,
        search_result=Itemsets(encoding, {1: singletons}, lists, max_length),
        is_downward_closed=is_downward_closed,
        prefix=RequiredPrefix(),
    )
