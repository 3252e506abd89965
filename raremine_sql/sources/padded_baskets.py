"""Combines the columns of a table whose rows are padded baskets into one list column."""

from dataclasses import replace

from raremine_sql.backends import Backend, Feature, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.column_names import is_identifier_name, is_key_name
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import PADDED_COLUMN_NAME, Column, SourceRelation
from raremine_sql.sources.row_order import create_ordered_table


def combine_basket_columns(
    backend: Backend, run_log: RunLog, relation: SourceRelation, options: SourceOptions
) -> SourceRelation:
    """Return `relation` unchanged, unless `layout="baskets"` applies to several plain columns."""
    if not options.has_list_layout or options.item:
        return relation
    excluded_names = {name.casefold() for name in options.identifier_columns or []}
    columns = [
        c for c in relation.select_item_columns(options) if c.name.casefold() not in excluded_names
    ]
    if len(columns) < 2 or any(column.is_list for column in columns):
        return relation
    backend.require_feature(Feature.TEXT_NORMALIZATION, 'layout="baskets" without a list column')
    name = columns[0].name
    if not options.columns and len(columns) > 2 and (is_identifier_name(name) or is_key_name(name)):
        run_log.log_notice(f"Excluded {name!r} as an identifier. columns= overrides this.")
        columns = columns[1:]
    if len({(column.is_text, column.is_number) for column in columns}) > 1:
        copy = create_ordered_table(backend, "source", TempTable(relation.sql, 0).query)
        relation = replace(relation, sql=copy.name, is_persistent=False)
        columns = _exclude_empty_columns(backend, relation, columns)
    other_columns = [column for column in relation.columns if column not in columns]
    sql = render(
        "sources/padded_baskets/queries:combine_columns",
        source=relation.sql,
        columns=columns,
        name=PADDED_COLUMN_NAME,
        other_columns=other_columns,
    )
    combined = SourceRelation.from_sql(backend, sql, relation.kind, relation.name)
    names = [column.name for column in columns]
    return replace(
        relation, sql=sql, columns=[*other_columns, combined.columns[-1]], combined_columns=names
    )


def _exclude_empty_columns(
    backend: Backend, relation: SourceRelation, columns: list[Column]
) -> list[Column]:
    """A column of padding alone may have any type. The others must agree."""
    counts = backend.fetch_row(
        "sources/padded_baskets/queries:count_values", source=relation.sql, columns=columns
    )
    first, *others = [c for c, count in zip(columns, counts, strict=True) if count] or columns[:1]
    for column in others:
        if (column.is_text, column.is_number) != (first.is_text, first.is_number):
            raise InputError(
                f'With layout="baskets" each cell is an item, but {first.name!r} has the type '
                f"{first.kind} and {column.name!r} has {column.kind}. Name the columns that "
                "contain items with columns=."
            )
    return [first, *others]
