"""Reads a delimited file with one basket per line."""

import re
from dataclasses import replace

from raremine_sql.backends import render
from raremine_sql.sources.files.basket_lines import BasketLines
from raremine_sql.sources.files.delimited import DelimitedFile
from raremine_sql.sources.files.input_file import FileQuery, InputFile
from raremine_sql.sources.files.sample import FileSample
from raremine_sql.sources.item_separators import LIST_LITERAL, are_list_literals

# Orange writes a quantity as milk=2. This pattern is valid in Python and in DuckDB.
_QUANTITY = r"^(.*\S)\s*=\s*(\d*\.?\d+)\s*$"
# The unit separator of ASCII, with which each line is one cell.
_NO_SEPARATOR = "\x1f"


def has_list_lines(file: InputFile) -> bool:
    """Whether its lines are lists such as `['milk', 'tea']`, without the quotes of CSV."""
    lines = [line for line in file.head.split("\n", 100)[:100] if line]
    return not (file.options.is_table or file.options.separator) and are_list_literals(lines)


def open_list_lines(file: InputFile) -> FileQuery:
    options = replace(file.options, separator=_NO_SEPARATOR, item_separator=None)
    query = open_baskets(DelimitedFile.from_input_file(replace(file, options=options)))
    return replace(query, properties={"format": "list literals"} | query.properties)


def open_baskets(file: DelimitedFile) -> FileQuery:
    lines, log_notice = BasketLines.from_file(file), file.run_log.log_notice
    skipped_rows = [*lines.preamble, *filter(None, [lines.header])]
    file.log_skipped_lines([row.text for row in skipped_rows], "above the baskets")
    baskets = lines.split_baskets
    if file.options.header is None and _may_start_with_title(baskets):
        log_notice(
            f"Read {baskets.rows[0].text[:60]!r} as a basket, although no sampled line shares an "
            "item with it. If it is a title, pass header=True."
        )
    if lines.has_ids:
        remedy = "" if lines.header else ' layout="baskets" keeps it.'
        log_notice(f"Excluded the first cell of each line as an identifier.{remedy}")
    if lines.has_sizes:
        log_notice("Excluded the cell before the items of each line as the size of its basket.")
    if lines.padding_token:
        log_notice(f"Excluded {lines.padding_token!r} as the padding of short baskets.")
    if has_quantities := _has_quantities(file, baskets):
        log_notice("Read each cell such as milk=2 as an item, without its quantity.")
    item_separator = lines.item_separator
    if file.options.item_separator and item_separator != LIST_LITERAL:
        item_separator = None
    elif item_separator and item_separator != LIST_LITERAL:
        log_notice(f"Split each basket at {item_separator!r}. item_separator= overrides this.")
    skipped_line_count = skipped_rows[-1].index + 1 if skipped_rows else len(file.comment_lines)
    sql = render(
        "sources/files/read_baskets",
        path=file.path,
        separator=file.separator,
        skipped_line_count=skipped_line_count,
        label_count=lines.has_ids + lines.has_sizes,
        padding_token=lines.padding_token,
        item_separator=item_separator,
        quantity_pattern=has_quantities and _QUANTITY,
    )
    return FileQuery(sql, {"first_line": skipped_line_count + 1})


def _may_start_with_title(baskets: FileSample) -> bool:
    """Whether the first basket is text that no other contains, although most items repeat."""
    rows = baskets.rows
    if len(rows) < 5 or baskets.compute_repeat_ratio(rows[0]) or rows[0].text[:1].isdecimal():
        return False
    return bool(rows[0].values) and sum(map(baskets.compute_repeat_ratio, rows)) > len(rows) / 2


def _has_quantities(file: InputFile, baskets: FileSample) -> bool:
    """Whether it has Orange's suffix, or an item occurs both with and without a quantity."""
    values = baskets.value_counts
    names = {match[1] for value in values if (match := re.match(_QUANTITY, value))}
    return bool(names) and (".basket" in file.suffixes or not names.isdisjoint(values))
