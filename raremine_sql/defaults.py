"""Default values and choices that the library and the command share."""

from typing import Literal

Layout = Literal["long", "baskets", "wide", "onehot", "sequences"]
Case = Literal["keep", "fold"]
Condensation = Literal["closed", "maximal", "generators"]
Correction = Literal["holm", "bonferroni", "bh"]
ClassifierMethod = Literal["sparse", "caep", "eprc"]

MAX_PATTERNS = 20_000_000
MIN_CONFIDENCE = 0.8
MAX_CHANCE = 0.001
# The `significance` of rules with `top_k` and no minimum.
TOP_K_SIGNIFICANCE = 0.05
# The `significance` and `max_length` of find_surprises.
SURPRISE_SIGNIFICANCE, SURPRISE_MAX_LENGTH = 0.05, 3

# The columns that `measures=` can add to itemsets.
SURPRISE_MEASURES = ("expected_count", "surprise", "p_value")
# The columns that `measures=` can add to rules.
MEASURES = (
    "p_value",
    "adjusted_p_value",
    "improvement",
    "confidence_lower_bound",
    "kulczynski",
    "imbalance",
    "cosine",
    "jaccard",
    "odds_ratio",
    "relative_risk",
    "phi",
    "chi_squared",
    "zhang",
    "certainty",
    "added_value",
    "odds_ratio_lower_bound",
    "odds_ratio_upper_bound",
    "relative_risk_lower_bound",
    "relative_risk_upper_bound",
)
