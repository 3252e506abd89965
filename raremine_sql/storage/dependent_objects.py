"""The objects that are stored with a result table: views, auxiliary tables and a count macro."""

from collections.abc import Sequence

from raremine_sql.backends import Backend, QualifiedName, render
from raremine_sql.backends.catalog import Catalog, CatalogEntry
from raremine_sql.result_kinds import OUTLIERS, ResultKind, get_result_kind
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.basis_count import render_count_query
from raremine_sql.storage.column_comments import get_result_column_comment
from raremine_sql.storage.group_columns import get_group_columns
from raremine_sql.storage.migrations import is_format_1_copy
from raremine_sql.storage.ownership import (
    format_dependent_comment,
    is_dependent_object,
    parse_run_record,
    set_dependent_comment,
    set_result_comment,
)
from raremine_sql.storage.shared_macros import create_shared_macros, drop_shared_macros

_VIEW_SUFFIXES = ("flat", "items")
STATE_TABLE_SUFFIXES = ("refresh_counts", "refresh_seen")


def list_reserved_objects(
    catalog: Catalog, name: QualifiedName, kind: ResultKind
) -> list[CatalogEntry]:
    """List the objects, managed or not, that have the name of a dependent object of `name`."""
    suffixes = (*_VIEW_SUFFIXES, "changes", *STATE_TABLE_SUFFIXES, *kind.auxiliary_tables)
    entries = [catalog.get_entry(name.with_suffix(suffix)) for suffix in suffixes]
    if kind.has_count_macro:
        entries.append(catalog.get_macro(name.with_suffix("count")))
    return list(filter(None, entries))


def list_dependent_objects(catalog: Catalog, table: CatalogEntry) -> list[CatalogEntry]:
    record = parse_run_record(table)
    assert record
    reserved = list_reserved_objects(catalog, table.name, get_result_kind(record))
    return list(filter(is_dependent_object, reserved))


def create_views(
    backend: Backend,
    name: QualifiedName,
    kind: ResultKind,
    columns: dict[str, str],
    group_columns: Sequence[str] = (),
) -> list[QualifiedName]:
    """Create the views for BI tools, and return their names. `columns` maps names to type ids."""
    backend.execute_template(
        "storage/dependent_objects/create_views",
        name=name,
        columns=columns,
        group_columns=group_columns,
        is_rules=kind.has_rules,
        is_sequential=kind.is_sequential,
        is_outliers=kind is OUTLIERS,
        comment=format_dependent_comment(backend, "VIEW"),
    )
    return [*map(name.with_suffix, _VIEW_SUFFIXES)]


def create_views_and_macro(backend: Backend, name: QualifiedName, record: RunRecord) -> None:
    """Create them on DuckDB. The views omit the columns that the user has added to the table."""
    kind, query = get_result_kind(record), render("backends/queries:select_all", source=name)
    columns = {
        column: type_id
        for column, type_id in backend.get_column_kinds(query).items()
        if get_result_column_comment(column, record)
    }
    for view in create_views(backend, name, kind, columns, get_group_columns(record)):
        set_dependent_comment(backend, "VIEW", view)
        set_column_comments(backend, view, record)
    if kind.has_count_macro:
        backend.execute_template(
            "storage/dependent_objects/create_count_macro",
            name=name.with_suffix("count"),
            query=render_count_query(name, record, as_macro=True),
            comment=format_dependent_comment(backend, "MACRO"),
        )
        set_dependent_comment(backend, "MACRO", name.with_suffix("count"))


def set_column_comments(
    backend: Backend, name: QualifiedName, record: RunRecord, suffix: str = ""
) -> None:
    comments = {
        column: get_result_column_comment(column, record, suffix)
        for column in backend.select_all(name).columns
    }
    backend.execute_template("storage/queries:set_column_comments", name=name, comments=comments)


def migrate_stored_objects(backend: Backend, name: QualifiedName, record: RunRecord) -> None:
    """Recreate the views, macros and ownership comments of a result in the current format."""
    catalog = backend.read_catalog()
    dependents = list_dependent_objects(catalog, catalog.require_table(str(name)))
    if is_format_1_copy(record, dependents):
        record = record | {"is_published": True}
    for entry in dependents:
        if entry.kind == "TABLE":
            set_dependent_comment(backend, entry.kind, entry.name)
        else:
            backend.drop_objects([(entry.kind, entry.name)])
    create_views_and_macro(backend, name, record)
    set_result_comment(backend, name, record)
    drop_shared_macros(backend, name)
    create_shared_macros(backend, name)
