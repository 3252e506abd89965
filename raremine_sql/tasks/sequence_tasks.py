"""Declares the tasks on sequences, which the registry lists with the others."""

from datetime import timedelta
from typing import Annotated, Any

from raremine_sql.result_kinds import SEQUENCE_RULES, SEQUENCES
from raremine_sql.tasks.options import (
    Consequent,
    IncludeZero,
    MaximumKeywords,
    MinConfidence,
    MinimumKeywords,
    MinLift,
    Option,
    PatternKeywords,
)
from raremine_sql.tasks.task import Arguments, Task
lazy from raremine_sql.sources.options import validate_extent
lazy from raremine_sql.tasks.sequences import mine_frequent_sequences, mine_minimal_rare_sequences


class SequenceKeywords(MinimumKeywords, PatternKeywords, total=False):
    max_gap: Annotated[
        int | str | timedelta | None,
        Option(
            "text",
            "How far an item may follow the one before: in steps, where 1 is adjacent, or as a "
            "duration like '10 minutes'.",
        ),
    ]


def _parse_max_gap(arguments: Arguments) -> dict[str, Any]:
    return {"max_gap": validate_extent("max_gap", arguments.get("max_gap"))}


FREQUENT_SEQUENCES = Task(
    name="find_frequent_sequences",
    help="List the orders of items that reach a minimum.",
    example="log.csv --transaction session --item event --order time --min-support 5%",
    keywords=SequenceKeywords,
    result_kind=SEQUENCES,
    supports_taxonomy=False,
    minimum_substitutes=("top_k",),
    parse_options=_parse_max_gap,
    execute=lambda context: mine_frequent_sequences(context),
)


class MinimalRareSequenceKeywords(SequenceKeywords, total=False):
    include_zero: IncludeZero


MINIMAL_RARE_SEQUENCES = Task(
    name="find_minimal_rare_sequences",
    help="""List the shortest orders of items below a minimum.

    Each is rare, but is frequent without any one item. With --max-gap, it is frequent without its
    first item and without its last.""",
    example="log.csv --transaction session --item event --order time --min-support 1%",
    keywords=MinimalRareSequenceKeywords,
    result_kind=SEQUENCES,
    supports_taxonomy=False,
    parse_options=lambda arguments: (
        _parse_max_gap(arguments) | {"include_zero": bool(arguments.get("include_zero"))}
    ),
    execute=lambda context: mine_minimal_rare_sequences(context),
)


class SequenceRuleKeywords(MaximumKeywords, SequenceKeywords, total=False):
    min_confidence: MinConfidence
    consequent: Consequent
    min_lift: MinLift


SEQUENTIAL_RULES = Task(
    name="find_sequence_rules",
    help="""List the rules that predict a later item.

    A rule A -> b has the count of the pattern A followed by the item b.""",
    example="log.csv --transaction session --item event --order time --min-count 50",
    keywords=SequenceRuleKeywords,
    result_kind=SEQUENCE_RULES,
    supports_taxonomy=False,
    min_length=2,
    parse_options=_parse_max_gap,
    list_ranking_columns=lambda _: ["lift", "support", "confidence", "leverage", "conviction"],
    execute=lambda context: mine_frequent_sequences(context),
)
