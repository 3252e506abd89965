"""The default method: a logistic regression on a few patterns, with cross-validation.

A model is grown on each fold. The out-of-fold margins determine the size and the calibration. The
final model then selects from the patterns of all folds, and its labels are mixed with their mean
prediction. That has much of the accuracy of their ensemble, at the size of one model.
"""

import math
from dataclasses import replace

import numpy as np

from raremine_sql.backends import render
from raremine_sql.patterns import ClassPartition
from raremine_sql.search import TransactionDatabase
from raremine_sql.sources import Transactions
from raremine_sql.tasks.classifier.features import Array, TrainingMatrix
from raremine_sql.tasks.classifier.fit_result import FitResult
from raremine_sql.tasks.classifier.operating_point import compute_curve
from raremine_sql.tasks.classifier.options import ClassifierOptions
from raremine_sql.tasks.classifier.regression import Regression, RegressionTrainer, SearchParameters
from raremine_sql.tasks.scoring.calibration import apply_sigmoid
from raremine_sql.tasks.scoring.conditions import Condition, Field
from raremine_sql.tasks.scoring.scorecard import Pattern

_FOLD_COUNT = 4
# The sizes of a fold's successive models, relative to the maximum. The last is in the ensemble.
_RELATIVE_SIZES = (0.16, 0.32, 0.56, 1, 1.5, 2)
_FINAL_ITERATION_COUNT = 4
_FOLD_PARAMETERS = SearchParameters(batch_size=2_000, seed_count=16, base_cost=2, support_cost=0)
_FINAL_PARAMETERS = SearchParameters(
    batch_size=6_000, seed_count=40, base_cost=0.5, support_cost=1.5
)
# The weight of the ensemble's prediction in a label of the final model.
_ENSEMBLE_WEIGHT = 0.35
# Dividing its margins by this also conveys its ranking of the samples that are surely not targets.
_TEMPERATURE = 1.3
# The median flagged row matches at most this many patterns, or this fraction of `size` if higher.
_MAX_MATCH_COUNT = 8
_MAX_MATCH_FRACTION = 0.32


def fit_sparse(
    database: TransactionDatabase,
    transactions: Transactions,
    partitions: list[ClassPartition],
    options: ClassifierOptions,
) -> FitResult:
    assert transactions.classes
    matrix = TrainingMatrix.from_database(database, transactions)
    class_names = list(transactions.classes.sizes)
    target_masks = [
        np.isin(matrix.class_indexes, [*map(class_names.index, partition.classes)])
        for partition in partitions
    ]
    models, margins = zip(*(_fit_target(matrix, m, options) for m in target_masks), strict=True)
    frame = {
        "score": np.concatenate(margins, dtype=float),
        "is_target": np.concatenate(target_masks),
        "weight": np.tile(matrix.weights, len(partitions)),
    }
    query = render("backends/queries:select_all", source=database.backend.register_frame(frame))
    return FitResult(
        [p for index, model in enumerate(models) for p in _decode_patterns(matrix, model, index)],
        [round(model.intercept, 4) for model in models],
        compute_curve(database.backend, query),
    )


def _fit_target(
    matrix: TrainingMatrix, is_target: Array, options: ClassifierOptions
) -> tuple[Regression, Array]:
    """Return the model of one target, and the out-of-fold margins at its size."""
    labels, weights = is_target.astype(np.float32), matrix.weights.astype(np.float32)
    trainer = RegressionTrainer(matrix, labels, weights, options.max_length, _FOLD_PARAMETERS)
    sizes = [math.ceil(round(factor * options.size, 6)) for factor in _RELATIVE_SIZES]
    folds = np.argsort(np.argsort(is_target, kind="stable")) % _FOLD_COUNT
    paths = [
        list(replace(trainer, weights=weights * (folds != fold)).fit_models(sizes))
        for fold in range(_FOLD_COUNT)
    ]
    # Indexed by fold, size and sample.
    margins = np.array([[model.compute_margins(matrix) for model in path] for path in paths])
    validation_margins = margins[folds, :, np.arange(len(folds))].T
    precisions = [_sum_precisions(row, is_target, weights) for row in validation_margins]
    size_index = min(int(np.argmax(precisions)), _RELATIVE_SIZES.index(1))
    # The final model has more samples and less variance than a fold's, so it gets the next size.
    size = min(sizes[size_index + 1], options.size)

    predictions = apply_sigmoid(margins[:, -1].mean(axis=0, dtype=float) / _TEMPERATURE)
    labels = (1 - _ENSEMBLE_WEIGHT) * labels + _ENSEMBLE_WEIGHT * predictions.astype(np.float32)
    trainer = replace(trainer, labels=labels, parameters=_FINAL_PARAMETERS)
    candidates = [pattern for path in paths for pattern in path[-1].patterns]
    *_, model = trainer.fit_models([size] * _FINAL_ITERATION_COUNT, candidates)
    max_match_count = max(_MAX_MATCH_COUNT, round(_MAX_MATCH_FRACTION * options.size))
    model = trainer.limit_matches(model, max_match_count, float(weights @ is_target))
    return model, validation_margins[size_index]


def _sum_precisions(margins: Array, is_target: Array, weights: Array) -> float:
    """Return the average precision times the weight of the target."""
    _, ranks = np.unique(-margins, return_inverse=True)
    target_weights = np.bincount(ranks, weights * is_target)
    return float(target_weights @ (target_weights.cumsum() / np.bincount(ranks, weights).cumsum()))


def _decode_patterns(matrix: TrainingMatrix, model: Regression, class_index: int) -> list[Pattern]:
    """Intersect the ranges of each column, and merge the patterns that are then equal."""
    weights: dict[tuple[tuple[Condition, ...], ...], float] = {}
    for pattern, weight in zip(model.patterns, model.weights, strict=True):
        features = [matrix.features[index] for index in pattern]
        positive: dict[Field | Condition, Condition] = {}
        for condition in (feature.condition for feature in features if not feature.is_negated):
            previous = positive.get(group := condition.group_key)
            positive[group] = condition.intersect_range(previous) if previous else condition
        negated = [feature.condition for feature in features if feature.is_negated]
        key = tuple(
            tuple(sorted(conditions, key=lambda condition: condition.item))
            for conditions in (positive.values(), negated)
        )
        weights[key] = weights.get(key, 0) + float(weight)
    rounded = ((key, round(weight, 4)) for key, weight in weights.items())
    return [Pattern(key[0], key[1], weight, class_index) for key, weight in rounded if weight]
