"""Sorts a result's rows, and writes them in the format that the path's suffix names."""

from collections.abc import Container
from pathlib import Path

from raremine_sql.backends import Backend, QualifiedName, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.reporting.export.output_file import open_output_path
from raremine_sql.reporting.export.spmf import write_spmf
from raremine_sql.reporting.export.workbook import write_workbook
from raremine_sql.result_kinds import BASIS, ITEM_COLUMNS, OUTLIERS, get_result_kind, has_ranked_ids
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.group_columns import get_group_columns

ROW_FORMATS = (".csv", ".parquet", ".jsonl", ".xlsx")
RESULT_FORMATS = (*ROW_FORMATS, ".txt")


def get_table_columns(backend: Backend, name: QualifiedName | TempTable) -> dict[str, str]:
    """Map each column of the table `name` to its type id."""
    return backend.get_column_kinds(render("backends/queries:select_all", source=name))


def is_ordered_by_surprise(record: RunRecord) -> bool:
    """A result that has the column is sorted by it, unless `by` ranks it otherwise."""
    options = record["options"]
    has_column = record["task"] == "find_surprises" or "surprise" in options.get("measures", ())
    return has_column and options.get("by", "surprise") == "surprise"


def render_ordered_query(
    backend: Backend, name: QualifiedName | TempTable, record: RunRecord, with_id: bool = False
) -> str:
    """Return a query of the result's rows in a deterministic order."""
    kind = get_result_kind(record)
    return render(
        "reporting/export/formats/sort_rows",
        result=name,
        columns=get_table_columns(backend, name),
        sort_columns=["surprise"] if is_ordered_by_surprise(record) else kind.sort_columns,
        has_ranked_ids=has_ranked_ids(record),
        group_columns=get_group_columns(record),
        is_basis=kind is BASIS,
        with_id=with_id or kind.has_ranked_ids,
    )


def fetch_listed_items(backend: Backend, name: QualifiedName) -> list[str]:
    """Return the names of the distinct items in the patterns of the result `name`."""
    item_names: list[str] = backend.fetch_value(
        "reporting/export/formats/list_items",
        result=name,
        columns=get_table_columns(backend, name),
        item_columns=(*ITEM_COLUMNS, "patterns"),
    )
    return item_names


def write_result(
    backend: Backend, name: QualifiedName, record: RunRecord, path: Path, replace: bool
) -> None:
    with open_output_path(path, replace, RESULT_FORMATS) as staging_path:
        kind, query = get_result_kind(record), render_ordered_query(backend, name, record)
        if (suffix := path.suffix.lower()) == ".txt":
            if get_group_columns(record):
                raise InputError(
                    "SPMF's format (.txt) has no group_by= columns. Write .csv or .jsonl."
                )
            write_spmf(backend, query, kind, staging_path)
        else:
            keys = backend.get_column_types(query).keys() - {"score"} if kind is OUTLIERS else ()
            _write_query(backend, query, suffix, staging_path, keys)


def write_rows(backend: Backend, query: str, path: Path, replace: bool = False) -> None:
    with open_output_path(path, replace, ROW_FORMATS) as staging_path:
        _write_query(backend, query, path.suffix.lower(), staging_path)


def _write_query(
    backend: Backend, query: str, suffix: str, path: Path, key_columns: Container[str] = ()
) -> None:
    column_types = backend.get_column_types(query)
    hugeint_columns = [name for name in column_types if "HUGEINT" in str(column_types[name])]
    overflow_columns = []
    if suffix == ".parquet" and hugeint_columns:
        overflow_columns = backend.fetch_value(
            "reporting/export/formats/find_decimal_overflows", query=query, columns=hugeint_columns
        )
    formatted_sql = render(
        "reporting/export/formats/format_values",
        query=query,
        column_types=column_types,
        suffix=suffix,
        key_columns=key_columns,
        overflow_columns=overflow_columns,
    )
    if suffix == ".xlsx":
        write_workbook(backend, formatted_sql, backend.get_column_kinds(query), key_columns, path)
    else:
        backend.execute_template(
            "reporting/export/copy_to_file", query=formatted_sql, path=path, suffix=suffix
        )
