"""Defers SIGINT during critical sections."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def defer_interrupt() -> Iterator[None]:
    """Deliver a SIGINT that arrives within the block when the block ends."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    pending_signals: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _frame: pending_signals.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pending_signals:
            signal.raise_signal(signal.SIGINT)
