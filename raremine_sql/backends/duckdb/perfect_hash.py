"""Lets a GROUP BY use a perfect hash aggregate beyond DuckDB's default limit of 4,096 keys."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from weakref import WeakSet

import duckdb

from raremine_sql.backends.base import Backend
from raremine_sql.backends.interrupts import defer_interrupt
from raremine_sql.errors import RaremineError

# Connections that are opened for one operation, whose settings need not be restored.
disposable_connections: WeakSet[duckdb.DuckDBPyConnection] = WeakSet()
_GET_THRESHOLD = "backends/duckdb/queries:get_perfect_hash_threshold"
_SET_THRESHOLD = "backends/duckdb/queries:set_perfect_hash_threshold"


@contextmanager
def enable_perfect_hash(backend: Backend, key_bit_count: int | None) -> Iterator[None]:
    """Raise the connection's limit to `key_bit_count` within the block. An aborted transaction
    could not restore the limit, so it is left unchanged in the caller's transaction.
    """
    can_change = not backend.in_callers_transaction or backend.con in disposable_connections
    if not (key_bit_count and can_change):
        yield
        return
    original_bit_count, is_locked = backend.fetch_row(_GET_THRESHOLD)
    if is_locked:
        yield
        return
    try:
        backend.execute_template(_SET_THRESHOLD, bit_count=key_bit_count)
        yield
    finally:
        with defer_interrupt(), suppress(RaremineError):
            # After a reset, a connection without its own value follows the database's again.
            backend.execute_template("backends/duckdb/queries:reset_perfect_hash_threshold")
            if backend.fetch_row(_GET_THRESHOLD)[0] != original_bit_count:
                backend.execute_template(_SET_THRESHOLD, bit_count=original_bit_count)
