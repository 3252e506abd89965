"""Copies the columns that a run needs from a remote table to a temporary table."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from raremine_sql.backends import Backend, render
from raremine_sql.backends.identifiers import parse_qualified_name
from raremine_sql.backends.remote.connection import Batches
from raremine_sql.backends.remote.postgres import connect_postgres
from raremine_sql.backends.remote.sqlite import connect_sqlite
from raremine_sql.backends.remote.url import DatabaseUrl, PostgresUrl
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation
from raremine_sql.sources.remote.base import ColumnConversion, RemoteReader, TableEntry
from raremine_sql.sources.remote.postgres import PostgresReader
from raremine_sql.sources.remote.sqlite import SQLiteReader
from raremine_sql.sources.remote.table import RemoteTable
from raremine_sql.sources.row_order import render_ordered
from raremine_sql.validation import suggest_names


def open_remote_table(
    backend: Backend,
    run_log: RunLog,
    source: RemoteTable,
    options: SourceOptions,
    needs_all_columns: bool,
) -> SourceRelation:
    with _open_reader(source.url) as reader:
        table = _resolve_table(reader.list_tables(), source)
        kind = f"{reader.database_name} table"
        # Types are known only after the read, and selecting columns does not need them.
        columns = [Column(name, "", is_list=False) for name in reader.list_column_names(table)]
        header = SourceRelation("", columns, kind, table.name)
        names = _select_column_names(header, SourceOptions() if needs_all_columns else options)
        conversions, batches = reader.read_columns(run_log, table, names)
        with closing(batches):
            copy_name = _copy_batches(backend, batches, dict(zip(names, conversions, strict=True)))
    relation = SourceRelation.from_sql(backend, copy_name, kind, table.name)
    if options.window and not (options.time or reader.has_row_order):
        _validate_ordered_key(relation, options)
    reference = {"url": str(source.url), "name": str(table)}
    return replace(relation, is_persistent=False, remote=reference)


def _validate_ordered_key(relation: SourceRelation, options: SourceOptions) -> None:
    keys = list(map(relation.get_column, options.transaction or []))
    if len(keys) != 1 or not (keys[0].is_number or keys[0].is_date_or_timestamp):
        raise InputError(
            f"window={options.window} needs time=, or a transaction key that is a number or a "
            f"date, since the rows of a {relation.kind} have no order."
        )


@contextmanager
def _open_reader(url: DatabaseUrl) -> Iterator[RemoteReader]:
    if isinstance(url, PostgresUrl):
        with connect_postgres(url, is_writable=False) as postgres_connection:
            yield PostgresReader(postgres_connection)
    else:
        with connect_sqlite(url, is_writable=False) as sqlite_connection:
            yield SQLiteReader(sqlite_connection)


def _resolve_table(tables: list[TableEntry], source: RemoteTable) -> TableEntry:
    """Match the name as SQL or else literally, and ignore letter case only if nothing matches."""
    spellings = [parse_qualified_name(source.name), [source.name]]
    for normalize in (str, str.casefold):
        for *schema, name in (list(map(normalize, parts)) for parts in spellings):
            matches = [
                table
                for table in tables
                if normalize(table.name) == name
                and (schema == [normalize(table.schema)] if schema else table.is_on_search_path)
            ]
            if len(matches) == 1:
                return matches[0]
    names = (t.name if t.is_on_search_path else f"{t.schema}.{t.name}" for t in tables)
    raise InputError(
        f"There is no table or view {source.name!r} in {source.url}. "
        f"{suggest_names(source.name, names, 'tables and views')}"
    )


def _select_column_names(header: SourceRelation, options: SourceOptions) -> list[str]:
    """Return the columns that `options` name, or all if it does not name those with the items."""
    names = [column.name for column in header.columns]
    if options.item or options.columns:
        binned_names = options.bins if isinstance(options.bins, dict) else {}
        needed = {header.get_column(name).name for name in (*options.named_columns, *binned_names)}
        needed.update(options.identifier_columns or [])
        names = [name for name in names if name in needed]
    if not names:
        raise InputError(f"The {header.description} has no columns. Mine another source.")
    folded_names: dict[bytes, str] = {}
    for name in names:
        # Like DuckDB, bytes.lower changes only ASCII letters.
        if (other := folded_names.setdefault(name.encode().lower(), name)) != name:
            raise InputError(
                f"The columns {other!r} and {name!r} differ only in letter case, which DuckDB "
                "ignores. Omit one with columns=, or rename it in a view."
            )
    return names


def _copy_batches(backend: Backend, batches: Batches, columns: dict[str, ColumnConversion]) -> str:
    """Insert each batch with its own statement. If DuckDB read the whole stream, a remote failure
    would fail its statement, and thereby abort the caller's transaction.
    """
    query = render("sources/remote/queries:select_no_rows", columns=columns)
    table = backend.materialize_query("remote_rows", query)
    # For a pyarrow object, unlike a stream, DuckDB would import pandas.
    batch_name = backend.register_frame(next(batches).__arrow_c_stream__())
    rows_sql = render_ordered(backend, render("backends/queries:select_all", source=batch_name))
    insert = render("sources/remote/insert_batch", table=table, rows_sql=rows_sql, columns=columns)
    backend.execute(insert)
    for batch in batches:
        backend.con.register(batch_name, batch.__arrow_c_stream__())
        backend.execute(insert)
    return table.name
