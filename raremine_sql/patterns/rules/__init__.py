"""Association rules, generated from mined itemsets."""

from raremine_sql.patterns.rules.filtering import CandidateRules, filter_rules
from raremine_sql.patterns.rules.generation import generate_rules
from raremine_sql.patterns.rules.hypotheses import Hypotheses
from raremine_sql.patterns.rules.minimal_rare import generate_closure_rules
from raremine_sql.patterns.rules.options import RuleOptions

__all__ = [
    "CandidateRules",
    "Hypotheses",
    "RuleOptions",
    "filter_rules",
    "generate_closure_rules",
    "generate_rules",
]
