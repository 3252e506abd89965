"""Converts a sheet of an xlsx workbook to CSV, so that the same layout detection applies."""

import csv
import io
import re
import zipfile
from datetime import timedelta
from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from raremine_sql.errors import InputError
from raremine_sql.sources.files.decoding import PathFactory
from raremine_sql.validation import suggest_names

# calamine loads a sheet as a dense grid, from its first cell to its last.
_MAX_CELL_COUNT = 50_000_000
_MAX_UNCOMPRESSED_BYTES = 10**9

_CSV_SUGGESTION = "Save the sheet that you need as CSV, which has no such limit."


def convert_sheet_to_csv(
    path: Path, create_path: PathFactory, sheet_option: str | int | None
) -> tuple[Path, str]:
    """Return the CSV path and the name of the selected sheet, or of the only non-empty one."""
    try:
        _validate_size(path)
        content = io.BytesIO(path.read_bytes())
        workbook = CalamineWorkbook.from_filelike(content)
        sheet = _select_sheet(workbook, sheet_option)
    except (zipfile.BadZipFile, CalamineError) as error:
        raise InputError(
            "It is a zip file, but not a valid xlsx workbook. Extract it, or save it again."
        ) from error
    if not sheet.height:
        raise InputError(f"Its sheet {sheet.name!r} is empty. Choose another with sheet=.")
    with (csv_path := create_path()).open("w", encoding="utf-8", newline="") as output:
        rows = (map(_format_cell, row) for row in sheet.iter_rows())
        csv.writer(output, lineterminator="\n").writerows(rows)
    return csv_path, sheet.name


def _format_cell(value: object) -> object:
    """Format a number to Excel's 15 significant digits, and a duration in hours.

    >>> list(map(_format_cell, [5.0, 1e-10, 0.1 + 0.2, True, timedelta(hours=30, seconds=1.5)]))
    [5, '1e-10', '0.3', 'true', '30:00:01.500000']
    """
    match value:
        case float():
            return int(value) if value.is_integer() and abs(value) < 1e20 else f"{value:.15g}"
        case bool():
            return str(value).lower()
        case timedelta():
            hours, remainder = divmod(abs(value), timedelta(hours=1))
            return f"{'-' * (value.days < 0)}{hours:02}{str(remainder).removeprefix('0')}"
    return value


def _select_sheet(workbook: CalamineWorkbook, sheet_option: str | int | None) -> CalamineSheet:
    names = workbook.sheet_names
    load_sheet = partial(workbook.get_sheet_by_name, load_merged_cells=False)
    if sheet_option is None:
        visible = (
            s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible
        )
        candidates = (sheet for sheet in map(load_sheet, visible) if sheet.height)
        if (first_sheet := next(candidates, None)) and next(candidates, None):
            raise InputError(
                f"It has the sheets {', '.join(map(repr, names))}. Choose one with sheet=."
            )
        return first_sheet or load_sheet(names[0])
    choices = {str(number): name for number, name in enumerate(names, 1)}
    if isinstance(sheet_option, str):
        choices |= {name.strip().casefold(): name for name in names}
    if name := choices.get(str(sheet_option).strip().casefold()):
        return load_sheet(name)
    suggestion = suggest_names(str(sheet_option), names, "sheets")
    raise InputError(f"It has no sheet {sheet_option!r}. {suggestion}")


def _validate_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNCOMPRESSED_BYTES:
            raise InputError(
                f"It decompresses to over {_MAX_UNCOMPRESSED_BYTES // 10**9} GB, which is the "
                f"limit. {_CSV_SUGGESTION}"
            )
        for name in archive.namelist():
            if "worksheets/" in name and _compute_grid_size(archive, name) > _MAX_CELL_COUNT:
                raise InputError(
                    f"A sheet spans over {_MAX_CELL_COUNT:,} cells, which is the limit. Clear any "
                    f"cell that is far outside the table. {_CSV_SUGGESTION}"
                )


def _compute_grid_size(archive: zipfile.ZipFile, name: str) -> int:
    """Return an upper bound from the cell references, since the declared size may be stale."""
    row_count, column_count = 0, 26
    with archive.open(name) as sheet:
        overlap = b""
        while chunk := sheet.read(2**20):
            block, overlap = overlap + chunk, chunk[-32:]
            row_count = max(row_count, *map(int, re.findall(rb'row r="(\d+)"', block)), 0)
            for letters in set(re.findall(rb' r="([A-Z]{2,3})\d', block)):
                number = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
                column_count = max(column_count, number)
    return row_count * column_count
