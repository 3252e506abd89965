"""The classifier's probabilities, the size of its explanations and its drift notice."""

import numpy as np
import pandas
import polars
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

import raremine_sql
from raremine_sql import Miner, RareClassifier
from raremine_sql.tasks.scoring.calibration import Calibration
from tests.formats.make import extract_fixture


def generate_rows(row_count, seed):
    """Return rows, their labels and the true probabilities, which many weak effects determine."""
    rng = np.random.default_rng(seed)
    flags = rng.random((row_count, 14)) < 0.6
    probabilities = 1 / (1 + np.exp(9 - 0.7 * flags.sum(axis=1)))
    rows = pandas.DataFrame(np.where(flags, "high", "low")).add_prefix("x")
    return rows, rng.random(row_count) < probabilities, probabilities


X, Y, _ = generate_rows(4000, 0)
X_TEST, Y_TEST, PROBABILITIES = generate_rows(4000, 1)


@pytest.fixture(scope="module")
def estimator():
    return RareClassifier().fit(X, Y)


def test_platt_scaling_equals_a_logistic_regression_on_smoothed_labels():
    margins = np.array([-3.0, -1, 0, 2])
    positives, negatives = np.array([1.0, 4, 9, 6]), np.array([90.0, 40, 20, 2])
    targets = positives * 21 / 22 + negatives / 154
    regression = LogisticRegression(alpha=0, tol=1e-10).fit(
        np.tile(margins, 2)[:, None],
        [1] * 4 + [0] * 4,
        sample_weight=[*targets, *(positives + negatives - targets)],
    )
    actual = Calibration.from_counts(margins, positives, negatives)
    expected = regression.coef_[0, 0], regression.intercept_[0]
    assert (actual.slope, actual.intercept) == pytest.approx(expected, abs=1e-4)
    assert Calibration.from_counts(-margins, positives, negatives).slope > 0


def test_probabilities_are_calibrated(estimator):
    probabilities = estimator.predict_proba(X_TEST)[:, 1]
    for quartile in np.split(np.argsort(probabilities), 4):
        expected = PROBABILITIES[quartile].mean()
        assert probabilities[quartile].mean() == pytest.approx(expected, abs=0.025)
    constant = np.full(len(Y_TEST), Y.mean())
    assert brier_score_loss(Y_TEST, probabilities) < brier_score_loss(Y_TEST, constant)


def test_threshold_is_separate_from_the_probabilities(estimator):
    sensitive = RareClassifier(recall=0.95).fit(X, Y)
    probabilities = sensitive.predict_proba(X_TEST)
    assert probabilities == pytest.approx(estimator.predict_proba(X_TEST), abs=1e-5)
    assert sensitive.threshold_ < estimator.threshold_ < 0.5
    assert list(sensitive.predict(X_TEST)) == list(probabilities[:, 1] > sensitive.threshold_)


def test_explanation_of_a_flagged_row_is_short(estimator):
    assert len(estimator.patterns_) <= 25
    explanation = estimator.explain(X[estimator.predict(X)])
    assert explanation.groupby("row").id.count().median() <= 8


def test_simple_rule_gets_few_patterns():
    assert len(RareClassifier().fit(X, (X.x0 == "low") & (X.x1 == "low")).patterns_) <= 8


def test_probability_column_avoids_the_names_of_the_source(con):
    rows = X[:300].assign(probability=0, y=X.x0 == "low")
    model = Miner(con, rows, label="y").classifier()
    scores = model.scores(rows).df()
    assert list(scores)[-3:] == ["score", "flagged", "model_probability"]
    assert list(scores.model_probability) == pytest.approx(model.predict_proba(rows)[:, 1])


def test_notice_names_a_column_with_many_unseen_values(estimator, caplog):
    estimator.predict(X_TEST.assign(x3=X_TEST.x3.mask(X_TEST.index < 20, "other"), x4=None))
    assert not caplog.messages
    estimator.predict(X_TEST.assign(x3=X_TEST.x3.replace("low", "LOW")))
    [notice] = caplog.messages
    assert f"column 'x3', {(X_TEST.x3 == 'low').sum():,} of 4,000 values" in notice


def test_notice_names_the_item_column(con, caplog):
    rows = pandas.DataFrame({"basket": [["tea", "jam"], ["tea"]] * 20, "y": [1, 0] * 20})
    model = Miner(con, rows, label="y").classifier()
    model.scores([["tea", "Jam"]] * 5)
    assert "5 of 10 values (50%) were never seen" in caplog.text


@pytest.mark.parametrize("labels", [["", "a"], ["", "a", "b"]])
def test_empty_string_is_a_class_and_any_frame_follows_an_array(con, labels):
    values = np.arange(60).reshape(-1, 1) % len(labels)
    y = np.take(labels, values[:, 0])
    estimator = RareClassifier().fit(values, y)
    with pytest.warns(UserWarning, match="feature names"):
        assert list(estimator.predict(polars.DataFrame({"other": values[:, 0]}))) == list(y)
    assert list(estimator.classes_[estimator.predict_proba(values).argmax(axis=1)]) == list(y)


@pytest.mark.integration
def test_format_1_model_makes_the_same_decisions(tmp_path):
    with raremine_sql.connect(extract_fixture("1.duckdb.xz", tmp_path / "shop.duckdb")) as con:
        scores = raremine_sql.load(con, "model").scores("sales").order("receipt").df()
        expected = con.sql("SELECT DISTINCT threshold FROM model_curve ORDER BY 1").df().threshold
    assert sorted(set(scores.score)) == pytest.approx(list(expected))
    assert list(scores.flagged) == list(scores.score > 0.5)
    assert scores.sort_values("score").probability.is_monotonic_increasing
