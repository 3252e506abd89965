"""Trains an outlier model on more items than Python should read, so that all stay in tables."""

from dataclasses import replace

from raremine_sql.backends import TempTable, render
from raremine_sql.search import TransactionDatabase
from raremine_sql.search.matching import match_transactions
from raremine_sql.sources import Transactions
from raremine_sql.tasks.scoring.conditions import build_item_condition
from raremine_sql.tasks.scoring.domains import Domain
from raremine_sql.tasks.scoring.serialization import create_values_table

# Up to this many items, a scorecard's query matches the patterns faster than joins do.
_MAX_FETCHED_ITEM_COUNT = 1000


def has_many_items(database: TransactionDatabase, transactions: Transactions) -> bool:
    """Whether there are many items, all of one column whose values are compared as text."""
    if transactions.encodings or transactions.classes:
        return False
    column = transactions.columns[0]
    is_text = column.has_text or column.is_integer or column.kind == "uuid"
    return is_text and database.item_counts.row_count > _MAX_FETCHED_ITEM_COUNT


def create_item_values(database: TransactionDatabase, transactions: Transactions) -> TempTable:
    """Create the table of `create_values_table`, whose rows differ only in the item and count."""
    backend, column = database.backend, transactions.columns[0]
    domain = Domain(column.name, (build_item_condition("0", column),), (0,), False)
    prototype = create_values_table(backend, [domain])
    query = render(
        "tasks/outliers/many_items/list_values",
        prototype=prototype,
        names=backend.get_column_types(prototype.query),
        item_counts=database.item_counts,
    )
    return backend.materialize_query("values", query)


def list_pattern_ids(
    database: TransactionDatabase, transactions: Transactions, weights: TempTable
) -> TempTable:
    """Store the input of rank_transactions.sql."""
    backend, keys_sql = database.backend, transactions.transaction_keys_sql

    def cast_items(table: TempTable) -> TempTable:
        query = render("tasks/outliers/many_items/queries:cast_items", rows=table)
        return TempTable.from_query(query, table.row_count)

    database = replace(
        database,
        occurrences=cast_items(database.occurrences),
        item_counts=cast_items(database.item_counts),
    )
    query = render("tasks/outliers/many_items/queries:select_other_patterns", weights=weights)
    patterns = backend.materialize_query("patterns", query)
    query = render(
        "tasks/outliers/many_items/list_pattern_ids",
        occurrences=database.occurrences,
        weights=weights,
        matches_sql=patterns.row_count and match_transactions(database, patterns, keys_sql),
        transaction_keys=keys_sql,
    )
    return backend.materialize_query("matches", query)
