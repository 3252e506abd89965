"""`group_by=` equals one run for each group."""

import random
import sqlite3
import subprocess
from contextlib import closing

import pytest

import raremine_sql
from raremine_sql import InputError, Miner, TooManyPatterns
from raremine_sql.search import closures
from raremine_sql.tasks import mining
from tests.support.helpers import COMMAND, snapshot_database
from tests.support.random_calls import (
    CALLS,
    COMMON_ITEMS,
    assert_same_rows,
    create_basket_table,
    generate_baskets,
    generate_call,
)


def create_table(con, rng, call_name):
    """Create `t`, whose groups differ in their sizes and items. One of them has one basket."""
    baskets, stores = [COMMON_ITEMS], [7]
    for store in (3, None):
        group_baskets = generate_baskets(rng, call_name)
        baskets += group_baskets
        stores += [store] * len(group_baskets)
    columns = {
        "store": stores,
        "stratum": rng.choices([0, 1], k=len(baskets)),
        "copies": rng.choices([1, 1, 3], k=len(baskets)),
    }
    create_basket_table(con, "t", baskets, **columns)


def mine_each_group(con, mine, **options):
    """Return the rows of `mine(miner)` for each store of `t`, with its `store` and `n`."""
    queries = []
    for (store,) in con.sql("SELECT DISTINCT coalesce(store::VARCHAR, 'NULL') FROM t").fetchall():
        rows = con.sql(f"FROM t WHERE store IS NOT DISTINCT FROM {store}")
        result = mine(Miner(con, rows, **options))
        queries.append(f"SELECT {store} AS store, {result.run['n']} AS n, * FROM {result.table}")
    return con.sql(" UNION ALL ".join(queries))


def assert_equals_each_group(con, mine, description="", **options):
    options = options or {"item": "basket"}
    result = mine(Miner(con, "t", group_by="store", **options))
    assert_same_rows(result.relation, mine_each_group(con, mine, **options), description)
    assert sorted(result.relation.select("id").fetchall()) == [(i + 1,) for i in range(len(result))]
    return result


@pytest.fixture
def sales(con):
    con.execute(
        "CREATE TABLE sales AS FROM (VALUES "
        "('north', 1, 'tea'), ('north', 1, 'milk'), ('north', 2, 'tea'), ('north', 2, 'milk'), "
        "('north', 3, 'tea'), ('south', 4, 'tea'), ('south', 5, 'jam'), (NULL, 6, 'tea')"
        ") AS t(store, receipt, product)"
    )
    return Miner(con, "sales", transaction="receipt", item="product", group_by="store")


@pytest.mark.parametrize("seed", range(1, 10))
@pytest.mark.parametrize("name", CALLS)
@pytest.mark.usefixtures("random_strategies")
@pytest.mark.integration
def test_each_task_equals_a_run_for_each_group(con, name, seed):
    rng = random.Random(f"groups {name} {seed}")
    create_table(con, rng, name)
    task, options = generate_call(rng, name)
    assert_equals_each_group(
        con,
        lambda miner: getattr(miner, task)(**options),
        (task, options),
        item="basket",
        weight=rng.choice([None, None, "copies"]),
    )


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("frequent", {"min_support": 0.1, "keep": "closed"}),
        ("frequent", {"min_support": 0.1, "keep": "maximal"}),
        ("minimal_rare_rules", {"min_support": 0.2}),
    ],
)
@pytest.mark.integration
def test_closures_beyond_the_masks(con, monkeypatch, task, options):
    monkeypatch.setattr(closures, "_MAX_WORD_COUNT", 0)
    monkeypatch.setattr("raremine_sql.patterns.planner._MIN_ITEMSET_COUNT_FOR_CLOSURES", 0)
    baskets = [[*range(130), 200], [*range(128), 201], [200, 201], [5, 200], [*range(2, 131)]] * 2
    create_basket_table(con, "t", baskets, store=[1] * 3 + [2] * 7)
    assert_equals_each_group(con, lambda miner: getattr(miner, task)(**options))


@pytest.mark.parametrize("by", ["lift", "confidence", "support"])
@pytest.mark.integration
def test_top_k_rules_by_iterative_widening(con, monkeypatch, by):
    monkeypatch.setattr(mining, "_MAX_EXHAUSTIVE_PATTERNS", 1)
    create_table(con, random.Random(5), "top_k_rules")
    options = {"top_k": 3, "by": by, "correction": "bonferroni", "min_confidence": 0.3}
    assert len(assert_equals_each_group(con, lambda miner: miner.rules(**options)))


@pytest.mark.integration
def test_rules_of_a_result_and_taxonomy(con):
    create_table(con, random.Random(6), "negation")

    def mine_rules(miner):
        itemsets = miner.frequent(min_support=0.15, negate=[0], max_length=3)
        return itemsets.rules(min_confidence=0.5, significance=0.5, top_k=30)

    assert len(assert_equals_each_group(con, mine_rules))
    taxonomy = [(0, 100), (1, 100), (3, 101)]
    assert_equals_each_group(
        con, lambda miner: miner.frequent(min_support=0.2), item="basket", taxonomy=taxonomy
    )


def test_stratified_rules_of_negated_items(con):
    create_table(con, random.Random(8), "negation")
    options = {"min_support": 0.2, "negate": True, "max_length": 2, "min_confidence": 0}
    assert_equals_each_group(
        con, lambda miner: miner.rules(significance=1, stratify="stratum", **options)
    )


def test_wide_table_has_common_bins_and_no_group_item(con):
    con.execute(
        "CREATE TABLE t AS SELECT range % 3 AS store, range % 40 * (1 + range % 3) AS amount, "
        "range % 40 < 20 AS is_member FROM range(600)"
    )
    bins = Miner(con, "t", columns=["amount", "is_member"], bins=3).frequent(min_count=1).bins
    for mine in (lambda m: m.minimal_rare(min_support=0.2), lambda m: m.find_surprises()):
        result = mine(Miner(con, "t", group_by="store", bins=3))
        assert len(result)
        expected = mine_each_group(con, mine, columns=["amount", "is_member"], bins=bins)
        assert_same_rows(result.relation, expected)


def test_columns_order_and_null_group(sales):
    result = sales.frequent(min_support=0.6)
    assert result.run["n"] == 6
    assert result.relation.order("store, length, items DESC").select(
        "* EXCLUDE (id)"
    ).fetchall() == [
        ("north", 3, ["tea"], 1, 3, 1.0),
        ("north", 3, ["milk"], 1, 2, 2 / 3),
        ("north", 3, ["milk", "tea"], 2, 2, 2 / 3),
        (None, 1, ["tea"], 1, 1, 1.0),
    ]
    assert result.relation.columns[:4] == ["id", "store", "n", "items"]
    empty = sales.frequent(min_count=9).relation
    assert (len(empty), empty.types) == (0, result.relation.types)


def test_an_item_needs_to_exist_in_only_one_group(sales):
    result = sales.frequent(min_count=1, containing=["milk", "tea"])
    assert result.relation.select("store, items").fetchall() == [("north", ["milk", "tea"])]
    result = sales.frequent(min_count=1, negate=["jam"], containing="not jam", max_length=1)
    assert result.relation.select("store, support_count").fetchall() == [("south", 1)]
    with pytest.raises(InputError, match="'tee'"):
        sales.frequent(min_count=1, containing="tee")


def test_several_columns_and_groups_without_items(con):
    create_basket_table(con, "t", [[1], [1], [], [], [1]], a=[1, 1, 1, 2, 1], b=[1, 2, 2, 2, None])
    miner = Miner(con, "t", item="basket", group_by=["b", "A"])
    result = miner.frequent(top_k=1).relation.select("id, b, a, n, support")
    assert result.fetchall() == [(1, 1, 1, 1, 1.0), (2, 2, 1, 2, 0.5), (3, None, 1, 1, 1.0)]
    con.execute("UPDATE t SET basket = []")
    assert [len(miner.find_surprises()), len(miner.rules(top_k=1))] == [0, 0]


def test_views_matches_and_predictions_have_the_group(con, sales):
    rules = sales.rules(min_count=2, min_confidence=0.6, consequent="milk", into="r")
    assert con.sql("SELECT store, n, antecedent FROM r_flat").fetchall() == [("north", 3, "tea")]
    assert con.sql("SELECT DISTINCT store FROM r_items").fetchall() == [("north",)]
    assert sorted(rules.matches().fetchall()) == [("north", 1, 1), ("north", 2, 1)]
    assert rules.apply().select("store, receipt, item").fetchall() == [("north", 3, "milk")]
    new_rows = con.sql(
        "FROM (VALUES ('north', 8, 'tea'), ('east', 9, 'tea')) t(store, receipt, product)"
    )
    assert rules.apply(new_rows).select("store, receipt").fetchall() == [("north", 8)]


def test_matches_of_negated_patterns_stay_in_their_group(con):
    create_table(con, random.Random(9), "negation")
    result = Miner(con, "t", item="basket", group_by="store").frequent(
        min_support=0.3, negate=True, max_length=2
    )
    counts = result.matches().aggregate("id, store, count(*)", "id, store").fetchall()
    assert sorted(counts) == sorted(result.relation.select("id, store, support_count").fetchall())


def test_refresh_keeps_ids_and_logs_the_group(con, sales):
    result = sales.frequent(min_support=0.6, into="r")
    ids_sql = "SELECT id FROM r WHERE store = 'north' ORDER BY items"
    ids = con.sql(ids_sql).fetchall()
    con.execute("INSERT INTO sales VALUES (NULL, 7, 'jam'), ('south', 8, 'jam')")
    assert_same_rows(result.refresh().relation, sales.frequent(min_support=0.6).relation)
    assert con.sql(ids_sql).fetchall() == ids
    assert result.changes.select("change, store, items, count_before, count_after").fetchall() == [
        ("added", "south", ["jam"], None, 2),
        ("removed", None, ["tea"], 1, 1),
    ]
    con.execute("ALTER TABLE sales ALTER store TYPE INTEGER USING length(store)")
    assert_same_rows(result.refresh().relation, sales.frequent(min_support=0.6).relation)
    con.execute("DELETE FROM sales")
    assert not len(result.refresh())


def test_rules_of_a_result_detect_a_changed_group(con, sales):
    result = sales.frequent(min_count=1)
    con.execute("UPDATE sales SET store = 'south' WHERE receipt = 3")
    with pytest.raises(InputError, match="has changed"):
        result.rules()


def test_formats_of_one_date_in_a_file_are_one_group(con, tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("id,item,day\n1,a,2026-01-31\n1,b,31/01/2026\n2,a,2026-01-31\n3,a,2026-02-01\n")
    result = Miner(con, path, transaction="id", item="item", group_by="day").frequent(min_support=1)
    rows = result.in_order().select("day, n, items").fetchall()
    assert rows == [("2026-01-31", 2, ["a"]), ("2026-02-01", 1, ["a"])]
    assert "into one date in 'day'" in result.run["notices"][0]


def test_group_values_in_a_file_are_normalized(con, tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text(
        "Region,shop,receipt,product\nNorth,10,1,tea\n NORTH,10,1,jam\nNorth,10,2,tea\n"
        "North,9,3,tea\n,9,4,tea\n"
    )
    options = {"transaction": "receipt", "item": "product", "group_by": ["region", "shop"]}
    result = Miner(con, path, **options).frequent(min_support=1, into="r")
    expected = [("North", 9, 1), ("North", 10, 2), (None, 9, 1)]
    assert result.relation.select("Region, shop, n").order("Region, shop").fetchall() == expected
    assert "'NORTH' and 'North' in 'Region'" in result.run["notices"][0]
    path.write_text(path.read_text().replace("Region", "REGION"))
    assert not len(result.refresh().changes)
    path.write_text("region,shop,receipt,product\na,1,1,tea\nA,1,2,tea\n")
    with pytest.raises(InputError, match="could be two groups or one"):
        Miner(con, path, **options).frequent(min_count=1)


@pytest.mark.parametrize(("value_sql", "text"), [("'south'", "'south'"), ("NULL", "NULL")])
def test_two_values_in_a_transaction_are_named(con, sales, value_sql, text):
    con.execute(f"INSERT INTO sales VALUES ({value_sql}, 3, 'jam')")
    snapshot = snapshot_database(con)
    with pytest.raises(
        InputError, match=f"'3' has two values of group_by='store', 'north' and {text}"
    ):
        sales.frequent(min_count=1, into="r")
    assert snapshot_database(con) == snapshot


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("N", "column 'N', and a result has its own column"),
        ("lift", "column 'lift', and a result has its own column"),
        ("basket", "contains lists"),
        ("address", "has struct values"),
        ("stor", "has no column 'stor'"),
    ],
)
def test_invalid_group_column_is_named(con, name, message):
    con.execute("CREATE TABLE t AS SELECT [1] AS basket, 1 AS N, 1 AS lift, {a: 1} AS address")
    with pytest.raises(InputError, match=message):
        Miner(con, "t", item="basket", group_by=name).frequent(min_count=1)


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("negation_basis", {"min_count": 1}),
        ("emerging", {"min_count": 1, "min_growth": 1, "target": 1}),
        ("find_frequent_sequences", {"min_count": 1}),
        ("classifier", {}),
        ("outliers", {}),
    ],
)
def test_unsupported_task_is_refused_before_the_source_is_read(con, task, options):
    miner = Miner(con, "no_such_table", label="class", group_by="store")
    with pytest.raises(InputError, match=f"{task} does not support group_by="):
        getattr(miner, task)(**options)


def test_exports_are_sorted_by_group_or_refused(sales, tmp_path):
    result = sales.frequent(min_count=1)
    stores = [store for store, *_ in result.in_order().fetchall()]
    assert stores == ["north"] * 3 + ["south"] * 2 + [None]
    with pytest.raises(InputError, match="has no group_by= columns"):
        result.export(tmp_path / "result.txt")
    with pytest.raises(InputError, match="lattice"):
        result.plot("lattice")


def test_pattern_limit_uses_the_minimum_of_each_group(con):
    baskets = [[1], list(range(40)), *[[1]] * 9]
    create_basket_table(con, "t", baskets, store=[1] + [2] * 10)
    miner = Miner(con, "t", item="basket", group_by="store")
    assert len(miner.frequent(min_support=0.2)) == 2
    with pytest.raises(TooManyPatterns):
        miner.frequent(min_support=0.1)


@pytest.mark.integration
def test_table_function_command_and_report(con, sales, tmp_path):
    raremine_sql.register(con)
    query = (
        "SELECT store, n, items FROM raremine_frequent('sales', transaction := 'receipt', "
        "item := 'product', group_by := ['store'], min_count := 3)"
    )
    assert con.sql(query).fetchall() == [("north", 3, ["tea"])]
    con.table("sales").write_csv(str(path := tmp_path / "sales.csv"))
    command = [*COMMAND, "frequent", path, "--transaction", "receipt", "--item", "product"]
    stdout = subprocess.check_output([*command, "--group-by=store", "--min-count=3"], text=True)
    assert stdout.splitlines() == [
        "store,n,items,length,support_count,support",
        'north,3,"[""tea""]",1,3,1.0',
    ]
    con.execute("UPDATE sales SET store = 'west' WHERE store = 'north'")
    assert con.sql(query).fetchall() == [("west", 3, ["tea"])]
    sales.frequent(min_count=1, into="r").report(report_path := tmp_path / "report.html")
    assert report_path.stat().st_size
    raremine_sql.publish(con, f"sqlite:///{tmp_path / 'copy.sqlite'}")
    with closing(sqlite3.connect(tmp_path / "copy.sqlite")) as copy:
        rows = copy.execute("SELECT store, item FROM r_items WHERE item = 'jam'").fetchall()
    assert rows == [("south", "jam")]


@pytest.mark.integration
@pytest.mark.parametrize(
    ("task", "options", "rows_per_group"),
    [
        ("rules", {"min_count": 1}, 100),
        ("minimal_rare_rules", {"min_count": 2}, 100),
        ("frequent", {"min_count": 1, "keep": "closed"}, 50),
        ("frequent", {"top_k": 60, "min_length": 2}, 50),
    ],
)
def test_many_groups_fit_a_small_memory_limit(con, task, options, rows_per_group):
    con.execute("""
        SET memory_limit = '500MB';
        CREATE TABLE sales AS
        SELECT store, store * 50 + basket AS receipt, 2 * basket + position AS product
        FROM range(200) AS s(store), range(50) AS b(basket), range(2) AS p(position)
    """)
    miner = Miner(con, "sales", transaction="receipt", item="product", group_by="store")
    assert len(getattr(miner, task)(**options)) == 200 * rows_per_group
