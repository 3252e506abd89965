"""Values that a workbook, a directory, a header or a sparse frame could lose."""

import io
from datetime import time, timedelta

import openpyxl
import pandas
import pytest
import scipy.sparse

from raremine_sql import InputError, Miner
from tests.sources.writers import format_csv


def test_workbook_keeps_small_numbers_times_and_durations(count_items):
    workbook = openpyxl.Workbook()
    workbook.active.append(["dose", "start", "stay"])
    workbook.active.append([1e-10, time(9, 30), timedelta(hours=30)])
    workbook.active.append([3e-10, time(0, 0), timedelta(minutes=5)])
    workbook.save(file := io.BytesIO())
    items = "dose=1e-10 dose=3e-10 start=09:30:00 start=00:00:00 stay=30:00:00 stay=00:05:00"
    assert count_items(file) == (2, dict.fromkeys(items.split(), 1))


def test_partitions_are_columns(write_file, count_items, tmp_path):
    for directory in ("year=2024/shop=a%2Fb", "year=2025/shop=__HIVE_DEFAULT_PARTITION__"):
        path = write_file(f"sales/{directory}/part.csv", "size,doors\nbig,2\n")
    counts = {"size=big": 2, "doors=2": 2, "year=2024": 1, "year=2025": 1, "shop=a/b": 1}
    assert count_items(tmp_path / "sales") == (2, counts)
    assert count_items(path) == (1, {"size=big": 1, "doors=2": 1})
    assert count_items(path, columns="year") == (1, {"year=2025": 1})


def test_partitioned_basket_files_stay_baskets(write_file, count_items, tmp_path, caplog):
    for day in (1, 2):
        write_file(f"day={day}/part.dat", "1 2\n2\n")
    assert count_items(tmp_path) == (4, {1: 2, 2: 4})
    assert caplog.messages == ["Excluded the partition 'day', which no option names."]


def test_directory_without_plain_data_raises_input_error(write_file, count_items, tmp_path):
    write_file(".hidden", "1 2\n")
    with pytest.raises(InputError, match="has no data file"):
        count_items(tmp_path)
    write_file("_delta_log/0.json", "{}")
    with pytest.raises(InputError, match="is a Delta table"):
        count_items(tmp_path)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("# of doors,kind\n2,van\n2,van\n", "# of doors"),
        ("# A comment\n# of doors, kind\n2, van\n2, van\n", "# of doors"),
        ("# of doors,kind,\n2,van,\n2,van,\n", "# of doors"),
        ("# exported by,the till\ndoors,kind\n2,van\n2,van\n", "doors"),
    ],
)
def test_comment_is_the_header_only_if_there_is_no_other(write_file, count_items, content, name):
    assert count_items(write_file("a.csv", content)) == (2, {f"{name}=2": 2, "kind=van": 2})


@pytest.mark.parametrize("heading", ["", "Count"])
def test_one_wrong_label_does_not_turn_the_others_into_items(write_file, count_items, heading):
    baskets = [["tea", "jam"], ["jam"], ["rye", "tea", "jam"]] * 8
    rows = [[len(b) if heading else number, *b] for number, b in enumerate(baskets)]
    rows[5][0] = "n/a"
    path = write_file("a.csv", format_csv([[heading, "goods"], *rows]))
    assert count_items(path) == (24, {"tea": 16, "jam": 24, "rye": 8})


@pytest.mark.parametrize("name", ["zip", "product_id", "PostalCode", "item no"])
def test_integer_codes_are_binned_only_on_request(count_items, name):
    frame = pandas.DataFrame({name: [*range(10_000, 10_020)] * 3})
    expected = 60, {f"{name}={code}": 3 for code in range(10_000, 10_020)}
    assert count_items(frame) == count_items(frame, bins=4) == expected
    assert list(count_items(frame, bins={name: 2})[1].values()) == [30, 30]


def test_sparse_matrix_is_never_dense(count_items):
    # Its cells would take 10 GB as bytes.
    matrix = scipy.sparse.coo_array(([1, 1], ([0, 9_999], [5, 999_999])), shape=(10_000, 10**6))
    assert count_items(matrix) == (10_000, {5: 1, 999_999: 1})


@pytest.mark.parametrize("layout", ["baskets", "onehot"])
def test_combined_columns_keep_their_rows_and_labels(con, layout):
    frame = pandas.DataFrame({"x": ["tea", "jam", "jam"], "y": [None, "tea", None]})
    if layout == "onehot":
        frame = pandas.DataFrame({"tea": [1, 1, 0], "jam": [0, 1, 1]}).astype("Sparse[int]")
    miner = Miner(con, frame.assign(kind=["a", "a", "b"]), layout=layout, label="kind")
    result = miner.emerging(target="a", min_count=2, min_growth=2)
    assert result.relation.select("items").fetchall() == [(["tea"],)]
    assert sorted(result.matches(frame).select("row").fetchall()) == [(1,), (2,)]
