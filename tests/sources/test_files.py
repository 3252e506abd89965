"""Reading of CSV, FIMI and Parquet files."""

import gzip

import pytest

from raremine_sql import InputError, Miner
from tests.support import reference
from tests.support.helpers import LONG, SHOP, SHOP_RARE, fetch_itemsets

BASKET_CSV = "".join(",".join(basket) + "\n" for basket in SHOP)
LONG_CSV = "receipt,product\n" + "".join(
    f"{i},{p}\n" for i, basket in enumerate(SHOP) for p in basket
)
WIDE_CSV = "colour,doors\nred,2\nred,4\nblue,2\nred,2\nblue,2\n"


@pytest.fixture
def mine_file(con, tmp_path):
    def write_and_mine(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Miner(con, path, **options).frequent(min_count=1)

    return write_and_mine


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("baskets.csv", BASKET_CSV, {}),
        ("baskets.csv", BASKET_CSV.replace(",", ";").replace("\n", "\r\n"), {}),
        ("baskets.tsv", BASKET_CSV.replace(",", "\t"), {}),
        ("baskets.txt", BASKET_CSV.replace(",", ", "), {}),
        ("baskets.csv", "\ufeff" + BASKET_CSV.replace("\n", "\n\n,,\n"), {}),
        ("baskets.csv", BASKET_CSV.replace("lemon", "LEMON", 1), {}),
        ("baskets.csv.gz", gzip.compress(BASKET_CSV.encode(), mtime=0), {}),
        ("words.dat", "# a comment, with commas\n" + BASKET_CSV.replace(",", " ").strip(), {}),
        ("long.csv", LONG_CSV, LONG),
        ("long.csv", LONG_CSV.replace(",", ";").replace("product", " PRODUCT "), LONG),
        ("long.csv", "Sales in May\n\n" + LONG_CSV + ",\n\n", LONG),
        ("it's [1] {{ x }}.csv", LONG_CSV, LONG),
    ],
)
def test_file_formats_give_the_same_itemsets(mine_file, name, content, options):
    result = mine_file(name, content, **options)
    assert (result.run["n"], fetch_itemsets(result)) == (4, reference.frequent(SHOP, 1))


def test_parquet(con, shop, tmp_path):
    directory = tmp_path / "product=tea"
    directory.mkdir()
    con.sql("FROM sales").to_parquet(str(directory / "long.parquet"))
    con.sql("SELECT list(product) FROM sales GROUP BY receipt").to_parquet(
        str(directory / "b.parquet")
    )
    for miner in (
        Miner(con, directory / "long.parquet", **LONG),
        Miner(con, directory / "b.parquet"),
    ):
        assert fetch_itemsets(miner.minimal_rare(min_count=2)) == SHOP_RARE


def test_existing_file_name_is_not_a_glob(mine_file):
    mine_file("a1.dat", "1 2\n")
    assert fetch_itemsets(mine_file("a[1].dat", "3\n")) == {(3,): 1}


def test_items_are_integers_only_without_leading_zeros(mine_file):
    assert fetch_itemsets(mine_file("a.dat", "10 9 \n9\n")) == {(9,): 2, (10,): 1, (9, 10): 1}
    assert fetch_itemsets(mine_file("a.dat", "007\n7\n")) == {("007",): 1, ("7",): 1}
    rows = "receipt,product\n01,007\n1,7\n"
    assert fetch_itemsets(mine_file("a.csv", rows, **LONG)) == {("007",): 1, ("7",): 1}


def test_quoted_items_in_a_basket_file(mine_file):
    content = '"a,b","say ""hi""",it\'s\n5" nail\n#1,{{ x }}\n'
    baskets = [["a,b", 'say "hi"', "it's"], ['5" nail'], ["#1", "{{ x }}"]]
    assert fetch_itemsets(mine_file("a.csv", content)) == reference.frequent(baskets, 1)


def test_wide_and_one_hot_files(mine_file):
    assert fetch_itemsets(mine_file("a.csv", WIDE_CSV))["colour=red", "doors=2"] == 2
    flags = mine_file("a.csv", "tea,milk\n1,TRUE\n0,false\n1,false\n")
    assert (flags.run["n"], fetch_itemsets(flags)) == (
        3,
        {("tea",): 2, ("milk",): 1, ("milk", "tea"): 1},
    )


def test_merging_variants_logs_a_notice(mine_file):
    content = "Tea,caf\u00e9\ntea\u00a0\ntea,cafe\u0301,jam\n"
    merged = mine_file("a.csv", content)
    assert fetch_itemsets(merged)["caf\u00e9", "tea"] == 2
    assert "'Tea' into 'tea'" in merged.run["notices"][0]
    assert fetch_itemsets(mine_file("a.csv", content, case="keep"))["Tea",] == 1


def test_single_letter_variants_require_case_option(mine_file):
    with pytest.raises(InputError, match=r'case="keep".*case="fold"'):
        mine_file("a.dat", "a b\nA\na\n")
    assert fetch_itemsets(mine_file("a.dat", "a b\nA\na\n", case="fold"))["a",] == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,2\n2,3\n1,3\n", "does not resemble a header"),
        ("tea,jam\njam,bun\ntea,bun\n", "does not resemble a header"),
        ("tea,jam\njam,bun\n" * 9 + "tea,bun,jam\n", "line 19 differs"),
        ("a,b,c\n" + "x,y,z\nx,w\n" * 6, "end in different columns"),
        ("tea\njam\n", "one cell each"),
    ],
)
def test_ambiguous_layout_raises_input_error(mine_file, content, cause):
    with pytest.raises(InputError, match=f'{cause}.*layout="baskets".*layout="wide"'):
        mine_file("a.csv", content)
    assert mine_file("a.csv", content, layout="baskets").run["n"] == content.count("\n")


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "receipt,product\n", LONG, "is empty"),
        ("a.csv", "caf\u00e9,tea\njam\n".encode("latin-1"), {"encoding": "utf-8"}, "encoding"),
        ("a.csv", LONG_CSV.replace("cake", "ca\0ke", 1), LONG, "NUL byte"),
        ("a.csv", LONG_CSV.replace("2,", "2\0,", 1), LONG, "NUL byte"),
        ("a.csv", LONG_CSV.replace("1,lemon", "1,lemon,jam"), LONG, "number of cells"),
        ("a.csv", BASKET_CSV.replace("cake", "ca\0ke", 1), {}, "NUL byte"),
        ("a.dat", "1 2\0 3\n4\n", {}, "NUL byte"),
        (
            "a.csv",
            BASKET_CSV.replace("bread", '"rye\nbread"'),
            {},
            "quote on line 1 does not close",
        ),
        ("a.csv", WIDE_CSV + "red,2\n" * 9 + "red,2,oops\n", {}, "line 16 has a different number"),
        ("a.parquet", "not parquet at all", {}, "Can't read"),
    ],
)
def test_invalid_file_raises_input_error(mine_file, name, content, options, message):
    with pytest.raises(InputError, match=message):
        mine_file(name, content, **options)


def test_missing_file_raises_input_error(con, tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        Miner(con, tmp_path / "nothing.csv").frequent(min_count=1)
