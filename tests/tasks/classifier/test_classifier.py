"""The classifier: in the database, as an estimator, and measured by `evaluate`."""

import random
from pathlib import Path

import numpy as np
import pandas
import pytest
from sklearn import metrics
from sklearn.utils.estimator_checks import parametrize_with_checks

import raremine_sql
from examples.make_claims import generate_claims
from raremine_sql import InputError, Miner, RareClassifier, evaluate, load
from tests.support import reference
from tests.support.helpers import snapshot_database

EXAMPLES = Path(__file__).parents[3] / "examples"
CLAIMS = pandas.DataFrame(generate_claims(9000))
TRAIN, TEST = CLAIMS[:3000], CLAIMS[3000:]
X, X_TEST = TRAIN.drop(columns="fraud"), TEST.drop(columns="fraud")


@pytest.fixture(scope="module")
def fitted_estimator():
    return RareClassifier().fit(X, TRAIN.fraud)


@parametrize_with_checks([RareClassifier()])
@pytest.mark.integration
def test_estimator_passes_scikit_learn_checks(estimator, check):
    check(estimator)


def test_estimator_recovers_the_planted_pattern(fitted_estimator):
    assert metrics.f1_score(TEST.fraud, fitted_estimator.predict(X_TEST), pos_label="yes") > 0.8
    assert len(fitted_estimator.patterns_) <= 25
    top_patterns = [list(items) for items in fitted_estimator.patterns_["items"][:3]]
    assert ["channel=web", "garage=Harbour", "kind=theft"] in top_patterns


def test_estimator_and_miner_fit_the_same_model(con, fitted_estimator):
    model = Miner(con, TRAIN, label="fraud").classifier(target="yes")
    assert model.predict_proba(X_TEST) == pytest.approx(fitted_estimator.predict_proba(X_TEST))
    assert list(model.predict(X_TEST)) == list(fitted_estimator.predict(X_TEST) == "yes")


def test_explained_weights_sum_to_the_margin(fitted_estimator):
    sums = fitted_estimator.explain(X_TEST[:200]).groupby("row").weight.sum()
    assert list(sums) == pytest.approx(fitted_estimator.decision_function(X_TEST[:200]))


def test_default_threshold_maximizes_training_f_measure(fitted_estimator):
    y = TRAIN.fraud == "yes"
    precision, recall, _ = metrics.precision_recall_curve(y, fitted_estimator.decision_function(X))
    expected = max(2 * precision * recall / (precision + recall + 1e-300))
    assert metrics.f1_score(y, fitted_estimator.predict(X) == "yes") == pytest.approx(expected)


@pytest.mark.parametrize(
    "constraint", [{"recall": 0.95}, {"precision": 0.9}, {"false_alarm_rate": 0.01}]
)
def test_threshold_meets_the_constraint_on_training_rows(constraint):
    y = TRAIN.fraud == "yes"
    flagged = RareClassifier(**constraint).fit(X, y).predict(X)
    assert metrics.recall_score(y, flagged) >= constraint.get("recall", 0.1)
    assert metrics.precision_score(y, flagged) >= constraint.get("precision", 0)
    assert flagged[~y].mean() <= constraint.get("false_alarm_rate", 0.99)


def test_caep_equals_its_definition(con):
    rng = random.Random(3)
    baskets = [rng.sample(range(7), 4) for _ in range(200)]
    y = [rng.random() < (0.8 if {0, 1} <= set(basket) else 0.1) for basket in baskets]
    rows = pandas.DataFrame({"basket": baskets, "y": y})
    limits = {"min_growth": 1.3, "max_length": 3}
    model = Miner(con, rows, label="y").classifier(method="caep", min_support=0.1, **limits)
    target_scores, background_scores = (
        np.array(reference.compute_caep_scores(baskets, mask, -(-sum(mask) // 10), **limits))
        for mask in (y, [not label for label in y])
    )
    margins = model.scores(rows).df().score_margin + model.run["model"]["cut"]
    assert list(margins) == pytest.approx(target_scores - background_scores)


def test_eprc_adds_patterns_and_counts_them_on_the_data(con):
    miner = Miner(con, TRAIN, label="fraud")
    caep, eprc = (miner.classifier(method=name, min_support=0.2) for name in ("caep", "eprc"))
    caep_patterns, eprc_patterns = (
        set(map(tuple, model.df().query("weight > 0")["items"])) for model in (caep, eprc)
    )
    assert caep_patterns < eprc_patterns
    rows = eprc.df().query("weight > 0")
    assert rows.support.min() >= 0.2
    [swapped] = rows[rows["items"].map(tuple) == ("channel=web", "garage=Harbour")].itertuples()
    class_counts = TRAIN.query("channel == 'web' and garage == 'Harbour'").fraud.value_counts()
    assert (swapped.support_count, swapped.other_count) == (class_counts["yes"], class_counts["no"])
    factors = rows.weight / (rows.support / (1 + 1 / rows.growth_rate))
    assert list(factors) == pytest.approx([factors.iloc[0]] * len(rows))


def test_multiclass_model_predicts_each_class(con):
    rows = TRAIN.assign(size=pandas.cut(TRAIN.amount, [0, 1000, 5000, 1e9], labels=list("smL")))
    model = Miner(con, rows, label="size").classifier()
    assert (model.scores(rows).df().predicted == rows["size"].astype(str)).mean() > 0.95


def test_stored_model_reloads_and_drops_all_its_objects(database):
    with raremine_sql.connect(database) as con:
        before, miner = snapshot_database(con), Miner(con, EXAMPLES / "claims.csv", label="fraud")
        miner.classifier(size=3, into="model")
        scores = miner.classifier(into="model", replace=True).predict_proba(X_TEST)
    with raremine_sql.connect(database) as con:
        model = load(con, "model")
        assert (model.predict_proba(X_TEST) == scores).all()
        model.drop()
        assert snapshot_database(con)[:2] == before[:2]


def test_scores_do_not_depend_on_file_formatting(con, tmp_path):
    original_path = EXAMPLES / "new_claims.csv"
    rows = pandas.read_csv(original_path).rename(columns=str.upper)
    rows = rows.assign(KIND=rows.KIND.str.title() + " ", AMOUNT=rows.AMOUNT + 0.0).iloc[:, ::-1]
    rows.to_csv(variant_path := tmp_path / "variant.csv", sep=";", decimal=",", encoding="utf-16")
    # DuckDB infers BOOLEAN for a column of yes and no.
    for source in (EXAMPLES / "claims.csv", con.read_csv(str(EXAMPLES / "claims.csv"))):
        model = Miner(con, source, label="fraud").classifier()
        for variant in (variant_path, con.read_csv(str(original_path))):
            assert (model.predict_proba(variant) == model.predict_proba(original_path)).all()
    with pytest.raises(InputError, match="no column 'amount'"):
        model.scores(X_TEST.drop(columns="amount"))


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["a"] * 200, {}, "only one class"),
        (["a", "b"] * 100, {"target": "c"}, "no class 'c'"),
        (["a"] * 198 + ["b"] * 2, {}, "at least 5 rows that are 'b' in column '\\w+', got 2"),
        (["a", "b"] * 100, {"method": "forest"}, "method must be one of .*, got 'forest'"),
        (["a", "b"] * 100, {"recall": 0.9, "precision": 0.9}, "got recall=0.9 and precision=0.9"),
        (["a", "b"] * 100, {"min_growth": 3}, 'min_growth=3 requires method="caep"'),
        (["a", "b"] * 100, {"precision": 1}, "No threshold gives precision=1.0"),
    ],
)
def test_invalid_training_input_raises_input_error(con, labels, options, message):
    with pytest.raises(InputError, match=message):
        Miner(con, X[:200].assign(y=labels), label="y").classifier(**options)
    with pytest.raises(InputError, match=message):
        RareClassifier(**options).fit(X[:200], labels)


@pytest.mark.parametrize("distinct_score_count", [1, 2, 7, 1000])
def test_evaluate_agrees_with_scikit_learn(con, distinct_score_count):
    rng = np.random.default_rng(distinct_score_count)
    y = rng.random(400) < 0.1
    score = (
        np.floor((rng.random(400) + 0.4 * y) / 1.4 * distinct_score_count) / distinct_score_count
    )
    actual = evaluate(
        con, pandas.DataFrame({"y": y, "s": score}), label="y", score="s", target=True
    )
    assert actual.auc == pytest.approx(metrics.roc_auc_score(y, score))
    assert actual.average_precision == pytest.approx(metrics.average_precision_score(y, score))
    assert actual.confusion_matrix == metrics.confusion_matrix(y, score >= 0.5).tolist()
    expected = metrics.precision_recall_fscore_support(
        y, score >= 0.5, average=None, zero_division=0
    )
    assert [actual.precision, actual.recall, actual.f_measure] == pytest.approx(
        [by_class[1] for by_class in expected[:3]]
    )
    false_alarm_rates, recalls, thresholds = metrics.roc_curve(y, score, drop_intermediate=False)
    assert (
        actual.roc.fetchall() == list(zip(thresholds, false_alarm_rates, recalls, strict=True))[1:]
    )
    precisions, *_ = metrics.precision_recall_curve(y, score)
    assert list(actual.precision_recall.df().precision) == list(precisions[-2::-1])
    trace = actual.plot().data[1]
    assert (trace.x[0], trace.y[0], trace.x[-1], trace.y[-1]) == (0, 0, 1, 1)


@pytest.mark.parametrize(
    ("y", "score", "message"),
    [
        ([1, 1], [0, 1], "only one class"),
        ([0, 1], [0, None], "'score' has NULL or non-numeric"),
        ([0, 2], [0, 1], "no class"),
    ],
)
def test_invalid_evaluation_input_raises_input_error(con, y, score, message):
    with pytest.raises(InputError, match=message):
        evaluate(con, pandas.DataFrame({"y": y, "score": score}), label="y", target=1)
