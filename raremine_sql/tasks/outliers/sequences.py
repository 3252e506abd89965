"""Outliers among sequences: rare items, rare orders of two items, and rarely absent items.

A pattern with the training count c has the weight 1 / (c + 1/2).
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Self

import duckdb

from raremine_sql.backends import Backend, QualifiedName, TempTable, render
from raremine_sql.patterns import (
    Constraints,
    MinimalRare,
    NegationOptions,
    ResolvedItems,
    list_itemsets,
    mine_itemsets,
)
from raremine_sql.patterns.sequences import SequenceFamily, mine_sequences
from raremine_sql.run_record import RunLog, RunRecord
from raremine_sql.search import TransactionDatabase
from raremine_sql.search.loading import get_normalization, load_database, require_sequences
from raremine_sql.search.recorded_source import build_source_options
from raremine_sql.sources import SourceOptions, Transactions
from raremine_sql.sources.options import is_case_folded
from raremine_sql.sources.transactions import deduplicate_key_names
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.outliers.ranking import render_ranking
from raremine_sql.tasks.outliers.sequence_query import UNSEEN_ITEM, serialize_layout
from raremine_sql.tasks.scoring.serialization import resolve_weights_table

# Without a minimum, a pattern is rare below this support, or if only one sequence contains it.
_MIN_SUPPORT = 0.01
# Orders are counted among the frequent items, and among this many even if some are rare.
_MIN_PAIRED_ITEM_COUNT = 100


def train_sequence_model(
    context: TaskContext,
    database: TransactionDatabase,
    transactions: Transactions,
    options: SourceOptions,
) -> SavedResult:
    request, backend = context.request, context.backend
    min_count = max(2, ceil(_MIN_SUPPORT * database.n))
    if request.minimum:
        min_count = request.get_count_bounds(database.n)[0]
    query = render(
        "tasks/outliers/weights/rank_patterns",
        queries=[_render_patterns(database, transactions, min_count)],
        constraint_sql=render(
            "tasks/outliers/weights/queries:satisfies_constraints",
            constraints=request.constraints,
            resolved_items=context.resolve_items(database, transactions)[1],
        ),
    )
    weights = backend.materialize_query("weights", query)
    values_sql = render(
        "tasks/outliers/sequences/queries:select_values", item_counts=database.item_counts
    )
    scorer = SequenceScorer.from_transactions(
        database, transactions, weights, TempTable.from_query(values_sql), transactions.is_folded
    )
    key_names, classes = transactions.key_names, transactions.classes
    query = render(
        "tasks/outliers/sequences/queries:list_pattern_ids",
        members=scorer.members,
        matches=scorer.matches,
        key_count=len(key_names),
        classes=classes and classes.members,
    )
    label_names = [classes.label.column.name] if classes else []
    query = render_ranking(
        request, TempTable.from_query(query), weights, [*key_names, *label_names], len(key_names)
    )
    tables = {"weights": weights.query, "values": values_sql}
    definition = ResultDefinition(query, auxiliary_tables=tables)
    model = serialize_layout(database, transactions, options)
    return context.save_result(definition, database.n, transactions.to_record(options), model=model)


def _render_patterns(
    database: TransactionDatabase, transactions: Transactions, min_count: int
) -> str:
    """Mine the rare patterns of up to two items, including those that never occur."""
    constraints = Constraints(max_length=2)
    min_item_count = database.backend.fetch_value(
        "tasks/outliers/sequences/queries:get_min_item_count",
        item_counts=database.item_counts,
        item_count=_MIN_PAIRED_ITEM_COUNT,
    )
    family = SequenceFamily(
        min_count=min(min_count, min_item_count), min_output_count=0, max_output_count=min_count
    )
    items = ResolvedItems(database.item_counts.query)
    sequences = mine_sequences(database, family, constraints, items)
    query = render(
        "tasks/outliers/sequences/queries:select_distinct_occurrences",
        occurrences=database.occurrences,
    )
    occurrences = database.backend.materialize_query("occurrences", query)
    sets = NegationOptions(True, 1).add_negated_items(
        replace(database, occurrences=occurrences, is_sequential=False),
        get_normalization(transactions),
    )
    border = MinimalRare(min_count=min_count, include_zero=True)
    itemsets = mine_itemsets(sets, border, constraints, ResolvedItems(sets.item_counts.query))
    return render(
        "tasks/outliers/sequences/weigh_patterns",
        sequences_sql=sequences.query,
        itemsets_sql=list_itemsets(itemsets, None).query,
        unseen_item=UNSEEN_ITEM,
    )


@dataclass(frozen=True)
class SequenceScorer:
    """Equal sequences are matched once. `members` maps each transaction to its sequence."""

    backend: Backend
    transactions: Transactions
    weights: TempTable | QualifiedName
    members: TempTable
    matches: TempTable

    @classmethod
    def from_transactions(
        cls,
        database: TransactionDatabase,
        transactions: Transactions,
        weights: TempTable | QualifiedName,
        values: TempTable | QualifiedName,
        fold_case: bool,
    ) -> Self:
        backend, digests = database.backend, transactions.digests.table
        # The occurrences and the weights may lack the sequences that were merged.
        keys_sql = replace(transactions, occurrences=digests, weights=None).transaction_keys_sql
        query = render(
            "tasks/outliers/sequences/queries:list_members",
            transaction_keys=keys_sql,
            digests=digests,
        )
        members = backend.materialize_query("members", query)
        query = render(
            "tasks/outliers/sequences/match_patterns",
            occurrences=database.occurrences,
            item_counts=database.item_counts,
            members=members,
            weights=weights,
            values=values,
            fold_case=fold_case,
            unseen_item=UNSEEN_ITEM,
        )
        matches = backend.materialize_query("matches", query)
        return cls(backend, transactions, weights, members, matches)

    @classmethod
    def from_source(
        cls,
        backend: Backend,
        name: QualifiedName,
        record: RunRecord,
        source: object,
        arguments: Mapping[str, Any],
    ) -> Self:
        """Read `source` like the training data of the result `name`."""
        weights = resolve_weights_table(backend, name)
        options = build_source_options(record, source, arguments, is_new=True)
        database, transactions = load_database(
            backend,
            RunLog(),
            source,
            options,
            0,
            is_reread=not options.transaction,
            with_transaction_keys=True,
            with_digests=True,
            can_merge_rows=True,
        )
        database = require_sequences(database, transactions, None)
        was_folded = is_case_folded(options.case, record["source"]["kind"] == "file")
        values = name.with_suffix("values")
        return cls.from_transactions(database, transactions, weights, values, was_folded)

    def compute_scores(self) -> duckdb.DuckDBPyRelation:
        transactions, score_column = self.transactions, "score"
        while score_column in (column.name.lower() for column in transactions.relation.columns):
            score_column = f"model_{score_column}"
        query = render(
            "tasks/outliers/sequences/queries:compute_scores",
            members=self.members,
            matches=self.matches,
            weights=self.weights,
            key_names=transactions.key_names,
            source=None if transactions.keys else transactions.source_sql,
            score_column=score_column,
        )
        return self.backend.create_output_table("scores", query)

    def explain_scores(self) -> duckdb.DuckDBPyRelation:
        names = self.transactions.key_names
        query = render(
            "tasks/outliers/sequences/queries:explain_scores",
            members=self.members,
            matches=self.matches,
            weights=self.weights,
            key_names=deduplicate_key_names(names, ("id", "items", "negated", "weight")),
        )
        return self.backend.create_output_table("explanation", query)
