"""Finds the transactions that contain one pattern."""

from itertools import chain

import duckdb

from raremine_sql.backends import Backend, render
from raremine_sql.patterns.item_resolution import resolve_pattern
from raremine_sql.run_record import RunLog
from raremine_sql.search.loading import get_normalization, load_database
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.attributes import AttributeColumns
from raremine_sql.sources.sequences import get_order_column


def count_transactions(
    backend: Backend, source: object, options: SourceOptions, items: object, negated: object
) -> int:
    is_weighted = options.weight is not None
    query, _ = _render_query(backend, source, options, items, negated, with_weight=is_weighted)
    if is_weighted:
        return int(backend.fetch_value("tasks/queries:sum_weights", transactions_sql=query))
    return backend.count_rows(query)


def select_transactions(
    backend: Backend, source: object, options: SourceOptions, items: object, negated: object
) -> duckdb.DuckDBPyRelation:
    query, is_persistent = _render_query(backend, source, options, items, negated)
    if is_persistent:
        return backend.create_relation(query)
    return backend.create_output_table("transactions", query)


def _render_query(
    backend: Backend,
    source: object,
    options: SourceOptions,
    items: object,
    negated: object,
    *,
    with_weight: bool = False,
) -> tuple[str, bool]:
    """Return the query, and whether it stays valid after `backend` exits.

    The source is loaded as for mining, so that each name means the same item here.
    """
    database, transactions = load_database(backend, RunLog(), source, options, 0, is_reread=True)
    present, absent = resolve_pattern(database, get_normalization(transactions), items, negated)
    relation, classes = transactions.relation, transactions.classes
    descendants: dict[str, list[str]] = {}
    if database.ancestors:
        descendants = dict(
            backend.execute_template(
                "sources/taxonomy/queries:list_descendants",
                ancestors=database.ancestors,
                names=[*present, *absent],
            )
        )
    names = [*present, *absent, *chain.from_iterable(descendants.values())]
    query = render(
        "tasks/supporting_transactions/select_transactions",
        source=relation.sql,
        is_file=relation.is_file,
        is_folded=transactions.is_folded,
        keys=transactions.keys,
        item_column=None if transactions.encodings else transactions.columns[0],
        encodings={name: transactions.find_encodings(name) for name in names},
        descendants=descendants,
        order=get_order_column(relation, options),
        label=classes and classes.label,
        label_values=classes and classes.raw_values,
        attributes=AttributeColumns.from_options(relation, options),
        with_weight=with_weight,
        items=present,
        negated=absent,
        missing=options.missing,
    )
    return query, relation.is_persistent
