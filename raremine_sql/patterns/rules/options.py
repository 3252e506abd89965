"""The thresholds and measures of a rule task."""

from dataclasses import dataclass
from typing import get_args

from raremine_sql.defaults import MEASURES, MIN_CONFIDENCE, Correction
from raremine_sql.errors import InputError
from raremine_sql.patterns.constraints import validate_items
from raremine_sql.validation import (
    ensure_list,
    suggest_names,
    validate_choice,
    validate_fraction,
    validate_integer,
    validate_probability,
    validate_range,
)

# Every result of rules has these columns.
_DEFAULT_MEASURES = ("support", "confidence", "lift", "leverage", "conviction")


@dataclass(kw_only=True)
class RuleOptions:
    """The field names are keys of the run record."""

    min_confidence: float = MIN_CONFIDENCE
    antecedent: list[str] | None = None
    max_antecedent: int | None = None
    consequent: list[str] | None = None
    max_consequent: int | None = None
    min_lift: float | None = None
    min_improvement: float | None = None
    significance: float | None = None
    correction: Correction | None = "holm"
    measures: list[str] | None = None

    def __post_init__(self) -> None:
        self.min_confidence = validate_fraction("min_confidence", self.min_confidence)
        self.antecedent = validate_items("antecedent", self.antecedent)
        if self.max_antecedent is not None:
            self.max_antecedent = validate_integer("max_antecedent", self.max_antecedent)
        self.consequent = validate_items("consequent", self.consequent)
        if self.max_consequent is not None:
            self.max_consequent = validate_integer("max_consequent", self.max_consequent)
        if self.min_lift is not None:
            self.min_lift = validate_range("min_lift", self.min_lift, 0)
        if self.min_improvement is not None:
            self.min_improvement = validate_range("min_improvement", self.min_improvement, -1, 1)
        if self.significance is not None:
            self.significance = validate_probability("significance", self.significance)
        validate_choice("correction", self.correction, get_args(Correction))
        self.measures = validate_measures(self.measures, MEASURES, _DEFAULT_MEASURES)
        if self.correction not in ("holm", None) and "adjusted_p_value" not in self.columns:
            raise InputError(
                f"correction={self.correction!r} requires a significance test. "
                "Add significance=0.01, or omit the correction."
            )

    @property
    def columns(self) -> list[str]:
        """The requested measures, and those that a threshold requires."""
        required = ["improvement"] * (self.min_improvement is not None)
        required += ["p_value", "adjusted_p_value"] * (self.significance is not None)
        return list(dict.fromkeys([*(self.measures or []), *required]))

    def limit_length(self, max_length: int | None) -> int | None:
        """Return the lower of `max_length` and the greatest length that the two sides allow."""
        if not (self.max_antecedent and self.max_consequent):
            return max_length
        return min(filter(None, (max_length, self.max_antecedent + self.max_consequent)))

    @property
    def has_filters(self) -> bool:
        """Whether a threshold applies after `min_confidence`."""
        return (self.min_lift, self.min_improvement, self.significance) != (None, None, None)

    @property
    def has_p_values(self) -> bool:
        return any(name.endswith("p_value") for name in self.columns)

    @property
    def applied_correction(self) -> Correction | None:
        """The correction, if a column requires one."""
        return self.correction if "adjusted_p_value" in self.columns else None


def validate_measures(
    measures: object, choices: tuple[str, ...], default_columns: tuple[str, ...]
) -> list[str] | None:
    """Return the `choices` that `measures` names. It may also name `default_columns`."""
    if measures is None:
        return None
    names = ensure_list(measures)
    for name in names:
        if name not in ("all", *choices, *default_columns):
            suggestion = suggest_names(str(name), choices, "measures")
            raise InputError(f"measures= has the unknown measure {name!r}. {suggestion}")
    if "all" in names:
        names = [*choices, *names]
    return [name for name in dict.fromkeys(map(str, names)) if name in choices]
