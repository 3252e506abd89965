"""Writes notices, progress, SQL and errors to standard error."""

import ast
import logging
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

lazy from rich.console import Console

from raremine_sql.errors import RaremineError
from raremine_sql.run_record import notice_log, progress_log, sql_log
lazy from raremine_sql.cli.commands import main

EXIT_BAD_INPUT, _EXIT_INTERRUPTED = 2, 130


@cache
def _compile_option_pattern() -> re.Pattern[str]:
    """Match an option in Python syntax, or else a user's name in quotes, which is skipped."""
    names = {parameter.name for command in main.commands.values() for parameter in command.params}
    return re.compile(
        rf"""(?<!\w)'[^']*'
          | \bnegate=(?P<items>\[(?:\d+|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|True|False|[-,\ ])*\])
          | \b(?P<name>(?:min|max)_[a-z_]+|(?:{"|".join(names)})(?==|\ must\ be))
            (?:=(?:True|(?P<no>False)|["'](?P<word>\w+)["']|(?P<number>[\d.e-]*\d))?)?""",
        re.VERBOSE,
    )


def translate_options(message: str) -> str:
    """Rewrite the options in a library message in command-line syntax.

    >>> translate_options("Pass min_count=5 or case=\\"keep\\" for 'max_price'.")
    "Pass --min-count 5 or --case keep for 'max_price'."
    >>> translate_options("max_negated=1 or negate=['whole milk', 'soda'] would fit")
    "--max-negated 1 or --negate='whole milk,soda' would fit"
    >>> translate_options("top_k must be a whole number")
    '--top-k must be a whole number'
    """

    def format_option(match: re.Match[str]) -> str:
        if match["items"]:
            items = [str(item) for item in ast.literal_eval(match["items"])]
            texts = items if any(set(item) & set(',"') for item in items) else [",".join(items)]
            return " ".join(f"--negate={shlex.quote(text)}" for text in texts)
        is_prose = match.string.startswith(" must be", match.end()) and match.start() > 0
        if not match["name"] or (is_prose and "_" not in match["name"]):
            return match[0]
        flag = f"--{'no-' * bool(match['no'])}{match['name'].replace('_', '-')}"
        if not match["word"] and match.string.startswith("'", match.end()):
            return f"{flag} "
        return f"{flag} {match['word'] or match['number'] or ''}".strip()

    # Most messages name no option, and need not wait for the pattern to compile.
    has_option = re.search("[=_]| must be", message)
    return _compile_option_pattern().sub(format_option, message) if has_option else message


def escape_controls(text: str) -> str:
    """Escape control characters, so that none reaches a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def print_message(message: str) -> None:
    _write_line(translate_options(message))


def _write_line(text: str) -> None:
    print(escape_controls(text), file=sys.stderr)


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except RaremineError as error:
        _write_line(f"Error: {translate_options(str(error))}")
        sys.exit(EXIT_BAD_INPUT)
    except KeyboardInterrupt:
        _write_line("Interrupted.")
        sys.exit(_EXIT_INTERRUPTED)


class _LineHandler(logging.Handler):
    def __init__(self, write_line: Callable[[str], None]) -> None:
        super().__init__()
        self._write_line = write_line

    def emit(self, record: logging.LogRecord) -> None:
        self._write_line(record.getMessage())


@contextmanager
def show_progress(show_sql: bool = False, has_spinner: bool = True) -> Iterator[None]:
    """Show notices, and either the SQL or, on a terminal, a line for each level and a spinner."""
    with ExitStack() as stack:

        def add_handler(logger: logging.Logger, write_line: Callable[[str], None]) -> None:
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.DEBUG)
            logger.addHandler(handler := _LineHandler(write_line))
            stack.callback(logger.removeHandler, handler)

        # A task that is retried with its items split would repeat its notices.
        add_handler(notice_log, cache(print_message) if has_spinner else print_message)
        if show_sql:
            add_handler(sql_log, _write_line)
        elif has_spinner and sys.stderr.isatty():
            stack.enter_context(Console(stderr=True).status("Mining"))
            add_handler(progress_log, _write_line)
        yield
