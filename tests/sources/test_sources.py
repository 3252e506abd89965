"""Reading of tables, views, relations, frames and lists of baskets."""

import datetime

import duckdb
import numpy
import pandas
import polars
import pyarrow
import pytest

from raremine_sql import InputError, Miner
from raremine_sql.backends import create_backend
from raremine_sql.backends.identifiers import QualifiedName
from raremine_sql.run_record import RunLog
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.reader import open_source
from tests.support import reference
from tests.support.helpers import LONG, SHOP, SHOP_RARE, fetch_itemsets, snapshot_database

COLUMNS = {
    "receipt": [receipt for receipt, basket in enumerate(SHOP) for _ in basket],
    "product": [product for basket in SHOP for product in basket],
}
PRODUCTS = sorted(set(COLUMNS["product"]))


def count_items(miner):
    result = miner.frequent(min_count=1, max_length=1)
    return result.run["n"], {item: count for (item,), count in fetch_itemsets(result).items()}


@pytest.mark.parametrize(
    "source",
    [
        lambda con: "sales",
        lambda con: "MAIN.Sales",
        lambda con: "memory.sales",
        lambda con: '"memory".main."sales"',
        lambda con: "sales_view",
        lambda con: con.sql("FROM sales"),
        lambda con: duckdb.connect().from_df(pandas.DataFrame(COLUMNS)),
        lambda con: pandas.DataFrame(COLUMNS),
        lambda con: pandas.DataFrame(COLUMNS).astype({"product": "category"}),
        lambda con: polars.DataFrame(COLUMNS),
        lambda con: polars.LazyFrame(COLUMNS),
        lambda con: pyarrow.table(COLUMNS),
        lambda con: pyarrow.table(COLUMNS).to_reader(),
    ],
)
def test_long_layout_from_each_source_type(con, shop, source):
    con.execute("CREATE VIEW sales_view AS FROM sales")
    before = snapshot_database(con)
    result = Miner(con, source(con), **LONG).minimal_rare(min_count=2)
    assert fetch_itemsets(result) == SHOP_RARE
    result.drop()
    assert snapshot_database(con) == before


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (SHOP, {}),
        (tuple(map(set, SHOP)), {}),
        (list(map(numpy.array, SHOP)), {}),
        (pandas.DataFrame({"basket": SHOP}), {}),
        (polars.DataFrame({"day": range(4), "basket": SHOP}), {"item": "basket"}),
        (pandas.DataFrame({p: [p in basket for basket in SHOP] for p in PRODUCTS}), {}),
        (pandas.DataFrame({p: [float(p in basket) for basket in SHOP] for p in PRODUCTS}), {}),
        (pyarrow.table({p: [1 if p in basket else None for basket in SHOP] for p in PRODUCTS}), {}),
    ],
)
def test_baskets_and_one_hot_tables(con, source, options):
    assert fetch_itemsets(Miner(con, source, **options).minimal_rare(min_count=2)) == SHOP_RARE


def test_wide_table(con):
    con.execute("""
        CREATE TABLE cars AS
        FROM (VALUES ('red', 2, true), ('red', 4, NULL), ('', NULL, NULL)) AS t(colour, doors, sold)
    """)
    expected = {"colour=red": 2, "doors=2": 1, "doors=4": 1, "sold=true": 1}
    assert count_items(Miner(con, "cars")) == (3, expected)
    assert count_items(Miner(con, "cars", columns=["Colour", "colour"])) == (3, {"colour=red": 2})
    assert count_items(Miner(con, "cars", columns="sold")) == (3, {"sold": 1})
    assert count_items(Miner(con, "cars", columns="sold", layout="wide")) == (3, {"sold=true": 1})


def test_item_from_two_columns_counts_once(con):
    assert count_items(Miner(con, pyarrow.table({"a": ["b=c"], "a=b": ["c"]}))) == (1, {"a=b=c": 1})


def test_long_table_mined_as_wide_logs_a_notice(con):
    rows = con.sql("SELECT range // 2 AS receipt, 'x' AS product FROM range(500)")
    notices = Miner(con, rows).frequent(min_count=2).run["notices"]
    assert "many distinct values in 'receipt'. If a row is one item" in notices[-1]


def test_null_items_count_their_transaction_and_null_keys_are_reported(con):
    rows = con.sql("""
        FROM (VALUES (1, 'a'), (1, 'a'), (2, NULL), (3, ''), (NULL, 'a'), (NULL, 'a'), (NULL, 'b'))
        AS t(receipt, product)
    """)
    result = Miner(con, rows, **LONG).frequent(min_count=1)
    assert (result.run["n"], fetch_itemsets(result)) == (3, {("a",): 1})
    assert result.run["notices"] == ["Skipped 3 rows with no transaction key."]


def test_empty_and_null_baskets_count(con):
    rows = con.sql("FROM (VALUES (1, ['a', NULL, 'a']), (2, []), (3, NULL), (1, ['b'])) t(k, b)")
    assert count_items(Miner(con, rows, item="b")) == (4, {"a": 1, "b": 1})
    assert count_items(Miner(con, rows, transaction="k", item="b")) == (3, {"a": 1, "b": 1})
    assert count_items(Miner(con, [[], []])) == (2, {})


def test_composite_transaction_key(con):
    rows = con.sql("""
        FROM (VALUES ('1', '23', 'a'), ('12', '3', 'b'), ('1', '23', 'b'), ('1', NULL, 'a'))
        AS t(shop, till, product)
    """)
    result = Miner(con, rows, transaction=["shop", "till"], item="product").frequent(min_count=1)
    assert (result.run["n"], fetch_itemsets(result)) == (2, {("a",): 1, ("b",): 2, ("a", "b"): 1})


@pytest.mark.parametrize(
    "values",
    ["[10, 9]::TINYINT[]", "[1.50, -2]::DECIMAL(4, 2)[]", "['2027-01-02'::DATE, '1999-01-01']"],
)
def test_items_keep_their_type_and_its_order(con, values):
    rows = con.sql(f"SELECT {values} AS basket")
    result = Miner(con, rows).frequent(min_count=1)
    assert result.relation.types[1] == rows.types[0]
    assert fetch_itemsets(result) == reference.frequent(rows.fetchall()[0], 1)


def test_numpy_integers_are_integers(con):
    assert count_items(Miner(con, [numpy.array([1, 2]), [numpy.int8(1), 3]])) == (
        2,
        {1: 2, 2: 1, 3: 1},
    )


def test_python_dates_are_items(con):
    day = datetime.date(2027, 1, 1)
    assert count_items(Miner(con, [[day], [day, None]])) == (2, {day: 2})


def test_text_is_unchanged_unless_case_is_folded(con):
    con.execute("CREATE TABLE t (receipt INTEGER, product VARCHAR COLLATE NOCASE)")
    con.execute("INSERT INTO t VALUES (1, 'Tea'), (1, 'tea'), (2, 'tea'), (2, ' tea')")
    assert count_items(Miner(con, "t", **LONG)) == (2, {"Tea": 1, "tea": 2, " tea": 1})
    assert count_items(Miner(con, "t", **LONG, case="fold")) == (2, {"tea": 2, " tea": 1})


def test_each_call_reads_the_current_rows(con, shop):
    assert fetch_itemsets(shop.minimal_rare(min_count=2)) == SHOP_RARE
    con.execute("INSERT INTO sales VALUES (9, 'cake'), (9, 'lemon')")
    assert ("cake", "lemon") not in fetch_itemsets(shop.minimal_rare(min_count=2))


def test_names_resolve_as_in_duckdb(con):
    con.execute("ATTACH ':memory:' AS other; CREATE SCHEMA other.side; CREATE SCHEMA side")
    for schema in ("memory.main", "memory.side", "other.main", "other.side"):
        con.execute(f"CREATE TABLE {schema}.t AS SELECT ['{schema}'] AS b")
    for setup in (
        "USE memory",
        "USE other",
        "USE memory.side",
        "CREATE TEMP TABLE t AS SELECT ['x'] b",
    ):
        con.execute(setup)
        for name in ("t", "side.t", "other.side.t", "memory.main.t"):
            [([item],)] = con.sql(f"FROM {name}").fetchall()
            assert count_items(Miner(con, name)) == (1, {item: 1}), (setup, name)


def test_qualified_name_ignores_the_search_path(con, shop):
    con.execute("CREATE TEMP TABLE sales (other INTEGER)")
    name = QualifiedName("memory", "main", "sales")
    with create_backend(con) as backend:
        relation = open_source(backend, RunLog(), name, SourceOptions())
        with pytest.raises(InputError, match="no table or view 'sales_copy'"):
            open_source(backend, RunLog(), name.with_suffix("copy"), SourceOptions())
    assert (relation.table, relation.name) == (name, "sales")
    assert [column.name for column in relation.columns] == ["receipt", "product"]


@pytest.mark.parametrize("filler_count", [0, 50])
def test_item_repeated_with_and_without_a_label_counts_once(con, filler_count):
    rows = con.sql(f"""
        FROM (VALUES (1, 'a', 'x'), (1, 'a', NULL), (1, 'a', 'x'), (2, 'b', 'y'), (3, 'a', NULL))
        AS t(receipt, product, class)
        UNION ALL SELECT 10 + range, 'b', 'y' FROM range({filler_count})
    """)
    miner = Miner(con, rows, **LONG, label="class")
    assert count_items(miner) == (2 + filler_count, {"a": 1, "b": 1 + filler_count})


def test_string_source_is_never_a_file_or_variable(con, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\nx,y\n")
    for name in (str(tmp_path / "t.csv"), "source", "range(5)"):
        with pytest.raises(InputError, match=r"no table or view.*pathlib\.Path"):
            Miner(con, name).frequent(min_count=1)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("sails", LONG, "no table or view 'sails'. Did you mean 'sales'"),
        ("sales", {"transaction": "receipt", "item": "prodct"}, "Did you mean 'product'"),
        ("sales", {"columns": ["zzz"]}, "The columns are 'receipt', 'product'"),
        ("sales", {"columns": []}, "name of a column"),
        ("sales", {"item": "product"}, "Add transaction="),
        ("sales", {"transaction": "receipt"}, "needs item="),
        ("sales", {**LONG, "columns": ["product"]}, "or columns="),
        ("sales", {"layout": "long"}, "takes transaction= and item="),
        ("sales", {**LONG, "layout": "wide"}, "takes columns="),
        ("sales", {"layout": "tall"}, "one of long, baskets, wide, onehot"),
        ("sales", {"layout": "baskets"}, "'receipt' has the type.*with columns="),
        ("sales", {"layout": "onehot"}, "'product' has values other than"),
        ("nothing", LONG, "'nothing' is empty"),
        ("nothing", {}, "'nothing' is empty"),
        (pyarrow.table({"id": [1], "b": [[1]]}), {}, "Pass item='b'"),
        ([], {}, "is empty"),
        (["milk", "tea"], {}, "not a str"),
        ([["007"], [7]], {}, "mix items of type int and str"),
        ([[("a", 1)]], {}, "type tuple can't be an item"),
        ({"a": 1}, {}, "Can't mine a dict"),
    ],
)
def test_invalid_source_raises_input_error(con, shop, source, options, message):
    con.execute("CREATE TABLE nothing AS FROM sales LIMIT 0")
    before = snapshot_database(con)
    with pytest.raises(InputError, match=message):
        Miner(con, source, **options).frequent(min_count=1)
    assert snapshot_database(con) == before


def test_invalid_connection_raises_input_error():
    with pytest.raises(InputError, match="must be a DuckDB connection"):
        Miner("shop.duckdb", "sales").frequent(min_count=1)
