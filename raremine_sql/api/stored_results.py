"""Lists and opens stored results."""

import json
from contextlib import suppress
from typing import Any

import duckdb

from raremine_sql.api.result import Result
from raremine_sql.backends import QualifiedName, create_backend, render
from raremine_sql.errors import Conflict, InputError
from raremine_sql.result_kinds import BASIS, MODEL, OUTLIERS, get_result_kind
from raremine_sql.run_record import RunRecord
from raremine_sql.storage import create_store
from raremine_sql.storage.migrations import FORMAT, migrate_record
from raremine_sql.storage.ownership import RUN_RECORD_PREFIX, parse_run_record
from raremine_sql.storage.table_reference import resolve_reference
from raremine_sql.tasks.context import SavedResult
lazy from raremine_sql.api.basis import Basis
lazy from raremine_sql.api.model import Model, OutlierModel, SequenceOutlierModel


def create_result(
    con: duckdb.DuckDBPyConnection, saved: SavedResult, table: str | None, source: object
) -> Result:
    """Return a handle of the class that the result's kind needs."""
    kind = get_result_kind(saved.record)
    if kind is OUTLIERS and saved.record["source"]["options"].get("with_steps"):
        return SequenceOutlierModel(con, saved, table, source)
    if kind in (MODEL, OUTLIERS):
        return (Model if kind is MODEL else OutlierModel)(con, saved, table, source)
    return (Basis if kind is BASIS else Result)(con, saved, table, source)


def load(con: duckdb.DuckDBPyConnection, name: str) -> Result:
    """Open a result that was stored with `into=`. It may be a `Basis` or a `Model`."""
    with create_backend(con) as backend:
        catalog = backend.read_catalog()
        entry = catalog.require_table(name)
        if not (stored_record := parse_run_record(entry)):
            raise InputError(
                f"{name!r} has no run record, so it is not a stored result. Store one with into=."
            )
        record = migrate_record(catalog, entry.name, stored_record)
        if stored_record["format"] < FORMAT and not backend.in_callers_transaction:
            # A result that is read-only or in use is migrated only in memory.
            with suppress(InputError, Conflict):
                catalog.validate_writable(entry.name)
                create_store(backend).migrate_result(entry.name, record)
    return create_result(con, SavedResult(entry.name, record), name, None)


def runs(con: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation:
    """Return a row for each stored result that the connection sees."""
    with create_backend(con, "runs") as backend:
        return backend.create_relation(
            render("api/stored_results/runs", record_prefix=RUN_RECORD_PREFIX)
        )


def list_result_names(con: duckdb.DuckDBPyConnection, source: str | None = None) -> list[str]:
    """List the names of all stored results, or of those mined from the table `source`."""
    with create_backend(con) as backend:
        catalog = backend.read_catalog()

    def is_selected(name: QualifiedName, record: RunRecord | None) -> bool:
        if not (record and source):
            return bool(record)
        reference = migrate_record(catalog, name, record)["source"].get("table")
        table = reference and resolve_reference(catalog, reference, name.database)
        entry = catalog.find_table(source)
        return bool(table and entry and catalog.get_entry(table) == entry)

    return sorted(e.name.short_name for e in catalog if is_selected(e.name, parse_run_record(e)))


def fetch_changes(con: duckdb.DuckDBPyConnection, result: Result) -> list[dict[str, Any]]:
    """Return the changes of a result's latest refresh as JSON values."""
    with create_backend(con) as backend:
        rows = backend.execute_template(
            "api/queries:format_changes", table=result.table, changes=result.changes.sql_query()
        )
    return [json.loads(line) for (line,) in rows]
