"""The models of `Miner.classifier` and `Miner.outliers`, as scikit-learn estimators."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import duckdb
import numpy as np
import pandas
from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
lazy import pyarrow

from raremine_sql.api.miner import Miner
from raremine_sql.defaults import ClassifierMethod
from raremine_sql.errors import InputError
from raremine_sql.tasks.scoring.calibration import FloatArray
from raremine_sql.tasks.scoring.scorecard import Scorecard
from raremine_sql.tasks.scoring.scorer import Scorer, open_scorer
from raremine_sql.validation import suggest_names, validate_probability

_LABEL_COLUMN = "raremine_label"
# A source's empty label is a missing one, so that class is fitted under this name.
_EMPTY_LABEL = "(empty string)"
_SCORE_TOLERANCE = 1e-10


class _ScorecardEstimator(BaseEstimator):  # type: ignore[misc]
    """The input handling and the scoring that both estimators share."""

    scorecard_: Scorecard

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def explain(self, X: Any) -> pandas.DataFrame:
        """One row per matching pattern in each `row` of X, counted from 0. Its weights sum to the
        target's margin, to each class's margin, or to the outlier score.
        """
        with self._open_scorer(X) as scorer:
            explanation = scorer.explain_scores().df()
        return explanation.assign(row=explanation["row"] - 1)

    def to_sql(self, source: str, dialect: str = "duckdb") -> str:
        """One query that gives the raw rows of the table `source` the target's or outlier score.

        `dialect` is "duckdb", "postgres", "sqlite" or "spark". An array's columns are x0, x1, ...
        """
        check_is_fitted(self)
        return self.scorecard_.to_sql(source, dialect)

    def _compute_margins(self, X: Any) -> FloatArray:
        with self._open_scorer(X) as scorer:
            return scorer.compute_margins()

    @contextmanager
    def _open_scorer(self, X: Any) -> Iterator[Scorer]:
        check_is_fitted(self)
        try:
            validate_data(self, _validate_input(X), reset=False, skip_check_array=True)
        except ValueError as error:
            raise InputError(str(error)) from None
        with (
            duckdb.connect() as con,
            open_scorer(con, self.scorecard_, self._to_frame(X), {}) as scorer,
        ):
            yield scorer

    @property
    def _column_names(self) -> list[str]:
        default_names = [f"x{index}" for index in range(self.n_features_in_)]
        return list(getattr(self, "feature_names_in_", default_names))

    @property
    def _item_columns(self) -> list[str] | None:
        """The option `columns`. Only names from a frame can mark a column as an identifier."""
        return None if hasattr(self, "feature_names_in_") else self._column_names

    def _to_frame(self, X: Any) -> Any:
        """Convert X to a frame that DuckDB can read, with the column names from `fit`."""
        if _is_frame(X) and not isinstance(X, pandas.DataFrame):
            return pyarrow.table(X).rename_columns(self._column_names)
        frame = pandas.DataFrame(_validate_input(X)).set_axis(self._column_names, axis=1)
        # DuckDB infers the type of an object column from a sample of its values.
        object_columns = [name for name in frame if _has_scalar_objects(frame[name])]
        return frame.astype(dict.fromkeys(object_columns, "string"))


class RareClassifier(ClassifierMixin, _ScorecardEstimator):  # type: ignore[misc]
    """Flags a rare class by a few weighted patterns, which explain each score.

    X is an array, or a pandas, Polars or Arrow frame with text, numbers and missing values. Of two
    classes, `target` is the one to flag, by default the rarer. The threshold maximizes the
    F-measure, or else meets `recall`, `precision` or `false_alarm_rate`. `time_zone` is the
    zone of hours and other calendar parts, by default that of each training column. The other
    options are those of `Miner.classifier`.

    After `fit`, `patterns_` is a frame of the patterns with their weights and counts. With two
    classes, `predict` flags the target where its probability is above `threshold_`.

    >>> X = pandas.DataFrame({"amount": range(0, 2000, 10), "shop": ["web", "town"] * 100})
    >>> y = (X.amount >= 1800) & (X.shop == "web")
    >>> model = RareClassifier().fit(X, y)
    >>> model.predict(pandas.DataFrame({"amount": [1950, 1950], "shop": ["web", "town"]}))
    array([ True, False])
    """

    def __init__(
        self,
        *,
        method: ClassifierMethod = "sparse",
        target: object = None,
        recall: float | None = None,
        precision: float | None = None,
        false_alarm_rate: float | None = None,
        size: int | None = None,
        max_length: int | None = None,
        min_support: float | None = None,
        min_growth: float | None = None,
        time_zone: str | None = None,
    ) -> None:
        self.method = method
        self.target = target
        self.recall = recall
        self.precision = precision
        self.false_alarm_rate = false_alarm_rate
        self.size = size
        self.max_length = max_length
        self.min_support = min_support
        self.min_growth = min_growth
        self.time_zone = time_zone

    def fit(self, X: Any, y: Any) -> Self:
        validate_data(self, _validate_input(X), y, skip_check_array=True)
        y = column_or_1d(y, warn=True)
        check_consistent_length(X, y)
        if pandas.isna(y).any():
            raise InputError("Input y contains NaN or None. Remove the rows that have no label.")
        check_classification_targets(y)
        classes, class_indexes = np.unique(y, return_inverse=True)
        names = _get_class_names(classes)
        options = self.get_params() | {"target": self._resolve_target(classes)}
        time_zone = options.pop("time_zone")
        source = _append_labels(self._to_frame(X), np.array(names, object)[class_indexes])
        with duckdb.connect() as con:
            model = Miner(
                con, source, columns=self._item_columns, label=_LABEL_COLUMN, time_zone=time_zone
            ).classifier(**options)
            scorecard, self.patterns_, self.run_ = model.scorecard, model.df(), model.run
        margin_classes = scorecard.classes or self.run_["model"]["target"]
        self.classes_, self._margin_class_indexes = classes, list(map(names.index, margin_classes))
        if scorecard.classes:
            labels = dict(zip(names, map(str, classes), strict=True))
            scorecard = replace(scorecard, classes=[labels[name] for name in scorecard.classes])
            self.patterns_["class"] = self.patterns_["class"].map(labels)
        self.scorecard_ = scorecard
        return self

    @property
    def threshold_(self) -> float:
        """The target's probability above which `predict` flags it. Only for two classes."""
        if len(self.classes_) > 2:
            raise AttributeError("threshold_ requires two classes.")
        return float(self._compute_probabilities(np.zeros((1, 1)))[0, 1])

    def decision_function(self, X: Any) -> FloatArray:
        """Each row's margin per class. Of two classes, only the second's, predicted above 0."""
        margins = self._compute_margins(X)
        if len(self.classes_) > 2:
            return margins[:, np.argsort(self._margin_class_indexes)]
        return margins[:, 0] if self._margin_class_indexes == [1] else -margins[:, 0]

    def predict_proba(self, X: Any) -> FloatArray:
        """Each row's calibrated probability per class, which the threshold does not change."""
        probabilities = self._compute_probabilities(self._compute_margins(X))
        class_indexes = self._margin_class_indexes
        if len(self.classes_) == 2:
            class_indexes = [1 - class_indexes[0], class_indexes[0]]
        return probabilities[:, np.argsort(class_indexes)]

    def predict(self, X: Any) -> Any:
        margins = self.decision_function(X)
        return self.classes_[margins.argmax(axis=1) if margins.ndim > 1 else (margins > 0) * 1]

    def _compute_probabilities(self, margins: FloatArray) -> FloatArray:
        assert self.scorecard_.calibration
        return self.scorecard_.calibration.compute_probabilities(margins)

    def _resolve_target(self, classes: Any) -> str | None:
        if self.target is None:
            return None
        names = _get_class_names(classes)
        if len(classes) > 2:
            raise InputError(
                f"target={self.target!r} requires two classes in y, got {len(classes)}. "
                "Fit on y == target to flag one of them."
            )
        if self.target not in list(classes):
            suggestion = suggest_names(str(self.target), names, "classes")
            raise InputError(f"Invalid target: y has no class {self.target!r}. {suggestion}")
        return names[list(classes).index(self.target)]


class RareOutlierDetector(OutlierMixin, _ScorecardEstimator):  # type: ignore[misc]
    """Finds outliers without labels, by the weights of the rare patterns that each row contains.

    X is as for `RareClassifier`. `predict` gives -1 to at most the fraction `contamination` of the
    training rows, and to new rows with such scores. The other options are those of `Miner` and
    `Miner.outliers`.

    After `fit`, `patterns_` is a frame of the patterns with their weights and counts.

    >>> X = pandas.DataFrame({"country": ["FR", "DE"] * 50, "language": ["fr", "de"] * 50})
    >>> detector = RareOutlierDetector().fit(X)
    >>> detector.predict(pandas.DataFrame({"country": ["FR", "FR"], "language": ["fr", "de"]}))
    array([ 1, -1])
    """

    def __init__(
        self,
        *,
        contamination: float = 0.1,
        min_support: float | None = None,
        max_length: int | None = None,
        bins: Any = "auto",
        time_zone: str | None = None,
    ) -> None:
        self.contamination = contamination
        self.min_support = min_support
        self.max_length = max_length
        self.bins = bins
        self.time_zone = time_zone

    def fit(self, X: Any, y: object = None) -> Self:
        if (contamination := validate_probability("contamination", self.contamination)) > 0.5:
            raise InputError(f"contamination must be at most 0.5, got {self.contamination}.")
        validate_data(self, _validate_input(X), skip_check_array=True)
        source = self._to_frame(X)
        with duckdb.connect() as con:
            model = Miner(
                con,
                source,
                columns=self._item_columns,
                # Only a single column can be a list of items.
                layout="wide" if self.n_features_in_ > 1 else None,
                bins=self.bins,
                time_zone=self.time_zone,
            ).outliers(
                min_support=self.min_support,
                max_length=self.max_length,
                top_k=int(round(contamination * len(source), 6)) + 1,
            )
            [(max_inlier_score,)] = model.relation.min("score").fetchall()
            self.scorecard_, self.patterns_ = model.scorecard, model.weights.df()
            self.run_ = model.run
        # With a minimum, the last digits of a score depend on the order of its terms.
        self.offset_ = -max_inlier_score - _SCORE_TOLERANCE
        return self

    def score_samples(self, X: Any) -> FloatArray:
        """The negated outlier scores, since in scikit-learn a lower score is more anomalous."""
        return -self._compute_margins(X)[:, 0]

    def decision_function(self, X: Any) -> FloatArray:
        """`score_samples` minus `offset_`, which is negative for an outlier."""
        decisions: FloatArray = self.score_samples(X) - self.offset_
        return decisions

    def predict(self, X: Any) -> Any:
        return np.where(self.decision_function(X) < 0, -1, 1)


def _get_class_names(classes: Any) -> list[str]:
    return [str(label) or _EMPTY_LABEL for label in classes]


def _append_labels(frame: Any, labels: Any) -> Any:
    """A join in SQL would rely on row order, and would lose the zones of the frame's columns."""
    if isinstance(frame, pandas.DataFrame):
        return frame.assign(**{_LABEL_COLUMN: labels})
    return frame.append_column(_LABEL_COLUMN, pyarrow.array(labels))


def _validate_input(X: Any) -> Any:
    """Return a frame unchanged, and anything else as a two-dimensional array."""
    if _is_frame(X):
        return X
    # numpy would convert every value in a list that contains text to text, None included.
    array = np.array(X, object) if isinstance(X, list) else X
    return check_array(array, dtype=None, ensure_all_finite=False)


def _is_frame(X: object) -> bool:
    return hasattr(X, "columns")


def _has_scalar_objects(column: pandas.Series) -> bool:
    is_object = pandas.api.types.is_object_dtype(column)
    return is_object and not isinstance(next(iter(column.dropna()), None), list | np.ndarray)
