"""Scores and explains any source with a scorecard."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import numpy as np

from raremine_sql.backends import Backend, create_backend, render
from raremine_sql.run_record import RunLog
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.columns.encoding import ColumnEncoding, EncodingInference
from raremine_sql.sources.columns.statistics import ColumnProfile
from raremine_sql.sources.layouts.keys import merge_key_variants
from raremine_sql.sources.layouts.wide import infer_decimal_separator
from raremine_sql.sources.options import validate_file_options
from raremine_sql.sources.reader import open_source, translate_read_errors
from raremine_sql.sources.relation import LAYOUTS_BY_COLUMN_NAME, Column, SourceRelation
from raremine_sql.sources.row_order import create_ordered_table, render_ordered
from raremine_sql.sources.transactions import deduplicate_key_names
from raremine_sql.tasks.scoring.calibration import FloatArray
from raremine_sql.tasks.scoring.conditions import Condition, Field
from raremine_sql.tasks.scoring.drift import log_drift
from raremine_sql.tasks.scoring.scorecard import Scorecard
from raremine_sql.tasks.scoring.serialization import create_terms_table


@dataclass(frozen=True)
class Scorer:
    """A scorecard that is bound to the column names and text formats of `relation`."""

    backend: Backend
    scorecard: Scorecard
    relation: SourceRelation

    def compute_scores(self) -> duckdb.DuckDBPyRelation:
        query = self.scorecard.render_scores(self.relation.sql)
        if self.relation.is_persistent and not self.relation.is_file:
            return self.backend.create_relation(render_ordered(self.backend, query))
        return self._materialize_ordered("scores", query)

    def compute_margins(self) -> FloatArray:
        """Return one row per transaction, and one column per margin."""
        query = render(
            "tasks/scoring/compute_margins",
            scorecard=self.scorecard,
            source=self.relation.sql,
        )
        query = query if self.scorecard.schema.keys else render_ordered(self.backend, query)
        return np.column_stack(list(self.backend.fetch_arrays(query).values()))

    def explain_scores(self) -> duckdb.DuckDBPyRelation:
        schema = self.scorecard.schema
        key_names = [key.name for key in schema.keys]
        query = render(
            "tasks/scoring/explain_scores",
            scorecard=self.scorecard,
            source=self.relation.sql,
            terms=create_terms_table(self.backend, self.scorecard),
            has_row_number=not key_names,
            source_columns=[*key_names, *schema.identifier_columns],
            output_columns=deduplicate_key_names(
                [*(key_names or ["row"]), *schema.identifier_columns],
                ("id", "class", "items", "negated", "weight"),
            ),
        )
        return self._materialize_ordered("explanation", query)

    def _materialize_ordered(self, step: str, query: str) -> duckdb.DuckDBPyRelation:
        table = self.backend.create_output_table(step, render_ordered(self.backend, query))
        return self.backend.create_relation(render_ordered(self.backend, table.sql_query()))


@contextmanager
def open_scorer(
    con: duckdb.DuckDBPyConnection,
    scorecard: Scorecard,
    source: object,
    file_options: Mapping[str, Any],
) -> Iterator[Scorer]:
    schema = scorecard.schema
    is_basket_list = schema.item and schema.item.is_list and not schema.keys
    options = SourceOptions(
        layout=None if is_basket_list else "wide", **validate_file_options(file_options)
    )
    if schema.item and (layout := LAYOUTS_BY_COLUMN_NAME.get(schema.item.name)):
        options = replace(options, layout=layout, identifier_columns=schema.column_names[:-1])
    with create_backend(con, "explain") as backend:
        relation = open_source(backend, run_log := RunLog(), source, options)
        with translate_read_errors(relation):
            is_stream = relation.kind == "frame" and hasattr(source, "read_all")
            if is_stream or relation.kind == "relation":
                # A stream can be read only once, and a relation may read from one.
                query = render("backends/queries:select_all", source=relation.sql)
                copy = create_ordered_table(backend, "source", query)
                relation = replace(relation, sql=copy.name)
            key_names = [key.name for key in schema.keys]
            relation = merge_key_variants(backend, relation, key_names, schema.can_fold_case)
            scorecard = _bind_scorecard(backend, scorecard, relation, options)
            log_drift(backend, run_log, scorecard, relation)
            yield Scorer(backend, scorecard, relation)


def _bind_scorecard(
    backend: Backend, scorecard: Scorecard, relation: SourceRelation, options: SourceOptions
) -> Scorecard:
    schema, columns, item = scorecard.schema, relation.columns, None
    if schema.item:
        is_basket_list = len(columns) == 1 and columns[0].is_list
        item = columns[0] if is_basket_list else relation.get_column(schema.item.name)
    domain_fields = (c.field for domain in scorecard.domains for c in domain.conditions)
    field_columns = {
        field: item or relation.get_column(field.column)
        for field in dict.fromkeys([*scorecard.fields, *domain_fields])
    }
    fields = _bind_fields(backend, field_columns, relation, options)

    def bind_conditions(conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
        return tuple(replace(condition, field=fields[condition.field]) for condition in conditions)

    identifiers = {name.lower() for name in schema.identifier_columns}
    schema = replace(
        schema,
        keys=[_bind_key(key, relation) for key in schema.keys],
        item=schema.item and item and replace(item, split_at=schema.item.split_at),
        normalize_whitespace=schema.normalize_whitespace or relation.is_file,
        fold_case=schema.fold_case or (relation.is_file and schema.can_fold_case),
        identifier_columns=[c.name for c in columns if c.name.lower() in identifiers],
        column_names=[column.name for column in columns],
    )
    patterns = [
        replace(p, items=bind_conditions(p.items), negated=bind_conditions(p.negated))
        for p in scorecard.patterns
    ]
    domains = [replace(d, conditions=bind_conditions(d.conditions)) for d in scorecard.domains]
    return replace(scorecard, patterns=patterns, domains=domains, schema=schema)


def _bind_key(key: Column, relation: SourceRelation) -> Column:
    """Return the column for a training key. Its dates are merged as they were in training."""
    column = relation.get_column(key.name)
    return replace(column, day_first=key.day_first) if column.is_text else column


def _bind_fields(
    backend: Backend, columns: dict[Field, Column], relation: SourceRelation, options: SourceOptions
) -> dict[Field, Field]:
    """Infer the number and date formats of `columns`. An ambiguous one is that of training."""
    fields = {
        field: replace(field, column=column.name, is_exact=column.is_exact, decimal_separator=None)
        for field, column in columns.items()
    }
    text_columns = {
        field: column
        for field, column in columns.items()
        if column.is_text and not column.is_list and field.kind in ("number", "date")
    }
    if not text_columns:
        return fields
    profiled = list(dict.fromkeys(text_columns.values()))
    query = render(
        "sources/copy_cells",
        source=relation,
        columns=profiled,
        label=None,
        are_flags=False,
        is_merged=False,
    )
    cells = backend.materialize_query("cells", query)
    statistics = ColumnProfile.from_rows(backend, cells, len(profiled), relation.is_file).statistics
    default_separator = infer_decimal_separator(relation, list(statistics.values()))
    for field, column in text_columns.items():
        formats: dict[str, Any] = {
            "decimal": options.decimal or field.decimal_separator,
            "day_first": field.day_first if options.day_first is None else options.day_first,
        }
        field_options = replace(options, **formats)
        inference = EncodingInference(field_options, relation.is_file, default_separator)
        is_number = field.kind == "number"
        infer = inference.infer_number_encoding if is_number else inference.infer_date_encoding
        encoding = infer(
            ColumnEncoding(column, column.name), statistics[profiled.index(column) + 1]
        )
        fields[field] = replace(
            fields[field], decimal_separator=encoding.decimal, day_first=encoding.day_first
        )
    return fields
