"""Splits the items by group, so that one search mines all groups.

Each pair of a group and an item becomes an item of its own: an integer, in the order of the group
and then of the item's value. No transaction has items of two groups, and the parent of an item on
level 1 is its group. So siblings, candidates that never occur and negations stay within a group.
"""

from dataclasses import replace

from raremine_sql.backends import TempTable, render
from raremine_sql.search.database import GroupedItems, TransactionDatabase
from raremine_sql.sources.transactions import Groups


def split_by_group(database: TransactionDatabase, groups: Groups | None) -> TransactionDatabase:
    """A group has the items that occur in it, and those of their negations that `database` has."""
    if not groups:
        return database
    backend, ancestors, strata = database.backend, database.ancestors, database.strata

    def materialize_step(step: str, template: str, **values: object) -> TempTable:
        return backend.materialize_query(step, render(template, **values))

    source_items = materialize_step(
        "source_items",
        "search/groups/queries:number_source_items",
        item_counts=database.item_counts,
    )
    radix = source_items.row_count + 1
    values = {"source_items": source_items, "groups": groups}
    occurrences = materialize_step(
        "occurrences",
        "search/groups/queries:map_occurrences",
        occurrences=database.occurrences,
        radix=radix,
        **values,
    )
    items = materialize_step(
        "grouped_items",
        "search/groups/count_items",
        occurrences=occurrences,
        weights=database.weight_table,
        radix=radix,
        **values,
    )
    lookup = materialize_step("group_lookup", "search/groups/queries:build_lookup", **values)
    item_counts = items
    if database.has_negation:
        item_counts = materialize_step(
            "item_counts",
            "search/groups/queries:add_negated_items",
            items=items,
            item_counts=database.item_counts,
        )
    return replace(
        database,
        occurrences=occurrences,
        item_counts=item_counts,
        ancestors=ancestors
        and materialize_step(
            "ancestors", "search/groups/queries:map_ancestors", ancestors=ancestors, items=items
        ),
        strata=strata
        and materialize_step(
            "strata", "search/groups/queries:split_strata", strata=strata, groups=groups
        ),
        grouped_items=GroupedItems(groups, items, radix, lookup, database.item_counts),
    )


def encode_patterns(grouped_items: GroupedItems, patterns: TempTable) -> str:
    """Render `patterns` with the `group_index` and the item values of `grouped_items`. They must
    have `id`, `items`, `negated`, and their group's values as group_1, group_2, ...
    """
    return render(
        "search/groups/encode_patterns",
        patterns=patterns,
        groups=grouped_items.groups,
        items=grouped_items.table,
    )


def restrict_to_groups(
    database: TransactionDatabase, groups: Groups | None, patterns: TempTable
) -> tuple[TransactionDatabase, TempTable]:
    """Return a database and patterns such that a pattern matches only within its own group."""
    database = split_by_group(database, groups)
    if not (grouped_items := database.grouped_items):
        return database, patterns
    # A pattern of negated items alone gets an item that all transactions of its group contain.
    query = render(
        "search/groups/queries:mark_patterns", patterns=encode_patterns(grouped_items, patterns)
    )
    occurrences_sql = render(
        "search/groups/queries:mark_transactions", occurrences=database.occurrences, groups=groups
    )
    item_counts_sql = render(
        "search/groups/queries:add_markers", items=grouped_items.table, groups=groups
    )
    database = replace(
        database,
        occurrences=TempTable.from_query(occurrences_sql, database.occurrences.row_count),
        item_counts=database.backend.materialize_query("item_counts", item_counts_sql),
        grouped_items=None,
    )
    return database, database.backend.materialize_query("patterns", query)
