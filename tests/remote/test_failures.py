"""A failure is a clear error with nothing half written, and no password is ever shown or stored."""

import signal
import subprocess
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner

import raremine_sql
from raremine_sql import InputError, Miner, RaremineError, RemoteTable, publish
from raremine_sql.cli import main
from tests.support.helpers import COMMAND, LONG, SHOP_RARE, fetch_itemsets, snapshot_database
from tests.support.postgres import PASSWORD, run_postgres_server

# Several batches arrive before the last row, which never does.
SLOW_VIEW = """CREATE VIEW slow AS
    SELECT i AS receipt, repeat('x', 1000) || CASE i WHEN 20000 THEN pg_sleep(20)::text ELSE '' END
    AS product FROM generate_series(1, 20000) AS i"""
SLEEP_QUERY = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


@pytest.fixture
def private_server(postgres_server):
    with run_postgres_server() as server:
        yield server


def wait_until_sleeping(url, is_sleeping=True):
    deadline = time.monotonic() + 15
    with psycopg.connect(url, autocommit=True) as client:
        while bool(client.execute(SLEEP_QUERY).fetchall()) != is_sleeping:
            assert time.monotonic() < deadline
            time.sleep(0.02)


@contextmanager
def kill_when_sleeping(server):
    """Kill the server once a statement of the block is in pg_sleep."""

    def kill_server():
        wait_until_sleeping(server.get_url())
        server.kill()

    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(kill_server)
        yield
        future.result()


def execute_sql(url, sql):
    with psycopg.connect(url, autocommit=True) as client:
        cursor = client.execute(sql)
        return cursor.description and cursor.fetchall()


def test_server_killed_during_a_read(con, shop, private_server):
    execute_sql(url := private_server.get_url(), SLOW_VIEW)
    result = shop.minimal_rare(min_count=2, into="r")
    con.execute("BEGIN; INSERT INTO sales VALUES (9, 'tea')")
    expected = snapshot_database(con)
    with kill_when_sleeping(private_server), pytest.raises(RaremineError, match="was lost"):
        result.refresh(source=RemoteTable(url, "slow"))
    assert snapshot_database(con) == expected
    con.execute("COMMIT")
    assert fetch_itemsets(result) == SHOP_RARE
    with pytest.raises(InputError, match=r"Connection refused.*Check the URL"):
        Miner(con, RemoteTable(url, "slow")).frequent(min_count=1)


def test_server_killed_during_a_publication(con, shop, private_server):
    shop.minimal_rare(min_count=2, into="r")
    publish(con, url := private_server.get_url())
    execute_sql(
        url,
        """CREATE FUNCTION sleep() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(20); RETURN NULL; END';
        CREATE TRIGGER slow AFTER INSERT ON r EXECUTE FUNCTION sleep()""",
    )
    shop.minimal_rare(min_count=3, into="r", replace=True)
    shop.frequent(min_count=3, into="a")
    with kill_when_sleeping(private_server), pytest.raises(RaremineError, match="was lost"):
        publish(con, url, results=["a", "r"], replace=True)
    private_server.start()
    assert execute_sql(url, "SELECT count(*), to_regclass('a') FROM r_flat") == [(2, None)]


def test_ctrl_c_cancels_a_read(remote_postgres):
    remote_postgres.execute(SLOW_VIEW)
    arguments = f"frequent slow --from {remote_postgres.url} --min-count 1".split()
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as process:
        wait_until_sleeping(remote_postgres.url)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=15)[1], process.returncode) == ("Interrupted.\n", 130)
    wait_until_sleeping(remote_postgres.url, is_sleeping=False)


@pytest.mark.parametrize("password", ["wrong-s3cret", "s3cret%zz", "a@s3cret:?#", "a s3cret"])
def test_wrong_password(con, shop, postgres_server, password):
    shop.frequent(min_count=2, into="r")
    url = postgres_server.get_url(password=password)
    miner = Miner(con, RemoteTable(url, "sales"))
    for call in (lambda: miner.frequent(min_count=1), lambda: publish(con, url)):
        with pytest.raises(InputError, match=r"password authentication failed.*PGPASSWORD") as info:
            call()
        assert "s3cret" not in "".join(traceback.format_exception(info.value))


def test_scheduled_job_stores_and_prints_no_password(
    remote_postgres, postgres_server, tmp_path, monkeypatch
):
    url = remote_postgres.url
    bare_url = postgres_server.get_url(remote_postgres.client.info.dbname, password=None)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PGPASSWORD", raising=False)
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "missing"))

    def run_command(command, exit_code=0):
        arguments = [*COMMAND, *command.split(), "--db", "work.duckdb"]
        process = subprocess.run(arguments, capture_output=True, text=True)
        assert process.returncode == exit_code, process.stderr
        assert PASSWORD not in process.stdout + process.stderr
        return process.stdout + process.stderr

    options = "--transaction receipt --item product --min-count 2 --into r --show-sql"
    run_command(f"minimal-rare sales --from {bare_url}?password={PASSWORD} {options}")
    remote_postgres.execute("INSERT INTO sales VALUES (9, 'tea')")
    assert "PGPASSWORD" in run_command("refresh", exit_code=2)
    assert '"tea"' in run_command(f"refresh --source sales --from {url}")
    run_command(f"publish --out {url}")
    remote_postgres.execute("INSERT INTO sales VALUES (10, 'jam')")
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert '"jam"' in run_command("refresh")
    run_command(f"publish --out {bare_url} --replace")
    run_command("report r --out report.html")
    assert ("jam",) in remote_postgres.fetch_rows("SELECT items FROM r_flat")
    [(comment,)] = remote_postgres.fetch_rows("SELECT obj_description('r'::regclass)")
    for shared_text in (comment, Path("report.html").read_text()):
        assert PASSWORD not in shared_text
        assert f":{postgres_server.port}/" not in shared_text
    with raremine_sql.connect("work.duckdb") as con:
        assert raremine_sql.load(con, "r").run["source"]["remote"]["url"] == bare_url
    assert PASSWORD.encode() not in Path("work.duckdb").read_bytes()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("frequent URL --min-count 1", "the table as SOURCE with --from URL"),
        ("frequent t --db URL --min-count 1", "give its URL as --from"),
        ("frequent t --from URL --out URL --min-count 1", "suffix must be"),
        ("frequent a b --from URL --min-count 1", "name of one table"),
        ("frequent t --min-count URL", "not a number"),
        ("runs URL --db shop.duckdb", "unexpected extra argument"),
        ("frequent t --from mysql://ann:s3cret@/shop --min-count 1", "'mysql' is not supported"),
        ("frequent t --from postgresql://ann:a/s3cret@/shop --min-count 1", "Percent-encode"),
        ("frequent t --from ann:s3cret@/shop --min-count 1", "must have the form"),
    ],
)
def test_misplaced_or_malformed_url(command, message, tmp_path, monkeypatch):
    """Each command fails before it connects."""
    monkeypatch.chdir(tmp_path)
    arguments = command.replace("URL", f"postgresql://ann:s3cret@/shop?host={tmp_path}").split()
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, "s3cret" in result.output) == (2, False)
    assert message in result.output


def test_url_as_a_table_name(con):
    with pytest.raises(InputError, match=r"^[^@]*Pass RemoteTable\(url, name\)[^@]*$"):
        Miner(con, "postgresql://ann:s3cret@/shop", **LONG).frequent(min_count=1)
