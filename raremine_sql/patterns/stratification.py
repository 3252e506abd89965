"""Counts itemsets within each stratum, for the Cochran-Mantel-Haenszel test.

No word of the tidset bitmaps has transactions of two strata, so the bits of an intersection can be
summed by stratum. The search itself does not know of strata.
"""

from raremine_sql.backends import TempTable, render
from raremine_sql.search import ItemEncoding, TransactionDatabase
from raremine_sql.search.tidsets import TidsetBitmaps, slice_weights


def add_stratified_moments(
    database: TransactionDatabase, items: ItemEncoding, splits: TempTable
) -> str:
    """Return the query of the `id` and `support_count` of `splits`, with the `expected_count` and
    `variance` of that count if `left_indexes` and `right_indexes` are independent in each stratum.
    """
    backend = database.backend
    query = render("patterns/stratification/queries:list_sides", splits=splits)
    sides = backend.materialize_query("sides", query)
    query = render(
        "patterns/stratification/queries:assign_bits",
        strata=database.strata,
        is_grouped=items.is_grouped,
    )
    transaction_bits = backend.materialize_query("transaction_bits", query)
    query = render(
        "patterns/stratification/build_bitmaps",
        transaction_bits=transaction_bits,
        occurrences=database.occurrences,
        items=items.table,
        sides=sides,
        is_grouped=items.is_grouped,
    )
    bitmaps = backend.materialize_query("tidsets", query)
    tidsets = TidsetBitmaps(backend, items.create_rank_lookup(backend), bitmaps)
    query = render(
        "patterns/stratification/count_sides",
        words_sql=tidsets.render_intersections(sides),
        transaction_bits=transaction_bits,
        weight_slices=slice_weights(backend, transaction_bits.query, database.weight_table),
    )
    counts = backend.materialize_query("stratum_counts", query)
    return render("patterns/stratification/sum_moments", splits=splits, sides=sides, counts=counts)
