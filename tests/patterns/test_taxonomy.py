"""A taxonomy equals a run with all ancestors, less the patterns with an item and its ancestor."""

import random

import duckdb
import pandas as pd
import pytest
from click.testing import CliRunner

import raremine_sql
from raremine_sql import InputError, Miner
from raremine_sql.cli import main
from tests.support.helpers import LONG, SHOP, fetch_itemsets, limit_root_width
from tests.support.random_cases import generate_grouped_baskets

FOODS = [("lemon", "citrus"), ("orange", "citrus"), ("citrus", "fruit"), ("cake", "baked")]
CALLS = [
    ("frequent", {"min_count": 3}),
    ("frequent", {"min_count": 3, "keep": "generators", "containing": 21}),
    ("frequent", {"min_count": 6, "negate": [0, 20], "max_length": 3}),
    ("minimal_rare", {"min_count": 4, "include_zero": True}),
    ("minimal_rare", {"min_count": 4, "negate": [0, 20], "max_length": 3}),
    ("perfectly_rare", {"min_count": 1, "max_support": 0.7}),
    ("correlated", {"min_bond": 0.4}),
    ("rules", {"min_count": 3, "max_length": 3, "min_improvement": 0}),
    ("sporadic_rules", {"max_support": 0.4, "min_count": 2, "imperfect": True, "max_length": 3}),
    ("find_surprises", {"significance": 1}),
]


@pytest.mark.parametrize(("task", "options"), CALLS, ids=str)
def test_taxonomy_equals_the_plain_run(con, monkeypatch, task, options, iteration):
    rng = random.Random(f"{task} {options} {iteration}")
    limit_root_width(monkeypatch, rng.choice([3, 63]))
    baskets = [*generate_grouped_baskets(rng), [0, 3]]
    edges = [(0, 20), (1, 20), (20, 22), (1, 21), (3, 21), (rng.choice([4, 5, 21]), 6), (99, 23)]

    def list_ancestors(item):
        parents = [parent for child, parent in edges if child == item]
        return {*parents, *(ancestor for parent in parents for ancestor in list_ancestors(parent))}

    def fetch_rows(miner):
        rows = getattr(miner, task)(**options).in_order().fetchall()
        return [([item for v in row if isinstance(v, list) for item in v], row) for row in rows]

    expanded = [[*basket, *set().union(*map(list_ancestors, basket))] for basket in baskets]
    expected = [
        (items, row)
        for items, row in fetch_rows(Miner(con, expanded))
        if not any(list_ancestors(item).intersection(items) for item in items)
    ]
    assert fetch_rows(Miner(con, baskets, taxonomy=edges)) == expected


def test_each_form_of_a_taxonomy_gives_the_same_result(con, shop, tmp_path):
    frame = pd.DataFrame(FOODS, columns=["child", "parent"])
    con.from_df(frame).select("parent, 1 AS note, child").create("foods")
    frame.to_csv(tmp_path / "header.csv", index=False)
    frame.to_csv(tmp_path / "plain.csv", index=False, header=False, sep=";")
    expected = fetch_itemsets(Miner(con, SHOP, taxonomy=FOODS).frequent(min_count=2))
    assert expected["baked", "fruit"] == 2
    for taxonomy in frame, dict(FOODS), "foods", tmp_path / "header.csv", tmp_path / "plain.csv":
        miner = Miner(con, "sales", **LONG, taxonomy=taxonomy)
        assert fetch_itemsets(miner.frequent(min_count=2)) == expected


def test_text_ancestors_of_integers_make_all_items_text(con):
    miner = Miner(con, [[1], [2], [3]], taxonomy={1: "odd", 3: "odd"})
    assert fetch_itemsets(miner.frequent(min_count=2)) == {("odd",): 2}
    assert miner.count(negated="odd") == 1


def test_stored_result_reads_its_taxonomy_again(con, shop):
    con.from_df(pd.DataFrame(FOODS)).create("foods")
    miner = Miner(con, "sales", **LONG, taxonomy="foods")
    miner.frequent(min_count=3, into="sets")
    con.execute("INSERT INTO foods VALUES ('bread', 'baked')")
    result = raremine_sql.load(con, "sets").refresh()
    assert fetch_itemsets(result) == fetch_itemsets(miner.frequent(min_count=3))
    assert fetch_itemsets(result)["baked",] == miner.count(items="baked") == 3
    assert len(result.matches()) == sum(fetch_itemsets(result).values())
    raremine_sql.register(con)
    call = "raremine_frequent('sales', transaction := 'receipt', item := 'product', min_count := 3"
    query = f"FROM {call}, taxonomy := 'foods')"
    assert len(con.sql(query)) == len(result)
    con.execute("DELETE FROM foods WHERE foods.\"0\" = 'bread'")
    assert len(con.sql(query)) == len(miner.frequent(min_count=3)) < len(result)
    con.execute("BEGIN; INSERT INTO foods VALUES ('bread', 'baked')")
    with pytest.raises(duckdb.Error, match="other rows in 'sales' or 'foods'"):
        con.execute(query).fetchall()


def test_command_reads_a_taxonomy_file(tmp_path):
    (tmp_path / "sales.csv").write_text("receipt,product\n1,Lemon\n2,Orange\n")
    (tmp_path / "foods.csv").write_text("product,category\nlemon,citrus\norange ,Citrus\n")
    arguments = f"frequent {tmp_path}/sales.csv --transaction receipt --item product --min-count 2"
    process = CliRunner().invoke(main, [*arguments.split(), "--taxonomy", f"{tmp_path}/foods.csv"])
    assert process.stdout.lower().splitlines()[1:] == ['"[""citrus""]",1,2,1.0']


@pytest.mark.parametrize(
    ("taxonomy", "task", "options", "message"),
    [
        ([*FOODS, ("fruit", "citrus")], "frequent", {}, "'citrus' is its own ancestor"),
        ([("a", "b")], "frequent", {}, "No child"),
        ([("lemon", "citrus", "fruit")], "frequent", {}, "has 3 values"),
        ("absent", "frequent", {}, "Can't read taxonomy="),
        (FOODS, "frequent", {"keep": "closed"}, "no meaning"),
        (FOODS, "minimal_rare_rules", {}, "takes no taxonomy="),
    ],
)
def test_invalid_taxonomy_raises_input_error(con, taxonomy, task, options, message):
    with pytest.raises(InputError, match=message):
        getattr(Miner(con, SHOP, taxonomy=taxonomy), task)(min_count=1, **options)
