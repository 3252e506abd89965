"""The search for itemsets, which every family runs.

List levels divide the search into roots with few enough children for a bitmask. With at most
WORD_BITS items, the empty set is the only root, or that of each group. See list_level.py,
bitmask_level.py and groups.py.
"""

from dataclasses import replace

from raremine_sql.backends import TempTable
from raremine_sql.search.bitmask_level import BitmaskLevel
from raremine_sql.search.context import SearchContext
from raremine_sql.search.database import ItemEncoding, TransactionDatabase
from raremine_sql.search.itemsets import Itemsets
from raremine_sql.search.level_loop import run_levels
from raremine_sql.search.list_level import ListLevel, render_singletons
from raremine_sql.search.output import SearchOutput
from raremine_sql.search.plan import SearchPlan
from raremine_sql.search.search_limit import Advisor, SearchLimit
from raremine_sql.search.steps import Recursion, Tables
from raremine_sql.search.strategy_log import log_strategy
from raremine_sql.search.support_counter import SupportCounter

# A larger projection gets statements of its own, whose tables DuckDB can spill to disk.
_MAX_RECURSIVE_PROJECTION_ROW_COUNT = 1_000_000
_SHARED_SLOTS = {
    "bit": "mask",
    "support_count": "weight",
    "length": "root",
    "was_extended": "is_extendable",
}


def search_itemsets(
    database: TransactionDatabase,
    items: ItemEncoding,
    plan: SearchPlan,
    counter: SupportCounter | None = None,
    advisor: Advisor | None = None,
    title: str = "itemsets",
) -> Itemsets:
    """Return the itemsets that `plan` retains. `title` names them in progress messages."""
    context = SearchContext(database, items, plan, counter or SupportCounter())
    limit = SearchLimit(context, advisor)
    output = SearchOutput(context, limit, title)
    run_levels(database.backend, _ItemsetSearch(context, limit, output))
    return output.finish_search()


class _ItemsetSearch:
    def __init__(self, context: SearchContext, limit: SearchLimit, output: SearchOutput) -> None:
        self._context, self._limit, self._output = context, limit, output
        self._list_level: ListLevel | None = self._classify_list_level(
            render_singletons(context), 1
        )
        self._bitmask_level: BitmaskLevel | None = None

    def start_level(self) -> BitmaskLevel | None:
        """Advance the list levels until a bitmask level is due."""
        context, level = self._context, self._bitmask_level
        while self._list_level or level:
            previous_nodes = self._output.start_level(self._list_level, level)
            if list_level := self._list_level:
                lists, level = self._project_list_level(list_level, level)
                self._list_level = self._advance_list_level(list_level, lists, previous_nodes)
            # Unless they must stay level with the lists, all roots start together.
            if level and (context.is_synchronous or not self._list_level):
                context.counter.reserve_candidates(level.candidate_count, are_bitmasks=True)
                self._limit.check_bitmask_level(level)
                return replace(level, previous_nodes=previous_nodes)
        return None

    def plan_recursion(self, level: BitmaskLevel) -> Recursion | None:
        if self._context.is_synchronous:
            return None
        node_count = self._limit.get_unchecked_node_count(level)
        return Recursion(
            level.columns, _SHARED_SLOTS, node_count, _MAX_RECURSIVE_PROJECTION_ROW_COUNT
        )

    def finish_level(self, level: BitmaskLevel, outputs: Tables) -> None:
        summary = level.fetch_summary(outputs)
        unreserved_count = sum(summary.candidate_counts.values()) - level.candidate_count
        self._context.counter.reserve_candidates(unreserved_count, are_bitmasks=True)
        self._output.add_bitmask_level(level, outputs, summary)
        self._bitmask_level = level.create_next_level(outputs, summary)

    def _project_list_level(
        self, level: ListLevel, bitmask_level: BitmaskLevel | None
    ) -> tuple[TempTable | None, BitmaskLevel | None]:
        """Return the lists of the wide nodes, and `bitmask_level` with the local nodes."""
        self._context.counter.reserve_candidates(level.statistics.wide_candidate_count)
        self._limit.check_list_level(level)
        lists, projection = level.project_transactions()
        if lists:
            self._limit.check_longest_list(level, lists)
        if not projection:
            return lists, bitmask_level
        self._output.add_roots(level)
        roots = BitmaskLevel.from_local_nodes(level, projection)
        self._limit.check_longest_bitmask(roots)
        return lists, roots.merge_level(bitmask_level) if bitmask_level else roots

    def _advance_list_level(
        self, level: ListLevel, lists: TempTable | None, previous_nodes: str
    ) -> ListLevel | None:
        if not lists:
            return None
        context, length = self._context, level.length + 1
        candidate_count = level.statistics.wide_candidate_count
        log_strategy(length, "lists")
        counts = level.count_support(lists, self._limit.get_row_limit(candidate_count))
        self._limit.check_pattern_count(counts.row_count, length)
        self._output.add_candidate_counts({length: candidate_count})
        query = level.render_candidates(counts)
        query = context.counter.adjust_counts(
            context.create_level(query, length, previous_nodes, is_bitmask=False)
        )
        return self._classify_list_level(query, length, lists, previous_nodes)

    def _classify_list_level(
        self,
        candidates_sql: str,
        length: int,
        lists: TempTable | None = None,
        previous_nodes: str = "",
    ) -> ListLevel:
        context, plan = self._context, self._context.plan
        query = context.classify_candidates(
            context.create_level(candidates_sql, length, previous_nodes, is_bitmask=False)
        )
        # The nodes and the border each read the query, which is cheap only if it is a filter.
        classified = TempTable.from_query(query)
        if plan.has_node_flag and (plan.is_synchronous or plan.pruning.sampling):
            classified = context.backend.materialize_query("classified", query)
        level = ListLevel.from_candidates(context, classified.query, length, lists)
        self._output.add_list_level(level, TempTable.from_query(candidates_sql), classified)
        return level
