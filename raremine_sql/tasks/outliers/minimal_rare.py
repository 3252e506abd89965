"""The outlier score with a minimum: 1 / (count times length) for each minimal rare itemset."""

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns import MinimalRare, list_itemsets, mine_itemsets
from raremine_sql.result_kinds import OUTLIER_COLUMNS
from raremine_sql.search import PatternLimit
from raremine_sql.search.matching import match_transactions
from raremine_sql.sources import Transactions
from raremine_sql.sources.transactions import deduplicate_key_names
from raremine_sql.tasks.context import TaskContext
from raremine_sql.tasks.outliers.weights import PatternWeigher


def score_by_minimal_rare(
    context: TaskContext, transactions: Transactions, weigher: PatternWeigher
) -> tuple[TempTable, str]:
    """Return the weighted patterns, and the query of the result.

    The itemsets can be too many for a scorecard's query, so they are matched by tidset bitmaps.
    """
    request, backend, database = context.request, context.backend, weigher.database
    family = MinimalRare(min_count=request.get_count_bounds(database.n)[0])
    itemsets = list_itemsets(
        mine_itemsets(database, family, request.constraints, weigher.resolved_items), None
    )
    query = render("tasks/outliers/minimal_rare/weigh_itemsets", itemsets=itemsets.query)
    patterns = backend.materialize_query("patterns", query)
    if not patterns.row_count:
        hint = itemsets.get_empty_result_hint()
        context.run_log.log_notice(f"Every score is 0, as no itemset is minimal rare. {hint}")
    if not request.ranking:
        PatternLimit(backend, request.max_patterns).check_pattern_count(
            backend.fetch_value("tasks/queries:sum_support_counts", patterns=patterns),
            step="the patterns of each transaction",
            level=0,
            get_hint=lambda: "top_k= lists them for the highest scores only. Or lower max_length.",
        )
    keys_sql = transactions.transaction_keys_sql
    matches = backend.materialize_query("matches", match_transactions(database, patterns, keys_sql))
    query = render(
        "tasks/outliers/minimal_rare/score_transactions",
        matches=matches,
        patterns=patterns,
        transaction_keys=keys_sql,
        key_names=deduplicate_key_names(transactions.key_names, OUTLIER_COLUMNS),
        top_k=request.ranking and request.ranking.top_k,
    )
    return weigher.add_unseen_patterns(patterns, family.min_count), query
