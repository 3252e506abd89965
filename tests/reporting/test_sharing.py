"""A report or a shareable run record discloses no directory, notice or unlisted rare item."""

import json

import pandas
import pytest

from raremine_sql import Miner
from raremine_sql.backends import create_backend
from raremine_sql.reporting.export import fetch_listed_items
from raremine_sql.reporting.sharing import REDACTED, build_shareable_record
from raremine_sql.tasks.scoring.serialization import load_scorecard

SECRET = "zidovudine"
BASKETS = [["aspirin", "statin"]] * 8 + [["aspirin", SECRET], ["statin"]]


def build_record(con, result):
    return build_shareable_record(result.run, fetch_listed_items(create_backend(con), result._name))


def read_report(result, directory):
    result.report(directory / "report.html", replace=True)
    return (directory / "report.html").read_text().lower()


def test_notices_and_directories_are_omitted(con, tmp_path):
    path = tmp_path / "private_directory" / "drugs.csv"
    path.parent.mkdir()
    rows = [f"{index},{item}" for index, basket in enumerate(BASKETS) for item in basket]
    path.write_text("\n".join(["Ward confidential", "", "id,drug", *rows, f"9,{SECRET.upper()}"]))
    result = Miner(con, path, transaction="id", item="drug").frequent(min_count=5)
    private_values = [SECRET, "ward confidential", "private_directory"]
    assert all(value in json.dumps(result.run).lower() for value in private_values)
    for text in (read_report(result, tmp_path), json.dumps(build_record(con, result)).lower()):
        assert "drugs.csv" in text
        assert [value for value in private_values if value in text] == []


@pytest.mark.parametrize(
    "mine",
    [
        lambda miner: miner.frequent(min_count=5),
        lambda miner: miner.frequent(min_count=5, excluding=SECRET),
        lambda miner: miner.frequent(min_count=5, any_of=[SECRET, "statin"]),
        lambda miner: miner.frequent(min_count=5, containing=SECRET),
        lambda miner: miner.frequent(min_count=5, excluding=SECRET).rules(),
        lambda miner: miner.rules(min_count=5, consequent=[SECRET, "statin"]),
        lambda miner: miner.multiple_supports(min_count=5, item_counts={SECRET: 4}),
        lambda miner: miner.negation_basis(min_count=5, excluding=SECRET).expand(),
        lambda miner: miner.outliers(min_count=5, excluding=SECRET),
    ],
)
@pytest.mark.parametrize("other_baskets", [[], [list("abcdef")]])
def test_an_unlisted_rare_item_is_not_named(con, tmp_path, mine, other_baskets):
    result = mine(Miner(con, BASKETS + other_baskets))
    assert SECRET not in read_report(result, tmp_path)
    assert SECRET not in json.dumps(build_record(con, result))


def test_listed_items_stay_in_options_and_lattices(con):
    miner = Miner(con, BASKETS)
    options = build_record(con, miner.frequent(min_count=5, any_of=["statin", SECRET]))["options"]
    assert options == {"min_count": 5, "any_of": ["statin", REDACTED]}
    assert SECRET not in miner.frequent(min_count=5).plot("lattice").to_json()
    assert SECRET in miner.minimal_rare(min_count=5).plot("lattice").to_json()


def test_an_unknown_field_is_omitted(con):
    record = Miner(con, BASKETS).frequent(min_count=5).run
    for section in (record, record["source"], record["options"], record["source"]["options"]):
        section["new_field"] = SECRET
    assert SECRET not in json.dumps(build_shareable_record(record))


def test_onehot_columns_are_items(con):
    rows = pandas.DataFrame([dict.fromkeys(basket, True) for basket in BASKETS]).notna()
    result = Miner(con, rows, columns=list(rows)).frequent(min_count=5)
    expected = result.matches(rows).order("ALL").fetchall()
    record = build_record(con, result)
    assert SECRET not in json.dumps(record)
    result._resolve_name = lambda _backend: result._name
    result.run = record
    assert result.matches(rows).order("ALL").fetchall() == expected


def test_a_model_scores_the_same_with_a_shareable_record(con):
    con.execute(
        """CREATE TABLE patients AS
        SELECT
            CASE WHEN i % 10 = 0 THEN -999 ELSE i END AS age,
            CASE WHEN i = 1 THEN $secret ELSE 'aspirin' END AS drug,
            i % 2 AS score,
            i < 40 AND i % 10 > 0 AS is_ill
        FROM range(200) AS numbers(i)""",
        {"secret": SECRET},
    )
    model = Miner(con, "patients", label="is_ill", missing=["-999", SECRET]).classifier()
    record = build_record(con, model)
    assert SECRET not in json.dumps(record)
    scorecard = load_scorecard(create_backend(con), model._name, record["model"])
    actual, expected = (
        con.sql(scorer.to_sql("patients", "duckdb")) for scorer in (scorecard, model)
    )
    assert (actual.columns, actual.fetchall()) == (expected.columns, expected.fetchall())
