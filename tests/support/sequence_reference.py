"""Sequential patterns by their definitions. A sequence is a list of steps, each a pair of its order
value and its set of items. A gap is a number of steps or a timedelta.
"""

from datetime import timedelta
from itertools import product


def contains_pattern(sequence, pattern, max_gap=None):
    def is_within_gap(start, end):
        if isinstance(max_gap, timedelta):
            return sequence[end][0] - sequence[start][0] <= max_gap
        return max_gap is None or end - start <= max_gap

    ends = None
    for item in pattern:
        ends = [
            index
            for index, (_, items) in enumerate(sequence)
            if item in items
            and (ends is None or any(end < index and is_within_gap(end, index) for end in ends))
        ]
    return bool(ends)


def count_patterns(sequences, max_length, max_gap=None):
    """Return the count of every list of up to `max_length` items."""
    items = sorted({item for sequence in sequences for _, step in sequence for item in step})
    return {
        pattern: sum(contains_pattern(sequence, pattern, max_gap) for sequence in sequences)
        for length in range(1, max_length + 1)
        for pattern in product(items, repeat=length)
    }


def select_frequent(counts, min_count):
    return {pattern: count for pattern, count in counts.items() if count >= min_count}


def select_minimal_rare(counts, min_count, max_gap=None, include_zero=False):
    def list_subsets(pattern):
        indexes = range(len(pattern)) if max_gap is None else (0, len(pattern) - 1)
        return filter(None, (pattern[:index] + pattern[index + 1 :] for index in indexes))

    return {
        pattern: count
        for pattern, count in counts.items()
        if count < min_count
        and (count or include_zero)
        and all(counts[subset] >= min_count for subset in list_subsets(pattern))
    }


def select_rules(counts, min_count, max_count, min_confidence):
    """Return the count of each rule, of its antecedent and of its consequent."""
    return {
        (pattern[:-1], pattern[-1:]): (count, counts[pattern[:-1]], counts[pattern[-1:]])
        for pattern, count in counts.items()
        if len(pattern) > 1
        and min_count <= count < max_count
        and count / counts[pattern[:-1]] >= min_confidence
    }
