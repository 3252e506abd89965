"""Builds the command's options from the library's declarations, and declares its own."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
lazy import csv
lazy from decimal import Decimal, InvalidOperation

import click

from raremine_sql.tasks.options import Option, SourceKeywords, StorageKeywords, Syntax, get_options

# The key of DuckDB's settings in the click context. No handler takes them as arguments.
SETTINGS_KEY = "raremine.settings"
# The key of the URL that --from gives.
REMOTE_URL_KEY = "raremine.remote_url"

_ITEM_COUNT_PATTERN = r"(?s)(.+?)=([\d.]+)(?:,(?=.+=[\d.]+$)|$)"
# No argument of a process can contain a NUL.
_ALL_ITEMS = "\0"


class LibraryOption(click.Option):
    """An option that is passed to the library only if it was given, so that its default applies."""


def _parse_fraction(text: str) -> float:
    """Parse a decimal or a percentage. 1.1% is the decimal 0.011, which 1.1 / 100 is not.

    >>> _parse_fraction("1.1%"), 1.1 / 100
    (0.011, 0.011000000000000001)
    """
    try:
        return float(Decimal(text[:-1]).scaleb(-2) if text.endswith("%") else Decimal(text))
    except InvalidOperation:
        raise click.BadParameter(f"{text!r} is not a fraction, such as 0.005 or 0.5%.") from None


def _parse_count(text: str) -> float:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number of transactions, such as 5.") from None


def _parse_names(texts: tuple[str, ...]) -> list[str] | None:
    return [name for row in csv.reader(texts) for name in row] or None


def _parse_item_counts(texts: tuple[str, ...]) -> dict[str, float]:
    """An item may contain = and commas, as in a wide table.

    >>> _parse_item_counts(("tea=5,size=big=2", "salt, sea=7"))
    {'tea': 5, 'size=big': 2, 'salt, sea': 7}
    """
    counts: dict[str, float] = {}
    for text in texts:
        if not re.fullmatch(r"(?s).+=[\d.]+", text):
            raise click.BadParameter(f"{text!r} is not an item with its count, such as caviar=3.")
        counts |= {item: _parse_count(n) for item, n in re.findall(_ITEM_COUNT_PATTERN, text)}
    return counts


def _parse_bins(texts: tuple[str, ...]) -> Any:
    """Parse one value for all columns, or one for each named column. A single edge ends in a comma.

    >>> _parse_bins(("age=30,45.5", "size=3", "pay=0,", "day=month", "zip=none"))
    {'age': [30.0, 45.5], 'size': 3, 'pay': [0.0], 'day': ['month'], 'zip': None}
    """

    def parse_binning(text: str) -> Any:
        if text.isdecimal():
            return int(text)
        if text.lower() in ("none", "auto"):
            return "auto" if text.lower() == "auto" else None
        parts = [part.strip() for part in text.split(",") if part.strip()]
        try:
            return list(map(float, parts))
        except ValueError:
            return parts

    by_column = {text.rpartition("=")[0]: parse_binning(text.rpartition("=")[2]) for text in texts}
    if "" in by_column and (len(texts) > 1 or isinstance(by_column[""], list)):
        raise click.BadParameter("Give one number or none for all columns, or repeat COLUMN=30,45.")
    return by_column.get("", by_column)


# For each syntax: the parser of a given value, and the arguments of its click option.
_SYNTAXES: dict[Syntax, tuple[Callable[[Any], Any], dict[str, Any]]] = {
    "bins": (_parse_bins, {"metavar": "N|none|COLUMN=...", "multiple": True}),
    "choice": (str, {}),
    "column": (str, {"metavar": "COLUMN"}),
    "count": (_parse_count, {"metavar": "N"}),
    "flag": (bool, {"is_flag": True}),
    "fraction": (_parse_fraction, {"metavar": "FRACTION"}),
    "integer": (int, {"metavar": "N", "type": int}),
    "item_counts": (_parse_item_counts, {"metavar": "ITEM=N", "multiple": True}),
    # An item may contain a comma, so text is split only if the data lacks it as one item.
    "items": (list, {"metavar": "ITEMS", "multiple": True}),
    "names": (_parse_names, {"metavar": "A,B", "multiple": True}),
    "number": (float, {"metavar": "X", "type": float}),
    "optional_items": (
        lambda texts: _ALL_ITEMS in texts or list(texts),
        {"metavar": "[ITEMS]", "multiple": True, "is_flag": False, "flag_value": _ALL_ITEMS},
    ),
    "separator": (lambda text: "\t" if text in ("tab", "\\t") else text, {"metavar": "CHARACTER"}),
    "switch": (bool, {"default": None}),
    "text": (str, {"metavar": "TEXT"}),
}


@cache
def build_option(name: str, option: Option) -> click.Option:
    parse_value, settings = _SYNTAXES[option.syntax]

    def convert_value(_: click.Context, __: click.Parameter, value: Any) -> Any:
        is_none = option.accepts_none and str(value).lower() == "none"
        return None if is_none or value in (None, ()) else parse_value(value)

    flag = name.replace("_", "-")
    if option.choices:
        choices = [*option.choices, *["none"] * option.accepts_none]
        settings = {"type": click.Choice(choices, case_sensitive=False)}
    return LibraryOption(
        [f"--{flag}/--no-{flag}" if option.syntax == "switch" else f"--{flag}"],
        help=f"{option.help}  [default: {option.default}]" if option.default else option.help,
        callback=convert_value,
        **settings,
    )


def build_options(keywords: type, *names: str) -> list[click.Option]:
    """Build the options that the TypedDict `keywords` declares, or only those with `names`."""
    options = get_options(keywords)
    return [build_option(name, options[name]) for name in names or options]


def create_option(flag: str, metavar: str | None, text: str, **settings: Any) -> click.Option:
    """Create an option that only the command has."""
    return click.Option([flag], metavar=metavar, help=text, **settings)


def _create_setting(flag: str, metavar: str, text: str, **settings: Any) -> click.Option:
    def store_setting(context: click.Context, option: click.Parameter, value: object) -> None:
        if value is not None:
            context.meta.setdefault(SETTINGS_KEY, {})[option.name] = value

    return create_option(
        flag, metavar, text, expose_value=False, callback=store_setting, **settings
    )


def _store_remote_url(context: click.Context, _: click.Parameter, url: str | None) -> None:
    context.meta[REMOTE_URL_KEY] = url


def create_required_output(text: str) -> list[click.Option]:
    return [create_option("--out", "FILE", text, type=Path, required=True), REPLACE]


_SETTINGS = [
    _create_setting("--memory-limit", "SIZE", "DuckDB's memory limit, such as 2GB."),
    _create_setting("--threads", "N", "The thread count.  [default: all]", type=click.IntRange(1)),
    _create_setting(
        "--temp-directory",
        "DIRECTORY",
        "Where to spill to disk.  [default: beside --db, or .tmp]",
        type=click.Path(exists=True, file_okay=False, writable=True),
    ),
]
DATABASE = [
    create_option("--db", "FILE", "The DuckDB database to read, or to store in.", type=Path),
    *_SETTINGS,
]
RESULT_DATABASE = [
    create_option("--db", "FILE", "The database with the results.", type=Path, required=True),
    *_SETTINGS,
]

SOURCE_ARGUMENT = click.Argument(["source"], nargs=-1, required=True)
RESULT_ARGUMENT = click.Argument(["result"])
RESULTS_ARGUMENT = click.Argument(["results"], nargs=-1)
SOURCE_HELP = """\
SOURCE is one or more CSV, xlsx, Parquet, JSON Lines or FIMI files, or - for standard input, or with
--db or --from a table or view."""

SOURCE = build_options(SourceKeywords)
FILE = build_options(
    SourceKeywords, "decimal", "day_first", "header", "encoding", "separator", "sheet"
)
FROM = create_option(
    "--from",
    "URL",
    "The database that has SOURCE: postgresql://... or sqlite:///...",
    expose_value=False,
    callback=_store_remote_url,
)
MOVED_SOURCE = create_option("--source", "SOURCE", "The file or table, if it has moved.")
REPLACE = create_option(
    "--replace", None, get_options(StorageKeywords)["replace"].help, is_flag=True
)
OUT = create_option(
    "--out", "FILE", "Write to .csv, .parquet, .jsonl, .xlsx or SPMF's .txt.", type=Path
)
