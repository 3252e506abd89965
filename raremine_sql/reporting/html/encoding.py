"""Encodes the rows of a report by column. scripts/columns.js decodes them.

A scalar column is a sorted dictionary with one code per row. An item column is the length of each
row's list, and one code per item: twice its index in the item names, plus 1 if it is negated.
"""

import base64
import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy
from numpy.typing import NDArray

from raremine_sql.backends import TempTable, render
from raremine_sql.reporting.charts.sample import ResultSample
from raremine_sql.reporting.preview import get_hidden_columns
from raremine_sql.result_kinds import BASIS, OUTLIER_COLUMNS, OUTLIERS
from raremine_sql.storage.column_comments import get_result_column_comment

ColumnType = Literal["number", "text", "items", "patterns"]

_DERIVED_RULE_MEASURES = ("support", "confidence", "lift", "leverage", "conviction")
# Up to this n, a product of two counts is an exact double, so those measures equal the result's.
_MAX_EXACT_TRANSACTION_COUNT = 2**26
_NUMBER_TYPE_IDS = ("integer", "bigint", "hugeint", "float", "double")
_COMPRESSION_LEVEL = 3


@dataclass(frozen=True)
class ItemColumn:
    name: str
    # The column whose items follow those of `name` in the report, each marked as negated.
    negated_name: str | None
    is_nested: bool


def list_item_columns(sample: ResultSample) -> list[ItemColumn]:
    if sample.kind is OUTLIERS:
        return [ItemColumn("patterns", None, is_nested=True)]
    if sample.kind is BASIS:
        # Its `negated` is a subset of its `items`, so the two stay apart.
        return [ItemColumn(name, None, is_nested=False) for name in sample.kind.item_columns]
    names = sample.kind.item_columns
    return [
        ItemColumn(name, negated_name if negated_name in sample.columns else None, is_nested=False)
        for name, negated_name in zip(names[::2], names[1::2], strict=True)
    ]


def classify_columns(
    sample: ResultSample, type_ids: dict[str, str] | None = None
) -> dict[str, ColumnType]:
    """Map each column of the report to its type. A key or a group is text, whatever its SQL type,
    since JavaScript would round a large integer.
    """
    item_columns = {column.name: column for column in list_item_columns(sample)}
    negated_names = {column.negated_name for column in item_columns.values()}
    group_names = sample.group_columns
    outlier_measures = (*OUTLIER_COLUMNS, "row", *["n"] * bool(group_names))

    def classify_column(name: str, type_id: str) -> ColumnType:
        if name in item_columns:
            return "patterns" if item_columns[name].is_nested else "items"
        is_key = sample.kind is OUTLIERS and name not in outlier_measures
        is_text = is_key or name in group_names or type_id not in _NUMBER_TYPE_IDS
        return "text" if is_text else "number"

    return {
        name: classify_column(name, type_id)
        for name, type_id in (type_ids or sample.columns).items()
        if name not in negated_names
    }


@dataclass(frozen=True)
class RowEncoder:
    """Encodes `rows`, which has the `type_ids` and is ordered by its `raremine_rank`."""

    sample: ResultSample
    rows: TempTable
    type_ids: dict[str, str]

    @cached_property
    def item_names(self) -> list[str]:
        """The names stay uncompressed, so that a text search shows which items a file names."""
        query = render("reporting/html/encoding/queries:list_names", items=self._items)
        names: list[str] = self.sample.backend.execute(query)[0][0]
        return names

    @property
    def has_integer_items(self) -> bool:
        types = self.sample.backend.get_column_types(self.rows.query)
        item_type = str(types[list_item_columns(self.sample)[0].name]).rstrip("[]")
        return item_type.endswith(("INT", "INTEGER"))

    def encode_columns(self) -> list[dict[str, Any]]:
        sample = self.sample
        hidden_names = get_hidden_columns(sample.record)
        hidden_names |= set() if sample.kind is OUTLIERS else {"id"}
        return [
            {
                "name": name,
                "type": column_type,
                "description": get_result_column_comment(name, sample.record),
                "isVisible": name not in hidden_names or column_type != "number",
                **self._encode_column(name, column_type),
            }
            for name, column_type in classify_columns(sample, self.type_ids).items()
        ]

    @cached_property
    def _items(self) -> TempTable:
        query = render(
            "reporting/html/encoding/number_items",
            rows=self.rows,
            item_columns=list_item_columns(self.sample),
        )
        return self.sample.backend.materialize_query("report_items", query)

    def _encode_column(self, name: str, column_type: ColumnType) -> dict[str, Any]:
        if column_type == "number":
            return self._encode_numbers(name)
        if column_type == "text":
            return self._encode_text(name)
        [column] = (column for column in list_item_columns(self.sample) if column.name == name)
        return self._encode_items(column)

    def _is_derived(self, name: str) -> bool:
        """Return whether scripts/measures.js computes the column, which would add megabytes."""
        if name == "surprise":
            return "expected_count" in self.type_ids
        is_exact = self.sample.record["n"] <= _MAX_EXACT_TRANSACTION_COUNT
        return self.sample.kind.has_rules and name in _DERIVED_RULE_MEASURES and is_exact

    def _encode_numbers(self, name: str) -> dict[str, Any]:
        if self._is_derived(name):
            return {}
        numbers = self._fetch_array("reporting/html/encoding/queries:select_numbers", name=name)
        dictionary, codes = numpy.unique(numbers, return_inverse=True)
        return {"dictionary": _encode_array(dictionary), "codes": _encode_integers(codes)}

    def _encode_text(self, name: str) -> dict[str, Any]:
        backend = self.sample.backend
        query = render("reporting/html/encoding/number_values", rows=self.rows, name=name)
        values = backend.materialize_query("report_values", query)
        names = backend.fetch_value("reporting/html/encoding/queries:list_names", items=values)
        codes = self._fetch_array(
            "reporting/html/encoding/queries:select_value_codes", name=name, values=values
        )
        return {
            "text": _compress_bytes(json.dumps(names).encode()),
            "codes": _encode_integers(codes),
        }

    def _encode_items(self, column: ItemColumn) -> dict[str, Any]:
        templates = {
            "codes": "reporting/html/encoding/select_item_codes",
            "lengths": "reporting/html/encoding/queries:select_lengths",
        }
        if column.is_nested:
            templates["patternCounts"] = "reporting/html/encoding/queries:select_pattern_counts"
            templates["patternLengths"] = "reporting/html/encoding/queries:select_pattern_lengths"
        arrays = {}
        for key, template in templates.items():
            values = {"items": self._items} if key == "codes" else {}
            arrays[key] = _encode_integers(self._fetch_array(template, column=column, **values))
        return {"negatedName": column.negated_name, **arrays}

    def _fetch_array(self, template: str, **values: object) -> NDArray[Any]:
        query = render(template, rows=self.rows, **values)
        [array] = self.sample.backend.fetch_arrays(query).values()
        return numpy.asarray(array)


def _encode_integers(integers: NDArray[Any]) -> dict[str, Any]:
    return _encode_array(integers.astype(numpy.min_scalar_type(integers.max(initial=0))))


def _encode_array(array: NDArray[Any]) -> dict[str, Any]:
    """Store the first bytes of all elements, then their second bytes, which compresses better."""
    little_endian = array.astype(array.dtype.newbyteorder("<"), copy=False)
    byte_planes = little_endian.view(numpy.uint8).reshape(-1, array.itemsize).T
    return {"elementSize": array.itemsize, "data": _compress_bytes(byte_planes.tobytes())}


def _compress_bytes(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, _COMPRESSION_LEVEL)).decode()
