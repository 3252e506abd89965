"""Finds each rule's best sub-rule, for Bayardo's improvement.

A sub-rule has the same consequent and a proper subset of the antecedent. The best one has the
highest confidence.
"""

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns.rules.limit import RuleLimit
from raremine_sql.search import ItemsetLevels

_LIMIT_HINT = "Improvement requires all sub-rules of a rule. Lower max_length or max_consequent."


def find_best_subrules(
    limit: RuleLimit, lattice: ItemsetLevels, edges: TempTable, rules: TempTable
) -> str:
    """List all sub-rules top-down, then propagate the highest confidence bottom-up.

    A sub-rule that several rules share is visited once.
    """
    subrule_levels: list[TempTable] = []
    for level, offset in reversed(lattice.levels_with_offsets[:-1] or lattice.levels_with_offsets):
        query = render(
            "patterns/rules/improvement/list_subrules",
            rules=rules,
            first_id=offset + 1,
            last_id=offset + level.row_count,
            next_level=subrule_levels[0] if subrule_levels else None,
            edges=edges,
        )
        subrule_levels.insert(0, limit.materialize_table("subrules", query, _LIMIT_HINT))
        limit.reserve_patterns(subrule_levels[0].row_count)
    best_levels: list[TempTable] = []
    for level in subrule_levels:
        query = render(
            "patterns/rules/improvement/select_best_subrules",
            rules=level,
            previous_level=best_levels[-1] if best_levels else None,
            edges=edges,
        )
        best_levels.append(limit.backend.materialize_query("best_subrules", query))
    return render("patterns/rules/improvement/queries:union_levels", levels=best_levels)
