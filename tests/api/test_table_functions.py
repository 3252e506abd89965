"""Mining from SQL, after `register`."""

import duckdb
import pytest

import raremine_sql
from raremine_sql import InputError, Miner, register
from tests.support.helpers import LONG, SHOP_RARE

SALES = "'sales', transaction := 'receipt', item := 'product'"
RARE = f"SELECT items, support_count FROM raremine_minimal_rare({SALES}, min_count := 2)"
SNAPSHOT_MISMATCH = "sees other rows in 'sales'"


@pytest.fixture
def con(con):
    register(con)
    return con


def fetch_counts(con, query=RARE, parameters=None):
    return {tuple(items): count for items, count in con.sql(query, params=parameters).fetchall()}


@pytest.mark.integration
def test_each_task_matches_the_python_api(con, shop):
    con.execute("ALTER TABLE sales ADD COLUMN y INTEGER; UPDATE sales SET y = receipt % 2")
    miner = Miner(con, "sales", label="y", **LONG)
    calls = {
        "frequent": {"min_support": 0.5, "containing": ["cake"], "keep": "closed"},
        "minimal_rare": {"min_count": 2, "include_zero": True, "negate": ["cake"]},
        "perfectly_rare": {"min_count": 1, "max_count": 1.9},
        "rare": {"max_count": 2},
        "rare_item": {"min_count": 1, "max_count": 2},
        "multiple_supports": {"min_count": 3, "item_counts": {"bread": 1}},
        "correlated": {"min_bond": 0.5},
        "rules": {"min_count": 1, "top_k": 3, "by": "confidence", "measures": ["phi"]},
        "sporadic_rules": {"max_count": 4, "min_count": 1},
        "minimal_rare_rules": {"min_count": 2},
        "negation_basis": {"min_count": 2},
        "emerging": {"target": 0, "min_count": 1, "min_growth": 2},
        "outliers": {"min_count": 2},
        "classifier": {"method": "caep"},
    }
    for task, options in calls.items():
        arguments_sql = "".join(f", {name} := {value!r}" for name, value in options.items())
        actual = con.sql(f"FROM raremine_{task}({SALES}, label := 'y'{arguments_sql})")
        expected = getattr(miner, task)(**options).relation
        assert (actual.columns, actual.types) == (expected.columns, expected.types)
        columns_sql = "COLUMNS(lambda name: name <> 'id')"
        rows = [
            relation.select(columns_sql).order("ALL").fetchall() for relation in (actual, expected)
        ]
        assert rows[0] == rows[1] != []


def test_calls_support_unions_joins_and_parameters(con, shop):
    calls = [f"raremine_frequent({SALES}, min_count := {k}, max_length := 1)" for k in range(1, 11)]
    union = " UNION ALL ".join(f"FROM {call}" for call in calls)
    counts = {"bread": 1, "cake": 2, "lemon": 3, "orange": 3, "pasta": 4}
    expected = [([item], count) for item, count in counts.items() for _ in range(count)]
    assert sorted(con.sql(union).select("items, support_count").fetchall()) == expected
    joined = f"SELECT receipt FROM ({RARE}) JOIN sales ON items = [product]"
    assert con.sql(joined).fetchall() == [(0,)]
    assert fetch_counts(con, RARE.replace("2)", "?)"), [2]) == SHOP_RARE
    assert len(con.sql("FROM duckdb_databases() WHERE NOT internal")) <= 9


def test_views_and_relations_reflect_source_updates(con, shop):
    con.execute(f"CREATE TEMP VIEW rare AS {RARE}")
    relation = con.sql(RARE)
    assert fetch_counts(con, "FROM rare") == SHOP_RARE
    con.execute("UPDATE sales SET product = 'tea' WHERE product = 'bread'")
    assert fetch_counts(con, "FROM rare") == {("tea",): 1, ("cake", "lemon"): 1}
    assert (["tea"], 1) in relation.fetchall()


def test_a_prepared_statement_is_never_stale(con, shop):
    con.execute(f"PREPARE rare AS {RARE}; DELETE FROM sales WHERE product = 'bread'")
    try:
        assert con.execute("EXECUTE rare").fetchall() == [(["cake", "lemon"], 1)]
    except duckdb.Error as error:
        assert SNAPSHOT_MISMATCH in str(error)


@pytest.mark.parametrize("query", [RARE, f"{RARE} LIMIT 1", RARE.replace("2)", "1)")])
@pytest.mark.parametrize(
    "change",
    [
        "CREATE TEMP TABLE sales AS FROM sales WHERE receipt > 0",
        "BEGIN; INSERT INTO sales VALUES (9, 'tea')",
        "BEGIN; UPDATE sales SET receipt = 1 WHERE product = 'bread'",
    ],
)
def test_snapshot_mismatch_raises(con, shop, change, query):
    con.execute(change)
    with pytest.raises(duckdb.Error, match=SNAPSHOT_MISMATCH):
        con.sql(query).fetchall()


def test_cte_temp_table_and_older_snapshot_raise(con, shop):
    with pytest.raises(duckdb.Error, match=SNAPSHOT_MISMATCH):
        fetch_counts(con, f"WITH sales AS (SELECT 1 AS receipt, 'tea' AS product) {RARE}")
    con.execute("CREATE TEMP TABLE temp_sales AS FROM sales")
    with pytest.raises(duckdb.Error, match="not TEMP"):
        fetch_counts(con, RARE.replace("sales", "temp_sales"))
    con.execute("BEGIN; FROM sales").fetchall()
    assert fetch_counts(con) == SHOP_RARE
    con.cursor().execute("DELETE FROM sales WHERE receipt = 0")
    with pytest.raises(duckdb.Error, match=SNAPSHOT_MISMATCH):
        fetch_counts(con)


@pytest.mark.parametrize("schema", ["staging", "other", "other.staging"])
def test_source_name_resolves_in_the_callers_search_path(con, shop, schema):
    con.execute("CREATE SCHEMA staging; ATTACH ':memory:' AS other; CREATE SCHEMA other.staging")
    con.execute(f"CREATE TABLE {schema}.sales AS SELECT 1 AS receipt, 'tea' AS product")
    assert fetch_counts(con, RARE.replace("sales", f"{schema}.sales")) == {("tea",): 1}
    assert fetch_counts(con) == SHOP_RARE
    con.execute(f"USE {schema}")
    assert fetch_counts(con) == {("tea",): 1}


def test_errors_name_the_invalid_argument(con, shop):
    with pytest.raises(duckdb.Error, match="no column 'prodcut'"):
        fetch_counts(con, RARE.replace("product", "prodcut"))
    with pytest.raises(duckdb.Error, match="at least 1"):
        fetch_counts(con, RARE.replace("2)", "0)"))


def test_register_does_not_replace_a_user_temp_macro():
    with duckdb.connect() as con:
        con.execute("CREATE TEMP MACRO raremine_frequent() AS TABLE SELECT 42")
        with pytest.raises(InputError, match="TEMP macro 'raremine_frequent' exists"):
            register(con)
        assert con.sql("FROM raremine_frequent()").fetchall() == [(42,)]


def test_read_only_database_is_mined_and_released(database):
    with raremine_sql.connect(database, read_only=True) as con:
        register(con)
        register(con)
        assert fetch_counts(con) == SHOP_RARE
    with raremine_sql.connect(database) as con:
        assert con.sql("FROM duckdb_functions() WHERE function_name ^@ 'raremine'").fetchall() == []


def test_significance_none_disables_the_test(con, shop):
    actual = con.sql(f"FROM raremine_rules({SALES}, top_k := 3, significance := 'none')")
    expected = shop.rules(top_k=3, significance=None).relation
    rows = [
        relation.select("* EXCLUDE (id)").order("ALL").fetchall() for relation in (actual, expected)
    ]
    assert rows[0] == rows[1]
    assert len(actual) == 3
    assert "p_value" not in actual.columns
