"""Estimates the size of a search by extending only a weighted sample of each level (after Knuth).

The sample is stratified by support count, so it can also estimate the size at every higher minimum.
It lacks most subsets of its nodes, so the plan must not depend on them.
"""

from dataclasses import replace

from raremine_sql.backends import TempTable, render
from raremine_sql.run_record import RunLog
from raremine_sql.search.database import ItemEncoding, TransactionDatabase
from raremine_sql.search.itemset_search import search_itemsets
from raremine_sql.search.plan import Sampling, SearchPlan
from raremine_sql.thresholds import NO_MAXIMUM

_PARENT_COLUMNS = ("support_count", "child_weight", "used_weight", "perfect_count")
_OUTPUT_COLUMNS = (
    "sample_weight",
    "is_real_node",
    "candidate_share",
    "parent_count",
    "perfect_count",
)


def estimate_pattern_count(
    database: TransactionDatabase,
    items: ItemEncoding,
    plan: SearchPlan,
    max_count: float,
    rule_counts: list[int],
) -> float:
    """Return the rows of all levels or, if that is more, the candidates of one level. An estimate
    above `max_count` may be incomplete.

    An itemset adds `rule_counts[k]` rules if k of its items were perfect extensions.
    """
    rows = _sample_search(database, items, plan, Sampling(max_count, is_by_minimum=False))
    return float(
        database.backend.fetch_value(
            "search/estimation/queries:count_rows", rows=rows, rule_counts=rule_counts
        )
    )


def find_exceeding_limits(
    database: TransactionDatabase,
    items: ItemEncoding,
    plan: SearchPlan,
    max_count: float,
    row_factors: list[int],
) -> tuple[int | None, int | None]:
    """Return the highest minimum and the lowest `max_length` at which the search needs more than
    `max_count` rows. An itemset of length k needs `row_factors[k - 1]` of them.
    """
    # Look-ahead prunes less at a higher minimum.
    plan = replace(plan, pruning=replace(plan.pruning, lookahead_min_count=None))
    min_count, max_length = database.backend.fetch_row(
        "search/estimation/find_limits",
        rows=_sample_search(database, items, plan, Sampling(max_count, is_by_minimum=True)),
        retains_nodes=plan.retains == "nodes",
        row_factors=row_factors,
        capacity=max_count,
    )
    return min_count, max_length


def _sample_search(
    database: TransactionDatabase, items: ItemEncoding, plan: SearchPlan, sampling: Sampling
) -> TempTable:
    columns = replace(
        plan.columns,
        parent=tuple(dict.fromkeys(plan.columns.parent + _PARENT_COLUMNS)),
        subset=plan.columns.subset + plan.columns.output,
        output=_OUTPUT_COLUMNS,
    )
    pruning = replace(
        plan.pruning, prunes_subsets=False, skips_perfect_extensions=False, sampling=sampling
    )
    plan = replace(plan, columns=columns, pruning=pruning, is_exhaustive=False)
    database = replace(database, run_log=RunLog(is_quiet=True), max_patterns=NO_MAXIMUM)
    itemsets_sql = search_itemsets(database, items, plan).render_lists()
    query = render("search/estimation/queries:select_rows", itemsets=itemsets_sql)
    return database.backend.materialize_query("sample", query)
