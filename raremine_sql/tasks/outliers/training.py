"""Fits an outlier model, and saves it with the scores of its own transactions."""

from dataclasses import replace

from raremine_sql.backends import TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.sources import Transactions
from raremine_sql.sources.row_order import create_ordered_table
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.outliers.many_items import (
    create_item_values,
    has_many_items,
    list_pattern_ids,
)
from raremine_sql.tasks.outliers.minimal_rare import score_by_minimal_rare
from raremine_sql.tasks.outliers.ranking import render_ranking
from raremine_sql.tasks.outliers.sequences import train_sequence_model
from raremine_sql.tasks.outliers.weights import PatternWeigher
from raremine_sql.tasks.scoring.domains import fetch_domains
from raremine_sql.tasks.scoring.scorecard import InputSchema, Scorecard
from raremine_sql.tasks.scoring.serialization import (
    create_values_table,
    fetch_outlier_scorecard,
    serialize_scorecard,
)


def train_outlier_model(context: TaskContext) -> SavedResult:
    request, backend = context.request, context.backend
    if not request.minimum:
        _validate_pattern_length(context)
    options = replace(context.source_options, with_steps=True)
    database, transactions = context.load_database(
        options,
        is_reread=not request.minimum,
        with_transaction_keys=True,
        with_digests=True,
        can_merge_rows=not request.minimum,
    )
    if transactions.has_steps:
        return train_sequence_model(context, database, transactions, options)
    database, resolved_items = context.resolve_items(database, transactions)
    schema = InputSchema.from_transactions(database, transactions, context.source_options)
    if transactions.classes:
        names = [*schema.identifier_columns, transactions.classes.label.column.name]
        key_names = [key.name for key in schema.keys]
        schema = replace(schema, identifier_columns=[n for n in names if n not in key_names])
    if uses_joins := has_many_items(database, transactions):
        domain_items = create_item_values(database, transactions)
    else:
        domains = fetch_domains(database, transactions)
        domain_items = create_values_table(backend, domains)
    weigher = PatternWeigher(
        database, transactions.layout, domain_items, request.constraints, resolved_items
    )
    if request.minimum:
        weights, query = score_by_minimal_rare(context, transactions, weigher)
    elif uses_joins:
        weights, key_names = weigher.weigh_patterns(), transactions.key_names
        matches = list_pattern_ids(database, transactions, weights)
        query = render_ranking(request, matches, weights, key_names, len(key_names))
    else:
        weights = weigher.weigh_patterns()
        scorecard = fetch_outlier_scorecard(backend, weights, schema, domains)
        query = _rank_by_scorecard(context, transactions, scorecard, weights)
    definition = ResultDefinition(
        query, auxiliary_tables={"weights": weights.query, "values": domain_items.query}
    )
    return context.save_result(
        definition,
        database.n,
        transactions.to_record(context.source_options),
        model=serialize_scorecard(Scorecard([], [0.0], [], schema)),
    )


def _validate_pattern_length(context: TaskContext) -> None:
    constraints = context.request.constraints
    length = max(constraints.min_length or 1, len(constraints.containing or []))
    if length > 2:
        raise InputError(
            f"min_length= or containing= requires patterns of {length} items, but those of "
            "outliers have at most 2. Give min_count= or min_support= for longer patterns."
        )


def _rank_by_scorecard(
    context: TaskContext, transactions: Transactions, scorecard: Scorecard, weights: TempTable
) -> str:
    """Score the source as any other, which reads each row once and joins nothing."""
    schema = scorecard.schema
    key_names = [key.name for key in schema.keys]
    label = transactions.classes and transactions.classes.label
    query = render(
        "tasks/outliers/match_patterns",
        scorecard=scorecard,
        source=transactions.relation.sql,
        source_columns=[*key_names, *schema.identifier_columns],
        label=label,
    )
    matches = create_ordered_table(context.backend, "matches", query)
    names = [*(key_names or ["row"]), *schema.identifier_columns]
    return render_ranking(
        context.request, matches, weights, names, len(key_names), has_label=bool(label)
    )
