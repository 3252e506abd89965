"""A fitted model as immutable data, and the query that scores with it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from raremine_sql.backends import render
from raremine_sql.backends.identifiers import (
    parse_qualified_name,
    quote_identifier,
    quote_spark_identifier,
)
from raremine_sql.errors import InputError
from raremine_sql.search import TransactionDatabase
from raremine_sql.sources import SourceOptions, Transactions
from raremine_sql.sources.relation import Column
from raremine_sql.tasks.scoring.calibration import Calibration
from raremine_sql.tasks.scoring.conditions import Condition, Field
from raremine_sql.tasks.scoring.domains import Domain
from raremine_sql.tasks.scoring.time_zones import fetch_utc_offsets
from raremine_sql.tasks.scoring.unicode import TextMappings
from raremine_sql.validation import validate_choice

DIALECTS = ("duckdb", "postgres", "sqlite", "spark")
# From this many values, a search is faster than comparing a cell with each.
_MIN_SEARCHED_VALUE_COUNT = 8
_BOOLEAN_TOKENS = ("true", "t", "yes", "y", "false", "f", "no", "n")
# Column types whose values all dialects cast to the same text.
_PORTABLE_TYPES = re.compile(r"varchar|enum|uuid|date|u?(tiny|small|big|huge)int|u?integer")


@dataclass(frozen=True)
class Pattern:
    """Adds `weight` to the margin at `class_index` in each transaction that matches it."""

    items: tuple[Condition, ...]
    negated: tuple[Condition, ...]
    weight: float
    class_index: int = 0


@dataclass(frozen=True)
class Lookup:
    """For each code of a domain, the id and the weight of the pattern of only that item, or 0."""

    domain_index: int
    ids: list[int]
    weights: list[float]

    @property
    def known_ids(self) -> list[int]:
        return [*self.ids[:-1], 0]

    @property
    def unseen_id(self) -> int:
        return self.ids[-1]


@dataclass(frozen=True)
class PatternIndex:
    """Patterns by id, arranged so that a query tests few of them on each row."""

    lookups: list[Lookup] = field(default_factory=list)
    # Longer patterns by their rarest item, the root. The roots of a switch are mutually exclusive.
    switches: list[dict[Condition, dict[int, Pattern]]] = field(default_factory=list)
    unindexed: dict[int, Pattern] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class InputSchema:
    """How rows map to transactions, and how their text is normalized."""

    # The transaction key of the long layout.
    keys: list[Column]
    # None in the wide and one-hot layouts.
    item: Column | None
    normalize_whitespace: bool
    fold_case: bool
    # Whether no two training items differ only in case, so that a file's text may be folded.
    can_fold_case: bool
    null_tokens: list[str] | None
    identifier_columns: list[str]
    column_names: list[str]
    # The zone of a TIMESTAMPTZ in a column that had none in training. None in format 1.
    time_zone: str | None

    @classmethod
    def from_transactions(
        cls, database: TransactionDatabase, transactions: Transactions, options: SourceOptions
    ) -> Self:
        can_fold_case = database.backend.fetch_value(
            "tasks/queries:can_fold_case", items=database.item_counts
        )
        return cls(
            keys=transactions.keys,
            item=None if transactions.encodings else transactions.columns[0],
            normalize_whitespace=transactions.relation.is_file,
            fold_case=transactions.is_folded,
            can_fold_case=can_fold_case and options.case != "keep",
            null_tokens=options.missing,
            identifier_columns=[column.name for column in transactions.identifiers.values()],
            column_names=[column.name for column in transactions.relation.columns],
            time_zone=transactions.time_zone,
        )

    @property
    def has_item_lists(self) -> bool:
        """Whether a transaction can have several values in one column."""
        return bool(self.keys) or self.has_multiple_items

    @property
    def has_multiple_items(self) -> bool:
        """Whether a cell contains several items."""
        return bool(self.item and self.item.has_multiple_items)

    @property
    def null_doubles(self) -> list[float]:
        """The doubles that DuckDB casts to one of `null_tokens`."""
        tokens = filter(re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?").fullmatch, self.null_tokens or [])
        return [float(token) for token in tokens if repr(float(token)) == token]


@dataclass(frozen=True)
class Scorecard:
    """A margin is an intercept plus the weights of the matching patterns, whose ids count from 1.

    A classifier has one margin for each of `classes`. If that is empty, it has one for the target,
    which is flagged above 0. An outlier model has no `calibration`, and its margin is its score.
    """

    patterns: list[Pattern]
    intercepts: list[float]
    classes: list[str]
    schema: InputSchema
    calibration: Calibration | None = None
    domains: list[Domain] = field(default_factory=list)
    # Whether each condition of the patterns is one of a domain's, and is matched by its code.
    is_coded: bool = False
    # Set by `to_sql`, whose query must work whatever types the source's columns have.
    dialect: str | None = None

    @property
    def is_portable(self) -> bool:
        """Whether cells are parsed by macros/portable/ and not by DuckDB's functions."""
        return self.dialect not in (None, "duckdb")

    @cached_property
    def conditions(self) -> list[Condition]:
        """The conditions that the query evaluates."""
        if self.is_coded:
            return [condition for domain in self.domains for condition in domain.conditions]
        return list(dict.fromkeys(c for p in self.patterns for c in (*p.items, *p.negated)))

    @cached_property
    def codes(self) -> dict[Condition, tuple[int, int]]:
        """The domain index and the code of each condition."""
        return {
            condition: (domain_index, code)
            for domain_index, domain in enumerate(self.domains)
            for code, condition in enumerate(domain.coded_conditions, 1)
        }

    def index_patterns(self, class_index: int | None = None) -> PatternIndex:
        """Index the patterns of one margin, by default of all."""
        patterns = {
            pattern_id: pattern
            for pattern_id, pattern in enumerate(self.patterns, 1)
            if class_index in (None, pattern.class_index)
        }
        if not self.is_coded:
            return PatternIndex(unindexed=patterns)
        lookups = [
            Lookup(index, [0] * domain.unseen_code, [0.0] * domain.unseen_code)
            for index, domain in enumerate(self.domains)
        ]
        switches: dict[object, dict[Condition, dict[int, Pattern]]] = defaultdict(dict)
        unindexed = {}
        for pattern_id, pattern in patterns.items():
            if not pattern.items:
                unindexed[pattern_id] = pattern
            elif len(pattern.items) + len(pattern.negated) == 1:
                domain_index, code = self.codes[pattern.items[0]]
                lookups[domain_index].ids[code - 1] = pattern_id
                lookups[domain_index].weights[code - 1] = pattern.weight
            else:
                root = min(pattern.items, key=self._get_support_count)
                switch = switches[root if self.schema.has_item_lists else self.codes[root][0]]
                switch.setdefault(root, {})[pattern_id] = pattern
        lookups = [lookup for lookup in lookups if any(lookup.ids)]
        return PatternIndex(lookups, list(switches.values()), unindexed)

    def _get_support_count(self, condition: Condition) -> int:
        domain_index, code = self.codes[condition]
        return self.domains[domain_index].support_counts[code - 1]

    def list_text_values(self, domain: Domain) -> list[str] | None:
        """Return the texts of `domain` by code, if there are enough to search among, and a value
        satisfies a condition exactly when it equals that text.
        """
        if len(domain.conditions) < _MIN_SEARCHED_VALUE_COUNT:
            return None
        values = dict.fromkeys(
            condition.folded_value if self.schema.fold_case else condition.value or ""
            for condition in domain.conditions
            if condition.field.kind in ("text", "item")
        )
        is_exact = len(values) == len(domain.conditions) and "\0" not in "".join(values)
        return list(values) if is_exact and not self.has_boolean_values(domain.field) else None

    @staticmethod
    def sort_codes(texts: list[str]) -> list[tuple[str, int]]:
        """Return each of `texts` with its code, by code point."""
        return sorted((text, code) for code, text in enumerate(texts, 1))

    @cached_property
    def fields(self) -> list[Field]:
        return list(dict.fromkeys(condition.field for condition in self.conditions))

    @cached_property
    def parsed_fields(self) -> list[Field]:
        """The values that are computed once per row."""
        return list(dict.fromkeys(map(self._get_parsed_field, self.fields)))

    def get_field_index(self, field: Field) -> int:
        return self._field_indexes[field]

    @cached_property
    def _field_indexes(self) -> dict[Field, int]:
        indexes = {field: index for index, field in enumerate(self.parsed_fields)}
        return {field: indexes[self._get_parsed_field(field)] for field in self.fields}

    def _get_parsed_field(self, field: Field) -> Field:
        # The portable parser is long, so the calendar parts of a column share one.
        return replace(field, calendar_part=None) if self.is_portable else field

    def has_boolean_values(self, field: Field) -> bool:
        """Whether a text field has values such as yes and no, and no 0 or 1."""
        values = {value.lower() for value in self._get_values(field)}
        return values.isdisjoint("01") and not values.isdisjoint(_BOOLEAN_TOKENS)

    def build_text_mappings(self, field: Field) -> TextMappings:
        # `compare_value` in macros/conditions.sql accepts true and false for yes and no.
        booleans = ["true", "false"] * self.has_boolean_values(field)
        constants = [*self._get_values(field), *(self.schema.null_tokens or []), *booleans]
        return TextMappings.from_constants(constants)

    def _get_values(self, field: Field) -> list[str]:
        return [c.value for c in self.conditions if c.field == field and c.value]

    def fetch_utc_offsets(self, field: Field) -> list[tuple[int, int]]:
        return fetch_utc_offsets(field.time_zone or self.schema.time_zone or "UTC")

    @property
    def identifier_columns(self) -> list[str]:
        """The columns that identify or label a transaction. `to_sql` cannot rely on them."""
        return [] if self.dialect else self.schema.identifier_columns

    @property
    def probability_column(self) -> str:
        name = f"{self.column_prefix}probability"
        while name in map(str.lower, self.schema.column_names):
            name = f"model_{name}"
        return name

    @property
    def margin_columns(self) -> list[str]:
        if not self.calibration:
            return [f"{self.column_prefix}score"]
        name = f"{self.column_prefix}score_margin"
        return [f"{name}_{index + 1}" for index in range(len(self.classes))] or [name]

    @property
    def column_prefix(self) -> str:
        """The prefix that keeps the output columns distinct from the source's."""
        names, prefix = [name.lower() for name in self.schema.column_names], ""
        while any(
            name.startswith(f"{prefix}score_margin")
            or name in (f"{prefix}score", f"{prefix}flagged", f"{prefix}predicted")
            for name in names
        ):
            prefix += "model_"
        return prefix

    def render_scores(self, source_sql: str) -> str:
        return render("tasks/scoring/compute_scores", scorecard=self, source=source_sql)

    def to_sql(self, source: str, dialect: str) -> str:
        scorecard, source_sql = self.resolve_target(source, dialect)
        return scorecard.render_scores(source_sql)

    def resolve_target(self, source: str, dialect: str) -> tuple[Self, str]:
        """Return this scorecard for `dialect`, and the quoted name of `source` there."""
        dialect = {"postgresql": "postgres"}.get(str(dialect).lower(), str(dialect).lower())
        validate_choice("dialect", dialect, DIALECTS)
        if not (isinstance(source, str) and source.strip()):
            raise InputError(f"source must be the name of a table or view, got {source!r}.")
        if dialect != "duckdb":
            self._validate_portability(dialect)
        quote = quote_spark_identifier if dialect == "spark" else quote_identifier
        return replace(self, dialect=dialect), ".".join(map(quote, parse_qualified_name(source)))

    def _validate_portability(self, dialect: str) -> None:
        """Raise InputError if `dialect` cannot give DuckDB's scores."""
        item = self.schema.item
        # Only DuckDB and Spark can concatenate the lists of a transaction's rows.
        is_nested = self.is_coded and self.schema.keys and dialect == "postgres"
        if item and (item.split_at or (item.is_list and (dialect == "sqlite" or is_nested))):
            raise InputError(
                f"The cells of {item.name!r} contain several items, which the {dialect} query "
                "cannot split. Fit the model on a table with a row for each item, or score in "
                "DuckDB."
            )
        for key in self.schema.keys:
            if key.day_first is not None:
                raise InputError(
                    f"The transaction key {key.name!r} has one date in several formats, which the "
                    f"{dialect} query cannot merge. Fit the model on a table in which that column "
                    "is a DATE or TIMESTAMP, or score in DuckDB."
                )
        for condition in self.conditions:
            field = condition.field
            column_type = field.column_type or (item.kind if item else "varchar")
            if field.kind in ("text", "item") and not (
                _PORTABLE_TYPES.fullmatch(column_type)
                or (column_type == "decimal" and "." not in str(condition.value))
            ):
                raise InputError(
                    f"The model compares the {column_type.upper()} column {field.column!r} with "
                    f"{condition.value!r} as text, which {dialect} may format differently. Cast "
                    "the column to VARCHAR and fit the model again, or score in DuckDB."
                )
