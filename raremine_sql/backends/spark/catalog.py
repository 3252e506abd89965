"""Resolves names in Spark's catalog, which may be too large to list."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from raremine_sql.backends.base import Backend
from raremine_sql.backends.catalog import Catalog, CatalogEntry
from raremine_sql.backends.identifiers import (
    QualifiedName,
    parse_qualified_name,
    quote_spark_identifier,
)
from raremine_sql.errors import InputError

# The key of the run record in the metadata of a TEMP result's first column.
RECORD_METADATA_KEY = "raremine"
# A Hive metastore may be limited to 128 characters, and dependent objects add a suffix.
_TABLE_NAME = r"[A-Za-z0-9_]{1,120}"


class SparkCatalog(Catalog):
    def __init__(self, backend: Backend) -> None:
        self._session = backend.con

    def __iter__(self) -> Iterator[CatalogEntry]:
        return map(self._build_entry, self._session.catalog.listTables())

    @cached_property
    def database_paths(self) -> dict[str, str | None]:
        catalogs = self._session.catalog.listCatalogs()
        return dict.fromkeys(["temp", *(catalog.name for catalog in catalogs)])

    def get_macro(self, name: QualifiedName) -> CatalogEntry | None:
        return None

    def resolve_new_table(self, text: str) -> QualifiedName:
        catalog, parts = self._session.catalog, parse_qualified_name(text)
        name = QualifiedName(
            *[catalog.currentCatalog(), catalog.currentDatabase()][: 3 - len(parts)], *parts
        )
        if not catalog.databaseExists(_quote_name([name.database, name.schema])):
            raise InputError(
                f"Can't store {text!r}: there is no schema {name.schema!r}. Create it."
            )
        if name.database == "spark_catalog" and not re.fullmatch(_TABLE_NAME, name.table):
            raise InputError(
                f"Can't store {text!r}: on Spark, a name has only ASCII letters, digits and "
                "underscores, and at most 120 of them. Choose another name for into=."
            )
        return name

    def _is_read_only(self, database: str) -> bool:
        """Spark has no such flag, and reports missing permissions when a write fails."""
        return False

    def _find_entry(self, parts: list[str]) -> CatalogEntry | None:
        catalog, is_temporary = self._session.catalog, parts[0] == "temp" and len(parts) == 3
        name = _quote_name(parts[2:] if is_temporary else parts)
        entry = self._build_entry(catalog.getTable(name)) if catalog.tableExists(name) else None
        return entry if entry and (entry.name.is_temporary or not is_temporary) else None

    def _build_entry(self, table: Any) -> CatalogEntry:
        comment, kind = table.description or "", "VIEW" if table.tableType == "VIEW" else "TABLE"
        if table.isTemporary and not table.namespace:
            metadata = self._session.table(quote_spark_identifier(table.name)).schema[0].metadata
            is_managed = table.name.startswith("raremine_")
            comment = metadata.get(RECORD_METADATA_KEY, "") if is_managed else ""
            name, kind = QualifiedName("temp", "main", table.name), "TABLE" if comment else "VIEW"
        else:
            name = QualifiedName(
                table.catalog or "spark_catalog", ".".join(table.namespace), table.name
            )
        return CatalogEntry(name, kind, comment, is_on_search_path=True, is_local=True)


def _quote_name(parts: list[str]) -> str:
    return ".".join(map(quote_spark_identifier, parts))
