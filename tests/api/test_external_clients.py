"""Stored results as other programs read them: the DuckDB shell, SQLAlchemy and DuckDB 1.4."""

import json
import os
import subprocess
import sys

import pytest
import sqlalchemy

import raremine_sql
from raremine_sql import InputError, Miner, load, publish, runs
from raremine_sql.defaults import MEASURES
from tests.support import reference
from tests.support.helpers import LONG, SHOP, SHOP_RARE, fetch_itemsets

# Another process, which answers each line of SQL with a line of JSON.
CLIENT_SCRIPT = """
import duckdb, json, sys
con = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
for query in sys.stdin:
    print(json.dumps(con.sql(query).fetchall(), default=str), flush=True)
"""
SHARED_MACROS_SQL = "FROM duckdb_functions() WHERE function_name ^@ 'raremine'"


@pytest.fixture
def mined_database(database):
    with raremine_sql.connect(database) as con:
        miner = Miner(con, "sales", **LONG)
        miner.minimal_rare(min_count=2, into="rare")
        miner.rules(min_count=1, min_confidence=0, measures="all", into="rules")
        miner.negation_basis(min_count=1, into="basis")
    return database


@pytest.fixture
def client_factory():
    processes = []

    def start_process(path, mode="read", python=sys.executable):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        processes.append(
            process := subprocess.Popen([python, "-c", CLIENT_SCRIPT, path, mode], **pipes)
        )

        def run_query(query):
            print(query, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        run_query("SELECT 1")
        return run_query

    yield start_process
    for process in processes:
        process.communicate()


def test_shared_macros_equal_the_rule_measures(mined_database, client_factory):
    run_query, counts = (
        client_factory(mined_database),
        "support_count, antecedent_count, consequent_count, 4",
    )
    names = (
        name for name in MEASURES[3:] if not name.startswith(("odds_ratio_", "relative_risk_"))
    )
    for name in {"lift", "leverage", "conviction", *names}:
        assert (
            run_query(f"FROM rules WHERE raremine_{name}({counts}) IS DISTINCT FROM {name}") == []
        )
    assert run_query(
        "SELECT raremine_label([1, 2], [3]), raremine_rule_label(['a'], ['b', 'c']), "
        "raremine_is_subset([1], [1]), raremine_is_proper_subset([1], [1]), "
        "raremine_holds([1, 2], [1]), raremine_holds([1, 2], [1], negated := [2])"
    ) == [["1, 2, not 3", "a → b, c", True, False, True, False]]


def test_shared_macros_are_dropped_with_the_last_result(mined_database):
    with raremine_sql.connect(mined_database) as con:
        rows = runs(con).select("name, task, source, n").fetchall()
        assert rows[1:] == [("rare", "minimal_rare", "sales", 4), ("rules", "rules", "sales", 4)]
        for name, *_ in rows:
            assert con.sql(SHARED_MACROS_SQL).fetchall()
            load(con, name).drop()
        assert con.sql(SHARED_MACROS_SQL).fetchall() == runs(con).fetchall() == []
        assert con.sql("SHOW TABLES").fetchall() == [("sales",)]


def test_every_column_has_a_comment(mined_database):
    with raremine_sql.connect(mined_database) as con:
        query = "SELECT comment FROM duckdb_columns() WHERE NOT internal AND table_name <> 'sales'"
        comments = [comment for (comment,) in con.sql(query).fetchall()]
    assert len(comments) > 60
    assert all(comment and "in the source" not in comment for comment in comments)


def test_sqlalchemy_reflects_and_queries_the_views(mined_database):
    engine = sqlalchemy.create_engine(
        f"duckdb:///{mined_database}", connect_args={"read_only": True}
    )
    with engine.connect() as con:
        assert {"rare_flat", "rules_items"} <= set(sqlalchemy.inspect(con).get_view_names())
        flat = sqlalchemy.table("rare_flat", *map(sqlalchemy.column, ["items", "support_count"]))
        query = sqlalchemy.select(flat).where(flat.c["items"].like("%lemon%"))
        assert con.execute(query).all() == [("cake, lemon", 1)]
    engine.dispose()


@pytest.mark.integration
@pytest.mark.skipif("DUCKDB_1_4_PYTHON" not in os.environ, reason="DUCKDB_1_4_PYTHON is not set")
def test_duckdb_1_4_opens_stored_and_published_files(mined_database, client_factory, tmp_path):
    with raremine_sql.connect(mined_database, read_only=True) as con:
        publish(con, copy := tmp_path / "copy.duckdb")
    for path in (mined_database, copy):
        run_query = client_factory(path, python=os.environ["DUCKDB_1_4_PYTHON"])
        assert run_query("SELECT version()")[0][0].startswith("v1.4")
        assert run_query("SELECT items FROM rare_flat ORDER BY 1") == [["bread"], ["cake, lemon"]]
        assert run_query("SELECT item FROM rare_items ORDER BY 1") == [
            ["bread"],
            ["cake"],
            ["lemon"],
        ]
        assert run_query("SELECT name FROM raremine_runs() ORDER BY 1") == [
            ["basis"],
            ["rare"],
            ["rules"],
        ]
        assert run_query("SELECT raremine_label([1]), raremine_lift(1, 2, 2, 8)") == [["1", 2]]
        assert run_query("SELECT basis_count(['pasta'], ['cake'])") == [[2]]


@pytest.mark.integration
def test_new_results_are_published_while_a_dashboard_reads_the_old(
    mined_database, client_factory, tmp_path
):
    path, query = tmp_path / "dashboard.duckdb", "SELECT items FROM rare_flat ORDER BY 1"
    with raremine_sql.connect(mined_database) as con:
        assert publish(con, path, results="rare") == ["rare"]
        query_dashboard = client_factory(path)
        Miner(con, "sales", **LONG).frequent(min_count=2, into="rare", replace=True)
        with pytest.raises(InputError, match="replace=True"):
            publish(con, path)
        assert sorted(publish(con, path, replace=True)) == ["basis", "rare", "rules"]
    assert query_dashboard(query) == [["bread"], ["cake, lemon"]]
    assert client_factory(path)(query) == sorted(
        [", ".join(items)] for items in reference.frequent(SHOP, 2)
    )
    assert ["sales"] not in client_factory(path)("SHOW TABLES")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["dashboard.duckdb", "shop.duckdb"]


def test_published_result_equals_the_stored_one(con, shop, tmp_path):
    con.execute("CREATE SCHEMA side")
    run = shop.minimal_rare(min_count=2, into="side.rare").run
    publish(con, tmp_path / "copy.duckdb")
    with raremine_sql.connect(tmp_path / "copy.duckdb") as copy:
        result = load(copy, "side.rare")
        assert fetch_itemsets(result) == SHOP_RARE
    assert all(result.run[key] == run[key] for key in ("id", "task", "options", "n", "rows"))


def test_publish_never_replaces_an_unmanaged_or_open_database(
    con, shop, mined_database, client_factory, tmp_path
):
    shop.minimal_rare(min_count=2, into="rare")
    before = mined_database.read_bytes()
    with pytest.raises(InputError, match="'sales', which raremine did not make"):
        publish(con, mined_database, replace=True)
    with pytest.raises(InputError, match="must name stored results, but 'sales'"):
        publish(con, tmp_path / "copy.duckdb", results="sales")
    with (
        raremine_sql.connect(mined_database) as source_con,
        pytest.raises(InputError, match="has it open"),
    ):
        publish(source_con, mined_database, replace=True)
    assert mined_database.read_bytes() == before
    client_factory(mined_database, "write")
    with pytest.raises(InputError, match="open for writing"):
        publish(con, mined_database, replace=True)


@pytest.mark.integration
def test_locked_database_raises_with_the_process_id(mined_database, client_factory):
    client_factory(mined_database)
    with pytest.raises(InputError, match=r"locked: another program \(PID \d+\).* publish a copy"):
        raremine_sql.connect(mined_database)
