"""Small datasets, and functions that fetch results for comparison."""

import json
import logging
import sys
from contextlib import contextmanager

from raremine_sql import Miner
from raremine_sql.search import list_level
from tests.support import reference

COMMAND = [sys.executable, "-c", "from raremine_sql.cli import main; main(prog_name='raremine')"]
SHOP = [
    ["pasta", "lemon", "bread", "orange"],
    ["pasta", "lemon"],
    ["pasta", "orange", "cake"],
    ["pasta", "lemon", "orange", "cake"],
]
SHOP_RARE = {("bread",): 1, ("cake", "lemon"): 1}
# A negated integer item is encoded as the item plus this offset.
NEGATION_OFFSET = 1000
LONG = {"transaction": "receipt", "item": "product"}


def generate_edge_case_baskets(rng):
    """Return baskets that may be empty, or have equivalent, universal or duplicate items."""
    probabilities = [rng.random() for _ in range(rng.randint(1, 6))]
    baskets = [
        [item for item, probability in enumerate(probabilities) if rng.random() < probability]
        for _ in range(rng.randint(1, 25))
    ]
    if rng.random() < 0.5:
        baskets = [[*basket, 10] if 0 in basket else basket for basket in baskets]
    if rng.random() < 0.4:
        baskets = [[*basket, -1] for basket in baskets]
    if rng.random() < 0.4:
        baskets += [[]] * rng.randint(1, 3)
    if rng.random() < 0.5:
        baskets = [basket + basket[:2] for basket in baskets]
    return baskets


def add_complements(baskets, negatable=None):
    """Add NEGATION_OFFSET + item to each basket for every `negatable` item that it lacks."""
    items = {item for basket in baskets for item in basket} if negatable is None else {*negatable}
    return [
        [*basket, *(item + NEGATION_OFFSET for item in items - set(basket))] for basket in baskets
    ]


def fetch_itemsets(result):
    """Return {items: count}, after checking the result's other columns."""
    rows = _fetch_rows(result)
    for _, items, length, count, support, *_ in rows:
        assert (length, support) == (len(items), count / result.run["n"])
    return _validate_unique({tuple(items): count for _, items, _, count, *_ in rows}, rows)


def fetch_measures(result):
    """Return {items: (count, the columns after `support`)}."""
    rows = _fetch_rows(result)
    return _validate_unique({tuple(row[1]): (row[3], *row[5:]) for row in rows}, rows)


def create_stratified_miner(con, baskets, strata):
    """Return a miner of the table `stratified`, with the columns `basket` and `stratum`."""
    con.execute(
        "CREATE OR REPLACE TABLE stratified AS "
        "SELECT unnest($1::JSON::INTEGER[][]) AS basket, unnest($2::JSON::INTEGER[]) AS stratum",
        [json.dumps(baskets), json.dumps(strata)],
    )
    return Miner(con, "stratified", item="basket")


def fetch_rules(result):
    """Return {(antecedent, consequent): the other columns}."""
    rows = _fetch_rows(result)
    return _validate_unique({(tuple(a), tuple(b)): tuple(rest) for _, a, b, *rest in rows}, rows)


def snapshot_database(con):
    """Return the tables, views and settings, which a run could leave changed."""
    return [
        con.sql(query).fetchall()
        for query in (
            "SELECT database_name, table_name, comment FROM duckdb_tables() ORDER BY ALL",
            "SELECT database_name, view_name FROM duckdb_views() WHERE NOT internal ORDER BY ALL",
            "SELECT name, value FROM duckdb_settings() ORDER BY ALL",
        )
    ]


def _fetch_rows(result):
    """Return the rows with negated items appended to their item lists, and check the ids."""
    relation = result.relation
    if negated := [name for name in relation.columns if name.endswith("negated")]:
        merged_sql = ", ".join(
            f"{side} || [item + {NEGATION_OFFSET} FOR item IN {name}] AS {side}"
            for name in negated
            for side in [name.removesuffix("negated").rstrip("_") or "items"]
        )
        relation = relation.select(f"* EXCLUDE ({', '.join(negated)}) REPLACE ({merged_sql})")
    rows = relation.fetchall()
    ids = sorted({row[0] for row in rows})
    assert len(ids) == len(rows) == len(result)
    assert "last_id" in result.run or ids == list(range(1, len(result) + 1))
    return rows


def _validate_unique(patterns, rows):
    assert len(patterns) == len(rows)
    return patterns


def fetch_class_counts(result):
    """Return {items: (target count, background count)}, after checking the other columns."""
    rows, patterns = result.df().to_dict("records"), {}
    class_sizes = [result.run["source"]["target"][key] for key in ("target", "others")]
    for row in rows:
        counts = row["support_count"], row["other_count"]
        assert row["support"] == counts[0] / class_sizes[0]
        assert row["other_support"] == counts[1] / class_sizes[1]
        assert row["growth_rate"] == reference.compute_growth_rate(*counts, *class_sizes)
        patterns[(*row["items"], *(item + NEGATION_OFFSET for item in row.get("negated", [])))] = (
            counts
        )
    return _validate_unique(patterns, rows)


@contextmanager
def observe_statements(action):
    """Call `action` before and after each statement, which is when the backend logs."""
    log, handler = logging.getLogger("raremine_sql.sql"), logging.Handler()
    handler.emit = lambda record: action(record.getMessage())
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)


def limit_root_width(monkeypatch, bit_count):
    """Give a root at most `bit_count` children, so that small inputs reach the list levels."""
    monkeypatch.setattr(list_level, "WORD_BITS", bit_count)
