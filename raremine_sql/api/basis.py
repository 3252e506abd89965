"""A handle on a negation basis."""

from typing import Unpack

from raremine_sql.api.result import Result
from raremine_sql.backends import create_backend
from raremine_sql.tasks.basis import count_pattern
from raremine_sql.tasks.context import SavedResult
from raremine_sql.tasks.registry import EXPAND, ExpandKeywords


class Basis(Result):
    """The result of `negation_basis`, whose methods need no transactions."""

    def count(self, *, items: object = None, negated: object = None) -> int | None:
        """Count the transactions that contain all `items` and none of the `negated`. Return None
        if that count is below the minimum.
        """
        with create_backend(self._con) as backend:
            basis = SavedResult(self._resolve_name(backend), self.run)
            return count_pattern(backend, basis, items, negated)

    def expand(self, **options: Unpack[ExpandKeywords]) -> Result:
        """List the frequent patterns with negation, as `frequent(negate=True)` does."""
        return self._derive_result(EXPAND, options, self._source)
