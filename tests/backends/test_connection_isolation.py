"""A run leaves the caller's database, transaction and settings unchanged."""

import os
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import raremine_sql
from raremine_sql import InputError, Miner, TooManyPatterns, load
from tests.support import reference
from tests.support.helpers import (
    LONG,
    SHOP,
    SHOP_RARE,
    fetch_itemsets,
    fetch_rules,
    observe_statements,
    snapshot_database,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")


def test_read_only_connection_mines_but_does_not_store(database):
    with raremine_sql.connect(database, read_only=True) as con:
        miner = Miner(con, "sales", **LONG)
        assert fetch_itemsets(miner.minimal_rare(min_count=2)) == SHOP_RARE
        relation_miner = Miner(con, con.sql("FROM sales"), **LONG)
        assert fetch_itemsets(relation_miner.minimal_rare(min_count=2)) == SHOP_RARE
        with pytest.raises(InputError, match="read-only"):
            miner.minimal_rare(min_count=2, into="rare")


@pytest.mark.parametrize("end_statement", ["COMMIT", "ROLLBACK"])
def test_callers_transaction_is_read_and_left_open(con, shop, end_statement):
    before = snapshot_database(con)
    con.execute("BEGIN; INSERT INTO sales VALUES (9, 'jam')")
    assert fetch_itemsets(shop.minimal_rare(min_count=2, into="rare")) == SHOP_RARE | {("jam",): 1}
    con.execute(end_statement)
    if end_statement == "COMMIT":
        assert fetch_itemsets(load(con, "rare")) == SHOP_RARE | {("jam",): 1}
        load(con, "rare").drop()
    assert snapshot_database(con) == before


@pytest.mark.slow
def test_large_levels_inside_a_transaction(con):
    """Uncommitted tables have other rowids, and large ones are scanned in parallel."""
    rng = random.Random(0)
    baskets = [rng.sample(range(900), 11) for _ in range(1000)]
    con.execute("SET preserve_insertion_order = false; BEGIN")
    miner = Miner(con, baskets)
    options = {"min_count": 1, "max_length": 3, "min_confidence": 0.6}
    assert fetch_rules(miner.rules(**options)) == reference.rules(baskets, **options)
    options = {"min_count": 2, "max_length": 2, "include_zero": True}
    assert fetch_itemsets(miner.minimal_rare(**options)) == reference.minimal_rare(
        baskets, **options
    )


def test_errors_keep_the_callers_uncommitted_rows(con, shop, tmp_path):
    malformed_path = tmp_path / "malformed.csv"
    malformed_path.write_bytes(b"receipt,product\n" + b"1,tea\n" * 50_000 + b"2,tea,jam\n")
    con.execute("BEGIN; INSERT INTO sales VALUES (9, 'jam')")
    before = snapshot_database(con)
    for operation in (
        lambda: Miner(con, "nothing").frequent(min_count=1),
        lambda: Miner(con, "sales", transaction="receipt", item="no").frequent(min_count=1),
        lambda: Miner(con, malformed_path, **LONG).frequent(min_count=1),
        lambda: shop.frequent(min_count=1, into="sales"),
        lambda: shop.frequent(min_count=1, into="nowhere.sets"),
        lambda: shop.frequent(min_count=1, max_patterns=7),
        lambda: load(con, "nothing"),
    ):
        with pytest.raises((InputError, TooManyPatterns)):
            operation()
        assert snapshot_database(con) == before
    con.execute("COMMIT")
    assert con.sql("SELECT product FROM sales WHERE receipt = 9").fetchall() == [("jam",)]


def test_failing_view_raises_input_error(con, shop):
    con.execute("CREATE VIEW bad AS SELECT receipt, product::INTEGER AS product FROM sales")
    before = snapshot_database(con)
    with pytest.raises(InputError, match="Could not convert"):
        Miner(con, "bad", **LONG).frequent(min_count=1)
    assert snapshot_database(con) == before


@posix_only
@pytest.mark.parametrize("in_transaction", [pytest.param(False, marks=pytest.mark.slow), True])
@pytest.mark.integration
def test_interrupt_at_any_statement_leaves_the_old_or_the_new_result(con, shop, in_transaction):
    frame = con.sql("FROM sales").df()
    if in_transaction:
        con.execute("BEGIN")

    def replace_result(min_count):
        return Miner(con, frame, **LONG).minimal_rare(min_count=min_count, into="r", replace=True)

    def snapshot_names():
        tables, *others = snapshot_database(con)
        return [row[:2] for row in tables], others

    old = fetch_itemsets(replace_result(3))
    log_messages = []
    with observe_statements(log_messages.append):
        replace_result(2)
    before, results = snapshot_names(), []
    for index in range(len(log_messages)):
        if not results or results[-1] != old:
            replace_result(3)
        countdown = iter(range(index, -len(log_messages) - 99, -1))

        def send_interrupt(_, countdown=countdown):
            if next(countdown) == 0:
                signal.raise_signal(signal.SIGINT)

        with observe_statements(send_interrupt), pytest.raises(KeyboardInterrupt):
            replace_result(2)
        assert snapshot_names() == before, log_messages[index]
        results.append(fetch_itemsets(load(con, "r")))
    assert all(result in (old, SHOP_RARE) for result in results)
    assert results.count(old) > len(results) / 2


@posix_only
@pytest.mark.parametrize("into", [None, "sets"])
def test_interrupt_while_staging_leaves_the_callers_transaction_unchanged(con, shop, into):
    con.execute("BEGIN")
    before = snapshot_database(con)

    def send_interrupt(statement):
        if "_staging" in statement and "CREATE" in statement:
            signal.raise_signal(signal.SIGINT)

    with observe_statements(send_interrupt), pytest.raises(KeyboardInterrupt):
        shop.frequent(min_count=1, into=into)
    assert snapshot_database(con) == before


@posix_only
@pytest.mark.parametrize("in_transaction", [False, True])
def test_interrupt_during_a_statement_leaves_the_database_unchanged(con, shop, in_transaction):
    con.execute("""
        CREATE VIEW slow AS
        SELECT range AS receipt, range % 7 AS product
        FROM range(3000000) WHERE md5(range::TEXT) < '1'
    """)
    con.execute(f"{'BEGIN;' if in_transaction else ''} INSERT INTO sales VALUES (9, 'jam')")
    before = snapshot_database(con)

    def send_interrupt(statement):
        if '"slow"' in statement:
            threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]).start()

    with observe_statements(send_interrupt), pytest.raises(KeyboardInterrupt):
        Miner(con, "slow", **LONG).frequent(min_count=1, into="sets")
    assert snapshot_database(con) == before
    assert con.sql("FROM sales WHERE receipt = 9").fetchall() == [(9, "jam")]


@pytest.mark.parametrize(
    "setting",
    [
        "default_order = 'DESC'",
        "default_collation = 'nocase'",
        "integer_division = true",
        "ieee_floating_point_ops = false",
        "preserve_insertion_order = false",
        "preserve_identifier_case = false",
        "threads = 1",
    ],
)
def test_callers_settings_do_not_change_results(con, setting):
    rng = random.Random(0)
    items = [f"{letter}{number}" for letter in "aAB" for number in range(40)]
    baskets = SHOP + [rng.sample(items, 4) for _ in range(150)]
    con.execute(f"SET {setting}")
    miner = Miner(con, baskets)
    assert fetch_itemsets(miner.minimal_rare(min_count=2)) == reference.minimal_rare(baskets, 2)
    assert fetch_rules(miner.rules(min_count=1)) == reference.rules(baskets, 1)


def test_concurrent_miners_are_isolated(con, shop):
    def mine_itemsets(number):
        with con.cursor() as cursor:
            result = Miner(cursor, "sales", **LONG).minimal_rare(min_count=2, into=f"r{number}")
            return fetch_itemsets(result)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(mine_itemsets, range(8))) == [SHOP_RARE] * 8


@pytest.mark.parametrize(
    ("setup_sql", "bit_count", "is_raised"),
    [
        ("SELECT 1", 12, True),
        ("SET SESSION perfect_ht_threshold = 5", 5, True),
        ("SET lock_configuration = true", 12, False),
        ("BEGIN", 12, False),
    ],
)
def test_perfect_hash_threshold_is_restored(con, caplog, setup_sql, bit_count, is_raised):
    con.sql("SELECT range // 9 AS receipt, hash(range) % 220 AS product FROM range(60000)").create(
        "sales"
    )
    expected = con.sql("""
        SELECT [one.product, other.product], count(DISTINCT receipt) AS count
        FROM sales AS one JOIN sales AS other USING (receipt)
        WHERE one.product < other.product GROUP BY ALL HAVING count >= 20
    """).fetchall()
    con.execute(setup_sql)
    caplog.set_level("DEBUG", "raremine_sql.search")
    thresholds = set()

    def fetch_threshold():
        return con.sql("SELECT current_setting('perfect_ht_threshold')").fetchall()[0][0]

    def record_threshold(message):
        # The duration is logged as a comment, once the connection is idle.
        if message.startswith("--"):
            thresholds.add(fetch_threshold())

    with observe_statements(record_threshold):
        result = Miner(con, "sales", **LONG).frequent(min_count=20, min_length=2)
    assert "perfect hash aggregate" in caplog.text
    assert (max(thresholds) > 12) == is_raised
    assert fetch_itemsets(result) == {tuple(items): count for items, count in expected} != {}
    assert fetch_threshold() == bit_count
