"""A long, a wide and a basket file in each common variant of format, encoding and dialect."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import re
from datetime import date, timedelta
from functools import cache

import openpyxl
import pytest

from raremine_sql import InputError, Miner, connect
from tests.sources.writers import format_csv, pad_rows
from tests.support.helpers import fetch_itemsets

rng = random.Random(0)
PRODUCTS = ["café crème", "whole milk", "müsli", "salt, sea", "pâté", "jam", "thé à la menthe"]
DAYS = [date(2024, 1, 1) + timedelta(9 * i) for i in range(40)]
BASKETS = [rng.sample(PRODUCTS, rng.randint(1, 4)) for _ in DAYS]
SAMPLES = {
    "long": [["customer", "day", "product"]]
    + [[i % 3, DAYS[i], product] for i, basket in enumerate(BASKETS) for product in basket],
    "wide": [["id", "favourite", "amount", "doors", "member", "joined"]]
    + [
        [f"C{i}", BASKETS[i][0], rng.randrange(1, 40000) / 8, 2 + i % 3, i % 4 == 0, day]
        for i, day in enumerate(DAYS)
    ],
    "baskets": BASKETS,
}
OPTIONS = {"long": {"transaction": ["customer", "day"], "item": "product"}}


def map_cells(rows, cell_type, transform):
    return [[transform(cell) if type(cell) is cell_type else cell for cell in row] for row in rows]


def create_workbook(*sheets):
    workbook = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = workbook.create_sheet(f"Sheet {number + 1}")
        for row in rows:
            sheet.append(row)
    workbook.remove(workbook.worksheets[0])
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def format_json_lines(rows):
    lines = rows if rows is BASKETS else [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    return "".join(json.dumps(line, default=str) + "\n" for line in lines)


def format_german_number(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


VARIANTS = {
    "semicolons.csv": lambda rows: format_csv(rows, delimiter=";"),
    "tabs.tsv": lambda rows: format_csv(rows, delimiter="\t"),
    "pipes.txt": lambda rows: format_csv(rows, delimiter="|"),
    "quoted.csv": lambda rows: format_csv(rows, quoting=csv.QUOTE_ALL),
    "windows.csv": lambda rows: format_csv(rows, lineterminator="\r\n").encode("cp1252"),
    "old mac.csv": lambda rows: format_csv(rows, lineterminator="\r"),
    "mixed ends.csv": lambda rows: format_csv(rows).replace("\n", "\r\n", 5),
    "bom.csv": lambda rows: format_csv(rows).encode("utf-8-sig"),
    "unicode.txt": lambda rows: format_csv(rows, delimiter="\t").encode("utf-16"),
    "no bom.csv": lambda rows: format_csv(rows).encode("utf-16-be"),
    "compressed.csv.gz": lambda rows: gzip.compress(format_csv(rows).encode("cp1252")),
    "compressed.csv.bz2": lambda rows: bz2.compress(format_csv(rows).encode(), 1),
    "compressed without suffix": lambda rows: lzma.compress(format_csv(rows).encode()),
    "padded.csv": lambda rows: format_csv(pad_rows(rows)),
    "trailing separator.csv": lambda rows: format_csv([*row, ""] for row in rows),
    "empty rows.csv": lambda rows: (
        format_csv(pad_rows([*rows[:4], [], *rows[4:], [], []])) + "\n  \n"
    ),
    "title.csv": lambda rows: "Sales, May 2024\n\n" + format_csv(rows),
    "padded title.csv": lambda rows: format_csv(pad_rows([["Sales in May"], [], *rows])),
    "comments.csv": lambda rows: "# Exported: today\n# By: the till, at noon\n" + format_csv(rows),
    "separator line.csv": lambda rows: "sep=;\n" + format_csv(rows, delimiter=";"),
    "fenced.csv": lambda rows: f"```csv\n{format_csv(rows)}```\n",
    "spaces.csv": lambda rows: format_csv(map_cells(rows, str, lambda cell: f" {cell}\u00a0")),
    "decomposed.csv": lambda rows: format_csv(rows).replace("é", "e\u0301"),
    "one in capitals.csv": lambda rows: format_csv(rows).replace("whole milk", "WHOLE  MILK", 1),
    "sheet.xlsx": create_workbook,
    "titled sheet.xlsx": lambda rows: create_workbook([["Sales in May"], [], *rows], []),
    "lines.jsonl": format_json_lines,
}
TABLE_VARIANTS = {
    "day first.csv": lambda rows: format_csv(map_cells(rows, date, lambda day: f"{day:%d/%m/%Y}")),
    "month first.csv": lambda rows: format_csv(
        map_cells(rows, date, lambda d: f"{d.month}/{d.day}/{d:%y}")
    ),
    "month names.csv": lambda rows: format_csv(
        map_cells(rows, date, lambda day: f"{day:%d %b %Y}")
    ),
    "mixed dates.csv": lambda rows: format_csv(
        map_cells(rows, date, lambda day: rng.choice([day, f"{day:%d.%m.%Y}"]))
    ),
    "decimal commas.csv": lambda rows: format_csv(
        map_cells(rows, float, format_german_number), delimiter=";"
    ),
    "dollars.csv": lambda rows: format_csv(map_cells(rows, float, lambda number: f"${number:,}")),
    "all with points.csv": lambda rows: format_csv(map_cells(rows, int, float)),
    "uppercase flags.csv": lambda rows: format_csv(
        map_cells(rows, bool, lambda flag: str(flag).upper())
    ),
    "groups above.csv": lambda rows: format_csv(pad_rows([["Details"], *rows])),
    "totals.csv": lambda rows: format_csv(pad_rows([*rows, ["Total", "", 99]])),
    "notes below.csv": lambda rows: format_csv(
        pad_rows([*rows, [], ["Source: the till"], ["Page 1"]])
    ),
    "full title.csv": lambda rows: format_csv([[f"Part {name}" for name in rows[0]], [], *rows]),
    "repeated header.csv": lambda rows: format_csv([*rows[:9], rows[0], *rows[9:]]),
    "line break in a cell.csv": lambda rows: format_csv(rows).replace(",jam", ',"jam\n"'),
}


@pytest.fixture
def mine_file(con, tmp_path):
    def write_and_mine(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Miner(con, path, **options).frequent(min_count=1, max_length=2)

    return write_and_mine


def summarize_result(result):
    return result.run["n"], fetch_itemsets(result)


@cache
def mine_baseline(sample):
    miner = Miner(
        connect(), io.BytesIO(format_csv(SAMPLES[sample]).encode()), **OPTIONS.get(sample, {})
    )
    return summarize_result(miner.frequent(min_count=1, max_length=2))


@pytest.mark.parametrize(
    ("sample", "name"),
    [(s, name) for s in SAMPLES for name in VARIANTS | (TABLE_VARIANTS if s != "baskets" else {})],
)
@pytest.mark.integration
def test_each_variant_gives_the_baseline_itemsets(mine_file, sample, name):
    rows, options, expected = SAMPLES[sample], OPTIONS.get(sample, {}), mine_baseline(sample)
    assert expected[0] == len(DAYS)
    assert (
        summarize_result(mine_file(name, (VARIANTS | TABLE_VARIANTS)[name](rows), **options))
        == expected
    )


def test_baseline_files_have_the_expected_items(mine_file):
    long, wide, baskets = (
        fetch_itemsets(mine_file("a.csv", format_csv(rows), **OPTIONS.get(name, {})))
        for name, rows in SAMPLES.items()
    )
    assert long == baskets
    assert baskets["salt, sea",] == sum("salt, sea" in basket for basket in BASKETS)
    assert (wide["member=true",], wide["doors=2",], wide["joined.month=January",]) == (10, 14, 4)
    assert [
        count
        for (item, *other_items), count in wide.items()
        if "amount" in item and not other_items
    ] == pytest.approx([10] * 4, abs=2)


def test_header_ignores_case_and_whitespace(mine_file):
    [header, *rows], columns = SAMPLES["wide"], ["favourite", "doors"]
    uppercase_csv = format_csv([[f" {name.upper()} " for name in header], *rows])
    expected = mine_file("a.csv", format_csv([header, *rows]), columns=columns)
    assert summarize_result(mine_file("b.csv", uppercase_csv, columns=columns)) == summarize_result(
        expected
    )


def test_skipped_lines_are_logged_once_and_recorded(mine_file, caplog):
    header, *rows = SAMPLES["wide"]
    file_rows = pad_rows([["Members"], header, ["", "", "EUR"], *rows, ["Total", "", 99]])
    result = mine_file("a.csv", format_csv(file_rows).encode("cp1252"))
    assert result.run["n"] == len(rows)
    assert caplog.messages == result.run["notices"]
    for phrase in (
        "windows-1252",
        "above the table: 'Members'",
        "units",
        "totals",
        "Excluded 'id'",
    ):
        assert sum(phrase in notice for notice in result.run["notices"]) == 1, phrase


def test_table_without_header(mine_file):
    result = mine_file("a.csv", format_csv(row[1:4] for row in SAMPLES["wide"][1:]))
    assert (result.run["n"], fetch_itemsets(result)["column2=2",]) == (40, 14)
    assert "header=True" in result.run["notices"][0]
    assert mine_file("a.csv", "a,b\nc,d\n", header=False).run["n"] == 2
    assert ("2020",) in fetch_itemsets(mine_file("a.csv", "2020,2021\n1,0\n0,1\n", header=True))


@pytest.mark.parametrize("separator", ["; ", "|", ","])
def test_delimited_items_in_one_cell(con, mine_file, separator):
    baskets = [[item for item in basket if "," not in item] for basket in BASKETS]
    rows = [["id", "items"], *([i, separator.join(basket)] for i, basket in enumerate(baskets))]
    expected = summarize_result(Miner(con, baskets).frequent(min_count=1, max_length=2))
    assert summarize_result(mine_file("a.csv", format_csv(rows), item="items")) == expected
    assert (
        summarize_result(mine_file("a.csv", format_csv(rows), transaction="id", item="items"))
        == expected
    )
    slash_separated = format_csv(map_cells(rows, str, lambda cell: cell.replace(separator, "/")))
    assert (
        summarize_result(mine_file("a.csv", slash_separated, item="items", item_separator="/"))
        == expected
    )
    with pytest.raises(InputError, match="Pass item='items'"):
        mine_file("a.csv", format_csv(rows))


def test_baskets_with_header_or_identifier(mine_file):
    expected = summarize_result(mine_file("a.csv", format_csv(BASKETS)))
    content_with_header = format_csv(pad_rows([["Item 1", "Item 2", "Item 3", "Item 4"], *BASKETS]))
    with pytest.raises(InputError, match=r'layout="baskets".*header=True'):
        mine_file("a.csv", content_with_header)
    assert (
        summarize_result(mine_file("a.csv", content_with_header, layout="baskets", header=True))
        == expected
    )
    assert (
        summarize_result(
            mine_file("a.csv", format_csv([f"T{i}", *b] for i, b in enumerate(BASKETS)))
        )
        == expected
    )
    assert (
        "If it is a title" in mine_file("a.csv", "Sales\n" + format_csv(BASKETS)).run["notices"][0]
    )


def test_spmf_item_names(mine_file):
    content = "@CONVERTED_FROM_TEXT\n@ITEM=1=salt, sea\n@ITEM=2=size=big\n% a comment\n1 2\n2 3\n"
    assert summarize_result(mine_file("a.txt", content)) == (
        2,
        {
            ("salt, sea",): 1,
            ("size=big",): 2,
            ("3",): 1,
            ("salt, sea", "size=big"): 1,
            ("3", "size=big"): 1,
        },
    )


def test_fimi_title_and_items_with_comment_prefix(mine_file):
    codes = "1 2\n2 3\n1 2 3\n"
    assert summarize_result(mine_file("a.dat", f"Sales, in May\n{codes}")) == summarize_result(
        mine_file("a.csv", codes)
    )
    assert mine_file("a.txt", "#1,tea\n@home\ntea,@home,#1\n").run["n"] == 3


def test_sheet_selection(mine_file):
    workbook = create_workbook([["tea", "jam"], ["tea"]], BASKETS)
    with pytest.raises(InputError, match=r"'Sheet 1', 'Sheet 2'\. Choose one with sheet="):
        mine_file("a.xlsx", workbook)
    assert [mine_file("a.xlsx", workbook, sheet=sheet).run["n"] for sheet in (1, "sheet 2")] == [
        2,
        40,
    ]
    with pytest.raises(InputError, match=r"no sheet 'Sheet 3'\. Did you mean"):
        mine_file("a.xlsx", workbook, sheet="Sheet 3")


def test_json_of_mixed_types_keeps_its_text(mine_file):
    content = '{"a": "01-02-03", "b": 7}\n{"a": "01-02-04", "b": "x"}\n' * 2 + '{"c": "late"}\n'
    actual = fetch_itemsets(mine_file("a.jsonl", content, case="keep"))
    assert {"b=7", "b=x", "c=late"} <= {item for items in actual for item in items}
    assert ("01-02-03",) in fetch_itemsets(mine_file("a.jsonl", content, transaction="b", item="a"))


def test_multiple_files_in_different_formats(con, mine_file, tmp_path):
    header, *rows = SAMPLES["long"]
    expected = summarize_result(
        mine_file("all.txt", format_csv(SAMPLES["long"]), **OPTIONS["long"])
    )
    (tmp_path / "1.csv").write_text(format_csv([header, *rows[:50]]))
    reversed_csv = format_csv(
        (row[::-1] for row in [[*map(str.upper, header)], *rows[50:]]), delimiter=";"
    )
    (tmp_path / "2.csv").write_text(reversed_csv, encoding="utf-16")
    for source in (tmp_path / "*.csv", [tmp_path / "1.csv", tmp_path / "2.csv"]):
        result = Miner(con, source, **OPTIONS["long"]).frequent(min_count=1, max_length=2)
        assert summarize_result(result) == expected
    (tmp_path / "3.csv").write_text("customer,day,product,price\n1,2,3,4\n")
    with pytest.raises(InputError, match=r"3\.csv' have different columns.*'price'"):
        Miner(con, tmp_path / "*.csv", **OPTIONS["long"]).frequent(min_count=1)


def test_stream_leaves_no_temporary_file(con, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    miner = Miner(con, io.BytesIO(gzip.compress(format_csv(BASKETS).encode("utf-16"))))
    expected_count = sum("jam" in basket for basket in BASKETS)
    assert miner.count(items="jam") == len(miner.transactions(items="jam")) == expected_count
    assert list(tmp_path.iterdir()) == []


def test_non_ascii_text_late_in_a_file(mine_file):
    content = "receipt,product\n" + "1,tea\n" * 400_000 + "2,café crème à la française\n"
    result = mine_file("a.csv", content.encode("cp1252"), transaction="receipt", item="product")
    assert ("café crème à la française",) in fetch_itemsets(result)


def format_column(*values):
    return "n;x\n" + "".join(f"{i % 2};{value}\n" for i, value in enumerate(values))


@pytest.mark.parametrize(
    ("content", "message", "options", "expected_item", "expected_count"),
    [
        (
            format_column(*(f"{i}.250" for i in range(1, 30))),
            "'1.250'.*decimal='.'",
            {"decimal": ".", "bins": {"x": [10]}},
            "x=[-inf, 10)",
            9,
        ),
        (
            format_column(*(f"{i},250" for i in range(1, 30))),
            "decimals or thousands",
            {"decimal": ",", "bins": {"x": [10]}},
            "x=[-inf, 10)",
            9,
        ),
        (
            format_column(*(f"{d}/{m}/2024" for d in range(1, 6) for m in range(1, 6))),
            "day or the month.*day_first=True",
            {"day_first": True},
            "x.month=January",
            5,
        ),
        (
            format_column("1.1", "1.10", "1.2"),
            "two codes or one number",
            {"case": "keep"},
            "x=1.10",
            1,
        ),
        (
            format_column("1/31/2024", *(f"{d}/1/2024" for d in range(1, 30))),
            "both orders",
            {"bins": None},
            "x=1/31/2024",
            1,
        ),
    ],
)
def test_ambiguous_value_requires_an_option(
    mine_file, content, message, options, expected_item, expected_count
):
    with pytest.raises(InputError, match=message):
        mine_file("a.csv", content)
    itemsets = fetch_itemsets(mine_file("a.csv", content, columns="x", **options))
    assert itemsets[expected_item,] == expected_count


def test_ambiguous_date_key_requires_day_first(mine_file):
    content, options = "day,x\n2024-02-01,a\n01/02/2024,b\n", {"transaction": "day", "item": "x"}
    with pytest.raises(InputError, match="day_first=True"):
        mine_file("a.csv", content, **options)
    assert [
        mine_file("a.csv", content, **options, day_first=d).run["n"] for d in (True, False)
    ] == [
        1,
        2,
    ]


LONG_TEXT = format_csv(SAMPLES["long"]).encode()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            LONG_TEXT[: LONG_TEXT.rindex(b",2024")],
            r"line \d+ has a different number.*truncated",
        ),
        ("a.csv", LONG_TEXT + b'1,2,"salt', r"line \d+ has a quote that does not close"),
        ("a.csv", LONG_TEXT.replace(b"\n1,", b"\n1\0,", 1), r"line \d has a NUL byte"),
        ("a.csv.gz", gzip.compress(LONG_TEXT)[:-30], "truncated"),
        ("a.csv", LONG_TEXT + "1,2,pâté\n".encode("cp1252"), "not valid UTF-8"),
        ("a.csv.gz", gzip.compress(b""), "empty"),
        ("a.csv.gz", gzip.compress(LONG_TEXT)[:20] + bytes(range(200)), "corrupt"),
        ("a.xlsx", create_workbook(SAMPLES["long"])[:-300], "not a valid xlsx"),
        ("a.xlsx", create_workbook([]), "empty"),
        ("a.jsonl", format_json_lines(SAMPLES["long"])[:-9], "not valid JSON"),
        ("a.parquet", b"PAR1" + bytes(99), "not a valid Parquet"),
        ("a.csv", random.Random(0).randbytes(5000), "(not text|NUL byte)"),
        ("a.csv", b"\n \n", "empty"),
        ("a.csv", b"a,b\n" + b"x" * 5_000_000, "over 2 MB"),
        ("a.csv.gz", gzip.compress(bytes(20_000_000), 1), "over 2 MB"),
        ("a.jsonl", "".join(f'{{"{i}": 1}}\n' for i in range(30_000)), "over 20,000 keys"),
        ("a.csv", b"a," * 30_000 + b"\n", "the limit is 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_corrupt_file_raises_input_error(mine_file, name, content, message):
    with pytest.raises(InputError, match=f"{re.escape(name)}.*{message}"):
        mine_file(name, content, **OPTIONS["long"])


def test_oversized_sheet_raises_before_it_is_loaded(mine_file):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "a", "b"
    workbook.save(file := io.BytesIO())
    with pytest.raises(InputError, match="over 50,000,000 cells"):
        mine_file("a.xlsx", file.getvalue())
