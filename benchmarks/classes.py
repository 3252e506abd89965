"""Compares the classifier with other models on data with a rare class."""

import argparse
import logging
import platform
import sys
import warnings
from functools import partial

import numpy as np
import pandas
import sklearn
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import average_precision_score, brier_score_loss, f1_score
from sklearn.tree import DecisionTreeClassifier

import raremine_sql
from benchmarks.datasets import open_database
from benchmarks.labelled_datasets import DATASET_LOADERS
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds


def _list_text_columns(rows):
    return list(rows.select_dtypes(exclude="number"))


def _prepare_raremine(method, train, test):
    return raremine_sql.RareClassifier(method=method), train, test


def _prepare_boosting(train, test):
    dtypes = {
        name: pandas.CategoricalDtype(train[name].dropna().unique())
        for name in _list_text_columns(train)
    }
    known_values = {
        name: test[name].where(test[name].isin(dtype.categories)) for name, dtype in dtypes.items()
    }
    test = test.assign(**known_values)
    return HistGradientBoostingClassifier(random_state=0), train.astype(dtypes), test.astype(dtypes)


def _prepare_tree(train, test):
    train = pandas.get_dummies(train)
    test = pandas.get_dummies(test).reindex(columns=train.columns, fill_value=False)
    return DecisionTreeClassifier(random_state=0), train, test


def _prepare_ripper(train, test):
    import wittgenstein

    medians = train.median(numeric_only=True)
    dtypes = dict.fromkeys(_list_text_columns(train), object)
    train, test = (
        rows.fillna(medians).astype(dtypes).reset_index(drop=True) for rows in (train, test)
    )
    return wittgenstein.RIPPER(random_state=0), train, test


# Each function returns an unfitted model, and the training and test rows encoded for it.
CLASSIFIERS = {
    "sparse": partial(_prepare_raremine, "sparse"),
    "boosting": _prepare_boosting,
    "tree": _prepare_tree,
    "RIPPER": _prepare_ripper,
    "caep": partial(_prepare_raremine, "caep"),
    "eprc": partial(_prepare_raremine, "eprc"),
}
# The caption and number format of each metric that `_evaluate_classifier` returns.
_METRIC_FORMATS = {
    "Average precision:": ".3f",
    "F-measure:": ".2f",
    "Brier score, relative to that of a constant:": ".2f",
    "Seconds to fit:": ".1f",
}


def _evaluate_classifier(name, splits):
    """Return the mean of each metric over `splits`."""
    metrics = []
    for train, train_labels, test, test_labels in splits:
        model, train, test = CLASSIFIERS[name](train, test)
        seconds = measure_seconds(model.fit, train, train_labels.astype(int))
        probabilities = model.predict_proba(test)[:, 1]
        constant = np.full(len(test), train_labels.mean())
        metrics.append(
            [
                average_precision_score(test_labels, probabilities),
                f1_score(test_labels, np.array(model.predict(test), dtype=bool)),
                brier_score_loss(test_labels, probabilities)
                / brier_score_loss(test_labels, constant),
                seconds,
            ]
        )
    return np.mean(metrics, axis=0)


def benchmark_classifiers(names, datasets):
    metrics = {}
    for dataset, splits in datasets.items():
        print(f"Fitting on {dataset}", file=sys.stderr)
        metrics[dataset] = [_evaluate_classifier(name, splits) for name in names]
    for metric_index, (caption, number_format) in enumerate(_METRIC_FORMATS.items()):
        print_header("data", *names, caption=caption)
        for dataset, row in metrics.items():
            print_row(dataset, *(format(values[metric_index], number_format) for values in row))


def benchmark_scoring(datasets, row_count=1_000_000):
    """Describe the default model of the first split, and time it from raw rows to their scores."""
    columns = "patterns", "median in a flagged row", f"seconds for {row_count:,} rows"
    print_header("data", *columns, caption="Scoring with `sparse`:")
    for dataset, [(train, labels, test, _), *_] in datasets.items():
        con = open_database()
        model = raremine_sql.Miner(con, train.assign(is_rare=labels), label="is_rare").classifier()
        match_counts = model.explain(test[model.predict(test)]).aggregate("count(id) AS n", "row")
        seconds = time_scoring(con, model, test, row_count)
        print_row(dataset, len(model), f"{match_counts.df().n.median():g}", f"{seconds:.1f}")


def time_scoring(con, model, rows, row_count):
    """Return the seconds from a table of `row_count` sampled `rows` to a table of their scores."""
    con.from_df(rows.sample(row_count, replace=True, random_state=0)).create("new_rows")
    return measure_seconds(lambda: model.scores("new_rows").select("score").create("scores"))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.classes", description=__doc__)
    parser.add_argument("--data", nargs="+", choices=DATASET_LOADERS, default=list(DATASET_LOADERS))
    parser.add_argument("--model", nargs="+", choices=CLASSIFIERS, default=list(CLASSIFIERS))
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    datasets = {name: DATASET_LOADERS[name]() for name in arguments.data}
    print(
        f"Measured on Python {platform.python_version()} with scikit-learn {sklearn.__version__}."
    )
    benchmark_classifiers(arguments.model, datasets)
    if "sparse" in arguments.model:
        benchmark_scoring(datasets)


if __name__ == "__main__":
    main()
