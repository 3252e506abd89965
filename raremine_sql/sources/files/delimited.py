"""Detects the separator and the header row of a delimited text file."""

import re
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

from raremine_sql.sources.files.input_file import InputFile
from raremine_sql.sources.files.sample import (
    MAX_PREAMBLE_ROWS,
    SEPARATORS,
    FileSample,
    Row,
    detect_separator,
)

TABLE_SUFFIXES = {".csv", ".tsv"}

_COMMENT_LINES = re.compile(r'(?:(?:"?sep=."?|# .*|[ \t]*)\n)*')


def is_delimited(file: InputFile) -> bool:
    """Whether its content, its suffix or an option shows that it has cells."""
    options = file.options
    has_cell_option = options.is_table or options.separator or options.item_separator
    has_separator = any(separator in file.head for separator in SEPARATORS)
    has_cells = has_cell_option or has_separator or file.suffixes & {*TABLE_SUFFIXES, ".basket"}
    return bool(has_cells) and not file.is_markup


@dataclass(frozen=True)
class DelimitedFile(InputFile):
    @classmethod
    def from_input_file(cls, file: InputFile) -> Self:
        return cls(**{field.name: getattr(file, field.name) for field in fields(file)})

    @cached_property
    def comment_lines(self) -> list[str]:
        """The leading lines that are empty, declare the separator, or are comments."""
        lines = self._leading_lines
        return lines[:-1] if lines and self._is_header_comment(lines[-1]) else lines

    @cached_property
    def separator(self) -> str:
        declaration = re.match(r'"?sep=(.)', self.head)
        return (
            self.options.separator
            or (declaration[1] if declaration else None)
            or detect_separator(self.head.split("\n", len(self._leading_lines))[-1])
            or (" " if self._has_spaced_header else ",")
        )

    @cached_property
    def sample(self) -> FileSample:
        return FileSample([row for row in self._rows if row.index >= len(self.comment_lines)])

    @cached_property
    def first_row(self) -> Row:
        """The row with the columns that the options name, or else the first after the preamble."""
        sample = self.sample
        for row in sample.rows[:MAX_PREAMBLE_ROWS]:
            if self._column_names and self._column_names <= set(map(str.casefold, row.cells)):
                return row
        preamble, *blocks = sample.blocks
        if blocks and len(preamble.rows) < min(len(blocks[0].rows), MAX_PREAMBLE_ROWS):
            row = blocks[0].rows[0]
            is_unique = not any(map(sample.compute_repeat_ratio, [*preamble.rows, row]))
            is_full = len(row.values) == sample.max_value_count
            if is_unique and is_full and sample.slice_after(row).is_header(row):
                return row
        for row in sample.rows[:MAX_PREAMBLE_ROWS]:
            is_sparse = 2 * len(row.values) <= sample.max_value_count
            is_short = len(row.cells) < sample.width - 1 or is_sparse
            if not is_short or sample.compute_repeat_ratio(row) > 0.5:
                return row
        return sample.rows[0]

    @cached_property
    def body(self) -> FileSample:
        return self.sample.slice_after(self.first_row)

    @cached_property
    def has_header(self) -> bool:
        if self.options.header is not None:
            return self.options.header
        is_comment = self.first_row.index < len(self._leading_lines)
        return is_comment or self._has_names(self.first_row) or self.body.is_header(self.first_row)

    @cached_property
    def _rows(self) -> list[Row]:
        return FileSample.from_text(self.head, self.separator).rows

    @cached_property
    def _leading_lines(self) -> list[str]:
        match = _COMMENT_LINES.match(self.head)
        return match[0].split("\n")[:-1] if match else []

    def _is_header_comment(self, line: str) -> bool:
        """Whether a last comment such as `# of doors,kind` names columns that have no header."""
        index, options = len(self._leading_lines) - 1, self.options
        rows = [row for row in self._rows if row.index >= index]
        is_excluded = options.header is False or (options.has_list_layout and not options.header)
        if is_excluded or not line.startswith("#") or len(rows) < 2:
            return False
        (comment, first_row), table = rows[:2], FileSample(rows[1:])
        if self._has_names(comment) or self._has_names(first_row):
            return self._has_names(comment) and not self._has_names(first_row)
        spaced = self.separator + " "
        is_prose = spaced in line and spaced not in self.head.split("\n", index + 2)[index + 1]
        has_all_names = len(comment.values) >= max(table.max_value_count, 2)
        has_table_width = len(comment.cells) == table.width and table.is_fixed_width
        if is_prose or not (has_all_names and has_table_width and table.is_header(comment)):
            return False
        body = table.slice_after(first_row)
        is_full = len(first_row.values) == len(comment.values)
        is_unique = is_full and not table.compute_repeat_ratio(first_row)
        # Above text that is unique too, a unique row is no evidence of another header.
        has_repeats = 2 * sum(map(body.compute_repeat_ratio, body.rows)) > len(body.rows)
        has_evidence = is_unique and (has_repeats or body.numeric_column_indexes)
        return not (has_evidence and body.is_header(first_row))

    @property
    def _has_spaced_header(self) -> bool:
        lines = self.head.casefold().split("\n", MAX_PREAMBLE_ROWS)[:MAX_PREAMBLE_ROWS]
        return any(len(self._column_names & set(re.split('[ "]', line))) > 1 for line in lines)

    def _has_names(self, row: Row) -> bool:
        return not self._column_names.isdisjoint(map(str.casefold, row.cells))

    @property
    def _column_names(self) -> set[str]:
        return {name.strip().casefold() for name in self.options.named_columns}
