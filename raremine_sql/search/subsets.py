"""Counts given itemsets with a targeted search, which visits only them and their ancestors."""

from raremine_sql.backends import TempTable, render
from raremine_sql.search.database import ItemEncoding, ItemsetLevels, TransactionDatabase
from raremine_sql.search.itemset_search import search_itemsets
from raremine_sql.search.pattern_limit import PatternLimit
from raremine_sql.search.plan import Level, SearchBounds, SearchPlan

_LIMIT_HINT = "Lower max_length, or for rules pass max_consequent=1 and no min_improvement."


def add_subsets(
    database: TransactionDatabase,
    itemsets: ItemsetLevels,
    *,
    all_subsets: bool,
    removable_flag: str | None = None,
) -> ItemsetLevels:
    """Return `itemsets`, flagged `is_output`, with all singletons and their subsets that occur.

    Without `all_subsets`, only subsets that omit one item are added. That item must then have the
    column `removable_flag` set, if one is given.
    """
    missing_subsets = _find_missing_subsets(database, itemsets, all_subsets, removable_flag)
    counts = dict(enumerate(count_itemsets(database, itemsets.items, missing_subsets), 1))
    levels = []
    for length, level in enumerate(itemsets.levels, 1):
        query = render(
            "search/subsets/build_lattice_level",
            itemsets=level,
            items=itemsets.items.table,
            length=length,
            missing_subsets=missing_subsets.get(length),
            counts=counts.get(length),
        )
        levels.append(database.backend.materialize_query("lattice", query))
    return ItemsetLevels(levels, itemsets.items)


def count_itemsets(
    database: TransactionDatabase, items: ItemEncoding, targets: dict[int, TempTable]
) -> list[TempTable]:
    """Return, by length, the `targets` that occur and their ancestors, with support counts."""
    backend = database.backend
    max_length = max((length for length, level in targets.items() if level.row_count), default=0)
    if not max_length:
        return []
    rank_lookup = items.create_rank_lookup(backend)
    ancestors = {max_length: targets[max_length]}
    for length in range(max_length - 1, 0, -1):
        query = render(
            "search/subsets/select_ancestors",
            next_level=ancestors[length + 1],
            targets=targets.get(length),
            rank_lookup=rank_lookup,
            length=length,
        )
        ancestors[length] = backend.materialize_query("ancestors", query)

    def classify_candidates(level: Level) -> str:
        return render(
            "search/subsets/filter_candidates",
            candidates=level.candidates_sql,
            ancestors=ancestors[level.length],
            length=level.length,
        )

    plan = SearchPlan(
        classify_candidates=classify_candidates,
        bounds=SearchBounds(min_candidate_count=1, max_length=max_length),
        is_synchronous=True,
    )
    return search_itemsets(database, items, plan, title="subsets").split_by_length(backend).levels


def _find_missing_subsets(
    database: TransactionDatabase,
    itemsets: ItemsetLevels,
    all_subsets: bool,
    removable_flag: str | None,
) -> dict[int, TempTable]:
    """Return, by length from 2, the subsets that are not in `itemsets`."""
    missing_subsets: dict[int, TempTable] = {}
    limit = PatternLimit(database.backend, database.max_patterns, itemsets.row_count)
    for length in range(len(itemsets.levels) - 1, 1, -1):
        next_level = itemsets.levels[length]
        superset_tables = [next_level]
        if all_subsets and missing_subsets:
            superset_tables.append(missing_subsets[length + 1])
        query = render(
            "search/subsets/select_missing_subsets",
            superset_tables=superset_tables,
            itemsets=itemsets.levels[length - 1],
            items=itemsets.items.table,
            length=length,
            removable_flag=None if all_subsets else removable_flag,
        )
        missing_subsets[length] = database.backend.materialize_query(
            "missing_subsets", query, limit=limit.remaining_count + 1
        )
        limit.reserve_patterns(missing_subsets[length].row_count)
        lower_bound = 2 ** (length + 1) - 1 if all_subsets and next_level.row_count else 0
        limit.check_pattern_count(
            max(lower_bound - limit.pattern_count, 0),
            step=f"the subsets of length {length}",
            level=length,
            get_hint=lambda: _LIMIT_HINT,
        )
    return missing_subsets
