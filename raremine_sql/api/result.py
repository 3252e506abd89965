"""A handle on a result table."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, Unpack

import duckdb
lazy import pandas
lazy import polars
lazy import pyarrow
lazy from plotly.graph_objects import Figure

from raremine_sql.backends import Backend, Feature, QualifiedName, create_backend, render
from raremine_sql.errors import InputError
from raremine_sql.reporting.export import render_ordered_query, write_result
from raremine_sql.reporting.summary import describe_row_count
from raremine_sql.result_kinds import get_result_kind, has_ranked_ids
from raremine_sql.search.recorded_source import RecordedSource
from raremine_sql.sources.options import NewDataOptions, SourceOptions
from raremine_sql.storage import create_store
from raremine_sql.storage.ownership import load_current_record
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.context import SavedResult
from raremine_sql.tasks.execution import execute_task
from raremine_sql.tasks.options import RuleKeywords
from raremine_sql.tasks.registry import FIND_SURPRISES, RULES_OF
from raremine_sql.tasks.task import Arguments, Task
from raremine_sql.validation import require_modules, validate_integer
lazy from raremine_sql.reporting.charts.figures import build_figure
lazy from raremine_sql.reporting.charts.sample import ResultSample
lazy from raremine_sql.reporting.html import write_report
lazy from raremine_sql.reporting.preview import Preview
lazy from raremine_sql.tasks.matching import Matcher
lazy from raremine_sql.tasks.refresh import refresh_result


class Result:
    """The table that a task has created.

    `table` is its name as it was given, and `run` is its run record.
    """

    def __init__(
        self, con: duckdb.DuckDBPyConnection, saved: SavedResult, table: str | None, source: object
    ) -> None:
        self._con = con
        self._name, self.run = saved
        self._source = source
        self.table = table or self._name.table

    def __len__(self) -> int:
        with create_backend(self._con) as backend:
            name = self._resolve_name(backend)
            return backend.count_rows(render("backends/queries:select_all", source=name))

    def __repr__(self) -> str:
        summary = f"<Result {self.table}: {self.run['rows']:,} rows of {self.run['task']}>"
        return "\n".join([summary, *self.run["notices"]])

    def _repr_html_(self) -> str | None:
        """Render the first rows for a notebook."""
        if not self._is_local:
            return None
        preview = Preview.from_result(self.in_order(), self.run)
        caption = f"{describe_row_count(self.run)} from {self.run['n']:,} transactions."
        if len(preview.rows) < self.run["rows"]:
            caption += f" The first {len(preview.rows)}:"
        return preview.render_html(caption)

    @property
    def relation(self) -> duckdb.DuckDBPyRelation:
        """The rows, still in the database. On Spark they are a DataFrame."""
        with create_backend(self._con) as backend:
            rows = backend.select_all(self._resolve_name(backend))
            if not self._is_local:
                return rows
            if has_ranked_ids(self.run):
                return rows.order("id ASC")
            if self.run["task"] == FIND_SURPRISES.name:
                # A refresh keeps the ids, which then no longer follow the order.
                query = render_ordered_query(backend, self._name, self.run, with_id=True)
                return backend.create_relation(query)
            return rows

    @property
    def bins(self) -> dict[str, Any]:
        """The bins of each column of a wide source. Pass them as `bins=` to bin new data alike."""
        return dict(self.run["source"]["bins"])

    @property
    def changes(self) -> duckdb.DuckDBPyRelation:
        """The patterns that the latest refresh added or removed. `<name>_changes` has all."""
        with create_backend(self._con, "changes") as backend:
            log = self._resolve_name(backend).with_suffix("changes")
            if "refresh" not in self.run:
                raise InputError(f"{self.table!r} has not been refreshed, so nothing has changed.")
            number = self.run["refresh"]["number"]
            return backend.create_relation(
                render("api/queries:select_changes", log=log, refresh_number=number)
            )

    def in_order(self) -> duckdb.DuckDBPyRelation:
        """Return the rows without `id`, in the deterministic order of exports."""
        with create_backend(self._con) as backend:
            query = render_ordered_query(backend, self._resolve_name(backend), self.run)
            return backend.create_relation(query)

    def df(self) -> pandas.DataFrame:
        """Return the rows as a pandas frame."""
        require_modules("pandas", extra="pandas")
        return self.local().relation.df()

    def pl(self) -> polars.DataFrame:
        """Return the rows as a Polars frame."""
        require_modules("polars", "pyarrow", extra="polars")
        frame: polars.DataFrame = self.local().relation.pl()
        return frame

    def arrow(self) -> pyarrow.Table:
        """Return the rows as an Arrow table."""
        require_modules("pyarrow", extra="arrow")
        return self.local().relation.to_arrow_table()

    def export(self, path: str | PathLike[str], *, replace: bool = False) -> None:
        """Write the rows to .csv, .parquet, .jsonl, .xlsx or SPMF's .txt, in a fixed order."""
        local = self.local()
        with create_backend(local._con) as backend:
            write_result(backend, local._resolve_name(backend), self.run, Path(path), replace)

    def local(self) -> Result:
        """Return the result itself or, from Spark, a copy in this process."""
        if self._is_local:
            return self
        frame: Any = self.relation
        with create_backend(duckdb.connect()) as backend:
            source = backend.register_frame(frame.toArrow())
            definition = ResultDefinition(render("backends/queries:select_all", source=source))
            saved = create_store(backend).save_result(definition, None, False, lambda _: self.run)
        return Result(backend.con, SavedResult(*saved), self.table, None)

    def plot(
        self,
        kind: Literal["overview", "network", "lattice", "curves"] = "overview",
        *,
        id: int | None = None,
        source: object = None,
    ) -> Figure:
        """Return a Plotly figure of the result. The lattice is that of the pattern `id`, or of the
        first pattern, and takes its counts from the source.
        """
        if id is not None and kind != "lattice":
            raise InputError(f'id={id} selects a lattice. Add kind="lattice", or drop it.')
        with create_backend(self._con, "plot") as backend:
            pattern_id = None if id is None else validate_integer("id", id)
            sample = ResultSample(backend, self._resolve_name(backend), self.run, pattern_id)
            return build_figure(sample, kind, self._get_source(source))

    def report(
        self,
        path: str | PathLike[str],
        *,
        where: str | None = None,
        source: object = None,
        replace: bool = False,
    ) -> None:
        """Write one offline HTML file with a searchable table of all rows, and the charts.

        `where` is a SQL condition that selects the rows. Above a million rows, it is required.
        """
        with create_backend(self._con, "report") as backend:
            sample = ResultSample(backend, self._resolve_name(backend), self.run)
            write_report(sample, self._get_source(source), Path(path), replace, where)

    def rules(self, *, source: object = None, **options: Unpack[RuleKeywords]) -> Result:
        """Generate the rules of these itemsets, under the options of `Miner.rules`.

        Counts that the result lacks come from its source, which must not have changed. Pass it as
        `source` if it has moved, or if it was a frame in another process.
        """
        self._require_operation("rules")
        return self._derive_result(RULES_OF, options, self._get_source(source))

    def matches(
        self, source: object = None, **options: Unpack[NewDataOptions]
    ) -> duckdb.DuckDBPyRelation:
        """Return a row for each transaction and the `id` of each pattern that it contains.

        The transactions are the current ones of the result's source, or those of a new `source`.
        """
        self._require_operation("matches")
        with create_backend(self._con) as backend:
            return self._create_matcher(backend, source, options).find_matches()

    def apply(
        self, source: object = None, **options: Unpack[NewDataOptions]
    ) -> duckdb.DuckDBPyRelation:
        """Return a row for each transaction, rule `id` and predicted `item` that it lacks."""
        self._require_operation("apply")
        with create_backend(self._con) as backend:
            return self._create_matcher(backend, source, options).predict_items()

    def refresh(self, *, source: object = None) -> Self:
        """Bring a stored result up to date with its source, and log the changes.

        Pass `source` if the source has moved, or if it is a frame that has been replaced.
        """
        source = self._get_source(source)
        refresh_result(self._con, self._name, self.run["id"], source)
        self._source = source
        with create_backend(self._con) as backend:
            self._resolve_name(backend)
        return self

    def drop(self) -> None:
        """Drop the table with its dependent objects and its run record."""
        with create_backend(self._con) as backend:
            create_store(backend).drop_result(self._name, self.run["id"])

    @property
    def _is_local(self) -> bool:
        return create_backend(self._con).supports_feature(Feature.LOCAL_RESULTS)

    def _resolve_name(self, backend: Backend) -> QualifiedName:
        """Reload the run record, and return the table's name if it is still this result's."""
        self.run = load_current_record(backend.read_catalog(), self._name, self.run["id"])
        return self._name

    def _require_operation(self, operation: str) -> None:
        kind = get_result_kind(self.run)
        if operation not in kind.operations:
            raise InputError(
                f"A result of {self.run['task']} has no {operation}(). {kind.operation_hint}"
            )

    def _derive_result(self, task: Task, arguments: Arguments, source: object) -> Result:
        with create_backend(self._con, task.name.removesuffix("_of")) as backend:
            parent = SavedResult(self._resolve_name(backend), self.run)
        saved = execute_task(self._con, task, arguments, source, SourceOptions(), parent=parent)
        return Result(self._con, saved, arguments.get("into"), source)

    def _create_matcher(
        self, backend: Backend, source: object, options: Mapping[str, Any]
    ) -> Matcher:
        name, is_new_source = self._resolve_name(backend), source is not None
        return Matcher(backend, name, self.run, self._get_source(source), is_new_source, options)

    def _get_source(self, source: object) -> object:
        """Return `source`, or else the result's own. A table name is never resolved again, since
        it may mean another table by now.
        """
        if source is not None:
            return source
        is_recorded = isinstance(self._source, str | RecordedSource | None)
        return RecordedSource(self._con, self._name) if is_recorded else self._source
