"""Finds the sequences that contain given patterns, by projecting the prefixes of those patterns."""

from raremine_sql.backends import TempTable, render
from raremine_sql.search.database import ItemEncoding, TransactionDatabase
from raremine_sql.search.sequences.index import SequenceIndex
from raremine_sql.search.views import union_tables


def match_sequences(database: TransactionDatabase, items: ItemEncoding, patterns: TempTable) -> str:
    """Return the query of each `tid` with the `id` of each pattern whose `items` it contains,
    unless it also contains them followed by the pattern's `negated` items.
    """
    backend = database.backend
    query = render(
        "search/sequences/queries:select_items", items=items.table, min_count=0, exclusion_flag=None
    )
    index = SequenceIndex.from_database(database, query)
    query = render(
        "search/sequences/matching/queries:encode_patterns", patterns=patterns, items=index.items
    )
    encoded = backend.materialize_query("encoded_patterns", query)
    query = render("search/sequences/matching/queries:list_prefixes", patterns=encoded)
    prefixes = backend.materialize_query("prefixes", query)
    max_length = backend.fetch_value("search/tidsets/queries:get_max_length", itemsets=encoded)
    events = index.events
    if not index.has_gap:
        query = render("search/sequences/queries:index_events", events=events)
        events = backend.materialize_query("events", query)
    earlier_tables, matches, projection = backend.list_temp_tables(), [], None
    for length in range(1, max_length + 1):
        query = render(
            "search/sequences/matching/queries:select_level", prefixes=prefixes, length=length
        )
        nodes = backend.materialize_query("nodes", query)
        query = render(
            "search/sequences/find_match_ends",
            nodes=nodes,
            parent_ends=projection,
            events=events,
            has_gap=index.has_gap,
        )
        projection = backend.materialize_query("projection", query)
        query = render(
            "search/sequences/matching/queries:select_matches",
            projection=projection,
            nodes=nodes,
            patterns=encoded,
            has_gap=index.has_gap,
        )
        matches.append(backend.materialize_query("matches", query))
        backend.drop_temp_tables_except(*earlier_tables, *matches, projection)
    return render(
        "search/sequences/matching/queries:remove_exceptions",
        matches=union_tables(matches, ["id", "is_exception", "sequence"]),
        sequences=index.sequences,
    )
