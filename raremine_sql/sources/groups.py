"""The groups that the columns `group_by` assign to transactions."""

from dataclasses import replace

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.layouts.keys import KeyResolver
from raremine_sql.sources.normalization import CASE_SUGGESTION
from raremine_sql.sources.options import SourceOptions, is_case_folded
from raremine_sql.sources.relation import Column
from raremine_sql.sources.transactions import Groups, Transactions


def assign_groups(
    backend: Backend,
    run_log: RunLog,
    transactions: Transactions,
    columns: list[Column],
    options: SourceOptions,
) -> Transactions:
    """Add `groups`, and include them in the fingerprint. NULL is a value like any other."""
    relation, weights = transactions.relation, transactions.weights
    query = render(
        "sources/groups/queries:select_values",
        rows=transactions.attribute_rows or transactions.cells,
        is_long=bool(transactions.attribute_rows),
        column_count=len(columns),
        selected_tids=transactions.selected_tids,
    )
    values = backend.materialize_query("group_values", query)
    is_folded = is_case_folded(options.case, relation.is_file)
    for number, column in enumerate(columns, 1):
        if column.is_text and relation.is_file:
            column = _resolve_dates(KeyResolver(backend, run_log, options), values, number, column)
        if column.is_text and (is_folded or column.day_first is not None):
            values = _merge_variants(backend, run_log, values, weights, number, column, options)
        if column.is_text and relation.is_text_file:
            values = _cast_integers(backend, values, number)
    if transactions.attribute_rows:
        _validate_single_group(backend, values, columns)
    query = render(
        "sources/groups/queries:number_groups",
        values=values,
        weights=weights,
        column_count=len(columns),
    )
    table = backend.materialize_query("groups", query)
    query = render(
        "sources/groups/queries:select_members",
        values=values,
        groups=table,
        column_count=len(columns),
    )
    members = backend.materialize_query("group_members", query)
    min_size, max_size, fingerprint = backend.fetch_row(
        "sources/groups/summarize_groups",
        groups=table,
        members=members,
        digests=transactions.digests.table,
        column_count=len(columns),
    )
    # A refresh keeps the result's column names, even if a file's header changes its letter case.
    if names := (options.recorded_source or {}).get("group_by"):
        columns = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    return replace(
        transactions,
        groups=Groups(columns, table, members, min_size, max_size, is_folded),
        digests=replace(transactions.digests, fingerprint=fingerprint),
    )


def _resolve_dates(resolver: KeyResolver, values: TempTable, number: int, column: Column) -> Column:
    """Set `day_first` if one date has two formats in the column `number` of `values`."""
    query = render("sources/groups/queries:select_texts", values=values, number=number)
    texts = TempTable.from_query(query)
    return resolver.resolve_date_key(column, texts) if resolver.has_dates(texts) else column


def _merge_variants(
    backend: Backend,
    run_log: RunLog,
    values: TempTable,
    weights: TempTable | None,
    number: int,
    column: Column,
    options: SourceOptions,
) -> TempTable:
    """Replace each variant in the column `number` of `values` by the most frequent one."""
    query = render(
        "sources/groups/find_variants",
        values=values,
        weights=weights,
        number=number,
        day_first=column.day_first,
    )
    variants = backend.materialize_query("group_variants", query)
    if not variants.row_count:
        return values
    if column.day_first is None:
        variant, canonical = backend.fetch_row(
            "sources/groups/queries:get_example", variants=variants
        )
        description = f"{variant!r} and {canonical!r} in {column.name!r}"
        if options.case is None and len(variant) == 1 and variant.isalpha():
            raise InputError(f"{description} could be two groups or one. {CASE_SUGGESTION}")
        run_log.log_notice(f'Merged groups such as {description}. case="keep" keeps them separate.')
    query = render(
        "sources/groups/queries:merge_variants", values=values, variants=variants, number=number
    )
    return backend.materialize_query("group_values", query)


def _cast_integers(backend: Backend, values: TempTable, number: int) -> TempTable:
    """Like its items, a text file's groups are integers if all are."""
    query = render("sources/groups/queries:select_column", values=values, number=number)
    if not backend.fetch_value(
        "sources/normalization/queries:has_only_integers", occurrences=TempTable.from_query(query)
    ):
        return values
    query = render("sources/groups/queries:cast_to_integers", values=values, number=number)
    return TempTable.from_query(query, values.row_count)


def _validate_single_group(backend: Backend, values: TempTable, columns: list[Column]) -> None:
    for key, first_values, second_values in backend.execute_template(
        "sources/groups/queries:find_conflict", values=values, column_count=len(columns)
    ):
        for column, *pair in zip(columns, first_values, second_values, strict=True):
            first, second = ("NULL" if value is None else repr(value) for value in pair)
            if first != second:
                raise InputError(
                    f"Transaction {key!r} has two values of group_by={column.name!r}, {first} and "
                    f"{second}. Give it one value, or add that column to transaction=."
                )
