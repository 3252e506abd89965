"""The negation basis: its rows, and the counts that it derives without the source."""

import random
import subprocess
import sys
from itertools import combinations, product

import duckdb
import pytest

import raremine_sql
from raremine_sql import InputError, Miner, TooManyPatterns
from tests.support import reference
from tests.support.helpers import (
    LONG,
    add_complements,
    fetch_itemsets,
    fetch_rules,
    generate_edge_case_baskets,
    snapshot_database,
)
from tests.support.random_cases import KEEPS, NegatedRandomCase, decode_negated_items

pytestmark = pytest.mark.usefixtures("random_strategies")


def generate_case(seed):
    rng = random.Random(repr(seed))
    baskets = generate_edge_case_baskets(rng)
    if rng.random() < 0.5:
        baskets = [[item for item in range(6) if rng.random() < 0.45] for _ in range(70)]
    return baskets, rng.randint(1, len(baskets) // 3 + 2)


def generate_patterns(baskets):
    items = sorted({item for basket in baskets for item in basket})[:7]
    for signs in product("+-0", repeat=len(items)):
        yield tuple(
            [item for item, sign in zip(items, signs, strict=True) if sign == polarity]
            for polarity in "+-"
        )


@pytest.mark.parametrize("seed", range(10))
def test_rows_and_derived_counts_equal_reference(con, seed, iteration):
    baskets, min_count = generate_case((seed, iteration))
    basis = Miner(con, baskets).negation_basis(min_count=min_count, into="basis")
    rows = {
        tuple(items): (tuple(negated), *rest) for items, negated, *rest in basis.relation.fetchall()
    }
    assert (rows, len(basis)) == (reference.negation_basis(baskets, min_count), len(rows))

    patterns = list(generate_patterns(baskets))
    counts = [reference.count_pattern(baskets, *pattern) for pattern in patterns]
    expected = [count if count >= min_count else None for count in counts]
    patterns_sql = (
        "SELECT unnest($1) AS items, unnest($2) AS negated, unnest(range(len($1))) AS pattern_index"
    )
    query = f"SELECT basis_count(items, negated) FROM ({patterns_sql}) ORDER BY pattern_index"
    actual = con.execute(query, list(map(list, zip(*patterns, strict=True)))).fetchall()
    assert [count for (count,) in actual] == expected
    for (items, negated), count in random.Random(0).choices(
        [*zip(patterns, expected, strict=True)], k=3
    ):
        assert basis.count(items=items, negated=negated) == count

    items = {item for basket in baskets for item in basket}
    assert fetch_itemsets(basis.expand()) == reference.frequent(
        add_complements(baskets, items), min_count
    )


@pytest.mark.parametrize("keep", KEEPS)
@pytest.mark.integration
def test_expand_accepts_the_options_of_frequent(con, monkeypatch, keep, iteration):
    case = NegatedRandomCase(con, monkeypatch, "expand", keep, iteration)
    basis = case.miner.negation_basis(min_count=case.min_count)
    for constraints in list(case.generate_constraint_sets())[::3]:
        options = decode_negated_items(constraints) | {
            "keep": keep,
            "max_negated": case.negation_options["max_negated"],
        }
        expected = case.miner.frequent(min_count=case.min_count, negate=True, **options)
        assert fetch_itemsets(basis.expand(**options)) == fetch_itemsets(expected)


def test_expansion_of_chess_equals_direct_mining(con, data):
    miner = Miner(con, data / "chess.dat")
    basis, itemsets = (
        miner.negation_basis(min_count=3000),
        miner.frequent(min_count=3000, negate=True),
    )
    assert fetch_itemsets(basis.expand()) == fetch_itemsets(itemsets)
    items, negated, count = (
        itemsets.in_order().select("items, negated, support_count").fetchall()[-1]
    )
    assert basis.count(items=items, negated=negated) == count


def test_a_new_process_needs_neither_the_source_nor_this_package(database):
    with raremine_sql.connect(database) as con:
        Miner(con, "sales", **LONG).negation_basis(min_support=0.5, into="basis")
        con.execute("DROP TABLE sales")
    for code in (
        "import duckdb; print(*duckdb.connect(path).execute("
        "\"SELECT basis_count(['pasta'], ['bread'])\").fetchone())",
        "import raremine_sql as r; basis = r.load(r.connect(path), 'basis');"
        "print(basis.count(items='pasta', negated='bread')); assert len(basis.expand()) == 25",
    ):
        command = [sys.executable, "-c", f"path = {str(database)!r}; {code}"]
        assert subprocess.check_output(command, text=True) == "3\n"


def test_macro_does_not_read_a_same_named_table_in_another_database(con, shop, database):
    with raremine_sql.connect(database) as other:
        Miner(other, [["pasta"]]).negation_basis(min_count=1, into="basis")
    shop.negation_basis(min_count=1, into="basis")
    con.execute(f"ATTACH '{database}' AS other")
    with pytest.raises(duckdb.Error, match="USE the database"):
        con.sql("SELECT other.basis_count(['pasta'])").fetchall()
    assert con.execute("USE other; SELECT basis_count(['pasta'])").fetchall() == [(1,)]


def test_macro_is_created_and_dropped_with_its_table(con, shop):
    def list_macros():
        return con.sql("SELECT function_name FROM duckdb_functions() WHERE NOT internal").fetchall()

    shop.negation_basis(min_count=1, into="b")
    shop.negation_basis(min_count=2, into="b", replace=True).drop()
    assert list_macros() == []
    shop.negation_basis(min_count=1, into="b")
    shop.frequent(min_count=1, into="b", replace=True)
    assert [name for (name,) in list_macros() if not name.startswith("raremine_")] == []
    con.execute("CREATE MACRO b_count() AS 7")
    before = snapshot_database(con)
    with pytest.raises(InputError, match="macro 'b_count' exists, and raremine did not make it"):
        shop.negation_basis(min_count=1, into="b", replace=True)
    assert (snapshot_database(con), con.sql("SELECT b_count()").fetchall()) == (before, [(7,)])


def test_underivable_counts_raise_an_error(con, shop):
    basis = shop.negation_basis(min_count=1, max_length=2, excluding="cake", into="b")
    assert basis.count(items="pasta", negated="pasta") is None
    expected = shop.frequent(min_count=1, max_length=2, negate=True, excluding=["cake", "not cake"])
    assert basis.expand().in_order().fetchall() == expected.in_order().fetchall()
    for items, message in [
        (["cake"], "no item '?cake"),
        (["pasta", "lemon", "bread"], "max_length=2"),
    ]:
        with pytest.raises(InputError, match=message):
            basis.count(items=items)
        with pytest.raises(duckdb.Error, match=message):
            con.execute("SELECT b_count(?)", [items])
    with pytest.raises(InputError, match="max_length=2"):
        basis.expand(keep="closed")
    con.execute("DELETE FROM b WHERE kind = 'zero'")
    with pytest.raises(InputError, match="was changed: it has 4 rows"):
        basis.count(items="pasta")


def test_rules_require_expansion(con):
    miner = Miner(con, [[1, 2], [1], [1, 3], [2], []])
    basis = miner.negation_basis(min_count=2)
    assert fetch_rules(basis.expand().rules()) == fetch_rules(miner.rules(min_count=2, negate=True))
    with pytest.raises(InputError, match="Expand the basis"):
        basis.rules()


def test_contingency_cells_count_against_max_patterns(con):
    miner = Miner(con, [[item for item in range(12) if row >> item & 1] for row in range(4096)])
    with pytest.raises(TooManyPatterns, match=r"level 7.*max_length=6 would fit"):
        miner.negation_basis(min_count=1, max_patterns=6000)
    basis = miner.negation_basis(min_count=1, max_patterns=6000, max_length=6)
    rows = basis.relation.select("items, support_count").fetchall()
    assert sorted(rows) == sorted(
        (list(items), 4096 >> length)
        for length in range(7)
        for items in combinations(range(12), length)
    )


def test_the_callers_collation_does_not_merge_items(database):
    baskets = [["a", "A"], ["a"], ["A"], ["b", "a"], []]
    with raremine_sql.connect(database) as con:
        Miner(con, baskets).negation_basis(min_count=1, into="basis")
    with raremine_sql.connect(database) as con:
        con.execute("SET default_collation = 'nocase'")
        basis = raremine_sql.load(con, "basis")
        assert basis.count(items="a", negated="A") == 2
        assert con.sql("SELECT basis_count(['A'], ['a'])").fetchall() == [(1,)]
        itemsets = Miner(con, baskets).frequent(min_count=1, negate=True)
        assert basis.expand().in_order().fetchall() == itemsets.in_order().fetchall()
