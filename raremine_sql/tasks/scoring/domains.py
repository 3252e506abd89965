"""The items that each column had in training, by which a model recognizes an unseen value."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

from raremine_sql.search import TransactionDatabase
from raremine_sql.sources import Transactions
from raremine_sql.tasks.scoring.conditions import Condition, Field, build_condition

MISSING_SUFFIX, UNSEEN_SUFFIX = " IS NULL", " IS UNSEEN"


@dataclass(frozen=True)
class Domain:
    """The training items of a column or calendar part, by descending support count.

    A value satisfies exactly one of `coded_conditions`. Its *code* is that one's index, from 1.
    """

    name: str
    conditions: tuple[Condition, ...]
    support_counts: tuple[int, ...]
    # Whether a null token such as `?` is a missing value.
    skips_null_tokens: bool

    @property
    def field(self) -> Field:
        return self.conditions[0].field

    @property
    def missing_code(self) -> int:
        return len(self.conditions) + 1

    @property
    def unseen_code(self) -> int:
        return len(self.conditions) + 2

    @cached_property
    def coded_conditions(self) -> tuple[Condition, ...]:
        """The last two stand for a missing and an unseen value, and are matched only by code."""
        suffixes = MISSING_SUFFIX, UNSEEN_SUFFIX
        return *self.conditions, *(Condition(self.name + suffix, self.field) for suffix in suffixes)

    @property
    def can_drift(self) -> bool:
        """Whether a value can be unseen. Bins cover all numbers, and a one-hot column is a flag."""
        if self.conditions[0].value is None:
            return not self.field.is_exact
        return self.field.kind != "boolean"

    @property
    def expected_unseen_fraction(self) -> float:
        """The Good-Turing estimate of the fraction of new values that are unseen without drift."""
        return self.support_counts.count(1) / sum(self.support_counts)


def fetch_domains(
    database: TransactionDatabase,
    transactions: Transactions,
    column_names: Container[str] | None = None,
) -> list[Domain]:
    """Return the domains of the columns in `column_names`, by default of all item columns."""
    encodings = {encoding.column.name: encoding for encoding in transactions.encodings}
    counts_by_domain: dict[tuple[str, bool], dict[Condition, int]] = defaultdict(dict)
    for item, support_count in database.backend.execute_template(
        "tasks/scoring/domains/queries:select_item_counts", item_counts=database.item_counts
    ):
        condition = build_condition(item, transactions)
        name, skips_null_tokens = condition.field.column, False
        if column_names is not None and name not in column_names:
            continue
        if encoding := encodings.get(name):
            # Text that is not a date takes the position of the first calendar part.
            part = condition.field.calendar_part or next(iter(encoding.parts), None)
            name = f"{encoding.name}.{part}" if part else encoding.name
            skips_null_tokens = encoding.skips_null_tokens
        counts_by_domain[name, skips_null_tokens][condition] = support_count
    domains = [
        Domain(name, tuple(counts), tuple(counts.values()), skips_null_tokens)
        for (name, skips_null_tokens), counts in sorted(counts_by_domain.items())
    ]
    return domains if encodings else list(map(_unify_fields, domains))


def _unify_fields(domain: Domain) -> Domain:
    """A list is parsed in one way. If one item is compared as text, such as NaN, all are."""
    if all(condition.field == domain.field for condition in domain.conditions):
        return domain
    field = replace(domain.field, kind="text")
    return replace(
        domain, conditions=tuple(Condition(c.item, field, c.item) for c in domain.conditions)
    )
