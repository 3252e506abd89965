"""Seeded random test cases: baskets, with thresholds and options that suit them."""

import random
from functools import partial

import pytest

from raremine_sql import Miner
from tests.support import reference
from tests.support.helpers import (
    NEGATION_OFFSET,
    add_complements,
    fetch_rules,
    generate_edge_case_baskets,
    limit_root_width,
)

KEEPS = [None, "closed", "maximal", "generators"]
# The quick tests check each family uncondensed, and the integration tests each `keep`.
KEEP_PARAMETERS = [
    pytest.param(keep, marks=[pytest.mark.integration] if keep else []) for keep in KEEPS
]
CONSTRAINTS = ["min_length", "max_length", "containing", "any_of", "excluding"]
FAMILIES = [
    *("frequent", "minimal_rare", "perfectly_rare", "significant", "rare", "rare_item"),
    *("beta", "item_counts", "bond", "all_confidence"),
]


def generate_grouped_baskets(rng):
    """Return baskets of overlapping item groups, with rare, frequent and correlated items."""
    groups = [(rng.sample(range(8), rng.randint(1, 4)), p) for p in (0.6, 0.45, 0.3, 0.15, 0.1)]
    baskets = []
    for _ in range(rng.choice([12, 40, 150])):
        selected_groups = [group for group, probability in groups if rng.random() < probability]
        baskets.append([item for group in selected_groups for item in group if rng.random() < 0.95])
    if rng.random() < 0.4:
        equivalent_item = rng.randrange(8)
        baskets = [[*basket, 9] if equivalent_item in basket else basket for basket in baskets]
    if rng.random() < 0.3:
        baskets = [[*basket, -1] for basket in baskets]
    return [*baskets, [rng.randrange(8), rng.randrange(8), 8]]


def generate_avoiding_baskets(rng):
    """Return baskets in which some itemsets are suppressed, and a stratum for each basket.

    The strata have their own item probabilities, and one of them may be tiny.
    """
    item_count = rng.randint(3, 7)
    levels = [0.02, 0.15, 0.3, 0.5, 0.5, 0.6, 0.8, 0.97, 1]
    avoided = [
        (rng.sample(range(item_count), min(length, item_count)), rng.choice([0.6, 0.9, 1]))
        for length in rng.choices([2, 3, 3, 4], k=rng.randint(1, 3))
    ]
    baskets, strata, probabilities = [], [], rng.choices(levels, k=item_count)
    for stratum, size in [(1, rng.choice([60, 400])), (None, 80), (3, rng.choice([1, 2, 9]))]:
        probabilities[rng.randrange(item_count)] = rng.choice(levels)
        for _ in range(size):
            basket = {item for item, p in enumerate(probabilities) if rng.random() < p}
            for itemset, probability in avoided:
                if basket.issuperset(itemset) and rng.random() < probability:
                    basket.remove(rng.choice(itemset))
            baskets.append(sorted(basket))
            strata.append(stratum)
    return baskets, strata


class RandomCase:
    def __init__(self, con, *seed):
        self.rng = rng = random.Random(repr(seed))
        self.baskets = generate_grouped_baskets(rng)
        self.miner = Miner(con, self.baskets)
        singleton_counts = reference.count_itemsets(self.baskets, 1)
        self.items = [item for (item,) in singleton_counts]
        self.min_count = rng.randint(1, len(self.baskets) // 12 + 1)
        self.max_count = self.min_count + rng.choice(sorted(singleton_counts.values())[1:])

    def sample_items(self, max_item_count):
        return self.rng.sample(self.items, self.rng.randint(1, max_item_count))

    def generate_constraints(self, names):
        values = {
            "min_length": self.rng.randint(2, 3),
            "max_length": self.rng.randint(2, 3) + (len(names) > 1),
            "containing": self.sample_items(2),
            "any_of": self.sample_items(3),
        }
        required_items = values["containing"] + values["any_of"][:1]
        values["excluding"] = [item for item in self.items if item not in required_items][-1:]
        return {name: values[name] for name in names}

    def generate_constraint_sets(self):
        """Yield no constraint, each constraint alone, and one combination."""
        combination = self.rng.sample(CONSTRAINTS, self.rng.randint(2, 4))
        return map(self.generate_constraints, [[], *([name] for name in CONSTRAINTS), combination])

    def choose_constraints(self):
        return self.rng.choice(list(self.generate_constraint_sets()))

    def generate_rule_options(self):
        choose = self.rng.choice
        options = {"min_confidence": choose([0, 0.3, 0.5, 0.8, 1])}
        for name, values in {
            "consequent": [self.sample_items(3)],
            "max_consequent": [1, 1, 2],
            "min_lift": [1, 1.5],
            "min_improvement": [-1, 0, 0, 0.1],
            "significance": [0.05, 0.5, 1],
        }.items():
            if self.rng.random() < 0.35:
                options[name] = choose(values)
        for name, values in {
            "antecedent": [self.sample_items(4)],
            "max_antecedent": [1, 2],
        }.items():
            if self.rng.random() < 0.25:
                options[name] = choose(values)
        if "significance" in options:
            options["correction"] = choose(["holm", "bonferroni", "bh", None])
        return options

    def generate_family(self, name):
        """Return the family's `Miner` method with thresholds bound, and its expected itemsets."""
        choose, min_count, max_count = self.rng.choice, self.min_count, self.max_count
        bounds = {"min_count": min_count, "max_count": max_count}
        fraction = choose([0.1, 0.25, 0.5, 2 / 3])
        item_counts = {item: choose([1, min_count + 1, max_count]) for item in self.sample_items(3)}
        task, options = {
            "frequent": ("frequent", {"min_count": min_count}),
            "minimal_rare": (
                "minimal_rare",
                {"min_count": 3 * min_count, "include_zero": choose([0, 1])},
            ),
            "perfectly_rare": ("perfectly_rare", bounds),
            "significant": (
                "perfectly_rare",
                {"max_count": max_count, "max_chance": choose([0.01, 0.25])},
            ),
            "rare": ("rare", choose([bounds, {"max_count": max_count}])),
            "rare_item": ("rare_item", bounds),
            "beta": ("multiple_supports", {"min_count": min_count, "beta": fraction}),
            "item_counts": (
                "multiple_supports",
                {"min_count": 3 * min_count, "item_counts": item_counts},
            ),
            "bond": ("correlated", {"min_bond": fraction, **choose([{}, bounds])}),
            "all_confidence": (
                "correlated",
                {"min_all_confidence": fraction, **choose([{}, bounds])},
            ),
        }[name]
        oracle = getattr(reference, "mine_significant_itemsets" if name == "significant" else task)
        return partial(getattr(self.miner, task), **options), oracle(self.baskets, **options)


class NegatedRandomCase(RandomCase):
    """`baskets` and `items` include the negated items, and the source of `miner` does not."""

    def __init__(self, con, monkeypatch, *seed):
        self.rng = rng = random.Random(repr(seed))
        baskets = [
            [item for item in basket if item not in (4, 5)]
            for basket in generate_edge_case_baskets(rng)
        ]
        baskets += [[0, 1], [1, 2, 3], []]
        items = sorted({item for basket in baskets for item in basket})
        negate = rng.choice([True, rng.sample(items, 3)])
        self.negatable_items = items if negate is True else negate
        self.negation_options = {"negate": negate, "max_negated": rng.choice([None, 1, 2, 3])}
        self.miner = Miner(con, baskets)
        self.baskets = add_complements(baskets, self.negatable_items)
        self.items = sorted({item for basket in self.baskets for item in basket})
        self.min_count = rng.randint(1, len(baskets) // 5 + 1)
        self.max_count = self.min_count + rng.randint(2, len(baskets))
        limit_root_width(monkeypatch, rng.choice([0, 2, 4, 63]))

    def filter_itemsets(self, family):
        """Remove the itemsets that exceed max_negated, or contain an item and its negation."""
        max_negated = self.negation_options["max_negated"] or len(self.items)
        return {
            items: count
            for items, count in family.items()
            if sum(map(is_negated, items)) <= max_negated
            and {item + NEGATION_OFFSET for item in items}.isdisjoint(items)
        }

    def list_zero_support_singletons(self):
        """List the negations of the items that every basket contains."""
        return [
            (item + NEGATION_OFFSET,)
            for item in self.negatable_items
            if item + NEGATION_OFFSET not in self.items
        ]


def is_negated(item):
    return item > NEGATION_OFFSET / 2


def decode_negated_items(options):
    """Replace each encoded negated item in `options` by its name, such as "not 3"."""
    return {
        option: [f"not {item - NEGATION_OFFSET}" if is_negated(item) else item for item in value]
        if isinstance(value, list)
        else value
        for option, value in options.items()
    }


def merge_options(constraints, options):
    """Merge the two, without an `excluding` that would leave a side empty, which is an error."""
    for side in ("antecedent", "consequent"):
        if set(options.get(side, [None])) <= set(constraints.get("excluding", [])):
            del constraints["excluding"]
    return constraints | options


def filter_by_constraints(family, constraints):
    return {
        items: count
        for items, count in family.items()
        if reference.satisfies_constraints(items, **constraints)
    }


def assert_same_rules(result, expected):
    """Compare p-values approximately, and all other columns exactly."""
    actual, columns = fetch_rules(result), result.relation.columns
    assert actual.keys() == expected.keys()
    p_value_index = len(columns) - columns.index("length") - 2 * ("p_value" in columns)
    assert {rule: row[:p_value_index] for rule, row in actual.items()} == {
        rule: row[:p_value_index] for rule, row in expected.items()
    }
    actual_p_values, expected_p_values = (
        [value for rule in expected for value in rows[rule][p_value_index:]]
        for rows in (actual, expected)
    )
    assert actual_p_values == pytest.approx(expected_p_values, rel=1e-10, abs=0)
