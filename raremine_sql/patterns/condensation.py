"""Selects the output itemsets of a search: all of them, or a condensed representation."""

from collections.abc import Sequence

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns.mined_itemsets import MinedItemsets, render_itemsets
from raremine_sql.patterns.search_plan import Keep
from raremine_sql.patterns.surprise import add_surprise_measures
from raremine_sql.search import ItemsetLevels, Itemsets
from raremine_sql.search.itemsets import complete_lists
from raremine_sql.search.subsets import add_subsets
from raremine_sql.search.tidsets import TidsetBitmaps
from raremine_sql.storage.result_definition import ResultDefinition


def list_itemsets(
    mined: MinedItemsets, keep: Keep | None, measures: Sequence[str] = ()
) -> ResultDefinition:
    """`measures` are further columns of the result. See add_surprise_measures."""
    family, database = mined.family, mined.database

    def render_rows() -> str:
        itemsets = _select_condensed(mined, keep)
        columns = [family.measure_column] if family.measure_column else []
        if measures:
            itemsets = add_surprise_measures(mined, itemsets, columns, measures)
        return render_itemsets(itemsets, database.n, [*columns, *measures])

    omits_subsets = (
        keep,
        mined.required_flags,
        mined.constraints.containing,
        mined.min_length > 1,
        family.has_maximum,
        family.count_condition_sql,
    )
    return ResultDefinition(
        family.render_output(database, mined.search_result, render_rows),
        lambda: mined.get_constraint_hint() or family.get_empty_result_hint(database),
        is_downward_closed=family.is_downward_closed and not any(omits_subsets),
    )


def _select_condensed(mined: MinedItemsets, keep: Keep | None) -> Itemsets | ItemsetLevels:
    family, database = mined.family, mined.database
    if keep and mined.closures:
        items = mined.search_result.items
        query = render(
            "patterns/condensation/queries:filter_closed_itemsets",
            closed_itemsets=_materialize_closures(mined, only_maximal=keep == "maximal"),
            lookup=items.lookup,
            constraint_sql=mined.render_constraints(),
        )
        lists = complete_lists(TempTable.from_query(query), items)
        return Itemsets(items, {}, lists, items.table.row_count)
    if not _requires_lattice(mined, keep):
        return mined.filter_itemsets()
    itemsets = mined.filter_levels()
    if family.is_negative_border:
        # A required prefix defers the subset prune until now.
        if mined.prefix.length:
            subsets = add_subsets(database, itemsets, all_subsets=False)
            itemsets = _prune_by_subsets(mined, itemsets, subsets, min_count=family.min_count)
        # No member contains another, and only the empty set can have the count of a member.
        if keep == "generators":
            itemsets = _prune_by_empty_set(mined, itemsets)
    elif keep == "generators":
        subsets = mined.retained
        if not mined.is_downward_closed:
            subsets = add_subsets(database, itemsets, all_subsets=False)
        itemsets = _prune_by_subsets(mined, itemsets, subsets)
    elif keep == "maximal" and family.count_condition_sql:
        itemsets = _prune_by_all_supersets(mined, itemsets)
    elif keep in ("closed", "maximal"):
        itemsets = _prune_by_next_level(mined, itemsets, requires_equal_count=keep == "closed")
    return itemsets


def _requires_lattice(mined: MinedItemsets, keep: Keep | None) -> bool:
    """Whether the output depends on the subsets or supersets of an itemset."""
    if mined.family.is_negative_border:
        return bool(mined.prefix.length) or keep == "generators"
    return keep in ("closed", "maximal", "generators")


def _prune_by_subsets(
    mined: MinedItemsets, itemsets: ItemsetLevels, subsets: ItemsetLevels, min_count: int = 0
) -> ItemsetLevels:
    """Retain the itemsets whose subsets all have a higher count, of at least `min_count`."""

    def render_level(level: TempTable, length: int) -> str:
        return render(
            "patterns/condensation/prune_by_subsets",
            itemsets=level,
            subsets=subsets.levels[length - 2] if length > 1 else None,
            length=length,
            min_count=min_count,
            n=mined.database.n_sql,
        )

    return mined.materialize_levels("generators", itemsets, render_level)


def _prune_by_empty_set(mined: MinedItemsets, itemsets: ItemsetLevels) -> ItemsetLevels:
    singletons = ItemsetLevels(itemsets.levels[:1], itemsets.items)
    singletons = _prune_by_subsets(mined, singletons, singletons)
    return ItemsetLevels([*singletons.levels, *itemsets.levels[1:]], itemsets.items)


def _prune_by_next_level(
    mined: MinedItemsets, itemsets: ItemsetLevels, *, requires_equal_count: bool
) -> ItemsetLevels:
    supersets = dict(enumerate(mined.retained.levels))

    def render_level(level: TempTable, length: int) -> str:
        return render(
            "patterns/condensation/prune_by_supersets",
            itemsets=level,
            supersets=supersets.get(length),
            length=length,
            requires_equal_count=requires_equal_count,
        )

    return mined.materialize_levels("condensed", itemsets, render_level)


def _prune_by_all_supersets(mined: MinedItemsets, itemsets: ItemsetLevels) -> ItemsetLevels:
    """Retain the maximal itemsets of a family in which a member's subsets need not be members."""
    subsumed: dict[int, TempTable] = {}
    for length in range(len(mined.retained.levels) - 1, 0, -1):
        query = render(
            "patterns/condensation/list_subsumed_itemsets",
            supersets=mined.retained.levels[length],
            subsumed_supersets=subsumed.get(length + 1),
            length=length,
            membership_sql=mined.family.membership_sql,
        )
        subsumed[length] = mined.database.backend.materialize_query("subsumed", query)

    def render_level(level: TempTable, length: int) -> str:
        return render(
            "patterns/condensation/queries:exclude_subsumed",
            itemsets=level,
            subsumed=subsumed.get(length),
            length=length,
        )

    return mined.materialize_levels("maximal", itemsets, render_level)


def _materialize_closures(mined: MinedItemsets, *, only_maximal: bool) -> TempTable:
    """Store the distinct closures of the retained generators."""
    backend, closures = mined.database.backend, mined.closures
    assert closures
    query = render(
        "patterns/condensation/deduplicate_closures",
        generators_sql=mined.render_generators(with_extension_flag=only_maximal),
        word_count=closures.word_count,
        has_overflow=closures.has_overflow,
        is_grouped=closures.items.is_grouped,
        only_maximal=only_maximal,
    )
    closed = backend.materialize_query("closed", closures.decode_closures(query))
    if not only_maximal:
        return closed
    # A closed itemset contains another exactly when it contains the other's generator.
    query = render("patterns/condensation/queries:select_generators", closed_itemsets=closed)
    generators = backend.materialize_query("generators", query)
    tidsets = TidsetBitmaps.from_lists(backend, mined.search_result.items, closed.query)
    query = render(
        "patterns/condensation/queries:select_maximal",
        closed_itemsets=closed,
        superset_counts=tidsets.count_itemsets(generators),
    )
    return backend.materialize_query("maximal", query)
