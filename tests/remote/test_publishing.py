"""Publishing to a URL changes only earlier copies, and does so atomically."""

import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import psycopg
import pytest

from raremine_sql import InputError, Miner, RaremineError, publish
from tests.support.helpers import LONG

RARE_NAMES = ["r", "r_flat", "r_items"]
FLAT_QUERY = "SELECT items FROM r_flat ORDER BY 1"
OLD_ROWS, NEW_ROWS = [("bread",), ("cake, lemon",)], [("bread",), ("cake",), ("lemon, orange",)]
CLAIMS = Path(__file__).parents[2] / "examples" / "claims.csv"


@pytest.fixture
def mine_again(shop):
    """Store the result `r` with OLD_ROWS, and return a function that replaces it with NEW_ROWS."""
    shop.minimal_rare(min_count=2, into="r")
    return lambda: shop.minimal_rare(min_count=3, into="r", replace=True)


@pytest.mark.integration
def test_views_of_every_kind_equal_the_local_ones(con, shop, remote):
    shop.minimal_rare(min_count=2, negate=True, into='Odd "name"; --')
    shop.rules(min_count=1, min_confidence=0.5, negate=["cake"], into="rules")
    shop.negation_basis(min_count=2, into="basis")
    shop.frequent(min_count=5, into="empty")
    Miner(con, [[1, 20], [20, 3], [3]]).frequent(min_count=1, into="numbers")
    sequences = Miner(con, [list("ops"), list("opps"), list("osp")], layout="sequences")
    sequences.find_frequent_sequences(min_count=1, into="sequences")
    sequences.find_sequence_rules(min_count=2, min_confidence=0.5, into="sequence_rules")
    con.execute(f"CREATE TABLE claims AS FROM '{CLAIMS}' LIMIT 200")
    Miner(con, "claims", columns=["kind", "channel", "garage"]).outliers(into="outliers")
    Miner(con, "claims", columns=["kind", "channel"], label="fraud").classifier(into="model")
    names = publish(con, remote.url)
    assert len(names) == 9
    for view in (f"{name}_{suffix}" for name in names for suffix in ("flat", "items")):
        query = 'SELECT * FROM "{}"'.format(view.replace('"', '""'))
        actual, expected = remote.client.execute(query), con.sql(query)
        assert [column[0] for column in actual.description] == expected.columns
        assert sorted(actual.fetchall()) == sorted(expected.fetchall()), view
    assert [name for name in remote.list_names() if name.endswith(("values", "weights"))] == []


def test_lists_change_log_and_comments(con, shop, remote):
    result = shop.minimal_rare(min_count=2, into="r")
    con.execute("INSERT INTO sales VALUES (9, 'tea')")
    result.refresh()
    assert publish(con, remote.url) == ["r"]
    assert remote.list_names() == ["r", "r_changes", "r_flat", "r_items", "sales"]
    [(change, items)] = remote.fetch_rows("SELECT change, items FROM r_changes")
    assert (change, items if remote.is_postgres else json.loads(items)) == ("added", ["tea"])
    for name in ("r", "r_flat"):
        query = f"SELECT sql FROM sqlite_schema WHERE name = '{name}'"
        if remote.is_postgres:
            query = f"SELECT col_description('{name}'::regclass, 4)"
        assert "number of transactions that contain the pattern" in remote.fetch_rows(query)[0][0]
    shop.minimal_rare(min_count=2, into="r", replace=True)
    publish(con, remote.url, replace=True)
    assert remote.list_names() == [*RARE_NAMES, "sales"]


@pytest.mark.parametrize(
    ("value_sql", "postgres_value", "sqlite_value"),
    [
        (f"'{'f' * 32}'::UUID", UUID("f" * 32), str(UUID("f" * 32))),
        ("10000.05::DECIMAL(9, 2)", Decimal("10000.05"), 10000.05),
        (f"{10**30}::DECIMAL(38, 0)", Decimal(10**30), str(10**30)),
        (f"{2**64 - 1}::UBIGINT", Decimal(2**64 - 1), str(2**64 - 1)),
        ("true", True, 1),
        ("""'a"b\\{,}é'""", 'a"b\\{,}é', 'a"b\\{,}é'),
    ],
)
def test_item_types(con, remote, value_sql, postgres_value, sqlite_value):
    con.execute(f"CREATE TABLE t AS SELECT 1 AS receipt, {value_sql} AS product")
    Miner(con, "t", **LONG).frequent(min_count=1, into="r")
    expected = postgres_value if remote.is_postgres else sqlite_value
    for _ in range(2):
        publish(con, remote.url, replace=True)
        assert remote.fetch_rows("SELECT item FROM r_items") == [(expected,)]


def test_replacing_needs_the_option_and_keeps_the_users_objects(con, remote, mine_again):
    publish(con, remote.url)
    remote.execute("CREATE VIEW mine AS SELECT items FROM r_flat; CREATE INDEX own ON r (length)")
    mine_again()
    with pytest.raises(InputError, match=r"'r' exists there. Pass replace=True"):
        publish(con, remote.url)
    assert remote.fetch_rows(FLAT_QUERY) == OLD_ROWS
    publish(con, remote.url, replace=True)
    assert remote.fetch_rows("SELECT * FROM mine ORDER BY 1") == NEW_ROWS
    assert remote.list_names() == ["mine", "own", *RARE_NAMES, "sales"]


@pytest.mark.parametrize("name", RARE_NAMES)
def test_a_table_of_the_user_is_never_changed(con, shop, remote, name):
    shop.minimal_rare(min_count=2, into="r")
    shop.frequent(min_count=2, into="a")
    remote.execute(f"CREATE TABLE {name if remote.is_postgres else name.upper()} AS SELECT 1 AS x")
    expected = remote.list_names()
    with pytest.raises(InputError, match="exists, and raremine did not make it"):
        publish(con, remote.url, replace=True)
    assert (remote.list_names(), remote.fetch_rows(f"SELECT * FROM {name}")) == (expected, [(1,)])


def test_a_column_or_a_renamed_copy_of_the_user_is_kept(con, remote, mine_again):
    publish(con, remote.url)
    remote.execute("ALTER TABLE r ADD note TEXT")
    mine_again()
    with pytest.raises(InputError, match="would lose its column 'note'"):
        publish(con, remote.url, replace=True)
    remote.execute("ALTER TABLE r RENAME TO archive")
    publish(con, remote.url, replace=True)
    assert remote.fetch_rows("SELECT count(*) FROM archive") == [(len(OLD_ROWS),)]
    assert remote.fetch_rows(FLAT_QUERY) == NEW_ROWS


def test_a_failure_after_the_first_write_changes_nothing(con, shop, remote, mine_again):
    publish(con, remote.url)
    remote.execute("CREATE UNIQUE INDEX own ON r (length)")
    mine_again()
    shop.frequent(min_count=2, into="a")
    with pytest.raises(RaremineError, match=r"(?i)Can't publish.*unique"):
        publish(con, remote.url, results=["a", "r"], replace=True)
    assert remote.fetch_rows(FLAT_QUERY) == OLD_ROWS
    assert remote.list_names() == ["own", *RARE_NAMES, "sales"]


def test_results_of_one_name_in_two_schemas_leave_no_file(con, shop, tmp_path):
    con.execute("CREATE SCHEMA other")
    for name in ("r", "other.r"):
        shop.frequent(min_count=2, into=name)
    with pytest.raises(InputError, match="both need the name 'r'"):
        publish(con, f"sqlite:///{tmp_path / 'new.db'}")
    assert list(tmp_path.iterdir()) == []
    assert publish(con, f"sqlite:///{tmp_path / 'new.db'}", results="other.r") == ["r"]


def test_sqlite_reader_keeps_its_snapshot(con, remote_sqlite, mine_again):
    remote_sqlite.execute("PRAGMA journal_mode = WAL")
    publish(con, remote_sqlite.url)
    remote_sqlite.execute("BEGIN")
    remote_sqlite.fetch_rows("SELECT * FROM sales")
    mine_again()
    publish(con, remote_sqlite.url, replace=True)
    assert remote_sqlite.fetch_rows(FLAT_QUERY) == OLD_ROWS
    remote_sqlite.execute("COMMIT")
    assert remote_sqlite.fetch_rows(FLAT_QUERY) == NEW_ROWS


@pytest.mark.parametrize("first_table", ["sales", "r_flat"])
def test_postgres_reader_keeps_its_snapshot(con, remote_postgres, mine_again, first_table):
    publish(con, remote_postgres.url)
    remote_postgres.execute(f"BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM {first_table}")
    mine_again()
    publish(con, remote_postgres.url, replace=True)
    assert remote_postgres.fetch_rows(FLAT_QUERY) == OLD_ROWS
    remote_postgres.execute("COMMIT")
    assert remote_postgres.fetch_rows(FLAT_QUERY) == NEW_ROWS


def test_postgres_concurrent_publications_do_not_mix(con, remote_postgres, mine_again):
    def publish_copy(_):
        with con.cursor() as cursor:
            publish(cursor, remote_postgres.url, replace=True)

    with ThreadPoolExecutor(3) as executor:
        list(executor.map(publish_copy, range(6)))
    assert remote_postgres.fetch_rows(FLAT_QUERY) == OLD_ROWS


def test_postgres_new_columns_keep_grants_and_indexes(
    con, shop, remote_postgres, postgres_server, reader_role, mine_again
):
    publish(con, remote_postgres.url)
    remote_postgres.execute(
        f"""GRANT SELECT ON r_flat TO {reader_role}; GRANT SELECT (id) ON r TO {reader_role};
        CREATE INDEX own ON r (length); ALTER TABLE r ADD PRIMARY KEY (id);
        CREATE VIEW mine AS SELECT * FROM r_flat"""
    )
    shop.rules(min_count=3, into="r", replace=True)
    with pytest.raises(InputError, match="view mine depends on view r_flat"):
        publish(con, remote_postgres.url, replace=True)
    remote_postgres.execute("DROP VIEW mine; ALTER TABLE r ENABLE ROW LEVEL SECURITY")
    with pytest.raises(InputError, match="row-level security"):
        publish(con, remote_postgres.url, replace=True)
    remote_postgres.execute("ALTER TABLE r DISABLE ROW LEVEL SECURITY")
    publish(con, remote_postgres.url, replace=True)
    assert {"own", "r_pkey"} < set(remote_postgres.list_names())
    url = postgres_server.get_url(remote_postgres.client.info.dbname, reader_role, reader_role)
    with psycopg.connect(url) as reader:
        assert (
            len(reader.execute("SELECT r_flat.antecedent FROM r_flat JOIN r USING (id)").fetchall())
            == 2
        )
    with pytest.raises(InputError, match=r"permission denied for table r\. Grant"):
        publish(con, url, replace=True)


def test_postgres_cascading_key_is_refused(con, remote_postgres, mine_again):
    publish(con, remote_postgres.url)
    remote_postgres.execute(
        """ALTER TABLE r ADD PRIMARY KEY (id);
        CREATE TABLE notes (id BIGINT REFERENCES r ON DELETE CASCADE);
        INSERT INTO notes VALUES (1)"""
    )
    with pytest.raises(InputError, match="would change the table 'notes'"):
        publish(con, remote_postgres.url, replace=True)
    assert remote_postgres.fetch_rows("SELECT * FROM notes") == [(1,)]


def test_postgres_schema_and_name_length(con, shop, remote_postgres, mine_again):
    url = f"{remote_postgres.url}?options=-csearch_path=bi"
    with pytest.raises(InputError, match="no schema on the search path"):
        publish(con, url)
    remote_postgres.execute("CREATE SCHEMA bi")
    publish(con, url)
    assert remote_postgres.fetch_rows("SELECT count(*) FROM bi.r_flat") == [(2,)]
    shop.frequent(min_count=2, into="n" * 60)
    with pytest.raises(InputError, match="would truncate"):
        publish(con, remote_postgres.url)
