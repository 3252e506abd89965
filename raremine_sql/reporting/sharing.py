"""The allowlist of run record fields that a report or a published copy may contain."""

import re
from collections.abc import Collection, Container, Mapping
from pathlib import PureWindowsPath
from typing import Any, cast

from raremine_sql.run_record import RunRecord

REDACTED = "(redacted)"

_RECORD_KEYS = (
    *("format", "id", "task", "kind", "n", "rows", "holds_subsets"),
    *("levels", "started", "seconds", "versions"),
)
_SOURCE_KEYS = (
    *("kind", "layout", "transaction", "known_by", "bins", "time_zone"),
    *("fingerprint", "target", "group_by"),
)
_SOURCE_OPTION_KEYS = (
    *("transaction", "item", "layout", "case", "label", "time", "window", "time_zone"),
    *("bins", "kept_bins", "class_bins", "known_by", "item_separator", "decimal", "day_first"),
    *(
        "header",
        "encoding",
        "separator",
        "sheet",
        "column_time_zones",
        "item_columns",
        "order",
        "with_steps",
        "stratify",
        "weight",
        "group_by",
    ),
)
_MODEL_KEYS = ("bases", "classes", "target", "cut", "calibration")
_INPUT_SCHEMA_KEYS = ("keys", "item", "tidy", "fold", "may_fold", "known_by", "time_zone")
# Text in any other task option is treated as an item name.
_TEXT_OPTION_KEYS = (
    *("task", "keep", "by", "correction"),
    *("measures", "method", "target", "min_growth", "max_gap", "stratify"),
)
_NESTED_OPTION_KEYS = ("itemsets", "basis")
# A model reads its source's column names only to keep its output columns distinct from these.
_OUTPUT_COLUMN = re.compile(r"(?i)(model_)*(score|flagged|predicted|probability|score_margin.*)")
_NUMBER_OR_DATE = re.compile(r"\W*\d")


def build_shareable_record(record: RunRecord, listed_items: Collection[str] = ()) -> RunRecord:
    """Return a copy of `record` with no notice, directory, refresh state or unlisted item.

    `listed_items` has the names of the items in the result's rows. Any other item that an option
    names may be below the minimum, so it is replaced by `REDACTED`.
    """
    item_names = {*listed_items, *(f"not {name}" for name in listed_items)}
    source = _build_source(record["source"], item_names)
    shareable = _select_keys(record, _RECORD_KEYS) | {
        "source": source,
        "options": _build_options(record["options"], item_names),
        "notices": [],
    }
    if model := record.get("model"):
        input_schema = _select_keys(model["shape"], _INPUT_SCHEMA_KEYS) | {
            "missing": source["options"]["missing"],
            "names": list(filter(_OUTPUT_COLUMN.fullmatch, model["shape"]["names"])),
        }
        shareable["model"] = _select_keys(model, _MODEL_KEYS) | {"shape": input_schema}
    return cast(RunRecord, shareable)


def _build_source(source: Mapping[str, Any], item_names: Container[str]) -> dict[str, Any]:
    def filter_columns(columns: list[str] | None) -> list[str] | None:
        """In the onehot layout, a column name is an item."""
        if columns is None or source["layout"] != "onehot":
            return columns
        return [name for name in columns if name in item_names or name in source["known_by"]]

    # A null token such as -999 would fall into a bin. Other tokens cannot match a listed item.
    has_bins = any(source["bins"].values())
    null_tokens = filter(_NUMBER_OR_DATE.match, source["options"]["missing"] or [])
    options: dict[str, Any] = _select_keys(source["options"], _SOURCE_OPTION_KEYS) | {
        "columns": filter_columns(source["options"]["columns"]),
        # A taxonomy names items beyond the result, so only its existence is shared.
        "recorded_taxonomy": {} if source["options"].get("recorded_taxonomy") else None,
        "missing": (list(null_tokens) or None) if has_bins else None,
    }
    # PureWindowsPath splits at both separators, so the recording platform does not matter.
    file_names = ", ".join(PureWindowsPath(path).name for path in source["paths"])
    return _select_keys(source, _SOURCE_KEYS) | {
        "name": file_names or source["name"],
        "paths": [],
        "file": {},
        "columns": filter_columns(source["columns"]),
        "options": options,
    }


def _build_options(options: Mapping[str, Any], item_names: Container[str]) -> dict[str, Any]:
    def redact_items(value: Any) -> Any:
        if isinstance(value, str):
            return value if value in item_names or value.endswith("=*") else REDACTED
        if isinstance(value, list):
            return list(map(redact_items, value))
        if isinstance(value, dict):
            return {redact_items(name): redact_items(entry) for name, entry in value.items()}
        return value

    def build_value(key: str, value: Any) -> Any:
        if key in _NESTED_OPTION_KEYS:
            return _build_options(value, item_names)
        return value if key in _TEXT_OPTION_KEYS else redact_items(value)

    return {key: build_value(key, value) for key, value in options.items()}


def _select_keys(mapping: Mapping[str, Any], keys: Container[str]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key in keys}
