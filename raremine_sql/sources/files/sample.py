"""A sample of the rows of a text file, and its statistics."""

import csv
import io
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path
from typing import Self

from raremine_sql.sources.files.errors import MAX_LINE_BYTES

# The first wins a tie. The comma is last, since it is the most likely to be part of a value.
SEPARATORS = "\t|;,"
MAX_PREAMBLE_ROWS = 30
MIN_SHARED_VALUE_RATIO = 0.1

_SAMPLE_ROW_COUNT, _SAMPLE_CHARACTER_COUNT = 2000, 2**18
_NUMBER = re.compile(r"[-+$]?\d[\d.,:/ e+-]*")

# This limit is global to the process, so it is never lowered.
csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE_BYTES))


@dataclass(frozen=True)
class Row:
    # 0-based, counting empty rows.
    index: int
    cells: list[str]

    @cached_property
    def values(self) -> list[str]:
        """The non-empty cells."""
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return " ".join(self.values)


@dataclass(frozen=True)
class FileSample:
    """Consecutive non-empty rows of a file."""

    rows: list[Row]

    @classmethod
    def from_text(cls, text: str, separator: str) -> Self:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = (Row(index, [cell.strip() for cell in cells]) for index, cells in enumerate(reader))
        return cls([row for row in islice(rows, _SAMPLE_ROW_COUNT) if row.values])

    @classmethod
    def from_lines(cls, lines: list[str], separator: str | None = None) -> Self:
        """Split each line at `separator`, or at whitespace. Quotes have no meaning."""
        rows = (Row(i, list(map(str.strip, line.split(separator)))) for i, line in enumerate(lines))
        return cls([row for row in rows if row.values])

    def slice_after(self, row: Row) -> FileSample:
        return FileSample([other for other in self.rows if other.index > row.index])

    def slice_from(self, row: Row) -> FileSample:
        return FileSample([row, *self.slice_after(row).rows])

    def drop_columns(self, count: int) -> FileSample:
        """Return the rows without their first `count` cells. A row may then be empty."""
        return FileSample([Row(row.index, row.cells[count:]) for row in self.rows])

    def is_header(self, row: Row) -> bool:
        """Whether `row`, which precedes these rows, resembles their header."""
        are_numbers = [
            bool(_NUMBER.fullmatch(cell))
            for index, cell in enumerate(row.cells)
            if cell and index in self.numeric_column_indexes
        ]
        if are_numbers and not any(are_numbers):
            return True
        counts = self.value_counts
        if 2 * sum(value.casefold() in counts for value in row.values) >= len(row.values):
            return False
        # Above numbers that are mostly unique, another unique number is no evidence of a header.
        return not are_numbers or not all(are_numbers) or 2 * len(counts) <= counts.total()

    def compute_repeat_ratio(self, row: Row) -> float:
        """Return the fraction of the distinct values of `row` that also occur in other rows."""
        counts = Counter(map(str.casefold, row.values))
        repeated_count = sum(self.value_counts[value] > count for value, count in counts.items())
        return repeated_count / max(len(counts), 1)

    @property
    def blocks(self) -> list[FileSample]:
        """The runs of rows between empty rows."""
        runs = groupby(enumerate(self.rows), key=lambda pair: pair[1].index - pair[0])
        return [FileSample([row for _, row in run]) for _, run in runs]

    @cached_property
    def width(self) -> int:
        """The most frequent cell count. The larger wins a tie, since preamble rows are short."""
        widths = Counter(len(row.cells) for row in self.rows)
        return max(widths, key=lambda width: (widths[width], width), default=0)

    @cached_property
    def max_value_count(self) -> int:
        return max((len(row.values) for row in self.rows), default=0)

    @cached_property
    def value_counts(self) -> Counter[str]:
        return Counter(value.casefold() for row in self.rows for value in row.values)

    @property
    def is_fixed_width(self) -> bool:
        return all(len(row.cells) == self.width for row in self.rows)

    @cached_property
    def shared_values(self) -> dict[str, set[int]]:
        """The column indexes of each value that occurs in more than one column."""
        indexes = defaultdict(set)
        for row in self.rows:
            for index, cell in enumerate(row.cells):
                indexes[cell.casefold()].add(index)
        return {value: columns for value, columns in indexes.items() if value and len(columns) > 1}

    @property
    def has_shared_values(self) -> bool:
        """Whether repeated values change their column, which those of a table seldom do."""
        repeated_count = sum(count > 1 for count in self.value_counts.values())
        return len(self.shared_values) >= MIN_SHARED_VALUE_RATIO * max(repeated_count, 1)

    @property
    def is_padded(self) -> bool:
        """Whether the values are left-aligned, and rows end in different columns."""
        lengths = Counter(len(row.values) for row in self.rows)
        return not self.has_gaps and max(lengths.values(), default=0) < 0.9 * len(self.rows)

    @property
    def has_gaps(self) -> bool:
        return any(row.cells[: len(row.values)] != row.values for row in self.rows)

    @property
    def has_mixed_types(self) -> bool:
        """Whether some columns have numbers, and others text."""
        numeric_count = len(self.numeric_column_indexes)
        return 0 < numeric_count < self.max_value_count

    @cached_property
    def duplicate_ratio(self) -> float:
        """The fraction of the rows that contain a value twice, which is unusual for baskets."""
        return sum(len({*r.values}) < len(r.values) for r in self.rows) / max(len(self.rows), 1)

    @cached_property
    def numeric_column_indexes(self) -> set[int]:
        cell_counts = Counter(i for row in self.rows for i, cell in enumerate(row.cells) if cell)
        number_counts = Counter(
            i for row in self.rows for i, cell in enumerate(row.cells) if _NUMBER.fullmatch(cell)
        )
        return {i for i, count in number_counts.items() if count >= 0.9 * cell_counts[i]}


def detect_separator(text: str) -> str | None:
    """Of the separators that split about the most rows, return the one with the most equal widths.

    DuckDB's sniffer requires a fixed width, and fails on a preamble or on baskets.
    """
    # For each separator, the number of rows by cell count, among the rows that it splits.
    widths = {
        separator: Counter(
            len(row.cells)
            for row in FileSample.from_text(text, separator).rows
            if len(row.cells) > 1
        )
        for separator in SEPARATORS
        if separator in text
    }
    max_row_count = max((counts.total() for counts in widths.values()), default=0)
    candidates = [
        s for s, counts in widths.items() if counts.total() >= max(0.9 * max_row_count, 1)
    ]
    text = re.sub(r"(?<=\d),(?=\d)", "", text)  # Decimal commas are not separators.
    return max(candidates, key=lambda s: (max(widths[s].values()), text.count(s)), default=None)


def read_head(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_SAMPLE_CHARACTER_COUNT) + file.readline(MAX_LINE_BYTES)


def read_tail(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 2**16, 0))
        return "\n".join(file.read().decode(errors="replace").splitlines()[-MAX_PREAMBLE_ROWS:])
