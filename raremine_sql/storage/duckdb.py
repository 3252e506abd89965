"""Saves and drops results on DuckDB, each in one transaction."""

from raremine_sql.backends import QualifiedName
from raremine_sql.backends.catalog import Catalog
from raremine_sql.backends.interrupts import defer_interrupt
from raremine_sql.errors import InputError
from raremine_sql.result_kinds import ResultKind, get_result_kind
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.base import RecordBuilder, ResultStore, find_conflicting_objects
from raremine_sql.storage.dependent_objects import create_views_and_macro, set_column_comments
from raremine_sql.storage.ownership import is_result, set_dependent_comment, set_result_comment
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.storage.shared_macros import create_shared_macros, drop_shared_macros


class DuckDBStore(ResultStore):
    def save_result(
        self,
        definition: ResultDefinition,
        into: QualifiedName | None,
        replace: bool,
        build_record: RecordBuilder,
    ) -> tuple[QualifiedName, RunRecord]:
        backend, needs_shared_macros = self._backend, False
        name, staging = self._generate_names(into)
        with backend.open_transaction():
            # The caller's transaction can't be rolled back, so the slow step changes no name.
            if definition.rewrite:
                record = build_record(definition.rewrite.row_count)
            else:
                record = build_record(backend.create_table(staging, definition.query))
            for suffix, query in definition.auxiliary_tables.items():
                backend.create_table(staging.with_suffix(suffix), query)
            kind = get_result_kind(record)
            with defer_interrupt():
                if into:
                    catalog = backend.read_catalog()
                    needs_shared_macros = not _has_result_in_schema(catalog, name)
                    self._drop_replaced_objects(catalog, definition, staging, name, replace, kind)
                self._promote_staging_tables(definition, staging, name)
                if into:
                    # A table that is updated in place keeps its comments, which the user may edit.
                    for suffix in definition.auxiliary_tables:
                        set_column_comments(backend, name.with_suffix(suffix), record, suffix)
                    if not definition.rewrite:
                        set_column_comments(backend, name, record)
                    create_views_and_macro(backend, name, record)
                set_result_comment(backend, name, record)
        if needs_shared_macros:
            create_shared_macros(backend, name)
        return name, record

    def drop_result(self, name: QualifiedName, run_id: str) -> bool:
        """The shared macros are dropped with the last result of their schema."""
        with defer_interrupt():
            is_dropped = super().drop_result(name, run_id)
            is_stored = is_dropped and not name.is_temporary
            if is_stored and not _has_result_in_schema(self._backend.read_catalog(), name):
                drop_shared_macros(self._backend, name)
        return is_dropped

    def _drop_replaced_objects(
        self,
        catalog: Catalog,
        definition: ResultDefinition,
        staging: QualifiedName,
        name: QualifiedName,
        replace: bool,
        kind: ResultKind,
    ) -> None:
        """Drop the previous result, except for the tables that `definition` updates in place."""
        conflicts = find_conflicting_objects(catalog, name, replace, kind)
        updated_names = [*map(name.with_suffix, definition.auxiliary_updates)]
        if definition.rewrite:
            updated_names.append(name)
            for suffix in definition.auxiliary_tables:
                if catalog.get_entry(table := name.with_suffix(suffix)):
                    self._validate_no_user_columns(table, staging.with_suffix(suffix))
        retained = [*map(catalog.get_entry, updated_names)]
        self._drop_entries([entry for entry in conflicts if entry not in retained])

    def _validate_no_user_columns(self, table: QualifiedName, replacement: QualifiedName) -> None:
        new_columns = self._backend.select_all(replacement).columns
        for column in self._backend.select_all(table).columns:
            if column not in new_columns:
                raise InputError(
                    f"A refresh replaces all rows of {table.table!r}, and would lose its "
                    f"column {column!r}. Move that column to a table of your own."
                )

    def _promote_staging_tables(
        self, definition: ResultDefinition, staging: QualifiedName, name: QualifiedName
    ) -> None:
        backend = self._backend
        for statement in definition.auxiliary_updates.values():
            backend.execute(statement)
        if definition.rewrite:
            backend.execute(definition.rewrite.sql)
        else:
            self._rename_table(staging, name)
        for suffix in definition.auxiliary_tables:
            self._rename_table(staging.with_suffix(suffix), name.with_suffix(suffix))
            set_dependent_comment(backend, "TABLE", name.with_suffix(suffix))

    def _rename_table(self, name: QualifiedName, new_name: QualifiedName) -> None:
        self._backend.execute_template("storage/queries:rename_table", name=name, new_name=new_name)


def _has_result_in_schema(catalog: Catalog, name: QualifiedName) -> bool:
    results = (entry.name for entry in catalog if is_result(entry))
    return any(result == name.with_table(result.table) for result in results)
