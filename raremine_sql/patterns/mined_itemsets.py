"""The itemsets that a search retained, and the filters that select the output from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.families.base import ItemsetFamily
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.patterns.required_prefix import RequiredPrefix
from raremine_sql.search import ItemsetLevels, Itemsets, TransactionDatabase
from raremine_sql.search.closures import Closures
from raremine_sql.search.subsets import add_subsets

# DuckDB copies the item lookup for every 2,048 rows, which is quadratic for the single items.
_MAX_LOOKED_UP_ITEM_COUNT = 50_000


def render_itemsets(
    itemsets: Itemsets | ItemsetLevels, n: int, measure_columns: Sequence[str] = ()
) -> str:
    return render(
        "patterns/mined_itemsets/decode_itemsets",
        tables=itemsets.tables_with_offsets,
        encoding=itemsets.items,
        joins_items=itemsets.items.table.row_count > _MAX_LOOKED_UP_ITEM_COUNT,
        n=n,
        measure_columns=measure_columns,
    )


@dataclass(frozen=True, kw_only=True)
class MinedItemsets:
    """An output itemset is a retained member of `family` that satisfies `constraints`."""

    database: TransactionDatabase
    family: ItemsetFamily
    constraints: Constraints
    resolved_items: ResolvedItems
    search_result: Itemsets
    # Whether every subset of a retained itemset is retained too.
    is_downward_closed: bool
    prefix: RequiredPrefix
    closures: Closures | None = None
    # If `search_result` is a border, it may come with the nodes.
    counted_itemsets: Itemsets | None = None

    @cached_property
    def retained(self) -> ItemsetLevels:
        """The itemsets of `search_result`, with one table per length."""
        return self.search_result.split_by_length(self.database.backend)

    @property
    def min_length(self) -> int:
        return max(self.constraints.min_length or 1, self.family.min_length)

    @property
    def required_flags(self) -> list[str]:
        return [*self.family.required_flags, *self.resolved_items.required_flags]

    @property
    def needs_filter(self) -> bool:
        return any(map(self._needs_filter_at, range(1, self.search_result.max_length + 1)))

    def filter_itemsets(self) -> Itemsets:
        """Return the output itemsets."""

        def render_condition(length: int | None) -> str | None:
            # Lists have more items than the required prefix, and more than one.
            lengths = (
                [length]
                if length
                else range(self.prefix.length + 2, self.search_result.max_length + 1)
            )
            return (
                self._render_is_output(length) if any(map(self._needs_filter_at, lengths)) else None
            )

        return self.search_result.filter_rows(self.database.backend, render_condition)

    def filter_levels(self) -> ItemsetLevels:
        """Return the output itemsets, with one table per length."""
        if not self.needs_filter:
            return self.retained
        return self.filter_itemsets().split_by_length(self.database.backend)

    def build_lattice(self, *, all_subsets: bool, removable_flag: str | None) -> ItemsetLevels:
        """Return the output itemsets, flagged `is_output`, with their subsets. See add_subsets."""
        if self.is_downward_closed:
            return self.materialize_levels("lattice", self.retained, self._render_flagged_level)
        return add_subsets(
            self.database,
            self.filter_levels(),
            all_subsets=all_subsets,
            removable_flag=removable_flag,
        )

    def materialize_levels(
        self,
        step: str,
        itemsets: ItemsetLevels,
        render_level: Callable[[TempTable, int], str | None],
    ) -> ItemsetLevels:
        """Replace each level by the rows of `render_level(level, length)`, unless that is None."""
        levels = []
        for length, level in enumerate(itemsets.levels, 1):
            query = render_level(level, length)
            levels.append(self.database.backend.materialize_query(step, query) if query else level)
        return ItemsetLevels(levels, itemsets.items)

    def render_constraints(self, length: int | None = None) -> str:
        """Render the condition on `length` item index columns, or else on `item_indexes`."""
        return render(
            "patterns/mined_itemsets/queries:satisfies_constraints",
            length=length,
            min_length=self.min_length,
            max_length=self.constraints.max_length,
            required_counts=self._get_required_counts(length),
            has_exclusions=bool(self.constraints.excluding),
        )

    def render_generators(self, *, with_extension_flag: bool = False) -> str:
        """Render the retained members of the family with the columns that encode their closures."""
        assert self.closures
        query = render(
            "patterns/mined_itemsets/list_generators",
            tables=self.search_result.tables_with_offsets,
            aggregates=self.closures.aggregates,
            membership_sql=self.family.membership_sql,
            with_extension_flag=with_extension_flag,
        )
        return self.closures.add_overflow_items(query)

    def list_constraint_options(self) -> str:
        """Name the options that restrict the items or the minimum length, if there are any."""
        options = self.resolved_items.option_names
        if self.constraints.min_length:
            options.append(f"min_length={self.constraints.min_length}")
        return " and ".join(options)

    def get_constraint_hint(self) -> str | None:
        """Return the hint for an empty result, if the constraints may be the cause."""
        # The thresholds alone select the items and, without item constraints, the itemsets.
        has_item_options = bool(self.resolved_items.flags)
        unconstrained = self.search_result.items.table if has_item_options else self.search_result
        if not (unconstrained.row_count and (options := self.list_constraint_options())):
            return None
        # Minimums by length follow from `significance`, and not from a minimum in the call.
        min_count = 0 if self.family.min_counts_by_length else self.family.min_count // 2
        alternative = f", or try min_count={min_count}" if min_count else ""
        return f"No pattern satisfies {options}. Relax that{alternative}."

    def _render_is_output(self, length: int | None) -> str:
        return render(
            "patterns/mined_itemsets/queries:is_output",
            membership_sql=self.family.membership_sql,
            constraint_sql=self.render_constraints(length),
        )

    def _render_flagged_level(self, level: TempTable, length: int) -> str:
        return render(
            "patterns/mined_itemsets/queries:flag_output",
            itemsets=level,
            length=length,
            lookup=self.search_result.items.lookup,
            condition=self._render_is_output(length),
        )

    def _get_required_counts(self, length: int | None) -> dict[str, int]:
        """Map each flag that remains to be checked to the number of items that must have it."""
        counts = {"is_contained": self.resolved_items.contained_count}
        counts |= dict.fromkeys(self.required_flags, 1)
        # An itemset that is longer than the required prefix starts with it.
        satisfied_flags = self.prefix.flags if length and length > self.prefix.length else []
        return {
            flag: count for flag, count in counts.items() if count and flag not in satisfied_flags
        }

    def _needs_filter_at(self, length: int) -> bool:
        family, constraints = self.family, self.constraints
        return bool(
            self._get_required_counts(length)
            or constraints.excluding
            or family.has_maximum
            or family.min_count_column
            or family.count_condition_sql
            or not self.min_length <= length <= (constraints.max_length or length)
        )
