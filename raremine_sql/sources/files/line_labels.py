"""Detects the cells that precede the items of a basket: its identifier and its size."""

import re
from collections.abc import Iterable
from itertools import pairwise

from raremine_sql.sources.column_names import is_identifier_name, is_key_name
from raremine_sql.sources.files.sample import FileSample

_NUMBERED = re.compile(r"(\D*)(\d{1,18})")
# In fewer lines, unique first cells may be items.
_MIN_UNIQUE_ROW_COUNT = 20
# A few wrong labels must not turn all the others into items.
_MIN_LABELLED_RATIO = 0.9


def starts_with_ids(sample: FileSample, heading: str | None) -> bool:
    """Whether the first column, which may have a `heading`, only identifies the lines."""
    cells = [row.cells[0].casefold() for row in sample.rows]
    if len(cells) < 2 or len(set(cells) - {""}) < _MIN_LABELLED_RATIO * len(cells):
        return False
    is_named = heading is not None and (
        not heading or is_identifier_name(heading) or is_key_name(heading)
    )
    if is_named and starts_with_digits(sample):
        return True
    items = sample.drop_columns(1).value_counts
    if len(cells) > 2 and is_numbering(cells, items):
        return True
    has_repeated_items = max(items.values(), default=0) > 1
    is_unique = len(set(cells)) == len(cells) and not items.keys() & cells
    return len(cells) >= _MIN_UNIQUE_ROW_COUNT and is_unique and has_repeated_items


def starts_with_digits(sample: FileSample) -> bool:
    """Whether the first cells contain digits, as row numbers, codes and sizes do."""
    digit_count = sum(any(map(str.isdecimal, row.cells[0])) for row in sample.rows)
    return digit_count >= _MIN_LABELLED_RATIO * len(sample.rows)


def starts_with_sizes(sample: FileSample) -> bool:
    """Whether each line starts with the number of its other values, and not by coincidence."""
    match_count = sum(
        "".join(row.cells[:1]).removesuffix(".0") == str(len(row.values) - 1) for row in sample.rows
    )
    if match_count < _MIN_LABELLED_RATIO * len(sample.rows):
        return False
    if any(value.isdecimal() for value in sample.drop_columns(1).value_counts):
        return len(sample.rows) >= 5 and len({len(row.values) for row in sample.rows}) > 1
    return len(sample.rows) > 1


def is_numbering(texts: list[str], other_texts: Iterable[str]) -> bool:
    """Whether `texts` count up, as `T1`, `T2` do, and none of `other_texts` has their form."""
    matches = [match for text in texts if (match := _NUMBERED.fullmatch(text.casefold()))]
    prefixes = {match[1] for match in matches}
    if len(matches) < len(texts) or len(prefixes) != 1:
        return False
    other_prefixes = {match[1] for text in other_texts if (match := _NUMBERED.fullmatch(text))}
    is_consecutive = all(int(b[2]) - int(a[2]) == 1 for a, b in pairwise(matches))
    return is_consecutive and prefixes.isdisjoint(other_prefixes)
