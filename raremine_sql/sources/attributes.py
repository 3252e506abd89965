"""The columns that have one value per transaction, and are read together with its items."""

from dataclasses import dataclass
from typing import Self

from raremine_sql.backends import TempTable, render
from raremine_sql.defaults import MEASURES, SURPRISE_MEASURES
from raremine_sql.errors import InputError
from raremine_sql.result_kinds import ITEM_COLUMNS
from raremine_sql.sources.labels import LabelColumn
from raremine_sql.sources.options import SourceOptions, is_case_folded
from raremine_sql.sources.relation import Column, SourceRelation

# The columns of a result with groups, of its views and change log, and of its matches.
_RESULT_COLUMNS = {
    *("id", "n", *ITEM_COLUMNS, "length", "support_count", "support", "bond", "all_confidence"),
    *("antecedent_count", "consequent_count", "confidence", "lift", "leverage", "conviction"),
    *(*MEASURES, *SURPRISE_MEASURES, "side", "item", "is_negated", "row", "actual"),
    *("refresh", "changed_at", "change", "count_before", "count_after"),
}


@dataclass(frozen=True)
class AttributeColumns:
    """The columns of `stratify`, `weight` and `group_by`. See macros/attributes.sql."""

    # Its cells are normalized like class labels.
    stratum: LabelColumn | None
    weight: Column | None
    groups: list[Column]
    normalize_whitespace: bool
    missing: list[str] | None
    decimal: str | None

    @classmethod
    def from_options(cls, relation: SourceRelation, options: SourceOptions) -> Self:
        def get_column(option: str, name: str) -> Column:
            return _get_attribute_column(relation, options, option, name)

        stratum = None
        if options.stratify is not None:
            column = get_column("stratify", options.stratify)
            fold_case = is_case_folded(options.case, relation.is_file)
            stratum = LabelColumn(column, relation.is_file, fold_case, options.missing)
        groups = list(
            dict.fromkeys(get_column("group_by", name) for name in options.group_by or [])
        )
        for column in groups:
            _validate_group_column(column)
        return cls(
            stratum=stratum,
            weight=None if options.weight is None else get_column("weight", options.weight),
            groups=groups,
            normalize_whitespace=relation.is_file,
            missing=options.missing,
            decimal=options.decimal,
        )

    def __bool__(self) -> bool:
        return bool(self.stratum or self.weight or self.groups)


def remove_attribute_columns(rows: TempTable, *, has_label: bool, has_steps: bool) -> TempTable:
    """Return the occurrences in the `rows` of a long table."""
    query = render(
        "sources/queries:select_occurrences", rows=rows, has_label=has_label, has_steps=has_steps
    )
    return TempTable.from_query(query, rows.row_count)


def _get_attribute_column(
    relation: SourceRelation, options: SourceOptions, option: str, name: str
) -> Column:
    column = relation.get_column(name)
    if column.is_list or (options.item and column == relation.get_column(options.item)):
        raise InputError(
            f"Column {column.name!r} contains {'lists' if column.is_list else 'the items'}. "
            f"Set {option}= to a column with one value per transaction."
        )
    return column


def _validate_group_column(column: Column) -> None:
    if column.name.casefold() in _RESULT_COLUMNS:
        raise InputError(
            f"group_by= names the column {column.name!r}, and a result has its own column of that "
            "name. Rename it in the source, or in a view."
        )
    if column.kind in ("struct", "map", "union", "variant", "geometry"):
        raise InputError(
            f"Column {column.name!r} has {column.kind} values. Set group_by= to columns of text, "
            "numbers or dates."
        )
