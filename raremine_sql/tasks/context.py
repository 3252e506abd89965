"""The execution context of a task: its source, its backend and the destination of its result."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple, cast

import duckdb

from raremine_sql.backends import Backend, QualifiedName
from raremine_sql.incremental import RefreshState
from raremine_sql.patterns import ResolvedItems, resolve_items
from raremine_sql.run_record import RunLog, RunRecord
from raremine_sql.search import TransactionDatabase
from raremine_sql.search.groups import split_by_group
from raremine_sql.search.loading import get_normalization, load_database
from raremine_sql.sources import SourceOptions, Transactions
from raremine_sql.storage import create_store
from raremine_sql.storage.migrations import FORMAT
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.storage.table_reference import build_reference, resolve_reference
from raremine_sql.tasks.request import TaskRequest
from raremine_sql.version import __version__


class SavedResult(NamedTuple):
    name: QualifiedName
    record: RunRecord


@dataclass(kw_only=True)
class TaskContext:
    request: TaskRequest
    backend: Backend
    run_log: RunLog
    source: object
    source_options: SourceOptions
    # The result from which the task starts. Its source record is passed on.
    parent: SavedResult | None
    into: QualifiedName | None
    refresh_state: RefreshState
    start_time: datetime = field(default_factory=lambda: datetime.now(UTC))
    _source_table: QualifiedName | None = None

    def load_database(
        self, options: SourceOptions | None = None, **requirements: bool
    ) -> tuple[TransactionDatabase, Transactions]:
        """Read the source. Without `requirements`, keep what the refresh state needs of it."""
        state = self.refresh_state
        database, transactions = load_database(
            self.backend,
            self.run_log,
            self.source,
            options or self.source_options,
            self.request.max_patterns,
            **requirements
            or {
                "with_transaction_keys": bool(state.previous_record),
                "with_digests": bool(state.name),
                "can_skip_copy": not state.full_refresh_reason,
                "can_merge_rows": not state.previous_record,
            },
        )
        self._source_table = transactions.relation.table
        return database, transactions

    def resolve_items(
        self, database: TransactionDatabase, transactions: Transactions
    ) -> tuple[TransactionDatabase, ResolvedItems]:
        """Add negated items to `database`, split it by group, and resolve the options' items."""
        request, normalization = self.request, get_normalization(transactions)
        if request.negation:
            database = request.negation.add_negated_items(database, normalization)
        database = split_by_group(database, transactions.groups)
        min_counts = request.task_options.get("item_counts")
        return database, resolve_items(database, request.item_lists, normalization, min_counts)

    def select_top_k(self, definition: ResultDefinition) -> ResultDefinition:
        ranking = self.request.ranking
        return ranking.select_top_k(definition) if ranking else definition

    def save_result(
        self,
        definition: ResultDefinition,
        n: int,
        source_record: dict[str, Any],
        **extra_fields: dict[str, Any],
    ) -> SavedResult:
        """Store the rows of `definition`, with a run record that also has `extra_fields`."""
        definition, refresh_fields = self.refresh_state.add_state(definition, n)
        task, source_record = self.request.task, self._add_table_reference(source_record)

        def build_record(row_count: int) -> RunRecord:
            if not row_count:
                hint = definition.get_empty_result_hint()
                self.run_log.log_notice(f"The result is empty. {hint}")
            record = RunRecord(
                format=FORMAT,
                id=self.backend.id,
                task=task.recorded_name or task.name,
                kind=task.result_kind.name,
                source=source_record,
                options=self.request.to_record(),
                n=n,
                rows=row_count,
                holds_subsets=definition.is_downward_closed,
                levels=self.run_log.levels,
                notices=self.run_log.notices,
                started=self.start_time.isoformat(timespec="seconds"),
                seconds=self.run_log.elapsed_seconds,
                versions={"raremine_sql": __version__, "duckdb": duckdb.__version__},
            )
            return cast(RunRecord, {**record, **refresh_fields, **extra_fields})

        store = create_store(self.backend)
        return SavedResult(
            *store.save_result(definition, self.into, self.request.replace, build_record)
        )

    def _add_table_reference(self, source_record: dict[str, Any]) -> dict[str, Any]:
        """Identify the source table relative to the database of the new result."""
        previous = self.refresh_state.previous_record
        if previous and isinstance(self.source, QualifiedName):
            source_record = source_record | {"name": previous["source"]["name"]}
        table, inherited = self._source_table, source_record.get("table")
        if not (table or inherited):
            return source_record
        catalog = self.backend.initial_catalog
        if self.parent and inherited:
            table = resolve_reference(catalog, inherited, self.parent.name.database)
        if not table:
            return source_record
        result_database = self.into.database if self.into else "temp"
        return source_record | {"table": build_reference(catalog, table, result_database)}
