"""Mines the itemsets that occur significantly less often than expected."""

from raremine_sql.backends import render
from raremine_sql.defaults import SURPRISE_MEASURES
from raremine_sql.patterns import list_itemsets, mine_itemsets
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.families.surprising import (
    SurpriseCandidates,
    compute_log_weight,
    list_group_shapes,
)
from raremine_sql.patterns.groups import decode_groups
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.patterns.top_k import TopK
from raremine_sql.search import TransactionDatabase
from raremine_sql.sources import Transactions
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.context import SavedResult, TaskContext


def mine_surprises(context: TaskContext) -> SavedResult:
    request, options = context.request, context.source_options
    database, transactions = context.load_database()
    database, _ = context.refresh_state.create_counter(database, transactions, options)
    database, items = context.resolve_items(database, transactions)
    ranking = request.ranking or TopK(None, "surprise", ["items"])
    definition = list_surprises(
        database,
        transactions,
        items,
        request.constraints,
        request.task_options["significance"],
        ranking.log_column,
    )
    source_record = transactions.to_record(options)
    definition = ranking.select_top_k(definition, database.grouped_items)
    definition = decode_groups(database, definition, request.task.result_kind)
    return context.save_result(definition, database.n, source_record)


def list_surprises(
    database: TransactionDatabase,
    transactions: Transactions,
    items: ResolvedItems,
    constraints: Constraints,
    significance: float,
    log_column: str | None = None,
) -> ResultDefinition:
    """Return the significant itemsets, unordered. For `log_column`, see TopK."""
    backend = database.backend
    family = SurpriseCandidates.from_significance(
        database, significance, constraints.max_length, _render_item_columns(database, transactions)
    )
    mined = mine_itemsets(database, family, constraints, items)
    lengths = range(2, mined.search_result.max_length + 1)
    query = render(
        "tasks/surprises/adjust_p_values",
        itemsets_sql=list_itemsets(mined, None, [*SURPRISE_MEASURES, "log_p_value"]).query,
        log_weights={
            item_count: [compute_log_weight(item_count, k) for k in lengths if k <= item_count]
            for _, item_count in list_group_shapes(database)
        },
        grouped_items=database.grouped_items,
    )
    tested = backend.materialize_query("tested_itemsets", query)

    def get_empty_result_hint() -> str:
        scope = " within its strata" * bool(database.strata)
        hint = f"No itemset occurs less often than expected{scope} at significance={significance}."
        if options := mined.list_constraint_options():
            return f"{hint} Only those that satisfy {options} were tested."
        return f"{hint} minimal_rare with top_k= ranks itemsets by surprise without a test."

    query = render(
        "tasks/surprises/queries:select_significant",
        itemsets=tested,
        significance=significance,
        log_column=log_column,
    )
    return ResultDefinition(query, get_empty_result_hint)


def _render_item_columns(database: TransactionDatabase, transactions: Transactions) -> str | None:
    if transactions.layout != "wide":
        return None
    prefixes = {
        prefix: column_index
        for column_index, encoding in enumerate(transactions.encodings)
        for prefix in encoding.prefixes
    }
    grouped_items = database.grouped_items
    item_counts = grouped_items.source_item_counts if grouped_items else database.item_counts
    query = render("tasks/map_item_columns", item_counts=item_counts, prefixes=prefixes)
    if not grouped_items:
        return query
    return render(
        "patterns/groups/queries:map_item_rows", rows_sql=query, grouped_items=grouped_items
    )
