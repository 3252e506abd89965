"""Filters candidate rules by the thresholds, and adds their measures."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from raremine_sql.backends import TempTable, render
from raremine_sql.defaults import Correction
from raremine_sql.errors import TooManyPatterns
from raremine_sql.patterns.rules.hypotheses import Hypotheses
from raremine_sql.patterns.rules.options import RuleOptions
from raremine_sql.patterns.rules.significance import RuleTests, render_significance_filter
from raremine_sql.search import TransactionDatabase
from raremine_sql.storage.result_definition import ResultDefinition


@dataclass(frozen=True, kw_only=True)
class CandidateRules:
    """The rules that satisfy `min_confidence`, before the other filters."""

    # The query of `id`, `itemset_id`, `antecedent`, `consequent`, `length` and the three counts.
    rules_sql: str
    rule_count: int
    # The query of `id` and `items`, for the ids of antecedents and consequents.
    sides_sql: str
    side_count: int
    # Renders the best sub-rule of each rule in a table. See improvement.py.
    find_best_subrules: Callable[[TempTable], str]
    get_empty_result_hint: Callable[[], str]
    # Generates the rules of any confidence that have one item as their consequent.
    generate_relaxed: Callable[[], CandidateRules] | None = None


def filter_rules(
    database: TransactionDatabase,
    candidates: CandidateRules,
    options: RuleOptions,
    hypotheses: Hypotheses | None = None,
    log_column: str | None = None,
) -> ResultDefinition:
    """Return the rules that satisfy all thresholds. A correction requires `hypotheses`. For
    `log_column`, see TopK.
    """
    backend, n = database.backend, database.n_sql
    rules_sql, rule_count = candidates.rules_sql, candidates.rule_count
    if database.grouped_items:
        rules_sql = render(
            "patterns/groups/queries:add_rule_groups",
            rules_sql=rules_sql,
            sides_sql=candidates.sides_sql,
            grouped_items=database.grouped_items,
            item_columns=["items", "negated"] if database.has_negation else ["items"],
        )
    check_confidence = partial(_check_confidence, database, candidates, options, hypotheses)
    get_empty_result_hint = candidates.get_empty_result_hint
    if options.has_filters:
        get_empty_result_hint = partial(check_confidence, get_empty_result_hint)

    def apply_filter(step: str, query: str, hint: str, best_value_sql: str) -> TempTable:
        """If this filter is the first to leave no rule, `hint` reports the best value."""
        nonlocal rules_sql, rule_count, get_empty_result_hint

        def format_hint() -> str:
            return hint.format(*backend.execute(best_value_sql)[0])

        rules = backend.materialize_query(step, query)
        if rule_count:
            get_empty_result_hint = format_hint
        rules_sql = render("patterns/rules/filtering/queries:renumber_rules", rules=rules)
        rule_count = rules.row_count
        return rules

    if options.min_lift is not None or "improvement" in options.columns:
        rules = apply_filter(
            "lift_filtered",
            render(
                "patterns/rules/filtering/queries:filter_by_lift",
                rules_sql=rules_sql,
                min_lift=options.min_lift,
                n=n,
            ),
            "The confident rules have the highest lift {!r}: try a min_lift= below it.",
            render("patterns/rules/filtering/queries:get_max_lift", rules_sql=rules_sql, n=n),
        )
    if "improvement" in options.columns:
        query = render(
            "patterns/rules/filtering/add_improvement",
            rules=rules,
            best_subrules_sql=candidates.find_best_subrules(rules),
        )
        apply_filter(
            "improvement_filtered",
            render(
                "patterns/rules/filtering/queries:filter_by_improvement",
                rules_sql=query,
                min_improvement=options.min_improvement,
            ),
            "The best improvement is {!r}: try a min_improvement= below it.",
            render("patterns/rules/filtering/queries:get_max_improvement", rules_sql=query),
        )
    if options.has_p_values:
        if database.strata:
            tests = RuleTests.from_strata(database, rules_sql, candidates.sides_sql)
        else:
            tests = RuleTests.from_counts(backend, rules_sql, n)
        rules_sql = tests.add_p_values(options.applied_correction, hypotheses, log_column)
    if options.significance is not None:
        has_tested_rules = bool(rule_count)
        apply_filter(
            "significant",
            render_significance_filter(rules_sql, options.significance),
            f"The lowest adjusted p-value is {{:.3g}}, above significance={options.significance}. "
            "consequent= or containing= leaves fewer hypotheses to correct for.",
            render("patterns/rules/filtering/queries:get_min_p_value", rules_sql=rules_sql),
        )
        if has_tested_rules:
            get_empty_result_hint = partial(check_confidence, get_empty_result_hint)
    query = render(
        "patterns/rules/filtering/decode_rules",
        rules_sql=rules_sql,
        sides_sql=candidates.sides_sql,
        filters_sides=2 * rule_count < candidates.side_count,
        has_negation=database.has_negation,
        n=n,
        measure_columns=[*options.columns, *filter(None, [log_column])],
    )
    return ResultDefinition(query, get_empty_result_hint)


def _check_confidence(
    database: TransactionDatabase,
    candidates: CandidateRules,
    options: RuleOptions,
    hypotheses: Hypotheses | None,
    get_default_hint: Callable[[], str],
) -> str:
    """Return the hint for an empty result. `min_confidence` applies first, so it can remove every
    rule that the other thresholds would pass, and leave only rules that they remove.
    """
    if not (candidates.generate_relaxed and options.min_confidence):
        return get_default_hint()
    # Unlike a stepwise correction, Bonferroni's passes a rule whichever others are tested.
    correction: Correction | None = "bonferroni" if options.applied_correction else None
    options_without_confidence = replace(options, min_confidence=0, correction=correction)
    try:
        relaxed = candidates.generate_relaxed()
        definition = filter_rules(database, relaxed, options_without_confidence, hypotheses)
    except TooManyPatterns:
        return get_default_hint()
    confidence = database.backend.fetch_value(
        "patterns/rules/filtering/queries:get_max_confidence", rules_sql=definition.query
    )
    if confidence is not None and confidence < options.min_confidence:
        return (
            f"min_confidence={options.min_confidence} removed every rule that passes the other "
            f"options: try min_confidence={confidence!r} or less."
        )
    if relaxed.rule_count and not candidates.rule_count:
        return f"{definition.get_empty_result_hint()} {get_default_hint()}"
    return get_default_hint()
