"""Polls a directory: ingests new files, refreshes results, and closes the database."""

import time
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import duckdb

from raremine_sql.api.stored_results import fetch_changes, list_result_names, load
from raremine_sql.api.watch.directory import FileState, list_files
from raremine_sql.api.watch.ingestion import FileIngestor
from raremine_sql.backends import create_backend
from raremine_sql.backends.duckdb.connection import connect
from raremine_sql.defaults import Layout
from raremine_sql.errors import InputError, Locked, TooManyPatterns
from raremine_sql.reporting.summary import describe_refresh
from raremine_sql.run_record import notice_log
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.options import FileOptions, validate_file_options
from raremine_sql.validation import validate_names, validate_range

_LOCK_TIMEOUT_SECONDS = 5


class Watcher:
    """Adds each new file in `folder` to `table` in the file `database`, and refreshes `results`,
    or else all that were mined from that table. It has the database open only during a poll.

    A file is ingested once it has not changed for `settle` seconds. `failures` has the error
    messages of the last poll.
    """

    def __init__(
        self,
        database: str | PathLike[str],
        folder: str | PathLike[str],
        *,
        table: str,
        results: str | Iterable[str] | None = None,
        settle: float = 2,
        layout: Layout | None = None,
        config: Mapping[str, Any] | None = None,
        **options: Unpack[FileOptions],
    ) -> None:
        self._database, self._directory, self._table = Path(database), Path(folder), table
        self._results = validate_names("results", results, "a result")
        self._settle_seconds = validate_range("settle", settle, 0)
        self._options = SourceOptions(layout=layout, **validate_file_options(options))
        self._config = config
        self._processed_files: set[FileState] = set()
        # An earlier watcher may have stopped between a file and its refresh.
        self._needs_refresh = True
        self.failures: list[str] = []

    def poll(self) -> list[dict[str, Any]]:
        """Ingest the new files, refresh the results, and return their changes."""
        if not self._directory.is_dir():
            raise InputError(f"There is no directory {str(self._directory)!r}. Create it first.")
        files, self.failures = list_files(self._directory), []
        self._processed_files &= set(files)
        new_files = [
            file
            for file in files
            if file not in self._processed_files and file.is_stable(self._settle_seconds)
        ]
        if not (new_files or self._needs_refresh):
            return []
        with connect(self._database, wait=_LOCK_TIMEOUT_SECONDS, config=self._config) as con:
            create_backend(con).execute_template("backends/queries:hide_progress_bar")
            ingestor = FileIngestor.from_table_name(con, self._table, self._options)
            ingested = ingestor.fetch_file_states(self._directory)
            for file in new_files:
                if file in ingested or self._process_file(ingestor, file):
                    self._processed_files.add(file)
            return self._refresh_results(con) if self._needs_refresh else []

    def changes(self, every: float = 1) -> Iterator[dict[str, Any]]:
        """Poll at intervals of `every` seconds without end, and yield the changes."""
        every = validate_range("every", every, 0)
        while True:
            try:
                yield from self.poll()
            except Locked as error:
                notice_log.warning("%s Trying again.", error)
            time.sleep(every)

    def _process_file(self, ingestor: FileIngestor, file: FileState) -> bool:
        """Return False if `file` changed while it was read, and must be read again."""
        try:
            row_count = ingestor.ingest_file(file)
        except (InputError, OSError) as error:
            self._record_failure(f"Skipped {file.path.name!r} until it changes. {error}")
            return True
        if row_count is not None:
            notice_log.info("Ingested %s new rows from %r.", f"{row_count:,}", file.path.name)
            self._needs_refresh = True
        return row_count is not None

    def _refresh_results(self, con: duckdb.DuckDBPyConnection) -> list[dict[str, Any]]:
        changes: list[dict[str, Any]] = []
        names = self._results or list_result_names(con, self._table)
        for result in [load(con, name) for name in names]:
            try:
                notice_log.info("%s", describe_refresh(result.table, result.refresh().run))
            except (InputError, TooManyPatterns) as error:
                self._record_failure(f"{result.table!r} was not refreshed. {error}")
            else:
                changes += fetch_changes(con, result)
        self._needs_refresh = False
        return changes

    def _record_failure(self, message: str) -> None:
        self.failures.append(message)
        notice_log.warning("%s", message)
