"""Writes itemsets and rules in SPMF's text format."""

from pathlib import Path

from raremine_sql.backends import Backend, render
from raremine_sql.errors import InputError
from raremine_sql.result_kinds import ResultKind


def write_spmf(backend: Backend, query: str, kind: ResultKind, path: Path) -> None:
    """If an item conflicts with the syntax, number all items and list their names in a header."""
    column_types = backend.get_column_types(query)
    if "spmf_export" not in kind.operations or any("negated" in name for name in column_types):
        raise InputError(
            "SPMF's format (.txt) supports only itemsets, sequences and rules with no negation. "
            "Write .csv or .jsonl."
        )
    item_columns = kind.item_columns[::2]
    query = render(
        "reporting/export/spmf/queries:convert_items",
        query=query,
        item_columns=item_columns,
        column_types=column_types,
    )
    items_sql = render(
        "reporting/export/spmf/queries:number_items", query=query, item_columns=item_columns
    )
    items = backend.materialize_query("numbered_items", items_sql)
    is_numbered, multiline_item = backend.fetch_row(
        "reporting/export/spmf/queries:find_special_items",
        items=items,
        is_sequential=kind.is_sequential,
    )
    if multiline_item is not None:
        raise InputError(
            f"The item {multiline_item!r} contains a line break, which SPMF's format (.txt) "
            "does not support. Write .csv."
        )
    query = render(
        "reporting/export/spmf/format_lines",
        query=query,
        item_columns=item_columns,
        items=items,
        is_numbered=is_numbered,
        is_sequential=kind.is_sequential,
    )
    backend.execute_template("reporting/export/copy_to_file", query=query, path=path, suffix=".txt")
