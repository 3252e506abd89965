"""The transactions that were inserted and deleted since the previous run.

A transaction is identified by the digest of its items and class, never by its key or position. An
update is thus a deletion and an insertion, and the source may change in any way.
"""

from dataclasses import dataclass
from typing import Self

from raremine_sql.backends import QualifiedName, TempTable, render
from raremine_sql.errors import FullRefreshRequired
from raremine_sql.incremental.reasons import FullRefreshReason
from raremine_sql.search import TransactionDatabase

# Up to this many changes are counted incrementally, even if they outnumber the other transactions.
_MIN_CHANGE_LIMIT = 10_000


@dataclass(frozen=True)
class Delta:
    # The digests whose number of transactions has changed.
    digests: TempTable
    # One row per changed digest, with the change in its total weight.
    transactions: TempTable
    occurrences: TempTable
    inserted_count: int
    deleted_count: int

    @classmethod
    def from_digests(
        cls,
        database: TransactionDatabase,
        stored_digests: QualifiedName,
        current_digests_sql: str,
        has_stored_items: bool,
    ) -> Self:
        backend = database.backend
        query = render(
            "incremental/delta/compare_digests",
            stored_digests=stored_digests,
            current_digests_sql=current_digests_sql,
        )
        digests = backend.materialize_query("changed_digests", query)
        inserted_count, deleted_count, unchanged_count = backend.fetch_row(
            "incremental/delta/queries:count_changes",
            changed_digests=digests,
            stored_digests=stored_digests,
        )
        if deleted_count and not has_stored_items:
            raise FullRefreshRequired(FullRefreshReason.DELETED_ITEMS_UNKNOWN)
        if inserted_count + deleted_count > max(_MIN_CHANGE_LIMIT, unchanged_count):
            raise FullRefreshRequired(FullRefreshReason.TOO_MANY_CHANGES)
        query = render(
            "incremental/delta/attach_items",
            changed_digests=digests,
            stored_digests=stored_digests,
            current_digests_sql=current_digests_sql,
            occurrences=database.occurrences,
            has_deletions=deleted_count > 0,
        )
        digests = backend.materialize_query("changed_digests", query)
        query = render("incremental/delta/queries:weigh_transactions", changed_digests=digests)
        transactions = backend.materialize_query("delta_transactions", query)
        query = render("incremental/delta/queries:unnest_items", transactions=transactions)
        occurrences = backend.materialize_query("delta_occurrences", query)
        return cls(digests, transactions, occurrences, inserted_count, deleted_count)
