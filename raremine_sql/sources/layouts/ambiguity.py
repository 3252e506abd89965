"""Rejects a table that would be read as wide by default, but has evidence for another layout."""

import re
from dataclasses import dataclass

from raremine_sql.backends import TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.sources import column_names
from raremine_sql.sources.columns.encoding import MAX_CATEGORY_COUNT, is_identifier
from raremine_sql.sources.columns.statistics import ColumnProfile, ColumnStatistics
from raremine_sql.sources.item_separators import (
    are_list_literals,
    detect_item_separator,
    fetch_sample_texts,
    is_bracketed,
)
from raremine_sql.sources.relation import Column, SourceRelation

# In a table with more columns, only their names can identify a key and an item.
_MAX_LONG_TABLE_WIDTH = 5
# The fraction of distinct (key, item) pairs in a long table, with and without such names.
_MIN_NAMED_PAIR_RATIO, _MIN_UNNAMED_PAIR_RATIO = 0.75, 0.95


@dataclass(frozen=True)
class _ProfiledColumn:
    # 1-based, as in the list of cells.
    index: int
    name: str
    statistics: ColumnStatistics
    is_identifier: bool

    @property
    def is_categorical(self) -> bool:
        statistics = self.statistics
        is_code = statistics.kind == "number" and column_names.is_code_name(self.name)
        is_discrete = statistics.kind == "text" or statistics.are_integers or is_code
        return is_discrete and statistics.distinct_count > 1 and not statistics.are_flags

    @property
    def has_repeats(self) -> bool:
        return self.statistics.value_count >= 1.1 * self.statistics.distinct_count

    @property
    def has_digits(self) -> bool:
        return bool(re.search(r"\d", self.statistics.other_text or "0"))


def reject_other_layouts(
    relation: SourceRelation, columns: list[Column], profile: ColumnProfile, rows: TempTable
) -> None:
    """`rows` has the cells of `columns`, which `profile` describes."""
    profiled = [
        _ProfiledColumn(index, c.name, statistics, is_identifier(c, statistics))
        for (index, statistics), c in zip(profile.statistics.items(), columns, strict=True)
    ]
    _reject_basket_cells(profiled, profile)
    _reject_long_rows(profiled, profile, rows)
    _reject_basket_rows(relation, profiled, profile, rows)


def _reject_basket_cells(columns: list[_ProfiledColumn], profile: ColumnProfile) -> None:
    """Reject lists in any column, and separators in the only one, which has no itemset of two."""
    item_columns = [column for column in columns if not column.is_identifier]
    for column in columns:
        statistics, is_only_column = column.statistics, item_columns == [column]
        has_brackets = is_bracketed(statistics.other_text or "")
        if statistics.kind != "text" or not (is_only_column or has_brackets):
            continue
        values_sql = render(
            "sources/layouts/wide/queries:select_column_values",
            distinct_values=profile.distinct_values,
            column_index=column.index,
        )
        texts = fetch_sample_texts(profile.backend, values_sql, "cell", "hash(cell)")
        if are_list_literals(texts) or (is_only_column and detect_item_separator(texts)):
            raise InputError(
                f"The cells of {column.name!r} appear to have several items, as in "
                f"{max(texts, key=len)[:60]!r}. Pass item={column.name!r} to mine them as baskets, "
                'or layout="wide" to read each cell as one item.'
            )


def _reject_long_rows(
    columns: list[_ProfiledColumn], profile: ColumnProfile, rows: TempTable
) -> None:
    """In a long table a key repeats, and seldom has the same item twice."""
    if not (candidates := _find_key_and_item(columns)):
        return
    key, item, min_ratio = candidates
    min_pair_count = min_ratio * min(key.statistics.value_count, item.statistics.value_count)
    if key.statistics.distinct_count * item.statistics.distinct_count < min_pair_count:
        return
    pair_count = profile.backend.fetch_value(
        "sources/layouts/ambiguity/queries:count_pairs", rows=rows, indexes=(key.index, item.index)
    )
    if pair_count >= min_pair_count and pair_count > key.statistics.distinct_count:
        raise InputError(
            f"Column {key.name!r} repeats with different values of {item.name!r}, so a row could "
            f"be one item of a transaction. Pass transaction={key.name!r} and item={item.name!r} "
            'to group the rows, or layout="wide" if each row is a transaction.'
        )


def _find_key_and_item(
    columns: list[_ProfiledColumn],
) -> tuple[_ProfiledColumn, _ProfiledColumn, float] | None:
    """Return the most likely key and item, and the fraction of their pairs that must differ."""
    identifiers = [column for column in columns if column.is_identifier]
    if any(column_names.is_transaction_name(column.name) for column in identifiers):
        return None
    width = len(columns) - len(identifiers)
    categorical = [c for c in columns if c.is_categorical]
    categorical.sort(key=lambda column: -column.statistics.distinct_count)
    repeated = [column for column in categorical if column.has_repeats]
    keys = [column for column in repeated if column_names.is_transaction_name(column.name)]
    is_narrow = width <= _MAX_LONG_TABLE_WIDTH
    if is_narrow:
        keys += [
            c
            for c in repeated
            if column_names.is_key_name(c.name) and c.statistics.distinct_count > 2
        ]
    if keys and (items := [c for c in categorical if column_names.is_item_name(c.name)]):
        return keys[0], items[0], _MIN_NAMED_PAIR_RATIO
    keys = [column for column in keys if column.has_digits]
    keys += [column for column in repeated if is_narrow and _is_unnamed_key(column, width)]
    for key in keys[:1] if is_narrow else []:
        for item in repeated:
            if item != key and (item.statistics.kind == "text" or width == 2):
                is_named = column_names.is_key_name(key.name) and width <= 3
                return key, item, _MIN_NAMED_PAIR_RATIO if is_named else _MIN_UNNAMED_PAIR_RATIO
    return None


def _is_unnamed_key(column: _ProfiledColumn, width: int) -> bool:
    """Whether it has serial numbers or, beside one other column, many numbers or codes."""
    statistics = column.statistics
    if not column.has_digits or column_names.is_measure_name(column.name):
        return False
    is_serial = statistics.are_integers and statistics.distinct_count >= 0.9 * statistics.range_size
    if statistics.distinct_count <= MAX_CATEGORY_COUNT:
        return width == 2 and column.index == 1 and is_serial and statistics.distinct_count > 3
    return width == 2 or (column.index == 1 and is_serial)


def _reject_basket_rows(
    relation: SourceRelation,
    columns: list[_ProfiledColumn],
    profile: ColumnProfile,
    rows: TempTable,
) -> None:
    """Baskets fill the columns from the left, with values that move between them."""
    columns = [column for column in columns if not column.is_identifier]
    counts = [column.statistics.value_count for column in columns]
    if len(columns) < 2 or any(column.statistics.are_flags for column in columns[:1]):
        return
    is_unnamed = all(column.name.isdecimal() for column in columns) and not relation.is_file
    is_padded = counts == sorted(counts, reverse=True) and counts[-1] < 0.9 * counts[0]
    are_texts = all(column.statistics.kind == "text" for column in columns)
    are_integers = all(column.statistics.are_integers for column in columns)
    is_text_evidence = are_texts and (is_unnamed or (is_padded and len(columns) > 2))
    if (is_text_evidence or (are_integers and is_unnamed and is_padded)) and (
        profile.backend.fetch_value(
            "sources/layouts/ambiguity/has_basket_rows",
            rows=rows,
            distinct_values=profile.distinct_values,
            column_indexes=[column.index for column in columns],
        )
    ):
        header_option = " and header=True" if relation.file_format.get("header") else ""
        raise InputError(
            f"The values of the {relation.description} move between its columns, so a row could "
            f'be a basket. Pass layout="baskets"{header_option} if each cell is an item, or '
            'layout="wide" for items such as column=value.'
        )
