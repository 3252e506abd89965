"""The derivatives of a logistic regression's log-likelihood, and the samples that dominate them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from raremine_sql.tasks.classifier.features import Array


@dataclass(frozen=True)
class Derivatives:
    """Per sample, the log-likelihood's gradient and negated Hessian with respect to the margin."""

    gradient: Array
    hessian: Array

    @classmethod
    def from_margins(cls, margins: Array, labels: Array, weights: Array) -> Self:
        """A label is the probability that its sample belongs to the target."""
        probability = 1 / (1 + np.exp(-np.clip(margins, -30, 30)))
        gradient = labels - probability
        # A badly misclassified sample has a Hessian near 0, so the step would overshoot.
        hessian = np.maximum(probability * (1 - probability), abs(gradient) / 3)
        return cls((gradient * weights).astype(np.float32), (hessian * weights).astype(np.float32))

    def sample_batch(self, weights: Array, uniforms: Array, size: int) -> tuple[Array, Array]:
        """Return the indexes of an importance sample, and their inverse-probability weights."""
        probabilities = (weights > 0).astype(np.float32)
        if probabilities.sum() > size:
            importance = np.sqrt(self.gradient**2 + self.hessian * weights / 50)
            scale = 1 / importance.sum()
            for _ in range(7):
                scale *= size / np.minimum(importance * scale, 1).sum()
            probabilities = np.minimum(importance * scale, 1)
        indexes = np.flatnonzero(uniforms < probabilities)
        return indexes, weights[indexes] / probabilities[indexes]
