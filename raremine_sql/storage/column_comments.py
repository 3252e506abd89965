"""The description of each result column, for column comments and the report."""

from raremine_sql.result_kinds import (
    BASIS,
    EMERGING,
    ITEMSETS,
    MODEL,
    OUTLIERS,
    SEQUENCE_RULES,
    SEQUENCES,
)
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.group_columns import get_group_columns

_COMMENTS = {
    "id": "The row's identifier within this result, and the join key of its views",
    "items": "The items that a transaction must contain",
    "negated": "The items that a transaction must not contain",
    "length": "The number of items, including negated items",
    "support_count": "The number of transactions that contain the pattern",
    "support": "The relative support: support_count divided by the number of transactions",
    "bond": "support_count divided by the number of transactions that contain any of the items",
    "all_confidence": "support_count divided by the support count of the most frequent item",
    "expected_count": "The least count expected if one item were independent of the others",
    "surprise": "log2((expected_count + 1) / (support_count + 1)). Positive if rarer than expected",
    "antecedent": "A: the items in the rule's condition",
    "antecedent_negated": "The negated items of A",
    "consequent": "B: the items that the rule predicts",
    "consequent_negated": "The negated items of B",
    "antecedent_count": "The number of transactions that contain A",
    "consequent_count": "The number of transactions that contain B",
    "confidence": "The fraction of the transactions that contain A that also contain B",
    "lift": "The support divided by the support expected if A and B were independent",
    "leverage": "The support minus the support expected if A and B were independent",
    "conviction": "The rule's expected error rate under independence, divided by its actual one",
    "p_value": "The p-value of the one-sided Fisher test or, with strata, Cochran-Mantel-Haenszel",
    "adjusted_p_value": "The p-value, corrected for the number of patterns tested",
    "improvement": "The confidence minus the highest confidence of a rule with a subset of A",
    "confidence_lower_bound": "The lower bound of the 95% interval of the confidence",
    "kulczynski": "The mean of the confidences of A to B and B to A",
    "imbalance": "The difference of the counts of A and B, divided by the count of A or B",
    "cosine": "The geometric mean of the confidences of A to B and B to A",
    "jaccard": "The fraction of the transactions that contain A or B that contain both",
    "odds_ratio": "The odds of B with A, divided by its odds without A",
    "relative_risk": "The probability of B with A, divided by its probability without A",
    "odds_ratio_lower_bound": "The lower bound of the 95% Wald interval of the odds ratio",
    "odds_ratio_upper_bound": "The upper bound of the 95% Wald interval of the odds ratio",
    "relative_risk_lower_bound": "The lower bound of the 95% Wald interval of the relative risk",
    "relative_risk_upper_bound": "The upper bound of the 95% Wald interval of the relative risk",
    "phi": "The correlation coefficient of A and B",
    "chi_squared": "The chi-squared statistic of the test that A and B are independent",
    "zhang": "Zhang's metric: from -1 if A and B never co-occur, to 1 if B occurs only with A",
    "certainty": "The certainty factor: the relative decrease in the probability of not B, given A",
    "added_value": "The confidence minus the relative support of B",
    "other_count": "The number of transactions of the other classes that contain the pattern",
    "other_support": "The relative support in the other classes",
    "growth_rate": "support divided by other_support. Infinite if other_support is 0",
    "class": "The class that the weight applies to",
    "weight": "The pattern's contribution to the margin of a row that contains it",
    "kind": "main, zero or infrequent",
    "row": "The transaction's row number in the source, from 1",
    "score": "The sum of the weights of the transaction's patterns",
    "pattern_count": "The number of rare patterns that the transaction contains",
    "patterns": "Those patterns, in descending order of their contribution to the score",
    "pattern": "The pattern's index among the transaction's patterns, from 1",
    "side": "Whether the item is in the antecedent or the consequent",
    "position": "The item's position in the sequential pattern, from 1",
    "item": "One item of the pattern",
    "refresh": "The number of the refresh that made the change, from 1",
    "changed_at": "The time of that refresh, in UTC",
    "change": "Whether the pattern was added to the result or removed from it",
    "count_before": "The pattern's support count before the refresh, or NULL if unknown",
    "count_after": "The pattern's support count after the refresh, or NULL if unknown",
    "is_negated": "Whether a transaction must not contain the item",
}
_TARGET_CLASS_COMMENTS = {
    "support_count": "The number of transactions of the target class that contain the pattern",
    "support": "The relative support in the target class",
}
_OVERRIDES_BY_KIND = {
    ITEMSETS.name: {"p_value": "The greatest lower-tail p-value of one item against the others"},
    EMERGING.name: _TARGET_CLASS_COMMENTS,
    MODEL.name: _TARGET_CLASS_COMMENTS,
    SEQUENCES.name: {"items": "The items that a sequence must contain, in this order"},
    SEQUENCE_RULES.name: {
        "antecedent": "A: the items that a sequence must contain, in this order",
        "consequent": "B: the item that the rule predicts after A",
        "confidence": "The fraction of the sequences that contain A in which B follows it",
    },
    OUTLIERS.name: {"id": "The transaction's rank, in descending order of score"},
    BASIS.name: {
        "negated": "For a zero row, the items that are negated in its zero cell",
        "support_count": "For a main row, the number of transactions that contain the items",
    },
}
# All columns of these auxiliary tables get the same comment.
_COMMENTS_BY_SUFFIX = {
    "conditions": "Part of the condition that an item of the model tests on a column",
    "values": "An item of the training data, with its support count and its condition on a column",
    "weights": "A pattern of the outlier model, with its weight and its training support count",
    "curve": "Measured on the training rows, when scores at or above the threshold are flagged",
    "refresh_counts": "Refresh state: the cached support counts of items and candidates",
    "refresh_seen": "Refresh state: the transactions that were mined",
}


def get_column_comment(column: str, kind_name: str, suffix: str = "") -> str:
    """An unknown column is a transaction key of outliers, or else the user's, with no comment."""
    if suffix in _COMMENTS_BY_SUFFIX:
        return _COMMENTS_BY_SUFFIX[suffix]
    default = "Identifies or labels the transaction" if kind_name == OUTLIERS.name else ""
    return (_COMMENTS | _OVERRIDES_BY_KIND.get(kind_name, {})).get(column, default)


def get_result_column_comment(column: str, record: RunRecord, suffix: str = "") -> str:
    """As `get_column_comment`, with the columns that `group_by` adds."""
    group_columns = get_group_columns(record)
    if column in group_columns:
        return "Identifies the group in which the pattern was mined"
    if column == "n" and group_columns:
        return "The number of transactions in the pattern's group"
    return get_column_comment(column, record["kind"], suffix)
