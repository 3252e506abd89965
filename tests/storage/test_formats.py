"""A database in any released format loads, scores and refreshes."""

import pytest

import raremine_sql
from raremine_sql.backends import QualifiedName, create_backend
from raremine_sql.storage.migrations import FORMAT, migrate_record
from tests.formats.make import TASK_CALLS, extract_fixture, mine_result


def assert_equal_to_fresh_runs(path):
    with raremine_sql.connect(path) as con:
        for name in TASK_CALLS:
            stored, fresh = raremine_sql.load(con, name), mine_result(con, name)
            assert stored.in_order().fetchall() == fresh.in_order().fetchall() != []
            view_ids = con.table(f"{name}_flat").select("id").fetchall()
            assert len(set(view_ids)) == len(view_ids) == len(stored)
        scores = [
            model.predict_proba("sales")
            for model in (raremine_sql.load(con, "model"), mine_result(con, "model"))
        ]
        assert scores[0] == pytest.approx(scores[1])


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
@pytest.mark.integration
def test_each_format_loads_and_refreshes(version, tmp_path):
    path = extract_fixture(f"{version}.duckdb.xz", tmp_path / "shop.duckdb")
    assert_equal_to_fresh_runs(path)
    (tmp_path / "second.csv").write_text("receipt,product,y\n4,tea,0\n4,cake,0\n")
    changes = raremine_sql.Watcher(path, tmp_path, table="sales", settle=0).poll()
    assert ("sets", 2, ["tea"]) in [
        (change["result"], change["refresh"], change.get("items")) for change in changes
    ]
    assert_equal_to_fresh_runs(path)


def test_format_1_ranking_migrates_without_a_significance_test(con, shop):
    record = shop.rules(top_k=3, significance=None, into="ranked").run
    options = {name: value for name, value in record["options"].items() if name != "significance"}
    with create_backend(con) as backend:
        name, catalog = QualifiedName("memory", "main", "ranked"), backend.read_catalog()
        assert migrate_record(catalog, name, record | {"format": 1, "options": options}) == record
