"""Resolves names in DuckDB's catalog, with no statement that could abort a transaction."""

import string
from collections.abc import Iterator
from functools import cached_property

from raremine_sql.backends.base import Backend, Row
from raremine_sql.backends.catalog import Catalog, CatalogEntry
from raremine_sql.backends.identifiers import QualifiedName, parse_qualified_name
from raremine_sql.errors import InputError

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class DuckDBCatalog(Catalog):
    """A snapshot of the tables and views that are visible to a connection."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._entries = [
            CatalogEntry(QualifiedName(*row[:3]), *row[3:])
            for row in backend.execute_template("backends/duckdb/catalog/list_tables")
        ]

    def __iter__(self) -> Iterator[CatalogEntry]:
        return iter(self._entries)

    def get_macro(self, name: QualifiedName) -> CatalogEntry | None:
        """Listing functions is slow, so macros are not part of the snapshot."""
        rows = self._backend.execute_template("backends/duckdb/catalog/find_macro", name=name)
        for macro_name, comment in rows:
            if _is_same_name(macro_name, name.table):
                return CatalogEntry(name, "MACRO", comment, is_on_search_path=False, is_local=False)
        return None

    def resolve_new_table(self, text: str) -> QualifiedName:
        *qualifiers, table = parse_qualified_name(text)
        for database, schema, _, is_current in self._schemas:
            if _matches_schema(qualifiers, database, schema, is_current):
                return QualifiedName(database, schema, table)
        raise InputError(
            f"Can't store {text!r}: there is no schema or database {'.'.join(qualifiers)!r}. "
            "Create it, or put a name that has a dot in double quotes."
        )

    @cached_property
    def database_paths(self) -> dict[str, str | None]:
        return dict(self._backend.execute_template("backends/duckdb/queries:list_database_paths"))

    @cached_property
    def _schemas(self) -> list[Row]:
        return self._backend.execute_template("backends/duckdb/catalog/list_schemas")

    def _is_read_only(self, database: str) -> bool:
        return any(name == database and is_read_only for name, _, is_read_only, _ in self._schemas)

    def _find_entry(self, parts: list[str]) -> CatalogEntry | None:
        *qualifiers, table = parts
        for entry in self._entries:
            name = entry.name
            is_implied = entry.is_local if qualifiers else entry.is_on_search_path
            if _is_same_name(name.table, table) and _matches_schema(
                qualifiers, name.database, name.schema, is_implied
            ):
                return entry
        return None


def _matches_schema(qualifiers: list[str], database: str, schema: str, is_implied: bool) -> bool:
    """Return whether `qualifiers` name this schema. `is_implied` says if omitted ones match it."""
    match qualifiers:
        case [qualifier]:
            return (is_implied and _is_same_name(qualifier, schema)) or (
                _is_same_name(qualifier, database) and schema == "main"
            )
        case [first, second]:
            return _is_same_name(first, database) and _is_same_name(second, schema)
    return is_implied


def _is_same_name(left: str, right: str) -> bool:
    """DuckDB's identifiers are case-insensitive for ASCII letters only."""
    return left.translate(_ASCII_LOWER) == right.translate(_ASCII_LOWER)
