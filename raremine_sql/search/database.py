"""The input and the output of a search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from raremine_sql.backends import Backend, TempTable, compute_row_offsets, render
from raremine_sql.run_record import RunLog
from raremine_sql.sources.transactions import Groups

# The usable bits of a BIGINT. sql/macros/bits.sql has the same constant.
WORD_BITS = 63


@dataclass(frozen=True)
class TransactionAggregates:
    """Columns per `tid`, which the search aggregates over each itemset's transactions."""

    table: TempTable
    # Maps each column to its SQL aggregate function.
    aggregate_functions: dict[str, str]
    # Whether a transaction counts as its column `weight` instead of 1.
    is_weighted: bool = False


@dataclass(frozen=True)
class GroupedItems:
    """The items of a database that is split by group. See search/groups.py."""

    groups: Groups
    # One row per positive item, with its `source_value` and its group.
    table: TempTable
    # An item value is its group's index times `radix`, plus the index of its source value.
    radix: int
    # One row, with the list `source_value_at` and a list `<column>_at` per column of the groups.
    lookup: TempTable
    # The item counts before the split.
    source_item_counts: TempTable


@dataclass(frozen=True)
class TransactionDatabase:
    """`n` transactions, ready to be searched."""

    backend: Backend
    run_log: RunLog
    # One row per transaction and item.
    occurrences: TempTable
    # One row per item, with its support count.
    item_counts: TempTable
    n: int
    max_patterns: int
    # Whether `item_counts` may include negated items.
    has_negation: bool = False
    max_negated: int | None = None
    # With weights, `n` and all counts are sums of weights, and a minimum count refers to the
    # transactions of weight `target_weight`.
    weights: TransactionAggregates | None = None
    target_weight: int = 1
    # The `stratum_index` of every `tid`, for stratified tests. The search does not read it.
    strata: TempTable | None = None
    # With a taxonomy, one row per `item_value` and `ancestor`. The search does not read it.
    ancestors: TempTable | None = None
    # If set, each item belongs to one group, and `item_counts` has `group_index` and `group_size`.
    grouped_items: GroupedItems | None = None
    # Whether the transactions are sequences. An item then has an occurrence for each `step`.
    is_sequential: bool = False
    # The steps or the duration within which each item of a pattern must follow the one before.
    max_gap: int | str | None = None
    # Whether the caller handles TooManyPatterns, so that the error needs no suggestions.
    is_speculative: bool = False

    @property
    def n_sql(self) -> int | str:
        """The n of a row: a number or, with groups, the name of a column."""
        return "group_size" if self.grouped_items else self.n

    @property
    def weight_table(self) -> TempTable | None:
        """The `weight` of each `tid`, unless all are 1."""
        return self.weights.table if self.weights else None

    def limit_patterns(self, max_patterns: int) -> Self:
        """Return the database for a speculative search, with at most `max_patterns`."""
        return replace(self, max_patterns=min(self.max_patterns, max_patterns), is_speculative=True)


@dataclass(frozen=True)
class Negation:
    """Item indexes above `positive_item_count` are negated items."""

    positive_item_count: int
    max_negated: int | None


@dataclass(frozen=True)
class ItemEncoding:
    """`table` has one row per item. `lookup` has one row, with one list per item attribute."""

    table: TempTable
    lookup: TempTable
    negation: Negation | None
    # The number of items that can occur together: all of them, or those of the widest group.
    width: int
    # Whether `table` has `group_index`, and `lookup` has the attribute `group_size`.
    is_grouped: bool

    def create_rank_lookup(self, backend: Backend) -> TempTable:
        """Return a lookup whose list `search_rank_at` is indexed by item index."""
        return _materialize_lookup(backend, self.table, ["search_rank"])


@dataclass(frozen=True)
class ItemsetLevels:
    """One table of itemsets per length from 1, with one column per item index."""

    levels: list[TempTable]
    items: ItemEncoding

    @property
    def row_count(self) -> int:
        return sum(level.row_count for level in self.levels)

    @property
    def levels_with_offsets(self) -> list[tuple[TempTable, int]]:
        return compute_row_offsets(self.levels)

    @property
    def tables_with_offsets(self) -> list[tuple[TempTable, int, int | None]]:
        """Each table, the number of rows before it, and its length."""
        return [(*pair, length) for length, pair in enumerate(self.levels_with_offsets, 1)]


def encode_items(
    database: TransactionDatabase,
    item_counts_sql: str,
    *,
    order: Sequence[str] = (),
    attributes: Sequence[str] = (),
) -> ItemEncoding:
    """Assign each item an item index and a search rank, and add `attributes` to the lookup.

    The search order is by the columns in `order`, then positive before negated, then rarest first.
    """
    backend, negation = database.backend, None
    query = render("search/database/encode_items", item_counts=item_counts_sql, order=order)
    table = backend.materialize_query("items", query)
    width = table.row_count
    if is_grouped := bool(database.grouped_items):
        attributes = [*attributes, "group_size"]
        width = backend.fetch_value("search/database/queries:get_max_group_width", items=table)
    lookup = _materialize_lookup(backend, table, attributes)
    if database.has_negation:
        count = backend.fetch_value("search/database/queries:count_positive_items", items=table)
        negation = Negation(count, database.max_negated)
    return ItemEncoding(table, lookup, negation, width, is_grouped)


def _materialize_lookup(backend: Backend, items: TempTable, attributes: Sequence[str]) -> TempTable:
    query = render("search/database/build_lookup", items=items, attributes=attributes)
    return backend.materialize_query("lookup", query)
