"""Declares each task once. Implementations are lazy imports, so `--help` loads no DuckDB."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from raremine_sql.defaults import (
    MAX_CHANCE,
    MEASURES,
    SURPRISE_MAX_LENGTH,
    SURPRISE_SIGNIFICANCE,
    Condensation,
)
from raremine_sql.result_kinds import BASIS, EMERGING, RULES
from raremine_sql.tasks import model_tasks, sequence_tasks
from raremine_sql.tasks.options import (
    KEEP_HELP,
    CondensationKeywords,
    Excluding,
    IncludeZero,
    ItemsetKeywords,
    MaxChance,
    MaximumKeywords,
    MaxLength,
    MaxNegated,
    MinimumKeywords,
    NegationKeywords,
    Option,
    PatternKeywords,
    RuleKeywords,
    SignificanceKeywords,
    StorageKeywords,
    SurpriseMeasureKeywords,
    Target,
)
from raremine_sql.tasks.task import Arguments, Task
lazy from raremine_sql.errors import InputError
lazy from raremine_sql.patterns.families import sporadic
lazy from raremine_sql.patterns.families.base import ItemsetFamily
lazy from raremine_sql.patterns.families.basis import DisjunctionFree
lazy from raremine_sql.patterns.families.correlated import Correlated
lazy from raremine_sql.patterns.families.frequent import FrequentItemsets, RareItem
lazy from raremine_sql.patterns.families.minimal_rare import MinimalRare
lazy from raremine_sql.patterns.families.multiple_supports import (
    MultipleSupports,
    validate_item_counts,
)
lazy from raremine_sql.tasks.basis import expand_basis, inherit_basis_options
lazy from raremine_sql.tasks.emerging import mine_emerging_patterns, parse_emerging_options
lazy from raremine_sql.tasks.result_rules import generate_result_rules
lazy from raremine_sql.tasks.surprises import mine_surprises
lazy from raremine_sql.thresholds import parse_minimum
lazy from raremine_sql.validation import require_one_option, validate_fraction, validate_probability


def _create_frequent_family(min_count: int, max_count: int, _: Arguments) -> ItemsetFamily:
    return FrequentItemsets(min_count=min_count, max_count=max_count)


def _list_rule_measures(_: Arguments) -> list[str]:
    return ["lift", "support", "confidence", "leverage", "conviction", *MEASURES]


def _parse_max_chance(arguments: Arguments, default: float | None = None) -> dict[str, Any]:
    minimum, max_chance = parse_minimum(arguments), arguments.get("max_chance")
    if max_chance is None:
        return {"max_chance": None if minimum else default}
    if minimum:
        raise InputError(f"max_chance= replaces the minimum. Give it or {minimum}, not both.")
    return {"max_chance": validate_probability("max_chance", max_chance)}


class SurpriseKeywords(PatternKeywords, SurpriseMeasureKeywords, total=False):
    significance: Annotated[
        float,
        Option("fraction", "The maximum adjusted p-value.", default=SURPRISE_SIGNIFICANCE),
    ]


def _parse_significance(arguments: Arguments) -> dict[str, Any]:
    significance = arguments.get("significance", SURPRISE_SIGNIFICANCE)
    return {"significance": validate_probability("significance", significance)}


FIND_SURPRISES = Task(
    name="find_surprises",
    help="""List the itemsets that occur far less often than expected.

    It needs no threshold. The most surprising itemset comes first.""",
    example="sales.csv --transaction receipt --item product --stratify country",
    keywords=SurpriseKeywords,
    requires_minimum=False,
    min_length=2,
    max_length=SURPRISE_MAX_LENGTH,
    parse_options=_parse_significance,
    list_ranking_columns=lambda _: ["surprise", "adjusted_p_value", "support"],
    execute=lambda context: mine_surprises(context),
    is_portable=True,
)


class FrequentKeywords(MinimumKeywords, ItemsetKeywords, NegationKeywords): ...


FREQUENT = Task(
    name="frequent",
    help="List the itemsets that reach a minimum.",
    example="baskets.csv --min-support 1% --keep closed",
    keywords=FrequentKeywords,
    minimum_substitutes=("top_k",),
    create_family=_create_frequent_family,
    supports_incremental_refresh=True,
    is_portable=True,
)


class MinimalRareKeywords(FrequentKeywords, total=False):
    include_zero: IncludeZero


MINIMAL_RARE = Task(
    name="minimal_rare",
    help="""List the smallest itemsets that fall below a minimum.

    Each is rare although all its proper subsets are frequent. Every rare itemset contains one.""",
    example="baskets.csv --min-support 0.1%",
    keywords=MinimalRareKeywords,
    parse_options=lambda arguments: {"include_zero": bool(arguments.get("include_zero"))},
    list_ranking_columns=lambda _: ["surprise", "support"],
    create_family=lambda min_count, _, options: MinimalRare(
        min_count=min_count, include_zero=options["include_zero"]
    ),
    supports_incremental_refresh=True,
    is_portable=True,
)


class RareKeywords(MaximumKeywords, FrequentKeywords): ...


RARE = Task(
    name="rare",
    help="""List all itemsets below a maximum.

    They reach the minimum, which is 1 by default.""",
    example="baskets.csv --min-count 5 --max-count 10",
    keywords=RareKeywords,
    requires_minimum=False,
    requires_maximum=True,
    create_family=_create_frequent_family,
    supports_incremental_refresh=True,
    is_portable=True,
)


class PerfectlyRareKeywords(RareKeywords, total=False):
    max_chance: MaxChance


PERFECTLY_RARE = Task(
    name="perfectly_rare",
    help="""List the itemsets that consist of rare items.

    The itemset reaches the minimum, and each of its items is below the maximum.""",
    example="sales.csv --transaction receipt --item product --min-count 5 --max-count 50",
    keywords=PerfectlyRareKeywords,
    minimum_substitutes=("top_k", "max_chance"),
    requires_maximum=True,
    parse_options=_parse_max_chance,
    create_family=lambda min_count, max_count, options: sporadic.create_perfectly_rare_family(
        min_count, max_count, options.get("max_chance")
    ),
    supports_incremental_refresh=True,
    is_portable=True,
)


class RareItemKeywords(MinimumKeywords, MaximumKeywords, ItemsetKeywords): ...


RARE_ITEM = Task(
    name="rare_item",
    help="""List the itemsets that contain a rare item.

    The itemset reaches the minimum, and at least one of its items is below the maximum.""",
    example="baskets.csv --min-count 5 --max-support 1%",
    keywords=RareItemKeywords,
    minimum_substitutes=("top_k",),
    requires_maximum=True,
    create_family=lambda min_count, max_count, _: RareItem(
        min_count=min_count, rare_item_max_count=max_count
    ),
)


class MultipleSupportsKeywords(MinimumKeywords, ItemsetKeywords, total=False):
    beta: Annotated[float | None, Option("fraction", "An item's minimum, relative to its count.")]
    item_counts: Annotated[
        Mapping[Any, float] | None, Option("item_counts", "Instead of --beta, an item's minimum.")
    ]


def _parse_item_minimums(arguments: Arguments) -> dict[str, Any]:
    name, value = require_one_option(arguments, "beta", "item_counts")
    return {name: validate_fraction(name, value) if name == "beta" else validate_item_counts(value)}


MULTIPLE_SUPPORTS = Task(
    name="multiple_supports",
    help="""List itemsets under a minimum for each item.

    An itemset must reach the lowest minimum among its items.""",
    example="baskets.csv --min-count 5 --beta 25%",
    keywords=MultipleSupportsKeywords,
    parse_options=_parse_item_minimums,
    create_family=lambda min_count, _, options: MultipleSupports(
        min_count=min_count,
        beta=options.get("beta"),
        lowest_item_min_count=min(options.get("item_counts", {}).values(), default=None),
    ),
)


class CorrelatedKeywords(RareItemKeywords, total=False):
    min_bond: Annotated[
        float | None,
        Option("fraction", "The minimum of count / (transactions with any of the items)."),
    ]
    min_all_confidence: Annotated[
        float | None,
        Option("fraction", "Or the minimum of count / (the most frequent item's count)."),
    ]


def _parse_correlation(arguments: Arguments) -> dict[str, Any]:
    name, value = require_one_option(arguments, "min_bond", "min_all_confidence")
    return {name: validate_fraction(name, value)}


def _create_correlated_family(min_count: int, max_count: int, options: Arguments) -> ItemsetFamily:
    [(name, min_ratio)] = options.items()
    return Correlated(
        min_count=min_count,
        max_count=max_count,
        measure=name.removeprefix("min_"),
        min_ratio=min_ratio,
    )


CORRELATED = Task(
    name="correlated",
    help="""List the itemsets whose items mostly occur together.

    The minimum and the maximum are optional.""",
    example="baskets.csv --min-bond 50%",
    keywords=CorrelatedKeywords,
    requires_minimum=False,
    min_length=2,
    parse_options=_parse_correlation,
    list_ranking_columns=lambda options: [*(n.removeprefix("min_") for n in options), "support"],
    create_family=_create_correlated_family,
)


class RulesKeywords(MinimumKeywords, MaximumKeywords, RuleKeywords, NegationKeywords): ...


ASSOCIATION_RULES = Task(
    name="rules",
    help="""List the rules A -> B, or only the rare ones.

    The minimum and the maximum apply to the transactions that contain both A and B.""",
    example="baskets.csv --min-count 5 --max-count 50 --min-improvement 0 --significance 0.01",
    keywords=RulesKeywords,
    result_kind=RULES,
    minimum_substitutes=("top_k",),
    min_length=2,
    list_ranking_columns=_list_rule_measures,
    create_family=_create_frequent_family,
    supports_incremental_refresh=True,
    is_portable=True,
)


class SporadicRulesKeywords(MaximumKeywords, MinimumKeywords, RuleKeywords, total=False):
    max_chance: MaxChance
    imperfect: Annotated[
        bool, Option("flag", "Rules to one rare item from items not all rare.", default=False)
    ]


def _create_sporadic_family(min_count: int, max_count: int, options: Arguments) -> ItemsetFamily:
    if options["imperfect"]:
        create_family = sporadic.create_imperfectly_rare_family
    else:
        create_family = sporadic.create_perfectly_rare_family
    return create_family(min_count, max_count, options.get("max_chance"))


SPORADIC_RULES = Task(
    name="sporadic_rules",
    help="""List the rules among rare items.

    Each item is below the maximum. With no minimum, items must pass Fisher's test.""",
    example="baskets.csv --max-support 1%",
    keywords=SporadicRulesKeywords,
    result_kind=RULES,
    requires_minimum=False,
    requires_maximum=True,
    min_length=2,
    parse_options=lambda arguments: (
        _parse_max_chance(arguments, MAX_CHANCE) | {"imperfect": bool(arguments.get("imperfect"))}
    ),
    list_ranking_columns=_list_rule_measures,
    create_family=_create_sporadic_family,
    supports_incremental_refresh=True,
)


class MinimalRareRulesKeywords(MinimumKeywords, RuleKeywords): ...


MINIMAL_RARE_RULES = Task(
    name="minimal_rare_rules",
    help="""List the exact rule from each minimal rare itemset.

    A is the itemset, and B is all other items that its transactions have in common.""",
    example="baskets.csv --min-support 0.1%",
    keywords=MinimalRareRulesKeywords,
    result_kind=RULES,
    min_length=2,
    list_ranking_columns=_list_rule_measures,
    create_family=lambda min_count, _, __: MinimalRare(min_count=min_count),
    supports_taxonomy=False,
)

RULES_OF = Task(
    name="rules_of",
    help="""List the rules of stored itemsets.

    RESULT was stored with --into. Counts that it lacks come from its source, which must not have
    changed.""",
    example="rare_sets --db shop.duckdb --min-confidence 50%",
    keywords=RuleKeywords,
    result_kind=RULES,
    requires_minimum=False,
    min_length=2,
    inherit_options=lambda record, _: {"itemsets": {"task": record["task"], **record["options"]}},
    parse_options=lambda arguments: {"itemsets": arguments["itemsets"]},
    list_ranking_columns=_list_rule_measures,
    execute=lambda context: generate_result_rules(context),
)


class BasisKeywords(MinimumKeywords, StorageKeywords, total=False):
    """Any other constraint would remove rows that the counts need."""

    max_length: MaxLength
    excluding: Excluding


NEGATION_BASIS = Task(
    name="negation_basis",
    help="""Compute a condensed representation of the frequent patterns with negation.

    Store it with --into. count-of and expand then need no data.""",
    example="baskets.csv --min-support 10% --db shop.duckdb --into basis",
    keywords=BasisKeywords,
    result_kind=BASIS,
    supports_taxonomy=False,
    create_family=lambda min_count, _, __: DisjunctionFree(min_count=min_count),
)


class ExpandKeywords(CondensationKeywords, total=False):
    max_negated: MaxNegated


EXPAND = Task(
    name="expand",
    recorded_name="frequent",
    help="List the patterns that a stored basis represents.",
    example="basis --db shop.duckdb --max-negated 1",
    keywords=ExpandKeywords,
    inherit_options=lambda record, arguments: inherit_basis_options(record, arguments),
    parse_options=lambda arguments: {"basis": arguments["basis"]},
    execute=lambda context: expand_basis(context),
)


class EmergingKeywords(
    MinimumKeywords, SignificanceKeywords, NegationKeywords, PatternKeywords, total=False
):
    target: Target
    min_growth: Annotated[float | None, Option("number", "The minimum growth rate, or inf.")]
    keep: Annotated[
        Literal[Condensation, "minimal"] | None,
        Option("choice", f"{KEEP_HELP} minimal: with no emerging subset."),
    ]


EMERGING_PATTERNS = Task(
    name="emerging",
    help="""List the itemsets that characterize a class.

    They reach the minimum within the target, and have far higher support there than in the other
    classes.""",
    example="claims.csv --label fraud --target yes --min-count 10 --min-growth 5 --keep minimal",
    keywords=EmergingKeywords,
    result_kind=EMERGING,
    requires_label=True,
    parse_options=lambda arguments: parse_emerging_options(arguments),
    list_ranking_columns=lambda options: (
        ["growth_rate", "support"] + ["p_value"] * ("significance" in options)
    ),
    execute=lambda context: mine_emerging_patterns(context),
    supports_incremental_refresh=True,
    is_portable=True,
)


_DECLARATIONS = (globals() | vars(sequence_tasks) | vars(model_tasks)).values()
TASKS = {value.name: value for value in _DECLARATIONS if type(value) is Task}
# The tasks that start from a source, and not from another result.
SOURCE_TASKS = [task for task in TASKS.values() if not task.inherit_options]
