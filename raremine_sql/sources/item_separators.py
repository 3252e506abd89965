"""Detects whether text cells contain several items: as `milk; tea`, or as `['milk', 'tea']`."""

import re
from collections.abc import Collection

from raremine_sql.backends import Backend, TempTable
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog

# The `item_separator` of lists as Python, JSON, R or PostgreSQL write them. See macros/lists.sql.
LIST_LITERAL = "[]"
_SAMPLE_SIZE = 10_000

# The comma is last, since it is the most likely to be part of an item.
_SEPARATORS = (";", "|", ",")
_BRACKETED = re.compile(r"(?s)\s*(\[.*\]|\{.*\}|(c|set|frozenset|array)?\(.*\))\s*")
_STRING_LIST = re.compile(r"""\s*\w*[\[({]+(np\.\w+\(|u)?('[^']*'|"[^"]*")\s*[^:\s]""")


def fetch_sample_texts(
    backend: Backend, table: TempTable | str, column_name: str, order_sql: str
) -> list[str]:
    """Return the distinct texts in the first rows by `order_sql`, without null tokens."""
    texts: list[str] | None = backend.fetch_value(
        "sources/item_separators/queries:sample_texts",
        table=table,
        column_name=column_name,
        order_sql=order_sql,
        sample_size=_SAMPLE_SIZE,
    )
    return texts or []


def detect_item_separator(texts: Collection[str]) -> str | None:
    """Return LIST_LITERAL if most `texts` are in brackets, or a separator that 20% contain."""
    if 2 * sum(map(is_bracketed, texts)) > len(texts):
        return LIST_LITERAL
    min_count = max(len(texts) / 5, 1)
    return next((s for s in _SEPARATORS if sum(s in text for text in texts) >= min_count), None)


def log_item_separator(run_log: RunLog, name: str, separator: str) -> None:
    if separator == LIST_LITERAL:
        run_log.log_notice(f"Parsed the cells of {name!r} as lists.")
    else:
        run_log.log_notice(
            f"Split the cells of {name!r} at {separator!r}. item_separator= overrides this."
        )


def is_bracketed(text: str) -> bool:
    return bool(_BRACKETED.fullmatch(text))


def are_list_literals(texts: Collection[str]) -> bool:
    """Whether `texts` are lists, and can't be single values such as points, ranges or objects.

    >>> [are_list_literals(texts) for texts in (["['a']"], ["[1]", "[2, 3]"], ["(1, 2)", "(3, 4)"])]
    [True, True, False]
    """
    if detect_item_separator(texts) != LIST_LITERAL:
        return False
    lengths = {text.count(",") for text in texts if is_bracketed(text) and ":" not in text}
    return len(lengths) > 1 or any(map(_STRING_LIST.match, texts))


def validate_list_literals(backend: Backend, table: TempTable, column_name: str, name: str) -> None:
    """`column_name` of `table` has the cells of the source's column `name`."""
    for (text,) in backend.execute_template(
        "sources/item_separators/queries:find_invalid_list", table=table, column_name=column_name
    ):
        raise InputError(
            f"Column {name!r} contains lists, but {text[:60]!r} is not a complete, flat list of "
            "items. Correct that cell, or save the data with one row per transaction and item."
        )
