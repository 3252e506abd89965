"""Computes the bin edges of numeric columns.

The default edges are the quartiles and the 1st and 99th percentiles, so that extreme values are
rare items. A majority value gets a separate bin, and is excluded from the quantiles. Values
beyond a gap get one too. A gap is a step in the outer decile that more than doubles the distance
from the median.

Supervised binning uses quantiles of rows that are weighted to give each class the same total.
"""

import math
from decimal import ROUND_FLOOR, Decimal

from raremine_sql.sources.columns.encoding import ColumnEncoding
from raremine_sql.sources.columns.statistics import ColumnProfile

# With fewer rows, the outer 1% would be a single row.
_MIN_ROW_COUNT_FOR_TAILS = 200


def compute_bin_edges(
    profile: ColumnProfile, encodings: dict[int, ColumnEncoding], supervised_bin_count: int | None
) -> dict[int, list[float]]:
    """Return the edges for each column index whose encoding has a `bin_count`."""
    binned = {index: e for index, e in encodings.items() if e.bin_count is not None}
    if not binned:
        return {}
    boundaries = profile.backend.execute_template(
        "sources/columns/binning/find_supervised_boundaries"
        if supervised_bin_count
        else "sources/columns/binning/find_boundaries",
        distinct_values=profile.distinct_values,
        column_indexes=list(binned),
        parsed_columns=[encoding.parsed_column for encoding in binned.values()],
        bin_counts=[encoding.bin_count for encoding in binned.values()],
        supervised_bin_count=supervised_bin_count,
        min_row_count_for_tails=_MIN_ROW_COUNT_FOR_TAILS,
    )
    edges_by_index: dict[int, list[float]] = {index: [] for index in binned}
    for index, lower, upper, kind in boundaries:
        edges = edges_by_index[index]
        if kind == "midpoint":
            lower, upper = _narrow_to_midpoint(lower, upper, profile.statistics[index].are_integers)
        elif kind == "quantile":
            # A quantile may move slightly, to get an edge with fewer digits.
            tolerance = (upper - edges[-1]) / 20 if edges else abs(upper) / 1000
            lower = min(lower, upper - tolerance)
        edge = find_shortest_decimal(lower, upper)
        if not edges or edge > edges[-1]:
            edges.append(edge)
    return edges_by_index


def _narrow_to_midpoint(lower: float, upper: float, is_integer: bool) -> tuple[float, float]:
    """Return a range around the midpoint, since new data may have values on either side of it."""
    midpoint, tolerance = lower / 2 + upper / 2, upper / 20 - lower / 20
    end = min(float(math.ceil(midpoint + tolerance)) if is_integer else midpoint + tolerance, upper)
    return (midpoint - tolerance, end) if lower < end else (lower, upper)


def find_shortest_decimal(lower: float, upper: float) -> float:
    """Return the number with the fewest significant digits in (`lower`, `upper`].

    >>> ranges = [(27.3, 31.9), (-4, 0.5), (0.1234, 0.1241), (7, 7)]
    >>> [find_shortest_decimal(*bounds) for bounds in ranges]
    [30.0, 0.0, 0.124, 7]
    """
    decimal = Decimal(repr(upper))
    for exponent in range(decimal.adjusted() + 1, decimal.adjusted() - 17, -1):
        rounded = float(decimal.quantize(Decimal(1).scaleb(exponent), ROUND_FLOOR))
        if rounded > lower:
            return rounded
    return upper
