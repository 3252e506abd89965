"""Loads a source as a transaction database."""

from dataclasses import replace

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.search.database import TransactionAggregates, TransactionDatabase
from raremine_sql.sources import SourceOptions, Transactions, read_transactions
from raremine_sql.sources.normalization import TextNormalization
from raremine_sql.sources.read_hints import ReadHints


def load_database(
    backend: Backend,
    run_log: RunLog,
    source: object,
    options: SourceOptions,
    max_patterns: int,
    *,
    is_reread: bool = False,
    with_transaction_keys: bool = False,
    with_digests: bool = False,
    can_skip_copy: bool = False,
    can_merge_rows: bool = False,
) -> tuple[TransactionDatabase, Transactions]:
    """Read `source` and count its items. With `is_reread`, it stays readable until exit."""
    caller_tables = backend.list_temp_tables()
    hints = ReadHints(
        can_skip_copy=can_skip_copy,
        can_merge_rows=can_merge_rows,
        can_skip_keys=not with_transaction_keys,
    )
    transactions = read_transactions(backend, run_log, source, options, is_reread, hints)
    occurrences, classes = transactions.occurrences, transactions.classes
    weights = transactions.weights
    retained: list[TempTable | str] = [occurrences, *([weights] if weights else [])]
    retained += [transactions.strata] if transactions.strata else []
    ancestors = transactions.taxonomy.ancestors if transactions.taxonomy else None
    retained += [ancestors] if ancestors else []
    retained += [groups.table, groups.members] if (groups := transactions.groups) else []
    retained += [transactions.source_sql] if is_reread else []
    retained += [transactions.digests.table] if with_digests else []
    retained += [classes.variants, classes.members] if classes else []
    retained += [transactions.cells] if with_transaction_keys and transactions.cells else []
    backend.drop_temp_tables_except(*caller_tables, *retained)
    # Occurrences have duplicates only in a refresh, which supplies the item counts itself.
    item_counts = occurrences
    if not transactions.has_duplicates:
        query = render(
            "sources/queries:count_items",
            occurrences=occurrences,
            weights=weights,
            has_steps=transactions.has_steps,
        )
        item_counts = backend.materialize_query("item_counts", query)
    database = TransactionDatabase(
        backend,
        run_log,
        occurrences,
        item_counts,
        transactions.n,
        max_patterns,
        weights=TransactionAggregates(weights, {}, is_weighted=True) if weights else None,
        strata=transactions.strata,
        ancestors=ancestors,
        is_sequential=transactions.has_steps,
    )
    return database, transactions


def require_sequences(
    database: TransactionDatabase, transactions: Transactions, max_gap: int | str | None
) -> TransactionDatabase:
    """Return `database` with `max_gap`, after checking that its order can measure that gap."""
    if not transactions.has_steps:
        raise InputError(
            f"The {transactions.relation.description} has no order within its transactions. Pass "
            'order= with transaction= and item=, or layout="sequences" if each row or line is one.'
        )
    if isinstance(max_gap, str):
        if not database.backend.fetch_value("sources/window/queries:is_interval", text=max_gap):
            raise InputError(
                "max_gap= must be a number of steps or a length of time such as '10 minutes', "
                f"got {max_gap!r}."
            )
        if not (transactions.order and transactions.order.is_temporal):
            raise InputError(
                f"max_gap={max_gap!r} is a length of time, but the order has no timestamps. "
                "Set order= to a timestamp column, or max_gap= to a number of steps."
            )
    return replace(database, max_gap=max_gap)


def get_normalization(transactions: Transactions) -> TextNormalization:
    return TextNormalization(
        normalize_whitespace=transactions.relation.is_file, fold_case=transactions.is_folded
    )
