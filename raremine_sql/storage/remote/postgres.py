"""Publishes to the current schema of a PostgreSQL database, in one transaction.

A table whose columns are unchanged keeps its identity, and gets new rows by DELETE and COPY. Unlike
DROP or TRUNCATE, that blocks no reader, leaves the old rows visible to an older snapshot, and keeps
the user's grants, indexes and dependent views.
"""

from typing import NamedTuple

from raremine_sql.backends import Backend, render
from raremine_sql.backends.remote.postgres import PostgresConnection, connect_postgres
from raremine_sql.backends.remote.url import PostgresUrl
from raremine_sql.errors import InputError
from raremine_sql.storage.remote.objects import PublishedColumn, PublishedObject, RemoteObject
from raremine_sql.storage.remote.ownership import find_replaced_objects

_MAX_NAME_BYTES = 63


class _Conversion(NamedTuple):
    """The type that DuckDB exports, and the name of PostgreSQL's with the same binary format."""

    export_type: str
    remote_type: str


_TEXT = _Conversion("VARCHAR", "text")
_CONVERSIONS = {
    type_id: _Conversion(export_type, remote_type)
    for export_type, remote_type, type_ids in [
        ("BOOLEAN", "boolean", ["boolean"]),
        ("SMALLINT", "smallint", ["tinyint", "utinyint", "smallint"]),
        ("INTEGER", "integer", ["usmallint", "integer"]),
        ("BIGINT", "bigint", ["uinteger", "bigint"]),
        ("DECIMAL(20, 0)", "numeric(20,0)", ["ubigint"]),
        ("FLOAT", "real", ["float"]),
        ("DOUBLE", "double precision", ["double"]),
        ("DATE", "date", ["date"]),
        ("TIME", "time without time zone", ["time"]),
        ("TIMESTAMP", "timestamp without time zone", ["timestamp", "timestamp_s", "timestamp_ms"]),
        ("TIMESTAMPTZ", "timestamp with time zone", ["timestamp with time zone"]),
        ("INTERVAL", "interval", ["interval"]),
        ("BLOB", "bytea", ["blob"]),
        ("UUID", "uuid", ["uuid"]),
    ]
    for type_id in type_ids
}


def publish_to_postgres(
    backend: Backend, objects: list[PublishedObject], url: PostgresUrl, replace: bool
) -> None:
    """`backend` is a private connection to the DuckDB copy that has the `objects`."""
    for name in (name for new in objects for name in (new.name, *new.column_names)):
        if len(name.encode()) > _MAX_NAME_BYTES:
            raise InputError(
                f"Can't publish to {url}: PostgreSQL would truncate the name {name!r} to "
                f"{_MAX_NAME_BYTES} bytes. Store the result with a shorter name."
            )
    with connect_postgres(url, is_writable=True) as connection:
        [(schema,)] = connection.fetch_template("storage/remote/postgres/queries:lock_schema")
        if schema is None:
            raise InputError(
                f"Can't publish to {url}: no schema on the search path exists and is accessible. "
                "Create one, or grant USAGE on it."
            )
        rows = connection.fetch_template("storage/remote/postgres/list_objects")
        existing = [RemoteObject.from_row(*row) for row in rows]
        replaced = find_replaced_objects(url, existing, objects, replace)
        for name, other_name in connection.fetch_template(
            "storage/remote/postgres/list_cascading_keys", schema=schema, objects=replaced
        ):
            raise InputError(
                f"Can't publish to {url}: replacing the rows of {name!r} would change the table "
                f"{other_name!r}, whose foreign key refers to them. Drop that key."
            )
        _replace_objects(backend, connection, schema, objects, replaced)


def _replace_objects(
    backend: Backend,
    connection: PostgresConnection,
    schema: str,
    objects: list[PublishedObject],
    replaced: list[RemoteObject],
) -> None:
    old_columns = {old.name: list(old.column_types.items()) for old in replaced}

    def is_unchanged(new: PublishedObject) -> bool:
        table = new.result or new
        columns = list(_get_column_types(table).items())
        return new.name in old_columns and old_columns.get(table.name) == columns

    retained_names = {new.name for new in objects if is_unchanged(new)}
    dropped = [old for old in replaced if old.name not in retained_names]
    definitions = connection.fetch_template(
        "storage/remote/postgres/list_user_definitions", schema=schema, objects=dropped
    )
    for name in (name for name, statement in definitions if statement is None):
        raise InputError(
            f"The columns of {name!r} have changed, and creating it again would lose its row-level "
            "security. Drop the table, and publish again."
        )
    for old in dropped:
        connection.execute_template(
            "storage/remote/postgres/queries:drop_object", schema=schema, object=old
        )
    for new in objects:
        connection.execute_template(
            "storage/remote/postgres/prepare_object",
            schema=schema,
            object=new,
            column_types=_get_column_types(new),
            is_retained=new.name in retained_names,
            definitions=[statement for name, statement in definitions if name == new.name],
        )
        if not new.result:
            connection.ingest_rows(schema, new.name, _export_rows(backend, new))
            connection.execute_template(
                "storage/remote/postgres/queries:analyze_table", schema=schema, table=new
            )


def _export_rows(backend: Backend, table: PublishedObject) -> object:
    backend.execute_template(
        "storage/remote/postgres/queries:set_lossless_export", is_enabled=_has_uuids(table)
    )
    types = [_get_conversion(table, column).export_type for column in table.columns]
    query = render("storage/remote/postgres/export_rows", table=table, types=types)
    return backend.create_relation(query).__arrow_c_stream__()


def _get_column_types(table: PublishedObject) -> dict[str, str]:
    """PostgreSQL has no ragged arrays, so a list of lists is JSON."""
    return {
        column.name: "jsonb"
        if column.list_depth > 1
        else _get_conversion(table, column).remote_type + "[]" * column.list_depth
        for column in table.columns
    }


def _get_conversion(table: PublishedObject, column: PublishedColumn) -> _Conversion:
    element_type = column.element_type
    if element_type.id == "decimal":
        return _Conversion(str(element_type), str(element_type).replace("DECIMAL", "numeric"))
    # Only DuckDB's lossless export keeps UUIDs, and the driver reads its Booleans as integers.
    if element_type.id == "boolean" and _has_uuids(table):
        return _TEXT
    return _CONVERSIONS.get(element_type.id, _TEXT)


def _has_uuids(table: PublishedObject) -> bool:
    return any(column.element_type.id == "uuid" for column in table.columns)
