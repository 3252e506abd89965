"""A remote table gives the result of a DuckDB table with the same values."""

import random
from pathlib import Path

import pytest

import raremine_sql
from raremine_sql import InputError, Miner, RemoteTable
from raremine_sql.backends.remote import postgres as postgres_backend
from raremine_sql.backends.remote import sqlite as sqlite_backend
from tests.support.helpers import LONG, SHOP_RARE, fetch_itemsets, snapshot_database


def fetch_items(con, source, **options):
    """Return the type of the items, and the count of each item as text."""
    relation = Miner(con, source, **options).frequent(min_count=1, max_length=1).relation
    counts = dict(relation.select("items[1]::VARCHAR, support_count").fetchall())
    return str(relation.types[1]), counts


def test_long_table_leaves_only_its_result(con, remote):
    expected = snapshot_database(con)
    result = Miner(con, RemoteTable(remote.url, "sales"), **LONG).minimal_rare(min_count=2)
    assert fetch_itemsets(result) == SHOP_RARE
    assert result.run["source"]["name"] == "sales"
    assert sorted(result.matches().select("receipt").fetchall()) == [(0,), (3,)]
    result.drop()
    assert [row for row in snapshot_database(con)[0] if "matches" not in row[1]] == expected[0]


def test_wide_table_in_many_batches_equals_a_local_one(con, remote, monkeypatch):
    for module in (postgres_backend, sqlite_backend):
        monkeypatch.setattr(module, "_BATCH_OPTIONS", dict.fromkeys(module._BATCH_OPTIONS, "100"))
    rng = random.Random(1)
    # The first batches have no value in `late`, from which a driver could infer its type.
    rows = ", ".join(
        f"({i}, {rng.randint(18, 80)}, '{rng.choice('abc')}', {'NULL' if i < 250 else "'x'"})"
        for i in range(300)
    )
    for database in (con, remote):
        database.execute("CREATE TABLE people (id BIGINT, age BIGINT, kind TEXT, late TEXT)")
        database.execute(f"INSERT INTO people VALUES {rows}")
    con.execute("SET preserve_insertion_order = false")
    actual, expected = (Miner(con, s) for s in (RemoteTable(remote.url, "people"), "people"))
    results = [miner.frequent(min_count=3) for miner in (actual, expected)]
    assert fetch_itemsets(results[0]) == fetch_itemsets(results[1]) != {}
    assert results[0].bins == results[1].bins
    narrow = Miner(con, RemoteTable(remote.url, "people"), columns=["late"])
    assert sorted(narrow.transactions(items=["late=x"]).fetchall()) == sorted(
        expected.transactions(items=["late=x"]).fetchall()
    )


def test_odd_names_and_letter_case(con, remote):
    remote.execute(
        """CREATE VIEW "Order ""lines"".2; --" AS
        SELECT receipt AS "Reçu ?", product AS "it'em %s $1", 1 AS "select" FROM sales"""
    )
    for name in ('Order "lines".2; --', '"order ""LINES"".2; --"'):
        miner = Miner(con, RemoteTable(remote.url, name), transaction="reçu ?", item="it'em %s $1")
        assert fetch_itemsets(miner.minimal_rare(min_count=2)) == SHOP_RARE


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("sale", LONG, "no table or view 'sale' in .* Did you mean 'sales'"),
        ("sales", LONG | {"item": "produce"}, "no column 'produce'. Did you mean 'product'"),
        ("sales", LONG | {"encoding": "utf-8"}, "is for files"),
        ("no_rows", LONG, "table 'no_rows' is empty"),
    ],
)
def test_bad_input_keeps_the_callers_transaction(con, remote, name, options, message):
    remote.execute("CREATE TABLE no_rows (receipt INTEGER, product TEXT)")
    con.execute("BEGIN; CREATE TABLE uncommitted AS SELECT 1")
    with pytest.raises(InputError, match=message):
        Miner(con, RemoteTable(remote.url, name), **options).frequent(min_count=1)
    assert con.sql("FROM uncommitted").fetchall() == [(1,)]


def test_refresh_on_a_later_connection(remote, database, monkeypatch):
    source = RemoteTable(remote.url, "sales")
    with raremine_sql.connect(database) as con:
        Miner(con, source, **LONG).minimal_rare(min_count=2, into="rare_sets")
    remote.execute("INSERT INTO sales VALUES (9, 'bread'), (9, 'tea')")
    if remote.is_postgres:
        monkeypatch.setenv("PGPASSWORD", remote.client.info.password)
    with raremine_sql.connect(database) as con:
        actual = fetch_itemsets(raremine_sql.load(con, "rare_sets").refresh())
        assert actual == fetch_itemsets(Miner(con, source, **LONG).minimal_rare(min_count=2))
        assert ("tea",) in actual


# PostgreSQL's type, and its values as SQL, with DuckDB's type and the texts of the values.
POSTGRES_TYPES = [
    ("numeric(5, 2)", "1.5, -0.01, 'NaN'", "DECIMAL(5,2)", ["1.50", "-0.01"]),
    ("numeric", "1.0, 1.000, 2.25", "DECIMAL(18,2)", ["1.00", "1.00", "2.25"]),
    ("numeric", "1e30, 1e30 + 1", "DECIMAL(31,0)", [str(10**30), str(10**30 + 1)]),
    ("numeric", "1e40, 1e40 + 1.0, 1e40 + 1", "VARCHAR", [str(10**40), *[str(10**40 + 1)] * 2]),
    ("numeric", "1, 'Infinity'", "VARCHAR", ["1", "Infinity"]),
    ("numeric(60, 10)", "1.5", "DECIMAL(18,1)", ["1.5"]),
    ("price", "2.5", "DECIMAL(6,3)", ["2.500"]),
    ("money", "1.25", "DECIMAL(18,2)", ["1.25"]),
    ("uuid", f"'{'f' * 32}'", "UUID", ["ffffffff-ffff-ffff-ffff-ffffffffffff"]),
    ("mood", "'sad', '10', 'it''s'", "VARCHAR", ["sad", "10", "it's"]),
    ("char(5)", "'ab', 'ab  '", "VARCHAR", ["ab", "ab"]),
    (
        "date",
        "'infinity', '-infinity', '2024-02-29'",
        "DATE",
        ["infinity", "-infinity", "2024-02-29"],
    ),
    ("timestamp", "'-infinity', 'infinity'", "TIMESTAMP", ["-infinity", "infinity"]),
    (
        "timestamptz",
        "'2024-01-01 12:00+02', '2024-01-01 10:00Z', 'infinity', '-infinity'",
        "TIMESTAMP WITH TIME ZONE",
        [*["2024-01-01 19:00:00+09"] * 2, "infinity", "-infinity"],
    ),
    ("jsonb", """'{"a":1}'""", "VARCHAR", ['{"a": 1}']),
    ("inet", "'192.0.2.1/24'", "VARCHAR", ["192.0.2.1/24"]),
    ("bytea", r"'\x00ff'", "BLOB", [r"\x00\xFF"]),
    ("interval", "'1 month 2 days'", "INTERVAL", ["1 month 2 days"]),
    ("real", "1.1", "FLOAT", ["1.1"]),
    ("boolean", "true", "BOOLEAN", ["true"]),
]


@pytest.mark.parametrize("is_array", [False, True])
def test_postgres_types(con, remote_postgres, is_array):
    remote_postgres.execute(
        f"""CREATE TYPE mood AS ENUM ('sad', 'it''s', '10', 'unused');
        CREATE DOMAIN amount AS numeric(6, 3); CREATE DOMAIN price AS amount;
        ALTER DATABASE {remote_postgres.client.info.dbname} SET TimeZone = 'America/Lima';
        ALTER DATABASE {remote_postgres.client.info.dbname} SET DateStyle = 'German'"""
    )
    con.execute("SET TimeZone = 'Asia/Tokyo'")
    options = {"item": "value"} if is_array else {"transaction": "id", "item": "value"}
    for index, (type_name, values, expected_type, texts) in enumerate(POSTGRES_TYPES):
        remote_postgres.execute(
            f"""CREATE TABLE t{index} AS
            SELECT id, {"ARRAY[value, NULL]" if is_array else "value"} AS value
            FROM unnest(ARRAY[{values}, NULL]::{type_name}[]) WITH ORDINALITY AS _(value, id)"""
        )
        remote_postgres.execute(
            f"ALTER TABLE t{index} ALTER value TYPE {type_name}{'[]' * is_array}"
        )
        actual = fetch_items(con, RemoteTable(remote_postgres.url, f"t{index}"), **options)
        assert actual == (f"{expected_type}[]", {text: texts.count(text) for text in texts})


def test_postgres_numbers_are_binned_and_enums_are_not(con, remote_postgres):
    labels = ", ".join(f"'{number}'" for number in range(40))
    remote_postgres.execute(
        f"""CREATE TYPE code AS ENUM ({labels});
        CREATE TABLE wide AS SELECT (i % 40)::text::code AS code, (i % 50) / 3.0 AS amount,
            timestamptz '2024-01-01 23:30Z' AS sold FROM generate_series(1, 400) AS i"""
    )
    source = RemoteTable(remote_postgres.url, "wide")
    _, counts = fetch_items(con, source, bins={"sold": ["hour"]}, time_zone="Europe/Berlin")
    assert counts["code=7"] == 10
    assert sum(n for item, n in counts.items() if item.startswith("amount=") and "," in item) > 0
    assert [item for item in counts if item.startswith("sold")] == ["sold.hour=0"]


def test_refresh_after_values_change_the_inferred_type(con, remote):
    remote.execute(
        "CREATE TABLE t (id INTEGER, value NUMERIC); INSERT INTO t VALUES (1, 1), (2, 1)"
    )
    miner = Miner(con, RemoteTable(remote.url, "t"), transaction="id", item="value")
    result = miner.frequent(min_count=1, into="stored")
    remote.execute("INSERT INTO t VALUES (2, 1.25)")
    assert fetch_itemsets(result.refresh()) == fetch_itemsets(miner.frequent(min_count=1))
    assert len(result) == 3


def test_postgres_reads_only_the_needed_columns(con, remote_postgres, postgres_server, reader_role):
    remote_postgres.execute(
        f"""ALTER TABLE sales ADD salary INTEGER;
        GRANT SELECT (receipt, product) ON sales TO {reader_role}"""
    )
    url = postgres_server.get_url(remote_postgres.client.info.dbname, reader_role, reader_role)
    source = RemoteTable(url, "sales")
    assert fetch_itemsets(Miner(con, source, **LONG).minimal_rare(min_count=2)) == SHOP_RARE
    with pytest.raises(InputError, match=r"permission denied for table sales\. Grant"):
        Miner(con, source, layout="wide").frequent(min_count=1)


def test_postgres_snapshot_is_read_only(con, remote_postgres):
    remote_postgres.execute(
        "CREATE SEQUENCE counter; CREATE VIEW writer AS SELECT nextval('counter') AS value"
    )
    with pytest.raises(InputError, match="read-only transaction"):
        Miner(con, RemoteTable(remote_postgres.url, "writer")).frequent(min_count=1)


def test_postgres_result_keeps_its_schema(con, remote_postgres, monkeypatch):
    remote_postgres.execute(
        """CREATE SCHEMA "Other"; CREATE TABLE "Other".sales AS SELECT 1 receipt, 'tea' product"""
    )
    monkeypatch.setenv("PGPASSWORD", remote_postgres.client.info.password)
    Miner(con, RemoteTable(remote_postgres.url, "sales"), **LONG).minimal_rare(
        min_count=2, into="r"
    )
    monkeypatch.setenv("PGOPTIONS", '-csearch_path="Other"')
    assert fetch_itemsets(raremine_sql.load(con, "r").refresh()) == SHOP_RARE
    assert fetch_items(con, RemoteTable(remote_postgres.url, "other.sales"), **LONG)[1] == {
        "tea": 1
    }


def test_postgres_refuses_ambiguous_columns_and_order(con, remote_postgres):
    remote_postgres.execute("""CREATE TABLE t AS SELECT 'x' AS a, 'y' AS "A" """)
    source = RemoteTable(remote_postgres.url, "t")
    with pytest.raises(InputError, match="differ only in letter case"):
        Miner(con, source).frequent(min_count=1)
    assert fetch_items(con, source, columns=["A"])[1] == {"A=y": 1}
    with pytest.raises(InputError, match="window=1 needs time="):
        Miner(con, source, columns=["A"], window=1).frequent(min_count=1)


def test_postgres_database_in_another_encoding(con, postgres, postgres_server):
    postgres.execute("CREATE DATABASE latin ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
    url = postgres_server.get_url("latin")
    with type(postgres).connect(url, autocommit=True) as client:
        client.execute("CREATE TABLE café AS SELECT 'crème' AS goût")
    assert fetch_items(con, RemoteTable(url, "café"), columns=["goût"])[1] == {"goût=crème": 1}


@pytest.mark.parametrize(
    ("values", "expected_type", "expected_counts"),
    [
        ("1, 9007199254740993", "BIGINT", {"1": 1, "9007199254740993": 1}),
        ("1, 1.0, 0.1 + 0.2", "DOUBLE", {"1.0": 2, "0.30000000000000004": 1}),
        ("0.5, 9007199254740993", "VARCHAR", {"0.5": 1, "9007199254740993": 1}),
        ("7, '7', 7.0, '007', 1.5, x'ff'", "VARCHAR", {"7": 3, "007": 1, "1.5": 1, "X'FF'": 1}),
        ("x'ff'", "BLOB", {r"\xFF": 1}),
    ],
)
def test_sqlite_mixed_types(con, remote_sqlite, values, expected_type, expected_counts):
    rows = ", ".join(f"({value})" for value in ["NULL", *values.split(", ")])
    remote_sqlite.execute(
        f"CREATE TABLE t (id INTEGER PRIMARY KEY, value); INSERT INTO t (value) VALUES {rows}"
    )
    actual = fetch_items(con, RemoteTable(remote_sqlite.url, "t"), transaction="id", item="value")
    assert actual == (f"{expected_type}[]", expected_counts)


def test_sqlite_text_that_is_not_utf8(con, remote_sqlite):
    remote_sqlite.execute("INSERT INTO sales VALUES (5, CAST(x'636166e9' AS TEXT))")
    with pytest.raises(InputError, match=r"(?i)utf-?8"):
        Miner(con, RemoteTable(remote_sqlite.url, "sales"), **LONG).frequent(min_count=1).df()


def test_sqlite_window_ignores_a_covering_index(con, remote_sqlite):
    remote_sqlite.execute(
        """ALTER TABLE sales ADD note TEXT; CREATE INDEX covering ON sales (receipt, product);
        INSERT INTO sales VALUES (-1, 'tea', '')"""
    )
    source = RemoteTable(remote_sqlite.url, "sales")
    assert fetch_items(con, source, columns=["product"], window=1)[1] == {"product=tea": 1}


def test_sqlite_file_that_this_process_is_writing(con, remote_sqlite):
    remote_sqlite.execute("PRAGMA journal_mode = WAL; BEGIN; INSERT INTO sales VALUES (7, 'tea')")
    source = RemoteTable(remote_sqlite.url, "sales")
    assert "tea" not in fetch_items(con, source, **LONG)[1]
    remote_sqlite.execute("COMMIT")
    assert "tea" in fetch_items(con, source, **LONG)[1]


def test_sqlite_file_as_a_source_names_its_tables(con, remote_sqlite, tmp_path, monkeypatch):
    remote_sqlite.execute(f"VACUUM INTO '{tmp_path / 'shop.db'}'")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"SQLite.* are 'sales'.*RemoteTable\('sqlite:///shop.db'"):
        Miner(con, Path("shop.db")).frequent(min_count=1)
    result = Miner(con, RemoteTable("sqlite:///shop.db", "sales"), **LONG).frequent(min_count=4)
    assert result.run["source"]["remote"]["url"] == f"sqlite:///{tmp_path / 'shop.db'}"


def test_sqlite_file_that_is_missing_or_no_database(con, tmp_path):
    source = RemoteTable(f"sqlite:///{tmp_path / 'shop.db'}", "sales")
    with pytest.raises(InputError, match="no such file"):
        Miner(con, source).frequent(min_count=1)
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "shop.db").write_text("receipt,product\n" * 100)
    with pytest.raises(InputError, match="not a database"):
        Miner(con, source).frequent(min_count=1)


def test_table_of_an_attached_database(con, database):
    con.execute(f"ATTACH '{database}' AS shop (READ_ONLY)")
    assert fetch_itemsets(Miner(con, "shop.sales", **LONG).minimal_rare(min_count=2)) == SHOP_RARE


def test_refresh_reads_a_remote_taxonomy_again(con, remote_sqlite):
    remote_sqlite.execute("CREATE TABLE groups AS SELECT 'lemon' AS child, 'fruit' AS parent")
    sales, groups = (RemoteTable(remote_sqlite.url, name) for name in ("sales", "groups"))
    Miner(con, sales, taxonomy=groups, **LONG).frequent(min_count=1, max_length=1, into="stored")
    remote_sqlite.execute("INSERT INTO groups VALUES ('orange', 'fruit')")
    assert fetch_itemsets(raremine_sql.load(con, "stored").refresh())["fruit",] == 4
