"""Opens a source of any kind, and reads its transactions."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial

import duckdb

from raremine_sql.backends import Backend, Feature, render
from raremine_sql.backends.identifiers import QualifiedName
from raremine_sql.backends.remote.url import reject_url
from raremine_sql.errors import InputError, NoTransactions
from raremine_sql.run_record import RunLog
from raremine_sql.sources.attributes import AttributeColumns
from raremine_sql.sources.files import is_file_source, open_files, translate_file_errors
from raremine_sql.sources.frames import is_frame, open_frame
from raremine_sql.sources.groups import assign_groups
from raremine_sql.sources.item_columns import combine_item_columns
from raremine_sql.sources.layouts.detection import read_layout
from raremine_sql.sources.normalization import normalize_items
from raremine_sql.sources.options import FILE_OPTIONS, SourceOptions
from raremine_sql.sources.padded_baskets import combine_basket_columns
from raremine_sql.sources.python_baskets import load_baskets
from raremine_sql.sources.read_hints import ReadHints
from raremine_sql.sources.relation import SourceRelation
from raremine_sql.sources.remote.table import RemoteTable
from raremine_sql.sources.row_order import create_ordered_table
from raremine_sql.sources.sequences import finish_sequences
from raremine_sql.sources.strata import assign_strata
from raremine_sql.sources.taxonomy import add_ancestors
from raremine_sql.sources.time_zones import resolve_time_zones
from raremine_sql.sources.transactions import Transactions
from raremine_sql.sources.watched_table import is_watched_table
from raremine_sql.sources.window import apply_window
lazy from raremine_sql.sources.remote.reader import open_remote_table


def read_transactions(
    backend: Backend,
    run_log: RunLog,
    source: object,
    options: SourceOptions,
    is_reread: bool,
    hints: ReadHints,
) -> Transactions:
    """Read the current rows of `source`. If `is_reread`, a non-persistent source is copied."""
    if options.window:
        backend.require_feature(Feature.WINDOWS, "window=")
    if options.order or options.layout == "sequences":
        option = "order=" if options.order else "layout='sequences'"
        backend.require_feature(Feature.ALL_TASKS, option)
    if options.has_taxonomy:
        backend.require_feature(Feature.TEXT_NORMALIZATION, "taxonomy=")
    if options.time_zone:
        backend.require_feature(Feature.TIME_ZONES, "time_zone=")
    if options.weight is not None:
        backend.require_feature(Feature.ALL_TASKS, "weight=")
    if options.item_separator or options.case == "fold":
        option = "item_separator=" if options.item_separator else "case="
        backend.require_feature(Feature.TEXT_NORMALIZATION, option)
    # A caller that reads the source again lists its rows, or the keys of a long table.
    needs_all_columns = is_reread and not options.transaction
    relation = open_source(backend, run_log, source, options, needs_all_columns)
    attributes = AttributeColumns.from_options(relation, options)
    with translate_read_errors(relation):
        # Spark can evaluate a DataFrame again, and a copy would not keep the order of its rows.
        is_volatile = backend.supports_feature(Feature.LOCAL_SOURCES) and not relation.is_persistent
        if (is_reread or options.window) and is_volatile:
            query = render("backends/queries:select_all", source=relation.sql)
            relation = replace(relation, sql=create_ordered_table(backend, "source", query).name)
        source_sql = relation.sql
        if options.window:
            relation = apply_window(backend, run_log, relation, attributes, options)
        transactions = read_layout(backend, run_log, relation, attributes, options, hints)
    if not transactions.n:
        condition = f" with a positive weight={options.weight!r}" if attributes.weight else ""
        raise NoTransactions(
            f"The {relation.description} is empty: it has no transactions{condition}. "
            "Load some, or mine another source."
        )
    source_sql = source_sql if options.window else transactions.relation.sql
    transactions = replace(transactions, source_sql=source_sql)
    if attributes.stratum:
        transactions = assign_strata(backend, transactions, attributes.stratum)
    transactions = normalize_items(backend, run_log, transactions, options.case)
    if transactions.has_steps:
        return finish_sequences(backend, transactions, options, hints.can_merge_rows)
    open_taxonomy = partial(open_source, backend, run_log)
    transactions = add_ancestors(backend, transactions, options, open_taxonomy)
    if attributes.groups:
        return assign_groups(backend, run_log, transactions, attributes.groups, options)
    return transactions


def translate_read_errors(relation: SourceRelation) -> AbstractContextManager[None]:
    """Return a context that adds the file name and a remedy to DuckDB's read errors."""
    if not relation.is_file:
        return nullcontext()
    return translate_file_errors(f"the {relation.description}", only_duckdb=True)


def open_source(
    backend: Backend,
    run_log: RunLog,
    source: object,
    options: SourceOptions,
    needs_all_columns: bool = True,
) -> SourceRelation:
    """Without `needs_all_columns`, the relation may have only the columns that `options` name."""
    relation = _open_relation(backend, run_log, source, options, needs_all_columns)
    if backend.supports_feature(Feature.TIME_ZONES):
        relation = resolve_time_zones(backend, relation, source, options)
    relation = combine_item_columns(backend, relation, options)
    return combine_basket_columns(backend, run_log, relation, options)


def _open_relation(
    backend: Backend,
    run_log: RunLog,
    source: object,
    options: SourceOptions,
    needs_all_columns: bool,
) -> SourceRelation:
    reject_url(source)
    if not (
        backend.supports_feature(Feature.LOCAL_SOURCES) or isinstance(source, str | QualifiedName)
    ):
        return SourceRelation.from_sql(backend, backend.register_frame(source), "frame", "")
    if is_file_source(source):
        return open_files(backend, run_log, source, options)
    for name in FILE_OPTIONS:
        if (value := getattr(options, name)) is not None:
            raise InputError(
                f"{name}={value!r} is for files, but the source is not a file. Omit it."
            )
    if isinstance(source, str | QualifiedName):
        return _open_table(backend, source)
    if isinstance(source, RemoteTable):
        return open_remote_table(backend, run_log, source, options, needs_all_columns)
    if isinstance(source, list | tuple):
        baskets = load_baskets(backend, source)
        return SourceRelation.from_sql(backend, baskets, "list of baskets", "")
    if isinstance(source, duckdb.DuckDBPyRelation):
        try:
            name = backend.register_frame(source)
        except InputError:
            # A relation of another connection can be registered only as an Arrow stream.
            name = backend.register_frame(source.__arrow_c_stream__())
        return SourceRelation.from_sql(backend, name, "relation", "")
    if is_frame(source):
        return open_frame(backend, run_log, source, options)
    raise InputError(
        f"Can't mine a {type(source).__name__}. Pass the name of a table or view, a relation, "
        "a pandas, Polars or Arrow frame, a sparse matrix, a list of baskets, a RemoteTable or "
        "a pathlib.Path."
    )


def _open_table(backend: Backend, source: str | QualifiedName) -> SourceRelation:
    # Resolved in the catalog, since DuckDB would also accept a file or variable of this name.
    catalog = backend.initial_catalog
    if isinstance(source, str):
        name, entry = source, catalog.require_table(source, "To mine a file, pass a pathlib.Path.")
    elif qualified_entry := catalog.get_entry(source):
        name, entry = source.short_name, qualified_entry
    else:
        raise InputError(f"There is no table or view {source.short_name!r}.")
    if is_watched_table(entry):
        # Its cells are the text of files, and are parsed as such.
        cells_sql = render("sources/queries:select_ingested_rows", table=entry.name)
        relation = SourceRelation.from_sql(backend, cells_sql, "file", name)
        return replace(relation, table=entry.name, is_text_file=True)
    relation = SourceRelation.from_sql(backend, entry.name, entry.kind.lower(), name)
    return replace(relation, table=entry.name)
