"""A copy of a source whose rows are transactions, as in the basket and wide layouts."""

from dataclasses import dataclass, replace
from typing import Self

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.defaults import Layout
from raremine_sql.run_record import RunLog
from raremine_sql.sources.digests import Digests
from raremine_sql.sources.labels import Classes, LabelColumn, select_labelled_rows
from raremine_sql.sources.options import LIST_LAYOUTS
from raremine_sql.sources.relation import Column, SourceRelation
from raremine_sql.sources.row_order import create_ordered_table
from raremine_sql.sources.transactions import Transactions
from raremine_sql.sources.weights import select_weighted_rows


@dataclass(frozen=True)
class CellTable:
    """`rows` is `all_rows` without those that lack a required label or have the weight 0."""

    backend: Backend
    all_rows: TempTable
    rows: TempTable
    classes: Classes | None = None
    # Whether a row stands for `copies` transactions: its weight, or the number of equal rows.
    has_copies: bool = False

    @classmethod
    def from_query(
        cls,
        backend: Backend,
        run_log: RunLog,
        query: str,
        label: LabelColumn | None,
        weight: Column | None,
        *,
        is_merged: bool = False,
    ) -> Self:
        if is_merged:
            rows = backend.materialize_query("cells", query)
            return cls(backend, rows, rows, has_copies=True)
        all_rows, classes = create_ordered_table(backend, "cells", query), None
        rows = select_weighted_rows(backend, weight, all_rows) if weight else all_rows
        if label:
            rows, classes = select_labelled_rows(backend, run_log, label, rows, bool(weight))
        return cls(backend, all_rows, rows, classes, has_copies=bool(weight))

    def materialize_transactions(
        self,
        occurrences: TempTable,
        relation: SourceRelation,
        layout: Layout,
        columns: list[Column],
        has_steps: bool = False,
    ) -> Transactions:
        n, weights = self.rows.row_count, None
        if self.has_copies:
            n = self.backend.fetch_value("sources/queries:count_copies", rows=self.rows)
        # Weights that are all 1 are needed only to identify the rows that remain.
        if self.has_copies and not n == self.rows.row_count == self.all_rows.row_count:
            query = render("sources/queries:select_weights", rows=self.rows)
            weights = self.backend.materialize_query("weights", query)
        digests = Digests.from_occurrences(
            self.backend,
            occurrences,
            weights=weights,
            detect_duplicates=layout in LIST_LAYOUTS and not has_steps,
            has_steps=has_steps,
        )
        return Transactions(
            digests.remove_duplicates(self.backend, occurrences),
            n,
            relation,
            layout,
            columns,
            digests,
            cells=self.all_rows,
            classes=self.classes and replace(self.classes, weights=weights),
            weights=weights,
            has_steps=has_steps,
        )
