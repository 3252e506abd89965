"""Counts the hypotheses that a correction covers (Webb's layered critical values).

Each length gets half the error budget of the previous one, divided equally among all patterns of
that length that the options allow. Only the counts of single items are read: a set of hypotheses
that depended on joint counts would omit the tests that failed, and the bound would be invalid.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntFlag, auto
from functools import cached_property
from itertools import accumulate
from operator import add, le
from typing import NamedTuple, Self

from raremine_sql.backends import render
from raremine_sql.patterns import Constraints, ItemsetFamily, ResolvedItems
from raremine_sql.patterns.rules.options import RuleOptions
from raremine_sql.search import TransactionDatabase

# This many lengths beyond the minimum, the remaining error budget is below double precision.
_LENGTH_SPAN = 100

# For each length, a count of patterns by the lengths of both sides and the negated item count.
# A dimension that no option limits is always 0.
type _Polynomial = list[Counter[tuple[int, ...]]]


class _Flag(IntFlag):
    """The constraints that apply to an item or its negation."""

    ELIGIBLE = auto()
    CONTAINED = auto()
    ANY_OF = auto()
    ANTECEDENT = auto()
    CONSEQUENT = auto()
    FREQUENT = auto()


class _Population(NamedTuple):
    """The whole database, or the groups that have equal `item_groups`."""

    # The flags of an item, the flags of its negation, and the number of items with both.
    item_groups: Sequence[Sequence[int]]
    group_indexes: list[int]
    max_size: int


@dataclass(frozen=True)
class Hypotheses:
    """The itemsets, or with `is_rule` the rules, that the options allow."""

    # The private methods require that there is one.
    populations: list[_Population]
    # A pattern must have an item with each of these flags.
    required_flags: tuple[_Flag, ...]
    min_length: int
    max_length: int | None
    max_negated: int | None
    is_rule: bool = False
    max_antecedent: int | None = None
    max_consequent: int | None = None

    @classmethod
    def from_itemset_options(
        cls,
        database: TransactionDatabase,
        family: ItemsetFamily,
        constraints: Constraints,
        resolved_items: ResolvedItems,
    ) -> Self:
        is_weighted, min_count = database.target_weight > 1, family.min_candidate_count
        query = render(
            "patterns/rules/hypotheses/group_items",
            items_sql=resolved_items.item_counts_sql,
            flag_columns=resolved_items.flags,
            is_weighted=is_weighted,
            is_grouped=bool(database.grouped_items),
            min_count=min_count // database.target_weight if is_weighted else min_count,
            max_count=family.max_item_count,
            consequent_max_count=family.consequent_max_count,
            flag_bits={flag.name: flag.value for flag in _Flag},
        )
        if database.grouped_items:
            query = render("patterns/rules/hypotheses/merge_equal_groups", flag_counts_sql=query)
            populations = [_Population(*row) for row in database.backend.execute(query)]
        else:
            populations = [_Population(database.backend.execute(query), [], database.n)]
        required = {_Flag.ANY_OF: constraints.any_of, _Flag.FREQUENT: family.consequent_flag}
        return cls(
            populations=populations,
            required_flags=tuple(flag for flag, is_required in required.items() if is_required),
            min_length=max(constraints.min_length or 1, resolved_items.contained_count),
            max_length=constraints.max_length,
            max_negated=database.max_negated,
        )

    @classmethod
    def from_rule_options(
        cls,
        database: TransactionDatabase,
        family: ItemsetFamily,
        constraints: Constraints,
        resolved_items: ResolvedItems,
        options: RuleOptions,
    ) -> Self:
        hypotheses = cls.from_itemset_options(database, family, constraints, resolved_items)
        max_consequent = 1 if family.consequent_flag else options.max_consequent
        return replace(
            hypotheses,
            is_rule=True,
            max_antecedent=options.max_antecedent,
            max_consequent=max_consequent,
        )

    def list_log_weights(
        self, max_length: int, *, is_normalized: bool
    ) -> list[tuple[list[int], int, float]]:
        """Return group indexes, a length k up to `max_length`, and ln H(k) in those groups."""
        return [
            (population.group_indexes, length, log_weight)
            for population, part in self._parts
            for length, log_weight in part._compute_log_weights(
                max_length, is_normalized=is_normalized
            ).items()
        ]

    def find_min_counts(self, n: int, significance: float, *, is_stepwise: bool) -> tuple[int, ...]:
        """Return, for each length from 1, a count below which no pattern of at least that length is
        significant in any group. The last count applies to all further lengths.
        """
        counts_by_population = []
        for population, part in self._parts:
            # Holm's critical value stays below this until half of the total weight is rejected.
            level = significance * (2 / part._total_fraction if is_stepwise else 1)
            counts = part._compute_min_counts(population.max_size, level)
            counts_by_population.append([c if c <= population.max_size else n + 1 for c in counts])
        return tuple(map(min, zip(*counts_by_population, strict=True))) or (n + 1,)

    @cached_property
    def _parts(self) -> list[tuple[_Population, Self]]:
        return [(p, replace(self, populations=[p])) for p in self.populations]

    def _compute_log_weights(self, max_length: int, *, is_normalized: bool) -> dict[int, float]:
        """Return ln H(k) for each allowed length k up to `max_length`. H(k) can overflow a double.

        The fractions 1 / H of all hypotheses sum to at most 1, and to 1 if `is_normalized`.
        """
        weights = self._weights
        if max_length > self.min_length + _LENGTH_SPAN:
            weights = self._compute_weights(max_length)
        scale = self._log_total_fraction if is_normalized and weights else 0
        return {k: math.log(weight) + scale for k, weight in weights.items() if k <= max_length}

    def _compute_min_counts(self, n: int, max_adjusted_p_value: float) -> tuple[int, ...]:
        """Return, for each length from 1, the count below which no pattern of at least that length
        has p * H within `max_adjusted_p_value`. The last count applies to all further lengths.

        A count of c has its lowest p-value, 1 / C(n, c), when both sides have the count c too.
        """
        max_length = self.min_length + _LENGTH_SPAN
        by_length = self._compute_log_weights(max_length, is_normalized=False)
        log_weights = [by_length.get(length, math.inf) for length in range(1, max_length + 1)]
        # No longer pattern has a weight below 2^max_length.
        suffix_minima = [*accumulate(reversed(log_weights), min, initial=max_length * math.log(2))][
            ::-1
        ]
        # The margin covers the rounding of p-values.
        log_level = math.log(max_adjusted_p_value) + 1e-9

        def find_min_count(log_weight: float) -> int:
            for count in range(1, n // 2 + 2):
                if math.log(math.comb(n, count) or 1) >= log_weight - log_level:
                    return count
            return n + 1

        return tuple(map(find_min_count, suffix_minima))

    @property
    def _total_fraction(self) -> float:
        """The sum of 1 / H over all hypotheses."""
        return math.exp(self._log_total_fraction) if self._weights else 1

    @property
    def _log_total_fraction(self) -> float:
        min_length = min(self._weights)
        relative_total = sum(0.5 ** (length - min_length) for length in self._weights)
        return math.log(relative_total) - (min_length - self.is_rule) * math.log(2)

    @cached_property
    def _limits(self) -> tuple[int, ...]:
        """The maximum of each dimension of a polynomial."""
        return self.max_antecedent or 0, self.max_consequent or 0, self.max_negated or 0

    @cached_property
    def _weights(self) -> dict[int, int]:
        return self._compute_weights(self.min_length + _LENGTH_SPAN)

    def _compute_weights(self, max_length: int) -> dict[int, int]:
        """Return H(k) for each length k up to `max_length` that has a hypothesis."""
        max_length = min(max_length, self.max_length or max_length)
        # Inclusion-exclusion, over the required flags and over the two empty sides of a rule.
        omissions = [(_Flag(0), 1)]
        for flag in self.required_flags:
            omissions += [(omitted | flag, -sign) for omitted, sign in omissions]
        sides = [((False, True), 1), ((False,), -1), ((True,), -1)]
        totals = [0] * (max_length + 1)
        for omitted, sign in omissions:
            for in_consequent, side_sign in sides if self.is_rule else [((False,), 1)]:
                polynomial = self._build_polynomial(omitted, in_consequent, max_length)
                for length, terms in enumerate(polynomial):
                    totals[length] += sign * side_sign * terms.total()
        return {
            length: total << (length - self.is_rule)
            for length, total in enumerate(totals)
            if total and length >= self.min_length
        }

    def _build_polynomial(
        self, omitted: _Flag, in_consequent: tuple[bool, ...], max_length: int
    ) -> _Polynomial:
        """Return the generating function of the patterns with no `omitted` flag, whose items are
        on the sides `in_consequent`. A pattern has an item, its negation, or neither.
        """
        one: _Polynomial = [Counter({(0, 0, 0): 1})]
        product = one
        for item_flags, negation_flags, item_count in self.populations[0].item_groups:
            contained = (item_flags | negation_flags) & _Flag.CONTAINED
            if item_flags & negation_flags & _Flag.CONTAINED:
                return []
            choices = Counter(
                tuple(map(min, (not side, side, negated), self._limits, strict=True))
                for negated, flags in ((False, item_flags), (True, negation_flags))
                if flags & (_Flag.ELIGIBLE | _Flag.CONTAINED | omitted)
                == _Flag.ELIGIBLE | contained
                for side in in_consequent
                if flags & (_Flag.CONSEQUENT if side else _Flag.ANTECEDENT)
            )
            # By the binomial theorem, (1 + choices) ^ item_count. Contained items are not optional.
            factor: _Polynomial = []
            power = one[0]
            for size in range(min(item_count, max_length) + 1):
                coefficient = int(size == item_count) if contained else math.comb(item_count, size)
                factor.append(Counter({key: coefficient * count for key, count in power.items()}))
                power = self._multiply_polynomials([power], [choices], 0)[0]
                if not power:
                    break
            product = self._multiply_polynomials(product, factor, max_length)
        return product

    def _multiply_polynomials(
        self, left: _Polynomial, right: _Polynomial, max_length: int
    ) -> _Polynomial:
        """Return the product without the terms that exceed a limit."""
        size = min(len(left) + len(right) - 1, max_length + 1)
        product: _Polynomial = [Counter() for _ in range(size)]
        for left_length, left_terms in enumerate(left):
            for terms, right_terms in zip(product[left_length:], right, strict=False):
                for left_key, left_count in left_terms.items():
                    for right_key, right_count in right_terms.items():
                        key = tuple(map(add, left_key, right_key, strict=True))
                        if all(map(le, key, self._limits, strict=True)):
                            terms[key] += left_count * right_count
        return product
