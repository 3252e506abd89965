import shutil

import duckdb
import pytest

import raremine_sql
from raremine_sql import InputError, Miner, load
from tests.support.helpers import LONG, SHOP_RARE, fetch_itemsets, snapshot_database

ITEMSET_COLUMNS = "id BIGINT, items VARCHAR[], length INTEGER, support_count BIGINT, support DOUBLE"
RULE_COLUMNS = (
    "id BIGINT, antecedent VARCHAR[], consequent VARCHAR[], length INTEGER, support_count BIGINT, "
    "support DOUBLE, antecedent_count BIGINT, consequent_count BIGINT, confidence DOUBLE, "
    "lift DOUBLE, leverage DOUBLE, conviction DOUBLE"
)


def format_columns(relation):
    return ", ".join(f"{c} {t}" for c, t in zip(relation.columns, relation.types, strict=True))


@pytest.mark.parametrize("min_count", [2, 99])
def test_columns_are_the_same_when_empty(shop, min_count):
    assert format_columns(shop.frequent(min_count=min_count).relation) == ITEMSET_COLUMNS
    assert format_columns(shop.rules(min_count=min_count).relation) == RULE_COLUMNS


def test_a_result_is_temporary_unless_stored(con, shop):
    result = shop.minimal_rare(min_count=2)
    tables = con.sql("SELECT table_name, temporary FROM duckdb_tables() ORDER BY ALL").fetchall()
    assert tables == [(result.table, True), ("sales", False)]
    query = f"SELECT items FROM {result.table} WHERE list_contains(items, 'cake')"
    assert con.sql(query).fetchall() == [(["cake", "lemon"],)]


def test_result_converts_to_pandas_polars_and_arrow(shop):
    result = shop.minimal_rare(min_count=2)
    expected = [list(items) for items in SHOP_RARE]
    assert sorted(map(list, result.df()["items"])) == expected
    assert sorted(result.pl()["items"].to_list()) == expected
    assert sorted(result.arrow()["items"].to_pylist()) == expected


def test_run_record_describes_task_source_and_levels(con, shop):
    [(time_zone,)] = con.sql("SELECT current_setting('TimeZone')").fetchall()
    run = shop.minimal_rare(min_support=0.5, max_length=3).run
    assert (run["task"], run["n"], run["rows"]) == ("minimal_rare", 4, 2)
    assert run["options"] == {"min_support": 0.5, "include_zero": False, "max_length": 3}
    assert run["source"] == {
        "kind": "table",
        "name": "sales",
        "table": {"database": "memory", "path": None, "schema": "main", "name": "sales"},
        "layout": "long",
        "transaction": ["receipt"],
        "columns": ["product"],
        **{"paths": [], "file": {}, "bins": {}, "known_by": []},
        "options": dict.fromkeys(run["source"]["options"])
        | {"transaction": ["receipt"], "item": "product", "bins": "auto", "time_zone": time_zone}
        | {"column_time_zones": {}, "with_steps": False},
        "fingerprint": shop.frequent(min_count=1).run["source"]["fingerprint"],
    }
    assert [(level["level"], level["rows"]) for level in run["levels"]] == [(1, 1), (2, 1)]
    assert run["seconds"] >= sum(level["seconds"] for level in run["levels"]) > 0
    assert run["versions"]["duckdb"] == duckdb.__version__


def test_stored_result_loads_from_a_copied_database(database):
    with raremine_sql.connect(database) as con:
        run = Miner(con, "sales", **LONG).minimal_rare(min_count=2, into="rare").run
        con.execute("DROP TABLE sales")
    copy = shutil.copy(database, database.with_name("copy.duckdb"))
    with duckdb.connect(copy, read_only=True) as con:
        result = load(con, "rare")
        assert (fetch_itemsets(result), result.run, result.table) == (SHOP_RARE, run, "rare")
        flat = con.sql("SELECT items FROM rare_flat ORDER BY ALL").fetchall()
        assert flat == [("bread",), ("cake, lemon",)]
        joined = con.sql("SELECT item, length FROM rare JOIN rare_items USING (id)").fetchall()
        assert sorted(joined) == [("bread", 1), ("cake", 2), ("lemon", 2)]
        with pytest.raises(InputError, match="read-only"):
            result.drop()


def test_new_file_uses_v1_4_storage_and_allows_default_connections(database):
    with raremine_sql.connect(database) as con, duckdb.connect(database) as default_con:
        Miner(con, "sales", **LONG).frequent(min_count=2, into="sets")
        [(tags,)] = default_con.sql(
            "SELECT tags FROM duckdb_databases() WHERE NOT internal"
        ).fetchall()
    assert tags["storage_version"].startswith("v1.4")


def test_rule_views_list_antecedent_and_consequent_items(con, shop):
    shop.rules(min_count=2, min_confidence=1, into="r")
    [(rule,)] = con.sql(
        "SELECT id FROM r_flat WHERE antecedent = 'cake' AND consequent = 'orange, pasta'"
    ).fetchall()
    sides = con.sql(f"SELECT side, item FROM r_items WHERE id = {rule} ORDER BY ALL").fetchall()
    assert sides == [("antecedent", "cake"), ("consequent", "orange"), ("consequent", "pasta")]


@pytest.mark.parametrize("into", ["staging.rare", "other.rare", "other.main.rare", "temp.rare"])
def test_into_accepts_a_qualified_name(con, shop, into):
    con.execute("CREATE SCHEMA staging; ATTACH ':memory:' AS other")
    before = snapshot_database(con)
    shop.minimal_rare(min_count=2, into=into)
    assert sorted(con.sql(f"SELECT items FROM {into}_flat").fetchall()) == [
        ("bread",),
        ("cake, lemon",),
    ]
    load(con, into).drop()
    assert snapshot_database(con) == before


def test_replacing_a_result_requires_replace_and_invalidates_the_old_one(con, shop):
    first = shop.minimal_rare(min_count=2, into="sets")
    with pytest.raises(InputError, match="replace=True"):
        shop.frequent(min_count=2, into="SETS")
    shop.rules(min_count=2, into="sets", replace=True)
    assert "antecedent" in con.sql("FROM sets_flat").columns
    with pytest.raises(InputError, match="no longer this result"):
        first.drop()
    with pytest.raises(InputError, match="no longer this result"):
        first.df()


@pytest.mark.parametrize(
    "create_sql",
    [
        "CREATE TABLE sets AS SELECT 1",
        "CREATE VIEW sets AS SELECT 1",
        "CREATE TEMP TABLE sets AS SELECT 1",
        "CREATE TABLE sets_items AS SELECT 1",
        "CREATE VIEW sets_flat AS SELECT 1",
    ],
)
def test_unmanaged_object_is_never_replaced(con, shop, create_sql):
    con.execute(create_sql)
    before = snapshot_database(con)
    with pytest.raises(InputError, match="did not make it"):
        shop.frequent(min_count=2, into="sets", replace=True)
    assert snapshot_database(con) == before


def test_table_recreated_under_a_result_name_is_unmanaged(con, shop):
    result = shop.frequent(min_count=2, into="sets")
    con.execute("CREATE OR REPLACE TABLE sets AS FROM sets WHERE length = 1")
    for operation in (
        result.drop,
        lambda: load(con, "sets"),
        lambda: shop.frequent(min_count=2, into="sets", replace=True),
    ):
        with pytest.raises(InputError):
            operation()
    items = con.sql("SELECT items[1] FROM sets ORDER BY ALL").fetchall()
    assert items == [("cake",), ("lemon",), ("orange",), ("pasta",)]


def test_name_is_reusable_after_drop_table(con, shop):
    shop.frequent(min_count=2, into="sets")
    con.execute("DROP TABLE sets")
    assert fetch_itemsets(shop.minimal_rare(min_count=2, into="sets")) == SHOP_RARE


def test_len_returns_the_current_row_count(con, shop):
    result = shop.frequent(min_count=2, into="sets")
    con.execute("DELETE FROM sets WHERE length > 1")
    assert (len(result), result.run["rows"]) == (4, 11)


def test_missing_schema_and_newer_format_raise_input_error(con, shop):
    with pytest.raises(InputError, match="no schema or database 'nowhere'"):
        shop.frequent(min_count=2, into="nowhere.sets")
    con.execute("""COMMENT ON TABLE sales IS 'raremine-sql run record: {"format": 99}'""")
    with pytest.raises(InputError, match="newer raremine-sql"):
        load(con, "sales")
