"""Files that arrive in a directory."""

import gzip
import json
import lzma
import signal
import subprocess
import sys

import pytest

import raremine_sql
from raremine_sql import InputError, Miner, Watcher, load
from tests.support.helpers import COMMAND, LONG, fetch_itemsets

HEADER = "receipt,product\n"


@pytest.fixture
def directory(tmp_path):
    """A directory whose first file has been ingested and mined."""
    (path := tmp_path / "in").mkdir()
    (path / "a.csv").write_text(HEADER + "1,tea\n1,cake\n")
    create_watcher(path).poll()
    with raremine_sql.connect(tmp_path / "db.duckdb") as con:
        Miner(con, "sales", **LONG).frequent(min_count=1, max_length=1, into="sets")
    return path


def create_watcher(directory, settle=0):
    return Watcher(directory.with_name("db.duckdb"), directory, table="sales", settle=settle)


def fetch_counts(directory):
    with raremine_sql.connect(directory.with_name("db.duckdb"), read_only=True) as con:
        row_count = len(con.table("sales"))
        return row_count, {
            item: count for (item,), count in fetch_itemsets(load(con, "sets")).items()
        }


def test_each_file_is_ingested_once_in_any_encoding(directory):
    (directory / "b.csv").write_text("Sales\n\nPRODUCT;Receipt\ntea;2\n Tea ;3\njam;3\n", "utf-16")
    [change] = create_watcher(directory).poll()
    assert (change["result"], change["change"], change["items"]) == ("sets", "added", ["jam"])
    (directory / "b.csv").touch()
    (directory / "a.csv").rename(directory / "a.done.csv")
    assert create_watcher(directory).poll() == []
    assert fetch_counts(directory) == (5, {"tea": 3, "cake": 1, "jam": 1})
    (directory / "b.csv").write_text(HEADER + "4,jam\n")
    create_watcher(directory).poll()
    assert fetch_counts(directory) == (6, {"tea": 3, "cake": 1, "jam": 2})


def test_a_file_is_not_ingested_while_it_is_written(directory):
    (directory / "b.csv.part").write_text(HEADER + "2,ja")
    (directory / "c.csv").write_text(HEADER + "2,ja")
    assert create_watcher(directory, settle=600).poll() == []
    with (directory / "c.csv").open("a") as file:
        assert sys.platform != "linux" or create_watcher(directory).poll() == []
        file.write("m\n3,bi")
    # A writer that closes the file in mid-row is indistinguishable from one that has finished.
    create_watcher(directory).poll()
    with (directory / "c.csv").open("a") as file:
        file.write("scuit\n")
    create_watcher(directory).poll()
    assert fetch_counts(directory) == (4, {"tea": 1, "cake": 1, "jam": 1, "biscuit": 1})


FIRST = HEADER + "1,tea\n1,cake\n"
EXTENDED = FIRST + "2,jam\n3,tea\n"


def write_file(path, text):
    compress = {".gz": gzip.compress, ".xz": lzma.compress}.get(path.suffix, bytes)
    path.write_bytes(compress(text.encode()))


def poll_rows(directory):
    """Poll once, and return the table's rows as CSV lines, in ascending order."""
    (watcher := create_watcher(directory)).poll()
    assert watcher.failures == []
    with raremine_sql.connect(directory.with_name("db.duckdb"), read_only=True) as con:
        return sorted(map(",".join, con.sql("SELECT receipt, product FROM sales").fetchall()))


def list_rows(*texts):
    return sorted(line for text in texts for line in text.partition(HEADER)[2].splitlines())


def remove_content_columns(directory):
    """Restore the schema that format 1 was released with."""
    with raremine_sql.connect(directory.with_name("db.duckdb")) as con:
        for column in ("content_size", "content_sha256", "prefix_digests"):
            con.execute(f"ALTER TABLE sales_files DROP COLUMN {column}")


@pytest.mark.parametrize("name", ["a (1).csv", "a.csv.1.gz", "a.csv.xz"])
@pytest.mark.parametrize("text", [FIRST, EXTENDED])
@pytest.mark.parametrize("is_moved", [True, False])
@pytest.mark.integration
def test_a_file_is_identified_by_its_decompressed_content(directory, name, text, is_moved):
    write_file(directory / name, text)
    if is_moved:
        (directory / "a.csv").unlink()
    assert [poll_rows(directory) for _ in range(2)] == [list_rows(text)] * 2


def test_log_rotation(directory):
    write_file(directory / "a.csv.1.gz", EXTENDED)
    write_file(directory / "a.csv", HEADER)
    assert poll_rows(directory) == list_rows(EXTENDED)
    write_file(directory / "a.csv", HEADER + "4,jam\n")
    (directory / "a.csv.1.gz").rename(directory / "a.csv.2.gz")
    assert poll_rows(directory) == [*list_rows(EXTENDED), "4,jam"]
    assert fetch_counts(directory)[1] == {"tea": 2, "cake": 1, "jam": 2}


@pytest.mark.parametrize("is_legacy", [True, False])
@pytest.mark.parametrize("text", [FIRST, FIRST + "2,jam\n", FIRST + "2,ja", EXTENDED.rstrip()])
@pytest.mark.integration
def test_a_shorter_copy_adds_nothing(directory, text, is_legacy):
    write_file(directory / "a.csv", EXTENDED)
    assert poll_rows(directory) == list_rows(EXTENDED)
    (directory / "a.csv").unlink()
    if is_legacy:
        remove_content_columns(directory)
    write_file(directory / "backup.csv", text)
    assert poll_rows(directory) == list_rows(EXTENDED)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (HEADER, HEADER + "2,jam\n"),
        (HEADER + "2,jam", HEADER + "2,jambon\n"),
        (HEADER + "2,jambon\n", HEADER + "2,jam"),
        (HEADER + "2,jam\n3,tea\n4,tea\n", HEADER + "2,jam\n3,pie\n"),
        ("Monday\n\n" + HEADER + "2,jam\n3,tea\n", "Friday\n\n" + HEADER + "2,jam\n"),
    ],
)
@pytest.mark.integration
def test_different_files_with_a_common_prefix_keep_their_rows(directory, first, second):
    write_file(directory / "b.csv", first)
    poll_rows(directory)
    write_file(directory / "c.csv", second)
    assert poll_rows(directory) == list_rows(FIRST, first, second)


def test_files_recorded_without_content_digests_are_not_ingested_again(directory):
    second = HEADER + "5,jam\n6,jam\n"
    expected = list_rows(FIRST, second)
    write_file(directory / "b.csv.gz", second)
    assert poll_rows(directory) == expected
    remove_content_columns(directory)
    assert poll_rows(directory) == expected
    write_file(directory / "b.csv", second)
    write_file(directory / "a.csv.gz", FIRST)
    assert poll_rows(directory) == expected
    write_file(directory / "b.csv", second + "7,jam\n")
    assert poll_rows(directory) == [*expected, "7,jam"]


def test_invalid_file_blocks_no_other_and_is_ingested_once_fixed(directory):
    (directory / "b.csv").write_text("receipt,thing\n2,jam\n")
    (directory / "c.csv").write_text(HEADER + "3,tea\n")
    (watcher := create_watcher(directory)).poll()
    assert "no column 'product'" in watcher.failures[0]
    assert fetch_counts(directory) == (3, {"tea": 2, "cake": 1})
    (directory / "b.csv").write_text(HEADER + "2,jam\n")
    assert ([change["items"] for change in watcher.poll()], watcher.failures) == ([["jam"]], [])


def test_existing_user_table_raises_input_error(database, tmp_path):
    with pytest.raises(InputError, match="watch did not make it"):
        Watcher(database, tmp_path, table="sales").poll()


def test_the_command_prints_changes_and_holds_no_lock_between_batches(directory):
    command = [*COMMAND, "watch", "in", "--db", "db.duckdb", "--table", "sales", "--settle", "0"]
    with subprocess.Popen(
        [*command, "--every", "0.05"], cwd=directory.parent, stdout=subprocess.PIPE
    ) as process:
        try:
            for number, item in enumerate(["jam", "=1+1"], 2):
                (directory / "next.tmp").write_text(f"{HEADER}{number},{item}\n")
                (directory / "next.tmp").rename(directory / f"{number}.csv")
                change = json.loads(process.stdout.readline())
                assert (change["items"], change["count_before"], change["count_after"]) == (
                    [item],
                    0,
                    1,
                )
                raremine_sql.connect(directory.with_name("db.duckdb")).close()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130
