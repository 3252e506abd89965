"""Hashes the items of each transaction, to detect duplicate items and changed transactions."""

from dataclasses import dataclass
from typing import Self

from raremine_sql.backends import Backend, Feature, TempTable, render


@dataclass(frozen=True)
class Digests:
    """`table` has one `digest` for each `tid` in the occurrences, with its number of `copies`."""

    table: TempTable
    transaction_count: int
    row_count: int
    keyless_row_count: int
    # The number of rows in transactions that may contain an item twice.
    possible_duplicate_count: int
    # Depends on the items of the transactions, and not on their order or keys.
    fingerprint: str

    @classmethod
    def from_occurrences(
        cls,
        backend: Backend,
        occurrences: TempTable,
        *,
        weights: TempTable | None = None,
        detect_duplicates: bool = False,
        has_steps: bool = False,
    ) -> Self:
        query = render(
            "sources/digests/compute_digests",
            occurrences=occurrences,
            weights=weights,
            detect_duplicates=detect_duplicates,
            has_steps=has_steps,
            has_list_comprehensions=backend.supports_feature(Feature.LIST_COMPREHENSIONS),
        )
        return cls.from_query(backend, query)

    @classmethod
    def from_query(cls, backend: Backend, query: str) -> Self:
        table = backend.materialize_query("digests", query)
        return cls(table, *backend.fetch_row("sources/digests/summarize_digests", digests=table))

    def apply_weights(self, backend: Backend, weights: TempTable) -> Self:
        query = render("sources/digests/queries:apply_weights", digests=self.table, weights=weights)
        return self.from_query(backend, query)

    def remove_duplicates(self, backend: Backend, occurrences: TempTable) -> TempTable:
        """Return the distinct rows of `occurrences`, which is unchanged if it has no duplicates."""
        if not self.possible_duplicate_count:
            return occurrences
        query = render(
            "sources/digests/remove_duplicates",
            occurrences=occurrences,
            digests=self.table,
            is_selective=2 * self.possible_duplicate_count < self.row_count,
        )
        return backend.materialize_query("occurrences", query)
