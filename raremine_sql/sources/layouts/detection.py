"""Selects the layout of a source from its options and column types."""

from dataclasses import replace

from raremine_sql.backends import Backend
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.attributes import AttributeColumns
from raremine_sql.sources.labels import LabelColumn
from raremine_sql.sources.layouts.baskets import read_baskets
from raremine_sql.sources.layouts.long import read_long
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.read_hints import ReadHints
from raremine_sql.sources.relation import SPARSE_KIND, SourceRelation
from raremine_sql.sources.transactions import Transactions
lazy from raremine_sql.sources.layouts.wide import read_wide


def read_layout(
    backend: Backend,
    run_log: RunLog,
    relation: SourceRelation,
    attributes: AttributeColumns,
    options: SourceOptions,
    hints: ReadHints,
) -> Transactions:
    """Read `relation` in the layout that `options` specifies or implies."""
    label = LabelColumn.from_options(relation, options)
    columns = relation.select_item_columns(options)
    if not columns:
        raise InputError(
            f"The {relation.description} has no column to mine besides label=, time=, "
            "stratify=, weight= and group_by=. Add columns that describe each row."
        )
    list_columns = [column for column in columns if column.is_list]
    is_sparse = relation.kind == SPARSE_KIND
    is_basket_column = len(columns) == 1 and (
        is_sparse or options.has_list_layout or (list_columns and not options.layout)
    )
    if options.item or is_basket_column:
        item = relation.get_column(options.item) if options.item else columns[0]
        item = replace(item, split_at=options.item_separator)
        if options.transaction:
            return read_long(
                backend, run_log, relation, item, label, attributes, options, hints.can_skip_copy
            )
        baskets = read_baskets(backend, run_log, relation, item, label, attributes, options, hints)
        return (
            replace(baskets, layout="onehot")
            if is_sparse and relation.combined_columns
            else baskets
        )
    if list_columns:
        name = list_columns[0].name
        raise InputError(
            f"Column {name!r} contains lists. Pass item={name!r} to mine them as baskets, "
            "or exclude it with columns=."
        )
    if options.item_separator:
        raise InputError(
            f"item_separator={options.item_separator!r} needs item=, the column to split."
        )
    return read_wide(
        backend, run_log, relation, columns, label, attributes, options, hints.can_merge_rows
    )
