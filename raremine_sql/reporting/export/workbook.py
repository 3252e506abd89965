"""Writes rows to an xlsx workbook: XlsxWriter builds an empty one, and the database its rows."""

import re
import shutil
from collections.abc import Container, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

lazy from xlsxwriter import Workbook
lazy from xlsxwriter.utility import xl_col_to_name

from raremine_sql.backends import Backend, render
from raremine_sql.errors import InputError
from raremine_sql.sources.row_order import create_ordered_table

# Excel's limits.
_MAX_ROW_COUNT, _MAX_COLUMN_COUNT, _MAX_CELL_LENGTH = 1_048_575, 16_384, 32_767
_HEADER_STYLE = {"bold": True}
_DATE_FORMATS = ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd hh:mm:ss.000")
_SHEET_PATH = "xl/worksheets/sheet1.xml"


def write_workbook(
    backend: Backend,
    query: str,
    columns: Mapping[str, str],
    key_columns: Container[str],
    path: Path,
) -> None:
    """Write a query of text, numbers and booleans. `columns` has their original type ids.

    A value that a cell cannot store exactly is text. Only non-key doubles are rounded.
    """
    rows = create_ordered_table(backend, "cells", query)
    max_lengths = backend.fetch_value(
        "reporting/export/workbook/measure_columns", rows=rows, columns=columns
    )
    _validate_size(rows.row_count, _MAX_ROW_COUNT, "rows")
    _validate_size(len(columns), _MAX_COLUMN_COUNT, "columns")
    _validate_size(max(max_lengths), _MAX_CELL_LENGTH, "characters in a cell")
    lengths = [max(length, len(name)) for name, length in zip(columns, max_lengths, strict=True)]
    empty_workbook, (header_style, *date_styles) = _build_empty_workbook(lengths, rows.row_count)
    query = render(
        "reporting/export/workbook/format_rows",
        rows=rows,
        columns=columns,
        key_columns=key_columns,
        header_style=header_style,
        date_styles=date_styles,
    )
    rows_path = backend.create_temp_path()
    backend.execute_template(
        "reporting/export/copy_to_file", query=query, path=rows_path, suffix=".txt"
    )
    dimension = f"A1:{xl_col_to_name(len(columns) - 1)}{rows.row_count + 1}"
    _insert_rows(empty_workbook, rows_path, dimension, path)


def _build_empty_workbook(lengths: list[int], row_count: int) -> tuple[BytesIO, list[int]]:
    """Return a workbook with columns for text of `lengths`, and the indexes of its styles."""
    with Workbook(file := BytesIO(), {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("raremine")
        properties = [_HEADER_STYLE, *({"num_format": text} for text in _DATE_FORMATS)]
        styles = list(map(workbook.add_format, properties))
        # Only a style that a cell uses is saved. These cells are replaced with the rows.
        for index, style in enumerate(styles):
            sheet.write_blank(index, 0, None, style)
        for index, length in enumerate(lengths):
            sheet.set_column(index, index, min(length + 4, 60))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row_count, len(lengths) - 1)
    return file, [style.xf_index for style in styles]


def _insert_rows(empty_workbook: BytesIO, rows_path: Path, dimension: str, path: Path) -> None:
    with (
        ZipFile(empty_workbook) as source,
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            if name != _SHEET_PATH:
                target.writestr(name, source.read(name))
        start, end = re.split(
            "(?<=<sheetData>).*(?=</sheetData>)", source.read(_SHEET_PATH).decode()
        )
        start = re.sub('(?<=<dimension ref=")[^"]*', dimension, start)
        # Not every reader supports ZIP64, so only a sheet that needs the format gets it.
        is_large = rows_path.stat().st_size > ZIP64_LIMIT // 2
        with (
            target.open(_SHEET_PATH, "w", force_zip64=is_large) as sheet,
            rows_path.open("rb") as rows,
        ):
            sheet.write(start.encode())
            shutil.copyfileobj(rows, sheet)
            sheet.write(end.encode())


def _validate_size(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(
            f"An .xlsx sheet allows at most {limit:,} {unit}, got {count:,}. "
            "Write .csv or .parquet."
        )
