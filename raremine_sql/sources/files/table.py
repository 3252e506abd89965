"""Reads a delimited file as a table, without its preamble and footer."""

import re
from itertools import zip_longest

from raremine_sql.backends import render
from raremine_sql.errors import InputError
from raremine_sql.sources.files.delimited import DelimitedFile
from raremine_sql.sources.files.input_file import FileQuery
from raremine_sql.sources.files.sample import MAX_PREAMBLE_ROWS, FileSample, Row, read_tail
from raremine_sql.sources.relation import validate_column_count

_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|suma)\W*")


def open_table(file: DelimitedFile) -> FileQuery:
    first_row = file.first_row if file.has_header else _find_first_data_row(file)
    body = file.body if first_row is file.first_row else file.sample.slice_after(first_row)
    preamble = [row.text for row in file.sample.rows if row.index < first_row.index]
    file.log_skipped_lines(preamble, "above the table")
    width = body.width if file.has_header and body.rows else len(first_row.cells)
    validate_column_count(width)
    names = [f"column{index:0{len(str(width - 1))}}" for index in range(width)]
    skipped_line_count, excluded_rows = first_row.index, _find_footer(file, body, width)
    if file.has_header:
        _validate_header(first_row, body, width)
        names = [name or default for name, default in zip_longest(first_row.cells[:width], names)]
        skipped_line_count = (_find_units_row(file, body) or first_row).index + 1
        excluded_rows = [first_row, *excluded_rows]
    elif file.options.header is None:
        file.run_log.log_notice(
            f"The first line resembles data, so the columns are named {names[0]} to {names[-1]}. "
            "If it is a header, pass header=True."
        )
    query = render(
        "sources/files/table/read_table",
        path=file.path,
        separator=file.separator,
        skipped_line_count=skipped_line_count,
        names=names,
        excluded_rows=[row.cells for row in excluded_rows],
    )
    return FileQuery(query, {"header": file.has_header, "first_line": skipped_line_count + 1})


def _find_first_data_row(file: DelimitedFile) -> Row:
    """Without a header, a row of the table's width is a preamble row only if it has one value."""
    rows = [row for row in file.sample.rows if len(row.cells) == file.sample.width]
    data_rows = (row for row in rows if len(row.values) > 1 or row.index >= file.first_row.index)
    return next(data_rows, rows[0])


def _validate_header(header: Row, body: FileSample, width: int) -> None:
    unnamed_cells = [cell for row in body.rows[:1] for cell in row.cells[len(header.cells) :]]
    if any(header.cells[width:]) or any(unnamed_cells):
        raise InputError(
            f"Its line {header.index + 1} has {len(header.values)} column names, but most lines "
            f"have {width} cells. Correct the header, or check the separator=."
        )


def _find_units_row(file: DelimitedFile, body: FileSample) -> Row | None:
    """Return the row after the header if it has no digits, and values only in numeric columns."""
    for row in body.rows[:1]:
        indexes = {index for index, cell in enumerate(row.cells) if cell}
        is_unique_text = not re.search(r"\d", row.text) and not body.compute_repeat_ratio(row)
        if is_unique_text and indexes <= body.slice_after(row).numeric_column_indexes:
            file.log_skipped_lines([row.text], "of units below the header")
            return row
    return None


def _find_footer(file: DelimitedFile, body: FileSample, width: int) -> list[Row]:
    """Return a last row of totals, and any footnotes that follow an empty row."""

    def is_unique(row: Row) -> bool:
        is_sampled = any(other.cells == row.cells for other in body.rows[-MAX_PREAMBLE_ROWS:])
        return body.value_counts[row.values[0].casefold()] <= is_sampled

    tail = FileSample.from_text(read_tail(file.path), file.separator)
    *earlier_blocks, last_block = tail.blocks or [tail]
    is_separated = earlier_blocks and width > 1 and len(body.rows) > 2 * len(last_block.rows)
    are_footnotes = all(row.values == row.cells[:1] and is_unique(row) for row in last_block.rows)
    footnotes = last_block.rows if is_separated and are_footnotes else []
    rows = tail.rows[: len(tail.rows) - len(footnotes)]
    totals = [row for row in rows[-1:] if _TOTAL.fullmatch(row.values[0]) and is_unique(row)]
    file.log_skipped_lines([row.text for row in totals], "of totals below the table")
    file.log_skipped_lines([row.text for row in footnotes], "below the table")
    return totals + footnotes
