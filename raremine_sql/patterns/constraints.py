"""The constraints on the length and the items of a pattern."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from raremine_sql.errors import InputError
from raremine_sql.validation import ensure_list, validate_integer


def format_item(item: object) -> str:
    r"""Return text that the database casts to `item`, so that a run record can store it in JSON.

    >>> print(format_item(b"a\x00"), format_item(timedelta(hours=-1)))
    a\x00 -3600000000 microseconds
    """
    if isinstance(item, bytes | bytearray | memoryview):
        escaped = re.sub(rb"""[^ -~]|[\\'"]""", lambda match: b"\\x%02X" % match[0][0], bytes(item))
        return escaped.decode("ascii")
    if isinstance(item, timedelta):
        return f"{item // timedelta(microseconds=1)} microseconds"
    return str(item).lower() if isinstance(item, bool) else str(item)


def validate_items(option: str, items: object) -> list[str] | None:
    """Return one item or several as a list of names without duplicates."""
    if items is None:
        return None
    item_list = [items] if isinstance(items, bytearray | memoryview) else ensure_list(items)
    if any(item is None or isinstance(item, list | tuple | set | Mapping) for item in item_list):
        raise InputError(f"{option}= must be an item or a list of items, got {items!r}.")
    return list(dict.fromkeys(map(format_item, item_list)))


@dataclass(kw_only=True)
class Constraints:
    """The field names are keys of the run record."""

    min_length: int | None = None
    max_length: int | None = None
    containing: list[str] | None = None
    any_of: list[str] | None = None
    excluding: list[str] | None = None

    def __post_init__(self) -> None:
        if self.min_length is not None:
            self.min_length = validate_integer("min_length", self.min_length)
        if self.max_length is not None:
            self.max_length = validate_integer("max_length", self.max_length)
        self.containing = validate_items("containing", self.containing) or None
        self.excluding = validate_items("excluding", self.excluding) or None
        self.any_of = validate_items("any_of", self.any_of)
        self.validate_alternatives("any_of", self.any_of)
        for item in self.containing or []:
            if item in (self.excluding or []):
                raise InputError(
                    f"{item!r} is in both containing= and excluding=, so no pattern can match. "
                    "Remove it from one of them."
                )
        self.require_length(self.min_length or 1, f"min_length={self.min_length}")
        self.require_length(len(self.containing or []), "the items of containing=")

    def with_max_length(self, max_length: int | None) -> Self:
        """Return a copy that is not validated, since a shorter search may be unsatisfiable."""
        constraints = copy(self)
        constraints.max_length = max_length
        return constraints

    def require_length(self, length: int, subject: str) -> None:
        """Raise an error if `max_length` is below the `length` that `subject` requires."""
        if self.max_length is not None and self.max_length < length:
            raise InputError(
                f"max_length must be at least {length} for {subject}, got {self.max_length}."
            )

    def validate_alternatives(self, option: str, items: list[str] | None) -> None:
        """Raise an error if a pattern requires one of `items` and can contain none."""
        if items is not None and set(items) <= set(self.excluding or []):
            requirement = "an item that is not in excluding=" if items else "at least one item"
            raise InputError(
                f"{option}= must have {requirement}, got {items!r}. "
                "Add an item, or omit the option."
            )
