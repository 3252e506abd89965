"""A stored result stays bound to its source, and the user's objects and columns survive."""

import shutil

import duckdb
import pytest

import raremine_sql
from raremine_sql import InputError, Miner, load, publish, runs
from tests.formats.make import TASK_CALLS, extract_fixture, mine_result
from tests.support.helpers import LONG, SHOP_RARE, fetch_itemsets, fetch_rules, snapshot_database

OTHER_SALES = "sales AS SELECT 1 AS receipt, 'jam' AS product, 0 AS y"
SHADOWING = {
    "temp table": f"CREATE TEMP TABLE {OTHER_SALES}",
    "use schema": f"CREATE SCHEMA side; USE side; CREATE TABLE {OTHER_SALES}",
    "use database": f"ATTACH ':memory:' AS side; USE side; CREATE TABLE {OTHER_SALES}",
}


def fetch_rows(con, query):
    return con.sql(query).fetchall()


@pytest.mark.parametrize("shadowing", SHADOWING)
def test_result_reads_its_own_source_under_any_search_path(con, shop, shadowing):
    stored = shop.minimal_rare(min_count=2, into="rare")
    temporary = shop.minimal_rare(min_count=2)
    derived = stored.rules(min_confidence=0)
    expected_rules = fetch_rules(derived)
    con.execute(SHADOWING[shadowing])
    for result in (stored, temporary, load(con, "memory.main.rare")):
        assert sorted(result.matches().select("receipt").fetchall()) == [(0,), (3,)]
        assert fetch_rules(result.rules(min_confidence=0)) == expected_rules
    assert derived.matches().select("receipt").distinct().fetchall() == [(3,)]
    assert fetch_itemsets(stored.refresh()) == SHOP_RARE
    assert stored.run["source"]["name"] == "sales"


@pytest.mark.parametrize("is_read_only", [False, True])
@pytest.mark.parametrize("shadowing", SHADOWING)
def test_format_1_result_reads_the_source_in_its_own_file(con, tmp_path, shadowing, is_read_only):
    path = extract_fixture("1.duckdb.xz", tmp_path / "shop.duckdb")
    con.execute(f"ATTACH '{path}' AS south {'(READ_ONLY)' * is_read_only}")
    con.execute(f"CREATE TABLE {OTHER_SALES}; {SHADOWING[shadowing]}")
    result = load(con, "south.sets")
    assert sorted(result.matches().select("receipt").fetchall()) == [("0",), ("3",)]
    assert is_read_only or fetch_itemsets(result.refresh()) == SHOP_RARE


def test_attached_file_refreshes_from_its_own_table(database, tmp_path):
    with raremine_sql.connect(database) as con:
        Miner(con, "sales", **LONG).minimal_rare(min_count=2, into="rare")
    south = shutil.copy(database, tmp_path / "copy.duckdb")
    with raremine_sql.connect(database) as con:
        con.execute(f"INSERT INTO sales VALUES (9, 'jam'); ATTACH '{south}' AS south")
        load(con, "south.rare").rules(min_confidence=0, into="south_rules")
        assert fetch_itemsets(load(con, "south.rare").refresh()) == SHOP_RARE
        assert fetch_itemsets(load(con, "rare").refresh()) == SHOP_RARE | {("jam",): 1}
        assert load(con, "south_rules").refresh().run["n"] == 4


def test_source_in_another_file_is_identified_by_its_path(database, tmp_path):
    with raremine_sql.connect(tmp_path / "results.duckdb") as con:
        con.execute(f"ATTACH '{database}' AS data")
        result = Miner(con, "data.sales", **LONG).minimal_rare(min_count=2, into="rare")
        con.execute(f"DETACH data; ATTACH ':memory:' AS data; CREATE TABLE data.{OTHER_SALES}")
        with pytest.raises(InputError, match=r"shop\.duckdb', which is not attached"):
            result.refresh()
        con.execute(f"ATTACH '{database}' AS renamed")
        assert fetch_itemsets(result.refresh()) == SHOP_RARE
        assert fetch_itemsets(result.refresh(source="data.sales")) == {("jam",): 1}
        assert fetch_itemsets(result.refresh()) == {("jam",): 1}


def test_dropped_temp_source_is_not_replaced_by_a_table_of_its_name(con, shop):
    con.execute(SHADOWING["temp table"])
    result = shop.minimal_rare(min_count=2, into="rare")
    con.execute("DROP TABLE temp.sales")
    with pytest.raises(InputError, match="pass it as source="):
        result.refresh()


@pytest.mark.parametrize("task", ["frequent", "rules"])
def test_pattern_ids_survive_and_are_never_reused(con, shop, task):
    result = getattr(shop, task)(min_count=2, into="r")
    columns = "antecedent, consequent" if task == "rules" else "items"

    def fetch_ids():
        return {row[1:]: row[0] for row in fetch_rows(con, f"SELECT id, {columns} FROM r_flat")}

    previous = fetch_ids()
    used_ids, added_count = set(previous.values()), 0
    insert = "INSERT INTO sales VALUES (7, 'bread'), (7, 'pasta')"
    for change in ("SELECT 1", insert, "DELETE FROM sales WHERE receipt = 7", insert):
        con.execute(change)
        result.refresh()
        current = fetch_ids()
        assert all(current[key] == previous[key] for key in current.keys() & previous)
        new_ids = [current[key] for key in current.keys() - previous]
        assert len(set(new_ids) - used_ids) == len(new_ids)
        previous, added_count = current, added_count + len(new_ids)
        used_ids.update(new_ids)
    assert added_count >= 2


def test_ids_distinguish_letter_case_under_a_case_insensitive_collation(con):
    con.execute("SET default_collation = 'nocase'")
    result = Miner(con, [["a"]]).frequent(min_count=1, into="r").refresh(source=[["A"]])
    assert result.relation.select("id, items").fetchall() == [(2, ["A"])]
    changes = result.changes.select("change, items").fetchall()
    assert sorted(changes) == [("added", ["A"]), ("removed", ["a"])]


def test_refresh_keeps_user_columns_indexes_and_comments(con, shop):
    result = shop.minimal_rare(min_count=2, into="r")
    con.execute("""
        ALTER TABLE r ADD COLUMN "my note" VARCHAR DEFAULT 'new';
        ALTER TABLE r ADD COLUMN tags INTEGER[];
        UPDATE r SET "my note" = NULL, tags = [length];
        CREATE UNIQUE INDEX by_id ON r (id);
        COMMENT ON COLUMN r.support IS 'mine';
        INSERT INTO sales VALUES (8, 'jam'), (9, 'bread')
    """)
    rows = result.refresh().refresh().relation.filter("length = 1 OR tags IS NOT NULL")
    assert sorted(rows.select('items, "my note", tags').fetchall()) == [
        (["cake", "lemon"], None, [2]),
        (["jam"], "new", None),
    ]
    assert fetch_rows(con, "SELECT index_name FROM duckdb_indexes()") == [("by_id",)]
    assert fetch_rows(con, "SELECT column_name FROM duckdb_columns() WHERE comment = 'mine'") == [
        ("support",)
    ]
    assert fetch_rows(con, "SELECT DISTINCT typeof(item) FROM r_items") == [("VARCHAR",)]


@pytest.mark.parametrize("name", [*TASK_CALLS, "top_k"])
@pytest.mark.integration
def test_user_column_follows_its_row_in_every_result_kind(con, shop, name):
    con.execute("ALTER TABLE sales ADD COLUMN y INTEGER; UPDATE sales SET y = receipt % 2")
    result = (
        shop.frequent(top_k=5, into="r") if name == "top_k" else mine_result(con, name, into="r")
    )
    key = {"outliers": "receipt", "rules": "[antecedent, consequent]"}.get(name, "items")
    con.execute(f"ALTER TABLE r ADD COLUMN note VARCHAR; UPDATE r SET note = {key}::VARCHAR")
    con.execute("BEGIN; INSERT INTO sales VALUES (-1, 'orange', 1), (-1, 'jam', 1)")
    result.refresh().refresh()
    con.commit()
    notes = fetch_rows(con, f"SELECT note, {key}::VARCHAR FROM r WHERE note IS NOT NULL")
    assert notes
    assert all(note == expected for note, expected in notes)


def test_refresh_refuses_to_drop_a_column_that_it_cannot_match(con):
    outliers = Miner(con, [[1], [1], [2]]).outliers(min_count=2, into="outliers")
    frequent = Miner(con, [[1]]).frequent(min_count=1, into="sets")
    for result, table in ((outliers, "outliers"), (frequent, "sets_refresh_counts")):
        con.execute(f"ALTER TABLE {table} ADD COLUMN note VARCHAR")
        before = snapshot_database(con)
        with pytest.raises(InputError, match=r"would lose .*'note'"):
            result.refresh()
        assert snapshot_database(con) == before


@pytest.mark.parametrize("is_created_first", [True, False])
def test_drop_keeps_a_user_macro_with_a_shared_name(con, shop, is_created_first):
    create_macro = "CREATE OR REPLACE MACRO raremine_label(x) AS x + 1"
    if is_created_first:
        con.execute(create_macro)
    result = shop.frequent(min_count=2, into="r")
    if not is_created_first:
        con.execute(create_macro)
    result.drop()
    query = "SELECT function_name FROM duckdb_functions() WHERE function_name ^@ 'raremine'"
    assert fetch_rows(con, query) == [("raremine_label",)]
    assert fetch_rows(con, "SELECT raremine_label(1)") == [(2,)]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.integration
def test_results_survive_export_and_import(tmp_path, version):
    path = extract_fixture(f"{version}.duckdb.xz", tmp_path / "shop.duckdb")
    with raremine_sql.connect(path) as con:
        expected = {name: load(con, name).in_order().fetchall() for name in TASK_CALLS}
        con.execute(f"EXPORT DATABASE '{tmp_path / 'export'}' (FORMAT parquet)")
    with duckdb.connect() as con:
        con.execute(f"IMPORT DATABASE '{tmp_path / 'export'}'")
        assert {row[0] for row in fetch_rows(con, "FROM raremine_runs()")} == {*TASK_CALLS}
        assert fetch_rows(con, "SELECT basis_count(['pasta'], ['cake'])") == [(2,)]
        for name in TASK_CALLS:
            assert load(con, name).refresh().in_order().fetchall() == expected[name]
            mine_result(con, name, into=name, replace=True).drop()
        assert fetch_rows(con, "SHOW TABLES") == [("sales",), ("sales_files",)]
        assert not fetch_rows(con, "FROM duckdb_functions() WHERE function_name ^@ 'raremine'")


def test_basis_view_ids_are_ranks_in_an_open_transaction(con, shop):
    con.execute("BEGIN")
    basis = shop.negation_basis(min_count=2, into="basis")
    query = "SELECT id, items FROM basis_flat ORDER BY id"
    uncommitted = fetch_rows(con, query)
    con.commit()
    assert [row[0] for row in uncommitted] == list(range(1, len(basis) + 1))
    assert fetch_rows(con, query) == uncommitted


@pytest.mark.parametrize("task", ["minimal_rare", "negation_basis"])
def test_publish_never_replaces_a_working_database(con, shop, tmp_path, task):
    shop.minimal_rare(min_count=2, into="rare")
    with raremine_sql.connect(path := tmp_path / "work.duckdb") as work:
        getattr(Miner(work, [[1, 2], [1]]), task)(min_count=2, into="mine")
    content = path.read_bytes()
    with pytest.raises(InputError, match="'mine', which is not a published copy"):
        publish(con, path, replace=True)
    assert path.read_bytes() == content


@pytest.mark.parametrize("statement", ["CREATE MACRO mine() AS 1", "CREATE SEQUENCE mine"])
def test_publish_never_replaces_a_copy_with_user_objects(con, shop, tmp_path, statement):
    shop.negation_basis(min_count=2, into="basis")
    publish(con, path := tmp_path / "copy.duckdb")
    assert publish(con, path, replace=True) == ["basis"]
    with duckdb.connect(path) as copy:
        copy.execute(statement)
    with pytest.raises(InputError, match="'mine', which raremine did not make"):
        publish(con, path, replace=True)


def test_publish_replaces_a_format_1_copy_but_no_format_1_working_database(con, shop, tmp_path):
    shop.minimal_rare(min_count=2, into="rare")
    copy = extract_fixture("1_published.duckdb.xz", tmp_path / "copy.duckdb")
    assert publish(con, copy, replace=True) == ["rare"]
    work = extract_fixture("1.duckdb.xz", tmp_path / "work.duckdb")
    with duckdb.connect(work) as work_con:
        work_con.execute("DROP TABLE sales; DROP TABLE sales_files")
    with pytest.raises(InputError, match="not a published copy"):
        publish(con, work, replace=True)


def test_published_copy_has_no_directory_notice_or_unlisted_rare_item(con, tmp_path):
    (source := tmp_path / "private" / "drugs.csv").parent.mkdir()
    header, common = "Ward 7 list\n\nreceipt,product\n", "1,tea\n2,tea\n3,tea\n"
    source.write_text(f"{header}{common}1,secretin\n2,Secretin\n3,secretin\n")
    result = Miner(con, source, **LONG).frequent(min_count=3, into="sets")
    source.write_text(f"{header}{common}1,secretin\n2,Secretin\n1,jam\n2,jam\n3,jam\n")
    assert "ecretin" in str(result.refresh().run["notices"])
    publish(con, path := tmp_path / "copy.duckdb")
    with duckdb.connect(path) as copy:
        content = str(
            [snapshot_database(copy), fetch_rows(copy, "SELECT sql FROM duckdb_tables()")]
        )
        changes = fetch_rows(copy, "SELECT items FROM sets_changes ORDER BY ALL")
        assert changes == [(["jam"],), (["jam", "tea"],)]
        assert runs(copy).select("source").fetchall() == [("drugs.csv",)]
        with pytest.raises(InputError, match="source="):
            load(copy, "sets").refresh()
    assert not any(text in content for text in ("ecretin", "private", "Ward"))
