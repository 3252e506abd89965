"""Mines sequential patterns or their rules."""

from collections.abc import Callable
from dataclasses import replace

from raremine_sql.patterns.sequences import SequenceFamily, mine_sequences
from raremine_sql.patterns.top_k import mine_top_k
from raremine_sql.search.loading import require_sequences
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.context import SavedResult, TaskContext


def mine_frequent_sequences(context: TaskContext) -> SavedResult:
    return _mine_family(context, SequenceFamily.from_frequent_range)


def mine_minimal_rare_sequences(context: TaskContext) -> SavedResult:
    include_zero = context.request.task_options["include_zero"]
    return _mine_family(
        context,
        lambda min_count, _: SequenceFamily.from_negative_border(
            min_count, include_zero=include_zero
        ),
    )


def _mine_family(
    context: TaskContext, create_family: Callable[[int, int], SequenceFamily]
) -> SavedResult:
    request = context.request
    options = replace(context.source_options, with_steps=True)
    max_gap = request.task_options.get("max_gap")
    # Equal sequences may differ in their timestamps, and a refresh counts each transaction.
    can_merge = not (isinstance(max_gap, str) or context.refresh_state.previous_record)
    database, transactions = context.load_database(options, can_merge_rows=can_merge)
    database = require_sequences(database, transactions, max_gap)
    database, _ = context.refresh_state.create_counter(database, transactions, options)
    database, items = context.resolve_items(database, transactions)

    def mine_range(min_count: int, max_count: int, max_length: int | None) -> ResultDefinition:
        constraints = request.constraints.with_max_length(max_length)
        family = create_family(min_count, max_count)
        return mine_sequences(database, family, constraints, items, request.rules)

    max_length = request.constraints.max_length
    if request.ranking and not request.minimum:
        definition = mine_top_k(database, request.ranking, mine_range, max_length, lambda _: 1)
    else:
        definition = mine_range(*request.get_count_bounds(database.n), max_length)
        definition = context.select_top_k(definition)
    return context.save_result(definition, database.n, transactions.to_record(options))
