"""Infers how each column of a wide table is encoded as items."""

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from raremine_sql.errors import InputError
from raremine_sql.sources.column_names import is_code_name, is_identifier_name
from raremine_sql.sources.columns.statistics import ColumnStatistics
from raremine_sql.sources.options import Binning, SourceOptions
from raremine_sql.sources.relation import Column

# A column with more distinct values is binned.
MAX_CATEGORY_COUNT = 12


@dataclass(frozen=True)
class ColumnEncoding:
    """How the cells of one column become items. See macros/encodings.sql."""

    column: Column
    # The prefix of its items.
    name: str
    kind: Literal["text", "boolean", "flag", "number", "date", "time"] = "text"
    # Whether null tokens such as `?` produce no item.
    skips_null_tokens: bool = False
    # The decimal separator, or None if a cast parses every number.
    decimal: str | None = None
    day_first: bool = True
    # Without bin edges or calendar parts, a number or date is an item in its canonical format.
    edges: list[float] | None = None
    parts: list[str] = field(default_factory=list)
    # The number of bins to compute edges for, or 0 for the default binning.
    bin_count: int | None = None

    @property
    def prefixes(self) -> list[str]:
        """The texts that its items can have before the `=`."""
        return [self.name, *(f"{self.name}.{part}" for part in self.parts)]

    @property
    def time_zone(self) -> str | None:
        """The zone that the column's instants are converted to. See macros/time_zones.sql."""
        return self.column.time_zone

    @property
    def intervals(self) -> list[str]:
        bounds = [-math.inf, *(self.edges or []), math.inf]
        return [format_interval(lower, upper) for lower, upper in pairwise(bounds)]

    @property
    def expression_key(self) -> tuple[object, ...]:
        """Encodings with equal keys share one SQL expression."""
        parse_format = self.skips_null_tokens, self.decimal, self.day_first
        return self.kind, *parse_format, self.edges is None, *self.parts

    @property
    def parsed_column(self) -> str:
        """The column of `ColumnProfile.distinct_values` that is parsed in this format."""
        if self.kind == "date":
            return "day_first_timestamp" if self.day_first else "month_first_timestamp"
        return "comma_number" if self.decimal == "," else "point_number"


def format_interval(lower: float, upper: float) -> str:
    return f"[{repr(lower).removesuffix('.0')}, {repr(upper).removesuffix('.0')})"


def is_identifier(column: Column, statistics: ColumnStatistics) -> bool:
    """Whether the values are unique, and the column is not a measurement."""
    distinct_count = statistics.distinct_count
    if distinct_count < max(0.99 * statistics.value_count, 2) or statistics.are_flags:
        return False
    has_identifier_name = is_identifier_name(column.name)
    is_high_cardinality = distinct_count > MAX_CATEGORY_COUNT
    if statistics.kind == "number" and not has_codes(column, statistics):
        is_sequence = is_high_cardinality and statistics.range_size == distinct_count
        return statistics.are_integers and (has_identifier_name or is_sequence)
    return statistics.kind in ("text", "number") and (has_identifier_name or is_high_cardinality)


def has_codes(column: Column, statistics: ColumnStatistics) -> bool:
    """Whether the values are integers that have no order, such as postal codes."""
    return statistics.kind == "number" and statistics.are_integers and is_code_name(column.name)


@dataclass(frozen=True)
class EncodingInference:
    """Infers the encodings of the columns of one source."""

    options: SourceOptions
    # Only the text of a file is normalized.
    is_file: bool
    # The decimal separator for a column whose values are valid with either.
    default_decimal: str | None

    def infer_encoding(
        self, encoding: ColumnEncoding, statistics: ColumnStatistics, binning: Binning
    ) -> ColumnEncoding:
        """Return the text encoding `encoding`, refined by `statistics` and `binning`."""
        if isinstance(binning, list):
            return self._apply_explicit_bins(encoding, statistics, binning)
        kind = statistics.kind if encoding.column.is_binnable else "text"
        if binning is None:
            return self._infer_unbinned_encoding(encoding, statistics, kind)
        bin_count = binning if isinstance(binning, int) and kind == "number" else 0
        is_high_cardinality = statistics.distinct_count > (bin_count or MAX_CATEGORY_COUNT)
        # A classifier merges adjacent bins, so it benefits from the order of even a few numbers.
        is_ordinal = self.options.supervised_bin_count and statistics.distinct_count > 2
        if kind == "number" and (is_high_cardinality or is_ordinal):
            return replace(self.infer_number_encoding(encoding, statistics), bin_count=bin_count)
        if kind == "date" and is_high_cardinality:
            parts = ["year"] * statistics.has_multiple_years + ["month", "weekday"]
            parts += ["hour"] * statistics.has_hours
            return replace(self.infer_date_encoding(encoding, statistics), parts=parts)
        if kind == "time" and is_high_cardinality:
            return replace(encoding, kind="time", skips_null_tokens=True, parts=["hour"])
        return self._infer_unbinned_encoding(encoding, statistics, kind)

    def infer_number_encoding(
        self, encoding: ColumnEncoding, statistics: ColumnStatistics
    ) -> ColumnEncoding:
        if not (decimal := self._resolve_decimal_separator(statistics)):
            point, comma = statistics.point_only_number, statistics.comma_only_number
            problem = (
                f"numbers with both decimal separators, such as {point!r} and {comma!r}"
                if point and comma
                else f"{statistics.ambiguous_number!r}, which could separate decimals or thousands"
            )
            raise InputError(
                f"Column {encoding.column.name!r} has {problem}. Pass decimal='.' or decimal=','."
            )
        is_castable = decimal == "." and statistics.castable_count == statistics.point_number_count
        return replace(
            encoding,
            kind="number",
            skips_null_tokens=True,
            decimal=None if is_castable else decimal,
        )

    def infer_date_encoding(
        self, encoding: ColumnEncoding, statistics: ColumnStatistics
    ) -> ColumnEncoding:
        day_first = statistics.is_day_first(encoding.column.name, self.options.day_first)
        return replace(encoding, kind="date", skips_null_tokens=True, day_first=day_first)

    def _apply_explicit_bins(
        self, encoding: ColumnEncoding, statistics: ColumnStatistics, bins: list[float] | list[str]
    ) -> ColumnEncoding:
        edges = [edge for edge in bins if isinstance(edge, float)]
        parts = [part for part in bins if isinstance(part, str)]
        if parts == ["hour"] and statistics.time_count:
            return replace(encoding, kind="time", skips_null_tokens=True, parts=parts)
        number_count = statistics.point_number_count + statistics.comma_number_count
        if statistics.value_count and not (statistics.date_count if parts else number_count):
            raise InputError(
                f"bins= has {bins} for column {encoding.column.name!r}, which has no "
                f"{'dates' if parts else 'numbers'}. Remove it from bins=."
            )
        if parts:
            return replace(self.infer_date_encoding(encoding, statistics), parts=parts)
        return replace(self.infer_number_encoding(encoding, statistics), edges=edges)

    def _infer_unbinned_encoding(
        self, encoding: ColumnEncoding, statistics: ColumnStatistics, kind: str
    ) -> ColumnEncoding:
        """Each value is an item. A file's booleans, numbers and dates get a canonical format."""
        is_typed = not statistics.value_count or (kind != "text" and statistics.other_text is None)
        skips_null_tokens = is_typed and bool(statistics.null_token_count)
        encoding = replace(encoding, skips_null_tokens=skips_null_tokens)
        if not (self.is_file and encoding.column.is_text):
            return encoding
        if statistics.are_booleans:
            return replace(encoding, kind="boolean")
        is_number = is_typed and kind == "number" and statistics.are_unitless_numbers
        if is_number and self._resolve_decimal_separator(statistics):
            return self.infer_number_encoding(encoding, statistics)
        if is_typed and kind == "date" and not statistics.ambiguous_date:
            return self.infer_date_encoding(encoding, statistics)
        return encoding

    def _resolve_decimal_separator(self, statistics: ColumnStatistics) -> str | None:
        is_castable = statistics.castable_count == statistics.value_count
        if is_castable and not self.is_file and not self.options.decimal:
            return "."
        if bool(statistics.point_only_number) != bool(statistics.comma_only_number):
            return "." if statistics.point_only_number else ","
        if self.options.decimal or statistics.point_only_number:
            return self.options.decimal
        if not statistics.ambiguous_number:
            return "."
        # A comma before three digits is too often a decimal separator to rely on the default.
        is_ambiguous = self.default_decimal == "." and "," in statistics.ambiguous_number
        return None if is_ambiguous else self.default_decimal
