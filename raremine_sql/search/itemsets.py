"""The itemsets that a search retains, and their conversion from bitmasks to item indexes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from raremine_sql.backends import Backend, Feature, TempTable, compute_row_offsets, render
from raremine_sql.search.database import ItemEncoding, ItemsetLevels
from raremine_sql.search.views import list_index_columns, select_columns, union_tables

# From this many bitmasks, building a lookup table for the first root costs less than it saves.
_MIN_LOOKUP_ROW_COUNT = 20_000


@dataclass(frozen=True)
class Itemsets:
    """Itemsets with a `support_count` and further `columns`, in two forms."""

    items: ItemEncoding
    # The tables with one `item_index_<i>` per item, by length. Length 1 is always present.
    levels: dict[int, TempTable]
    # The other itemsets, with an `id` from 1, `length`, and the sorted `item_indexes` and `items`.
    lists: TempTable | None
    max_length: int
    columns: Sequence[str] = ()
    # Whether some subsets of an itemset can lie outside its root.
    has_several_roots: bool = False

    @property
    def tables(self) -> list[TempTable]:
        return [*self.levels.values(), *([self.lists] if self.lists else [])]

    @property
    def row_count(self) -> int:
        return sum(table.row_count for table in self.tables)

    @property
    def tables_with_offsets(self) -> list[tuple[TempTable, int, int | None]]:
        """Each table, the number of rows before it, and its length unless it has lists."""
        offsets = compute_row_offsets(self.tables)
        return [
            (*pair, length) for pair, length in zip(offsets, [*self.levels, None], strict=False)
        ]

    def render_lists(self) -> str:
        """Render all itemsets in the form of `lists`."""
        return render(
            "search/itemsets/union_lists", tables=self.tables_with_offsets, columns=self.columns
        )

    def filter_rows(
        self, backend: Backend, render_condition: Callable[[int | None], str | None]
    ) -> Self:
        """Apply `render_condition(length)` to each table, unless it returns None. The condition
        can read the item lookup. For the lists, `length` is None.
        """

        def filter_table(table: TempTable, length: int | None) -> TempTable:
            if not (condition := render_condition(length)):
                return table
            query = render(
                "search/itemsets/filter_rows",
                itemsets=table,
                length=length,
                lookup=self.items.lookup,
                columns=self.columns,
                condition=condition,
            )
            filtered = backend.materialize_query("filtered", query)
            return filtered if length else complete_lists(filtered, self.items)

        levels = {length: filter_table(table, length) for length, table in self.levels.items()}
        return replace(self, levels=levels, lists=self.lists and filter_table(self.lists, None))

    def split_by_length(self, backend: Backend) -> ItemsetLevels:
        lists = self.lists
        if lists:
            query = select_columns(lists, ["item_indexes", "support_count", *self.columns])
            lists = backend.materialize_query("lists", query)
        levels = [self.levels[1]]
        for length in range(2, self.max_length + 1):
            query = render(
                "search/itemsets/select_length",
                level=self.levels.get(length),
                lists=lists,
                length=length,
                columns=self.columns,
            )
            levels.append(backend.materialize_query("level", query))
        return ItemsetLevels(levels, self.items)


@dataclass
class ItemsetCollector:
    """Collects the tables of list levels and of bitmask levels."""

    backend: Backend
    items: ItemEncoding
    columns: Sequence[str]
    levels: dict[int, TempTable] = field(default_factory=dict)
    bitmasks: list[TempTable] = field(default_factory=list)

    @property
    def tables(self) -> list[TempTable]:
        return [*self.levels.values(), *self.bitmasks]

    def add_level(self, length: int, table: TempTable) -> None:
        if length in self.levels:
            columns = [*list_index_columns(length), "support_count", *self.columns]
            table = union_tables([self.levels[length], table], columns)
        self.levels[length] = table

    def build_itemsets(self, root_levels: dict[int, TempTable], max_length: int) -> Itemsets:
        """`root_levels` has the nodes of each list level with local nodes, by length."""
        lists = None
        if self.bitmasks:
            row_count = sum(table.row_count for table in self.bitmasks)
            # The lookup serves one root on level 1, and with groups there are several.
            has_lookup = (
                self.backend.supports_feature(Feature.LIST_COMPREHENSIONS)
                and not self.items.is_grouped
            )
            first_level = (
                root_levels.get(1) if has_lookup and row_count >= _MIN_LOOKUP_ROW_COUNT else None
            )
            query = render(
                "search/itemsets/decode_bitmasks",
                bitmasks=compute_row_offsets(self.bitmasks),
                root_levels=root_levels,
                first_level=first_level,
                lookup=self.items.lookup,
                columns=self.columns,
            )
            lists = TempTable.from_query(query, row_count)
        has_several_roots = len(self.levels) > 1
        return Itemsets(self.items, self.levels, lists, max_length, self.columns, has_several_roots)


def complete_lists(table: TempTable, items: ItemEncoding) -> TempTable:
    """Add the other columns of `Itemsets.lists` to a table with `item_indexes`."""
    query = render("search/queries:complete_lists", lists=table, lookup=items.lookup)
    return TempTable.from_query(query, table.row_count)
