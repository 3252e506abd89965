"""The weights of an outlier model without a minimum, from their definition in docs/classes.md."""

import math
from collections import Counter
from itertools import combinations, product
from statistics import fmean, pvariance


def compute_deficit(count, expected_count):
    return max(math.log((expected_count / 8 + 1) / (count + 1)), 0)


def weigh_patterns(rows):
    """Map each pattern to its weight. A row maps every attribute to its value, and a pattern is a
    frozenset of (attribute, value).
    """
    n, attributes = len(rows), list(rows[0])
    counts = {a: Counter(row[a] for row in rows) for a in attributes}
    modes = {a: max(counts[a].values()) for a in attributes}

    def compute_bias(attribute, value):
        return 2 - (counts[attribute][value] / modes[attribute]) ** 2 - modes[attribute] / n

    def compute_coupling(attribute, value):
        rarities = [
            sum(
                compute_bias(a, row[a]) / (counts[a][row[a]] / n + 0.001)
                for a in attributes
                if a != attribute
            )
            for row in rows
            if row[attribute] == value
        ]
        return compute_bias(attribute, value) * (1 + fmean(rarities))

    raw_weights = {}
    for a in attributes:
        couplings = {value: compute_coupling(a, value) for value in counts[a]}
        relevance = sum(couplings.values()) * min(12 / len(couplings), 1)
        raw_weights[a] = {value: coupling * relevance for value, coupling in couplings.items()}
    variances = (pvariance([raw_weights[a][row[a]] for row in rows]) for a in attributes)
    deviation = math.sqrt(sum(variances))
    weights = {
        frozenset([(a, value)]): (weight - min(raw_weights[a].values())) / deviation
        + compute_deficit(counts[a][value], modes[a]) / 4
        for a in attributes
        for value, weight in raw_weights[a].items()
    }
    for a, b in combinations(attributes, 2):
        for x, y in product(counts[a], counts[b]):
            count = sum(row[a] == x and row[b] == y for row in rows)
            if x is not None and y is not None:
                expected_count = counts[a][x] * counts[b][y] / n
                weights[frozenset([(a, x), (b, y)])] = compute_deficit(count, expected_count)
    return weights


def compute_scores(rows):
    weights = weigh_patterns(rows)
    return [
        sum(weight for pattern, weight in weights.items() if pattern <= row.items()) for row in rows
    ]
