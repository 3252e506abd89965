"""The events of all sequences, in the form in which patterns are extended by one item."""

from dataclasses import dataclass
from typing import Self

from raremine_sql.backends import TempTable, render
from raremine_sql.search.database import TransactionDatabase

# Merging the suffixes of a sequence costs the square of its length, and long ones are rarely equal.
_MAX_MERGED_EVENT_COUNT = 32


@dataclass(frozen=True)
class SequenceIndex:
    database: TransactionDatabase
    # The indexed items, each with its `word` and `bit` in a bitmask of any width.
    items: TempTable
    # The `sequence` number and the `weight` of each `tid`.
    sequences: TempTable
    events: TempTable

    @classmethod
    def from_database(cls, database: TransactionDatabase, items_sql: str) -> Self:
        backend = database.backend
        items = backend.materialize_query("indexed_items", items_sql)
        query = render(
            "search/sequences/queries:number_sequences",
            occurrences=database.occurrences,
            weights=database.weight_table,
        )
        sequences = backend.materialize_query("sequences", query)
        query = render(
            "search/sequences/encode_events",
            occurrences=database.occurrences,
            items=items,
            sequences=sequences,
            max_gap=database.max_gap,
        )
        return cls(database, items, sequences, backend.materialize_query("events", query))

    @property
    def has_gap(self) -> bool:
        return self.database.max_gap is not None

    def materialize_transitions(self, pairs: TempTable) -> tuple[TempTable, TempTable]:
        """Return the transitions that can extend the frequent `pairs`, and the projection of the
        single items. This applies only without a gap.
        """
        backend = self.database.backend
        query = render(
            "search/sequences/merge_suffixes",
            events=self.events,
            pairs=pairs,
            max_event_count=_MAX_MERGED_EVENT_COUNT,
        )
        suffixes = backend.materialize_query("suffixes", query)
        query = render(
            "search/sequences/list_transitions", events=self.events, suffixes=suffixes, pairs=pairs
        )
        transitions = backend.materialize_query("transitions", query)
        query = render(
            "search/sequences/queries:project_singletons",
            transitions=transitions,
            suffixes=suffixes,
        )
        return transitions, backend.materialize_query("projection", query)
