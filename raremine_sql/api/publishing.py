"""Copies results to a DuckDB file, or to PostgreSQL or SQLite, for a dashboard to read."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import duckdb

from raremine_sql.backends import Backend, QualifiedName, create_backend, render
from raremine_sql.backends.catalog import Catalog, CatalogEntry
from raremine_sql.backends.duckdb.connection import connect
from raremine_sql.backends.remote.url import DatabaseUrl, PostgresUrl, is_url, parse_url
from raremine_sql.backends.staging import create_temporary_directory
from raremine_sql.errors import InputError, Locked
from raremine_sql.incremental.change_log import render_result_patterns
from raremine_sql.reporting.export import fetch_listed_items, open_output_path, validate_output_path
from raremine_sql.reporting.sharing import build_shareable_record
from raremine_sql.result_kinds import ITEM_COLUMNS, get_result_kind
from raremine_sql.run_record import RunRecord
from raremine_sql.storage import create_store
from raremine_sql.storage.dependent_objects import STATE_TABLE_SUFFIXES, list_dependent_objects
from raremine_sql.storage.migrations import is_format_1_copy, migrate_record
from raremine_sql.storage.ownership import is_result, parse_run_record
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.storage.shared_macros import list_macros
from raremine_sql.thresholds import parse_minimum
from raremine_sql.validation import validate_names
lazy from raremine_sql.storage.remote.objects import list_published_objects
lazy from raremine_sql.storage.remote.postgres import publish_to_postgres
lazy from raremine_sql.storage.remote.sqlite import publish_to_sqlite

_SUFFIXES = (".duckdb", ".db", ".ddb")


def publish(
    con: duckdb.DuckDBPyConnection,
    path: str | PathLike[str],
    *,
    results: str | Iterable[str] | None = None,
    replace: bool = False,
) -> list[str]:
    """Write the stored `results`, or all, with their views, and return their names.

    `path` is a DuckDB file, which is replaced atomically, so that a program that has it open can
    continue to read it. Or it is a `postgresql://` or `sqlite:///` URL, where the results are
    written in one transaction, beside the tables that are already there.
    """
    destination = parse_url(path) if is_url(path) else Path(path)
    if isinstance(destination, Path):
        validate_output_path(destination, replace, _SUFFIXES)
    with create_backend(con, "publish") as backend:
        if backend.in_callers_transaction:
            raise InputError("A transaction can't write to a second database. Commit it first.")
        names = validate_names("results", results, "a result")
        entries = _select_results(backend.read_catalog(), names)
        if isinstance(destination, Path):
            _validate_replaceable(backend, destination)
            with open_output_path(destination, replace, _SUFFIXES) as staging_path:
                _write_copy(backend, entries, staging_path)
        else:
            with create_temporary_directory() as directory:
                _write_copy(backend, entries, copy_path := directory / "attached.duckdb")
                # DuckDB reserves a detached file's path until concurrent transactions have ended.
                _upload_copy(copy_path.rename(directory / "copy.duckdb"), destination, replace)
    return [entry.name.table for entry in entries]


def _write_copy(backend: Backend, entries: list[CatalogEntry], path: Path) -> None:
    database = f"raremine_{backend.id}"
    backend.execute_template("api/queries:attach_database", path=str(path), database=database)
    try:
        for entry in entries:
            _copy_result(backend.con, entry.name, database)
        backend.execute_template("api/publishing/queries:checkpoint_database", database=database)
    finally:
        backend.execute_template("api/queries:detach_database", database=database)


def _upload_copy(path: Path, url: DatabaseUrl, replace: bool) -> None:
    """A private connection reads the copy, since the caller's settings affect Arrow exports."""
    with connect(path, read_only=True) as con, create_backend(con) as backend:
        backend.execute_template("api/publishing/queries:configure_export")
        objects = list_published_objects(backend)
        if isinstance(url, PostgresUrl):
            publish_to_postgres(backend, objects, url, replace)
        else:
            publish_to_sqlite(backend, objects, url, replace)


def _select_results(catalog: Catalog, names: list[str] | None) -> list[CatalogEntry]:
    results = filter(is_result, catalog)
    stored = (entry for entry in results if entry.is_local and not entry.name.is_temporary)
    entries = list(dict.fromkeys(map(catalog.require_table, names) if names else stored))
    for entry in entries:
        if not parse_run_record(entry):
            raise InputError(
                f"results= must name stored results, but {entry.name.table!r} is not one."
            )
    if not entries:
        raise InputError("The database has no stored result to publish. Store one with into=.")
    return entries


def _validate_replaceable(backend: Backend, path: Path) -> None:
    """Replacing a file drops all that it contains, so it must be a published copy and no more."""
    if not path.exists():
        return
    message_prefix = f"Can't replace {str(path)!r}"
    open_paths = filter(None, backend.read_catalog().database_paths.values())
    if any(path.samefile(other) for other in open_paths if Path(other).exists()):
        raise InputError(f"{message_prefix}: this connection has it open. Publish to another file.")
    try:
        with connect(path, read_only=True) as old_con, create_backend(old_con) as reader:
            cause = _find_unpublished_object(reader)
    except Locked as error:
        raise Locked(
            f"{message_prefix}: another program has it open for writing. "
            "Have that program open the file read-only."
        ) from error
    if cause:
        raise InputError(f"{message_prefix}: it has {cause}. Publish to another file.")
    if Path(f"{path}.wal").exists():
        raise InputError(f"{message_prefix}: a writer left its .wal file. Publish to another file.")


def _find_unpublished_object(backend: Backend) -> str | None:
    """Describe an object of the database that `publish` did not write, if there is one."""
    catalog = backend.read_catalog()
    results = list(filter(is_result, catalog))
    dependents = [entry for result in results for entry in list_dependent_objects(catalog, result)]
    managed = {entry.name for entry in results + dependents}
    objects = [(entry.kind, entry.name) for entry in catalog]
    objects += [(kind, name) for kind, name, is_shared in list_macros(backend) if not is_shared]
    for kind, name in objects:
        if name not in managed:
            return f"the {kind.lower()} {name.table!r}, which raremine did not make for a copy"
    for kind, object_name in backend.execute_template(
        "api/publishing/queries:list_sequences_and_indexes"
    ):
        return f"the {kind} {object_name!r}, which raremine did not make"
    for result in results:
        if not _is_published_copy(catalog, result):
            return f"the result {result.name.table!r}, which is not a published copy"
    return None


def _is_published_copy(catalog: Catalog, result: CatalogEntry) -> bool:
    record, dependents = parse_run_record(result), list_dependent_objects(catalog, result)
    assert record
    if record["format"] > 1:
        return record.get("is_published", False)
    return is_format_1_copy(record, dependents)


def _copy_result(con: duckdb.DuckDBPyConnection, name: QualifiedName, database: str) -> None:
    with create_backend(con) as backend, backend.open_transaction():
        catalog = backend.read_catalog()
        entry = catalog.require_table(str(name))
        stored_record = parse_run_record(entry)
        assert stored_record
        record = migrate_record(catalog, name, stored_record)
        record = build_shareable_record(record, fetch_listed_items(backend, name))
        record["is_published"] = True
        tables = {}
        private_tables = (*STATE_TABLE_SUFFIXES, *get_result_kind(record).private_tables)
        for dependent in list_dependent_objects(catalog, entry):
            suffix = dependent.name.table[len(name.table) + 1 :]
            if dependent.kind == "TABLE" and suffix not in private_tables:
                tables[suffix] = render("backends/queries:select_all", source=dependent.name)
        if "changes" in tables:
            tables["changes"] = _render_shareable_changes(backend, name, record)
        query = render("backends/queries:select_all", source=name)
        definition = ResultDefinition(query, auxiliary_tables=tables)
        destination = QualifiedName(database, name.schema, name.table)
        backend.execute_template("api/publishing/queries:create_schema", name=destination)
        create_store(backend).save_result(definition, destination, False, lambda _: record)


def _render_shareable_changes(backend: Backend, name: QualifiedName, record: RunRecord) -> str:
    log, options = name.with_suffix("changes"), record["options"].get("itemsets", record["options"])
    minimum = parse_minimum(options)
    columns = backend.select_all(log).columns
    return render(
        "api/publishing/select_shareable_changes",
        log=log,
        patterns_sql=render_result_patterns(name, get_result_kind(record)),
        item_columns=[column for column in columns if column in ITEM_COLUMNS],
        min_count=max(minimum.to_count(record["n"]) if minimum else 1, 1),
    )
