"""Weighs the evidence that a delimited file contains baskets, and that it contains a table.

A layout is selected only if there is evidence for it, and none for the other.
"""

import re
from typing import Literal

from raremine_sql.errors import InputError
from raremine_sql.sources.files.basket_lines import BasketLines
from raremine_sql.sources.files.delimited import DelimitedFile
from raremine_sql.sources.files.line_labels import is_numbering
from raremine_sql.sources.files.sample import FileSample
from raremine_sql.sources.item_separators import LIST_LITERAL, are_list_literals
from raremine_sql.sources.options import LIST_LAYOUTS

# With this many rows, baskets would put some value into every column.
_MIN_CONCLUSIVE_ROW_COUNT = 20


def detect_layout(file: DelimitedFile) -> Literal["baskets", "table"]:
    options = file.options
    if options.is_table or options.layout:
        return "table" if options.is_table else "baskets"
    if _is_declared_baskets(file):
        return "baskets"
    is_baskets = _has_variable_length(file)
    is_table = _has_full_header(file) if is_baskets else _has_table_columns(file)
    if is_baskets != is_table:
        return "baskets" if is_baskets else "table"
    if recorded := options.recorded_source:
        return "baskets" if recorded["layout"] in LIST_LAYOUTS else "table"
    raise _build_ambiguity_error(file, has_both=is_baskets)


def _is_declared_baskets(file: DelimitedFile) -> bool:
    """Whether an option, the suffix, or a cell before the items shows that lines are baskets."""
    is_one_cell, item_separator = file.sample.max_value_count == 1, file.options.item_separator
    if ".basket" in file.suffixes or item_separator == file.separator:
        return True
    if is_one_cell:
        return bool(item_separator) or are_list_literals(file.sample.value_counts)
    first_cell = file.sample.rows[len(file.sample.rows) // 2].cells[0]
    return any(map(str.isdecimal, first_cell)) and _has_labelled_baskets(
        BasketLines.from_file(file)
    )


def _has_labelled_baskets(lines: BasketLines) -> bool:
    """Whether values that change their column follow a size, or a row number with no heading."""
    baskets, header = lines.split_baskets, lines.header
    has_row_numbers = lines.has_ids
    if header and not lines.has_sizes:
        # R and pandas write one name for all items, or number the columns.
        names = header.cells[1:]
        is_generated = len(header.values) < baskets.max_value_count or is_numbering(names, [])
        has_row_numbers = has_row_numbers and not header.cells[0] and is_generated
    if not (lines.has_sizes or has_row_numbers) or lines.item_separator == LIST_LITERAL:
        return False
    if len({len(row.values) for row in baskets.rows}) == 1:
        return _is_one_vocabulary(baskets)
    is_aligned = not baskets.has_gaps and not baskets.has_mixed_types
    return is_aligned and baskets.has_shared_values and baskets.duplicate_ratio <= 0.5


def _has_variable_length(file: DelimitedFile) -> bool:
    """Whether the lines vary in their number of cells, or in the empty cells that pad them."""
    if file.sample.max_value_count == 1:
        return False
    if _is_ragged(file):
        return True
    data = file.body if file.has_header else file.sample.slice_from(file.first_row)
    is_onehot = file.has_header and data.value_counts.keys() <= {"0", "1", "true", "false"}
    is_padded = data.is_padded and not (data.duplicate_ratio > 0.5 or is_onehot)
    has_columns = file.has_header or data.drop_columns(1).has_mixed_types
    return is_padded and (file.body.has_shared_values or not has_columns)


def _is_ragged(file: DelimitedFile) -> bool:
    table, rows = file.sample.slice_from(file.first_row), file.body.rows
    irregular_count = sum(len(row.cells) != table.width for row in rows)
    is_tiny = len(rows) < 2 and not file.sample.is_fixed_width
    return is_tiny or irregular_count > len(table.rows) / 10


def _has_full_header(file: DelimitedFile) -> bool:
    """Whether lines of variable length could be the rows of a table with missing values."""
    sample, first_row, body = file.sample, file.first_row, file.body
    # The heading of row numbers may be empty.
    is_full = len(first_row.values) + (not first_row.cells[0]) >= sample.max_value_count
    is_header = is_full and not sample.compute_repeat_ratio(first_row) and len(body.rows) >= 10
    # A ragged table keeps each value in its column. In a padded file, shared values were the
    # evidence for baskets.
    return is_header and file.options.header is None and _is_ragged(file) != body.has_shared_values


def _has_table_columns(file: DelimitedFile) -> bool:
    """Whether lines of one length have a header, columns of different types, or duplicates."""
    if file.sample.max_value_count == 1:
        return False
    table = file.sample.slice_from(file.first_row)
    if file.options.header is not None or table.has_mixed_types or table.duplicate_ratio > 0.5:
        return True
    return file.has_header and not _may_be_first_basket(file)


def _may_be_first_basket(file: DelimitedFile) -> bool:
    """Whether the first line could be a basket of rare items, above baskets of its length."""
    names, table = file.first_row.values, file.sample.slice_from(file.first_row)
    if not _is_one_vocabulary(table):
        return False
    # Pairs such as origin and destination are far more common than baskets of two rare items.
    if len(names) == 2 and len(table.rows) >= _MIN_CONCLUSIVE_ROW_COUNT:
        return bool(table.compute_repeat_ratio(file.first_row))
    value_forms = {_describe_form(value) for row in file.body.rows for value in row.values}
    has_own_form = 2 * sum(_describe_form(name) not in value_forms for name in names) >= len(names)
    words = [set(re.findall(r"[^\W\d_]+", name.casefold())) for name in names]
    return not (has_own_form or set.intersection(*words))


def _is_one_vocabulary(sample: FileSample) -> bool:
    """Whether the columns draw on the same values, and a row seldom has one twice."""
    if sample.has_mixed_types or sample.duplicate_ratio >= 0.1 or not sample.has_shared_values:
        return False
    column_count = len(set().union(*sample.shared_values.values()))
    is_conclusive = len(sample.rows) >= _MIN_CONCLUSIVE_ROW_COUNT
    return column_count > (0.75 if is_conclusive else 0.4) * sample.max_value_count


def _describe_form(text: str) -> tuple[bool, ...]:
    has_digit = any(map(str.isdecimal, text))
    return text.isupper(), text.islower(), "_" in text, has_digit, text.isdecimal()


def _build_ambiguity_error(file: DelimitedFile, has_both: bool) -> InputError:
    basket_options, table_options = 'layout="baskets"', 'layout="wide"'
    width = file.sample.slice_from(file.first_row).width
    irregular_rows = [row for row in file.body.rows if len(row.cells) != width]
    first_line = repr(file.first_row.text[:60])
    suggestion = f"Add header=True if {first_line} is a header, and header=False if not."
    if has_both:
        cause = "Its first line resembles a header, but the others end in different columns"
    elif file.sample.max_value_count == 1:
        cause = "Its lines have one cell each"
        if separator := BasketLines.from_file(file).item_separator:
            basket_options += f" and item_separator={separator!r}"
    elif irregular_rows:
        line_number = irregular_rows[0].index + 1
        cause = f"Most lines have the same number of cells, but line {line_number} differs"
    else:
        cause = "Its lines have the same number of cells, but the first does not resemble a header"
    return InputError(
        f"{cause}, so it could contain baskets or a table. Pass {basket_options} for one basket "
        f"per line, or {table_options} for a table. {suggestion}"
    )
