"""Handles on stored models, which score any source."""

from collections.abc import Mapping
from typing import Any, Unpack, override

import duckdb
import numpy as np

from raremine_sql.api.result import Result
from raremine_sql.backends import Backend, create_backend, render
from raremine_sql.backends.factory import find_spark_session
from raremine_sql.errors import InputError
from raremine_sql.sources.options import FileOptions, SourceOptions, validate_file_options
from raremine_sql.tasks.outliers.sequence_query import render_sequence_scores
from raremine_sql.tasks.outliers.sequences import SequenceScorer
from raremine_sql.tasks.scoring.calibration import FloatArray
from raremine_sql.tasks.scoring.scorecard import Scorecard
from raremine_sql.tasks.scoring.scorer import open_scorer
from raremine_sql.tasks.scoring.serialization import (
    load_outlier_scorecard,
    load_scorecard,
    resolve_weights_table,
)
lazy from raremine_sql.tasks.scoring.spark import score_on_spark


class Model(Result):
    """The result of `classifier`: a table of weighted patterns, which scores any source."""

    @property
    def scorecard(self) -> Scorecard:
        """The model, loaded from the current contents of its tables."""
        with create_backend(self._con) as backend:
            return load_scorecard(backend, self._resolve_name(backend), self.run["model"])

    def to_sql(self, source: str, dialect: str = "duckdb") -> str:
        """One query that scores the raw rows of the table or view `source`.

        `dialect` is "duckdb", "postgres", "sqlite" or "spark".
        """
        return self.scorecard.to_sql(source, dialect)

    def scores(self, source: object, **options: Unpack[FileOptions]) -> duckdb.DuckDBPyRelation:
        """The source's rows or keys with their `score`. A classifier adds whether they are
        `flagged`, and their `probability`.
        """
        if session := find_spark_session(self._con, source):
            file_options = SourceOptions(**validate_file_options(options))
            return score_on_spark(session, self.scorecard, source, file_options)
        with open_scorer(self._con, self.scorecard, source, options) as scorer:
            return scorer.compute_scores()

    def explain(self, source: object, **options: Unpack[FileOptions]) -> duckdb.DuckDBPyRelation:
        """One row per transaction and matching pattern, with weights that sum to its margin or
        its outlier score.
        """
        with open_scorer(self._con, self.scorecard, source, options) as scorer:
            return scorer.explain_scores()

    def predict_proba(self, source: object, **options: Unpack[FileOptions]) -> FloatArray:
        """The calibrated probabilities of the background and the target, or of each class in
        sorted order.
        """
        self._require_operation("predict_proba")
        with open_scorer(self._con, scorecard := self.scorecard, source, options) as scorer:
            assert scorecard.calibration
            return scorecard.calibration.compute_probabilities(scorer.compute_margins())

    def predict(self, source: object, **options: Unpack[FileOptions]) -> np.ndarray[Any, Any]:
        """Whether each transaction is flagged or, with many classes, its predicted class."""
        self._require_operation("predict")
        with open_scorer(self._con, scorecard := self.scorecard, source, options) as scorer:
            margins = scorer.compute_margins()
        if not scorecard.classes:
            return margins[:, 0] > 0
        return np.asarray(np.take(scorecard.classes, margins.argmax(axis=1)))


class OutlierModel(Model):
    """The result of `outliers`: the ranked transactions of its source, and the weighted patterns
    that score any other.
    """

    @property
    @override
    def scorecard(self) -> Scorecard:
        with create_backend(self._con) as backend:
            return load_outlier_scorecard(backend, self._resolve_name(backend), self.run)

    @property
    def weights(self) -> duckdb.DuckDBPyRelation:
        """The patterns, by descending weight. `explain` refers to their `id`."""
        with create_backend(self._con) as backend:
            table = resolve_weights_table(backend, self._resolve_name(backend))
            return backend.create_relation(render("api/queries:select_by_id", table=table))


class SequenceOutlierModel(OutlierModel):
    """The result of `outliers` on sequences."""

    @property
    @override
    def scorecard(self) -> Scorecard:
        raise InputError("A model of sequences has no scorecard. Its patterns are in `weights`.")

    @override
    def to_sql(self, source: str, dialect: str = "duckdb") -> str:
        with create_backend(self._con) as backend:
            name = self._resolve_name(backend)
            return render_sequence_scores(backend, name, self.run["model"], source, dialect)

    @override
    def scores(self, source: object, **options: Unpack[FileOptions]) -> duckdb.DuckDBPyRelation:
        with create_backend(self._con, "scores") as backend:
            return self._create_scorer(backend, source, options).compute_scores()

    @override
    def explain(self, source: object, **options: Unpack[FileOptions]) -> duckdb.DuckDBPyRelation:
        with create_backend(self._con, "explain") as backend:
            return self._create_scorer(backend, source, options).explain_scores()

    def _create_scorer(
        self, backend: Backend, source: object, options: Mapping[str, Any]
    ) -> SequenceScorer:
        name = self._resolve_name(backend)
        return SequenceScorer.from_source(backend, name, self.run, source, options)
