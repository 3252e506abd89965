"""Reads a column whose cells are lists of items, or delimited text such as `milk; bread`."""

from dataclasses import replace

from raremine_sql.backends import Backend, Feature, render
from raremine_sql.defaults import Layout
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.attributes import AttributeColumns
from raremine_sql.sources.item_separators import (
    LIST_LITERAL,
    detect_item_separator,
    fetch_sample_texts,
    log_item_separator,
    validate_list_literals,
)
from raremine_sql.sources.labels import LabelColumn
from raremine_sql.sources.layouts.cell_table import CellTable
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.read_hints import ReadHints
from raremine_sql.sources.relation import Column, SourceRelation
from raremine_sql.sources.transactions import Transactions


def read_baskets(
    backend: Backend,
    run_log: RunLog,
    relation: SourceRelation,
    item: Column,
    label: LabelColumn | None,
    attributes: AttributeColumns,
    options: SourceOptions,
    hints: ReadHints,
) -> Transactions:
    if not (item.is_list or backend.supports_feature(Feature.TEXT_NORMALIZATION)):
        raise InputError(f"Column {item.name!r} is not a list column. Add transaction=.")
    is_sequential = options.layout == "sequences" or bool(relation.file_format.get("has_steps"))
    has_steps = is_sequential and options.with_steps
    # Equal values of other types, such as 0.0 and -0.0, can be different items.
    is_comparable = item.is_list and (item.is_text or item.is_integer)
    can_merge = hints.can_merge_rows and hints.can_skip_keys and not (label or attributes)
    is_merged = has_steps and is_comparable and can_merge
    query = render(
        "sources/layouts/baskets/queries:select_cells",
        source=relation.sql,
        column_name=item.name,
        label=label,
        attributes=attributes,
    )
    if is_merged:
        query = render("sources/layouts/baskets/queries:merge_cells", cells_sql=query, item=item)
    cells = CellTable.from_query(
        backend, run_log, query, label, attributes.weight, is_merged=is_merged
    )
    if not item.is_list:
        item = _resolve_item_separator(run_log, cells, item)
    if is_nested := is_sequential and item.kind in ("list", "array"):
        query = render("sources/layouts/baskets/queries:flatten_cells", cells=cells.rows)
        item = Column.from_type(item.name, backend.get_column_types(query)["cell"])
    query = render(
        "sources/layouts/baskets/select_occurrences",
        cells=cells.rows,
        item=item,
        has_steps=has_steps,
        is_nested=is_nested,
        skips_blanks=relation.is_text_file,
        normalize_whitespace=relation.is_file,
        missing=options.missing,
    )
    occurrences = backend.materialize_query("occurrences", query)
    layout: Layout = "sequences" if is_sequential else "baskets"
    return cells.materialize_transactions(occurrences, relation, layout, [item], has_steps)


def _resolve_item_separator(run_log: RunLog, cells: CellTable, item: Column) -> Column:
    """A list literal is parsed even if `item_separator=` names the comma in it."""
    separator = item.split_at
    if item.is_text and separator in (None, ","):
        detected = detect_item_separator(
            fetch_sample_texts(cells.backend, cells.rows, "cell", "rowid")
        )
        if detected and (detected == LIST_LITERAL or not separator):
            log_item_separator(run_log, item.name, separator := detected)
    if not separator:
        raise InputError(
            f"Column {item.name!r} has one item per row, not lists. Add transaction=, the "
            "column that groups the rows, or the item_separator= of its cells."
        )
    if separator == LIST_LITERAL:
        validate_list_literals(cells.backend, cells.rows, "cell", item.name)
    return replace(item, split_at=separator)
