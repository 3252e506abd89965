"""Data sets with a rare class or with outliers.

A split is (train_rows, train_labels, test_rows, test_labels).
"""

from functools import partial

import numpy as np
import pandas
from scipy.io import arff
from sklearn.datasets import load_digits, make_classification
from sklearn.model_selection import StratifiedKFold

from benchmarks.datasets import get_data_path

# NSL-KDD's attacks by category. Some occur only in its test file.
R2L_ATTACKS = """ftp_write guess_passwd imap multihop named phf sendmail snmpgetattack snmpguess spy
    warezclient warezmaster worm xlock xsnoop"""
U2R_ATTACKS = "buffer_overflow httptunnel loadmodule perl ps rootkit sqlattack xterm"


def _split_into_folds(rows, is_rare):
    labels = np.asarray(is_rare)
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(rows, labels)
    return [
        (rows.iloc[train], labels[train], rows.iloc[test], labels[test]) for train, test in folds
    ]


def _load_csv(file_name, label, target, identifier_columns=(), **csv_options):
    rows = pandas.read_csv(get_data_path(file_name), **csv_options)
    rows = rows.dropna(axis=1, how="all").rename(columns=str)
    return _split_into_folds(rows.drop(columns=[label, *identifier_columns]), rows[label] == target)


def _load_nsl_kdd(attacks):
    split = []
    for file_name in ("nsl_kdd_train.parquet", "nsl_kdd_test.parquet"):
        rows = pandas.read_parquet(get_data_path(file_name))
        split += [rows.drop(columns="attack"), rows.attack.isin(attacks.split()).values]
    return [split]


def _load_digits():
    rows, digits = load_digits(return_X_y=True, as_frame=True)
    return _split_into_folds(rows, digits == 3)


def _generate_dataset():
    rows, labels = make_classification(20_000, 30, n_informative=8, weights=[0.98], random_state=7)
    return _split_into_folds(pandas.DataFrame(rows).add_prefix("x"), labels == 1)


DATASET_LOADERS = {
    "sick": partial(_load_csv, "sick.csv", "Class", "sick", na_values="?"),
    "carclaims": partial(
        _load_csv, "carclaims_semicolon.csv", "FraudFound_P", 1, ["PolicyNumber"], sep=";"
    ),
    "telco_churn": partial(
        _load_csv, "telco_churn.csv", "Churn", "Yes", ["customerID"], na_values=" "
    ),
    "nsl_kdd_r2l": partial(_load_nsl_kdd, R2L_ATTACKS),
    "nsl_kdd_u2r": partial(_load_nsl_kdd, U2R_ATTACKS),
    "adult": partial(_load_csv, "adult.data", "6", " Protective-serv", header=None),
    "digits": _load_digits,
    "generated": _generate_dataset,
}


def _load_arff(file_name):
    """The last column is 1 for an outlier."""
    rows = pandas.DataFrame(arff.loadarff(get_data_path(file_name))[0]).map(bytes.decode)
    is_outlier = rows.pop(rows.columns[-1]) == "1"
    return rows, rows, is_outlier.values


def _load_normal_traffic():
    train, test = (
        pandas.read_parquet(get_data_path(f"nsl_kdd_{name}.parquet")) for name in ("train", "test")
    )
    is_attack = test.pop("attack") != "normal"
    is_normal = train.pop("attack") == "normal"
    return train[is_normal], test, is_attack.values


# Each returns the training rows, the rows to score, and which of those are outliers.
OUTLIER_LOADERS = {
    **{
        name: partial(_load_arff, f"{name}.arff")
        for name in ("cmc", "solar_flare", "chess_krk", "kdd_probe")
    },
    "nsl_kdd": _load_normal_traffic,
}
