"""Resolves the item names in options to the items of the database."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from raremine_sql.backends import Feature, TempTable, render
from raremine_sql.errors import UnknownItem
from raremine_sql.patterns.constraints import validate_items
from raremine_sql.search import TransactionDatabase
from raremine_sql.sources.normalization import TextNormalization

_FLAG_BY_OPTION = {
    "containing": "is_contained",
    "any_of": "is_any_of",
    "excluding": "is_excluded",
    "antecedent": "is_antecedent",
    "consequent": "is_consequent",
    "negate": "is_negatable",
    "items": "is_present",
    "negated": "is_absent",
}


@dataclass(frozen=True)
class ResolvedItems:
    """The query of all items, with a Boolean column for each of `flags`."""

    item_counts_sql: str
    flags: tuple[str, ...] = ()
    # The number of distinct items in `containing`, and in `consequent`.
    contained_count: int = 0
    consequent_count: int = 0
    # Whether an option other than `excluding` names a negated item.
    requires_negated_item: bool = False

    @property
    def option_names(self) -> list[str]:
        """The options that name items, as messages spell them."""
        return [f"{option}=" for option, flag in _FLAG_BY_OPTION.items() if flag in self.flags]

    @property
    def required_flags(self) -> list[str]:
        """A pattern must have an item with each of these flags."""
        return [
            flag for flag in self.flags if flag in ("is_any_of", "is_antecedent", "is_consequent")
        ]

    def select_groups(self, groups: TempTable) -> Self:
        query = render(
            "patterns/groups/queries:filter_items", items_sql=self.item_counts_sql, groups=groups
        )
        return replace(self, item_counts_sql=query)

    def select_rule_items(self) -> Self:
        """Drop the items that neither side of a rule may contain."""
        if not {"is_antecedent", "is_consequent"} <= {*self.flags}:
            return self
        query = render(
            "patterns/item_resolution/queries:select_rule_items",
            items_sql=self.item_counts_sql,
            has_contained_items=bool(self.contained_count),
        )
        return replace(self, item_counts_sql=query)


def resolve_items(
    database: TransactionDatabase,
    names_by_option: Mapping[str, list[str] | None],
    normalization: TextNormalization,
    item_min_counts: Mapping[str, int] | None = None,
) -> ResolvedItems:
    """Flag the items that each option names, and add the column `item_min_count`."""
    backend, item_counts = database.backend, database.item_counts
    rows = [(option, name, 0) for option, names in names_by_option.items() for name in names or []]
    rows += [("item_counts", name, count) for name, count in (item_min_counts or {}).items()]
    if not rows:
        return ResolvedItems(item_counts.query)
    if grouped_items := database.grouped_items:
        # A name needs to exist in only one group.
        source = replace(database, item_counts=grouped_items.source_item_counts, grouped_items=None)
        items = resolve_items(source, names_by_option, normalization, item_min_counts)
        query = render(
            "patterns/groups/queries:copy_item_flags",
            item_counts=item_counts,
            source_items_sql=items.item_counts_sql,
        )
        return replace(items, item_counts_sql=query)
    query = render(
        "patterns/item_resolution/match_names",
        item_counts=item_counts,
        compares_values=backend.supports_feature(Feature.TYPED_ITEM_NAMES)
        and backend.get_column_kinds(item_counts.query)["item_value"] != "varchar",
        normalize_whitespace=normalization.normalize_whitespace,
        fold_case=normalization.fold_case,
        has_wildcards=any(name.endswith("=*") for _, name, _ in rows),
    )
    columns = list(map(list, zip(*rows, strict=True)))
    matches = backend.materialize_query("name_matches", query, parameters=columns)
    contained_count, consequent_count, requires_negated_item, option, unknown_name = (
        backend.fetch_row("patterns/item_resolution/summarize_matches", matches=matches)
    )
    if unknown_name is not None:
        nearest = backend.execute_template(
            "patterns/item_resolution/find_nearest_names",
            item_counts=item_counts,
            name=unknown_name,
        )
        raise UnknownItem.from_nearest_names(option, unknown_name, [name for (name,) in nearest])
    flags = {option: _FLAG_BY_OPTION[option] for option, names in names_by_option.items() if names}
    query = render(
        "patterns/item_resolution/flag_items", item_counts=item_counts, matches=matches, flags=flags
    )
    return ResolvedItems(
        query, tuple(flags.values()), contained_count, consequent_count, requires_negated_item
    )


def resolve_pattern(
    database: TransactionDatabase,
    normalization: TextNormalization,
    items: object = None,
    negated: object = None,
) -> tuple[list[str], list[str]]:
    """Return the values, as text, of the positive and of the negated items of one pattern."""
    names = {"items": validate_items("items", items), "negated": validate_items("negated", negated)}
    resolved_items = resolve_items(database, names, normalization)
    positive_items, negated_items = database.backend.fetch_row(
        "patterns/item_resolution/list_pattern_items",
        items_sql=resolved_items.item_counts_sql,
        flags=resolved_items.flags,
    )
    return positive_items, negated_items
