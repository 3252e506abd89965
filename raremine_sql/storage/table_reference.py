"""Identifies a source table independently of the search path and of database aliases."""

from pathlib import Path
from typing import TypedDict

from raremine_sql.backends.catalog import Catalog
from raremine_sql.backends.identifiers import QualifiedName


class TableReference(TypedDict):
    """`database` is None for the database of the result that records the reference. Any other is
    identified by its `path` if it has one.
    """

    database: str | None
    path: str | None
    schema: str
    name: str


def build_reference(catalog: Catalog, table: QualifiedName, result_database: str) -> TableReference:
    is_local = table.database == result_database
    return TableReference(
        database=None if is_local else table.database,
        path=None if is_local else catalog.database_paths[table.database],
        schema=table.schema,
        name=table.table,
    )


def resolve_reference(
    catalog: Catalog, reference: TableReference, result_database: str
) -> QualifiedName | None:
    """Return the name that the table has now, or None if its database is not attached."""
    if reference["database"] is None:
        return QualifiedName(result_database, reference["schema"], reference["name"])
    for database, path in catalog.database_paths.items():
        if path and reference["path"]:
            is_referenced = Path(path).resolve() == Path(reference["path"]).resolve()
        else:
            is_referenced = (database, path) == (reference["database"], reference["path"])
        if is_referenced:
            return QualifiedName(database, reference["schema"], reference["name"])
    return None
