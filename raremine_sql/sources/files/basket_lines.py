"""The lines of a delimited file as baskets: what is a title, a header, a label or an item."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from raremine_sql.sources.files.delimited import DelimitedFile
from raremine_sql.sources.files.line_labels import (
    is_numbering,
    starts_with_digits,
    starts_with_ids,
    starts_with_sizes,
)
from raremine_sql.sources.files.sample import MAX_PREAMBLE_ROWS, FileSample, Row
from raremine_sql.sources.item_separators import LIST_LITERAL, detect_item_separator, is_bracketed

# What R, pandas and databases write in the cells after a short basket.
_PADDING_TOKENS = ("NA", "NaN", "nan", "None", "NULL", "null")
_HEADING = re.compile(r"(?i)items?|item ?list|products?|goods|baskets?|transactions?")


@dataclass(frozen=True)
class BasketLines:
    preamble: list[Row]
    header: Row | None
    has_ids: bool
    has_sizes: bool
    padding_token: str | None
    # Set if the items of a line are in one cell.
    item_separator: str | None
    # The sampled baskets, which have only items.
    baskets: FileSample

    @classmethod
    def from_file(cls, file: DelimitedFile) -> Self:
        options, sample = file.options, file.sample
        preamble = [] if options.header is False else _find_preamble(sample)
        rows = sample.rows[len(preamble) :]
        if options.header and preamble and not _resembles_header(rows):
            preamble, rows = preamble[:-1], sample.rows[len(preamble) - 1 :]
        padding_token = _find_padding_token(rows)
        rows = [Row(r.index, [c if c != padding_token else "" for c in r.cells]) for r in rows]
        has_header = _is_header(rows) if options.header is None else options.header
        header, baskets = rows[0] if has_header else None, FileSample(rows[has_header:])
        heading = header.cells[0] if header else None
        has_ids = (has_header or not options.layout) and starts_with_ids(baskets, heading)
        has_sizes = starts_with_sizes(baskets.drop_columns(has_ids))
        baskets, item_separator = baskets.drop_columns(has_ids + has_sizes), None
        if baskets.max_value_count == 1:
            item_separator = detect_item_separator(baskets.value_counts)
        return cls(preamble, header, has_ids, has_sizes, padding_token, item_separator, baskets)

    @property
    def split_baskets(self) -> FileSample:
        """The baskets, with each cell split at a plain `item_separator`."""
        if self.item_separator in (None, LIST_LITERAL):
            return self.baskets
        lines = [row.text for row in self.baskets.rows]
        return FileSample.from_lines(lines, self.item_separator)


def _find_preamble(sample: FileSample) -> list[Row]:
    """Return the leading rows that share no item with any other row, if they are separated from
    the body: by an empty line where empty lines are rare, or by being the only padded rows.
    """
    leading_rows = takewhile(lambda r: not r.cells[0].isdecimal(), sample.rows[:MAX_PREAMBLE_ROWS])
    unique_rows = list(takewhile(lambda row: not sample.compute_repeat_ratio(row), leading_rows))
    for row_count in range(min(len(unique_rows), len(sample.rows) - 3), 0, -1):
        last_row, body = unique_rows[row_count - 1], sample.rows[row_count:]
        is_contiguous = body[-1].index - body[0].index < 1.1 * len(body)
        is_separated = is_contiguous and body[0].index > last_row.index + 1
        if is_separated or (not last_row.cells[-1] and all(row.cells[-1] for row in body)):
            return unique_rows[:row_count]
    return []


def _find_padding_token(rows: list[Row]) -> str | None:
    """Return a null token that only ends rows, if all have the same number of cells."""
    if len({len(row.cells) for row in rows[1:]}) == 1 and len(rows[-1].cells) > 1:
        for token in _PADDING_TOKENS:
            tails = [row.cells[row.cells.index(token) :] for row in rows if token in row.cells]
            if tails and all(set(tail) == {token} for tail in tails):
                return token
    return None


def _resembles_header(rows: list[Row]) -> bool:
    sample = FileSample(rows)
    return len(rows[0].values) == sample.max_value_count and not sample.compute_repeat_ratio(
        rows[0]
    )


def _is_header(rows: list[Row]) -> bool:
    """Whether the first row names the items, labels or lists below it, or numbers the columns."""
    first_row, body = rows[0], FileSample(rows[1:])
    heading = first_row.cells[0]
    if not (body.rows and first_row.values) or any(map(is_bracketed, first_row.values)):
        return False
    is_name = starts_with_digits(body) and not any(map(str.isdecimal, heading))
    if is_name and (starts_with_ids(body, heading) or starts_with_sizes(body)):
        return True
    if detect_item_separator(body.value_counts) == LIST_LITERAL:
        return True
    if all(map(_HEADING.fullmatch, first_row.values)):
        return not any(heading.casefold() in value for value in body.value_counts)
    is_widest = len(first_row.values) >= max(body.max_value_count, 2)
    return is_widest and is_numbering(first_row.values, body.value_counts)
