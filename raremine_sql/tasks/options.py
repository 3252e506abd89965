"""Declares each keyword option once, for Python, the table functions and the command.

An option is a key of a TypedDict, annotated with an `Option`. The module that uses an option
validates its value.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from typing import Annotated, Any, Literal, TypedDict, get_args, get_origin

from raremine_sql.defaults import (
    MAX_CHANCE,
    MAX_PATTERNS,
    MEASURES,
    MIN_CONFIDENCE,
    SURPRISE_MEASURES,
    Case,
    Condensation,
    Correction,
    Layout,
)

Syntax = Literal[
    "bins",
    "choice",
    "column",
    "count",
    "flag",
    "fraction",
    "integer",
    "item_counts",
    "items",
    "names",
    "number",
    "optional_items",
    "separator",
    "switch",
    "text",
]


@dataclass(frozen=True)
class Option:
    # How the command parses the value.
    syntax: Syntax
    help: str
    # Shown in signatures and in the command's help.
    default: object = None
    # Whether None differs from the default. SQL and the command then accept "none".
    accepts_none: bool = False
    # The values of the Literal in the option's type.
    choices: tuple[str, ...] = ()


@cache
def get_options(keywords: type) -> dict[str, Option]:
    """Return the options that the TypedDict `keywords` declares, by name."""
    options = {}
    for name, annotation in keywords.__annotations__.items():
        value_type, option = get_args(annotation)
        literals = [part for part in get_args(value_type) if get_origin(part) is Literal]
        choices = tuple(choice for literal in literals for choice in get_args(literal))
        options[name] = replace(option, choices=choices if option.syntax == "choice" else ())
    return options


Names = str | Iterable[str] | None


class SourceKeywords(TypedDict, total=False):
    """The options of `Miner`."""

    transaction: Annotated[Names, Option("names", "The columns with a row's transaction key.")]
    item: Annotated[
        Names, Option("names", "The column with an item or a list of items, or several columns.")
    ]
    order: Annotated[
        str | None, Option("column", "The timestamps or numbers that order a transaction's rows.")
    ]
    columns: Annotated[Names, Option("names", "The columns to mine if a row is a transaction.")]
    label: Annotated[str | None, Option("column", "The column with each transaction's class.")]
    group_by: Annotated[Names, Option("names", "Mine each value of these columns separately.")]
    weight: Annotated[
        str | None, Option("column", "The column with the number of times each transaction occurs.")
    ]
    taxonomy: Annotated[
        object, Option("text", "A file or table of (child, parent) rows, which adds ancestors.")
    ]
    time: Annotated[str | None, Option("column", "The timestamp column, for --window.")]
    window: Annotated[
        str | int | timedelta | None,
        Option("text", "Mine only the latest transactions: a number, or a duration like '7 days'."),
    ]
    time_zone: Annotated[
        str | None,
        Option("text", "The time zone for calendar parts, such as Europe/Berlin or +05:30."),
    ]
    layout: Annotated[Layout | None, Option("choice", "Override the detected layout.")]
    case: Annotated[
        Case | None,
        Option("choice", "Whether to merge items that differ in letter case. Files are folded."),
    ]
    bins: Annotated[
        int | Mapping[str, Any] | Literal["auto"] | None,
        Option(
            "bins",
            "The number of bins, or none. For one column: age=30,45 or age=4 or age=none or "
            "day=month,weekday.",
            default="auto",
            accepts_none=True,
        ),
    ]
    missing: Annotated[Names, Option("names", "Values that are not items, such as ? or NONE.")]
    item_separator: Annotated[str | None, Option("text", "The separator within --item's cells.")]
    decimal: Annotated[
        Literal[".", ","] | None, Option("text", "The decimal separator, if it is ambiguous.")
    ]
    day_first: Annotated[bool | None, Option("switch", "Whether 01/02/2024 is in February.")]
    header: Annotated[bool | None, Option("switch", "Whether the file has a header row.")]
    encoding: Annotated[str | None, Option("text", "Override the detected encoding.")]
    separator: Annotated[
        str | None, Option("separator", "Override the detected separator. Write a tab as tab.")
    ]
    sheet: Annotated[str | int | None, Option("text", "A worksheet's name, or its number from 1.")]


# Options that tasks use without the rest of their group.
MaxLength = Annotated[int | None, Option("integer", "The maximum number of items in a pattern.")]
Excluding = Annotated[object, Option("items", "Only patterns that contain none of these items.")]
MaxNegated = Annotated[int | None, Option("integer", "The maximum number of negated items.")]
Target = Annotated[object, Option("names", "The target class, or several that count as one.")]
IncludeZero = Annotated[bool, Option("flag", "Also list patterns of count 0.", default=False)]
MinConfidence = Annotated[
    float, Option("fraction", "The minimum confidence.", default=MIN_CONFIDENCE)
]
Consequent = Annotated[object, Option("items", "The items that a consequent may contain.")]
MinLift = Annotated[float | None, Option("number", "The minimum lift.")]
MaxChance = Annotated[
    float | None,
    Option("fraction", f"Instead of a minimum, a bound on the p-value, such as {MAX_CHANCE}."),
]
Stratify = Annotated[
    str | None, Option("column", "A confounder: expectations and tests are within its values.")
]
KEEP_HELP = (
    "Only itemsets with no superset of the same count (closed), with no superset (maximal), or "
    "with no subset of the same count (generators)."
)


class MinimumKeywords(TypedDict, total=False):
    min_count: Annotated[float | None, Option("count", "The minimum count, which is inclusive.")]
    min_support: Annotated[
        float | None, Option("fraction", "The minimum as relative support: 0.005 or 0.5%.")
    ]


class MaximumKeywords(TypedDict, total=False):
    max_count: Annotated[float | None, Option("count", "The maximum count, which is exclusive.")]
    max_support: Annotated[float | None, Option("fraction", "The maximum as relative support.")]


class StorageKeywords(TypedDict, total=False):
    """The options of every task."""

    max_patterns: Annotated[
        int, Option("integer", "Refuse a run that needs more patterns.", default=MAX_PATTERNS)
    ]
    into: Annotated[str | None, Option("text", "Store the result in --db under this name.")]
    replace: Annotated[bool, Option("flag", "Replace an existing result or file.", default=False)]


class ConstraintKeywords(TypedDict, total=False):
    min_length: Annotated[
        int | None, Option("integer", "The minimum number of items in a pattern.")
    ]
    max_length: MaxLength
    containing: Annotated[object, Option("items", "Only patterns that contain all these items.")]
    any_of: Annotated[object, Option("items", "Only patterns that contain any of these items.")]
    excluding: Excluding
    top_k: Annotated[
        int | None, Option("integer", "Only the best rows. Most tasks then need no minimum.")
    ]


class PatternKeywords(ConstraintKeywords, StorageKeywords, total=False):
    """The options of every task that lists patterns."""

    by: Annotated[
        str | None,
        Option("column", "The ranking of --top-k, such as surprise, lift or support."),
    ]


class CondensationKeywords(PatternKeywords, total=False):
    keep: Annotated[Condensation | None, Option("choice", KEEP_HELP)]


class SurpriseMeasureKeywords(TypedDict, total=False):
    measures: Annotated[
        Names, Option("names", f"Add columns: all, or {', '.join(SURPRISE_MEASURES)}.")
    ]
    stratify: Stratify


class ItemsetKeywords(CondensationKeywords, SurpriseMeasureKeywords): ...


class NegationKeywords(TypedDict, total=False):
    negate: Annotated[
        object,
        Option(
            "optional_items",
            "Allow these items, or all, to be negated. Other options name them as 'not ITEM'.",
        ),
    ]
    max_negated: MaxNegated


class SignificanceKeywords(TypedDict, total=False):
    significance: Annotated[
        float | None,
        Option("fraction", "The level of Fisher's test, such as 0.01, or none.", accepts_none=True),
    ]
    correction: Annotated[
        Correction | None,
        Option("choice", "The multiple-testing correction.", default="holm", accepts_none=True),
    ]


class RuleKeywords(SignificanceKeywords, PatternKeywords, total=False):
    min_confidence: MinConfidence
    antecedent: Annotated[object, Option("items", "The items that an antecedent may contain.")]
    max_antecedent: Annotated[int | None, Option("integer", "The maximum antecedent length.")]
    consequent: Consequent
    max_consequent: Annotated[int | None, Option("integer", "The maximum consequent length.")]
    min_lift: MinLift
    min_improvement: Annotated[
        float | None,
        Option("fraction", "Confidence must exceed that of every sub-rule by more than this."),
    ]
    measures: Annotated[Names, Option("names", f"Add columns: all, or {', '.join(MEASURES)}.")]
    stratify: Stratify
