"""The surprise measures and the stratified test, written from their definitions on SciPy."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest
from scipy import stats

from tests.support import reference


class SurpriseReference:
    """`strata` has one value per basket."""

    def __init__(self, baskets, strata=None):
        self.baskets = list(map(set, baskets))
        self.items = sorted(set().union(*self.baskets))
        self._strata = strata
        self._sizes = Counter(strata or [None] * len(baskets))
        self._count_by_stratum = cache(self._count_by_stratum)

    def count_itemset(self, itemset):
        return self._count_by_stratum(tuple(sorted(itemset))).total()

    def test_split(self, left, right, alternative):
        """Return the expected count and the p-value of the itemset with these two sides."""
        count = self.count_itemset([*left, *right])
        left_counts, right_counts = map(self._count_by_stratum, (left, right))
        margins = [(left_counts[key], right_counts[key], n) for key, n in self._sizes.items()]
        expected = sum(Fraction(a * b, n) for a, b, n in margins)
        if not self._strata:
            [(a, b, n)] = margins
            assert alternative == "less"
            ways = sum(math.comb(a, i) * math.comb(n - a, b - i) for i in range(count + 1))
            return expected, ways / math.comb(n, b)
        variance = sum(
            a * b * (n - a) * (n - b) / (n * n * (n - 1)) for a, b, n in margins if n > 1
        )
        deviation = count - expected if alternative == "less" else expected - count
        if abs(deviation) >= 0.5:
            deviation -= math.copysign(0.5, deviation)
        return expected, stats.norm.cdf(float(deviation) / math.sqrt(variance)) if variance else 1

    def compute_measures(self, itemset):
        """Return `expected_count`, `surprise` and `p_value`."""
        if len(itemset) < 2:
            return None, None, None
        splits = [((item,), reference.remove_items(itemset, [item])) for item in itemset]
        expected_counts, p_values = zip(
            *(self.test_split(*split, "less") for split in splits), strict=True
        )
        expected = float(min(expected_counts))
        return (
            expected,
            math.log2((expected + 1) / (self.count_itemset(itemset) + 1)),
            max(p_values),
        )

    def find_surprises(self, significance=0.05, max_length=3, **constraints):
        """Map each listed itemset to its count, its measures and its adjusted p-value."""
        item_count, surprises = len(self.items), {}
        for length in range(2, (max_length or item_count) + 1):
            weight = 2 ** (length - 1) * math.comb(item_count, length)
            for itemset in combinations(self.items, length):
                if reference.satisfies_constraints(itemset, **constraints):
                    measures = self.compute_measures(itemset)
                    if (adjusted := min(1, measures[-1] * weight)) <= significance:
                        surprises[itemset] = self.count_itemset(itemset), *measures, adjusted
        return surprises

    def _count_by_stratum(self, itemset):
        strata = self._strata or [None] * len(self.baskets)
        pairs = zip(strata, self.baskets, strict=True)
        return Counter(stratum for stratum, basket in pairs if basket.issuperset(itemset))


def assert_same_values(actual, expected):
    """Compare two dicts of tuples of measures. A surprise near 0 needs an absolute tolerance."""
    assert actual.keys() == expected.keys()
    for key, values in expected.items():
        tolerances = [1e-14 if index == 2 else 0 for index in range(len(values))]
        assert list(actual[key]) == [
            None if value is None else pytest.approx(value, rel=1e-9, abs=tolerance)
            for value, tolerance in zip(values, tolerances, strict=True)
        ], key
