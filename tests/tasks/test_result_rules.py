"""`result.rules()` when the source is modified, renamed or dropped."""

import pytest

import raremine_sql
from raremine_sql import InputError, Miner
from tests.support import reference
from tests.support.helpers import LONG, SHOP, fetch_itemsets, fetch_rules


def compute_expected_rules(result):
    return reference.filter_rules(SHOP, reference.list_splits(fetch_itemsets(result)))


def test_downward_closed_result_needs_no_source(con, shop):
    result = shop.frequent(min_count=2)
    con.execute("DROP TABLE sales")
    assert fetch_rules(result.rules()) == reference.rules(SHOP, 2)


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO sales VALUES (9, 'cake')",
        "DELETE FROM sales WHERE product = 'bread'",
        "UPDATE sales SET receipt = 1 WHERE product = 'bread' OR (product, receipt) = ('cake', 3)",
        "DROP TABLE sales",
    ],
)
def test_modified_source_raises(con, shop, statement):
    result = shop.frequent(min_count=2, keep="closed")
    con.execute(statement)
    reason = "no longer exists" if statement.startswith("DROP") else "has changed"
    with pytest.raises(InputError, match=f"counts from the source, which {reason}"):
        result.rules()


def test_stored_result_reads_recorded_or_explicit_source(database):
    with raremine_sql.connect(database) as con:
        Miner(con, "sales", **LONG).frequent(min_count=2, keep="maximal", into="maximal")
    with raremine_sql.connect(database) as con:
        result = raremine_sql.load(con, "maximal")
        assert fetch_rules(result.rules()) == compute_expected_rules(result)
        con.execute("ALTER TABLE sales RENAME TO old_sales")
        assert fetch_rules(result.rules(source="old_sales")) == compute_expected_rules(result)


def test_loaded_result_of_python_baskets_requires_source(con):
    Miner(con, SHOP).rare(max_count=2, into="rare")
    result = raremine_sql.load(con, "rare")
    with pytest.raises(InputError, match=r"list of baskets\. Pass it again as source="):
        result.rules()
    assert fetch_rules(result.rules(source=SHOP[::-1])) == compute_expected_rules(result)


def test_deleted_result_rows_are_recounted_on_the_source(con, shop):
    result = shop.frequent(min_count=2, into="itemsets")
    con.execute("DELETE FROM itemsets WHERE length = 1")
    assert fetch_rules(result.rules()) == reference.rules(SHOP, 2)


def test_rules_of_a_rule_result_raises(shop):
    with pytest.raises(InputError, match="Only itemsets"):
        shop.rules(min_count=2).rules()
