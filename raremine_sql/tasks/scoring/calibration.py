"""Converts a classifier's margins to probabilities, by Platt scaling."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from raremine_sql.backends import Backend, render

FloatArray = np.ndarray[Any, np.dtype[np.floating[Any]]]

_MAX_ITERATION_COUNT = 100
# A positive slope keeps the order of the margins, even if they do not separate the classes.
_MIN_SLOPE = 0.001


@dataclass(frozen=True)
class Calibration:
    """The log-odds of a class are `slope` times its margin plus `intercept`."""

    slope: float
    intercept: float

    @classmethod
    def from_curve(
        cls,
        backend: Backend,
        curve: object,
        *,
        slope: float | None = None,
        has_margins: bool = True,
    ) -> Self:
        """Fit on a curve of metrics, whose thresholds are margins or else their sigmoids."""
        query = render("tasks/scoring/count_margins", curve=curve, has_margins=has_margins)
        columns = backend.fetch_arrays(query)
        return cls.from_counts(*(column.astype(float) for column in columns.values()), slope=slope)

    @classmethod
    def from_counts(
        cls,
        margins: FloatArray,
        positive_counts: FloatArray,
        negative_counts: FloatArray,
        *,
        slope: float | None = None,
    ) -> Self:
        """Maximize the likelihood of Platt's smoothed labels, by a damped Newton method. With a
        `slope`, only the intercept is fitted.
        """
        counts = positive_counts + negative_counts
        targets = positive_counts * (1 - 1 / (positive_counts.sum() + 2))
        targets += negative_counts / (negative_counts.sum() + 2)

        def compute_loss(log_odds: FloatArray) -> float:
            return float(counts @ np.logaddexp(0, log_odds) - targets @ log_odds)

        mean_margin = counts @ margins / counts.sum()
        inputs = np.array([margins - mean_margin, np.ones_like(margins)])
        free_inputs = inputs * [[slope is None], [True]]
        base_log_odds = np.log(targets.sum() / (counts - targets).sum())
        parameters = np.array([slope or _MIN_SLOPE, base_log_odds])
        for _ in range(_MAX_ITERATION_COUNT):
            probabilities = apply_sigmoid(log_odds := parameters @ inputs)
            hessian = free_inputs * (counts * probabilities * (1 - probabilities)) @ free_inputs.T
            gradient = free_inputs @ (targets - counts * probabilities)
            step = np.linalg.solve(hessian + 1e-9 * np.eye(2), gradient)
            while parameters[0] + step[0] < _MIN_SLOPE or (
                compute_loss((parameters + step) @ inputs) > compute_loss(log_odds)
            ):
                step /= 2
            parameters += step
            if abs(step).max() < 1e-8:
                break
        slope = round(float(parameters[0]), 6)
        return cls(slope, round(float(parameters[1] - slope * mean_margin), 6))

    def shift_margins(self, offset: float) -> Self:
        """Return the calibration of the margins plus `offset`."""
        return replace(self, intercept=round(self.intercept - self.slope * offset, 6))

    def compute_probabilities(self, margins: FloatArray) -> FloatArray:
        """Return the probabilities of compute_scores.sql. A single margin gives two columns."""
        log_odds = self.slope * margins + self.intercept
        if margins.shape[1] == 1:
            log_odds = np.column_stack([-log_odds, log_odds])
        sigmoids = apply_sigmoid(log_odds)
        probabilities: FloatArray = sigmoids / sigmoids.sum(axis=1, keepdims=True)
        return probabilities


def apply_sigmoid(log_odds: FloatArray) -> FloatArray:
    sigmoids: FloatArray = 1 / (1 + np.exp(-np.maximum(log_odds, -700)))
    return sigmoids
