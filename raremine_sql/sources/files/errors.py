"""Translates the read errors of libraries, which suggest options that this package lacks."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager

from raremine_sql.errors import InputError

MAX_LINE_BYTES = 2_000_000
LONG_LINE_MESSAGE = (
    f"has over {MAX_LINE_BYTES // 10**6} MB, which is the limit. Check its line endings."
)

_CSV_ERROR = re.compile(r"CSV Error on Line: (\d+)")
_CSV_MESSAGES = {
    r"Expected Number of Columns: (\d+) Found: (\d+)": (
        "has a different number of cells than the table's {0}. If the file is truncated, save it "
        "again. If the line is a comment, remove it. If each line is a basket, pass "
        'layout="baskets".'
    ),
    "unterminated quote": "has a quote that does not close. Correct it, or save the file again.",
    "Invalid unicode": "is not valid UTF-8. Save the whole file in one encoding.",
    "Maximum line size": LONG_LINE_MESSAGE,
}


@contextmanager
def translate_file_errors(description: str, *, only_duckdb: bool = False) -> Iterator[None]:
    """Add the file's `description` to any error that reading it raises."""
    try:
        yield
    except InputError as error:
        if only_duckdb and not error.__cause__:
            raise
        raise InputError(f"Can't read {description}. {_translate_message(str(error))}") from error
    except (OSError, csv.Error) as error:
        raise InputError(
            f"Can't read {description}. {getattr(error, 'strerror', None) or error}."
        ) from error


def _translate_message(message: str) -> str:
    if csv_error := _CSV_ERROR.search(message):
        for pattern, translation in _CSV_MESSAGES.items():
            if match := re.search(pattern, message):
                return f"Its line {csv_error[1]} {translation.format(*match.groups())}"
    if "Malformed JSON" in message:
        location = re.search(r"at byte \d+ in (?:line|record/value) \d+", message)
        return f"It is not valid JSON{f' {location[0]}' if location else ''}. It may be truncated."
    if "magic bytes" in message or "too small to be a Parquet" in message:
        return "It is not a valid Parquet file. It may be truncated."
    return message.removeprefix("Invalid Input Error: ")
