"""The state that a run stores for a later refresh, and its use by that refresh."""

from dataclasses import dataclass, field, replace
from typing import Any

import duckdb

from raremine_sql.backends import Backend, QualifiedName, render
from raremine_sql.errors import FullRefreshRequired
from raremine_sql.incremental.change_log import PatternChanges
from raremine_sql.incremental.counters import CachingCounter, IncrementalCounter
from raremine_sql.incremental.delta import Delta
from raremine_sql.incremental.reasons import FullRefreshReason
from raremine_sql.incremental.rewrite import plan_rewrite
from raremine_sql.result_kinds import BASIS, get_result_kind
from raremine_sql.run_record import RefreshRecord, RunRecord
from raremine_sql.search import SupportCounter, TransactionDatabase
from raremine_sql.sources import SourceOptions, Transactions
from raremine_sql.storage.dependent_objects import STATE_TABLE_SUFFIXES
from raremine_sql.storage.result_definition import ResultDefinition

_CACHE_SUFFIX, _DIGESTS_SUFFIX = STATE_TABLE_SUFFIXES
# The first run stores the items of a table with up to this many item occurrences.
_MAX_STORED_OCCURRENCE_COUNT = 100_000


@dataclass(frozen=True)
class RefreshContext:
    """Makes a run the refresh of the result that has `previous_record`."""

    previous_record: RunRecord
    # Why the cached counts cannot be used, if an earlier attempt has shown that.
    full_refresh_reason: FullRefreshReason | str | None = None


@dataclass
class RefreshState:
    """The refresh state of one run. `name` is that of its result, or None if it is not stored."""

    backend: Backend
    name: QualifiedName | None
    refresh: RefreshContext | None
    # Why the task or its options rule out an incremental refresh, if they do.
    unsupported_reason: str | None
    _database: TransactionDatabase | None = None
    _transactions: Transactions | None = None
    _counter: CachingCounter | None = None
    _delta: Delta | None = None
    # The query of the digests to store or, with a delta, the statements that update them.
    _digests_sql: str = ""
    _state_record: dict[str, Any] = field(default_factory=dict)

    @property
    def previous_record(self) -> RunRecord | None:
        return self.refresh.previous_record if self.refresh else None

    @property
    def full_refresh_reason(self) -> FullRefreshReason | str | None:
        """Why the cached counts cannot be used, as far as is known before the source is read."""
        if not self.refresh:
            return FullRefreshReason.FIRST_RUN
        if reason := self.refresh.full_refresh_reason or self.unsupported_reason:
            return reason
        record = self.refresh.previous_record
        if not record["n"]:
            return FullRefreshReason.EMPTY_SOURCE
        if "state" not in record:
            return FullRefreshReason.TOO_MANY_CANDIDATES
        if record["versions"]["duckdb"] != duckdb.__version__:
            return FullRefreshReason.DUCKDB_VERSION_CHANGED
        return None

    def create_counter(
        self, database: TransactionDatabase, transactions: Transactions, options: SourceOptions
    ) -> tuple[TransactionDatabase, SupportCounter | None]:
        """Return the database to search, and its support counter unless that is the default."""
        if not self.name:
            return database, None
        self._database, self._transactions = database, transactions
        if self.unsupported_reason:
            return database, None
        current_digests_sql = render(
            "incremental/state/select_current_digests",
            digests=transactions.digests.table,
            weights=database.weight_table if database.target_weight > 1 else None,
        )
        item_type = str(self.backend.select_all(database.occurrences).select("item_value").types[0])
        previous_state = self.previous_record.get("state", {}) if self.previous_record else {}
        has_items = previous_state.get("has_items", False)
        if reason := self.full_refresh_reason:
            is_small_table = (
                transactions.relation.kind == "table"
                and database.occurrences.row_count <= _MAX_STORED_OCCURRENCE_COUNT
            )
            has_deletions = options.window or reason == FullRefreshReason.DELETED_ITEMS_UNKNOWN
            has_items |= bool(is_small_table or has_deletions)
            self._digests_sql = render(
                "incremental/state/build_stored_digests",
                current_digests_sql=current_digests_sql,
                occurrences=database.occurrences,
                has_items=has_items,
            )
            self._counter = CachingCounter(database, is_first_run=not self.refresh)
        elif item_type != previous_state["item_type"]:
            raise FullRefreshRequired(FullRefreshReason.ITEM_TYPE_CHANGED)
        else:
            database = self._apply_delta(
                database, transactions, current_digests_sql, previous_state
            )
        self._state_record = {
            "item_type": item_type,
            "has_items": has_items,
            "seen": transactions.digests.transaction_count,
        }
        return database, self._counter

    def add_state(
        self, definition: ResultDefinition, transaction_count: int
    ) -> tuple[ResultDefinition, dict[str, Any]]:
        """Add the state tables and the change log. Also return the fields for the run record."""
        record_fields: dict[str, Any] = {}
        if previous := self.previous_record:
            definition, record_fields = self._add_changes(definition, previous, transaction_count)
        counter = self._counter
        if not (counter and counter.cache):
            return definition, record_fields
        record_fields["state"] = self._state_record | {
            "floors": counter.cache_min_counts,
            "counts": counter.cache.row_count,
        }
        tables = definition.auxiliary_tables | {_CACHE_SUFFIX: counter.cache.query}
        updates = definition.auxiliary_updates.copy()
        (updates if self._delta else tables)[_DIGESTS_SUFFIX] = self._digests_sql
        definition = replace(definition, auxiliary_tables=tables, auxiliary_updates=updates)
        return definition, record_fields

    def _apply_delta(
        self,
        database: TransactionDatabase,
        transactions: Transactions,
        current_digests_sql: str,
        previous_state: dict[str, Any],
    ) -> TransactionDatabase:
        """Create the incremental counter, and return `database` with exact item counts."""
        assert self.name
        catalog = self.backend.read_catalog()
        cache, stored_digests = map(self.name.with_suffix, STATE_TABLE_SUFFIXES)
        if not (catalog.get_entry(cache) and catalog.get_entry(stored_digests)):
            raise FullRefreshRequired(FullRefreshReason.STATE_TABLES_CHANGED)
        row_counts = self.backend.fetch_row(
            "incremental/state/queries:count_state_rows", cache=cache, stored_digests=stored_digests
        )
        if row_counts != (previous_state["counts"], previous_state["seen"]):
            raise FullRefreshRequired(FullRefreshReason.STATE_TABLES_CHANGED)
        has_items = previous_state["has_items"]
        delta = Delta.from_digests(database, stored_digests, current_digests_sql, has_items)
        self._digests_sql = render(
            "incremental/state/queries:update_stored_digests",
            stored_digests=stored_digests,
            changed_digests=delta.digests,
            has_items=has_items,
        )
        if transactions.has_duplicates:
            query = render(
                "incremental/state/update_item_counts",
                cache=cache,
                delta_occurrences=delta.occurrences,
                delta_transactions=delta.transactions,
            )
            item_counts = self.backend.materialize_query("item_counts", query)
            database = replace(database, item_counts=item_counts)
        self._delta = delta
        self._counter = IncrementalCounter(database, delta, cache, previous_state["floors"])
        return database

    def _add_changes(
        self, definition: ResultDefinition, previous: RunRecord, transaction_count: int
    ) -> tuple[ResultDefinition, dict[str, Any]]:
        """Make `definition` rewrite the stored table and log the changed patterns."""
        assert self.name
        backend, delta, counter = self.backend, self._delta, self._counter
        kind, reason = get_result_kind(previous), self.full_refresh_reason
        rows = backend.materialize_query("result", definition.query)
        changes = PatternChanges.from_results(backend, self.name, rows, previous)
        counts = []
        if self._database and self._transactions and kind is not BASIS:
            counts = changes.materialize_counts(self._database, delta, self._transactions)
        number = previous["refresh"]["number"] + 1 if "refresh" in previous else 1
        log_rows = changes.materialize_log_rows(counts, number, transaction_count)
        added_count, removed_count = backend.fetch_row(
            "incremental/change_log/queries:count_changes", log_rows=log_rows
        )
        refresh_record = RefreshRecord(
            number=number,
            how="incremental" if delta else "mined again",
            why=reason and str(reason),
            added=added_count,
            removed=removed_count,
            transactions_come=delta.inserted_count if delta else None,
            transactions_gone=delta.deleted_count if delta else None,
            recounted=counter.recounted_count if isinstance(counter, IncrementalCounter) else None,
        )
        record_fields: dict[str, Any] = {"id": previous["id"], "refresh": refresh_record}
        rewrite, last_id = plan_rewrite(backend, self.name, previous, rows, changes.key_columns)
        if last_id is not None:
            record_fields["last_id"] = last_id
        definition = changes.add_log_rows(replace(definition, rewrite=rewrite), self.name, log_rows)
        return definition, record_fields
