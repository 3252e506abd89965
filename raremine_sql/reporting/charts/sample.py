"""A result as figures and the report read it, with the bounded sample that a figure draws."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from raremine_sql.backends import Backend, QualifiedName, TempTable, render
from raremine_sql.defaults import MAX_PATTERNS
from raremine_sql.reporting.export import render_ordered_query
from raremine_sql.reporting.export.formats import get_table_columns
from raremine_sql.result_kinds import (
    EMERGING,
    ITEMSETS,
    OUTLIERS,
    RULES,
    ResultKind,
    get_result_kind,
)
from raremine_sql.run_record import RunLog, RunRecord
from raremine_sql.search import TransactionDatabase
from raremine_sql.search.recorded_source import load_unchanged_source
from raremine_sql.sources import Transactions
from raremine_sql.storage.group_columns import get_group_columns
from raremine_sql.thresholds import Threshold, get_recorded_min_count, parse_maximum, parse_minimum

LoadedSource = tuple[TransactionDatabase, Transactions]

# A result above the maximum is represented by its top rows and a stratified sample of the rest.
_MAX_ROW_COUNT, _TOP_ROW_COUNT = 5_000, 3_000


@dataclass(frozen=True)
class ResultSample:
    """A sample of the result `name`. Only `table` and aggregates leave the database."""

    backend: Backend
    name: QualifiedName
    record: RunRecord
    # Restricts the sample to one pattern.
    id: int | None = None

    @property
    def kind(self) -> ResultKind:
        return get_result_kind(self.record)

    @cached_property
    def columns(self) -> dict[str, str]:
        return get_table_columns(self.backend, self.name)

    @cached_property
    def total_row_count(self) -> int:
        return len(self.backend.select_all(self.name))

    @cached_property
    def table(self) -> TempTable:
        """The sampled rows in order, each with its `raremine_rank` from 1."""
        return self.rank_rows(
            self.backend.materialize_query("sampled_rows", self._render_selection())
        )

    @property
    def group_columns(self) -> list[str]:
        return get_group_columns(self.record)

    @property
    def has_lattice(self) -> bool:
        return self.kind in (ITEMSETS, RULES) and not self.group_columns

    @property
    def has_curves(self) -> bool:
        return bool(self.record.get("model", {}).get("target"))

    @property
    def has_ordered_items(self) -> bool:
        """Outliers have sequential patterns if their source was read with its steps."""
        has_steps = bool(self.record["source"]["options"].get("with_steps"))
        return self.kind.is_sequential or (self.kind is OUTLIERS and has_steps)

    @property
    def min_count(self) -> int:
        return get_recorded_min_count(self.record)

    @property
    def frequency_threshold(self) -> Threshold | None:
        """What a frequent pattern reaches: the maximum of the run, or else any minimum."""
        options = self.record["options"].get("itemsets", self.record["options"])
        return parse_maximum(options) or parse_minimum(options)

    @property
    def min_frequent_count(self) -> int:
        threshold = self.frequency_threshold
        return max(threshold.to_count(self.record["n"]), 1) if threshold else 1

    def rank_rows(self, rows: TempTable) -> TempTable:
        """Store `rows` in the order of exports, each with its `raremine_rank` from 1."""
        query = render_ordered_query(self.backend, rows, self.record, with_id=True)
        return self.backend.materialize_query(
            "ranked_rows", render("reporting/charts/sample/queries:rank_rows", query=query)
        )

    def load_source(self, source: object) -> LoadedSource:
        purpose, run_log = "The counts of subsets come from the source", RunLog(is_quiet=True)
        return load_unchanged_source(
            self.backend, run_log, self.record, source, purpose, MAX_PATTERNS
        )

    def fetch_columns(self, template: str, **values: object) -> dict[str, list[Any]]:
        """Execute `template`, and map each column name to its values."""
        query = render(template, **values)
        rows = self.backend.execute(query)
        names = self.backend.get_column_types(query)
        return {name: [row[index] for row in rows] for index, name in enumerate(names)}

    def _render_selection(self) -> str:
        if self.id is not None:
            return render(
                "reporting/charts/sample/queries:select_by_id", result=self.name, id=self.id
            )
        is_complete = self.total_row_count <= _MAX_ROW_COUNT
        top_rows_sql = render(
            "reporting/charts/sample/queries:select_top_rows",
            query=render_ordered_query(self.backend, self.name, self.record, with_id=True),
            limit=_MAX_ROW_COUNT if is_complete else _TOP_ROW_COUNT,
        )
        if is_complete or self.kind not in (ITEMSETS, RULES, EMERGING):
            return top_rows_sql
        return render(
            "reporting/charts/sample/sample_by_stratum",
            result=self.name,
            top_rows=top_rows_sql,
            extra_row_count=_MAX_ROW_COUNT - _TOP_ROW_COUNT,
            is_itemsets=self.kind is ITEMSETS,
            is_rules=self.kind is RULES,
        )
