"""The queries that define a result, before it is saved."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TableRewrite:
    """Statements that replace the rows of a stored result, and keep the table itself."""

    sql: str
    row_count: int


@dataclass(frozen=True)
class ResultDefinition:
    query: str
    # Returns a suggestion for when `query` has no rows.
    get_empty_result_hint: Callable[[], str] = lambda: ""
    # Whether the rows are itemsets that include all their subsets.
    is_downward_closed: bool = False
    # The query of each auxiliary table, by name suffix.
    auxiliary_tables: dict[str, str] = field(default_factory=dict)
    # The statements that update an existing auxiliary table in place, by name suffix.
    auxiliary_updates: dict[str, str] = field(default_factory=dict)
    # Set by a refresh, which must keep the columns, indexes and comments that the user has added.
    rewrite: TableRewrite | None = None
