"""Outliers as a model: its weights, its scores of new rows, and its storage."""

import random

import pandas
import polars
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import raremine_sql
from raremine_sql import InputError, Miner, RareOutlierDetector, load
from raremine_sql.cli.commands import main
from tests.formats.make import extract_fixture
from tests.support.helpers import snapshot_database
from tests.tasks.outliers import reference

VISITS = pandas.DataFrame(
    [
        (f"v{i}", ["FR", "DE"][i % 2], ["fr", "de"][i % 2], "app" if i % 7 else "web", i % 3)
        for i in range(120)
    ],
    columns=["visit_id", "country", "language", "channel", "y"],
)
NEW_VISITS = pandas.DataFrame(
    [
        ("usual", "FR", "fr", "app"),
        ("new pair", "FR", "de", "app"),
        ("new value", "IT", "fr", "app"),
    ],
    columns=VISITS.columns[:-1],
)


def generate_rows(rng):
    """Return skewed and dependent columns, of which one has missing values."""
    rows = []
    for _ in range(rng.randint(60, 200)):
        a = rng.choices("pqr", [6, 5, 1])[0]
        b = a if rng.random() < 0.98 else rng.choice("pqr")
        c = rng.choices(["x", "y", None], [8, 1, 2])[0]
        rows.append({"a": a, "b": b, "c": c, "d": f"v{min(int(rng.expovariate(0.2)), 15)}"})
    return rows


def assert_scores_equal(model, source, key, expected):
    """Compare the stored ranking, the scores of the same rows and their explanations."""
    ranking = model.df()
    assert ranking.score.is_monotonic_decreasing
    scores = list(ranking.sort_values(key).score)
    assert scores == pytest.approx(expected, abs=2e-3)
    actual = model.scores(source).df()
    assert list((actual if key == "row" else actual.sort_values(key)).score) == scores
    explanation = model.explain(source).df().groupby(key).weight
    matched = ranking.query("pattern_count > 0").set_index(key)
    assert explanation.sum().to_dict() == matched.score.to_dict()
    assert explanation.size().to_dict() == matched.pattern_count.to_dict()


@pytest.mark.parametrize("seed", range(6))
def test_wide_scores_equal_the_reference(con, seed, iteration):
    rows = generate_rows(random.Random(seed + 100 * iteration))
    source = pandas.DataFrame(rows)
    assert_scores_equal(
        Miner(con, source).outliers(), source, "row", reference.compute_scores(rows)
    )


@pytest.mark.parametrize("layout", ["baskets", "long", "onehot"])
@pytest.mark.parametrize("seed", range(3))
def test_item_scores_equal_the_reference(con, layout, seed, iteration):
    rows = generate_rows(random.Random(seed + 100 * iteration))
    baskets = [[f"{name}{row[name]}" for name in "abc" if row[name]] for row in rows]
    items = sorted({item for basket in baskets for item in basket})
    flags = [{item: item in basket for item in items} for basket in baskets]
    # A repeated item counts once.
    long_rows = [(tid, item) for tid, basket in enumerate(baskets) for item in [*basket, basket[0]]]
    source, options = {
        "baskets": ([[*basket, basket[0]] for basket in baskets], {}),
        "onehot": (pandas.DataFrame(flags), {}),
        "long": (
            pandas.DataFrame(long_rows, columns=["tid", "item"]),
            {"transaction": "tid", "item": "item"},
        ),
    }[layout]
    model = Miner(con, source, **options).outliers()
    key = options.get("transaction", "row")
    assert_scores_equal(model, source, key, reference.compute_scores(flags))


@pytest.mark.parametrize("options", [{}, {"min_count": 10}])
def test_unseen_value_and_unseen_pair_count_as_rare(con, options):
    model = Miner(con, VISITS, label="y").outliers(**options)
    usual, new_pair, new_value = model.scores(NEW_VISITS).df().score
    assert usual < new_pair < new_value
    top_patterns = model.explain(NEW_VISITS).df().groupby("visit_id")["items"].first()
    assert list(top_patterns["new pair"]) == ["country=FR", "language=de"]
    assert list(top_patterns["new value"]) == ["country=IT"]


def test_each_unseen_item_and_absent_item_of_a_basket_is_explained(con):
    model = Miner(con, [["tea", "cup"]] * 40 + [["jam", "bun"]] * 30).outliers()
    explanation = model.explain([["tea", "oil", "nut", "oil"]]).select("items, negated").fetchall()
    assert explanation.count((["oil"], [])) == explanation.count((["nut"], [])) == 1
    assert (["tea"], ["cup"]) in explanation


def test_nan_is_an_item(con):
    rows = con.sql(
        "SELECT CASE WHEN range = 0 THEN [1.5e0] ELSE [1.5, 'nan'::DOUBLE] END AS x FROM range(9)"
    )
    assert Miner(con, rows).outliers().df().pattern_count.tolist() == [1] + [0] * 8


def test_model_with_a_minimum_reproduces_the_ranking(con):
    source = pandas.DataFrame(generate_rows(random.Random(1)))
    model = Miner(con, source).outliers(min_count=5)
    assert model.weights.max("length").fetchall() > [(2,)]
    expected = model.df().sort_values("row").score
    assert list(model.scores(source).df().score) == pytest.approx(list(expected))


def test_label_and_identifier_pass_through(con):
    rows = VISITS.assign(y=VISITS.y.where(VISITS.index > 0))
    model = Miner(con, rows, label="y").outliers()
    ranking = model.df().sort_values("row")
    assert list(ranking.row) == list(range(2, 121))
    assert ranking[["visit_id", "y"]].values.tolist() == rows[["visit_id", "y"]][1:].values.tolist()
    assert model.scores(rows).columns == [*rows, "score"]
    assert model.explain(rows).columns[:3] == ["row", "visit_id", "y"]
    long_rows = VISITS.melt(["visit_id", "y"])
    model = Miner(con, long_rows, transaction="visit_id", item="value", label="y").outliers()
    assert model.scores(long_rows).columns == ["visit_id", "y", "score"]
    assert model.scores(long_rows.drop(columns="y")).columns == ["visit_id", "score"]


def test_options_restrict_the_patterns_and_the_ranking(con):
    miner = Miner(con, VISITS, label="y")
    patterns = miner.outliers().weights.select("items").fetchall()
    for options, is_expected in [
        ({"max_length": 1}, lambda items: len(items) == 1),
        ({"min_length": 2}, lambda items: len(items) == 2),
        ({"containing": "country=FR"}, lambda items: "country=FR" in items),
        ({"excluding": "channel=web"}, lambda items: "channel=web" not in items),
    ]:
        expected = [(items,) for (items,) in patterns if is_expected(items)]
        assert miner.outliers(**options).weights.select("items").fetchall() == expected != patterns
    assert miner.outliers(top_k=3).relation.fetchall() == miner.outliers().relation.fetchall()[:3]
    with pytest.raises(InputError, match=r"patterns of 3 items.*min_count="):
        miner.outliers(min_length=3)


@pytest.mark.parametrize("baskets", [[["a"]], [["a", "b"]] * 3, [["a"], ["b"]], [["a"], []]])
def test_transactions_with_nothing_rare_score_below_an_unseen_item(con, baskets):
    model = Miner(con, baskets).outliers()
    assert set(model.df().score) == {0}
    assert model.scores([["a", "z"]]).df().score[0] > 0


def test_invalid_use_raises_input_error(con):
    model = Miner(con, VISITS, label="y").outliers()
    with pytest.raises(InputError, match="no column 'language'"):
        model.scores(NEW_VISITS.drop(columns="language"))
    with pytest.raises(InputError, match=r"has no predict_proba\(\).*scores\(\)"):
        model.predict_proba(NEW_VISITS)


def test_stored_model_scores_by_command_and_is_not_published(tmp_path):
    path, copy_path, new_path = (tmp_path / name for name in ("a.duckdb", "b.duckdb", "new.csv"))
    NEW_VISITS.assign(country=NEW_VISITS.country.str.lower()).to_csv(new_path, index=False)
    with raremine_sql.connect(path) as con:
        before = snapshot_database(con)
        model = Miner(con, VISITS, label="y").outliers(top_k=1, into="model")
        expected = list(model.scores(NEW_VISITS).df().score)
        raremine_sql.publish(con, copy_path)
    process = CliRunner().invoke(main, ["score", "model", str(new_path), "--db", str(path)])
    assert [float(line.split(",")[-1]) for line in process.stdout.splitlines()[1:]] == expected
    with raremine_sql.connect(copy_path) as con:
        assert con.sql("SELECT table_name FROM duckdb_tables()").fetchall() == [("model",)]
        with pytest.raises(InputError, match="published copy"):
            load(con, "model").scores(NEW_VISITS)
    with raremine_sql.connect(path) as con:
        load(con, "model").drop()
        assert snapshot_database(con)[:2] == before[:2]


def test_refresh_equals_a_fresh_run(con):
    con.from_df(VISITS).create("visits")
    miner = Miner(con, "visits", label="y")
    model = miner.outliers(into="model")
    con.execute("INSERT INTO visits VALUES ('last', 'IT', 'fr', 'web', 0)")
    fresh = miner.outliers()
    assert model.refresh().relation.fetchall() == fresh.relation.fetchall()
    assert model.weights.fetchall() == fresh.weights.fetchall()
    assert ("added", ["country=IT"]) in model.changes.select("change, items").fetchall()


@pytest.mark.integration
def test_format_1_outliers_get_a_model_from_a_refresh(tmp_path):
    with raremine_sql.connect(extract_fixture("1.duckdb.xz", tmp_path / "shop.duckdb")) as con:
        model = load(con, "outliers")
        expected = dict(model.relation.select("receipt, score").fetchall())
        with pytest.raises(InputError, match=r"format 1.*refresh\(\)"):
            model.scores("sales")
        actual = model.refresh().scores("sales").select("receipt, score")
        assert dict(actual.fetchall()) == pytest.approx(expected)


@parametrize_with_checks([RareOutlierDetector()])
@pytest.mark.integration
def test_detector_passes_scikit_learn_checks(estimator, check):
    check(estimator)


def test_detector_flags_at_most_the_contamination(con):
    rows = pandas.DataFrame(generate_rows(random.Random(2)))
    detector = RareOutlierDetector(contamination=0.2).fit(polars.from_pandas(rows))
    expected = Miner(con, rows).outliers().scores(rows).df().score
    assert list(-detector.score_samples(rows)) == list(expected)
    assert 0.15 < (detector.predict(rows) == -1).mean() <= 0.2
    with pytest.raises(InputError, match=r"missing:\n- d"):
        detector.predict(rows.drop(columns="d"))
    with pytest.raises(InputError, match=r"contamination must be at most 0\.5, got 0\.7"):
        RareOutlierDetector(contamination=0.7).fit(rows)


def test_model_of_normal_traffic_detects_attacks(con, data):
    normal = con.read_parquet(str(data / "nsl_kdd_train.parquet")).filter("attack = 'normal'")
    model = Miner(con, normal, label="attack").outliers(top_k=1)
    scores = model.scores(data / "nsl_kdd_test.parquet").df()
    assert roc_auc_score(scores.attack != "normal", scores.score) >= 0.94
