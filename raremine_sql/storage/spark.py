"""Saves and drops results on Spark, which has no transactions. The slow step changes no name."""

from contextlib import ExitStack
from typing import Any

from raremine_sql.backends import QualifiedName, render
from raremine_sql.backends.catalog import CatalogEntry
from raremine_sql.backends.interrupts import defer_interrupt
from raremine_sql.backends.spark.backend import SparkBackend
from raremine_sql.backends.spark.catalog import RECORD_METADATA_KEY
from raremine_sql.result_kinds import ResultKind, get_result_kind
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.base import RecordBuilder, ResultStore, find_conflicting_objects
from raremine_sql.storage.column_comments import get_column_comment
from raremine_sql.storage.dependent_objects import create_views
from raremine_sql.storage.ownership import format_dependent_comment, format_result_comment
from raremine_sql.storage.result_definition import ResultDefinition


class SparkStore(ResultStore):
    _backend: SparkBackend

    def save_result(
        self,
        definition: ResultDefinition,
        into: QualifiedName | None,
        replace: bool,
        build_record: RecordBuilder,
    ) -> tuple[QualifiedName, RunRecord]:
        name, staging = self._generate_names(into)
        if not into:
            return name, self._save_temporary_result(definition, name, build_record)
        backend = self._backend
        record = build_record(self._write_table(staging, definition.query))
        kind = get_result_kind(record)
        columns = self._set_comments(staging, format_result_comment(record), kind)
        for suffix, query in definition.auxiliary_tables.items():
            self._write_table(table := staging.with_suffix(suffix), query)
            self._set_comments(table, format_dependent_comment(backend, "TABLE"), kind, suffix)
        with defer_interrupt():
            catalog = backend.read_catalog()
            conflicts = find_conflicting_objects(catalog, name, replace, kind)
            replaced = catalog.get_entry(name)
            self._swap_tables(staging, name, is_replacing=replaced is not None)
            self._drop_entries([entry for entry in conflicts if entry != replaced])
            for suffix in definition.auxiliary_tables:
                self._rename_table(staging.with_suffix(suffix), name.with_suffix(suffix))
            view_comment = format_dependent_comment(backend, "VIEW")
            for view in create_views(backend, name, kind, columns):
                backend.execute_native_template(
                    "storage/spark/queries:set_view_comment", name=view, comment=view_comment
                )
        return name, record

    def _save_temporary_result(
        self, definition: ResultDefinition, name: QualifiedName, build_record: RecordBuilder
    ) -> RunRecord:
        """A TEMP view has no storage and no comment, so executors store its rows, and the metadata
        of its first column has the comment.
        """

        def create_view(view: QualifiedName, frame: Any, comment: str) -> None:
            metadata = {RECORD_METADATA_KEY: comment}
            frame.withMetadata(frame.columns[0], metadata).createTempView(view.table)

        backend = self._backend
        rows = backend.create_output_table("result", definition.query)
        record = build_record(rows.count())
        for suffix, query in definition.auxiliary_tables.items():
            comment = format_dependent_comment(backend, "TABLE")
            create_view(
                name.with_suffix(suffix), backend.create_output_table(suffix, query), comment
            )
        create_view(name, rows, format_result_comment(record))
        return record

    def _write_table(self, name: QualifiedName, query: str) -> int:
        backend = self._backend
        backend.track_temp_table(name)
        backend.execute_native_template(
            "storage/spark/queries:create_result_table",
            name=name,
            query=backend.translate_query(query, is_ordered=False),
        )
        return backend.count_rows(render("backends/queries:select_all", source=name))

    def _set_comments(
        self, name: QualifiedName, comment: str, kind: ResultKind, suffix: str = ""
    ) -> dict[str, str]:
        """Comment on a table and its columns, and return the type id of each column."""
        backend = self._backend
        columns = backend.get_column_kinds(render("backends/queries:select_all", source=name))
        backend.execute_native_template(
            "storage/spark/queries:set_table_comment", name=name, comment=comment
        )
        for column in columns:
            backend.execute_native_template(
                "storage/spark/queries:set_column_comment",
                name=name,
                column=column,
                comment=get_column_comment(column, kind.name, suffix),
            )
        return columns

    def _swap_tables(self, staging: QualifiedName, name: QualifiedName, is_replacing: bool) -> None:
        """Rename `staging` to `name`. The old table is dropped only after that has succeeded."""
        backup = name.with_table(f"raremine_{self._backend.id}_backup")
        with ExitStack() as rollback:
            if is_replacing:
                self._rename_table(name, backup)
                rollback.callback(self._rename_table, backup, name)
            self._rename_table(staging, name)
            rollback.pop_all()
        self._backend.track_temp_table(backup)

    def _rename_table(self, name: QualifiedName, new_name: QualifiedName) -> None:
        self._backend.execute_native_template(
            "storage/spark/queries:rename_table", name=name, new_name=new_name
        )

    def _drop_entries(self, entries: list[CatalogEntry]) -> None:
        for entry in entries:
            if entry.name.is_temporary:
                self._backend.con.catalog.dropTempView(entry.name.table)
        super()._drop_entries([entry for entry in entries if not entry.name.is_temporary])
