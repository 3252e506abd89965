"""`Result.matches` and `Result.apply`."""

import random

import pandas
import pytest

from raremine_sql import InputError, Miner, load
from tests.support.helpers import SHOP, generate_edge_case_baskets


def is_match(basket, row, *columns):
    negated = ["negated" if column == "items" else f"{column}_negated" for column in columns]
    has_items = all(set(row[column]) <= set(basket) for column in columns)
    return has_items and all(set(row.get(column, [])).isdisjoint(basket) for column in negated)


def fetch_matches(result, *source, **options):
    """Return each match as a tuple of its first key column and the pattern's items."""
    items = dict(result.relation.select("id, items").fetchall())
    return {(row[0], *items[row[-1]]) for row in result.matches(*source, **options).fetchall()}


@pytest.mark.parametrize("seed", range(8))
def test_matches_and_predictions_equal_the_reference(con, seed, iteration):
    rng = random.Random(seed + 100 * iteration)
    old_baskets = [*generate_edge_case_baskets(rng), [0, 1]]
    new_baskets = [*generate_edge_case_baskets(rng) * 5, [], [99]]
    miner = Miner(con, old_baskets)
    options = {"min_count": 1, "max_length": 3, "negate": seed % 2 == 0}
    itemsets, rules = miner.frequent(**options), miner.rules(min_confidence=0.6, **options)
    for source, baskets in ((None, old_baskets), (new_baskets, new_baskets)):
        for result, columns in ((itemsets, ["items"]), (rules, ["antecedent", "consequent"])):
            rows = result.arrow().to_pylist()
            assert sorted(result.matches(source).fetchall()) == sorted(
                (row_number, row["id"])
                for row_number, basket in enumerate(baskets, 1)
                for row in rows
                if is_match(basket, row, *columns)
            )
        assert sorted(rules.apply(source).fetchall()) == sorted(
            (row_number, row["id"], item, row["confidence"], row["lift"])
            for row_number, basket in enumerate(baskets, 1)
            for row in rows
            if is_match(basket, row, "antecedent")
            for item in set(row["consequent"]) - set(basket)
        )


def test_matches_read_current_rows_and_return_transaction_keys(con, shop):
    shop.minimal_rare(min_count=2, into="rare")
    con.execute("INSERT INTO sales VALUES (9, 'bread'), (NULL, 'bread')")
    rare = load(con, "rare")
    assert rare.matches().columns == ["receipt", "id"]
    assert fetch_matches(rare) == {(0, "bread"), (9, "bread"), (3, "cake", "lemon")}
    other_source = con.sql("SELECT 'x' AS id, 5 AS day, 'bread' AS article")
    matches = rare.matches(other_source, transaction=["id", "day"], item="article")
    assert (matches.columns, matches.fetchall()[0][:2]) == (
        ["transaction_id", "day", "id"],
        ("x", 5),
    )
    assert fetch_matches(rare, [["Bread"], ["bread"]]) == {(2, "bread")}


def test_new_file_or_frame_is_encoded_with_the_stored_bins(con, tmp_path):
    rows = {"claim_id": range(100), "age": range(100, 0, -1), "doors": [2, 4] * 50}
    old_frame = pandas.DataFrame(rows | {"kind": "van", "paid": True, "y": [0, 1] * 50})
    result = Miner(con, old_frame, label="y", bins={"age": [50]}).frequent(
        min_count=20, min_length=4
    )
    expected = {(1, "age=[-inf, 50)", "doors=2", "kind=van", "paid=true")}
    (path := tmp_path / "new.csv").write_text("PAID;Kind;doors;age;claim_id\nyes;Van ;2,0;7,5;7\n")
    frame = pandas.DataFrame({"Age": [7], "doors": [2.0], "kind": "van", "paid": "yes"})
    assert fetch_matches(result, path) == fetch_matches(result, frame) == expected
    assert result.matches(path).columns == ["row", "claim_id", "id"]
    assert fetch_matches(result, frame.assign(paid="no")) == set()
    with pytest.raises(InputError, match="no column 'kind'"):
        result.matches(frame.drop(columns="kind"))


def test_text_values_that_parse_equal_remain_distinct(con):
    result = Miner(con, pandas.DataFrame({"a": list("yyt"), "b": ["1", "1", "1.0"]})).frequent(
        min_count=2, max_length=1
    )
    assert {row for row, _ in fetch_matches(result)} == {1, 2}
    assert fetch_matches(result, pandas.DataFrame({"a": ["t", "t"], "b": ["1.0", "1"]})) == {
        (2, "b=1")
    }
    assert fetch_matches(Miner(con, [[7]]).frequent(min_count=1), [["007"], ["7"]]) == {(2, 7)}


def test_unsupported_result_kind_or_missing_source_raises(con, shop):
    assert shop.rules(min_count=9).apply().fetchall() == []
    with pytest.raises(InputError, match="Only rules"):
        shop.frequent(min_count=1).apply(SHOP)
    with pytest.raises(InputError, match="Expand the basis"):
        shop.negation_basis(min_count=1).matches()
    Miner(con, SHOP).frequent(min_count=1, into="itemsets")
    with pytest.raises(InputError, match="Pass it again"):
        load(con, "itemsets").matches()
