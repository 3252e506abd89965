"""Profiles columns, to determine whether their values are numbers, dates, flags or text."""

from dataclasses import dataclass
from typing import Literal, Self

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError


@dataclass(frozen=True)
class ColumnStatistics:
    """A row of compute_statistics.sql. Each text field is an example value, if there is one."""

    # The first two exclude null tokens such as `?`.
    value_count: int = 0
    distinct_count: int = 0
    null_token_count: int = 0
    has_leading_zeros: bool = False
    are_flags: bool = True
    # A value that is neither a quantity nor a word for true or false.
    non_indicator: str | None = None
    are_positive: bool = False
    are_booleans: bool = False
    are_integers: bool = False
    # The number of integers from the minimum to the maximum.
    range_size: float = 0
    # Cells that parse as numbers: by a cast, with a decimal point, and with a decimal comma.
    castable_count: int = 0
    point_number_count: int = 0
    comma_number_count: int = 0
    ambiguous_number: str | None = None
    point_only_number: str | None = None
    comma_only_number: str | None = None
    # Whether all are numbers without a currency or percent sign, and short enough for a double.
    are_unitless_numbers: bool = False
    date_count: int = 0
    ambiguous_date: str | None = None
    day_first_date: str | None = None
    month_first_date: str | None = None
    has_multiple_years: bool = False
    has_hours: bool = False
    time_count: int = 0
    # A value that is not a number, date or time.
    other_text: str | None = None

    @property
    def kind(self) -> Literal["number", "date", "time", "text"]:
        """The type of at least 90% of the values."""
        min_count = max(0.9 * self.value_count, 1)
        number_count = max(self.point_number_count, self.comma_number_count)
        if number_count >= min_count and not self.has_leading_zeros:
            return "number"
        if self.date_count >= min_count:
            return "date"
        return "time" if self.time_count >= min_count else "text"

    def is_day_first(self, column_name: str, day_first: bool | None) -> bool:
        """Whether 01/02/2024 is in February. Dates with dots always start with the day."""
        if self.day_first_date and self.month_first_date:
            raise InputError(
                f"Column {column_name!r} has dates in both orders, such as {self.day_first_date!r} "
                f"and {self.month_first_date!r}. Convert them to one format."
            )
        if self.day_first_date or self.month_first_date:
            return bool(self.day_first_date)
        if self.ambiguous_date and day_first is None:
            raise InputError(
                f"In column {column_name!r}, {self.ambiguous_date!r} could start with the day or "
                "the month. Pass day_first=True or day_first=False."
            )
        return day_first is not False


@dataclass(frozen=True)
class ColumnProfile:
    """The distinct values of some columns, and their statistics by 1-based column index."""

    backend: Backend
    distinct_values: TempTable
    statistics: dict[int, ColumnStatistics]

    @classmethod
    def from_cells(
        cls,
        backend: Backend,
        cells_sql: str,
        column_count: int = 1,
        normalize_whitespace: bool = False,
        missing: list[str] | None = None,
        is_weighted: bool = False,
        has_copies: bool = False,
    ) -> Self:
        """Profile a query with the columns `column_index` and `raw_text`."""
        query = render(
            "sources/columns/statistics/parse_distinct_values",
            cells_sql=cells_sql,
            normalize_whitespace=normalize_whitespace,
            missing=missing,
            is_weighted=is_weighted,
            has_copies=has_copies,
        )
        distinct_values = backend.materialize_query("distinct_values", query)
        rows = backend.execute_template(
            "sources/columns/statistics/compute_statistics", distinct_values=distinct_values
        )
        statistics = dict.fromkeys(range(1, column_count + 1), ColumnStatistics())
        statistics |= {index: ColumnStatistics(*fields) for index, *fields in rows}
        return cls(backend, distinct_values, statistics)

    @classmethod
    def from_rows(
        cls,
        backend: Backend,
        rows: TempTable,
        column_count: int,
        normalize_whitespace: bool,
        missing: list[str] | None = None,
        is_weighted: bool = False,
        has_copies: bool = False,
    ) -> Self:
        """Profile `rows`, which have a list column `cells`, and may have `weight` or `copies`."""
        cells_sql = render("sources/unnest_cells", rows=rows, column_count=column_count)
        return cls.from_cells(
            backend, cells_sql, column_count, normalize_whitespace, missing, is_weighted, has_copies
        )

    def find_variants(self, parsed_columns: dict[int, str]) -> dict[int, list[str]]:
        """Return, by column index, two texts with equal values in `parsed_columns[index]`."""
        if not parsed_columns:
            return {}
        return dict(
            self.backend.execute_template(
                "sources/columns/statistics/find_variants",
                distinct_values=self.distinct_values,
                column_indexes=list(parsed_columns),
                parsed_columns=list(parsed_columns.values()),
            )
        )
