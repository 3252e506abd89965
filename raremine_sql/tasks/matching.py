"""Matches the patterns of a result against transactions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import duckdb

from raremine_sql.backends import Backend, QualifiedName, TempTable, render
from raremine_sql.run_record import RunLog, RunRecord
from raremine_sql.search import TransactionDatabase
from raremine_sql.search.groups import restrict_to_groups
from raremine_sql.search.loading import load_database, require_sequences
from raremine_sql.search.matching import match_transactions
from raremine_sql.search.recorded_source import build_source_options, resolve_source
from raremine_sql.sources import Transactions
from raremine_sql.sources.options import is_case_folded
from raremine_sql.sources.relation import Column
from raremine_sql.sources.transactions import deduplicate_key_names
from raremine_sql.storage.group_columns import get_group_columns


@dataclass(frozen=True)
class Matcher:
    """Matches the result `name` against its own source, or against one that `is_new_source`."""

    backend: Backend
    name: QualifiedName
    record: RunRecord
    source: object
    is_new_source: bool
    options: Mapping[str, Any]

    def find_matches(self) -> duckdb.DuckDBPyRelation:
        columns = self.backend.select_all(self.name).columns
        query = render("tasks/matching/queries:select_patterns", result=self.name, columns=columns)
        return self._match_patterns(query, is_prediction=False)

    def predict_items(self) -> duckdb.DuckDBPyRelation:
        """A rule predicts an item for the transactions that contain A and lack that item."""
        has_negation = "antecedent_negated" in self.backend.select_all(self.name).columns
        query = render(
            "tasks/matching/list_predictions", rules=self.name, has_negation=has_negation
        )
        return self._match_patterns(query, is_prediction=True)

    def _match_patterns(self, patterns_sql: str, is_prediction: bool) -> duckdb.DuckDBPyRelation:
        if group_columns := get_group_columns(self.record):
            patterns_sql = render(
                "tasks/matching/queries:add_pattern_groups",
                patterns_sql=patterns_sql,
                result=self.name,
                id_column="rule" if is_prediction else "id",
                names=group_columns,
            )
        patterns = self.backend.materialize_query("patterns", patterns_sql)
        database, transactions = self._load_source(patterns)
        keys_sql = transactions.transaction_keys_sql
        columns = ["id", "item", "confidence", "lift"] if is_prediction else ["id"]
        matches_sql = match_transactions(
            *restrict_to_groups(database, transactions.groups, patterns), keys_sql
        )
        if has_actual := is_prediction and transactions.layout == "wide":
            matches_sql = _add_actual_items(matches_sql, patterns, transactions)
            columns.append("actual")
        query = render(
            "tasks/matching/add_transaction_keys",
            matches=matches_sql,
            has_actual=has_actual,
            predictions=patterns if is_prediction else None,
            transaction_keys=keys_sql,
            key_names=deduplicate_key_names(transactions.key_names, columns),
            is_tid_the_key=len(transactions.keys) == 1,
        )
        key_names = {name.casefold() for name in transactions.key_names}
        if names := [name for name in group_columns if name.casefold() not in key_names]:
            query = render(
                "tasks/matching/queries:add_match_groups",
                matches_sql=query,
                result=self.name,
                names=names,
            )
        return self.backend.create_output_table(
            "predictions" if is_prediction else "matches", query
        )

    def _load_source(self, patterns: TempTable) -> tuple[TransactionDatabase, Transactions]:
        """Load the source, with each item mapped to the variant that the patterns use."""
        backend = self.backend
        source = resolve_source(self.record, self.source, "Matching needs the source")
        options = build_source_options(self.record, source, self.options, self.is_new_source)
        query = render("tasks/matching/queries:select_pattern_items", patterns=patterns)
        pattern_items = backend.materialize_query("pattern_items", query)
        was_folded = is_case_folded(options.case, self.record["source"]["kind"] == "file")
        if not backend.fetch_value("tasks/queries:can_fold_case", items=pattern_items):
            options = replace(options, case="keep")
        database, transactions = load_database(
            backend, RunLog(), source, options, 0, with_transaction_keys=True
        )
        if options.with_steps:
            max_gap = self.record["options"].get("max_gap")
            database = require_sequences(database, transactions, max_gap)

        def get_item_column(table: TempTable) -> Column:
            column_type = backend.get_column_types(table.query)["item_value"]
            column = Column.from_type("item_value", column_type)
            return replace(column, time_zone=transactions.time_zone)

        pattern_column = get_item_column(pattern_items)
        query = render(
            "tasks/matching/map_variants",
            pattern_items=pattern_items,
            pattern_column=pattern_column,
            item_counts=database.item_counts,
            source_column=get_item_column(database.item_counts),
            fold_case=was_folded or transactions.is_folded,
            is_new_source=self.is_new_source,
            is_wide=bool(transactions.encodings),
            has_text=pattern_column.kind == "varchar" and transactions.has_text,
        )
        variants = backend.materialize_query("variants", query)
        query = render("tasks/matching/queries:count_mapped_items", variants=variants)
        item_counts = backend.materialize_query("item_counts", query)
        query = render(
            "tasks/matching/queries:map_occurrences",
            occurrences=database.occurrences,
            variants=variants,
        )
        occurrences = TempTable.from_query(query, database.occurrences.row_count)
        return replace(database, occurrences=occurrences, item_counts=item_counts), transactions


def _add_actual_items(matches_sql: str, predictions: TempTable, transactions: Transactions) -> str:
    """Each calendar part counts as a column of its own."""
    prefixes = [prefix for encoding in transactions.encodings for prefix in encoding.prefixes]
    items_sql = render(
        "tasks/matching/queries:select_all_items",
        predictions=predictions,
        occurrences=transactions.occurrences,
    )
    return render(
        "tasks/matching/add_actual_items",
        matches=matches_sql,
        predictions=predictions,
        occurrences=transactions.occurrences,
        item_columns_sql=render(
            "tasks/map_item_columns",
            item_counts=TempTable.from_query(items_sql),
            prefixes={prefix: index for index, prefix in enumerate(prefixes)},
        ),
    )
