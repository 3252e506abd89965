"""Checks results on public data against the totals in expected.tsv, next to RAREMINE_DATA."""

import ast
import csv
import os
import re
from pathlib import Path

import pytest

from raremine_sql import InputError, Miner, TooManyPatterns

SOURCES = {
    "groceries": ("groceries.csv", {}),
    "bakery": ("bakery.csv", {"transaction": "Transaction", "item": "Item"}),
    "online_retail": (
        "online_retail.csv.gz",
        {"transaction": "InvoiceNo", "item": "StockCode", "case": "keep"},
    ),
    "adult": ("adult.data", {"columns": [f"column{i:02}" for i in (1, 3, 5, 6, 7, 8, 9, 13, 14)]}),
}


def load_expected_cases():
    if "RAREMINE_DATA" not in os.environ:
        return [pytest.param(None, None, id="all")]
    with (Path(os.environ["RAREMINE_DATA"]).parent / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    cases = []
    for row in rows:
        call = ast.parse(f"f({row['options']})", mode="eval").body
        options = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
        cases.append(pytest.param(row, options, id=" ".join(list(row.values())[:3])))
    return cases


def create_miner(con, data, name):
    if name == "carclaims":
        path = data / "carclaims_semicolon.csv"
        columns = [c for c in con.read_csv(path).columns if c != "PolicyNumber"]
        return Miner(con, path, columns=columns, bins=None)
    file, options = SOURCES.get(name, (f"{name}.dat", {}))
    return Miner(con, data / file, **options)


@pytest.mark.parametrize(("row", "options"), load_expected_cases())
def test_result_matches_expected_totals(con, data, row, options):
    result = getattr(create_miner(con, data, row["data"]), row["task"])(**options)
    totals = result.relation.aggregate("count(*), sum(support_count), sum(length)").fetchall()
    assert totals == [(int(row["rows"]), int(row["sum_support_count"]), int(row["sum_length"]))]
    assert len(result) == int(row["rows"])


@pytest.mark.parametrize(
    ("file", "layout", "n", "excluded_columns", "binned_column_count"),
    [
        ("adult.data", "wide", 32_561, [], 6),
        ("carclaims_semicolon.csv", "wide", 15_420, ["PolicyNumber"], 2),
        ("mushroom_named.csv", "wide", 8_124, [], 0),
        ("sick.csv", "wide", 3_772, [], 6),
        ("telco_churn.csv", "wide", 7_043, ["customerID"], 3),
        ("nsl_kdd_test.parquet", "wide", 22_544, [], 25),
        ("mushrooms_8416.dat", "baskets", 8_416, [], 0),
    ],
)
def test_file_is_read_without_options(
    con, data, file, layout, n, excluded_columns, binned_column_count
):
    inspection = Miner(con, data / file).inspect()
    assert (inspection.layout, inspection.n) == (layout, n)
    assert [
        name for name, role in inspection.columns.items() if role == "left out"
    ] == excluded_columns
    assert sum(edges is not None for edges in inspection.bins.values()) == binned_column_count


def test_nul_byte_error_names_the_line(con, data):
    path = data / "bakery_with_nul_byte.csv"
    line_number = path.read_bytes().partition(b"\0")[0].count(b"\n") + 1
    with pytest.raises(InputError, match=f"line {line_number} has a NUL byte"):
        Miner(con, path, **SOURCES["bakery"][1]).frequent(min_count=1)


def test_pattern_limit_raises_before_materializing_itemsets(con, data):
    miner = create_miner(con, data, "online_retail")
    with pytest.raises(TooManyPatterns, match="by an estimate") as error:
        miner.perfectly_rare(min_count=20, max_count=259)
    min_count = int(re.search(r"min_count=(\d+)", str(error.value))[1])
    assert min_count < 40
    assert len(miner.perfectly_rare(min_count=min_count, max_count=259)) > 0


@pytest.mark.parametrize(
    ("name", "task", "options", "expected_suggestion"),
    [
        ("chess", "minimal_rare", {"min_count": 100}, r"(min_count)=([89]\d\d)\b"),
        (
            "mushroom",
            "sporadic_rules",
            {"max_support": 0.05, "imperfect": True},
            r"(max_length)=(4)",
        ),
        ("retail", "sporadic_rules", {"max_support": 0.01}, r"(max_length)=(2)"),
        ("groceries", "rules", {"min_count": 50, "negate": True}, r"(max_negated)=(1)"),
    ],
)
def test_refusal_suggests_a_call_that_succeeds(con, data, name, task, options, expected_suggestion):
    mine = getattr(create_miner(con, data, name), task)
    with pytest.raises(TooManyPatterns, match=expected_suggestion) as error:
        mine(**options)
    option, value = re.search(expected_suggestion, str(error.value)).groups()
    assert len(mine(**options | {option: int(value)})) > 0


def test_outliers_with_many_patterns_per_row_fit_in_a_gigabyte(con, data):
    con.execute("SET memory_limit = '1GB'")
    miner = Miner(con, data / "nsl_kdd_test.parquet", label="attack")
    assert len(miner.outliers(min_support=0.01, max_length=2)) == 22_544


def test_surprises_of_groceries_and_bakery(con, data):
    groceries = create_miner(con, data, "groceries").find_surprises().df()
    assert (list(groceries.length), groceries.support_count.sum()) == ([2] * 9, 388)
    first = groceries.iloc[0]
    assert (list(first["items"]), first.support_count) == (["liquor", "whole milk"], 6)
    assert (round(first.expected_count, 2), round(first.surprise, 2)) == (27.85, 2.04)
    bakery = create_miner(con, data, "bakery").find_surprises().df()
    assert (len(bakery), bakery.support_count.sum()) == (27, 2770)
    assert list(map(list, bakery["items"][bakery.length > 2])) == [["Bread", "Coffee", "Tea"]]


def test_surprises_of_adult_match_the_female_husband_and_the_male_wives(con, data):
    result = create_miner(con, data, "adult").find_surprises()
    matches = result.matches().set_alias("match").join(result.relation.set_alias("pattern"), "id")
    top_matches = matches.filter("surprise > 8").aggregate("items, count(*)").order("items")
    assert top_matches.fetchall()[-2:] == [
        (["column07=Husband", "column09=Female"], 1),
        (["column07=Wife", "column09=Male"], 2),
    ]


def test_country_explains_the_surprises_with_postage(con, data):
    miner = create_miner(con, data, "online_retail")
    assert len(miner.find_surprises(containing="POST")) >= 20
    assert len(miner.find_surprises(containing="POST", stratify="Country")) == 0
