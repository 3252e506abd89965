"""Inserts a file's rows into a table, and records the file in the same transaction."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import duckdb

from raremine_sql.api.watch.content import Content
from raremine_sql.api.watch.directory import FileState
from raremine_sql.backends import Backend, QualifiedName, TempTable, create_backend, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.files.decoding import decompress_file
from raremine_sql.sources.reader import open_source, translate_read_errors
from raremine_sql.sources.relation import SourceRelation
from raremine_sql.sources.row_order import create_ordered_table
from raremine_sql.sources.watched_table import WATCHED_TABLE_COMMENT, is_watched_table
from raremine_sql.storage.ownership import (
    is_dependent_object,
    set_dependent_comment,
    set_ownership_comment,
)


class IngestedFile(NamedTuple):
    """A row of `<table>_files`."""

    id: int
    name: str
    size: int
    modified_ns: int
    sha256: str
    row_count: int
    # None for a compressed file that was recorded without its content.
    content_size: int | None
    content_sha256: str
    prefix_digests: list[str] | None

    def has_moved(self, directory: Path) -> bool:
        """Return whether the file was touched, renamed or compressed since it was recorded."""
        path = directory / self.name
        return FileState.from_path(path) != FileState(self.modified_ns, path, self.size)

    def matches_prefix(self, content: Content) -> bool:
        return content.digests.get(self.content_size or 0) == self.content_sha256

    def may_match(self, content: Content) -> bool:
        """Return whether the digests allow either content to be a prefix of the other."""
        if self.content_size is None:
            return True
        if self.content_size <= content.size:
            return self.matches_prefix(content)
        digests = content.prefix_digests
        return self.prefix_digests is None or self.prefix_digests[: len(digests)] == digests


@dataclass(frozen=True)
class FileIngestor:
    """Maintains `table`, which has only rows of watched files, and `<table>_files`."""

    con: duckdb.DuckDBPyConnection
    table: QualifiedName
    options: SourceOptions

    @classmethod
    def from_table_name(
        cls, con: duckdb.DuckDBPyConnection, table: str, options: SourceOptions
    ) -> Self:
        with create_backend(con) as backend:
            catalog = backend.read_catalog()
            name = catalog.resolve_new_table(table)
            rows, files = catalog.get_entry(name), catalog.get_entry(name.with_suffix("files"))
            for entry, is_managed in ((rows, is_watched_table), (files, is_dependent_object)):
                if entry and not is_managed(entry):
                    raise InputError(
                        f"The {entry.kind.lower()} {entry.name.table!r} exists, and watch did not "
                        "make it. Give table= a new name. A view can then join both."
                    )
            if rows and not files:
                raise InputError(
                    f"The file list of {table!r} was dropped, so files could be ingested twice. "
                    "Drop that table too, or give table= a new name."
                )
            if files:
                _migrate_tables(backend, name)
        return cls(con, name, options)

    def fetch_file_states(self, directory: Path) -> set[FileState]:
        """Return the state that each ingested file had when it was recorded."""
        with create_backend(self.con) as backend:
            return {
                FileState(file.modified_ns, directory / file.name, file.size)
                for file in self._fetch_ingested_files(backend)
            }

    def ingest_file(self, file: FileState) -> int | None:
        """Return the number of new rows, or None if `file` changed while it was read."""
        with create_backend(self.con) as backend:
            ingested = self._fetch_ingested_files(backend)
            path = decompress_file(file.path, backend.create_temp_path)
            content = Content.from_file(path, (other.content_size or 0 for other in ingested))
            sha256 = content.sha256 if path == file.path else Content.from_file(file.path).sha256
            duplicates = [
                other
                for other in ingested
                if other.content_sha256 == content.sha256 or other.sha256 == sha256
            ]
            rows = None if duplicates else self._materialize_rows(backend, file.path)
            if FileState.from_path(file.path) != file:
                return None
            if rows:
                old = self._find_other_version(backend, ingested, file, content, rows)
                if old and old.row_count >= rows.row_count and not old.matches_prefix(content):
                    return 0
            else:
                # A moved file is recorded under its new name. A copy is ignored.
                moved = (other for other in duplicates if other.has_moved(file.path.parent))
                if not (old := next(moved, None)):
                    return 0
            with backend.open_transaction():
                if rows and not backend.read_catalog().get_entry(self.table):
                    backend.execute_template(
                        "api/watch/ingestion/create_tables", table=self.table, rows_sql=rows.query
                    )
                    _migrate_tables(backend, self.table)
                backend.execute_template(
                    "api/watch/ingestion/ingest_file",
                    table=self.table,
                    file_id=old.id if old else max((other.id for other in ingested), default=0) + 1,
                    has_previous_version=old is not None,
                    file=file,
                    file_name=file.path.name,
                    sha256=sha256,
                    content=content,
                    rows=rows,
                )
            return rows.row_count - (old.row_count if old else 0) if rows else 0

    def _fetch_ingested_files(self, backend: Backend) -> list[IngestedFile]:
        if not backend.read_catalog().get_entry(self.table):
            return []
        rows = backend.execute_template("api/watch/ingestion/list_files", table=self.table)
        return [IngestedFile(*row) for row in rows]

    def _find_other_version(
        self,
        backend: Backend,
        ingested: list[IngestedFile],
        file: FileState,
        content: Content,
        rows: TempTable,
    ) -> IngestedFile | None:
        """Return the longest ingested file that `file` extends, or is a shorter copy of."""
        # A shared header, or a shared start of the first row, does not identify a file.
        matching_ids = {
            other.id
            for other in ingested
            if other.matches_prefix(content)
            and (other.row_count > 1 or other.name == file.path.name)
        }
        # Where the digests are inconclusive, the stored rows are compared.
        if file_ids := [
            other.id
            for other in ingested
            if other.id not in matching_ids and other.may_match(content)
        ]:
            matches = backend.execute_template(
                "api/watch/ingestion/match_prefixes",
                table=self.table,
                file_ids=file_ids,
                rows=rows,
                columns=backend.get_column_kinds(rows.query),
                may_be_truncated=not content.ends_with_newline,
            )
            matching_ids |= {file_id for (file_id,) in matches}
        return next((other for other in ingested if other.id in matching_ids), None)

    def _materialize_rows(self, backend: Backend, path: Path) -> TempTable:
        """Read the file's rows as text, with the column names of the table if it exists."""
        stored, options = None, self.options
        if backend.read_catalog().get_entry(self.table):
            query = render("sources/queries:select_ingested_rows", table=self.table)
            stored = SourceRelation.from_sql(backend, query, "table", "")
            is_baskets = len(stored.columns) == 1 and stored.columns[0].is_list
            options = replace(options, layout="baskets" if is_baskets else "wide")
        source = open_source(backend, RunLog(), path, options)
        columns = {column.name: column for column in source.columns}
        if stored:
            columns = {column.name: source.get_column(column.name) for column in stored.columns}
            for column in source.columns:
                if column not in columns.values():
                    raise InputError(
                        f"It has the column {column.name!r}, which earlier files lack."
                    )
        query = render(
            "api/watch/ingestion/cast_to_text",
            source=source,
            columns=[(name, column.name, column.is_list) for name, column in columns.items()],
        )
        with translate_read_errors(source):
            return create_ordered_table(backend, "file_rows", query)


def _migrate_tables(backend: Backend, table: QualifiedName) -> None:
    """Bring a watched table and its file list to the current stored format."""
    backend.execute_template("api/watch/ingestion/add_content_columns", table=table)
    set_ownership_comment(backend, "TABLE", table, WATCHED_TABLE_COMMENT)
    set_dependent_comment(backend, "TABLE", table.with_suffix("files"))
