"""Copies rows in the order of their source."""

from collections.abc import Sequence

from raremine_sql.backends import Backend, Feature, TempTable, render


def render_ordered(backend: Backend, query: str) -> str:
    """Return `query` with its rows in scan order on any connection.

    Only `preserve_insertion_order=false` requires a sort. The setting is not changed, since
    neither an aborted transaction nor a locked configuration would allow restoring it.
    """
    if backend.supports_feature(Feature.INSERTION_ORDER) and not backend.fetch_value(
        "sources/queries:get_setting", name="preserve_insertion_order"
    ):
        return render("sources/preserve_row_order", query=query)
    return query


def create_ordered_table(
    backend: Backend, step: str, query: str, parameters: Sequence[object] = ()
) -> TempTable:
    """Materialize `query` so that `rowid` follows its row order."""
    return backend.materialize_query(step, render_ordered(backend, query), parameters=parameters)
