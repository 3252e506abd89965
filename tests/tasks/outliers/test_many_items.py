"""A model that is trained by joins equals one that is trained with a scorecard."""

from random import Random

import pyarrow
import pytest

from raremine_sql import Miner
from raremine_sql.tasks.outliers import many_items
from tests.backends.test_spark_tasks import fetch_rows

LONG = {"transaction": ["shop", "tid"], "item": "item"}
TEXTS = ["a", "A", "b", "é", "it's", "${x}", "\ufffd", "\U0001f600", *map(str, range(20))]


def generate_baskets(rng, items):
    """The first two items are almost universal together, and the next two exclude each other."""
    baskets = [
        [*items[:2], rng.choice(items[2:4]), *rng.choices(items[4:], k=rng.randrange(3))]
        for _ in range(150)
    ]
    return [*baskets, items[1:4], []]


def create_long_table(baskets):
    return pyarrow.Table.from_pylist(
        [
            {"shop": index % 2, "tid": index // 2, "item": item}
            for index, basket in enumerate(baskets)
            for item in basket or [None]
        ]
    )


@pytest.mark.parametrize("options", [{}, {"top_k": 3, "max_length": 1}, {"min_count": 3}], ids=str)
@pytest.mark.parametrize(
    ("is_long", "items"), [(True, TEXTS), (False, list(range(30)))], ids=["long", "baskets"]
)
def test_joins_give_the_model_of_the_scorecard(con, monkeypatch, is_long, items, options):
    rng = Random(0)
    training, new = generate_baskets(rng, items), generate_baskets(rng, items[::-1])
    if is_long:
        training, new = create_long_table(training), create_long_table(new)

    def fetch_model():
        model = Miner(con, training, **LONG if is_long else {}).outliers(
            into="m", replace=True, **options
        )
        relations = model.relation, model.weights, con.table("m_values"), model.scores(new)
        return [(rows.columns, rows.types, fetch_rows(rows)) for rows in relations]

    expected = fetch_model()
    monkeypatch.setattr(many_items, "_MAX_FETCHED_ITEM_COUNT", 0)
    assert fetch_model() == expected


@pytest.mark.slow
@pytest.mark.xdist_group("spark")
def test_spark_trains_by_joins_and_scores_by_binary_search(con, spark, monkeypatch):
    rng = Random(0)
    training, new = (create_long_table(generate_baskets(rng, t)) for t in (TEXTS, [*TEXTS, "new"]))
    expected = Miner(con, training, **LONG).outliers()
    monkeypatch.setattr(many_items, "_MAX_FETCHED_ITEM_COUNT", 0)
    actual = Miner(spark, spark.createDataFrame(training), **LONG).outliers()
    assert fetch_rows(actual.relation) == fetch_rows(expected.relation)
    assert fetch_rows(actual.scores(spark.createDataFrame(new))) == fetch_rows(expected.scores(new))
