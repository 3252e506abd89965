"""An ambiguous input is rejected with options that work, and an ordinary one is not rejected."""

import ast
import json
import random
import re

import pandas
import pytest

from raremine_sql import InputError, Miner
from tests.sources.writers import (
    PLAIN_WORDS,
    count_baskets,
    create_indicator_frame,
    format_csv,
    format_list_column,
    generate_baskets,
    list_long_rows,
    number_rows,
    pad_rows,
)

BASKETS = generate_baskets(random.Random(0), PLAIN_WORDS)
EQUAL_BASKETS = generate_baskets(random.Random(0), PLAIN_WORDS, length=3)
RARE_FIRST_BASKETS = [["figs", "kale", "nuts"], *EQUAL_BASKETS]
LONG_ROWS = list_long_rows(BASKETS)
ITEM_NAMES = [f"Item {number}" for number in range(1, 6)]


def parse_advice(message):
    """Return the options of the first alternative that `message` gives."""
    advice = re.search(r"Pass (.*?)(, or |$)", message)[1]
    pairs = re.findall(r"""(\w+)=('[^']*'|"[^"]*"|True|False)""", advice)
    return {name: ast.literal_eval(value) for name, value in pairs}


AMBIGUOUS_SOURCES = {
    "equal.csv": (format_csv(EQUAL_BASKETS), EQUAL_BASKETS),
    "equal with rare items first.csv": (format_csv(RARE_FIRST_BASKETS), RARE_FIRST_BASKETS),
    "quoted.csv": (format_csv([",".join(basket)] for basket in BASKETS), BASKETS),
    "padded.csv": (format_csv([ITEM_NAMES, *pad_rows(BASKETS)]), BASKETS),
    "padded with NA.csv": (format_csv([ITEM_NAMES, *pad_rows(BASKETS, "NA")]), BASKETS),
    "padded with ids.csv": (
        format_csv([["TID", *ITEM_NAMES], *number_rows(pad_rows(BASKETS))]),
        BASKETS,
    ),
    "lists.csv": (format_list_column(BASKETS, repr), BASKETS),
    "separators.csv": (format_list_column(BASKETS, "|".join), BASKETS),
    "long.csv": (format_csv([["Transaction", "Item"], *LONG_ROWS]), BASKETS),
    "long without a header.csv": (format_csv(LONG_ROWS), BASKETS),
    "long in German.csv": (
        format_csv([["Beleg", "Ware", "Menge"], *([*row, 1] for row in LONG_ROWS)]),
        BASKETS,
    ),
    "long with many columns.csv": (
        format_csv([[*"abcde", "InvoiceNo", "StockCode"], *([*"vwxyz", *r] for r in LONG_ROWS)]),
        BASKETS,
    ),
    "by key.json": (json.dumps({f"T{i}": basket for i, basket in enumerate(BASKETS)}), BASKETS),
    "long frame": (pandas.DataFrame(LONG_ROWS, columns=["user", "film"]), BASKETS),
    "padded frame": (pandas.DataFrame(pad_rows(BASKETS)), BASKETS),
    "equal frame": (pandas.DataFrame(EQUAL_BASKETS), EQUAL_BASKETS),
    "sparse frame": (create_indicator_frame(BASKETS, 2, 0).astype("Sparse[int]"), BASKETS),
}


@pytest.mark.parametrize("name", AMBIGUOUS_SOURCES)
def test_advised_options_give_the_baskets(write_file, count_items, name):
    content, baskets = AMBIGUOUS_SOURCES[name]
    source = write_file(name, content) if isinstance(content, str) else content
    with pytest.raises(InputError) as error:
        count_items(source)
    assert count_items(source, **parse_advice(str(error.value))) == count_baskets(baskets)
    if 'layout="wide"' in str(error.value) and name != "quoted.csv":
        _, counts = count_items(source, layout="wide")
        assert all("=" in item for item in counts)


def test_table_with_spaces_requires_options(write_file, count_items):
    path = write_file("a.txt", format_csv([["age", "job"], *[[30, "cook"]] * 4], delimiter=" "))
    with pytest.raises(InputError, match="layout=\"wide\" and separator=' '"):
        count_items(path)
    assert count_items(path, layout="wide", separator=" ") == (4, {"age=30": 4, "job=cook": 4})


def generate_ordinary_tables():
    rng = random.Random(0)
    cities = [f"{word}ton" for word in PLAIN_WORDS]
    routes = [rng.sample(cities, 3) for _ in range(60)]
    return {
        "pairs": [["origin", "destination"], *(route[:2] for route in routes)],
        "rankings": [["first choice", "second choice", "third choice"], *routes],
        "capitalized header": [["Born", "Studied", "Lives"], *routes],
        "answers": [["smokes", "drinks"], *(rng.choices(["yes", "no"], k=2) for _ in routes)],
        "sorted ages": [["age", "city"], *([20 + i // 3, r[0]] for i, r in enumerate(routes))],
        "few stores": [["store_id", "city"], *([i % 2 + 5, r[0]] for i, r in enumerate(routes))],
        "orders": [
            ["order_id", "customer_id", "product"],
            *([i, i // 2, route[0]] for i, route in enumerate(routes)),
        ],
        "points": [["kind", "point"], *([r[0], f"({i % 3}, 5)"] for i, r in enumerate(routes))],
        "index and one gap": [
            ["", "origin", "destination"],
            *number_rows([*(route[:2] for route in routes[1:]), [cities[0], ""]]),
        ],
    }


@pytest.mark.parametrize(("name", "rows"), generate_ordinary_tables().items())
def test_ordinary_table_needs_no_option(con, write_file, name, rows):
    inspection = Miner(con, write_file(f"{name}.csv", format_csv(rows))).inspect()
    assert (inspection.layout, inspection.n) == ("wide", 60)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "cp1252") for word in ("crêpe", "piña", "Baker\u2019s", "café", "naïve", "£5")),
        ("żółty ser i masło", "cp1250"),
        ("молоко", "cp1251"),
        ("crème brûlée", "mac-roman"),
    ],
)
def test_few_accents_are_decoded_or_shown_in_each_encoding(write_file, count_items, word, encoding):
    path = write_file("a.csv", f"receipt,product\n1,{word}\n2,bread\n".encode(encoding))
    options = {"transaction": "receipt", "item": "product"}
    try:
        actual = count_items(path, **options)
    except InputError as error:
        readings = re.findall(r"'([^']*)' with encoding='([^']*)'", str(error))
        advised_encoding = next(name for text, name in readings if text in word)
        actual = count_items(path, **options, encoding=advised_encoding)
    assert actual == (2, {word: 1, "bread": 1})


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "<!DOCTYPE html>\n<p>Not found, sorry</p>\n", {}, "is not CSV, FIMI"),
        ("a.txt", "1 2:4:2 2\n" * 5 + "1 2\n", {}, "line 6 is not in SPMF's format with utilities"),
        ("a.json", '{"a": [[1]], "b": [[2]]}', {}, "keys 'a', 'b', and no single key"),
        ("a.csv", format_list_column(["[1]", "[1, ...]"], str), {"item": "goods"}, "complete"),
        ("a.csv", format_list_column([[("a", 1)]], repr), {"item": "goods"}, "flat list"),
        ("a.txt", "['a', 'b']\n['a']\n['b', 'c\n", {}, "line 3 is not a complete, flat list"),
        (
            "a.csv",
            "age,tea\n" + "".join(f"{2 * i + 9},1\n" for i in range(20)),
            {"layout": "onehot"},
            "'age' has many",
        ),
    ],
    ids=range(7),
)
def test_unreadable_input_raises_input_error(
    write_file, count_items, name, content, options, message
):
    with pytest.raises(InputError, match=message):
        count_items(write_file(name, content), **options)
