"""Reference implementations, written from the definitions with no optimization.

A function that implements a method of `Miner` has the name of that method.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import accumulate, combinations, compress
from statistics import median


def count_itemsets(baskets, max_length=None):
    """Return the support count of every itemset that occurs."""
    return Counter(
        subset
        for basket in map(set, baskets)
        for length in range(1, min(len(basket), max_length or len(basket)) + 1)
        for subset in combinations(sorted(basket), length)
    )


def frequent(baskets, min_count, max_length=None):
    return {
        itemset: count
        for itemset, count in count_itemsets(baskets, max_length).items()
        if count >= min_count
    }


def perfectly_rare(baskets, min_count, max_count, max_length=None):
    singleton_counts = count_itemsets(baskets, 1)
    return {
        itemset: count
        for itemset, count in frequent(baskets, min_count, max_length).items()
        if all(singleton_counts[(item,)] < max_count for item in itemset)
    }


def minimal_rare(baskets, min_count, include_zero=False, max_length=None):
    counts = count_itemsets(baskets, max_length)
    items = [item for (item,) in count_itemsets(baskets, 1)]
    # Without its last item, a minimal rare itemset is frequent or empty.
    prefixes = [(), *(itemset for itemset in counts if counts[itemset] >= min_count)]
    candidates = (
        (*prefix, item) for prefix in prefixes for item in items if not prefix or item > prefix[-1]
    )
    return {
        itemset: counts[itemset]
        for itemset in candidates
        if len(itemset) <= (max_length or math.inf)
        and (0 if include_zero else 1) <= counts[itemset] < min_count
        and all(counts[subset] >= min_count for subset in list_proper_subsets(itemset))
    }


def rare(baskets, max_count, min_count=1):
    return {
        itemset: count
        for itemset, count in frequent(baskets, min_count).items()
        if count < max_count
    }


def rare_item(baskets, min_count, max_count):
    counts = count_itemsets(baskets)
    return {
        itemset: count
        for itemset, count in frequent(baskets, min_count).items()
        if any(counts[(item,)] < max_count for item in itemset)
    }


def multiple_supports(baskets, min_count, beta=None, item_counts=None):
    counts = count_itemsets(baskets)

    def is_frequent(itemset, count):
        if item_counts:
            return count >= min(item_counts.get(item, min_count) for item in itemset)
        return count >= min_count and count / min(counts[(item,)] for item in itemset) >= beta

    return {itemset: count for itemset, count in counts.items() if is_frequent(itemset, count)}


def compute_bond(baskets, itemset, count):
    return count / sum(not set(itemset).isdisjoint(basket) for basket in baskets)


def compute_all_confidence(baskets, itemset, count):
    return count / max(sum(item in basket for basket in baskets) for item in itemset)


def correlated(baskets, min_bond=None, min_all_confidence=None, min_count=1, max_count=math.inf):
    compute_measure = compute_all_confidence if min_bond is None else compute_bond
    threshold = min_all_confidence if min_bond is None else min_bond
    return {
        itemset: count
        for itemset, count in rare(baskets, max_count, min_count).items()
        if len(itemset) > 1 and compute_measure(baskets, itemset, count) >= threshold
    }


def compute_p_value(joint_count, a_count, b_count, n):
    """Return the p-value of the one-sided Fisher test, as an exact fraction."""
    tail = sum(
        math.comb(b_count, k) * math.comb(n - b_count, a_count - k)
        for k in range(joint_count, min(a_count, b_count) + 1)
    )
    return Fraction(tail, math.comb(n, a_count))


def mine_significant_itemsets(baskets, max_count, max_chance):
    counts, n = count_itemsets(baskets), len(baskets)

    def is_significant(itemset):
        min_item_count = min(counts[(item,)] for item in itemset)
        return len(itemset) == 1 or all(
            compute_p_value(
                counts[itemset], counts[remove_items(itemset, [item])], min_item_count, n
            )
            < to_fraction(max_chance)
            for item in itemset
            if counts[(item,)] == min_item_count
        )

    return {
        itemset: count
        for itemset, count in perfectly_rare(baskets, 1, max_count).items()
        if all(map(is_significant, [itemset, *list_proper_subsets(itemset)]))
    }


def condense_itemsets(baskets, family, keep):
    counts = count_itemsets(baskets) + Counter({(): len(baskets)})

    def is_retained(itemset):
        superset_counts = [family[other] for other in family if set(other) > set(itemset)]
        subset_counts = [counts[subset] for subset in [(), *list_proper_subsets(itemset)]]
        return {
            None: True,
            "closed": family[itemset] not in superset_counts,
            "maximal": not superset_counts,
            "generators": family[itemset] not in subset_counts,
        }[keep]

    return {itemset: family[itemset] for itemset in filter(is_retained, family)}


def satisfies_constraints(
    items, min_length=1, max_length=None, containing=(), any_of=None, excluding=()
):
    return (
        min_length <= len(items) <= (max_length or math.inf)
        and set(containing) <= set(items)
        and not set(any_of or items).isdisjoint(items)
        and set(excluding).isdisjoint(items)
    )


def count_pattern(baskets, items=(), negated=()):
    return sum(set(items) <= set(basket) and set(negated).isdisjoint(basket) for basket in baskets)


def negation_basis(baskets, min_count):
    """Return the negated items, the kind and the count of each candidate itemset."""
    items, basis = sorted({item for basket in baskets for item in basket}), {}
    for itemset in [(), *list_proper_subsets(items), tuple(items)]:
        subsets = [(), *list_proper_subsets(itemset), itemset]
        if all(
            subset in basis and basis[subset][1] == "main"
            for subset in subsets
            if subset != itemset
        ):
            contingency_counts = {
                subset: count_pattern(baskets, remove_items(itemset, subset), subset)
                for subset in subsets
            }
            if max(contingency_counts.values()) < min_count:
                basis[itemset] = ((), "infrequent", None)
            elif 0 in contingency_counts.values():
                basis[itemset] = (
                    min(subset for subset in contingency_counts if not contingency_counts[subset]),
                    "zero",
                    None,
                )
            else:
                basis[itemset] = ((), "main", contingency_counts[()])
    return basis


def list_splits(itemsets):
    return [
        (remove_items(itemset, consequent), consequent)
        for itemset in itemsets
        for consequent in list_proper_subsets(itemset)
    ]


def list_imperfect_splits(baskets, max_count, min_count=1, max_chance=None):
    counts, n = count_itemsets(baskets), len(baskets)

    def is_significant(antecedent, consequent):
        p_value = compute_p_value(*_get_rule_counts(counts, antecedent, consequent), n)
        return max_chance is None or p_value < to_fraction(max_chance)

    return [
        (antecedent, consequent)
        for antecedent, consequent in _split_imperfect(
            frequent(baskets, min_count), counts, max_count
        )
        if all(
            is_significant(subset, consequent)
            for subset in [antecedent, *list_proper_subsets(antecedent)]
        )
    ]


def _split_imperfect(itemsets, counts, max_count):
    return [
        (antecedent, consequent)
        for antecedent, consequent in list_splits(itemsets)
        if len(consequent) == 1
        and counts[consequent] < max_count
        and any(counts[(item,)] >= max_count for item in antecedent)
    ]


def _get_rule_counts(counts, antecedent, consequent):
    return counts[tuple(sorted(antecedent + consequent))], counts[antecedent], counts[consequent]


def list_all_itemsets(baskets, min_count=1, max_count=math.inf):
    """Return every combination of the items whose count is in range, even if it never occurs."""
    singleton_counts = count_itemsets(baskets, 1)
    items = sorted(
        item for (item,) in singleton_counts if min_count <= singleton_counts[(item,)] < max_count
    )
    return [*list_proper_subsets(items), tuple(items)] if items else []


def list_imperfect_hypotheses(baskets, max_count, min_count=1):
    return _split_imperfect(
        list_all_itemsets(baskets, min_count), count_itemsets(baskets, 1), max_count
    )


def list_minimal_rare_splits(baskets, min_count):
    splits = []
    for itemset in minimal_rare(baskets, min_count):
        closure = set.intersection(*(set(b) for b in baskets if set(itemset) <= set(b)))
        splits.append((itemset, remove_items(sorted(closure), itemset)))
    return [split for split in splits if split[1]]


def rules(baskets, min_count, max_count=None, max_length=None, **options):
    counts = frequent(baskets, min_count, max_length)
    itemsets = [itemset for itemset in counts if counts[itemset] < (max_count or math.inf)]
    hypotheses = (
        list_splits(list_all_itemsets(baskets, min_count)) if options.get("significance") else ()
    )
    return filter_rules(
        baskets, list_splits(itemsets), hypotheses, max_length=max_length, **options
    )


def filter_rules(
    baskets,
    candidates,
    hypotheses=(),
    *,
    min_confidence=0.8,
    antecedent=None,
    max_antecedent=None,
    consequent=None,
    max_consequent=None,
    min_lift=0,
    min_improvement=None,
    significance=None,
    correction="holm",
    **constraints,
):
    """Map each (antecedent, consequent) that passes all filters to its other columns.

    `hypotheses` are all splits that the task could list before any joint count is known.
    """
    counts, n = count_itemsets(baskets, constraints.get("max_length")), len(baskets)
    counts[()] = n

    def is_allowed(lhs, rhs):
        return (
            satisfies_constraints(lhs + rhs, **constraints)
            and set(lhs) <= set(antecedent or lhs)
            and len(lhs) <= (max_antecedent or math.inf)
            and set(rhs) <= set(consequent or rhs)
            and len(rhs) <= (max_consequent or math.inf)
        )

    rows = {}
    for lhs, rhs in (rule for rule in candidates if is_allowed(*rule)):
        joint_count, lhs_count, rhs_count = _get_rule_counts(counts, lhs, rhs)
        if (
            joint_count / lhs_count < min_confidence
            or joint_count * n / (lhs_count * rhs_count) < min_lift
        ):
            continue
        row = (
            len(lhs + rhs),
            joint_count,
            joint_count / n,
            lhs_count,
            rhs_count,
            joint_count / lhs_count,
            joint_count * n / (lhs_count * rhs_count),
        )
        row += (
            (joint_count * n - lhs_count * rhs_count) / n**2,
            math.inf
            if joint_count == lhs_count
            else lhs_count * (n - rhs_count) / ((lhs_count - joint_count) * n),
        )
        if min_improvement is not None:
            best_subrule_confidence = max(
                Fraction(*_get_rule_counts(counts, subset, rhs)[:2])
                for subset in [(), *list_proper_subsets(lhs)]
            )
            row += (float(Fraction(joint_count, lhs_count) - best_subrule_confidence),)
            if row[-1] <= min_improvement:
                continue
        rows[lhs, rhs] = row
    if not significance:
        return rows
    p_values = {rule: compute_p_value(*_get_rule_counts(counts, *rule), n) for rule in rows}
    lengths = {rule: len(rule[0] + rule[1]) for rule in hypotheses if is_allowed(*rule)}
    adjusted = adjust_p_values(p_values, compute_weights(lengths, min_length=2), correction)
    return {
        rule: (*row, float(p_values[rule]), float(adjusted[rule]))
        for rule, row in rows.items()
        if adjusted[rule] <= to_fraction(significance)
    }


def compute_weights(lengths, min_length):
    """Return each hypothesis's weight. `min_length` gets half of alpha, the next a quarter."""
    hypothesis_counts = Counter(lengths.values())
    return {
        key: 2 ** (length - min_length + 1) * hypothesis_counts[length]
        for key, length in lengths.items()
    }


def adjust_p_values(p_values, weights, correction):
    """Apply a weighted `correction` over all `weights`. An untested hypothesis has p = 1."""
    if correction is None:
        return p_values
    assert p_values.keys() <= weights.keys()
    weighted = {key: p_values.get(key, 1) * weight for key, weight in weights.items()}
    ranked = sorted(weighted, key=weighted.get)
    alpha_fractions = [*accumulate(Fraction(1, weights[key]) for key in reversed(ranked))][::-1]
    if correction == "bonferroni":
        adjusted = [weighted[key] for key in ranked]
    elif correction == "holm":
        steps = (
            weighted[key] * alpha_fraction
            for key, alpha_fraction in zip(ranked, alpha_fractions, strict=True)
        )
        adjusted = accumulate(steps, max)
    else:
        # An untested hypothesis is never listed, so it does not count towards a rank.
        ranked = [key for key in ranked if key in p_values]
        steps = [weighted[key] * alpha_fractions[0] / rank for rank, key in enumerate(ranked, 1)]
        adjusted = [*accumulate(reversed(steps), min)][::-1]
    return {key: min(value, 1) for key, value in zip(ranked, adjusted, strict=True)}


def to_fraction(decimal):
    return Fraction(str(decimal))


def remove_items(itemset, removed):
    return tuple(item for item in itemset if item not in removed)


def list_proper_subsets(itemset):
    return (subset for length in range(1, len(itemset)) for subset in combinations(itemset, length))


def compute_growth_rate(target_count, background_count, target_size, background_size):
    return (
        target_count * background_size / (background_count * target_size)
        if background_count
        else math.inf
    )


def emerging(baskets, is_target, min_count, min_growth, keep=None, max_length=None):
    """Return each emerging pattern's counts in the target class and in the background class."""
    target_baskets = list(compress(baskets, is_target))
    counts = count_itemsets(baskets, max_length)
    class_sizes = len(target_baskets), len(baskets) - len(target_baskets)
    patterns = {
        itemset: (count, counts[itemset] - count)
        for itemset, count in frequent(target_baskets, min_count, max_length).items()
        if compute_growth_rate(count, counts[itemset] - count, *class_sizes) >= min_growth
    }
    if keep == "minimal":
        retained = [
            itemset
            for itemset in patterns
            if patterns.keys().isdisjoint(list_proper_subsets(itemset))
        ]
    else:
        retained = condense_itemsets(
            baskets, {itemset: counts[itemset] for itemset in patterns}, keep
        )
    return {itemset: patterns[itemset] for itemset in retained}


def compute_caep_scores(baskets, is_target, min_count, min_growth, max_length):
    """Return each basket's score for the target class, divided by the median within that class."""
    class_sizes = sum(is_target), len(baskets) - sum(is_target)
    patterns = emerging(baskets, is_target, min_count, min_growth, "minimal", max_length)
    weights = {
        itemset: counts[0] / class_sizes[0] / (1 + 1 / compute_growth_rate(*counts, *class_sizes))
        for itemset, counts in patterns.items()
    }
    scores = [
        sum(weight for itemset, weight in weights.items() if set(itemset) <= set(basket))
        for basket in baskets
    ]
    median_score = median(compress(scores, is_target))
    return [score / median_score for score in scores]


def outliers(baskets, min_count):
    """Return each basket's score and the minimal rare itemsets that it contains."""
    counts = minimal_rare(baskets, min_count)
    matches = [{itemset for itemset in counts if set(itemset) <= set(basket)} for basket in baskets]
    return [
        (sum(1 / (counts[itemset] * len(itemset)) for itemset in itemsets), itemsets)
        for itemsets in matches
    ]
