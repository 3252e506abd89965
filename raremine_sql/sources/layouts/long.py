"""Reads a table with one row per item of a transaction."""

from dataclasses import replace

from raremine_sql.backends import Backend, Feature, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.attributes import AttributeColumns, remove_attribute_columns
from raremine_sql.sources.digests import Digests
from raremine_sql.sources.item_separators import (
    LIST_LITERAL,
    are_list_literals,
    detect_item_separator,
    fetch_sample_texts,
    log_item_separator,
    validate_list_literals,
)
from raremine_sql.sources.labels import (
    Classes,
    LabelColumn,
    materialize_class_variants,
    materialize_members,
)
from raremine_sql.sources.layouts.keys import KeyResolver
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation
from raremine_sql.sources.sequences import get_order_column
from raremine_sql.sources.transactions import Transactions
from raremine_sql.sources.weights import select_weighted_transactions


def read_long(
    backend: Backend,
    run_log: RunLog,
    relation: SourceRelation,
    item: Column,
    label: LabelColumn | None,
    attributes: AttributeColumns,
    options: SourceOptions,
    can_skip_copy: bool,
) -> Transactions:
    """Read the transactions. A file is read twice if its keys have variants.

    With `can_skip_copy`, a table is not materialized, since a refresh reads few of its rows.
    """
    keys = [relation.get_column(name) for name in options.transaction or []]
    is_transformed = label or attributes or options.case == "fold" or options.window
    order = get_order_column(relation, options)
    has_steps = bool(order and options.with_steps)
    is_lazy = can_skip_copy and relation.kind == "table" and not is_transformed

    def render_occurrences(relation: SourceRelation, keys: list[Column]) -> str:
        return render(
            "sources/layouts/long/select_occurrences",
            source=relation.sql,
            keys=keys,
            item=item,
            order=order,
            has_steps=has_steps,
            label=label,
            attributes=attributes,
            normalize_whitespace=relation.is_file,
            missing=options.missing,
        )

    def create_occurrences(query: str, row_count: int = 0) -> TempTable:
        if is_lazy:
            return TempTable.from_query(query, row_count)
        return backend.materialize_query("occurrences", query)

    def group_rows(rows: TempTable) -> Transactions:
        table = rows
        if attributes:
            table = remove_attribute_columns(rows, has_label=bool(label), has_steps=has_steps)
        is_distinct = not (is_lazy or has_steps)
        digests = Digests.from_occurrences(backend, table, detect_duplicates=is_distinct)
        table = digests.remove_duplicates(backend, replace(table, row_count=digests.row_count))
        n = digests.transaction_count
        transactions = Transactions(
            table, n, relation, "long", [item], digests, keys, has_steps=has_steps
        )
        return replace(
            transactions, has_duplicates=is_lazy, attribute_rows=rows if attributes else None
        )

    transactions = group_rows(rows := create_occurrences(render_occurrences(relation, keys)))
    if relation.is_file:
        resolver = KeyResolver(backend, run_log, options)
        resolved = resolver.resolve_keys(relation, keys, transactions.digests.table)
        if resolved != (relation, keys):
            relation, keys = resolved
            transactions = group_rows(rows := create_occurrences(render_occurrences(*resolved)))
    if separator := _detect_item_separator(backend, run_log, transactions, item):
        if separator == LIST_LITERAL:
            validate_list_literals(backend, rows, "item_value", item.name)
        item = replace(item, split_at=separator)
        query = render(
            "sources/layouts/long/split_occurrences",
            rows=rows,
            item=item,
            normalize_whitespace=relation.is_file,
            missing=options.missing,
        )
        transactions = group_rows(create_occurrences(query))
    if count := transactions.digests.keyless_row_count:
        missing = "transaction key" + (f" or no {order.name!r} for order=" if order else "")
        run_log.log_notice(f"Skipped {count:,} row{'s' * (count > 1)} with no {missing}.")
    if label:
        transactions = _select_labelled_transactions(
            backend, run_log, transactions, label, has_copies=bool(attributes.weight)
        )
    elif count:
        table = transactions.occurrences
        query = render("sources/layouts/long/queries:select_keyed_rows", occurrences=table)
        transactions = replace(transactions, occurrences=create_occurrences(query, table.row_count))
    if attributes.weight:
        return select_weighted_transactions(backend, attributes.weight, transactions)
    return transactions


def _select_labelled_transactions(
    backend: Backend,
    run_log: RunLog,
    transactions: Transactions,
    label: LabelColumn,
    *,
    has_copies: bool,
) -> Transactions:
    """Return the transactions that have a label on some row. All their labels must agree."""
    rows = transactions.occurrences
    label_rows = transactions.attribute_rows or rows
    variants = materialize_class_variants(backend, run_log, label, label_rows, has_copies)
    query = render("sources/layouts/long/aggregate_classes", occurrences=rows, variants=variants)
    transaction_classes = backend.materialize_query("transaction_classes", query)
    for key, min_class, max_class in backend.execute_template(
        "sources/layouts/long/queries:find_class_conflict", transaction_classes=transaction_classes
    ):
        raise InputError(
            f"Transaction {key!r} has two labels, {min_class!r} and {max_class!r}. "
            "Give it one, or add the column that distinguishes its rows to transaction=."
        )
    members = materialize_members(backend, run_log, transaction_classes, "tid", transactions.n)
    query = render(
        "sources/layouts/long/queries:select_member_rows", occurrences=rows, members=members
    )
    if transactions.digests.possible_duplicate_count:
        # Rows that differed only in their label text are now duplicates.
        occurrences = transactions.digests.remove_duplicates(backend, TempTable.from_query(query))
    else:
        occurrences = backend.materialize_query("occurrences", query)
    return replace(
        transactions,
        occurrences=occurrences,
        n=members.row_count,
        digests=Digests.from_occurrences(backend, occurrences),
        classes=Classes(backend, label, variants, members),
    )


def _detect_item_separator(
    backend: Backend, run_log: RunLog, transactions: Transactions, item: Column
) -> str | None:
    """Cells are split if each transaction has one row. Outside a file, only lists are."""
    occurrences, is_file = transactions.occurrences, transactions.relation.is_file
    has_single_rows = (
        occurrences.row_count - transactions.digests.keyless_row_count == transactions.n
    )
    can_split = item.is_text and backend.supports_feature(Feature.TEXT_NORMALIZATION)
    if item.has_multiple_items or not (can_split and (is_file or has_single_rows)):
        return None
    texts = fetch_sample_texts(backend, occurrences, "item_value", "hash(tid), item_value")
    if is_file and has_single_rows and not detect_item_separator(texts):
        # A uniform sample misses a separator that only the first transactions contain.
        texts = fetch_sample_texts(backend, occurrences, "item_value", "tid, item_value")
    separator = detect_item_separator(texts)
    if separator and (are_list_literals(texts) or (is_file and has_single_rows)):
        log_item_separator(run_log, item.name, separator)
        return separator
    if is_file and separator not in (None, ",", LIST_LITERAL):
        run_log.log_notice(
            f"Many cells of {item.name!r} contain {separator!r}, and each was read as one item. "
            f"To split them, pass item_separator={separator!r}."
        )
    return None
