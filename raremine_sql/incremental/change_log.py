"""The patterns that a refresh adds and removes, with their support counts before and after."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from raremine_sql.backends import Backend, QualifiedName, TempTable, render
from raremine_sql.incremental.delta import Delta
from raremine_sql.result_kinds import ITEM_COLUMNS, OUTLIERS, ResultKind, get_result_kind
from raremine_sql.run_record import RunRecord
from raremine_sql.search import TransactionAggregates, TransactionDatabase
from raremine_sql.search.groups import restrict_to_groups
from raremine_sql.search.matching import count_patterns
from raremine_sql.sources import Transactions
from raremine_sql.storage.group_columns import get_group_columns
from raremine_sql.storage.result_definition import ResultDefinition


def render_result_patterns(result: QualifiedName | TempTable, kind: ResultKind) -> str:
    """Return a query with one row per pattern of `result`, which includes its support count."""
    if kind is OUTLIERS:
        return render("incremental/change_log/queries:count_outlier_patterns", result=result)
    return render("backends/queries:select_all", source=result)


@dataclass(frozen=True)
class PatternChanges:
    """`table` has each pattern that is in only one of two results, with its support count there."""

    backend: Backend
    table: TempTable
    item_columns: list[str]
    group_columns: list[str]
    # If the type of the items or of a group column has changed, they are compared as text.
    as_text: bool

    @property
    def key_columns(self) -> list[str]:
        return [*self.group_columns, *self.item_columns]

    @classmethod
    def from_results(
        cls, backend: Backend, old: QualifiedName, new: TempTable, record: RunRecord
    ) -> Self:
        kind, group_columns = get_result_kind(record), get_group_columns(record)
        old_sql, new_sql = render_result_patterns(old, kind), render_result_patterns(new, kind)
        old_types, new_types = map(backend.get_column_types, (old_sql, new_sql))
        item_columns = [name for name in new_types if name in ITEM_COLUMNS]
        as_text = any(
            old_types.get(name) != new_types[name] for name in (item_columns[0], *group_columns)
        )
        query = render(
            "incremental/change_log/compare_results",
            old_sql=old_sql,
            new_sql=new_sql,
            item_columns=item_columns,
            group_columns=group_columns,
            as_text=as_text,
        )
        return cls(
            backend,
            backend.materialize_query("changes", query),
            item_columns,
            group_columns,
            as_text,
        )

    def materialize_counts(
        self, database: TransactionDatabase, delta: Delta | None, transactions: Transactions
    ) -> list[TempTable]:
        """Count the patterns in the inserted and in the deleted transactions or, without a
        `delta`, count the removed patterns in all transactions.
        """
        if self.as_text or not self.table.row_count:
            return []
        query = render(
            "incremental/change_log/select_patterns",
            changes=self.table,
            item_columns=self.item_columns,
            group_columns=self.group_columns,
            only_removed=not delta,
        )
        patterns = self.backend.materialize_query("patterns", query)
        return [
            self.backend.materialize_query(
                "counts",
                count_patterns(
                    *restrict_to_groups(subset, transactions.groups, patterns),
                    transactions.transaction_keys_sql,
                ),
            )
            for subset in _select_counted_transactions(database, delta)
        ]

    def materialize_log_rows(
        self, counts: list[TempTable], refresh_number: int, transaction_count: int
    ) -> TempTable:
        """A support count that does not follow from `counts` is NULL."""
        query = render(
            "incremental/change_log/build_rows",
            changes=self.table,
            item_columns=self.item_columns,
            group_columns=self.group_columns,
            counts=counts,
            refresh_number=refresh_number,
            transaction_count=transaction_count,
            timestamp=datetime.now(UTC).replace(tzinfo=None),
        )
        return self.backend.materialize_query("log_rows", query)

    def add_log_rows(
        self, definition: ResultDefinition, name: QualifiedName, log_rows: TempTable
    ) -> ResultDefinition:
        """Make `definition` create the change log of the result `name`, or append to it."""
        if not self.backend.read_catalog().get_entry(log := name.with_suffix("changes")):
            tables = definition.auxiliary_tables | {"changes": log_rows.query}
            return replace(definition, auxiliary_tables=tables)
        old_types, new_types = (
            self.backend.get_column_types(render("backends/queries:select_all", source=table))
            for table in (log, log_rows)
        )
        text_types = dict.fromkeys(self.group_columns, "VARCHAR")
        text_types |= dict.fromkeys(self.item_columns, "VARCHAR[]")
        statements = render(
            "incremental/change_log/append_rows",
            log=log,
            log_rows=log_rows,
            text_types={
                name: text_type
                for name, text_type in text_types.items()
                if str(old_types[name]) not in (str(new_types[name]), text_type)
            },
        )
        return replace(definition, auxiliary_updates={"changes": statements})


def _select_counted_transactions(
    database: TransactionDatabase, delta: Delta | None
) -> list[TransactionDatabase]:
    """Return the inserted and the deleted transactions, or else all. With classes, these are the
    transactions of the target class only.
    """

    def select_by_sign(
        occurrences: TempTable, weights: TempTable, sign: int
    ) -> TransactionDatabase:
        backend = database.backend
        query = render(
            "incremental/change_log/queries:select_positive_weights",
            weights=weights,
            unit_weight=sign * database.target_weight,
        )
        weights = backend.materialize_query("weights", query)
        query = render(
            "sources/queries:select_weighted_occurrences", occurrences=occurrences, weights=weights
        )
        selected = backend.materialize_query("occurrences", query)
        query = render("sources/queries:count_items", occurrences=selected, weights=None)
        return replace(
            database,
            occurrences=selected,
            item_counts=backend.materialize_query("item_counts", query),
            weights=TransactionAggregates(weights, {}, is_weighted=True),
        )

    if delta:
        return [select_by_sign(delta.occurrences, delta.transactions, sign) for sign in (1, -1)]
    if database.weights and database.target_weight > 1:
        return [select_by_sign(database.occurrences, database.weights.table, 1)]
    return [database]
