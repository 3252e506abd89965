"""Frequent and minimal rare sequential patterns, and the rules that predict their last item."""

from dataclasses import dataclass, replace
from typing import Self

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.item_resolution import ResolvedItems
from raremine_sql.patterns.rules import RuleOptions
from raremine_sql.search import ItemEncoding, TransactionDatabase, encode_items
from raremine_sql.search.sequences.search import SequencePlan, search_sequences
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.thresholds import NO_MAXIMUM


@dataclass(frozen=True, kw_only=True)
class SequenceFamily:
    """The candidates of a search at `min_count` whose counts are in a range."""

    min_count: int
    min_output_count: int
    # Exclusive.
    max_output_count: int

    @classmethod
    def from_frequent_range(cls, min_count: int, max_count: int = NO_MAXIMUM) -> Self:
        return cls(min_count=min_count, min_output_count=min_count, max_output_count=max_count)

    @classmethod
    def from_negative_border(cls, min_count: int, *, include_zero: bool) -> Self:
        """A candidate's subsets are all frequent, so it is minimal rare if it is not."""
        return cls(
            min_count=min_count, min_output_count=int(not include_zero), max_output_count=min_count
        )


def mine_sequences(
    database: TransactionDatabase,
    family: SequenceFamily,
    constraints: Constraints,
    resolved_items: ResolvedItems,
    rules: RuleOptions | None = None,
) -> ResultDefinition:
    """Return the patterns of `family` that satisfy `constraints`, or else their `rules`."""
    flags = resolved_items.flags
    items = encode_items(
        database, resolved_items.item_counts_sql, attributes=[*flags, "support_count"]
    )
    min_length = max(constraints.min_length or 1, 2 if rules else 1, resolved_items.contained_count)
    plan = SequencePlan(
        min_count=family.min_count,
        min_candidate_count=min(family.min_count, family.min_output_count),
        max_length=constraints.max_length,
        exclusion_flag="is_excluded" if constraints.excluding else None,
        min_length=min_length,
    )
    patterns = _MinedSequences(database, items, search_sequences(database, items, plan), family)
    required_counts = {"is_contained": resolved_items.contained_count, "is_any_of": 1}
    query = patterns.render_patterns(
        plan, {flag: count for flag, count in required_counts.items() if flag in flags}
    )

    def get_empty_result_hint() -> str:
        count_rows = database.backend.count_rows
        if rules and count_rows(query):
            return "No rule reaches min_confidence= and the other rule options. Lower them."
        if count_rows(patterns.render_patterns(replace(plan, min_length=1 + bool(rules)), {})):
            return "No pattern satisfies the item and length constraints. Relax them."
        is_rare = family.min_output_count < family.min_count
        return f"Try a {'higher' if is_rare else 'lower'} minimum."

    template = "patterns/sequences/decode_rules" if rules else "patterns/sequences/decode_patterns"
    result_sql = render(
        template, patterns_sql=query, lookup=items.lookup, rules=rules, n=database.n
    )
    return ResultDefinition(result_sql, get_empty_result_hint)


@dataclass(frozen=True)
class _MinedSequences:
    database: TransactionDatabase
    items: ItemEncoding
    # The retained candidates of each length from 2.
    levels: list[TempTable]
    family: SequenceFamily

    def render_patterns(self, plan: SequencePlan, required_counts: dict[str, int]) -> str:
        """`required_counts` maps a flag to the number of distinct items that must have it."""
        return render(
            "patterns/sequences/select_patterns",
            items=self.items,
            levels=self.levels,
            family=self.family,
            plan=plan,
            required_counts=required_counts,
        )
