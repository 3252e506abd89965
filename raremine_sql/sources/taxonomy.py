"""Adds to each transaction the ancestors that its items have in a taxonomy."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from raremine_sql.backends import Backend, QualifiedName, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.sources.digests import Digests
from raremine_sql.sources.files import is_file_source
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import SourceRelation
from raremine_sql.sources.remote.table import RemoteTable
from raremine_sql.sources.transactions import Taxonomy, Transactions

type _SourceOpener = Callable[[object, SourceOptions], SourceRelation]


def add_ancestors(
    backend: Backend, transactions: Transactions, options: SourceOptions, open_source: _SourceOpener
) -> Transactions:
    """Return `transactions` unchanged if `options` have no taxonomy."""
    source = options.taxonomy
    if not options.has_taxonomy:
        return transactions
    if source is None:
        source = _resolve_record(options.recorded_taxonomy, transactions.relation)
    relation = _open_taxonomy(source, open_source)
    edges = _materialize_edges(backend, relation)
    query = render(
        "sources/taxonomy/list_ancestors",
        edges=edges,
        occurrences=transactions.occurrences,
        normalize_whitespace=relation.is_file or transactions.relation.is_file,
        fold_case=transactions.is_folded,
    )
    ancestors = backend.materialize_query("ancestors", query)
    cyclic_name, has_same_type = backend.fetch_row(
        "sources/taxonomy/queries:describe_ancestors", ancestors=ancestors
    )
    if cyclic_name is not None:
        raise InputError(
            f"In taxonomy=, {cyclic_name!r} is its own ancestor. Remove a row of that cycle."
        )
    if not ancestors.row_count or has_same_type is None:
        raise InputError(
            "No child in taxonomy= is an item of the source. Each of its rows must have an item, "
            "and then its parent. An item of a wide table has the form column=value."
        )
    query = render(
        "sources/taxonomy/queries:convert_ancestors", ancestors=ancestors, as_text=not has_same_type
    )
    ancestors = backend.materialize_query("ancestors", query)
    query = render(
        "sources/taxonomy/add_ancestors",
        occurrences=transactions.occurrences,
        ancestors=ancestors,
        as_text=not has_same_type,
    )
    occurrences = backend.materialize_query("occurrences", query)
    return replace(
        transactions,
        occurrences=occurrences,
        digests=Digests.from_occurrences(backend, occurrences, weights=transactions.weights),
        taxonomy=Taxonomy(
            ancestors, _build_record(backend, relation, edges, transactions.relation)
        ),
    )


def _open_taxonomy(source: object, open_source: _SourceOpener) -> SourceRelation:
    if isinstance(source, Mapping):
        source = list(source.items())
    if isinstance(source, list | tuple) and not is_file_source(source):
        # An item and its parent may have different types, which a list of baskets may not.
        source = [
            [None if name is None else str(name) for name in edge]
            if type(edge) is not str
            else edge
            for edge in source
        ]
    # A header is read as one more row, which links two names that are no items.
    header = False if is_file_source(source) else None
    try:
        return open_source(source, SourceOptions(layout="wide", header=header))
    except InputError as error:
        raise InputError(f"Can't read taxonomy=. {error}") from error


def _materialize_edges(backend: Backend, relation: SourceRelation) -> TempTable:
    """Store the `child` and the `parent` of each row as text."""
    columns, names = relation.columns, {column.name.casefold() for column in relation.columns}
    if {"child", "parent"} <= names:
        columns = [relation.get_column("child"), relation.get_column("parent")]
    query = render("sources/taxonomy/queries:select_edges", source=relation.sql, columns=columns)
    edges = backend.materialize_query("edges", query)
    if width := backend.fetch_value("sources/taxonomy/queries:find_invalid_width", edges=edges):
        raise InputError(
            f"A row of taxonomy= has {width} value{'s' * (width > 1)}, not a child and its parent. "
            "Give it two columns, and a row for each level of a hierarchy."
        )
    return edges


def _build_record(
    backend: Backend, relation: SourceRelation, edges: TempTable, mined: SourceRelation
) -> dict[str, Any]:
    """Identify a table or files, which a refresh reads again. Other sources are stored by value."""
    if table := relation.table:
        is_beside_source = mined.table and mined.table.database == table.database
        return {"table": [None if is_beside_source else table.database, table.schema, table.table]}
    if relation.remote:
        return {"remote": relation.remote}
    if relation.paths:
        return {"paths": relation.paths}
    return {"edges": backend.fetch_value("sources/taxonomy/queries:list_edges", edges=edges)}


def _resolve_record(record: Mapping[str, Any] | None, mined: SourceRelation) -> object:
    match record:
        case {"table": [database, schema, table]} if database:
            return QualifiedName(database, schema, table)
        case {"table": [_, schema, table]}:
            database = mined.table.database if mined.table else None
            return QualifiedName(database, schema, table) if database else table
        case {"remote": {"url": url, "name": name}}:
            return RemoteTable(url, name)
        case {"paths": paths}:
            return list(map(Path, paths))
        case {"edges": edges}:
            return edges
    raise InputError("A published copy does not contain its taxonomy. Use the original result.")
