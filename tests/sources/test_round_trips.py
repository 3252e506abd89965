"""Property tests that write random baskets in each layout and format, and read them back."""

import json
import random
import struct
from compression import zstd

import numpy
import pandas
import polars
import pytest
import scipy.sparse

from tests.sources.writers import (
    INTEGERS,
    PLAIN_WORDS,
    WORDS,
    count_baskets,
    create_indicator_frame,
    format_arff,
    format_csv,
    format_lines,
    format_list_column,
    generate_baskets,
    join_items,
    list_long_rows,
    number_rows,
    pad_rows,
)

GOODS, ONEHOT = {"item": "goods"}, {"layout": "onehot"}
COLUMN_NAMES = ["V1", "V2", "V3", "V4", "V5"]
SKIPPABLE_FRAME = struct.pack("<II", 0x184D2A53, 4) + b"note"


def format_indicators(true_value, false_value):
    return lambda b: create_indicator_frame(b, true_value, false_value).to_csv(index=False)


def format_with_sizes(baskets):
    return format_csv([["Count", *COLUMN_NAMES], *pad_rows([[len(b), *b] for b in baskets])])


# By file name: the function that writes it, and the options that read it.
WORD_FILES = {
    "baskets.csv": (format_csv, {}),
    "baskets.csv.zst": (lambda b: SKIPPABLE_FRAME + zstd.compress(format_csv(b).encode()), {}),
    "row numbers.csv": (lambda b: format_csv([["", "goods"], *number_rows(b)]), {}),
    "row numbers without a header.csv": (lambda b: format_csv(number_rows(b)), {}),
    "row numbers and padding.csv": (
        lambda b: format_csv([["", *COLUMN_NAMES], *number_rows(pad_rows(b, "NA"))]),
        {},
    ),
    "sizes.csv": (format_with_sizes, {}),
    "sizes with options.csv": (format_with_sizes, {"layout": "baskets", "header": True}),
    "long.csv": (
        lambda b: format_csv([["# ticket", "goods"], *list_long_rows(b)]),
        {"transaction": "# ticket"} | GOODS,
    ),
    "lists.csv": (lambda b: format_list_column(b, repr), GOODS),
    "lists by key.csv": (lambda b: format_list_column(b, repr), {"transaction": "ticket"} | GOODS),
    "lists at commas.csv": (lambda b: format_list_column(b, repr), {"item_separator": ","} | GOODS),
    "arrays.csv": (lambda b: format_list_column(b, json.dumps), GOODS),
    "tuples.csv": (lambda b: format_list_column(b, lambda items: repr(tuple(items))), GOODS),
    "sets.csv": (lambda b: format_list_column(b, lambda items: repr(frozenset(items))), GOODS),
    "numpy.csv": (lambda b: format_list_column(b, numpy.array), GOODS),
    "numpy scalars.csv": (lambda b: format_list_column(b, lambda i: [*numpy.array(i)]), GOODS),
    "one list column.csv": (lambda b: format_csv([["x"], *([basket] for basket in b)]), {}),
    "list lines.txt": (lambda b: format_lines(b, repr), {}),
    "array lines.txt": (lambda b: format_lines(b, json.dumps), {}),
    "array.json": (json.dumps, {}),
    "wrapped.json": (lambda b: json.dumps({"version": 1, "data": {"baskets": b}}), {}),
    "wrapped rows.json": (lambda b: json.dumps({"rows": [{"n": 1, "goods": i} for i in b]}), GOODS),
    "dense.arff": (lambda b: format_arff(b, is_sparse=False), {}),
    "sparse.arff": (lambda b: format_arff(b, is_sparse=True), {}),
    "quantities.csv": (format_indicators(2.5, 0), ONEHOT),
    "yes.csv": (format_indicators("Yes", "No"), ONEHOT),
    "y.csv": (format_indicators("y", "n"), ONEHOT),
    "t.csv": (format_indicators("t", "?"), ONEHOT),
}
PLAIN_WORD_FILES = {
    "words.txt": (lambda b: format_lines(b, join_items), {}),
    "quoted.csv": (
        lambda b: format_csv([["items"], *([",".join(basket)] for basket in b)]),
        {"item_separator": ","},
    ),
    "quoted with row numbers.csv": (
        lambda b: format_csv([["", "x"], *number_rows([",".join(basket)] for basket in b)]),
        {},
    ),
    "quantities.basket": (lambda b: format_lines(b, lambda i: join_items(i, "{}=2", ", ")), {}),
    "some quantities.csv": (lambda b: format_lines(b, lambda i: "=3, ".join(i)), {}),
}
SPMF_LINES = {
    "plain": join_items,
    "sizes": lambda basket: f"{len(basket)} {join_items(basket)}",
    "utilities": lambda basket: f"{join_items(basket)}:-6:{join_items(basket, '1{}')}",
    "periods": lambda basket: f"{join_items(basket)}:6:{join_items(basket, '-{}')}:2",
    "weights": lambda basket: f"{join_items(basket)}:{join_items(basket, '0.{}')}",
    "timestamps": lambda basket: f"{join_items(basket)}|17",
    "probabilities": lambda basket: join_items(basket, "{}(0.5)"),
    "sequences": lambda basket: f"{join_items(basket, '{} -1')} -2",
    "timed sequences": lambda basket: f"{join_items(basket, '<5> {} -1')} -2",
    "utility sequences": lambda basket: f"{join_items(basket, '{}[5]')} -1 -2 SUtility:27",
}
FRAMES = {
    "sets": (lambda b: pandas.DataFrame({"goods": map(set, b)}), {}),
    "tuples": (lambda b: pandas.DataFrame({"goods": map(tuple, b)}), {}),
    "Polars sets": (lambda b: polars.DataFrame({"goods": list(map(set, b))}), {}),
    "list texts": (
        lambda b: pandas.DataFrame({"ticket": range(len(b)), "goods": map(repr, b)}),
        {"transaction": "ticket"} | GOODS,
    ),
    "padded": (lambda b: pandas.DataFrame(pad_rows(b)).assign(x=numpy.nan), {"layout": "baskets"}),
    "sparse": (lambda b: create_indicator_frame(b).astype(pandas.SparseDtype(bool, False)), {}),
    "sparse zeros": (
        lambda b: create_indicator_frame(b).astype(pandas.SparseDtype(bool, True)),
        {},
    ),
    "sparse quantities": (
        lambda b: create_indicator_frame(b, 3.0, numpy.nan).astype(pandas.SparseDtype(float)),
        ONEHOT,
    ),
}
SEEDS = pytest.mark.parametrize("seed", range(3))


@SEEDS
@pytest.mark.parametrize("name", WORD_FILES | PLAIN_WORD_FILES)
def test_file_round_trip(write_file, count_items, name, seed):
    format_baskets, options = (WORD_FILES | PLAIN_WORD_FILES)[name]
    vocabulary = WORDS if name in WORD_FILES else PLAIN_WORDS
    baskets = generate_baskets(random.Random(f"{name} {seed}"), vocabulary)
    path = write_file(name, format_baskets(baskets))
    assert count_items(path, **options) == count_baskets(baskets)


@SEEDS
@pytest.mark.parametrize("dialect", SPMF_LINES)
def test_spmf_round_trip(write_file, count_items, dialect, seed):
    baskets = generate_baskets(random.Random(f"{dialect} {seed}"), INTEGERS)
    path = write_file("a.txt", "Sales in May\n" + format_lines(baskets, SPMF_LINES[dialect]))
    assert count_items(path) == count_baskets(baskets)


@SEEDS
@pytest.mark.parametrize("name", FRAMES)
def test_frame_round_trip(count_items, name, seed):
    create_frame, options = FRAMES[name]
    baskets = generate_baskets(random.Random(f"{name} {seed}"), WORDS)
    assert count_items(create_frame(baskets), **options) == count_baskets(baskets)


@SEEDS
def test_integer_items_keep_their_type_in_frames(count_items, seed):
    baskets = generate_baskets(random.Random(seed), INTEGERS)
    rows, columns = zip(*list_long_rows(baskets), strict=True)
    matrix = scipy.sparse.csr_array(([2] * len(rows), (rows, columns)))
    expected = count_baskets(baskets)
    assert count_items(matrix) == count_baskets([[], *baskets])
    assert count_items(pandas.DataFrame({"goods": map(frozenset, baskets)})) == expected
    actual = count_items(pandas.DataFrame(pad_rows(baskets)), layout="baskets")
    assert (actual, set(map(type, actual[1]))) == (expected, {int})


@SEEDS
@pytest.mark.integration
@pytest.mark.parametrize("file_format", ["parquet", "csv"])
@pytest.mark.parametrize("partition", ["ticket", "goods"])
def test_partitioned_round_trip(con, tmp_path, count_items, file_format, partition, seed):
    baskets = generate_baskets(random.Random(seed), WORDS)[:8]
    con.register("sales", pandas.DataFrame(list_long_rows(baskets), columns=["ticket", "goods"]))
    con.execute(f"COPY sales TO '{tmp_path}/s' (FORMAT {file_format}, PARTITION_BY {partition})")
    (tmp_path / "s" / "_SUCCESS").write_text("done")
    for path in (tmp_path / "s", tmp_path / "s" / "*" / "data*"):
        assert count_items(path, transaction="ticket", **GOODS) == count_baskets(baskets)
