"""The source of a search's support counts, which a refresh and a basis override."""

from raremine_sql.backends import TempTable, render
from raremine_sql.search.database import TransactionAggregates, TransactionDatabase
from raremine_sql.search.itemsets import Itemsets
from raremine_sql.search.plan import Level

# Below any count, including the negative counts of deleted transactions.
NO_MIN_COUNT = -(2**62)


class SupportCounter:
    """Counts candidates on all transactions."""

    # Whether `adjust_counts` needs a synchronous search.
    is_synchronous = False

    @property
    def cache_capacity(self) -> int | None:
        """The number of further bitmask candidates that fit in the cache, if there is one."""
        return None

    def get_counting_input(
        self, database: TransactionDatabase, /
    ) -> tuple[TempTable, TransactionAggregates | None]:
        """Return the occurrences to project, and the weights of their transactions."""
        return database.occurrences, database.weights

    def get_min_count(self, min_candidate_count: int, /) -> int:
        """Return the count, on the counting input, below which a candidate may be discarded."""
        return min_candidate_count

    def reserve_candidates(self, candidate_count: int, /, *, are_bitmasks: bool = False) -> None:
        """Subtract `candidate_count` from `cache_capacity`."""

    def adjust_counts(self, level: Level, /) -> str:
        """Return the candidates of `level` with their counts on all transactions."""
        return level.candidates_sql

    def cache_counts(self, itemsets: Itemsets, min_candidate_count: int) -> None:
        """Receive all counted candidates, and all nodes with the flag `was_extended`."""


class NullCounter(SupportCounter):
    """Reads no transactions, for a family that computes the count of each candidate itself."""

    def get_counting_input(
        self, database: TransactionDatabase, /
    ) -> tuple[TempTable, TransactionAggregates | None]:
        query = render("search/queries:select_no_occurrences", item_counts=database.item_counts)
        return TempTable.from_query(query), None

    def get_min_count(self, min_candidate_count: int, /) -> int:
        return NO_MIN_COUNT
