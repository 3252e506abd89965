"""Builds the plan of a search from a family, its constraints and the `keep` option."""

from dataclasses import replace
from functools import partial
from typing import Literal

from raremine_sql.backends import render
from raremine_sql.patterns.constraints import Constraints
from raremine_sql.patterns.families.base import ItemsetFamily, render_generator_filter
from raremine_sql.search import Level, PruningOptions, SearchBounds, SearchPlan

Keep = Literal["closed", "maximal", "generators", "minimal"]


def build_search_plan(
    constraints: Constraints,
    prefix_length: int,
    family: ItemsetFamily,
    keep: Keep | None,
    with_closures: bool,
) -> SearchPlan:
    """With `with_closures`, the result is derived from the closures of the retained itemsets."""
    is_border, columns = family.is_negative_border, family.node_columns
    classify_candidates = family.classify_candidates
    if selects_generators := (keep == "generators" or with_closures) and not is_border:
        classify_candidates = partial(_select_generators, family, with_closures)
        columns = replace(columns, parent=(*columns.parent, "support_count"))
    has_supersets = needs_supersets(keep, with_closures)
    max_length = constraints.max_length and constraints.max_length + has_supersets
    # With a count condition, the shortest superset in the family can have any length.
    if keep == "maximal" and family.count_condition_sql:
        max_length = None
    requires_generators = is_border or (keep == "generators" and family.is_downward_closed)
    needs_only_maximal = keep == "maximal" and with_closures and family.is_exhaustive
    is_exhaustive = family.is_exhaustive and not selects_generators
    return SearchPlan(
        classify_candidates=classify_candidates,
        bounds=SearchBounds(
            min_candidate_count=family.min_candidate_count,
            max_length=max_length,
            prefix_length=prefix_length,
            exclusion_flag="is_excluded" if constraints.excluding and not has_supersets else None,
            terminal_flag=family.terminal_flag,
        ),
        columns=columns,
        pruning=PruningOptions(
            # A family that reads subsets prunes by them itself.
            prunes_subsets=requires_generators and not family.reads_subsets,
            # The first node with a closure can be longer than the shortest one.
            skips_duplicate_closures=with_closures
            and not is_border
            and not (has_supersets and max_length),
            skips_perfect_extensions=is_exhaustive and not max_length,
            lookahead_min_count=family.min_count if is_border or needs_only_maximal else None,
        ),
        retains=family.retains,
        is_synchronous=family.reads_subsets,
        is_exhaustive=is_exhaustive,
    )


def needs_supersets(keep: Keep | None, with_closures: bool) -> bool:
    """A superset that violates a constraint still makes an itemset non-closed or non-maximal."""
    return keep == "maximal" or (keep == "closed" and not with_closures)


def _select_generators(family: ItemsetFamily, with_closures: bool, level: Level) -> str:
    """Restrict the nodes to all generators or, for their closures, to a few for each."""
    exempt_length = max(level.plan.bounds.prefix_length, 1)
    query = render_generator_filter(level, family.classify_candidates(level), exempt_length)
    if not with_closures or level.is_bitmask or level.length <= exempt_length:
        return query
    return render(
        "patterns/search_plan/prune_equivalent_siblings",
        nodes_sql=query,
        candidates_sql=level.candidates_sql,
    )
