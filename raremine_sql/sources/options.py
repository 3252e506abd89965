"""The options that specify how a source is read."""

import codecs
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, Self, TypedDict, get_args

from raremine_sql.defaults import Case, Layout
from raremine_sql.errors import InputError
from raremine_sql.validation import (
    suggest_names,
    validate_choice,
    validate_integer,
    validate_names,
    validate_number,
)

# For one column: "auto", a number of bins, their edges, calendar parts, or None for no bins.
Binning = Literal["auto"] | int | list[float] | list[str] | None

CALENDAR_PARTS = ("year", "quarter", "month", "day", "weekday", "hour")
LIST_LAYOUTS = ("baskets", "sequences")
FILE_OPTIONS = ("header", "encoding", "separator", "sheet")
# The fields whose key in a run record differs from their name.
_RECORD_KEYS = {
    "recorded_bins": "kept_bins",
    "supervised_bin_count": "class_bins",
    "identifier_columns": "known_by",
}


class FileOptions(TypedDict, total=False):
    """The options that resolve a file's ambiguities, wherever new data is read."""

    decimal: Literal[".", ","] | None
    day_first: bool | None
    header: bool | None
    encoding: str | None
    separator: str | None
    sheet: str | int | None


class NewDataOptions(FileOptions, total=False):
    """Adds the options for new data in a different layout."""

    transaction: str | Iterable[str] | None
    item: str | Iterable[str] | None
    order: str | None
    item_separator: str | None
    layout: Layout | None
    case: Case | None


@dataclass(frozen=True, kw_only=True)
class SourceOptions:
    transaction: list[str] | None = None
    item: str | None = None
    # If `item=` names several columns, `item` is the name of the column that combines them.
    item_columns: list[str] | None = None
    order: str | None = None
    columns: list[str] | None = None
    layout: Layout | None = None
    case: Case | None = None
    bins: Binning | dict[str, Binning] = "auto"
    missing: list[str] | None = None
    item_separator: str | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    header: bool | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | int | None = None
    label: str | None = None
    weight: str | None = None
    group_by: list[str] | None = None
    time: str | None = None
    # Any source. It is not stored: `recorded_taxonomy` identifies it in a run record.
    taxonomy: object = None
    recorded_taxonomy: dict[str, Any] | None = None
    # Set from the task's option of this name.
    stratify: str | None = None
    # Set by a task that reads the order within transactions, if they have one.
    with_steps: bool = False
    # An interval, or a number of transactions.
    window: str | int | None = None
    time_zone: str | None = None
    # Recorded when `time_zone` was not given: the zone of each TIMESTAMPTZ column, by its
    # case-folded name. Text in other columns is then not converted.
    column_time_zones: dict[str, str] | None = None
    # For a refresh: the edges and calendar parts of the first run, which override `bins`.
    recorded_bins: dict[str, Binning] | None = None
    # For a classifier: the maximum number of bins, which are narrower where a rare class occurs.
    supervised_bin_count: int | None = None
    # For new data: the identifier columns of the data that was mined, which give no items.
    identifier_columns: list[str] | None = None
    # The `source` of the run record whose source is read again. Where the data is ambiguous, it is
    # read as it was then. This field is not stored.
    recorded_source: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        validate_choice("layout", self.layout, get_args(Layout))
        validate_choice("case", self.case, get_args(Case))
        self._validate_columns()
        self._validate_text_options()

    @classmethod
    def from_arguments(cls, **arguments: Any) -> Self:
        """Validate the keyword arguments of `Miner`, and convert them to the field types."""
        converted: dict[str, Any] = {
            "transaction": validate_names("transaction", arguments.get("transaction")),
            "columns": validate_names("columns", arguments.get("columns")),
            "group_by": validate_names("group_by", arguments.get("group_by")),
            "window": validate_extent("window", arguments.get("window")),
            "bins": validate_bins(arguments.get("bins", "auto")),
            "missing": validate_names("missing", arguments.get("missing"), "a value"),
        }
        return cls(**arguments | converted | _parse_item(arguments.get("item")))

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        field_names = {key: name for name, key in _RECORD_KEYS.items()}
        return cls(**{field_names.get(key, key): value for key, value in record.items()})

    @classmethod
    def from_source_record(cls, source_record: Mapping[str, Any]) -> Self:
        """Return the options that read the source of a stored result again."""
        return cls.from_record({**source_record["options"], "recorded_source": source_record})

    def to_record(self) -> dict[str, Any]:
        stored_names = (name for name in vars(self) if name not in ("recorded_source", "taxonomy"))
        return {_RECORD_KEYS.get(name, name): getattr(self, name) for name in stored_names}

    @property
    def recorded_file(self) -> Mapping[str, Any]:
        """The detected format of the file in `recorded_source`."""
        return (self.recorded_source or {}).get("file") or {}

    @property
    def named_columns(self) -> list[str]:
        items = self.item_columns or filter(None, [self.item])
        single_names = filter(None, [self.order, self.label])
        return [
            *(self.transaction or []),
            *items,
            *single_names,
            *self.attribute_names,
            *(self.columns or []),
        ]

    @property
    def attribute_names(self) -> list[str]:
        """The columns that give items only if `columns` names them."""
        return [*filter(None, [self.time, self.stratify, self.weight]), *(self.group_by or [])]

    @property
    def is_table(self) -> bool:
        """Whether the options imply that a file contains a table."""
        has_columns = self.named_columns or self.identifier_columns
        return bool(has_columns) or bool(self.layout and not self.has_list_layout)

    @property
    def has_taxonomy(self) -> bool:
        return self.taxonomy is not None or self.recorded_taxonomy is not None

    @property
    def has_list_layout(self) -> bool:
        """Whether `layout` says that each row or line is a list of items."""
        return self.layout in LIST_LAYOUTS

    def _validate_columns(self) -> None:
        for name in ("item", "order", "label", "time", "stratify", "weight"):
            if not isinstance(column := getattr(self, name), str | None):
                raise InputError(f"{name}= must be the name of one column, got {column!r}.")
        if isinstance(self.window, str) and not self.time:
            raise InputError(f"window={self.window!r} needs time=, the timestamp column.")
        if isinstance(self.window, int) and self.weight is not None:
            raise InputError(
                f"window={self.window} can't be combined with weight={self.weight!r}, since it "
                "could end within a weighted transaction. Pass time= and a window such as '7 days'."
            )
        if self.transaction and not self.item:
            raise InputError(
                f"transaction={self.transaction} needs item=, the item column. "
                "Omit both if each row is a transaction."
            )
        if self.item_columns and not self.transaction:
            raise InputError(
                f"item={self.item_columns} needs transaction=. If each row is a transaction, "
                "pass them as columns= instead."
            )
        if self.order and not self.transaction:
            raise InputError(
                f"order={self.order!r} needs transaction= and item=. "
                'If each row or line is a sequence, pass layout="sequences" instead.'
            )
        if self.item and self.columns:
            raise InputError(
                "Pass item= for one item column or columns= for a wide table, "
                f"got both {self.item!r} and {self.columns}."
            )
        if self.item and self.bins not in ("auto", None):
            raise InputError(
                f"bins= is for the columns of a wide table, and item={self.item!r} is not binned."
            )
        implied_layouts = ("long",) if self.transaction else LIST_LAYOUTS if self.item else ()
        requirements = {
            "long": "transaction= and item=",
            "baskets": "item= or columns=, and no transaction=",
            "sequences": "no transaction=. With transaction= and item=, pass order= instead",
        }
        has_constraint = implied_layouts or self.layout == "long"
        if self.layout and has_constraint and self.layout not in implied_layouts:
            requirement = requirements.get(self.layout, "columns=, and no transaction= or item=")
            raise InputError(f"layout={self.layout!r} takes {requirement}.")

    def _validate_text_options(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal= must be '.' or ',', got {self.decimal!r}.")
        for name in ("header", "day_first"):
            if not isinstance(value := getattr(self, name), bool | None):
                raise InputError(f"{name}= must be True or False, got {value!r}.")
        if not isinstance(self.item_separator, str | None) or self.item_separator == "":
            raise InputError(
                f"item_separator= takes text such as ';', got {self.item_separator!r}."
            )
        if not isinstance(self.time_zone, str | None) or self.time_zone == "":
            raise InputError(
                f"time_zone= takes a name such as 'Europe/Berlin', got {self.time_zone!r}."
            )
        separator = self.separator
        if separator is not None and not (
            isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'
        ):
            raise InputError(f"separator= takes one character such as ';', got {separator!r}.")
        try:
            b"".decode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError, TypeError:
            raise InputError(
                f"encoding= takes a name such as 'utf-8' or 'cp1252', got {self.encoding!r}."
            ) from None


def validate_file_options(
    arguments: Mapping[str, Any], schema: type = FileOptions
) -> dict[str, Any]:
    """Return the `arguments` that are not None. Each must be a key of the TypedDict `schema`."""
    for name in arguments.keys() - schema.__annotations__.keys():
        raise InputError(
            f"There is no {name}=. {suggest_names(name, schema.__annotations__, 'options')}"
        )
    return {name: value for name, value in arguments.items() if value is not None}


def validate_new_data_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    keys = validate_names("transaction", arguments.get("transaction"))
    options = validate_file_options({**arguments, "transaction": keys}, NewDataOptions)
    return options | (_parse_item(options["item"]) if "item" in options else {})


def _parse_item(item: object) -> dict[str, Any]:
    names = validate_names("item", item) or []
    return {"item": ", ".join(names) or None, "item_columns": names if names[1:] else None}


def is_case_folded(case: Case | None, is_file: bool) -> bool:
    """Whether variants in letter case are merged, which is the default for a file."""
    return case == "fold" or (case is None and is_file)


def validate_extent(name: str, extent: Any) -> str | int | None:
    """Return a positive count, or the text of a duration, which only the database can validate."""
    if extent is None or (isinstance(extent, str) and not extent.strip().isdecimal()):
        return extent
    if isinstance(extent, timedelta):
        return f"{extent // timedelta(microseconds=1)} microseconds"
    return validate_integer(name, int(extent) if isinstance(extent, str) else extent)


def validate_bins(bins: Any) -> Binning | dict[str, Binning]:
    if isinstance(bins, Mapping):
        return {str(name): _validate_binning(f"bins= for {name!r}", bins[name]) for name in bins}
    if isinstance(bins, Iterable) and not isinstance(bins, str):
        raise InputError(f"bins= takes edges by column, as in {{'age': [30, 45]}}, got {bins!r}.")
    return _validate_binning("bins=", bins)


def _validate_binning(name: str, binning: Any) -> Binning:
    if binning is None:
        return None
    if isinstance(binning, str) and binning == "auto":
        return "auto"
    if not isinstance(binning, Iterable) or isinstance(binning, str):
        return validate_integer(name, binning, minimum=2)
    values = list(binning)
    if values and all(isinstance(part, str) for part in values):
        if unknown_parts := [part for part in values if part not in CALENDAR_PARTS]:
            raise InputError(
                f"{name} must be edges or some of {', '.join(CALENDAR_PARTS)}, "
                f"got {unknown_parts[0]!r}."
            )
        return list(dict.fromkeys(values))
    # The outer bins are always unbounded.
    finite_edges = [edge for edge in values if edge not in (math.inf, -math.inf)]
    edges = [validate_number(f"An edge in {name}", edge) for edge in finite_edges]
    if edges != sorted(set(edges)):
        raise InputError(f"{name} must be strictly increasing, got {values}.")
    return edges
