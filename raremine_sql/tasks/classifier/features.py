"""The training data as a bit matrix of binary features by samples."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from raremine_sql.backends import render
from raremine_sql.search import TransactionDatabase
from raremine_sql.sources import Transactions
from raremine_sql.tasks.scoring.conditions import Condition, build_condition

Array = np.ndarray[Any, Any]
# A pattern, as sorted indexes into `TrainingMatrix.features`.
FeatureSet = tuple[int, ...]

# A larger class is subsampled to about this size.
MAX_SAMPLES_PER_CLASS = 250_000
# Bins do not count toward this limit.
MAX_ITEM_COUNT = 2_000


@dataclass(frozen=True)
class BinaryFeature:
    condition: Condition
    is_negated: bool = False


@dataclass(frozen=True)
class TrainingMatrix:
    features: list[BinaryFeature]
    # Rows of packed bits, with one bit per sample. A feature shares one with its complement.
    bitmaps: Array
    # Per feature: the index of its bitmap, and 1 if it is the complement of that, else 0.
    bitmap_indexes: Array
    is_complement: Array
    # Per sample: the index of its class, and the number of transactions that it represents.
    class_indexes: Array
    weights: Array

    @classmethod
    def from_database(cls, database: TransactionDatabase, transactions: Transactions) -> Self:
        backend, classes = database.backend, transactions.classes
        assert classes
        binned = [encoding for encoding in transactions.encodings if encoding.edges is not None]
        bin_items = [f"{e.name}={interval}" for e in binned for interval in e.intervals]
        query = render(
            "tasks/classifier/features/sample_transactions",
            members=classes.members,
            max_samples_per_class=MAX_SAMPLES_PER_CLASS,
        )
        samples = backend.materialize_query("samples", query, parameters=[list(classes.sizes)])
        query = render(
            "tasks/classifier/features/select_items",
            occurrences=database.occurrences,
            item_counts=database.item_counts,
            transaction_count=database.n,
            samples=samples,
            max_item_count=MAX_ITEM_COUNT,
        )
        items = backend.materialize_query("feature_items", query, parameters=[bin_items])
        unbinned_items = backend.execute_template(
            "tasks/classifier/features/queries:select_unbinned_items", items=items
        )
        if samples.row_count < database.n:
            database.run_log.log_notice(
                f"Fitted the weights on {samples.row_count:,} of {database.n:,} transactions, "
                "sampled uniformly from the largest classes. The counts and the threshold use all."
            )
        if len(unbinned_items) == MAX_ITEM_COUNT:
            database.run_log.log_notice(
                f"Limited the features to the {MAX_ITEM_COUNT:,} items that differ most by class."
            )

        query = render(
            "tasks/classifier/features/build_bitmaps",
            occurrences=database.occurrences,
            samples=samples,
            items=items,
        )
        words = backend.fetch_arrays(query)
        bits = np.zeros((len(bin_items) + len(unbinned_items), -(-samples.row_count // 64)), "<u8")
        bits[words["bitmap_index"], words["word_index"]] = words["bits"]
        item_bitmaps = iter(bits.view(np.uint8))
        candidates: list[tuple[BinaryFeature, Array]] = []
        for encoding in binned:
            cumulative = np.bitwise_or.accumulate([next(item_bitmaps) for _ in encoding.intervals])
            not_null = cumulative[-1]
            for edge, bitmap in zip(encoding.edges or [], cumulative, strict=False):
                below = BinaryFeature(Condition.from_range(encoding, -math.inf, edge))
                above = BinaryFeature(Condition.from_range(encoding, edge, math.inf))
                candidates += [(below, bitmap), (above, not_null & ~bitmap)]
            full_range = Condition.from_range(encoding, -math.inf, math.inf)
            candidates += _pair_with_negation(full_range, not_null)
        for (item,), bitmap in zip(unbinned_items, item_bitmaps, strict=True):
            candidates += _pair_with_negation(build_condition(item, transactions), bitmap)
        columns = backend.fetch_arrays(
            render("tasks/classifier/features/queries:select_sample_classes", samples=samples)
        )
        return cls.from_features(candidates, columns["class_index"], columns["weight"])

    @classmethod
    def from_features(
        cls, candidates: list[tuple[BinaryFeature, Array]], class_indexes: Array, weights: Array
    ) -> Self:
        """Omit constant features, and duplicates within a column, preferring positive features."""
        mask = np.packbits(np.arange(-(-len(weights) // 64) * 64) < len(weights), bitorder="little")
        indexes_by_bitmap: dict[bytes, int] = {}
        features: dict[tuple[str, int, int], BinaryFeature] = {}
        for feature, bits in sorted(candidates, key=lambda candidate: candidate[0].is_negated):
            # A stored bitmap has a 0 for the first sample.
            is_complement = int(bits[0] & 1)
            if (bitmap := (~bits if is_complement else bits) & mask).any():
                index = indexes_by_bitmap.setdefault(bitmap.tobytes(), len(indexes_by_bitmap))
                features.setdefault((feature.condition.field.column, index, is_complement), feature)
        return cls(
            list(features.values()),
            np.frombuffer(b"".join(indexes_by_bitmap), np.uint8).reshape(-1, len(mask)),
            np.array([index for _, index, _ in features], int),
            np.array([is_complement for *_, is_complement in features], np.uint8),
            class_indexes,
            weights,
        )

    @cached_property
    def group_ids(self) -> Array:
        """An id per feature, which the ranges of a column share."""
        keys = [feature.condition.group_key for feature in self.features]
        group_ids = {key: index for index, key in enumerate(dict.fromkeys(keys))}
        return np.array([group_ids[key] for key in keys])

    def match_pattern(self, pattern: FeatureSet) -> Array:
        """Return 1 for each sample that has all features of `pattern`, else 0."""
        bitmaps = self.bitmaps[self.bitmap_indexes[list(pattern)]]
        bitmap = np.bitwise_and.reduce(bitmaps ^ 255 * self.is_complement[list(pattern), None])
        return np.unpackbits(bitmap, count=len(self.weights), bitorder="little")

    def unpack_samples(self, indexes: Array) -> Array:
        """Return a 0/1 matrix with one row per bitmap and one column per sample in `indexes`."""
        bits: Array = self.bitmaps.take(indexes >> 3, axis=1) >> (indexes & 7).astype(np.uint8) & 1
        return bits


def _pair_with_negation(condition: Condition, bitmap: Array) -> list[tuple[BinaryFeature, Array]]:
    negation = BinaryFeature(condition, is_negated=True)
    return [(BinaryFeature(condition), bitmap), (negation, ~bitmap)]
