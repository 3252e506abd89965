"""Generates rules level by level, by the length of their consequent (after Agrawal and Srikant)."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from raremine_sql.backends import TempTable, compute_row_offsets, render
from raremine_sql.patterns.mined_itemsets import MinedItemsets, render_itemsets
from raremine_sql.patterns.rules.filtering import CandidateRules
from raremine_sql.patterns.rules.improvement import find_best_subrules
from raremine_sql.patterns.rules.limit import RuleLimit
from raremine_sql.patterns.rules.options import RuleOptions
from raremine_sql.run_record import RunLog
from raremine_sql.search import ItemsetLevels

# Advice for an empty result is not worth more patterns than this.
_MAX_RELAXED_PATTERNS = 3_000_000


def generate_rules(mined: MinedItemsets, options: RuleOptions) -> CandidateRules:
    """Return the confident rules of the output itemsets. Their sides are ids in a lattice."""
    database, backend = mined.database, mined.database.backend
    consequent_flag, max_consequent = _get_consequent_constraints(mined, options)
    all_edges = "improvement" in options.columns
    if is_flagged := not mined.is_downward_closed or mined.needs_filter:
        lattice = mined.build_lattice(
            all_subsets=all_edges or max_consequent > 1, removable_flag=consequent_flag
        )
    else:
        lattice = mined.retained
    limit = RuleLimit(backend, database.max_patterns, lattice.row_count)
    if not (consequent_flag or options.antecedent or options.max_antecedent):
        limit.check_lower_bound(lattice, max_consequent, options.min_confidence, is_flagged)
    query = render(
        "patterns/rules/generation/list_lattice_edges",
        levels=lattice.levels_with_offsets,
        n=database.n,
        encoding=lattice.items,
        all_edges=all_edges,
        items=lattice.items.table,
        consequent_flag=consequent_flag,
        max_consequent=max_consequent,
        min_confidence=options.min_confidence,
    )
    edges = limit.materialize_table("lattice_edges", query)
    initial_rules_sql = render(
        "patterns/rules/generation/initialize_rules",
        levels=lattice.levels_with_offsets,
        is_flagged=is_flagged,
    )
    rules = backend.materialize_query("initial_rules", initial_rules_sql)
    forced_items = None
    if options.antecedent:
        query = render(
            "patterns/rules/generation/list_forced_items",
            levels=lattice.levels_with_offsets,
            lookup=lattice.items.lookup,
        )
        forced_items = backend.materialize_query("forced_items", query)
    levels: list[TempTable] = []
    while len(levels) < max_consequent and (rules.row_count or not levels):
        parent_count = rules.row_count
        query = render(
            "patterns/rules/generation/extend_consequents",
            rules=rules,
            edges=edges,
            forced_items=forced_items,
            items=lattice.items.table,
            consequent_flag=consequent_flag,
            min_confidence=options.min_confidence,
        )
        levels.append(rules := limit.materialize_level(query))
        database.run_log.log_level("rules", len(levels), counted=parent_count, rows=rules.row_count)
    get_empty_result_hint: Callable[[], str] = partial(
        _get_empty_result_hint, mined, lattice, initial_rules_sql, consequent_flag
    )
    if forced_items or options.max_antecedent:
        query = render(
            "patterns/rules/generation/queries:filter_antecedents",
            levels=levels,
            forced_items=forced_items,
            max_antecedent=options.max_antecedent,
        )
        if levels[0].row_count:
            get_empty_result_hint = _get_antecedent_hint
        levels = [backend.materialize_query("rules", query)]
    return CandidateRules(
        rules_sql=render(
            "patterns/rules/generation/queries:union_levels", levels=compute_row_offsets(levels)
        ),
        rule_count=sum(level.row_count for level in levels),
        sides_sql=render_itemsets(lattice, database.n),
        side_count=lattice.row_count,
        find_best_subrules=partial(find_best_subrules, limit, lattice, edges),
        get_empty_result_hint=get_empty_result_hint,
        generate_relaxed=partial(_generate_relaxed, mined, options),
    )


def _get_antecedent_hint() -> str:
    return "No confident rule satisfies antecedent= and max_antecedent=. Lower min_confidence."


def _generate_relaxed(mined: MinedItemsets, options: RuleOptions) -> CandidateRules:
    database = mined.database.limit_patterns(_MAX_RELAXED_PATTERNS)
    mined = replace(mined, database=replace(database, run_log=RunLog(is_quiet=True)))
    return generate_rules(mined, replace(options, min_confidence=0, max_consequent=1))


def _get_consequent_constraints(
    mined: MinedItemsets, options: RuleOptions
) -> tuple[str | None, int]:
    """Return the flag of the items that a consequent may have, and its maximum length."""
    if mined.family.consequent_flag:
        return mined.family.consequent_flag, 1
    limits = [
        mined.search_result.max_length - 1,
        options.max_consequent,
        mined.resolved_items.consequent_count,
    ]
    return "is_consequent" if options.consequent else None, min(filter(None, limits), default=1)


def _get_empty_result_hint(
    mined: MinedItemsets,
    lattice: ItemsetLevels,
    initial_rules_sql: str,
    consequent_flag: str | None,
) -> str:
    """Suggest a threshold when no rule is confident."""
    backend, family = mined.database.backend, mined.family
    edges_sql = render(
        "patterns/rules/generation/list_lattice_edges",
        levels=lattice.levels_with_offsets,
        n=mined.database.n,
        encoding=lattice.items,
        all_edges=True,
    )
    confidence = backend.fetch_value(
        "patterns/rules/generation/get_max_confidence",
        edges_sql=edges_sql,
        initial_rules_sql=initial_rules_sql,
        items=lattice.items.table,
        consequent_flag=consequent_flag,
    )
    if confidence is not None:
        return f"No rule is confident enough: try min_confidence={confidence!r} or less."
    if family.has_maximum and not mined.resolved_items.flags:
        count = backend.fetch_value(
            "patterns/rules/generation/queries:get_min_count", levels=mined.retained.levels[1:]
        )
        if count is not None and count >= family.max_count:
            return f"The rarest rule has count {count}: try max_count={count + 1} or more."
    return mined.get_constraint_hint() or family.get_no_pairs_hint()
