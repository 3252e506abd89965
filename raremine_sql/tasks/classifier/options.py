"""A classifier's hyperparameters, and their defaults."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple, Self

from raremine_sql.errors import InputError
from raremine_sql.patterns.constraints import validate_items
from raremine_sql.tasks.classifier.operating_point import OperatingPoint
from raremine_sql.validation import (
    validate_choice,
    validate_integer,
    validate_probability,
    validate_range,
)


class _Defaults(NamedTuple):
    size: int
    max_length: int
    bin_count: int


_DEFAULTS_BY_METHOD = {
    "sparse": _Defaults(size=25, max_length=4, bin_count=24),
    "caep": _Defaults(size=1000, max_length=3, bin_count=5),
    "eprc": _Defaults(size=1000, max_length=3, bin_count=5),
}
_DEFAULT_MIN_SUPPORT = 0.05
_DEFAULT_MIN_GROWTH = 2.0


@dataclass(frozen=True)
class ClassifierOptions:
    method: str
    target: list[str] | None
    size: int
    max_length: int
    min_support: float | None
    min_growth: float | None
    operating_point: OperatingPoint

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        method = arguments.get("method") or "sparse"
        validate_choice("method", method, [*_DEFAULTS_BY_METHOD])
        size, max_length = arguments.get("size"), arguments.get("max_length")
        min_support, min_growth = arguments.get("min_support"), arguments.get("min_growth")
        metrics = {metric.name: arguments.get(metric.name) for metric in fields(OperatingPoint)}
        operating_point = OperatingPoint(**metrics)
        defaults = _DEFAULTS_BY_METHOD[method]
        if method != "sparse":
            min_support = validate_probability(
                "min_support", _DEFAULT_MIN_SUPPORT if min_support is None else min_support
            )
            min_growth = validate_range(
                "min_growth", _DEFAULT_MIN_GROWTH if min_growth is None else min_growth, 1
            )
        else:
            for name, value in (("min_support", min_support), ("min_growth", min_growth)):
                if value is not None:
                    raise InputError(
                        f'{name}={value} requires method="caep" or method="eprc". Remove it, '
                        "and lower size= for fewer patterns."
                    )
        size = validate_integer("size", defaults.size if size is None else size)
        max_length = validate_integer(
            "max_length", defaults.max_length if max_length is None else max_length
        )
        targets = validate_items("target", arguments.get("target"))
        return cls(method, targets, size, max_length, min_support, min_growth, operating_point)

    @property
    def bin_count(self) -> int:
        return _DEFAULTS_BY_METHOD[self.method].bin_count

    def to_record(self) -> dict[str, object]:
        record = asdict(self)
        del record["operating_point"]
        return record | self.operating_point.constraints
