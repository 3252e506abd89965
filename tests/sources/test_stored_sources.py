"""A stored result or model reads its source as it did, also where that has become ambiguous."""

import random

import pandas
import pytest

from raremine_sql import InputError, Miner, load
from tests.sources.writers import (
    PLAIN_WORDS,
    create_indicator_frame,
    format_csv,
    generate_baskets,
    list_long_rows,
    pad_rows,
)
from tests.support.helpers import LONG

pytestmark = pytest.mark.integration


@pytest.mark.parametrize(
    ("content", "new_content", "options", "expected_n"),
    [
        ("receipt,product\n1,tea\n", "receipt,product\n1,tea\n1,jam\n2,tea\n", {}, 3),
        ("tea,jam\njam\n", "tea,jam\njam,rye\nrye,tea\n", {}, 3),
        ("receipt,product\na,tea\n", "receipt,product\na,tea\nA,jam\n", LONG, 2),
        ("receipt,product\n1,smörgås\n", "receipt,product\n1,crêpe\n2,bread\n", LONG, 2),
    ],
)
def test_refresh_resolves_an_ambiguity_as_recorded(
    con, write_file, content, new_content, options, expected_n
):
    miner = Miner(con, write_file("a.csv", content.encode("cp1252")), **options)
    miner.frequent(min_count=1, into="stored")
    write_file("a.csv", new_content.encode("cp1252"))
    with pytest.raises(InputError):
        miner.frequent(min_count=1)
    load(con, "stored").refresh()
    result = load(con, "stored")
    assert result.run["n"] == expected_n
    assert [(len(result.matches()),)] == result.relation.sum("support_count").fetchall()


@pytest.mark.parametrize("layout", ["quantities", "lists", "padded", "sparse", "key variants"])
def test_model_scores_the_layout_that_it_was_fitted_on(con, write_file, layout):
    baskets = generate_baskets(random.Random(0), PLAIN_WORDS) * 3
    labels = ["rare" if "tea" in basket else "common" for basket in baskets]
    long_rows = [
        [f"{n:03}{'Xx'[len(item) % 2]}", item, labels[n - 1]] for n, item in list_long_rows(baskets)
    ]
    source, options = {
        "quantities": (create_indicator_frame(baskets, 3, 0), {"layout": "onehot"}),
        "lists": (pandas.DataFrame({"goods": map(repr, baskets)}), {"item": "goods"}),
        "padded": (pandas.DataFrame(pad_rows(baskets)), {"layout": "baskets"}),
        "sparse": (create_indicator_frame(baskets).astype("Sparse[bool]"), {}),
        "key variants": (None, LONG),
    }[layout]
    if source is None:
        source = write_file("a.csv", format_csv([["receipt", "product", "kind"], *long_rows]))
    else:
        source = source.assign(kind=labels)
    model = Miner(con, source, **options, label="kind").classifier(target="rare")
    scores = model.scores(source).df()
    scores = scores.sort_values("receipt") if "receipt" in scores else scores
    assert (scores["probability"] > 0.5).tolist() == [label == "rare" for label in labels]
