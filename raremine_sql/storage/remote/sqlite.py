"""Publishes to a SQLite file, in one transaction.

SQLite has no COMMENT statement, but it stores the text of each definition, SQL comments included.
"""

from contextlib import suppress

from raremine_sql.backends import Backend, render
from raremine_sql.backends.remote.sqlite import SQLiteConnection, connect_sqlite
from raremine_sql.backends.remote.url import SQLiteUrl
from raremine_sql.storage.remote.objects import (
    COMMENT_PREFIX,
    PublishedColumn,
    PublishedObject,
    RemoteObject,
)
from raremine_sql.storage.remote.ownership import find_replaced_objects

_INTEGER_TYPES = (
    *("boolean", "tinyint", "smallint", "integer", "bigint"),
    *("utinyint", "usmallint", "uinteger"),
)
# A DOUBLE represents every decimal of up to this many digits.
_MAX_REAL_PRECISION = 15


def publish_to_sqlite(
    backend: Backend, objects: list[PublishedObject], url: SQLiteUrl, replace: bool
) -> None:
    """`backend` is a private connection to the DuckDB copy that has the `objects`."""
    is_new_file = not url.path.exists()
    try:
        with connect_sqlite(url, is_writable=True) as connection:
            # Fail before the transfer if the results could not be stored.
            _find_replaced_objects(connection, objects, url, replace)
            _stage_tables(backend, connection, [new for new in objects if not new.result])
            connection.execute("BEGIN IMMEDIATE")
            replaced = _find_replaced_objects(connection, objects, url, replace)
            _replace_objects(connection, objects, replaced)
            connection.execute("COMMIT")
    except BaseException:
        with suppress(OSError):
            if is_new_file and not url.path.stat().st_size:
                url.path.unlink()
        raise


def _find_replaced_objects(
    connection: SQLiteConnection, objects: list[PublishedObject], url: SQLiteUrl, replace: bool
) -> list[RemoteObject]:
    rows = connection.fetch_template("storage/remote/sqlite/list_objects", prefix=COMMENT_PREFIX)
    existing = [RemoteObject.from_row(*row) for row in rows]
    # Like SQLite, bytes.lower changes only ASCII letters.
    return find_replaced_objects(url, existing, objects, replace, lambda n: n.encode().lower())


def _stage_tables(
    backend: Backend, connection: SQLiteConnection, tables: list[PublishedObject]
) -> None:
    with connection.open_staging_session() as session:
        session.execute("PRAGMA synchronous = OFF")
        for table in tables:
            types = list(map(_get_element_type, table.columns))
            query = render("storage/remote/sqlite/export_rows", table=table, types=types)
            session.execute(render("storage/remote/sqlite/queries:create_staging", table=table))
            session.ingest_rows(table.name, backend.create_relation(query).__arrow_c_stream__())


def _replace_objects(
    connection: SQLiteConnection, objects: list[PublishedObject], replaced: list[RemoteObject]
) -> None:
    """Dropping an object drops the user's indexes and triggers on it, so they are created again."""
    definitions = connection.fetch_template(
        "storage/remote/sqlite/list_user_definitions", objects=replaced
    )
    for old in replaced:
        connection.execute_template("storage/remote/sqlite/queries:drop_object", object=old)
    for new in objects:
        types = list(map(_get_element_type, new.columns))
        connection.execute_template("storage/remote/sqlite/create_object", object=new, types=types)
        if not new.result:
            connection.execute_template("storage/remote/sqlite/queries:copy_rows", table=new)
    for (definition,) in definitions:
        connection.execute(definition)


def _get_element_type(column: PublishedColumn) -> str:
    """A list is stored as JSON text, which has no blobs."""
    element_type = column.element_type
    if element_type.id in _INTEGER_TYPES:
        return "INTEGER"
    if element_type.id == "decimal":
        precision = dict(element_type.children)["precision"]
        return "REAL" if precision in range(_MAX_REAL_PRECISION + 1) else "TEXT"
    if element_type.id == "blob" and not column.list_depth:
        return "BLOB"
    return "REAL" if element_type.id in ("float", "double") else "TEXT"
