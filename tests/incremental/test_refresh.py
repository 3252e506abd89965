"""A refreshed result equals a fresh one, whatever happened to its source."""

import random
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

import pandas
import pytest

import raremine_sql
from raremine_sql import InputError, Miner, load
from raremine_sql.incremental import FullRefreshReason
from tests.support import reference
from tests.support.helpers import (
    LONG,
    SHOP,
    SHOP_RARE,
    fetch_class_counts,
    fetch_itemsets,
    fetch_rules,
    snapshot_database,
)

pytestmark = pytest.mark.usefixtures("random_strategies")

EVENTS = {"transaction": "tid", "item": "item"}


class RandomTable:
    """A table that changes at random, and the same baskets in Python."""

    def __init__(self, path, rng, item_count):
        self.path, self.rng, self.item_count = path, rng, item_count
        self.con = raremine_sql.connect(path)
        # A transaction's class follows from its key.
        self.con.execute("CREATE TABLE events (tid INTEGER, item INTEGER, y AS (tid % 3 = 0))")
        self.last_tid = 0
        self.append_transactions(rng.randint(15, 40))

    def fetch_baskets(self):
        query = "SELECT tid, list(item) FILTER (item IS NOT NULL) FROM events GROUP BY tid"
        return {tid: items or [] for tid, items in self.con.sql(query).fetchall()}

    def append_transactions(self, transaction_count=None):
        rng, rows = self.rng, []
        for _ in range(transaction_count or rng.randint(1, 8)):
            self.last_tid += 1
            items = [
                i
                for i in range(self.item_count)
                if rng.random() < 0.75 - 0.55 * i / self.item_count
            ]
            rows += [
                (self.last_tid, item) for item in items + items[:1] * (self.last_tid % 2) or [None]
            ]
        self.con.execute(
            "INSERT INTO events SELECT unnest(?), unnest(?)", list(zip(*rows, strict=True))
        )

    def insert_late_item(self):
        tid = self.rng.choice([None, *range(1, self.last_tid)])
        self.con.execute(
            "INSERT INTO events VALUES (?, ?)", [tid, self.rng.randrange(self.item_count)]
        )

    def add_new_item(self):
        self.item_count += 1
        self.append_transactions()

    def update_items(self):
        values = [self.rng.randrange(self.item_count) for _ in range(3)]
        self.con.execute("UPDATE events SET item = ? WHERE item = ? AND tid % 4 = ? % 4", values)

    def delete_rows(self):
        parameters = [self.rng.randrange(7), self.rng.randrange(self.item_count)]
        self.con.execute(
            "DELETE FROM events WHERE tid > 3 AND (tid % 7 = ? OR item = ? AND tid % 2 = 0)",
            parameters,
        )

    def reopen_database(self):
        self.con.close()
        self.con = raremine_sql.connect(self.path)

    def apply_random_changes(self):
        steps = [
            self.append_transactions,
            self.append_transactions,
            self.insert_late_item,
            self.add_new_item,
            self.update_items,
            self.delete_rows,
        ]
        for step in self.rng.sample([*steps, self.reopen_database], self.rng.randint(0, 2)):
            step()


def compute_min_count(options, n):
    min_support = options.get("min_support")
    return (
        next(count for count in range(1, n + 2) if count / n >= min_support)
        if min_support
        else options["min_count"]
    )


def compute_expected(task, options, baskets):
    """Return the reference result, and the baskets in which its patterns are counted."""
    other_options = {
        name: value for name, value in options.items() if not name.startswith(("min_c", "min_s"))
    }
    all_baskets = list(baskets.values())
    if task != "emerging":
        return getattr(reference, task)(
            all_baskets, compute_min_count(options, len(all_baskets)), **other_options
        ), all_baskets
    target_baskets = [basket for tid, basket in baskets.items() if tid % 3 == 0]
    del other_options["target"]
    is_target = [tid % 3 == 0 for tid in baskets]
    return reference.emerging(
        all_baskets, is_target, compute_min_count(options, len(target_baskets)), **other_options
    ), target_baskets


TASKS = [
    ("frequent", {}),
    ("minimal_rare", {}),
    ("minimal_rare", {"include_zero": True, "max_length": 4}),
    ("perfectly_rare", {"max_count": 22}),
    ("rules", {"max_count": 30, "max_length": 3}),
    ("emerging", {"target": True, "min_growth": 1.3}),
    ("emerging", {"target": True, "min_growth": 1.6, "keep": "minimal"}),
]


@pytest.mark.parametrize("variant", [0, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("task_index", range(len(TASKS)))
@pytest.mark.integration
def test_random_changes_and_refreshes_equal_the_reference(tmp_path, task_index, variant, iteration):
    seed = 2 * task_index + (task_index + variant) % 2
    rng = random.Random(seed + 100 * iteration)
    table, (task, task_options) = RandomTable(tmp_path / "db.duckdb", rng, 6), TASKS[seed // 2]
    minimums = [
        {"min_count": rng.randint(1, 8)},
        {"min_support": rng.choice([0.1, 0.2, 0.3])},
    ]
    options, label = task_options | minimums[seed % 2], "y" if task == "emerging" else None
    getattr(Miner(table.con, "events", label=label, **EVENTS), task)(into="r", **options)
    fetch_patterns = {"rules": fetch_rules, "emerging": fetch_class_counts}.get(
        task, fetch_itemsets
    )

    def compute_current():
        baskets = table.fetch_baskets()
        baskets.pop(None, None)
        return compute_expected(task, options, baskets)

    before, old_baskets = compute_current()
    for _ in range(5):
        table.apply_random_changes()
        result, (after, new_baskets) = load(table.con, "r").refresh(), compute_current()
        assert (fetch_patterns(result), result.run["refresh"]["how"]) == (after, "incremental")
        changes = {}
        for _, _, change, *sides, count_before, count_after in result.changes.fetchall():
            changes[tuple(map(tuple, sides)) if task == "rules" else tuple(sides[0])] = change
            counts = [
                reference.count_pattern(baskets, [*chain(*sides)])
                for baskets in (old_baskets, new_baskets)
            ]
            assert [count_before, count_after] == counts
        assert changes == {
            pattern: "added" if pattern in after else "removed" for pattern in after.keys() ^ before
        }
        before, old_baskets = after, new_baskets
    table.con.close()


def fetch_sorted_rows(result):
    return sorted(result.in_order().fetchall(), key=repr)


CALLS = {
    "closed": lambda miner, **options: miner.frequent(min_count=2, keep="closed", **options),
    "containing": lambda miner, **options: miner.minimal_rare(
        min_count=2, containing="cake", **options
    ),
    "negation": lambda miner, **options: miner.rules(
        min_count=2, negate=["cake"], significance=1, correction=None, **options
    ),
    "top": lambda miner, **options: miner.rules(top_k=3, by="phi", significance=None, **options),
    "rare_item": lambda miner, **options: miner.rare_item(min_count=1, max_count=3, **options),
    "multiple supports": lambda miner, **options: miner.multiple_supports(
        min_count=3, item_counts={"cake": 1}, **options
    ),
    "correlated": lambda miner, **options: miner.correlated(min_bond=0.5, **options),
    "sporadic": lambda miner, **options: miner.sporadic_rules(
        max_count=4, max_chance=0.9, **options
    ),
    "closure rules": lambda miner, **options: miner.minimal_rare_rules(min_count=2, **options),
    "basis": lambda miner, **options: miner.negation_basis(min_count=2, **options),
    "expanded": lambda miner, **options: miner.negation_basis(min_count=2).expand(
        max_negated=1, **options
    ),
    "rules of": lambda miner, **options: miner.rare(max_count=3).rules(min_confidence=1, **options),
    "outliers": lambda miner, **options: miner.outliers(min_count=2, top_k=4, **options),
    "model": lambda miner, **options: miner.classifier(method="caep", **options),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.integration
def test_other_tasks_get_a_full_refresh(con, shop, call):
    con.execute("CREATE VIEW labelled AS SELECT *, receipt % 2 AS y FROM sales")
    miner, before = Miner(con, "labelled", label="y", **LONG), snapshot_database(con)
    CALLS[call](miner, into="r")
    con.execute("DELETE FROM sales WHERE product = 'bread'")
    con.execute("INSERT INTO sales VALUES (4, 'cake'), (4, 'lemon'), (5, 'tea'), (5, 'cake')")
    result = load(con, "r").refresh()
    assert fetch_sorted_rows(result) == fetch_sorted_rows(fresh := CALLS[call](miner))
    assert (result.run["refresh"]["how"], result.run["options"]) == (
        "mined again",
        fresh.run["options"],
    )
    assert (
        len(result.changes) == result.run["refresh"]["added"] + result.run["refresh"]["removed"] > 0
    )
    result.drop()
    assert [row for row in snapshot_database(con)[0] if row[0] != "temp"] == before[0]


def test_the_log_keeps_every_refresh_and_handles_stay_valid(con, shop):
    first = shop.minimal_rare(min_count=2, into="rare")
    con.execute("INSERT INTO sales VALUES (4, 'bread')")
    load(con, "rare").refresh().refresh()
    con.execute("DELETE FROM sales")
    assert (len(first.refresh()), first.run["n"], first.run["refresh"]["number"]) == (0, 0, 3)
    log = con.sql("SELECT * EXCLUDE (changed_at) FROM rare_changes WHERE items = ['bread']")
    assert log.fetchall() == [(1, "removed", ["bread"], 1, 2)]
    assert {row[-1] for row in first.changes.fetchall()} == {0}
    con.execute("INSERT INTO sales VALUES (1, 'tea')")
    assert fetch_itemsets(first.refresh()) == {("tea",): 1}
    assert con.sql("SELECT items FROM rare_flat").fetchall() == [("tea",)]


def test_file_source_stores_items_after_a_deletion_and_keeps_its_absolute_path(
    con, tmp_path, monkeypatch
):
    def refresh_from_baskets(baskets):
        (tmp_path / "shop.csv").write_text("".join(",".join(basket) + "\n" for basket in baskets))
        result = load(con, "rare").refresh()
        assert fetch_itemsets(result) == reference.minimal_rare(baskets, 2)
        refresh = result.run["refresh"]
        assert refresh["how"] == ("mined again" if refresh["why"] else "incremental")
        return refresh["why"] or refresh["how"]

    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text("".join(",".join(basket) + "\n" for basket in SHOP))
    Miner(con, Path("shop.csv")).minimal_rare(min_count=2, into="rare")
    monkeypatch.chdir("/")
    assert refresh_from_baskets([*SHOP, ["tea"]]) == "incremental"
    assert "items" not in con.table("rare_refresh_seen").columns
    assert refresh_from_baskets(SHOP) == FullRefreshReason.DELETED_ITEMS_UNKNOWN
    assert refresh_from_baskets(SHOP[1:]) == "incremental"
    con.execute("DELETE FROM rare_refresh_counts WHERE label = 'cake'")
    assert refresh_from_baskets(SHOP) == FullRefreshReason.STATE_TABLES_CHANGED
    assert (
        refresh_from_baskets([[word.upper() for word in basket] for basket in SHOP])
        == "incremental"
    )


def test_items_may_change_their_type(con):
    result = Miner(con, [[1, 2], [1]]).frequent(min_count=1, into="sets")
    result.refresh(source=[[1]]).refresh(source=[["1"], ["x"]])
    assert fetch_itemsets(result) == {("1",): 1, ("x",): 1}
    assert con.sql("SELECT items FROM sets_changes").fetchall() == [
        (["1", "2"],),
        (["2"],),
        (["x"],),
    ]


def test_refresh_keeps_bins_and_a_failure_changes_nothing(con):
    con.execute("CREATE TABLE t AS SELECT range % 40 AS age, 'a' AS kind FROM range(80)")
    result = Miner(con, "t", bins=3).frequent(min_count=1, containing="kind=a", into="sets")
    bins = result.bins
    con.execute("INSERT INTO t SELECT 1000 + range, 'a' FROM range(200)")
    fresh = Miner(con, "t", bins=bins).frequent(min_count=1, containing="kind=a")
    assert (result.refresh().bins, fetch_sorted_rows(result)) == (bins, fetch_sorted_rows(fresh))
    with pytest.raises(InputError, match="Only a stored result"):
        fresh.refresh()
    con.execute("UPDATE t SET kind = 'b'")
    before = snapshot_database(con)
    with pytest.raises(InputError, match="no item 'kind=a'"):
        result.refresh()
    assert snapshot_database(con) == before


def test_a_refresh_is_part_of_the_callers_transaction(con, shop):
    result = shop.minimal_rare(min_count=2, into="rare")
    con.execute("BEGIN; INSERT INTO sales VALUES (4, 'bread')")
    assert ("bread",) not in fetch_itemsets(result.refresh())
    con.rollback()
    assert fetch_itemsets(result) == fetch_itemsets(result.refresh()) == SHOP_RARE


@pytest.mark.parametrize("window", [9, "9 hours", timedelta(hours=9)])
def test_a_window_slides_and_includes_late_rows(con, window):
    rng, start, events = random.Random(1), datetime(2024, 3, 30, 12), {}
    con.execute(
        "SET TimeZone = 'Europe/Paris'; CREATE TABLE t (tid INT, item INT, seen TIMESTAMPTZ)"
    )
    for batch in range(5):
        # The last is late, and the one before it adds to an old_baskets transaction.
        for tid in [*range(6 * batch + 1, 6 * batch + 7), max(6 * batch - 8, 1), -batch]:
            hour = 6 * batch + 0.5 if tid <= 6 * batch else tid
            hour = hour - 4.25 if tid <= 0 else hour
            for item in rng.sample(range(5), 3):
                events.setdefault(tid, []).append((hour, item))
                con.execute(
                    "INSERT INTO t VALUES (?, ?, ?)",
                    [tid, item, f"{start + timedelta(hours=hour)}Z"],
                )
        if not batch:
            miner = Miner(con, "t", time="seen", window=window, **EVENTS)
            result = miner.minimal_rare(min_support=0.4, into="rare")
        latest = sorted(events.values(), key=max, reverse=True)
        recent = [rows for rows in latest if max(rows)[0] > max(latest[0])[0] - 9]
        baskets = [[item for _, item in rows] for rows in (latest[:9] if window == 9 else recent)]
        minimum = compute_min_count({"min_support": 0.4}, len(baskets))
        assert fetch_itemsets(result.refresh()) == reference.minimal_rare(baskets, minimum)
        assert (result.run["n"], result.run["refresh"]["how"]) == (len(baskets), "incremental")


@pytest.mark.parametrize(
    "times",
    [
        ["2024-03-01 09:00", "2024-03-02T12:00:00", "", "2024-03-02 09:00"],
        ["01.03.2024 09:00", "02.03.2024 12:00", "NA", "02.03.2024 09:00"],
        ["2024-03-01 20:00+09:00", "2024-03-02T12:00:00Z", "", "2024-03-01 08:00:00 -0500"],
    ],
)
def test_window_parses_text_timestamps(con, tmp_path, times):
    pandas.DataFrame({"When": times, "x": list("abcd")}).to_csv(tmp_path / "t.csv", index=False)
    for window in ("1 day", 2):
        result = Miner(con, tmp_path / "t.csv", time="when", window=window).frequent(min_count=1)
        assert fetch_itemsets(result) == {("x=b",): 1, ("x=d",): 1}
        assert "A transaction with none is left out" in result.run["notices"][0]


def test_count_window_needs_no_time_column(con):
    assert fetch_itemsets(Miner(con, [[1], [2], [3]], window=1).frequent(min_count=1)) == {(3,): 1}
    for keys in (["z", "a", "z"], ["9", "10", "9"], [9, 10, 9]):
        frame = pandas.DataFrame({"tid": keys, "item": [1, 2, 3]})
        assert fetch_itemsets(Miner(con, frame, window=1, **EVENTS).frequent(min_count=1)) == {
            (2,): 1
        }


@pytest.mark.parametrize(
    ("time", "options", "message"),
    [
        ("2024-01-01", {"window": "1 day"}, "needs time="),
        ("2024-01-01", {"time": "t", "window": "soon"}, "length of time"),
        ("2024-01-01", {"time": "t", "window": 0}, "at least 1"),
        ("01/02/2024", {"time": "t", "window": 1}, "day_first"),
        ("yesterday", {"time": "t", "window": 1}, "no time"),
        (5, {"time": "t", "window": "1 day"}, "unit is not known"),
        (pandas.NaT, {"time": "t", "window": "1 day"}, "is empty"),
    ],
)
def test_invalid_window_raises_input_error(con, time, options, message):
    with pytest.raises(InputError, match=message):
        Miner(con, pandas.DataFrame({"t": [time], "x": "a"}), **options).frequent(min_count=1)


def test_large_count_cache_is_stored_only_after_the_first_refresh(con):
    con.sql("SELECT range // 4 AS receipt, hash(range) % 220 AS product FROM range(4000)").create(
        "sales"
    )
    miner = raremine_sql.Miner(con, "sales", **LONG)
    result, refresh_modes = miner.frequent(min_count=3, into="sets"), []
    for receipt in (-1, -2):
        con.execute(f"INSERT INTO sales SELECT {receipt}, range FROM range(5)")
        refresh_modes.append(result.refresh().run["refresh"]["how"])
        assert fetch_itemsets(result) == fetch_itemsets(miner.frequent(min_count=3))
    assert refresh_modes == ["mined again", "incremental"]
