"""Adds negated items to a database, and suggests limits on them that satisfy `max_patterns`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import comb
from typing import Self

from raremine_sql.backends import render
from raremine_sql.errors import InputError, TooManyPatterns
from raremine_sql.patterns.constraints import Constraints, format_item, validate_items
from raremine_sql.patterns.families.frequent import FrequentItemsets
from raremine_sql.patterns.item_resolution import resolve_items
from raremine_sql.patterns.search_plan import build_search_plan
from raremine_sql.run_record import RunLog
from raremine_sql.search import ItemEncoding, TransactionDatabase, encode_items, search_itemsets
from raremine_sql.sources.normalization import TextNormalization
from raremine_sql.validation import validate_integer

# Counting more than these would delay a refusal, and would leave room for few negated items.
_MAX_POSITIVE_ITEMSET_COUNT = 2_000_000


@dataclass(frozen=True)
class NegationOptions:
    """The field names are keys of the run record."""

    # The names of the items that may be negated, or True for all.
    negate: bool | list[str]
    max_negated: int | None = None

    @classmethod
    def from_options(cls, negate: object, max_negated: int | None) -> Self | None:
        if negate is None or negate is False:
            if max_negated is not None:
                raise InputError(
                    f"max_negated={max_negated!r} requires negated items. "
                    "Add negate=True or a list of items, or omit max_negated."
                )
            return None
        if max_negated is not None:
            max_negated = validate_integer("max_negated", max_negated, minimum=0)
        return cls(negate is True or validate_items("negate", negate) or [], max_negated)

    def add_negated_items(
        self, database: TransactionDatabase, normalization: TextNormalization
    ) -> TransactionDatabase:
        """Add a row to the item counts for each negated item. The transactions do not change."""
        names = None if isinstance(self.negate, bool) else self.negate
        query = render(
            "patterns/negation/add_negated_items",
            item_counts=database.item_counts,
            items_sql=resolve_items(database, {"negate": names}, normalization).item_counts_sql,
            is_enabled=self.max_negated != 0 and names != [],
            has_names=bool(names),
            n=database.n,
        )
        item_counts = database.backend.materialize_query("item_counts", query)
        return replace(
            database,
            item_counts=item_counts,
            has_negation=True,
            max_negated=self.max_negated or None,
        )


def suggest_negation_limits(
    database: TransactionDatabase,
    encoding: ItemEncoding,
    min_count: int,
    max_length: int,
    get_row_factor: Callable[[int], int],
) -> list[str]:
    """Return a `max_negated` and a `negate` list, each of which satisfies `max_patterns`.

    Negated items come last in the search order, so a candidate that has one consists of a frequent
    itemset of positive items, possibly empty, and some negated items. An itemset of a length
    needs up to `get_row_factor(length)` rows.
    """
    try:
        positive_counts, peak_count = _count_positive_itemsets(
            database, encoding, min_count, max_length
        )
    except TooManyPatterns:
        return []
    capacity = database.max_patterns - database.item_counts.row_count - peak_count
    negatable_count, ranked_items = database.backend.fetch_row(
        "patterns/negation/rank_negatable_items", items=encoding.table, min_count=min_count
    )

    def is_within_limit(item_count: int, max_negated: int) -> bool:
        row_count = sum(
            count * comb(item_count, size) * get_row_factor(length + size)
            for length, count in enumerate([1, *positive_counts])
            for size in range(min(max_negated, item_count, max_length - length) + 1)
        )
        return row_count <= capacity

    current_max = min(database.max_negated or max_length, max_length)
    max_negated = sum(is_within_limit(negatable_count, size) for size in range(1, current_max))
    names = [
        item if isinstance(item, int) else format_item(item)
        for item_count, item in enumerate(ranked_items, 1)
        if is_within_limit(item_count, current_max)
    ]
    suggestions = {"max_negated": max_negated, "negate": names}
    return [f"{option}={value}" for option, value in suggestions.items() if value]


def _count_positive_itemsets(
    database: TransactionDatabase, encoding: ItemEncoding, min_count: int, max_length: int
) -> tuple[list[int], int]:
    """Return the number of frequent positive itemsets of each length, and their search's peak
    pattern count.
    """
    run_log = RunLog(is_quiet=True)
    database = replace(database, run_log=run_log, has_negation=False, max_negated=None)
    database = database.limit_patterns(_MAX_POSITIVE_ITEMSET_COUNT)
    items_sql = render("patterns/negation/queries:select_positive_items", items=encoding.table)
    family = FrequentItemsets(min_count=min_count)
    plan = build_search_plan(Constraints(max_length=max_length), 0, family, None, False)
    search_itemsets(database, encode_items(database, items_sql), plan)
    return [level["rows"] for level in run_log.levels], run_log.peak_pattern_count
