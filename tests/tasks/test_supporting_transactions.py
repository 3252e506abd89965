"""`miner.count()` and `miner.transactions()`, in every layout."""

import random
from collections import Counter

import pandas
import pyarrow
import pytest

from raremine_sql import InputError, Miner
from tests.support import reference
from tests.support.helpers import generate_edge_case_baskets, snapshot_database


@pytest.mark.parametrize("layout", ["long", "baskets", "onehot", "wide"])
def test_count_and_transactions_equal_the_reference(con, layout, iteration):
    rng = random.Random(f"{layout} {iteration}")
    baskets = [[0, 1, 2], *generate_edge_case_baskets(rng)]
    items = sorted({item for basket in baskets for item in basket})
    flags = {str(item): [item in basket or None for basket in baskets] for item in items}
    rows = [(key // 2, key % 2, i) for key, basket in enumerate(baskets) for i in basket or [None]]
    columns, options = {
        "long": (
            dict(zip("abc", zip(*rows, (None, 0, 1), strict=True), strict=True)),
            {"transaction": ["a", "b"], "item": "c"},
        ),
        "baskets": ({"c": baskets}, {}),
        "onehot": (flags, {}),
        "wide": (flags, {"layout": "wide"}),
    }[layout]
    con.from_arrow(pyarrow.table(columns)).create("t")
    keys = [divmod(index, 2) for index in range(len(baskets))]
    output_rows = keys if layout == "long" else con.table("t").fetchall()
    miner, before = Miner(con, "t", **options), snapshot_database(con)
    for _ in range(8):
        present, absent = (rng.sample(items, rng.randint(0, 2)) for _ in range(2))
        names = [
            [f"{i}=true" if layout == "wide" else i for i in group] for group in (present, absent)
        ]
        pattern = dict(zip(("items", "negated"), names, strict=True))
        expected_count = reference.count_pattern(baskets, present, absent)
        assert miner.count(**pattern) == expected_count
        assert Counter(map(repr, miner.transactions(**pattern).fetchall())) == Counter(
            repr(row)
            for row, basket in zip(output_rows, baskets, strict=True)
            if reference.count_pattern([basket], present, absent)
        )
    assert snapshot_database(con) == before


def test_sql_query_reads_the_current_source_rows(con, shop):
    query = shop.transactions(items="lemon", negated="bread").sql_query()
    assert sorted(con.sql(query).fetchall()) == [(1,), (3,)]
    con.execute("INSERT INTO sales VALUES (9, 'lemon'), (9, 'lemon'), (1, 'bread')")
    assert sorted(con.sql(query).fetchall()) == [(3,), (9,)]


def test_file_items_are_normalized_as_in_mining(con, tmp_path):
    (tmp_path / "a.csv").write_text("id,product\n1,Milk\n2, milk \n 2,it's\n3,Milk\n,Milk\n")
    miner = Miner(con, tmp_path / "a.csv", transaction="id", item="product")
    assert sorted(miner.transactions(items="MILK", negated="it's").fetchall()) == [("1",), ("3",)]


def test_frame_or_stream_returns_source_rows(con):
    frame = pandas.DataFrame({"id": [1, 2, 3], "colour": ["red", "blue", None]})
    for source in (frame, pyarrow.table(frame).to_reader()):
        rows = Miner(con, source, columns="colour").transactions(negated="colour=blue")
        assert sorted(rows.fetchall()) == [(1, "red"), (3, None)]


def test_unknown_item_raises_with_suggestions(shop):
    with pytest.raises(InputError, match=r"negated= names\. The nearest are 'bread'"):
        shop.count(negated="bred")


def test_count_accepts_an_item_with_a_newline(con):
    miner = Miner(con, [["a\nb"], ["a\nb", "c"], ["c"]])
    assert (miner.count(items="a\nb"), miner.count(negated="a\nb")) == (2, 1)


@pytest.mark.parametrize("sql_type", ["FLOAT", "DOUBLE"])
def test_count_compares_floats_by_value(con, sql_type):
    con.execute(f"""
        CREATE TABLE readings AS
        SELECT range AS id, ['0.0', '-0.0', 'nan', '-nan', '0.1'][range + 1]::{sql_type} AS value
        FROM range(5)
    """)
    miner = Miner(con, "readings", transaction="id", item="value")
    assert [miner.count(items=[item]) for item in (0.0, -0.0, float("nan"), 0.1)] == [2, 2, 2, 1]
