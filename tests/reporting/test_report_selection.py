"""`where=` selects the rows of a report, which is refused above its limits."""

import json
import re

import pytest

from raremine_sql import InputError, Miner
from raremine_sql.reporting.html import selection

SECRET = "zidovudine"
BASKETS = [["aspirin", "statin"]] * 8 + [["aspirin", SECRET], ["insulin"]]


@pytest.mark.parametrize(
    ("where", "expected_items", "is_shown"),
    [
        (f"NOT list_contains(items, '{SECRET}')", ["insulin"], False),
        ("support_count = 1 AND support BETWEEN 0 AND 0.5", ["insulin", SECRET], True),
        (f"length = 2 -- {SECRET}", [], False),
    ],
)
def test_a_report_names_only_the_selected_items(con, tmp_path, where, expected_items, is_shown):
    Miner(con, BASKETS).minimal_rare(min_count=5).report(tmp_path / "r.html", where=where)
    text = (tmp_path / "r.html").read_text()
    data = json.loads(re.search(r'id="report-data"[^>]*>(.*?)</script>', text)[1])
    assert (data["itemNames"], data["rowCount"]) == (expected_items, len(expected_items))
    assert f"{len(expected_items)} of the result's 2 rows" in text
    assert (where in text, SECRET in text) == (is_shown, SECRET in expected_items)


@pytest.mark.parametrize("where", ["lifts > 2", "length >", "true; DROP TABLE sales", "", 5])
def test_an_invalid_condition_is_an_input_error(con, shop, tmp_path, where):
    result = shop.frequent(min_count=2)
    con.execute("BEGIN")
    with pytest.raises(InputError, match="where= must be a SQL condition on the columns id, items"):
        result.report(tmp_path / "r.html", where=where)
    assert len(con.table("sales")) > 0
    assert not (tmp_path / "r.html").exists()


@pytest.mark.parametrize("limit_name", ["MAX_ROW_COUNT", "MAX_ITEM_COUNT"])
def test_a_result_above_a_limit_needs_a_condition(shop, tmp_path, monkeypatch, limit_name):
    monkeypatch.setattr(selection, limit_name, 4)
    result, path = shop.frequent(min_count=2), tmp_path / "r.html"
    for where in (None, "length < 3"):
        with pytest.raises(InputError, match=r"at most 4\. Select fewer rows with where="):
            result.report(path, where=where)
    assert not path.exists()
    result.report(path, where="length = 1")
    assert "4 frequent itemsets" in path.read_text()
