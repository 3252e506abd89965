"""Validates arguments. An error names the parameter and its value."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from importlib.util import find_spec
from numbers import Real
from typing import Any

from raremine_sql.errors import InputError, RaremineError

_MAX_LISTED_NAMES = 20


def validate_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal) or not math.isfinite(value):
        raise InputError(f"{name} must be a number, got {value!r}.")
    return float(value)


def validate_integer(name: str, value: object, minimum: int = 1) -> int:
    if not (number := validate_number(name, value)).is_integer() or number < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, got {value}.")
    return int(number)


def validate_range(name: str, value: object, minimum: float, maximum: float = math.inf) -> float:
    if not minimum <= (number := validate_number(name, value)) <= maximum:
        bounds = f"at least {minimum}" if maximum == math.inf else f"from {minimum} to {maximum}"
        raise InputError(f"{name} must be {bounds}, got {value}.")
    return number


def validate_fraction(name: str, value: object) -> float:
    if not 0 <= (number := validate_number(name, value)) <= 1:
        raise InputError(f"{name} must be from 0 to 1, got {value}. Write 80% as 0.8.")
    return number


def validate_probability(name: str, value: object) -> float:
    if not 0 < (number := validate_number(name, value)) <= 1:
        raise InputError(
            f"{name} must be a probability above 0 and at most 1, such as 0.01, got {value}."
        )
    return number


def validate_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, got {value!r}.")


def validate_names(name: str, value: object, kind: str = "a column") -> list[str] | None:
    """Return one name or several as a list without duplicates."""
    if value is None:
        return None
    names = ensure_list(value)
    if not names or not all(isinstance(element, str) for element in names):
        raise InputError(f"{name} must be the name of {kind} or a list of names, got {value!r}.")
    return list(dict.fromkeys(names))


def ensure_list(value: object) -> list[Any]:
    """Return the elements of an argument that is either one value or a collection."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return list(value)
    return [value]


def require_one_option(options: Mapping[str, Any], *alternatives: str) -> tuple[str, Any]:
    """Return the name and value of the only one of `alternatives` that is not None."""
    given = [(name, options[name]) for name in alternatives if options.get(name) is not None]
    names = " or ".join(f"{name}=" for name in alternatives)
    if not given:
        raise InputError(f"A threshold is missing. Give {names}.")
    if len(given) > 1:
        raise InputError(f"Give {names}, not both.")
    return given[0]


def require_modules(*modules: str, extra: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise RaremineError(f"This needs {missing[0]}, which the [{extra}] extra installs.")


def suggest_names(unknown_name: str, known_names: Iterable[str], kind: str) -> str:
    """Return a sentence with the names closest to `unknown_name`, or else with the first few."""
    names = {name.casefold(): name for name in known_names}
    if closest := get_close_matches(unknown_name.casefold(), names):
        return f"Did you mean {' or '.join(repr(names[name]) for name in closest)}?"
    if not names:
        return f"There are no {kind}."
    listed = ", ".join(map(repr, list(names.values())[:_MAX_LISTED_NAMES]))
    return f"The {kind} are {listed}{', ...' if len(names) > _MAX_LISTED_NAMES else '.'}"
