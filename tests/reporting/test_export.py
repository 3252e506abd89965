"""Exports of results in each file format."""

import csv
import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas
import pytest
from openpyxl.utils.escape import unescape

from raremine_sql import InputError, Miner
from raremine_sql.backends import create_backend
from raremine_sql.reporting.export import write_rows


def test_item_lists_round_trip(con, tmp_path):
    result = Miner(con, [["=1+1", "a,b"], ["a,b"]]).frequent(min_count=1)
    expected = [["a,b"], ["=1+1"], ["=1+1", "a,b"]]
    for suffix in ("csv", "jsonl", "parquet"):
        result.export(tmp_path / f"out.{suffix}")
    with (tmp_path / "out.csv").open() as file:
        assert [json.loads(row["items"]) for row in csv.DictReader(file)] == expected
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["items"] for line in lines] == expected
    assert [
        row[0] for row in con.read_parquet(str(tmp_path / "out.parquet")).fetchall()
    ] == expected
    assert {path.name for path in tmp_path.iterdir()} == {"out.csv", "out.jsonl", "out.parquet"}


def test_exported_rules_are_strict_json(shop, tmp_path):
    shop.rules(min_count=2, min_confidence=1).export(tmp_path / "rules.jsonl")
    first_row = (tmp_path / "rules.jsonl").read_text().splitlines()[0]
    assert json.loads(first_row, parse_constant=pytest.fail)["conviction"] is None


def test_export_overwrites_only_with_replace(shop, tmp_path):
    result, path = shop.frequent(min_count=2), tmp_path / "out.csv"
    path.write_text("existing")
    with pytest.raises(InputError, match="exists"):
        result.export(path)
    assert path.read_text() == "existing"
    result.export(path, replace=True)
    assert path.read_text().startswith("items,")
    with pytest.raises(InputError, match=r"\.csv, \.parquet, \.jsonl"):
        result.export(tmp_path / "out.doc")
    with pytest.raises(InputError, match="directory does not exist"):
        result.export(tmp_path / "no" / "out.csv")


def test_text_stays_text_in_a_spreadsheet(con, tmp_path):
    items = ["=1+1", "{=1+1}", "http://localhost/", "007"]
    rows = pandas.DataFrame({"=key": items, "day": date(2024, 2, 1), "big": 2**60 + 1, "x": items})
    result = Miner(con, rows, transaction=["=key", "day", "big"], item="x").outliers(min_count=2)
    result.export(tmp_path / "out.xlsx")
    header, *body = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [(cell.value, cell.data_type) for cell in header[:2]] == [("id", "s"), ("=key", "s")]
    assert {row[1].value for row in body} == {row[-1].value for row in body} == set(items)
    assert {"".join(cell.data_type for cell in row) for row in body} == {"nsdsnns"}
    assert {(row[3].value, row[1].hyperlink) for row in body} == {(str(2**60 + 1), None)}
    result.export(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open() as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith("=")]


def test_xlsx_keeps_infinity_and_rejects_oversized_cells(con, shop, tmp_path):
    shop.rules(min_count=2, min_confidence=1).export(tmp_path / "rules.xlsx")
    _, first_row, *_ = openpyxl.load_workbook(tmp_path / "rules.xlsx").active.values
    assert (*first_row[:2], first_row[-1]) == ("cake", "orange", "inf")
    with pytest.raises(InputError, match="characters in a cell"):
        Miner(con, [["x" * 40_000]]).frequent(min_count=1).export(tmp_path / "long.xlsx")
    with pytest.raises(InputError, match="32,767 characters in a cell, got 40,000"):
        Miner(con, [["😀" * 20_000]]).frequent(min_count=1).export(tmp_path / "long.xlsx")
    assert [file.name for file in tmp_path.iterdir()] == ["rules.xlsx"]


def test_xlsx_keeps_control_characters_and_empty_cells(con, tmp_path):
    texts = ["a\x01b", "line\r\nbreak", "_x0041_", " padded ", 'a"b,c', "\uffff", None]
    query = "SELECT unnest($1) AS rowid, 'x' AS \"<&>\""
    con.execute(f"CREATE TABLE texts AS {query}", [texts])
    with create_backend(con) as backend:
        write_rows(backend, "FROM texts", path := tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(path).active.values
    assert header == ("rowid", "<&>")
    assert [(text and unescape(text), other) for text, other in rows] == [(t, "x") for t in texts]


def create_miner(con, sql_type, values):
    con.execute(f"CREATE TABLE source (key {sql_type}, item {sql_type})")
    con.executemany("INSERT INTO source VALUES (?, ?)", [(value, value) for value in values])
    return Miner(con, "source", transaction="key", item="item")


def read_column(con, path, name):
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [row[header.index(name)] for row in rows]
    if path.suffix == ".parquet":
        return [text for (text,) in con.sql(f"SELECT {name}::VARCHAR FROM '{path}'").fetchall()]
    with path.open() as file:
        if path.suffix == ".csv":
            return [row[name] for row in csv.DictReader(file)]
        rows = [json.loads(line, parse_constant=pytest.fail, parse_float=str) for line in file]
        return [row[name] for row in rows]


@pytest.mark.parametrize(
    ("sql_type", "values"),
    [
        ("DECIMAL(20, 0)", [str(10**19 + 1), str(10**19 + 2)]),
        ("DECIMAL(38, 20)", ["0.10000000000000000001", "0.10000000000000000002"]),
        ("HUGEINT", [str(2**100), str(2**100 + 1)]),
        ("HUGEINT", [str(-(2**127) + 1), str(-(2**127) + 2)]),
        ("UHUGEINT", [str(2**128 - 1), str(2**128 - 2)]),
        ("DOUBLE", ["inf", "-inf", "nan", "0.30000000000000004"]),
        ("BLOB", [r"\x00", r"\xFF"]),
        ("DATE", ["1899-12-31", "1900-02-28", "0044-03-15 (BC)", "infinity", "10000-01-01"]),
        ("TIMESTAMP", ["2024-02-01 10:00:00.000001", "1850-01-01 10:00:00", "-infinity"]),
        ("TIMESTAMP_NS", ["2024-02-01 10:00:00.000000001", "2024-02-01 10:00:00.000000002"]),
        ("TIME", ["10:00:00.000001", "10:00:00.000002"]),
        ("TIMETZ", ["10:00:00+02", "08:00:00+00"]),
        ("INTERVAL", ["00:00:00.000001", "00:00:00.000002", "-1 day"]),
        ("VARCHAR", ["<r><t>a</t></r>", "<r>&</r>", "a"]),
    ],
)
def test_every_format_keeps_keys_and_items_exact(con, tmp_path, sql_type, values):
    result = create_miner(con, sql_type, values).outliers(min_count=2)
    for suffix in ("csv", "jsonl", "parquet", "xlsx"):
        result.export(path := tmp_path / f"out.{suffix}")
        keys = list(map(str, read_column(con, path, "key")))
        assert sorted(keys) == sorted(values), suffix
        for key, patterns in zip(keys, read_column(con, path, "patterns"), strict=True):
            assert key.replace("\\", "") in str(patterns).replace("\\", ""), suffix


def test_representable_values_keep_their_type(con, tmp_path):
    con.execute(
        """CREATE TABLE source AS SELECT 'a' AS item, 1.25 AS price, DATE '1900-03-01' AS day,
        TIMESTAMP_NS '2024-02-01 10:00:00.5' AS seen, 5::HUGEINT AS big"""
    )
    keys = ["price", "day", "seen", "big"]
    result = Miner(con, "source", transaction=keys, item="item").outliers(min_count=2)
    result.export(tmp_path / "out.xlsx")
    actual = [read_column(con, tmp_path / "out.xlsx", key)[0] for key in keys]
    assert actual == [1.25, datetime(1900, 3, 1), datetime(2024, 2, 1, 10, 0, 0, 500_000), 5]
    result.export(tmp_path / "out.parquet")
    assert con.read_parquet(str(tmp_path / "out.parquet"))["big"].fetchall() == [(Decimal(5),)]


def test_structs_and_maps_are_converted_too(con, tmp_path):
    query = f"SELECT {{'a b': [{2**100 + 1}]}} AS fields, MAP {{{2**100 + 1}: 1e0}} AS entries"
    for suffix in ("csv", "jsonl", "parquet", "xlsx"):
        write_rows(create_backend(con), query, path := tmp_path / f"out.{suffix}")
        for name in ("fields", "entries"):
            assert str(2**100 + 1) in str(read_column(con, path, name))


def test_escaped_formulas_stay_distinct(con, tmp_path):
    create_miner(con, "VARCHAR", ["=a", "'=a"]).outliers(min_count=2).export(tmp_path / "out.csv")
    assert sorted(read_column(con, tmp_path / "out.csv", "key")) == ["''=a", "'=a"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx", "txt"])
def test_instants_are_written_in_utc(con, tmp_path, suffix):
    result = create_miner(con, "TIMESTAMPTZ", ["2024-02-01 10:00:00.5+00"]).frequent(min_count=1)
    con.execute("SET TimeZone = 'Asia/Tokyo'")
    result.export(path := tmp_path / f"out.{suffix}")
    text = path.read_text() if suffix == "txt" else str(read_column(con, path, "items"))
    assert "2024-02-01 10:00:00.5+00" in text


@pytest.mark.integration
def test_row_order_does_not_depend_on_preserve_insertion_order(con, tmp_path):
    result = Miner(con, [list(range(18))]).frequent(min_count=1)
    con.execute("SET threads = 4")
    for suffix in ("csv", "jsonl", "parquet", "txt"):
        contents = []
        for is_preserved in (True, False):
            con.execute(f"SET preserve_insertion_order = {is_preserved}")
            result.export(path := tmp_path / f"out.{suffix}", replace=True)
            if suffix == "parquet":
                contents.append(hash(tuple(pandas.read_parquet(path)["items"].map(bytes))))
            else:
                contents.append(hash(path.read_bytes()))
        assert contents[0] == contents[1], suffix


def test_spmf_format(con, tmp_path):
    def export_lines(result):
        result.export(tmp_path / "out.txt", replace=True)
        return (tmp_path / "out.txt").read_text().splitlines()

    miner = Miner(con, [[2, 10], [2]])
    assert export_lines(miner.frequent(min_count=1)) == ["2 #SUP: 2", "10 #SUP: 1", "2 10 #SUP: 1"]
    assert export_lines(miner.rules(min_count=1)) == ["10 ==> 2 #SUP: 1 #CONF: 1.0 #LIFT: 1.0"]
    assert export_lines(
        Miner(con, [["whole milk", '"a",b']]).frequent(min_count=1, min_length=2)
    ) == [
        "@CONVERTED_FROM_TEXT",
        '@ITEM=1="a",b',
        "@ITEM=2=whole milk",
        "1 2 #SUP: 1",
    ]
    with pytest.raises(InputError, match="no negation"):
        export_lines(miner.frequent(min_count=1, negate=True))
