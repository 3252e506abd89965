"""Thresholds as users give them, and their conversion to counts."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from raremine_sql.errors import InputError
from raremine_sql.validation import validate_number
lazy from raremine_sql.run_record import RunRecord

Bound = Literal["min", "max"]

# Exceeds every count.
NO_MAXIMUM = 2**63 - 1


@dataclass(frozen=True)
class Threshold:
    """A count or a relative support."""

    bound: Bound
    value: float
    is_relative: bool

    @property
    def name(self) -> str:
        return f"{self.bound}_{'support' if self.is_relative else 'count'}"

    def __str__(self) -> str:
        return f"{self.name}={self.value:.15g}"

    def to_count(self, n: int) -> int:
        """Return the lowest count that reaches this threshold among `n` transactions.

        Relative support is tested with the division that computes the `support` column, since a
        product rounds differently: 7 / 25 reaches 0.28, but 0.28 * 25 exceeds 7.

        >>> Threshold("min", 0.28, is_relative=True).to_count(25)
        7
        """
        if self.is_relative:
            return bisect_left(range(n + 1), self.value, key=lambda count: count / max(n, 1))
        return math.ceil(min(self.value, n + 1))


def parse_minimum(options: Mapping[str, Any], *, is_required: bool = False) -> Threshold | None:
    return _parse_threshold("min", options, is_required)


def parse_maximum(options: Mapping[str, Any], *, is_required: bool = False) -> Threshold | None:
    return _parse_threshold("max", options, is_required)


def get_recorded_min_count(record: RunRecord) -> int:
    """Return the minimum count of a run, or of the run whose itemsets it split into rules."""
    minimum = parse_minimum(record["options"].get("itemsets", record["options"]))
    return max(minimum.to_count(record["n"]), 1) if minimum else 1


def validate_threshold_order(minimum: Threshold, maximum: Threshold, n: int) -> None:
    lower, upper = (t.value if t.is_relative else t.value / n for t in (minimum, maximum))
    if lower >= upper:
        raise InputError(
            f"No count is at least {minimum} and below {maximum} in {n:,} transactions. "
            "The maximum is exclusive: raise it, or lower the minimum."
        )


def _parse_threshold(
    bound: Bound, options: Mapping[str, Any], is_required: bool
) -> Threshold | None:
    count_name, support_name = f"{bound}_count", f"{bound}_support"
    count, support = options.get(count_name), options.get(support_name)
    if count is not None and support is not None:
        raise InputError(f"Give {count_name} or {support_name}, not both.")
    if support is not None:
        if not 0 < (value := validate_number(support_name, support)) <= 1:
            raise InputError(
                f"{support_name} must be above 0 and at most 1, got {support}. "
                f"Write 5% as 0.05, or use {count_name} for a number of transactions."
            )
        return Threshold(bound, value, is_relative=True)
    if count is not None:
        if (value := validate_number(count_name, count)) < 1:
            raise InputError(
                f"{count_name} must be at least 1, got {count}. "
                f"Use {support_name} for relative support."
            )
        return Threshold(bound, int(value) if value.is_integer() else value, is_relative=False)
    if is_required:
        raise InputError(
            f"A threshold is missing. Give {count_name}, a number of transactions, "
            f"or {support_name}, a fraction of them."
        )
    return None
