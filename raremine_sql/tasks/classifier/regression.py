"""A logistic regression on a few patterns, which are generated while it is fitted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from raremine_sql.tasks.classifier.candidates import Batch, compute_length_penalties
from raremine_sql.tasks.classifier.derivatives import Derivatives
from raremine_sql.tasks.classifier.features import Array, FeatureSet, TrainingMatrix
from raremine_sql.tasks.classifier.selection import QuadraticLoss

# Forward selection exceeds the size by this factor, so that backward selection can undo steps.
_OVERSELECTION_FACTOR = 1.6


@dataclass(frozen=True)
class Regression:
    """The target's log-odds are `intercept` plus the `weights` of the matching `patterns`."""

    intercept: float
    patterns: list[FeatureSet] = field(default_factory=list)
    weights: Array = field(default_factory=lambda: np.zeros(0))

    def compute_margins(self, matrix: TrainingMatrix) -> Array:
        margins = np.full(len(matrix.weights), self.intercept, np.float32)
        for pattern, weight in zip(self.patterns, self.weights, strict=True):
            margins += matrix.match_pattern(pattern) * np.float32(weight)
        return margins


@dataclass(frozen=True)
class _WeightedSamples:
    """Samples, with a row of `matches` for each pattern of `model`."""

    labels: Array
    weights: Array
    model: Regression
    matches: Array

    def approximate_loss(self) -> QuadraticLoss:
        model = self.model
        margins = model.intercept + model.weights.astype(np.float32) @ self.matches
        derivatives = Derivatives.from_margins(margins, self.labels, self.weights)
        return QuadraticLoss.from_matches(self.matches, derivatives, model.weights, model.intercept)

    def retain_patterns(self, loss: QuadraticLoss, indexes: list[int]) -> Self:
        """Take one Newton step, on only the patterns at `indexes`."""
        weights, intercept = loss.solve_weights(indexes)
        model = Regression(intercept, [self.model.patterns[index] for index in indexes], weights)
        return type(self)(self.labels, self.weights, model, self.matches[indexes])

    def refit_weights(self) -> Self:
        return self.retain_patterns(self.approximate_loss(), list(range(len(self.matches))))


@dataclass(frozen=True, kw_only=True)
class SearchParameters:
    batch_size: int
    # The beam search also starts from this many of the model's patterns and their subsets.
    seed_count: int
    # Twice the log-likelihood that a pattern of one item must gain is `base_cost`, plus
    # `support_cost` times its support in the target. That term keeps explanations short.
    base_cost: float
    support_cost: float


@dataclass(frozen=True)
class RegressionTrainer:
    matrix: TrainingMatrix
    # Per sample: the probability that it belongs to the target, and its weight.
    labels: Array
    weights: Array
    max_length: int
    parameters: SearchParameters
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def fit_models(
        self, sizes: Iterable[int], candidates: Sequence[FeatureSet] = ()
    ) -> Iterator[Regression]:
        """Yield a model of at most each of `sizes`. Each improves on the previous one, by selecting
        from its patterns, from `candidates` and from those of a beam search.
        """
        target_weight = self.weights @ self.labels
        odds = (target_weight + 0.5) / (self.weights.sum() - target_weight + 0.5)
        model = Regression(float(np.log(odds)))
        uniforms = self.rng.random(len(self.weights), np.float32)
        for size in sizes:
            if self.matrix.features:
                samples = self._add_candidates(model, candidates, uniforms)
                loss, costs = samples.approximate_loss(), self._compute_costs(samples)
                indexes = loss.select_forward(costs, int(_OVERSELECTION_FACTOR * size) + 1)
                samples = samples.retain_patterns(loss, indexes)
                loss, costs = samples.approximate_loss(), self._compute_costs(samples)
                samples = samples.retain_patterns(loss, loss.select_backward(costs, size))
                model = samples.refit_weights().model
            yield model

    def limit_matches(
        self, model: Regression, max_match_count: int, flagged_weight: float
    ) -> Regression:
        """Remove patterns until the median flagged sample has at most `max_match_count`. Those are
        the samples with the highest margins, up to `flagged_weight`.
        """
        matches = np.array([*map(self.matrix.match_pattern, model.patterns)], np.float32)
        matches = matches.reshape(len(model.patterns), len(self.labels))
        samples = _WeightedSamples(self.labels, self.weights, model, matches)
        while True:
            order = np.argsort(-(samples.model.weights.astype(np.float32) @ samples.matches))
            count = np.searchsorted(self.weights[order].cumsum(), flagged_weight) + 1
            flagged_matches = samples.matches[:, order[:count]]
            if np.median(flagged_matches.sum(axis=0)) <= max_match_count:
                return samples.model
            loss, costs = samples.approximate_loss(), flagged_matches.mean(axis=1)
            # A pattern costs its support among them, scaled so that only the size removes one.
            indexes = loss.select_backward(1e-9 * (costs + 1e-9), len(costs) - 1)
            samples = samples.retain_patterns(loss, indexes).refit_weights()

    def _add_candidates(
        self, model: Regression, candidates: Sequence[FeatureSet], uniforms: Array
    ) -> _WeightedSamples:
        """Return a batch of samples, and `model` with further patterns of weight 0."""
        margins = model.compute_margins(self.matrix)
        derivatives = Derivatives.from_margins(margins, self.labels, self.weights)
        indexes, weights = derivatives.sample_batch(
            self.weights, uniforms, self.parameters.batch_size
        )
        batch = Batch(self.matrix, self.matrix.unpack_samples(indexes))
        labels, seeds = self.labels[indexes], self._select_seeds(model)
        derivatives = Derivatives.from_margins(margins[indexes], labels, weights)
        extensions = batch.search_candidates(derivatives, seeds, self.max_length)
        patterns = list(dict.fromkeys([*model.patterns, *candidates, *extensions, *seeds]))
        pattern_weights = np.pad(model.weights, (0, len(patterns) - len(model.patterns)))
        model = Regression(model.intercept, patterns, pattern_weights)
        return _WeightedSamples(labels, weights, model, batch.match_patterns(patterns))

    def _select_seeds(self, model: Regression) -> list[FeatureSet]:
        """Extending a pattern refines it, and extending a subset replaces one of its features."""
        subsets = {p[:i] + p[i + 1 :] for p in model.patterns for i in range(len(p) + 1)}
        seeds = sorted(subset for subset in subsets if 0 < len(subset) < self.max_length)
        return [
            seeds[index] for index in self.rng.permutation(len(seeds))[: self.parameters.seed_count]
        ]

    def _compute_costs(self, samples: _WeightedSamples) -> Array:
        target_weights = samples.labels * samples.weights
        supports = samples.matches @ target_weights / max(target_weights.sum(), 1)
        item_costs = self.parameters.base_cost + self.parameters.support_cost * supports
        costs: Array = item_costs * compute_length_penalties(samples.model.patterns)
        return costs
