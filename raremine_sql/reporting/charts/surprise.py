"""Adds the expected count and the surprise to itemsets that were mined without them."""

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns import NegationOptions, ResolvedItems
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.mined_itemsets import render_itemsets
from raremine_sql.patterns.stored_itemsets import load_stored_itemsets
from raremine_sql.patterns.surprise import add_surprise_measures
from raremine_sql.reporting.charts.sample import LoadedSource, ResultSample
from raremine_sql.result_kinds import ITEMSETS
from raremine_sql.search.loading import get_normalization


def list_missing_measures(sample: ResultSample) -> list[str]:
    if sample.kind is not ITEMSETS:
        return []
    return [name for name in ("expected_count", "surprise") if name not in sample.columns]


def add_missing_measures(sample: ResultSample, source: LoadedSource, rows: TempTable) -> TempTable:
    """Return `rows` with the missing measures, for which subsets are counted on `source`."""
    database, transactions = source
    if has_negation := "negated" in sample.columns:
        negation = NegationOptions(sample.record["options"].get("negate", True))
        database = negation.add_negated_items(database, get_normalization(transactions))
    items, measures = ResolvedItems(database.item_counts.query), list_missing_measures(sample)
    mined = load_stored_itemsets(database, rows, Constraints(), items, is_downward_closed=False)
    measured = add_surprise_measures(mined, mined.search_result, [], measures)
    query = render(
        "reporting/charts/surprise/join_measures",
        rows=rows,
        measures=measures,
        measures_sql=render_itemsets(measured, database.n, measures),
        has_negation=has_negation,
    )
    return sample.backend.materialize_query("measured_rows", query)
