"""Seeded random calls of each task, to compare a run with the plain runs that define it."""

import json

import pytest

from tests.support.random_cases import generate_avoiding_baskets, generate_grouped_baskets

ITEMSET_CALLS = [
    *("frequent", "minimal_rare", "perfectly_rare", "significant", "rare", "rare_item"),
    *("beta", "item_counts", "bond", "all_confidence", "negation", "top_k"),
]
RULE_CALLS = [
    *("rules", "negated_rules", "top_k_rules"),
    *("sporadic_rules", "imperfect_rules", "minimal_rare_rules"),
]
CALLS = [*ITEMSET_CALLS, *RULE_CALLS, "find_surprises"]
# Every list from generate_baskets contains these items.
COMMON_ITEMS = [0, 1, 2]


def generate_baskets(rng, call_name):
    if call_name == "find_surprises":
        baskets, _ = generate_avoiding_baskets(rng)
    else:
        baskets = generate_grouped_baskets(rng)
    if call_name in ("negation", "negated_rules", "top_k_rules"):
        baskets = [[item for item in basket if item < 5] for basket in baskets]
    return [COMMON_ITEMS, *baskets]


def generate_call(rng, name):
    """Return a task and its options. The table must have a column `stratum`."""
    choose = rng.choice
    minimum = choose([{"min_count": rng.randint(1, 6)}, {"min_support": choose([0.05, 0.1, 0.28])}])
    maximum = {"max_count": rng.randint(8, 40)}
    if "min_support" in minimum:
        maximum = {"max_support": choose([0.4, 0.5, 0.75])}
    bounds, fraction = minimum | maximum, choose([0.1, 0.25, 0.5])
    negation = {"negate": choose([True, [0, 2]]), "max_negated": choose([None, 1, 2])}
    chance = choose([minimum, {"max_chance": 0.25}])
    task, options = {
        "frequent": ("frequent", minimum),
        "minimal_rare": ("minimal_rare", minimum | {"include_zero": choose([False, True])}),
        "perfectly_rare": ("perfectly_rare", bounds),
        "significant": ("perfectly_rare", maximum | {"max_chance": choose([0.01, 0.25])}),
        "rare": ("rare", choose([bounds, maximum])),
        "rare_item": ("rare_item", bounds),
        "beta": ("multiple_supports", minimum | {"beta": fraction}),
        "item_counts": ("multiple_supports", minimum | {"item_counts": {0: 1, 2: 9}}),
        "bond": ("correlated", {"min_bond": fraction, **choose([{}, bounds])}),
        "all_confidence": ("correlated", {"min_all_confidence": fraction, **choose([{}, bounds])}),
        "negation": (choose(["frequent", "minimal_rare"]), minimum | negation),
        "top_k": choose([("frequent", {"top_k": 7}), ("rare", maximum | {"top_k": 7})]),
        "rules": ("rules", choose([minimum, bounds])),
        "negated_rules": ("rules", minimum | negation),
        "top_k_rules": ("rules", {"top_k": 5, **choose([{}, maximum])}),
        "sporadic_rules": ("sporadic_rules", maximum | chance),
        "imperfect_rules": ("sporadic_rules", maximum | chance | {"imperfect": True}),
        "minimal_rare_rules": ("minimal_rare_rules", minimum),
        "find_surprises": ("find_surprises", {"significance": choose([0.05, 0.9])}),
    }[name]
    choices = {
        "min_length": [2],
        "max_length": [3, 4],
        "containing": [[0], [0, 1]],
        "any_of": [[0, 1]],
        "excluding": [[2]],
        "top_k": [3, 20],
    }
    if name in ITEMSET_CALLS:
        choices |= {"keep": ["closed", "maximal", "generators"], "measures": ["all"]}
    elif name in RULE_CALLS:
        options["min_confidence"] = choose([0, 0.5, 0.8])
        choices |= {
            "consequent": [[0, 1]],
            "antecedent": [[1, 2]],
            "max_consequent": [1],
            "min_lift": [1.2],
            "min_improvement": [-1, 0],
            "significance": [0.5, 0.9],
            "measures": ["all"],
        }
    for option, values in choices.items():
        if rng.random() < (0.5 if option == "keep" else 0.2):
            options.setdefault(option, choose(values))
    if "significance" in options and name in RULE_CALLS:
        options["correction"] = choose(["holm", "bonferroni", "bh", None])
    has_test = "significance" in options or "measures" in options
    if has_test and rng.random() < 0.4 and not (name in RULE_CALLS and "top_k" in options):
        options["stratify"] = "stratum"
    return task, options


def create_basket_table(con, name, baskets, **columns):
    """Create a table with the column `basket`, and an integer column for each of `columns`."""
    selected = "".join(
        f", unnest(${index}::JSON::BIGINT[]) AS {column}" for index, column in enumerate(columns, 2)
    )
    con.execute(
        f"CREATE OR REPLACE TABLE {name} AS "
        f"SELECT unnest($1::JSON::INTEGER[][]) AS basket{selected}",
        list(map(json.dumps, [baskets, *columns.values()])),
    )


def assert_same_rows(actual, expected, description=""):
    """Compare two relations without their ids and their order. Doubles may differ by rounding."""

    def fetch_rows(relation):
        names = sorted(set(relation.columns) - {"id"})
        rows = relation.select(", ".join(f'"{name}"' for name in names)).fetchall()
        rows.sort(key=lambda row: repr([value for value in row if not isinstance(value, float)]))
        exact_rows = [[value for value in row if not isinstance(value, float)] for row in rows]
        return (
            names,
            exact_rows,
            [value for row in rows for value in row if isinstance(value, float)],
        )

    *actual_rows, actual_doubles = fetch_rows(actual)
    *expected_rows, expected_doubles = fetch_rows(expected)
    assert actual_rows == expected_rows, description
    assert actual_doubles == pytest.approx(expected_doubles, rel=1e-9, abs=0), description
