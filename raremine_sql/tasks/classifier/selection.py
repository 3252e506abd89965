"""Selects and weighs patterns on a quadratic approximation of the penalized log-likelihood."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from raremine_sql.tasks.classifier.derivatives import Derivatives
from raremine_sql.tasks.classifier.features import Array

_L2_PENALTY = 2.0
# The L2 penalty would otherwise spread one pattern's weight over its variants.
_MAX_CORRELATION = 0.8


@dataclass(frozen=True)
class QuadraticLoss:
    """The loss of the weights w is w'Gw / 2 - b'w, if the intercept is optimal for them."""

    gram: Array
    linear_term: Array
    # The optimal intercept is `intercept` minus the product of `means` and the weights.
    means: Array
    intercept: float

    @classmethod
    def from_matches(
        cls, matches: Array, derivatives: Derivatives, weights: Array, intercept: float
    ) -> Self:
        """`matches` has one row per pattern and one column per sample."""
        hessian_sum = derivatives.hessian.sum()
        means = matches @ derivatives.hessian / hessian_sum
        centered = matches - means[:, None]
        gradient = centered @ derivatives.gradient
        centered *= np.sqrt(derivatives.hessian)
        gram = (centered @ centered.T).astype(float)
        intercept += float(derivatives.gradient.sum() / hessian_sum + means @ weights)
        linear_term = gradient + gram @ weights
        return cls(gram + _L2_PENALTY * np.eye(len(gram)), linear_term, means, intercept)

    def solve_weights(self, indexes: list[int]) -> tuple[Array, float]:
        """Return the optimal weights of the patterns at `indexes` alone, and their intercept."""
        weights = np.linalg.solve(self.gram[np.ix_(indexes, indexes)], self.linear_term[indexes])
        return weights, self.intercept - float(self.means[indexes] @ weights)

    def select_forward(self, costs: Array, max_count: int) -> list[int]:
        """Add the pattern with the highest gain per cost, while its gain exceeds its cost."""
        variances, residuals = np.diag(self.gram).copy(), self.linear_term.copy()
        factors = np.zeros((min(max_count, len(costs)), len(costs)))
        deviations = np.sqrt(np.maximum(variances - _L2_PENALTY, 0))
        is_excluded = np.zeros(len(costs), bool)
        indexes: list[int] = []
        for factor in factors:
            gains = residuals**2 / np.maximum(variances, 1e-9) / costs
            gains[is_excluded] = 0
            if gains[best := int(gains.argmax())] < 1:
                break
            # One step of a pivoted Cholesky decomposition.
            deviation = np.sqrt(variances[best])
            factor[:] = (self.gram[best] - factors[:, best] @ factors) / deviation
            residuals -= factor * residuals[best] / deviation
            variances -= factor**2
            is_excluded |= abs(self.gram[best]) >= _MAX_CORRELATION * deviations[best] * deviations
            indexes.append(best)
        return indexes

    def select_backward(self, costs: Array, max_count: int) -> list[int]:
        """Remove the pattern with the lowest gain per cost, while its cost exceeds its gain or
        there are over `max_count`.
        """
        inverse = np.linalg.inv(self.gram)
        weights, indexes = inverse @ self.linear_term, list(range(len(costs)))
        while indexes:
            gains = weights[indexes] ** 2 / np.diag(inverse)[indexes] / costs[indexes]
            if len(indexes) <= max_count and gains.min() >= 1:
                break
            column = inverse[worst := indexes.pop(int(gains.argmin()))].copy()
            weights -= column * weights[worst] / column[worst]
            inverse -= np.outer(column, column / column[worst])
        return indexes
