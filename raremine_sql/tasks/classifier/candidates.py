"""A beam search for the patterns along which the log-likelihood rises most steeply."""

from dataclasses import dataclass

import numpy as np

from raremine_sql.tasks.classifier.derivatives import Derivatives
from raremine_sql.tasks.classifier.features import Array, FeatureSet, TrainingMatrix

_BEAM_WIDTH = 6
# The maximum number of extensions of the empty pattern, and of any other.
_MAX_SINGLETON_COUNT = 12
_MAX_CHILD_COUNT = 3
# The lowest gradient of a candidate, in standard errors per length penalty.
_MIN_GAIN = 0.7


@dataclass(frozen=True)
class Batch:
    """The feature values of some samples of `matrix`."""

    matrix: TrainingMatrix
    # One row per bitmap of `matrix`, and one column per sample.
    bits: Array

    def match_patterns(self, patterns: list[FeatureSet]) -> Array:
        """Return a 0/1 matrix with one row per pattern and one column per sample."""
        matches = np.ones((len(patterns), self.bits.shape[1]), np.uint8)
        for position in range(max(map(len, patterns), default=0)):
            rows = [row for row, pattern in enumerate(patterns) if len(pattern) > position]
            features = [patterns[row][position] for row in rows]
            bits = self.bits[self.matrix.bitmap_indexes[features]]
            matches[rows] &= bits ^ self.matrix.is_complement[features, None]
        return matches.astype(np.float32)

    def search_candidates(
        self, derivatives: Derivatives, seeds: list[FeatureSet], max_length: int
    ) -> list[FeatureSet]:
        """Extend the empty pattern and `seeds`, and then the best extensions."""
        values = self.bits.astype(np.float32)
        gains: dict[FeatureSet, float] = {}
        parents, visited = [(), *seeds], {(), *seeds}
        for _ in range(max_length):
            children = self._select_children(
                parents, self._compute_gains(values, derivatives, parents)
            )
            gains = children | gains
            by_gain = sorted(children, key=children.__getitem__, reverse=True)
            parents = [p for p in by_gain if len(p) < max_length and p not in visited][:_BEAM_WIDTH]
            visited.update(parents)
            if not parents:
                break
        return [pattern for pattern, gain in gains.items() if gain > _MIN_GAIN]

    def _compute_gains(
        self, values: Array, derivatives: Derivatives, parents: list[FeatureSet]
    ) -> Array:
        """Return the gain of extending each parent by each feature."""
        hessian, hessian_sum = derivatives.hessian, derivatives.hessian.sum()
        gradient = derivatives.gradient - hessian * derivatives.gradient.sum() / hessian_sum
        matches = self.match_patterns(parents)
        terms = np.vstack([matches * gradient, matches * hessian])
        sums = (values @ terms.T).T[:, self.matrix.bitmap_indexes]
        sums = np.where(self.matrix.is_complement, terms.sum(axis=1, keepdims=True) - sums, sums)
        gradients, hessians = np.split(sums, 2)
        # Adding 1 penalizes patterns with few samples.
        standard_errors = np.sqrt(np.maximum(hessians * (1 - hessians / hessian_sum), 0) + 1)
        penalties = compute_length_penalties([(*parent, 0) for parent in parents])[:, None]
        gains: Array = abs(gradients) / standard_errors / penalties
        # A feature ties with its complement. The one with a positive weight is easier to read.
        gains[gradients > 0] *= 1.001
        return gains

    def _select_children(self, parents: list[FeatureSet], gains: Array) -> dict[FeatureSet, float]:
        """Take at most one feature of a group, since the ranges of a column are correlated."""
        children = {}
        for parent, child_gains in zip(parents, gains, strict=True):
            child_gains[list(parent)] = -1
            for _ in range(_MAX_CHILD_COUNT if parent else _MAX_SINGLETON_COUNT):
                if child_gains[best := int(child_gains.argmax())] < 0:
                    break
                children[tuple(sorted((*parent, best)))] = float(child_gains[best])
                child_gains[self.matrix.group_ids == self.matrix.group_ids[best]] = -1
        return children


def compute_length_penalties(patterns: list[FeatureSet]) -> Array:
    """A longer pattern is selected from more candidates, so it needs more evidence."""
    return np.array([(1 + len(pattern)) / 2 for pattern in patterns])
