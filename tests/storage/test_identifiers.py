"""Special characters in items and names are quoted, and never interpreted."""

import pyarrow
import pytest

from raremine_sql import Miner, load
from tests.support import reference
from tests.support.helpers import fetch_itemsets, fetch_rules

ITEMS = ["a,b", "it's", "{{ x }}", "007", "7", 'q"', "Z", "\u00e9", "a\\", "$1", "NULL", "a\nb"]
NAMES = [
    *("order lines", "select", 'say "hi"', "it's", "{{ x }}", "a--b", "a/*b*/", "1st", "$1?"),
    *(
        "t; DROP TABLE unrelated",
        "\u00c9t\u00e9",
        "a\\",
        "a\nb",
        "tid",
        "label",
        "element",
        "rowid",
    ),
]


def quote_identifier(name):
    return '"' + name.replace('"', '""') + '"'


def test_items_are_preserved_in_code_point_order(con):
    baskets = [ITEMS[:5], ITEMS[3:8], ITEMS[7:]]
    miner = Miner(con, baskets)
    assert fetch_itemsets(miner.frequent(min_count=1)) == reference.frequent(baskets, 1)
    assert fetch_rules(miner.rules(min_count=1)) == reference.rules(baskets, 1)


@pytest.mark.parametrize("name", NAMES)
def test_any_name_for_a_table_or_column(con, name):
    con.execute("CREATE TABLE unrelated (x INTEGER)")
    con.execute(
        f"CREATE TABLE {quote_identifier(name)} AS SELECT 1 AS k, 'v' AS {quote_identifier(name)}"
    )
    for variant in (name, quote_identifier(name)):
        long = Miner(con, variant, transaction="k", item=variant)
        assert fetch_itemsets(long.frequent(min_count=1)) == {("v",): 1}
    keyed = Miner(con, f"main.{quote_identifier(name)}", transaction=name, item="k")
    assert fetch_itemsets(keyed.frequent(min_count=1)) == {(1,): 1}
    wide = Miner(con, name, columns=[name])
    assert fetch_itemsets(wide.frequent(min_count=1)) == {(f"{name}=v",): 1}
    onehot = Miner(con, pyarrow.table({name: [True]}))
    assert fetch_itemsets(onehot.frequent(min_count=1)) == {(name,): 1}
    assert con.sql("FROM unrelated").fetchall() == []


@pytest.mark.parametrize("name", NAMES)
def test_any_name_for_a_result(con, name):
    stored = Miner(con, [["v"]]).frequent(min_count=1, into=name)
    assert con.sql(f"SELECT items FROM {quote_identifier(name)}").fetchall() == [(["v"],)]
    assert con.sql(f"SELECT item FROM {quote_identifier(name + '_items')}").fetchall() == [("v",)]
    load(con, stored.table).drop()
    assert con.sql("SHOW TABLES").fetchall() == []


def test_a_table_with_a_dot_in_its_name(con):
    con.execute("""CREATE TABLE "sales.2027" AS SELECT ['v'] AS b""")
    for variant in ("sales.2027", '"sales.2027"'):
        assert fetch_itemsets(Miner(con, variant).frequent(min_count=1)) == {("v",): 1}
