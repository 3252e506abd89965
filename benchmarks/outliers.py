"""Compares the outlier score with IsolationForest and CBRW, in accuracy and in time."""

import argparse
import logging
from importlib.util import find_spec

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder

import raremine_sql
from benchmarks.classes import time_scoring
from benchmarks.datasets import open_database
from benchmarks.labelled_datasets import OUTLIER_LOADERS
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds


def _bin_numbers(train, test):
    """Give the baselines the same categories as raremine."""
    miner = raremine_sql.Miner(open_database(), train, layout="wide")
    bins = miner.frequent(min_support=1, max_length=1).bins
    return [
        rows.assign(
            **{name: np.digitize(rows[name], edges) for name, edges in bins.items() if edges}
        )
        for rows in (train, test)
    ]


def _encode_one_hot(train, test):
    train, test = _bin_numbers(train, test)
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False, dtype=np.uint8).fit(train)
    return encoder.transform(train), encoder.transform(test)


def _score_with_raremine(train, test):
    return -raremine_sql.RareOutlierDetector().fit(train).score_samples(test)


def _score_with_isolation_forest(train, test):
    train, test = _encode_one_hot(train, test)
    return -IsolationForest(random_state=0).fit(train).score_samples(test)


def _score_with_cbrw(train, test):
    from coupled_biased_random_walks import CBRW

    train, test = (rows.to_dict("records") for rows in _bin_numbers(train, test))
    return CBRW(ignore_unknown=True).add_observations(train).fit().score(test)


DETECTORS = {
    "outliers": _score_with_raremine,
    "IsolationForest": _score_with_isolation_forest,
    "CBRW": _score_with_cbrw,
}


def benchmark_accuracy(names, datasets):
    print_header("data", *names, caption="AUC:")
    for dataset, (train, test, is_outlier) in datasets.items():
        scores = (DETECTORS[name](train, test) for name in names)
        print_row(dataset, *(f"{roc_auc_score(is_outlier, values):.3f}" for values in scores))


def benchmark_speed(datasets, row_count):
    """`outliers` also ranks its rows. IsolationForest's encoding is not timed."""
    columns = "outliers", "IsolationForest: fit", "fit and score", "scoring 1,000,000 new rows"
    print_header(
        "data", *columns, caption=f"Seconds on {row_count:,} rows, sampled with replacement:"
    )
    for dataset, (train, test, _) in datasets.items():
        rows, con = train.sample(row_count, replace=True, random_state=0), open_database()
        con.from_df(rows).create("training_rows")
        miner = raremine_sql.Miner(con, "training_rows", layout="wide")
        seconds = measure_seconds(miner.outliers, into="model")
        features, forest = _encode_one_hot(rows, test)[0], IsolationForest(random_state=0)
        fit_seconds = measure_seconds(forest.fit, features)
        total_seconds = fit_seconds + measure_seconds(forest.score_samples, features)
        scoring_seconds = time_scoring(con, raremine_sql.load(con, "model"), test, 1_000_000)
        times = seconds, fit_seconds, total_seconds, scoring_seconds
        print_row(dataset, *(f"{value:.1f}" for value in times))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.outliers", description=__doc__)
    parser.add_argument("--data", nargs="+", choices=OUTLIER_LOADERS, default=list(OUTLIER_LOADERS))
    parser.add_argument("--model", nargs="*", choices=DETECTORS, default=list(DETECTORS))
    parser.add_argument("--rows", nargs="*", type=int, default=[100_000, 1_000_000])
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    datasets = {name: OUTLIER_LOADERS[name]() for name in arguments.data}
    if "CBRW" in arguments.model and not find_spec("coupled_biased_random_walks"):
        print("Skipped CBRW: pip install --no-deps coupled-biased-random-walks")
        arguments.model.remove("CBRW")
    if arguments.model:
        benchmark_accuracy(arguments.model, datasets)
    for row_count in arguments.rows:
        benchmark_speed(datasets, row_count)


if __name__ == "__main__":
    main()
