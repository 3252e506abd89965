"""Numbers the steps of sequences, and merges equal sequences."""

from dataclasses import replace

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.sources.digests import Digests
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation
from raremine_sql.sources.transactions import Transactions
from raremine_sql.sources.window import detect_day_first

_UNSORTABLE_KINDS = ("struct", "map", "union", "variant", "blob", "bit", "geometry")


def get_order_column(relation: SourceRelation, options: SourceOptions) -> Column | None:
    if options.order is None:
        return None
    column = relation.get_column(options.order)
    if column.is_list or column.kind in _UNSORTABLE_KINDS:
        raise InputError(
            f"order={column.name!r} has {'list' if column.is_list else column.kind} values, which "
            "can't be sorted. Set order= to a column of timestamps or numbers."
        )
    return column


def finish_sequences(
    backend: Backend, transactions: Transactions, options: SourceOptions, can_merge: bool
) -> Transactions:
    """Return `transactions` with steps from 1. With `can_merge`, equal sequences become weights."""
    if column := get_order_column(transactions.relation, options):
        transactions = _number_steps(backend, transactions, column, options.day_first)
    digests = transactions.digests
    if not can_merge:
        return transactions
    query = render("sources/sequences/queries:weigh_distinct_sequences", digests=digests.table)
    weights = backend.materialize_query("weights", query)
    if weights.row_count == digests.table.row_count:
        return transactions
    query = render(
        "sources/queries:select_weighted_occurrences",
        occurrences=transactions.occurrences,
        weights=weights,
    )
    occurrences = backend.materialize_query("occurrences", query)
    return replace(transactions, occurrences=occurrences, weights=weights)


def _number_steps(
    backend: Backend, transactions: Transactions, column: Column, day_first: bool | None
) -> Transactions:
    """Replace the `step` of each occurrence, which is still its value in `column`, by its rank."""
    occurrences, order = transactions.occurrences, column
    if is_text := column.kind == "varchar":
        order = _infer_order(backend, occurrences, column, day_first, transactions.relation.is_file)
    value_sql = render(
        "sources/sequences/parse_step", column=replace(column, name="step"), order=order
    )
    if order != column:
        _validate_text(backend, occurrences, value_sql, column.name)
    query = render(
        "sources/sequences/number_steps",
        occurrences=occurrences,
        value_sql=value_sql,
        # A cast to TIMESTAMP would merge two nanoseconds into one step.
        is_sorted_by_value=is_text,
        has_times=order.is_temporal,
    )
    occurrences = backend.materialize_query("occurrences", query)
    digests = Digests.from_occurrences(
        backend, occurrences, weights=transactions.weights, has_steps=True
    )
    return replace(transactions, occurrences=occurrences, digests=digests, order=order)


def _infer_order(
    backend: Backend, occurrences: TempTable, column: Column, day_first: bool | None, is_file: bool
) -> Column:
    """Return the text `column` with the kind as which it sorts."""
    are_numbers, are_times_of_day, has_number_or_date = backend.fetch_row(
        "sources/sequences/describe_text", occurrences=occurrences
    )
    if are_times_of_day:
        return replace(column, kind="time")
    if are_numbers:
        return replace(column, kind="decimal")
    if not (has_number_or_date or is_file):
        return column
    day_first = detect_day_first(backend, occurrences.name, "step", day_first, column.name)
    return replace(column, kind="timestamp", day_first=day_first)


def _validate_text(backend: Backend, occurrences: TempTable, value_sql: str, name: str) -> None:
    invalid_text = backend.fetch_value(
        "sources/sequences/queries:find_invalid_text", occurrences=occurrences, value_sql=value_sql
    )
    if invalid_text is not None:
        raise InputError(
            f"order={name!r} has {invalid_text!r}, so it can't be sorted. Its values must be all "
            "numbers, or all timestamps such as 2024-01-31 14:05:00."
        )
