"""Converts the patterns of a database that is split by group to the rows of a result."""

from dataclasses import replace

from raremine_sql.backends import render
from raremine_sql.result_kinds import ResultKind
from raremine_sql.search import TransactionDatabase
from raremine_sql.storage.result_definition import ResultDefinition


def decode_groups(
    database: TransactionDatabase, definition: ResultDefinition, kind: ResultKind
) -> ResultDefinition:
    """Add the group columns and `n`, and restore the source's items, if `database` has groups."""
    if not database.grouped_items:
        return definition
    query = render(
        "patterns/groups/decode_patterns",
        patterns_sql=definition.query,
        grouped_items=database.grouped_items,
        item_columns=kind.item_columns[:: 1 if database.has_negation else 2],
    )
    # The rules of such a result take their counts from the source.
    return replace(definition, query=query, is_downward_closed=False)
