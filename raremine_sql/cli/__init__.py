"""The `raremine` command."""

import sys
lazy import signal

lazy from raremine_sql.cli.commands import main

__all__ = ["main", "run_command"]

_INTERRUPTED = 130


def run_command() -> None:
    """The entry point. Ctrl-C exits with 130, also while modules are being imported."""
    is_interrupted = False

    def raise_interrupt(*_: object) -> None:
        nonlocal is_interrupted
        is_interrupted = True
        raise KeyboardInterrupt

    try:
        # A background job inherits an ignored SIGINT, which must stay ignored.
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, raise_interrupt)
        main()
    except BaseException as error:
        # Click turns KeyboardInterrupt into status 1, and an extension module into ImportError.
        if is_interrupted or isinstance(error, KeyboardInterrupt):
            sys.exit(_INTERRUPTED)
        raise
