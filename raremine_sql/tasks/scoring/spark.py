"""Scores a Spark source on Spark, with the query of `to_sql`, wherever the model was fitted."""

from dataclasses import replace
from typing import Any

import duckdb

from raremine_sql.backends.spark.backend import SparkBackend
from raremine_sql.run_record import RunLog
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.reader import open_source
from raremine_sql.tasks.scoring.scorecard import Scorecard


def score_on_spark(
    session: Any, scorecard: Scorecard, source: object, options: SourceOptions
) -> duckdb.DuckDBPyRelation:
    """Return a lazy DataFrame, which is Spark's relation."""
    with SparkBackend(session) as backend:
        relation = open_source(backend, RunLog(), source, options)
        schema = scorecard.schema
        for name in (*(field.column for field in scorecard.fields), *(k.name for k in schema.keys)):
            relation.get_column(name)
        schema = replace(schema, column_names=[column.name for column in relation.columns])
        view = backend.register_frame(backend.select_all(relation.sql))
        query = replace(scorecard, schema=schema).to_sql(view, "spark")
        scores: duckdb.DuckDBPyRelation = backend.create_native_relation(query)
    return scores
