"""Top-k selection, with iterative deepening when no minimum support bounds the search."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from raremine_sql.backends import TempTable, render
from raremine_sql.search import TransactionDatabase
from raremine_sql.search.database import GroupedItems
from raremine_sql.search.group_thresholds import compute_group_count
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.thresholds import NO_MAXIMUM, Threshold

# The measures whose maximum is 1.
_BOUNDED_MEASURES = ("confidence", "bond", "all_confidence", "cosine", "jaccard", "kulczynski")
# Beyond this length, one search for each length costs more than it saves.
_MAX_DEEPENING_LENGTH = 6
# With groups, the odds of the first relative minimum support.
_INITIAL_ODDS = 16


@dataclass(frozen=True)
class TopK:
    """Ties are broken by shorter length, then by higher support, then by `item_columns`."""

    # None ranks all patterns.
    top_k: int | None
    by: str
    item_columns: list[str]

    @property
    def log_column(self) -> str | None:
        """A column that the patterns must have and the result omits, since p-values underflow."""
        return f"log_{self.by}" if self.by.endswith("p_value") else None

    def select_top_k(
        self, definition: ResultDefinition, grouped_items: GroupedItems | None = None
    ) -> ResultDefinition:
        """With `grouped_items`, select the top k of each group."""
        query = render(
            "patterns/top_k/select_group_top_k" if grouped_items else "patterns/top_k/select_top_k",
            grouped_items=grouped_items,
            patterns_sql=definition.query,
            top_k=self.top_k,
            score_column=self.by,
            log_column=self.log_column,
            item_columns=self.item_columns,
        )
        return replace(definition, query=query, is_downward_closed=False)


def mine_top_k(
    database: TransactionDatabase,
    ranking: TopK,
    mine_patterns: Callable[[int, int, int | None], ResultDefinition],
    max_length: int | None,
    get_min_count: Callable[[int], int],
) -> ResultDefinition:
    """Return the top k of all patterns that occur.

    A bounded search suffices if it finds k patterns that no pattern outside its bounds can outrank.
    `mine_patterns` takes `min_count`, an exclusive `max_count` and `max_length`. No pattern has a
    count below `get_min_count(length)`.
    """
    backend = database.backend
    existing_tables = backend.list_temp_tables()
    searches = _generate_bounds(database, ranking.by, max_length, get_min_count)
    for min_count, max_count, length, score_bound in searches:
        definition = ranking.select_top_k(mine_patterns(min_count, max_count, length))
        patterns = backend.materialize_query("top_k", definition.query)
        qualifying_count = backend.fetch_value(
            "patterns/top_k/queries:count_qualifying_patterns",
            patterns=patterns,
            score_column=ranking.by,
            score_bound=score_bound,
        )
        if qualifying_count == ranking.top_k:
            return replace(definition, query=patterns.query)
        backend.drop_temp_tables_except(*existing_tables)
    return ranking.select_top_k(mine_patterns(1, NO_MAXIMUM, max_length))


def mine_group_top_k(
    database: TransactionDatabase,
    ranking: TopK,
    mine_patterns: Callable[[int, int, int | None, TempTable], ResultDefinition],
    max_length: int | None,
    get_min_count: Callable[[int], int],
) -> ResultDefinition:
    """As `mine_top_k`, in each group. `mine_patterns` also takes the groups that no narrower search
    has completed, so a group with few patterns does not widen the search of the others.
    """
    backend, grouped_items = database.backend, database.grouped_items
    assert grouped_items
    existing_tables, pending = backend.list_temp_tables(), grouped_items.groups.table
    values = {"grouped_items": grouped_items, "item_columns": ranking.item_columns}
    completed: list[str] = []
    searches = _generate_bounds(database, ranking.by, max_length, get_min_count)
    for min_count, max_count, length, score_bound in searches:
        definition = mine_patterns(min_count, max_count, length, pending)
        query = ranking.select_top_k(definition, grouped_items).query
        patterns = backend.materialize_query("top_k", query)
        query = render(
            "patterns/top_k/select_pending_groups",
            groups=pending,
            patterns=patterns,
            ranking=ranking,
            score_bound=score_bound,
            max_count=max_count,
            **values,
        )
        pending = backend.materialize_query("pending_groups", query)
        completed.append(
            render(
                "patterns/top_k/queries:exclude_groups", patterns=patterns, groups=pending, **values
            )
        )
        if not pending.row_count:
            break
        backend.drop_temp_tables_except(*existing_tables, *completed)
    else:
        definition = mine_patterns(1, NO_MAXIMUM, max_length, pending)
        completed.append(ranking.select_top_k(definition, grouped_items).query)
    query = render("patterns/top_k/queries:merge_groups", queries=completed, **values)
    return replace(definition, query=query, is_downward_closed=False)


def _generate_bounds(
    database: TransactionDatabase,
    score_column: str,
    max_length: int | None,
    get_min_count: Callable[[int], int],
) -> Iterator[tuple[int, int, int | None, float]]:
    """Yield each search's `min_count`, `max_count`, `max_length` and score bound."""
    n = database.n
    if score_column == "support" and database.grouped_items:
        groups, odds = database.grouped_items.groups, float(_INITIAL_ODDS)
        while (support := odds / (1 + odds)) * groups.max_size > get_min_count(1):
            minimum = Threshold("min", support, is_relative=True)
            count = compute_group_count(minimum, groups.min_size, groups.max_size)
            yield count, NO_MAXIMUM, max_length, support
            odds /= 2
        return
    if score_column == "support":
        count = database.backend.fetch_value(
            "patterns/top_k/queries:get_max_count", item_counts=database.item_counts
        )
        # Halving the odds takes small steps near n, where dense data grows fastest.
        while (count := min(count - 1, count * n // (2 * n - count))) > get_min_count(1):
            yield count, NO_MAXIMUM, max_length, 0
        return
    for length in range(2, min(_MAX_DEEPENING_LENGTH + 1, max_length or NO_MAXIMUM)):
        if score_column == "lift":
            # Lift is at most n / count, so neither a longer rule nor one with a higher count can
            # exceed this bound.
            count = get_min_count(length + 1)
            yield 1, count + 1, length, n / count
        elif score_column in _BOUNDED_MEASURES:
            yield 1, NO_MAXIMUM, length, 1
