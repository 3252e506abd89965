"""Translates the items of a model into conditions on raw rows."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal, Self

from raremine_sql.sources import Transactions
from raremine_sql.sources.columns.encoding import ColumnEncoding, format_interval
from raremine_sql.sources.relation import Column
from raremine_sql.tasks.scoring.unicode import fold_text

# Months count from 1, and weekdays from 0.
_CALENDAR_NAMES = {
    "month": "- January February March April May June July August September October November "
    "December",
    "weekday": "Sunday Monday Tuesday Wednesday Thursday Friday Saturday",
}
_BOOLEAN_TEXTS = dict.fromkeys(("yes", "y", "t"), "true") | dict.fromkeys(("no", "n", "f"), "false")

FieldKind = Literal["item", "text", "boolean", "number", "date", "time"]


@dataclass(frozen=True)
class Field:
    """A column, and how its cells are parsed. See tasks/scoring/macros/field_values.sql."""

    column: str
    kind: FieldKind
    # If set, the field's value is this part of a date or time, as a number.
    calendar_part: str | None = None
    # Whether a cast to DOUBLE gives the value, which is not so for text or FLOAT.
    is_exact: bool = False
    decimal_separator: str | None = None
    day_first: bool = True
    # The zone that instants are converted to, text with a UTC offset included. None in format 1.
    time_zone: str | None = None
    # The `kind` of the training column. None in format 1.
    column_type: str | None = None

    @classmethod
    def from_encoding(cls, encoding: ColumnEncoding, kind: FieldKind) -> Self:
        return cls(
            encoding.column.name,
            kind,
            is_exact=encoding.column.is_exact,
            decimal_separator=encoding.decimal,
            day_first=encoding.day_first,
            time_zone=encoding.time_zone,
            column_type=encoding.column.kind,
        )


@dataclass(frozen=True)
class Condition:
    """A row has `item` if `field` equals `value` or, without one, is in [lower, upper)."""

    item: str
    field: Field
    value: str | None = None
    lower: float = -math.inf
    upper: float = math.inf

    @classmethod
    def from_range(cls, encoding: ColumnEncoding, lower: float, upper: float) -> Self:
        item = f"{encoding.name}={format_interval(lower, upper)}"
        return cls(item, Field.from_encoding(encoding, "number"), None, lower, upper)

    @property
    def group_key(self) -> Field | Condition:
        """The key that all ranges of one field share."""
        return self.field if self.value is None else self

    @property
    def folded_value(self) -> str:
        return fold_text(self.value or "")

    @property
    def boolean_text(self) -> str | None:
        """What a value such as yes becomes in a database that loads its column as BOOLEAN."""
        return _BOOLEAN_TEXTS.get((self.value or "").lower()) if self.field.kind == "text" else None

    @property
    def microseconds(self) -> int | None:
        """A date's `value` since 0001-01-01, or a time's since midnight. None if it is neither."""
        timestamp = _parse_timestamp(self.value or "", self.field.kind)
        if timestamp is None or timestamp.tzinfo:
            return None
        return (timestamp - datetime.min) // timedelta(microseconds=1)

    def intersect_range(self, other: Self) -> Self:
        lower, upper = max(self.lower, other.lower), min(self.upper, other.upper)
        item = f"{self.item.rpartition('=')[0]}={format_interval(lower, upper)}"
        return replace(self, item=item, lower=lower, upper=upper)


def build_condition(item: str, transactions: Transactions) -> Condition:
    """Return the condition under which a row contains `item`."""
    if not transactions.encodings:
        return build_item_condition(item, transactions.columns[0])
    if transactions.layout == "onehot":
        [encoding] = (encoding for encoding in transactions.encodings if encoding.name == item)
        return Condition(item, Field.from_encoding(encoding, "boolean"), "true")
    prefixes = (
        (f"{encoding.name}.{part}=" if part else f"{encoding.name}=", encoding, part)
        for encoding in transactions.encodings
        for part in (None, *encoding.parts)
    )
    prefix, encoding, part = max(
        (entry for entry in prefixes if item.startswith(entry[0])), key=lambda entry: len(entry[0])
    )
    value = item.removeprefix(prefix)
    if part:
        number = _CALENDAR_NAMES[part].split().index(value) if part in _CALENDAR_NAMES else value
        field = Field.from_encoding(encoding, "time" if encoding.kind == "time" else "date")
        return Condition(item, replace(field, calendar_part=part), str(number))
    if encoding.edges is not None and value in encoding.intervals:
        edges, index = [-math.inf, *encoding.edges, math.inf], encoding.intervals.index(value)
        return Condition.from_range(encoding, edges[index], edges[index + 1])
    if encoding.edges is not None or encoding.parts:
        return Condition(item, Field.from_encoding(encoding, "text"), value)
    assert encoding.kind != "flag"
    kind = _infer_kind(encoding.column) if encoding.kind == "text" else encoding.kind
    return _build_value_condition(item, Field.from_encoding(encoding, kind), value)


def _infer_kind(column: Column) -> FieldKind:
    """Each database formats these types differently, so they are not compared as text."""
    if column.is_number:
        return "number"
    if column.kind == "date" or column.kind.startswith("timestamp"):
        return "date"
    if column.kind in ("time", "time_ns"):
        return "time"
    return "boolean" if column.kind == "boolean" else "text"


def build_item_condition(item: str, column: Column) -> Condition:
    kind = _infer_kind(column)
    # A double cannot represent every integer, and all databases format integers alike.
    if column.has_text or kind == "text" or (kind == "number" and item.lstrip("-").isdigit()):
        kind = "item"
    # The text of an instant may have any UTC offset, and only its equality matters.
    time_zone = "UTC" if column.is_timestamptz else None
    field = Field(
        column.name, kind, is_exact=column.is_exact, time_zone=time_zone, column_type=column.kind
    )
    value = item
    if time_zone and (instant := _parse_timestamp(item, kind)):
        value = str(instant.astimezone(UTC))
    return _build_value_condition(item, field, value)


def _build_value_condition(item: str, field: Field, value: str) -> Condition:
    """A `value` that is not valid for the kind of `field` is compared as text."""
    if field.kind == "number":
        with suppress(ValueError):
            if not math.isnan(float(value)):
                return Condition(item, field, value)
    elif field.kind not in ("date", "time"):
        return Condition(item, field, value)
    elif timestamp := _parse_timestamp(value, field.kind):
        # The format of `format_timestamp` in macros/parsing.sql.
        text = timestamp.replace(tzinfo=None).isoformat(" ", "microseconds").rstrip("0").rstrip(".")
        text = text.replace(" 00:00:00", "") if field.kind == "date" else text.split()[1]
        return Condition(item, field, text)
    return Condition(item, replace(field, kind="text"), value)


def _parse_timestamp(text: str, kind: FieldKind) -> datetime | None:
    # `format_timestamp` leaves only the fraction of a time in the first second of a day.
    text = f"0001-01-01 {text}" if kind == "time" else re.sub(r"^(.{10})\.", r"\1 00:00:00.", text)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return None
