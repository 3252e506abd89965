"""The search for sequential patterns, within the pattern limit."""

from dataclasses import dataclass, replace
from math import comb

from raremine_sql.backends import TempTable, render
from raremine_sql.errors import TooManyPatterns
from raremine_sql.search.database import ItemEncoding, TransactionDatabase
from raremine_sql.search.level_loop import run_levels, select_candidates
from raremine_sql.search.pattern_limit import ESTIMATE_MARGIN, PatternLimit
from raremine_sql.search.sequences.estimation import estimate_node_count
from raremine_sql.search.sequences.index import SequenceIndex
from raremine_sql.search.sequences.level import SequenceLevel
from raremine_sql.search.steps import Recursion, SeparateStatements, Tables
from raremine_sql.search.views import select_columns

# A level with this many nodes or projected rows costs more than an estimate of the whole search.
_MIN_COSTLY_NODE_COUNT, _MIN_COSTLY_ROW_COUNT = 300_000, 20_000_000
# One statement extends levels of up to this many nodes, and at most this many levels.
_MAX_UNCHECKED_NODE_COUNT, _MAX_UNCHECKED_LEVEL_COUNT = 20_000, 16
# From a larger projection, or a larger next one, a recursion loses more per row than it saves.
_MAX_RECURSIVE_PROJECTION_ROW_COUNT, _MAX_RECURSIVE_OUTPUT_ROW_COUNT = 500_000, 1_000_000
_SHARED_SLOTS = {
    "id": "node",
    "parent": "position",
    "parent_support_count": "position",
    "length": "position",
    "bit": "mask",
    "reach": "mask",
    "support_count": "weight",
}


@dataclass(frozen=True, kw_only=True)
class SequencePlan:
    # A candidate with this support count is a node.
    min_count: int
    # A candidate with this support count is retained.
    min_candidate_count: int
    max_length: int | None
    # A Boolean column of the items that excludes them from the search.
    exclusion_flag: str | None
    # The lowest `max_length` that the caller's options allow, for the suggestion of a refusal.
    min_length: int


def search_sequences(
    database: TransactionDatabase, items: ItemEncoding, plan: SequencePlan
) -> list[TempTable]:
    """Return the retained candidates of each length from 2. They have `item_indexes`, a
    `support_count` and a `parent_support_count`.
    """
    query = render(
        "search/sequences/queries:select_items",
        items=items.table,
        min_count=plan.min_count,
        exclusion_flag=plan.exclusion_flag,
    )
    search = _SequenceSearch(SequenceIndex.from_database(database, query), plan)
    run_levels(database.backend, search)
    return search.retained


class _SequenceSearch:
    def __init__(self, index: SequenceIndex, plan: SequencePlan) -> None:
        database, items = index.database, index.items
        self.retained: list[TempTable] = []
        self._index, self._plan, self._backend = index, plan, database.backend
        self._limit = PatternLimit(self._backend, database.max_patterns)
        self._retain_patterns(database.item_counts.row_count, 1)
        database.run_log.log_level(
            "sequences", 1, counted=database.item_counts.row_count, rows=items.row_count
        )
        query = render("search/sequences/queries:select_singletons", items=items)
        self._level = SequenceLevel(
            index=index,
            inputs={"nodes": TempTable.from_query(query, items.row_count)},
            length=1,
            min_count=plan.min_count,
            min_candidate_count=plan.min_candidate_count,
        )
        self._shared_tables = self._backend.list_temp_tables()
        # The nodes of each length.
        self._node_counts = {1: items.row_count}
        self._pairs: TempTable | None = None
        self._is_estimated = False

    def start_level(self) -> SequenceLevel | None:
        level, nodes = self._level, self._level.inputs["nodes"]
        if level.length == self._plan.max_length or not nodes.row_count:
            return None
        if level.length == 1:
            self._check_longest_sequence()
        elif level.length == 2:
            level = self._index_pairs(level)
        if self._pairs:
            self._check_growth(level, self._pairs)
        row_limit = self._limit.get_row_limit(nodes.row_count * self._index.items.row_count)
        if row_limit and level.min_candidate_count <= 0:
            self._check_pattern_count(self._count_candidates(level), level.length + 1)
        return replace(level, row_limit=row_limit)

    def plan_recursion(self, level: SequenceLevel) -> Recursion | None:
        max_length = level.length + _MAX_UNCHECKED_LEVEL_COUNT
        max_length = min(max_length, self._plan.max_length or max_length)
        if level.length == 1 or max_length == level.length + 1 or level.row_limit:
            return None
        if level.projection_row_count * self._get_growth(level) > _MAX_RECURSIVE_OUTPUT_ROW_COUNT:
            return None
        capacity = self._limit.remaining_count // self._index.items.row_count
        return Recursion(
            level.columns,
            _SHARED_SLOTS,
            min(_MAX_UNCHECKED_NODE_COUNT, capacity),
            _MAX_RECURSIVE_PROJECTION_ROW_COUNT,
            render("search/sequences/queries:are_shorter", length=max_length),
        )

    def finish_level(self, level: SequenceLevel, outputs: Tables) -> None:
        backend, counts = self._backend, {}
        rows = backend.execute_template(
            "search/sequences/summarize_levels", min_count=level.min_count, **outputs
        )
        for length, candidate_count, retained_count, node_count in rows:
            self._retain_patterns(retained_count, length)
            self._node_counts[length] = node_count
            counts[length] = candidate_count, retained_count
        self._index.database.run_log.log_levels("sequences", counts)
        query = select_columns(outputs["retained"], level.columns["retained"])
        self.retained.append(backend.materialize_query("retained", query))
        length = max(counts)
        inputs = {name: outputs[name] for name in ("nodes", "projection")}
        if inputs["nodes"].row_count < self._node_counts[length]:
            # These are filters of a recursion's rows, whose sizes the planner would misjudge.
            inputs = {
                name: backend.materialize_query(name, table.query) for name, table in inputs.items()
            }
        self._level = replace(level, inputs=inputs, length=length)
        backend.drop_temp_tables_except(*self._shared_tables, *self.retained, *inputs.values())

    def _index_pairs(self, level: SequenceLevel) -> SequenceLevel:
        """Keep the frequent pairs, the nodes of `level`, and index the events that they need."""
        pairs = self._pairs = level.inputs["nodes"]
        self._shared_tables.append(str(pairs))
        if self._index.has_gap:
            return level
        transitions, projection = self._index.materialize_transitions(pairs)
        self._shared_tables.append(str(transitions))
        inputs = {"nodes": pairs, "projection": projection}
        return replace(level, inputs=inputs, transitions=transitions)

    def _count_candidates(self, level: SequenceLevel) -> int:
        if level.length == 1:
            return self._index.items.row_count**2
        tables = select_candidates(level, SeparateStatements(self._backend), level.inputs)
        _, count = self._backend.fetch_row(
            "search/sequences/queries:count_candidates",
            nodes=tables["nodes"],
            candidates=tables["candidates"],
        )
        return int(count)

    def _check_longest_sequence(self) -> None:
        """Check the pairs of the sequence with the most items, each of which is counted."""
        index = self._index
        if not index.has_gap and comb(index.items.row_count, 2) > self._limit.remaining_count:
            item_count = self._backend.fetch_value(
                "search/sequences/queries:count_first_occurrences", events=index.events
            )
            self._check_pattern_count(comb(item_count, 2), 2)

    def _get_growth(self, level: SequenceLevel) -> float:
        return self._node_counts[level.length] / self._node_counts[level.length - 1]

    def _check_growth(self, level: SequenceLevel, pairs: TempTable) -> None:
        """Estimate the whole search once, before the first level that is likely to be costly."""
        length, max_patterns = level.length, self._limit.max_patterns
        growth = self._get_growth(level)
        is_costly = (
            self._node_counts[length] * growth > _MIN_COSTLY_NODE_COUNT
            or level.projection_row_count * growth > _MIN_COSTLY_ROW_COUNT
        )
        if self._is_estimated or growth <= 1 or not is_costly:
            return
        self._is_estimated, max_count = True, ESTIMATE_MARGIN * max_patterns
        estimate = estimate_node_count(level, pairs, self._plan.max_length, max_count)
        if estimate > max_count:
            hint = self._build_hint(length + 1)
            raise TooManyPatterns.from_estimate(length + 1, int(estimate), max_patterns, hint)

    def _retain_patterns(self, count: int, length: int) -> None:
        self._check_pattern_count(count, length)
        self._limit.reserve_patterns(count)

    def _check_pattern_count(self, additional_count: int, length: int) -> None:
        self._limit.check_pattern_count(
            additional_count,
            step=f"level {length}",
            level=length,
            get_hint=lambda: self._build_hint(length),
        )

    def _build_hint(self, length: int) -> str:
        """The levels below `length` are complete."""
        alternatives = "a higher minimum" + ("" if self._index.has_gap else " or a max_gap=")
        if length <= self._plan.min_length:
            return f"Try {alternatives}."
        return f"max_length={length - 1} would fit, and {alternatives} may."
