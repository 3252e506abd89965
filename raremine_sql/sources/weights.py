"""The column `weight`, which has the number of transactions that a transaction stands for."""

import re
from dataclasses import replace

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.sources.relation import Column
from raremine_sql.sources.transactions import Transactions

# A double represents every count up to this exactly.
_MAX_TOTAL_WEIGHT = 10**15


def select_weighted_rows(backend: Backend, column: Column, cells: TempTable) -> TempTable:
    """Return the rows of `cells` with a positive weight. Each row is a transaction."""
    _validate_weights(backend, column, cells, "rowid")
    query = render("sources/weights/queries:select_positive_rows", cells=cells)
    row_count, _ = _fetch_totals(backend, column, TempTable.from_query(query), "copies")
    return cells if row_count == cells.row_count else TempTable.from_query(query, row_count)


def select_weighted_transactions(
    backend: Backend, column: Column, transactions: Transactions
) -> Transactions:
    """Return the transactions of a long table that have a positive weight, with their `weights`."""
    rows, classes = transactions.attribute_rows, transactions.classes
    assert rows
    _validate_weights(backend, column, rows, "tid")
    query = render(
        "sources/weights/queries:aggregate_weights", rows=rows, members=classes and classes.members
    )
    weights = backend.materialize_query("weights", query)
    for key, min_weight, max_weight in backend.execute_template(
        "sources/weights/queries:find_conflict", weights=weights
    ):
        raise InputError(
            f"Transaction {key!r} has two values of weight={column.name!r}, {min_weight} and "
            f"{max_weight}. A weight repeats the whole transaction, and is not an item's quantity. "
            "Give all its rows one weight, or add that column to transaction=."
        )
    _, total_weight = _fetch_totals(backend, column, weights, "weight")
    occurrences = transactions.occurrences
    if weights.row_count < transactions.n:
        query = render(
            "sources/queries:select_weighted_occurrences", occurrences=occurrences, weights=weights
        )
        occurrences = backend.materialize_query("occurrences", query)
    return replace(
        transactions,
        occurrences=occurrences,
        n=total_weight,
        digests=transactions.digests.apply_weights(backend, weights),
        classes=classes and replace(classes, weights=weights),
        weights=weights,
    )


def _validate_weights(backend: Backend, column: Column, rows: TempTable, tid_column: str) -> None:
    for (text,) in backend.execute_template(
        "sources/weights/queries:find_invalid_weight", rows=rows, tid_column=tid_column
    ):
        value = (
            "NULL or an empty cell" if text is None else text if column.is_number else repr(text)
        )
        is_ambiguous = not column.is_number and re.fullmatch(r"\d+[.,]\d{3}", text or "")
        remedy = (
            'Pass decimal="." or decimal=",".' if is_ambiguous else "Correct or remove the row."
        )
        raise InputError(
            f"weight={column.name!r} must have whole numbers from 0 to {_MAX_TOTAL_WEIGHT:,}, "
            f"got {value}. {remedy}"
        )


def _fetch_totals(
    backend: Backend, column: Column, rows: TempTable, weight_column: str
) -> tuple[int, int]:
    """Return the row count and the total weight of `rows`."""
    row_count, total_weight = backend.fetch_row(
        "sources/weights/queries:sum_weights", rows=rows, weight_column=weight_column
    )
    if total_weight > _MAX_TOTAL_WEIGHT:
        raise InputError(
            f"The sum of weight={column.name!r} must be at most {_MAX_TOTAL_WEIGHT:,}, "
            f"got {total_weight:,}. Divide the weights by a common factor."
        )
    return row_count, total_weight
