"""Prepares each data set in two forms: a long table in a database, and SPMF's input file.

DuckDB reads the public files directly, so that the baselines do not depend on raremine's readers.
"""

import os
from pathlib import Path

import duckdb

from benchmarks.quest import generate_baskets

LONG_LAYOUT = {"transaction": "tid", "item": "item"}
GENERATED_DATASETS = {
    "quest_20k": {"transaction_count": 20_000, "item_count": 300, "pattern_count": 300, "seed": 1},
    "quest_300k": {
        "transaction_count": 300_000,
        "item_count": 2000,
        "basket_length": 12,
        "seed": 2,
    },
    "quest_1m": {"transaction_count": 1_000_000, "seed": 3},
    "quest_dense": {
        "transaction_count": 50_000,
        "item_count": 100,
        "basket_length": 15,
        "pattern_length": 8,
        "pattern_count": 40,
        "seed": 4,
    },
    "quest_long": {
        "transaction_count": 40_000,
        "item_count": 1500,
        "basket_length": 35,
        "pattern_length": 6,
        "seed": 5,
    },
    "quest_text": {
        "transaction_count": 200_000,
        "item_count": 600,
        "basket_length": 7,
        "pattern_count": 800,
        "seed": 6,
    },
}

_BASKETS_SQL = """
    SELECT tid, unnest(string_split(trim(line), '{separator}'))::{item_type} AS item
    FROM (
        SELECT row_number() OVER () AS tid, line
        FROM read_csv($path, columns = {{'line': 'VARCHAR'}}, delim = '', header = false)
    )
"""
_WIDE_SQL = """
    SELECT tid, name || '=' || trim(value) AS item
    FROM (
        SELECT row_number() OVER () AS tid, {columns}
        FROM read_csv($path, all_varchar = true, header = {header})
    ) UNPIVOT (value FOR name IN (COLUMNS(* EXCLUDE tid)))
"""
_ADULT_COLUMNS = ", ".join(f"column{i:02}" for i in (1, 3, 5, 6, 7, 8, 9, 13, 14))
PUBLIC_DATASETS = {
    **{
        name: (f"{name}.dat", _BASKETS_SQL.format(separator=" ", item_type="INTEGER"))
        for name in ("retail", "T10I4D100K", "mushroom", "chess")
    },
    "groceries": ("groceries.csv", _BASKETS_SQL.format(separator=",", item_type="VARCHAR")),
    "online_retail": (
        "online_retail.csv.gz",
        "SELECT InvoiceNo AS tid, StockCode AS item FROM read_csv($path, all_varchar = true)",
    ),
    "adult": ("adult.data", _WIDE_SQL.format(columns=_ADULT_COLUMNS, header=False)),
    "carclaims": (
        "carclaims_semicolon.csv",
        _WIDE_SQL.format(columns="* EXCLUDE PolicyNumber", header=True),
    ),
}


def get_data_path(file_name):
    return Path(os.environ["RAREMINE_DATA"], file_name)


def open_database(path=":memory:", **config):
    """Connect with DuckDB's progress bar disabled, because it would print into the tables."""
    con = duckdb.connect(path, config=config)
    con.execute("SET enable_progress_bar = false")
    return con


def load_baskets(database, **config):
    """Attach `database` as `source` to a new in-memory database, and copy its table `baskets`."""
    con = open_database(**config)
    con.execute(f"ATTACH '{database}' AS source (READ_ONLY)")
    con.execute("CREATE TABLE baskets AS FROM source.baskets")
    return con


def prepare_dataset(name, directory):
    """Return `name`.duckdb, which has the tables `baskets` and `codes`, next to `name`.txt."""
    if (database := directory / f"{name}.duckdb").exists():
        return database
    with open_database(database) as con:
        if name in GENERATED_DATASETS:
            item_sql = "'article number ' || item" if name == "quest_text" else "item"
            rows = con.from_arrow(generate_baskets(**GENERATED_DATASETS[name]))
            rows.select(f"tid, {item_sql} AS item").create("baskets")
        else:
            file_name, query = PUBLIC_DATASETS[name]
            con.execute(f"CREATE TABLE baskets AS {query}", {"path": str(get_data_path(file_name))})
        con.execute("""
            CREATE TABLE codes AS
            SELECT item, row_number() OVER (ORDER BY item) AS code FROM baskets GROUP BY item
        """)
        con.sql("""
            SELECT array_to_string(list_sort(list(DISTINCT code)), ' ')
            FROM baskets JOIN codes USING (item)
            GROUP BY tid
            ORDER BY tid
        """).write_csv(str(database.with_suffix(".txt")), header=False)
    return database
