"""The strata that the column `stratify` assigns to transactions."""

from dataclasses import replace

from raremine_sql.backends import Backend, render
from raremine_sql.errors import InputError
from raremine_sql.sources.labels import LabelColumn
from raremine_sql.sources.transactions import Transactions


def assign_strata(
    backend: Backend, transactions: Transactions, column: LabelColumn
) -> Transactions:
    """Add `strata`. The transactions with no value in the column form one stratum."""
    query = render(
        "sources/strata/assign_strata",
        rows=transactions.attribute_rows or transactions.cells,
        tid_column="tid" if transactions.attribute_rows else "rowid",
        column=column,
        members=transactions.selected_tids,
        has_weights=bool(transactions.weights),
    )
    strata = backend.materialize_query("strata", query)
    for key, first_value, second_value in backend.execute_template(
        "sources/strata/queries:find_conflict", strata=strata
    ):
        raise InputError(
            f"Transaction {key!r} is in two strata of stratify={column.column.name!r}, "
            f"{first_value!r} and {second_value!r}. Give it one value, or add that column to "
            "transaction=."
        )
    return replace(transactions, strata=strata)
