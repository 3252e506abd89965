"""Compares the count of an itemset with what each split into one item and the rest predicts."""

from collections.abc import Sequence

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns.mined_itemsets import MinedItemsets
from raremine_sql.patterns.stratification import add_stratified_moments
from raremine_sql.search import ItemsetLevels, Itemsets
from raremine_sql.search.itemsets import complete_lists
from raremine_sql.search.subsets import count_itemsets

# A targeted search runs several statements per level, so tidsets count longer subsets faster.
_MAX_SEARCHED_LENGTH = 12
# A pair needs no subset lookup and no aggregate, which pays for a statement from this many pairs.
_MIN_SEPARATE_PAIR_COUNT = 20_000


def add_surprise_measures(
    mined: MinedItemsets,
    itemsets: Itemsets | ItemsetLevels,
    existing_columns: list[str],
    columns: Sequence[str],
) -> Itemsets:
    """Add `columns`, which are among SURPRISE_MEASURES and `log_p_value`, to `itemsets`."""
    database, backend, items = mined.database, mined.database.backend, itemsets.items
    has_p_values = any(name.endswith("p_value") for name in columns)
    values = {"existing_columns": existing_columns, "columns": columns, "n": database.n_sql}
    tables, levels = itemsets.tables_with_offsets, {}
    pairs = next((table for table, _, length in tables if length == 2), None)
    if pairs and pairs.row_count >= _MIN_SEPARATE_PAIR_COUNT and not database.strata:
        tables = [entry for entry in tables if entry[0] is not pairs]
        query = render(
            "patterns/surprise/measure_pairs",
            pairs=pairs,
            items=items.table,
            has_p_values=has_p_values,
            **values,
        )
        levels[2] = backend.materialize_query("pair_measures", query)
    query = render("search/itemsets/union_lists", tables=tables, columns=existing_columns)
    rows = backend.materialize_query("itemsets", query)
    if database.strata:
        query = render("patterns/surprise/queries:list_sides", itemsets=rows)
        query = add_stratified_moments(database, items, backend.materialize_query("splits", query))
        query = render("patterns/surprise/test_stratified_splits", splits_sql=query)
    else:
        splits = _count_splits(mined, rows)
        query = render(
            "patterns/surprise/test_splits", splits=splits, has_p_values=has_p_values, **values
        )
    query = render("patterns/surprise/add_measures", itemsets=rows, tests_sql=query, **values)
    lists = complete_lists(backend.materialize_query("measures", query), items)
    return Itemsets(items, levels, lists, items.table.row_count)


def _count_splits(mined: MinedItemsets, itemsets: TempTable) -> TempTable:
    """Look up the rest of each split in the search's itemsets, and count those that it skipped."""
    backend, counted = mined.database.backend, mined.counted_itemsets or mined.search_result
    query = render(
        "patterns/surprise/look_up_splits",
        itemsets=itemsets,
        items=counted.items.table,
        n=mined.database.n_sql,
        counted_sql=counted.render_lists(),
        min_rest_count=mined.family.min_count if mined.family.is_negative_border else 0,
    )
    splits = backend.materialize_query("splits", query)
    query = render("patterns/surprise/queries:select_uncounted_subsets", splits=splits)
    subsets = backend.materialize_query("uncounted_subsets", query)
    if not subsets.row_count:
        return splits
    query = render(
        "patterns/surprise/queries:complete_splits",
        splits=splits,
        counts_sql=_count_subsets(mined, subsets),
        n=mined.database.n_sql,
    )
    return backend.materialize_query("splits", query)


def _count_subsets(mined: MinedItemsets, subsets: TempTable) -> str:
    """Return the query of `item_indexes` and `support_count` for the `subsets` that occur."""
    database, backend, items = mined.database, mined.database.backend, mined.search_result.items
    max_length = backend.fetch_value("search/tidsets/queries:get_max_length", itemsets=subsets)
    if max_length > _MAX_SEARCHED_LENGTH and mined.closures:
        counts = mined.closures.tidsets.count_itemsets(subsets)
        return render("patterns/surprise/queries:join_counts", subsets=subsets, counts=counts)
    targets = {}
    for length in range(2, max_length + 1):
        query = render("patterns/surprise/queries:select_length", subsets=subsets, length=length)
        targets[length] = backend.materialize_query("targets", query)
    levels = dict(enumerate(count_itemsets(database, items, targets), 1))
    return Itemsets(items, levels, None, max_length).render_lists()
