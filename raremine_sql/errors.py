"""The errors that callers can catch."""

import re
from math import log10
from typing import Self

# The password of a URL, whose slashes pathlib may have collapsed, or of a connection string.
_PASSWORD = r"""(?i)(\b[a-z][\w+]+:/+[^\s/:]*:)\S*(?=@)|((?<=[?&\s])\w*password=)[^\s&]*[^\s&.'"]"""


def redact_passwords(text: str) -> str:
    """Any argument may be a database URL that was given by mistake.

    >>> redact_passwords("No file 'postgresql:/ann:p@ss@db/shop?password=x'.")
    "No file 'postgresql:/ann:***@db/shop?password=***'."
    """
    return re.sub(_PASSWORD, r"\1\2***", text)


class RaremineError(Exception):
    """The base of every error that this package raises."""

    def __init__(self, message: str = "") -> None:
        super().__init__(redact_passwords(message))


class InputError(RaremineError, ValueError):
    """A source, name or option is wrong. The message says what to change."""


class NoTransactions(InputError):
    """The source, or its window, is empty."""


class FullRefreshRequired(Exception):
    """A refresh cannot use the count cache, for the reason in the message."""


class UnknownItem(InputError):
    """The `option` names an `item` that the data lacks."""

    def __init__(self, message: str, option: str = "", item: str = "") -> None:
        super().__init__(message)
        self.option = option
        self.item = item

    @classmethod
    def from_nearest_names(cls, option: str, item: str, nearest: list[str]) -> Self:
        names = f"The nearest are {', '.join(map(repr, nearest))}." if nearest else "It has none."
        return cls(f"The data has no item {item!r}, which {option}= names. {names}", option, item)


class Conflict(RaremineError):
    """Another connection is changing the same table."""


class Locked(InputError):
    """Another program has the database file open."""


class TooManyPatterns(RaremineError):
    """A run would exceed `max_patterns`: at `level`, it needs at least `patterns` rows."""

    def __init__(self, message: str, level: int = 0, patterns: int = 0) -> None:
        super().__init__(message)
        self.level = level
        self.patterns = patterns

    @classmethod
    def from_lower_bound(cls, step: str, level: int, patterns: int, limit: int, hint: str) -> Self:
        amount = f"{patterns:,}" if patterns < 10**15 else f"10^{int(log10(patterns))}"
        cause = f"Stopped at {step}: the run would need at least {amount} patterns"
        return cls(cls._format_message(cause, limit, hint), level, patterns)

    @classmethod
    def from_estimate(cls, level: int, patterns: int, limit: int, hint: str) -> Self:
        patterns = int(float(f"{patterns:.1g}"))
        cause = (
            f"Stopped at level {level}: by an estimate from a sample of the search, "
            f"the run would need {patterns:,} patterns or more"
        )
        return cls(cls._format_message(cause, limit, hint), level, patterns)

    @staticmethod
    def _format_message(cause: str, limit: int, hint: str) -> str:
        return (
            f"{cause}, and the limit is {limit:,}. {hint} "
            "With enough memory, you can raise max_patterns."
        )
