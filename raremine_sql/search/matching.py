"""Finds the transactions that match given patterns, by intersecting tidset bitmaps.

A pattern has an `id` and two lists of item values, `items` and `negated`. `transaction_keys_sql`
selects every `tid`, since an empty transaction matches a pattern that has only negated items.
"""

from raremine_sql.backends import TempTable, render
from raremine_sql.search.database import ItemEncoding, TransactionDatabase, encode_items
from raremine_sql.search.sequences.matching import match_sequences
from raremine_sql.search.tidsets import TidsetBitmaps, slice_weights


def match_transactions(
    database: TransactionDatabase, patterns: TempTable, transaction_keys_sql: str
) -> str:
    """Return the query of each `tid` with the `id` of each pattern that it matches."""
    if database.is_sequential:
        return match_sequences(database, _encode_pattern_items(database, patterns), patterns)
    words_sql, encoded_patterns, baskets = _build_bitmaps(database, patterns, transaction_keys_sql)
    return render(
        "search/matching/list_matches", words=words_sql, patterns=encoded_patterns, baskets=baskets
    )


def count_patterns(
    database: TransactionDatabase, patterns: TempTable, transaction_keys_sql: str
) -> str:
    """Return the query of the `id` and `support_count` of each pattern that occurs."""
    if database.is_sequential:
        matches_sql = match_transactions(database, patterns, transaction_keys_sql)
        return render(
            "search/matching/queries:count_matches",
            matches_sql=matches_sql,
            weights=database.weight_table,
        )
    words_sql, encoded_patterns, baskets = _build_bitmaps(database, patterns, transaction_keys_sql)
    return render(
        "search/matching/count_matches",
        words=words_sql,
        patterns=encoded_patterns,
        weight_slices=slice_weights(database.backend, baskets.query, database.weight_table),
    )


def _encode_pattern_items(database: TransactionDatabase, patterns: TempTable) -> ItemEncoding:
    query = render(
        "search/matching/queries:select_items", item_counts=database.item_counts, patterns=patterns
    )
    return encode_items(database, query)


def _build_bitmaps(
    database: TransactionDatabase, patterns: TempTable, transaction_keys_sql: str
) -> tuple[str, TempTable, TempTable]:
    """Return the query of the patterns' bitmaps, the encoded patterns and the numbered baskets."""
    backend, items = database.backend, _encode_pattern_items(database, patterns)
    query = render("search/matching/encode_patterns", patterns=patterns, items=items.table)
    encoded_patterns = backend.materialize_query("encoded_patterns", query)
    max_negated, has_all_negated_pattern = backend.fetch_row(
        "search/matching/queries:describe_negation", patterns=encoded_patterns
    )
    lists_sql = render(
        "search/matching/encode_transactions",
        occurrences=database.occurrences,
        items=items.table,
        transaction_keys=transaction_keys_sql if has_all_negated_pattern else None,
    )
    rank_lookup = items.create_rank_lookup(backend)
    query = render("search/tidsets/number_baskets", lists=lists_sql, rank_lookup=rank_lookup)
    baskets = backend.materialize_query("baskets", query)
    tidsets = TidsetBitmaps.from_baskets(backend, rank_lookup, baskets.query)
    query = render("search/matching/queries:select_positive_itemsets", patterns=encoded_patterns)
    itemsets = backend.materialize_query("itemsets", query)
    # Materialized, since the planner needs the row count.
    positive_words = backend.materialize_query("words", tidsets.render_intersections(itemsets))
    words_sql = render(
        "search/matching/subtract_negated_items",
        positive_words=positive_words,
        patterns=encoded_patterns,
        baskets=baskets,
        tidsets=tidsets.table,
        max_negated=max_negated,
        has_all_negated_pattern=has_all_negated_pattern,
    )
    return words_sql, encoded_patterns, baskets
