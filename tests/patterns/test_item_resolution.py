"""An item of any type can be named with its Python value, on any connection."""

import math
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from raremine_sql import InputError, Miner, load
from tests.support.helpers import LONG

TOKYO = ZoneInfo("Asia/Tokyo")
UUIDS = [str(UUID(int=number)) for number in (171, 1)]
# SQL type, item literal, another literal of the same value, a different item, and the Python value.
CASES = [
    ("DOUBLE", "-0.0", "0.0", "1", 0.0),
    ("DOUBLE", "0.0", "-0.0", "1", -0.0),
    ("DOUBLE", "-nan", "nan", "inf", math.nan),
    ("DOUBLE", "2", "2", "1e22", 2),
    ("FLOAT", "0.1", "0.1", "1", float(np.float32(0.1))),
    ("DECIMAL(9, 2)", "1.5", "1.5", "1", Decimal("1.5")),
    ("DECIMAL(18, 9)", "1e-7", "1e-7", "1", Decimal("1E-7")),
    ("HUGEINT", str(2**100), str(2**100), str(2**100 + 1), 2**100),
    ("INTEGER", "7", "7", "8", 7.0),
    ("BOOLEAN", "true", "true", "false", np.True_),
    ("BLOB", r"\x00\x5C\x27\xFFa", r"\x00\x5C\x27\xFFa", "a", b"\x00\\'\xffa"),
    ("BLOB", "not a", "not a", "a", b"not a"),
    ("UUID", UUIDS[0], UUIDS[0], UUIDS[1], UUID(int=171)),
    ("DATE", "2024-02-01", "2024-02-01", "infinity", date(2024, 2, 1)),
    ("TIME", "10:00:00.5", "10:00:00.5", "10:00:00", time(10, 0, 0, 500_000)),
    (
        "TIMETZ",
        "10:00:00+02",
        "10:00:00+02",
        "09:00:00+02",
        time(10, tzinfo=timezone(timedelta(hours=2))),
    ),
    ("INTERVAL", "1 day", "24 hours", "1 hour", timedelta(days=1)),
    (
        "TIMESTAMP",
        "2024-02-01 0:0:0.5",
        "2024-02-01 0:0:0.5",
        "2024-02-01",
        datetime(2024, 2, 1, 0, 0, 0, 500_000),
    ),
    ("TIMESTAMP_NS", "2024-02-01", "2024-02-01", "2024-02-02", np.datetime64("2024-02-01", "ns")),
    (
        "TIMESTAMPTZ",
        "2024-02-01 00:00:00+00",
        "2024-02-01 01:00:00+01",
        "2024-02-01 09:00:00+00",
        datetime(2024, 2, 1, 9, tzinfo=TOKYO),
    ),
]


def create_miner(con, sql_type, item, equal_item, other_item):
    con.execute(f"CREATE TABLE sales (receipt INTEGER, product {sql_type})")
    rows = [(1, item), (2, equal_item), (2, other_item), (3, other_item), (4, other_item)]
    con.executemany("INSERT INTO sales VALUES (?, ?)", rows)
    return Miner(con, "sales", **LONG)


def fetch_counts(result):
    return sorted(count for (count,) in result.relation.select("support_count").fetchall())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[1]}")
@pytest.mark.integration
def test_options_name_an_item_by_value(con, case):
    *source_arguments, item = case
    miner = create_miner(con, *source_arguments)
    assert miner.count(items=item) == 2
    assert sorted(miner.transactions(negated=[item]).select("receipt").fetchall()) == [(3,), (4,)]
    assert fetch_counts(miner.frequent(min_count=1, excluding=item)) == [3]
    assert fetch_counts(miner.multiple_supports(min_count=3, item_counts={item: 2})) == [2, 3]
    assert fetch_counts(miner.frequent(min_count=1, negate=[item], max_length=1)) == [2, 2, 3]
    miner.frequent(min_count=1, containing=[item], into="stored")
    basis = miner.negation_basis(min_count=1, into="basis")
    con.execute("SET TimeZone = 'America/St_Johns'")
    assert fetch_counts(load(con, "stored").refresh()) == [1, 2]
    assert (basis.count(items=item), basis.count(negated=[item])) == (2, 2)
    query = "SELECT basis_count([?]), basis_count(negated := [?])"
    assert con.execute(query, [source_arguments[2]] * 2).fetchall() == [(2, 2)]


def test_a_negated_item_is_named_by_value(con):
    miner = create_miner(con, "DOUBLE", "-0.0", "0.0", "1")
    assert fetch_counts(miner.frequent(min_count=2, negate=True, containing="not 0")) == [2, 2]


@pytest.mark.parametrize(
    ("sql_type", "item", "name"),
    [
        ("INTEGER", "7", "007"),
        ("INTEGER", "7", 6.5),
        ("DECIMAL(9, 2)", "1.23", 1.234),
        ("DATE", "2024-02-01", datetime(2024, 2, 1, 10)),
        ("DATE", "2024-02-01", "2024-02-01,2024-02-02"),
        ("TIME", "10:00:00", "10:00:00,11:00:00"),
        ("TIMESTAMP", "2024-02-01", datetime(2024, 2, 1, tzinfo=UTC)),
        ("TIMESTAMPTZ", "2024-02-01", datetime(2024, 2, 1)),
    ],
)
def test_a_name_is_never_rounded_to_an_item(con, sql_type, item, name):
    with pytest.raises(InputError, match="has no item"):
        create_miner(con, sql_type, item, item, item).frequent(min_count=1, containing=name)
