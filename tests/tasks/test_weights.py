"""`weight=` equals a run in which each transaction is repeated that many times."""

import random
import subprocess

import pytest

import raremine_sql
from raremine_sql import InputError, Miner
from tests.support.helpers import COMMAND, fetch_itemsets, snapshot_database
from tests.support.random_calls import (
    CALLS,
    assert_same_rows,
    create_basket_table,
    generate_baskets,
    generate_call,
)

LONG_SQL = """
    CREATE OR REPLACE TABLE {0}_long AS
    SELECT rowid AS tid, * EXCLUDE (basket), unnest(basket || [NULL]) AS item,
        generate_subscripts(basket || [NULL], 1) AS step
    FROM {0}
"""


def create_tables(con, rng, baskets):
    """Create `weighted` and `repeated`, each also in the long layout."""
    weights = [2, *rng.choices([0, 1, 1, 2, 5], k=len(baskets) - 1)]
    strata = [0, *rng.choices([0, 1], k=len(baskets) - 1)]
    create_basket_table(con, "weighted", baskets, copies=weights, stratum=strata)
    con.execute("INSERT INTO weighted VALUES ([77, 0], 0, 5), ([1], 1, 1)")
    update_derived_tables(con)


def update_derived_tables(con):
    con.execute(
        "CREATE OR REPLACE TABLE repeated AS "
        "SELECT basket, stratum FROM (SELECT *, unnest(range(copies)) FROM weighted)"
    )
    for name in ("weighted", "repeated"):
        con.execute(LONG_SQL.format(name))


def create_miners(con, is_long, **options):
    suffix = "_long" * is_long
    options |= {"transaction": "tid", "item": "item"} if is_long else {"item": "basket"}
    return (
        Miner(con, f"weighted{suffix}", weight="copies", **options),
        Miner(con, f"repeated{suffix}", **options),
    )


def assert_same_results(actual, expected, description=""):
    assert actual.run["n"] == expected.run["n"]
    assert_same_rows(actual.relation, expected.relation, description)


@pytest.mark.parametrize("seed", range(1, 10))
@pytest.mark.parametrize("name", CALLS)
@pytest.mark.usefixtures("random_strategies")
@pytest.mark.integration
def test_each_task_equals_a_run_on_repeated_transactions(con, name, seed):
    rng = random.Random(f"weights {name} {seed}")
    create_tables(con, rng, generate_baskets(rng, name))
    task, options = generate_call(rng, name)
    results = [getattr(miner, task)(**options) for miner in create_miners(con, seed % 2)]
    assert_same_results(*results, (task, options))


@pytest.mark.parametrize("is_long", [False, True])
def test_classes_basis_and_derived_rules(con, is_long):
    rng = random.Random(1)
    create_tables(con, rng, generate_baskets(rng, "negation"))
    options = {"target": 1, "min_support": 0.05, "min_growth": 1, "significance": 1}
    miners = create_miners(con, is_long, label="stratum")
    assert_same_results(*(miner.emerging(negate=[0], **options) for miner in miners))
    miners = create_miners(con, is_long)
    assert_same_results(*(miner.negation_basis(min_count=3) for miner in miners))
    results = (miner.frequent(min_count=3, keep="closed").rules() for miner in miners)
    assert_same_results(*results)


def test_sequences(con):
    rng = random.Random(2)
    create_tables(con, rng, [rng.choices(range(4), k=rng.randint(1, 4)) for _ in range(40)])
    for miners in (
        create_miners(con, True, order="step"),
        create_miners(con, False, layout="sequences"),
    ):
        assert_same_results(*(miner.find_frequent_sequences(min_count=4) for miner in miners))


@pytest.mark.parametrize("is_long", [False, True])
def test_count_transactions_and_profile(con, is_long):
    rng = random.Random(3)
    create_tables(con, rng, generate_baskets(rng, "negation"))
    weighted, repeated = create_miners(con, is_long)
    assert weighted.count(items=0, negated=1) == repeated.count(items=0, negated=1)
    [(row_count,)] = con.sql("SELECT count(*) FROM weighted WHERE copies > 0").fetchall()
    assert len(weighted.transactions()) == row_count
    assert weighted.inspect().columns["copies"] == "the weight"
    actual, expected = weighted.profile(), repeated.profile()
    for name in ("n", "items", "mean_length", "basket_lengths", "item_counts"):
        assert getattr(actual, name) == getattr(expected, name)


def test_bins_and_spelling_follow_the_weights(con):
    con.execute(
        "CREATE TABLE weighted AS SELECT range * 1.5 AS amount, "
        "CASE WHEN range < 5 THEN 'Tea' ELSE 'tea' END AS drink, "
        "CASE WHEN range < 5 THEN 40 ELSE range % 3 END AS copies FROM range(60)"
    )
    repeated = con.sql("SELECT amount, drink FROM (SELECT *, unnest(range(copies)) FROM weighted)")
    actual = Miner(con, "weighted", weight="copies", case="fold", bins=4).frequent(min_count=1)
    expected = Miner(con, repeated, case="fold", bins=4).frequent(min_count=1)
    assert actual.bins == expected.bins
    assert ("drink=Tea",) in fetch_itemsets(actual)
    assert_same_results(actual, expected)


@pytest.mark.parametrize(
    ("is_long", "task", "options", "method"),
    [
        (True, "minimal_rare", {"min_support": 0.2}, "incremental"),
        (False, "emerging", {"target": 1, "min_count": 9, "min_growth": 1}, "incremental"),
        (False, "frequent", {"min_support": 0.2, "negate": [0]}, "mined again"),
    ],
)
def test_refresh_equals_that_of_repeated_transactions(con, is_long, task, options, method):
    rng = random.Random(4)
    create_tables(con, rng, generate_baskets(rng, "rules"))
    miners = create_miners(con, is_long, **{"label": "stratum"} if task == "emerging" else {})
    actual, expected = (
        getattr(miner, task)(into=name, **options)
        for miner, name in zip(miners, ("actual", "expected"), strict=True)
    )
    con.execute("UPDATE weighted SET copies = 9 - copies WHERE rowid % 3 = 0")
    con.execute("UPDATE weighted SET copies = 0 WHERE rowid % 3 = 1")
    update_derived_tables(con)
    assert_same_results(actual.refresh(), expected.refresh())
    assert_same_results(actual, getattr(miners[1], task)(**options))
    assert actual.run["refresh"]["how"] == method
    assert len(actual.changes)
    assert_same_rows(*(r.changes.select("* EXCLUDE (changed_at)") for r in (actual, expected)))


@pytest.mark.integration
def test_huge_weights_are_exact_and_never_expanded(con):
    weight = 10**13
    create_basket_table(con, "t", [[1, 2], [1], [2, 3]], copies=[weight, 2 * weight, 1])
    miner = Miner(con, "t", item="basket", weight="copies")
    result = miner.frequent(min_count=2, into="result")
    assert fetch_itemsets(result) == {(1,): 3 * weight, (2,): weight + 1, (1, 2): weight}
    rules = miner.minimal_rare_rules(min_count=2).relation
    assert rules.select("antecedent, consequent_count").fetchall() == [([3], weight + 1)]
    assert miner.profile().n == 3 * weight + 1
    con.execute(f"UPDATE t SET copies = {weight} WHERE copies = 1")
    assert fetch_itemsets(result.refresh())[2, 3] == weight


def test_matches_omit_weight_0_and_new_data_needs_no_weight(con):
    create_basket_table(con, "t", [[1], [1], [1]], copies=[3, 0, 1])
    result = Miner(con, "t", item="basket", weight="copies").frequent(min_count=1)
    assert sorted(result.matches().fetchall()) == [(1, 1), (3, 1)]
    assert result.matches(con.sql("SELECT [1] AS basket")).fetchall() == [(1, 1)]


def test_window_ends_at_the_latest_positive_weight(con):
    con.execute(
        "CREATE TABLE t AS FROM (VALUES (['a'], DATE '2024-01-01', 2), "
        "(['b'], DATE '2024-03-01', 0)) AS t(basket, day, copies)"
    )
    miner = Miner(con, "t", item="basket", weight="copies", time="day", window="7 days")
    assert fetch_itemsets(miner.frequent(min_count=1)) == {("a",): 2}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("12", {}, 12),
        (" 12.0 ", {}, 12),
        ("12,00", {}, 12),
        ("1e+05", {}, 10**5),
        ("1,200,000", {}, 1_200_000),
        ("1.200", {"decimal": ","}, 1200),
    ],
)
def test_weights_in_a_file(con, tmp_path, text, options, expected):
    path = tmp_path / "counts.csv"
    path.write_text(f"drink;size;Freq\ntea;small;{text}\nmilk;small;1\n")
    result = Miner(con, path, weight="freq", **options).frequent(min_count=2)
    assert fetch_itemsets(result)["drink=tea", "size=small"] == expected


@pytest.mark.parametrize("layout", [{"transaction": "tid", "item": "item"}, {"columns": "item"}])
@pytest.mark.parametrize(
    ("value_sql", "message"),
    [
        ("-3", "got -3"),
        ("2.5", "got 2.5"),
        ("NULL::INTEGER", "got NULL"),
        ("'nan'::DOUBLE", "got nan"),
        ("'many'", "got 'many'"),
        ("'1.000'", "got '1.000'. Pass decimal="),
        ("9e15", "got 9,000,000,000,000,000"),
        ("0", "no transactions with a positive weight='w'"),
    ],
)
def test_invalid_weight_is_named(con, layout, value_sql, message):
    con.execute(f"CREATE TABLE t AS SELECT 1 AS tid, 'tea' AS item, {value_sql} AS w")
    snapshot = snapshot_database(con)
    with pytest.raises(InputError, match=message):
        Miner(con, "t", weight="w", **layout).frequent(min_count=1, into="result")
    assert snapshot_database(con) == snapshot


def test_conflicting_weights_and_unsupported_options_are_refused(con):
    con.execute("CREATE TABLE t AS FROM (VALUES (7, 'a', 0), (7, 'b', 3)) AS t(tid, item, w)")
    miner = Miner(con, "t", transaction="tid", item="item", weight="w", label="tid")
    for task in ("classifier", "outliers"):
        with pytest.raises(InputError, match=f"{task} does not support weight='w'"):
            getattr(miner, task)()
    with pytest.raises(InputError, match="Transaction '7' has two values of weight='w', 0 and 3"):
        Miner(con, "t", transaction="tid", item="item", weight="w").frequent(min_count=1)
    with pytest.raises(InputError, match="window=5 can't be combined with weight='w'"):
        Miner(con, "t", weight="w", window=5)
    with pytest.raises(InputError, match="list of baskets has no column 'w'"):
        Miner(con, [["a"]], weight="w").frequent(min_count=1)


@pytest.mark.integration
def test_table_function_and_command(con, tmp_path):
    create_basket_table(con, "t", [[1], [2]], copies=[3, 1])
    raremine_sql.register(con)
    query = (
        "SELECT items, support_count "
        "FROM raremine_frequent('t', item := 'basket', weight := 'copies', min_count := 2)"
    )
    assert con.sql(query).fetchall() == [([1], 3)]
    con.execute("UPDATE t SET copies = 4 - copies")
    assert con.sql(query).fetchall() == [([2], 3)]
    path = tmp_path / "counts.csv"
    path.write_text("drink,copies\ntea,3\nmilk,1\n")
    command = [*COMMAND, "frequent", path, "--weight", "copies", "--min-count", "2"]
    stdout = subprocess.check_output(command, text=True)
    assert stdout.splitlines()[1:] == ['"[""drink=tea""]",1,3,0.75']
