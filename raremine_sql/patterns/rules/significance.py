"""The one-sided test of rules, corrected for all hypotheses that the options allow."""

from dataclasses import dataclass
from typing import Self

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.defaults import Correction
from raremine_sql.patterns.rules.hypotheses import Hypotheses
from raremine_sql.patterns.stratification import add_stratified_moments
from raremine_sql.search import TransactionDatabase, encode_items

_COUNT_COLUMNS = ("support_count", "antecedent_count", "consequent_count")
_GROUP_COLUMNS = ("group_index",)


@dataclass(frozen=True)
class RuleTests:
    """The p-values of rules. The rules that agree in `key_columns` share one."""

    backend: Backend
    rules_sql: str
    key_columns: tuple[str, ...]
    # One row per key and length, with its `rule_count`.
    tests: TempTable
    p_values_sql: str
    # If set, a correction applies within each group.
    group_columns: tuple[str, ...]

    @classmethod
    def from_counts(cls, backend: Backend, rules_sql: str, n: int | str) -> Self:
        """Apply Fisher's exact test. With groups, `n` is a column of the rules."""
        key_columns: tuple[str, ...] = _COUNT_COLUMNS
        group_columns: tuple[str, ...] = ()
        if isinstance(n, str):
            key_columns, group_columns = (*key_columns, n), _GROUP_COLUMNS
        tests = _group_tests(backend, rules_sql, key_columns + group_columns)
        p_values_sql = render("patterns/compute_p_values", rules=tests, n=n)
        return cls(backend, rules_sql, key_columns, tests, p_values_sql, group_columns)

    @classmethod
    def from_strata(cls, database: TransactionDatabase, rules_sql: str, sides_sql: str) -> Self:
        """Apply the Cochran-Mantel-Haenszel test."""
        backend, items = database.backend, encode_items(database, database.item_counts.query)
        rules = backend.materialize_query("rules", rules_sql)
        query = render(
            "patterns/rules/significance/encode_sides",
            rules=rules,
            sides_sql=sides_sql,
            items=items.table,
            has_negation=database.has_negation,
        )
        splits = backend.materialize_query("splits", query)
        p_values_sql = render(
            "patterns/rules/significance/test_stratified_rules",
            splits_sql=add_stratified_moments(database, items, splits),
        )
        group_columns = _GROUP_COLUMNS if database.grouped_items else ()
        tests = _group_tests(backend, rules.query, ("id", *group_columns))
        return cls(backend, rules.query, ("id",), tests, p_values_sql, group_columns)

    def add_p_values(
        self, correction: Correction | None, hypotheses: Hypotheses | None, log_column: str | None
    ) -> str:
        """Return the query of the rules with `p_value`, `adjusted_p_value` and `log_column`.

        Every other hypothesis counts as p = 1, so rules that fail another threshold are not needed.
        """
        log_weights = None
        if correction and self.tests.row_count:
            assert hypotheses
            max_length = self.backend.fetch_value(
                "patterns/rules/significance/queries:get_max_length", tests=self.tests
            )
            is_normalized = correction != "bonferroni"
            log_weights = hypotheses.list_log_weights(max_length, is_normalized=is_normalized)
        query = render(
            "patterns/rules/significance/adjust_p_values",
            tests=self.tests,
            key_columns=self.key_columns,
            group_columns=self.group_columns,
            p_values_sql=self.p_values_sql,
            correction=log_weights and correction,
            log_weights=log_weights,
        )
        return render(
            "patterns/rules/significance/join_p_values",
            rules_sql=self.rules_sql,
            key_columns=self.key_columns + self.group_columns,
            p_values=self.backend.materialize_query("p_values", query),
            log_column=log_column,
        )


def render_significance_filter(rules_sql: str, significance: float) -> str:
    return render(
        "patterns/rules/significance/queries:select_significant",
        rules_sql=rules_sql,
        significance=significance,
    )


def _group_tests(backend: Backend, rules_sql: str, key_columns: tuple[str, ...]) -> TempTable:
    query = render(
        "patterns/rules/significance/group_tests", rules_sql=rules_sql, key_columns=key_columns
    )
    return backend.materialize_query("tests", query)
