"""The exact rules from each minimal rare itemset to the rest of its closure (Szathmary et al.)."""

from dataclasses import replace

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns import Constraints, MinimalRare, ResolvedItems, mine_itemsets
from raremine_sql.patterns.rules.filtering import CandidateRules
from raremine_sql.patterns.rules.limit import RuleLimit
from raremine_sql.patterns.rules.options import RuleOptions
from raremine_sql.search import TransactionDatabase

_NO_RULES_HINT = "The closures of the minimal rare itemsets give no rule. Try a lower minimum."


def generate_closure_rules(
    database: TransactionDatabase,
    family: MinimalRare,
    constraints: Constraints,
    resolved_items: ResolvedItems,
    options: RuleOptions,
) -> CandidateRules:
    """A consequent can add any item, so only `excluding` and `max_length` restrict the search."""
    backend = database.backend
    max_antecedent = constraints.max_length and constraints.max_length - 1
    max_antecedent = min(filter(None, (max_antecedent, options.max_antecedent)), default=None)
    search_constraints = constraints.with_max_length(max_antecedent)
    mined = mine_itemsets(database, family, search_constraints, resolved_items, for_closures=True)
    mined, closures = replace(mined, constraints=constraints), mined.closures
    assert closures
    lookup = mined.search_result.items.lookup
    query = render(
        "patterns/rules/minimal_rare/queries:select_antecedents",
        generators_sql=mined.render_generators(),
    )
    closed_itemsets = backend.materialize_query("closures", closures.decode_closures(query))
    query = render(
        "patterns/rules/minimal_rare/split_closures",
        closures=closed_itemsets,
        lookup=lookup,
        constraint_sql=mined.render_constraints(),
        has_antecedent_option=bool(options.antecedent),
        max_consequent=options.max_consequent,
        has_consequent_option=bool(options.consequent),
    )
    rules = backend.materialize_query("rules", query)
    query = render("patterns/rules/minimal_rare/queries:group_consequents", rules=rules)
    consequents = backend.materialize_query("consequents", query)
    rules_sql = render(
        "patterns/rules/minimal_rare/add_counts",
        rules=rules,
        consequents=consequents,
        counts=closures.tidsets.count_itemsets(consequents),
    )
    database.run_log.log_level("rules", 1, counted=closed_itemsets.row_count, rows=rules.row_count)

    def find_best_subrules(selected_rules: TempTable) -> str:
        # A long consequent is in no lattice, so the sub-rules are counted on tidset bitmaps.
        query = render(
            "patterns/rules/minimal_rare/list_subrules", rules=rules, selected_rules=selected_rules
        )
        limit = RuleLimit(backend, database.max_patterns, rules.row_count)
        subrules = limit.materialize_table(
            "subrules", query, "Lower max_length, or omit improvement."
        )
        return render(
            "patterns/rules/minimal_rare/select_best_subrules",
            subrules=subrules,
            counts=closures.tidsets.count_itemsets(subrules),
            selected_rules=selected_rules,
            n=database.n_sql,
        )

    def get_empty_result_hint() -> str:
        return mined.get_constraint_hint() or (
            _NO_RULES_HINT if closed_itemsets.row_count else family.get_empty_result_hint(database)
        )

    return CandidateRules(
        rules_sql=rules_sql,
        rule_count=rules.row_count,
        sides_sql=render("patterns/rules/minimal_rare/decode_sides", rules=rules, lookup=lookup),
        side_count=2 * rules.row_count,
        find_best_subrules=find_best_subrules,
        get_empty_result_hint=get_empty_result_hint,
    )
