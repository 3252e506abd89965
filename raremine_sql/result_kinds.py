"""The kinds of result table, each with what depends on its columns."""

from dataclasses import dataclass, replace

lazy from raremine_sql.run_record import RunRecord

# The columns that contain a pattern's items, in any kind.
ITEM_COLUMNS = (
    *("items", "negated"),
    *("antecedent", "antecedent_negated", "consequent", "consequent_negated"),
)
# The columns of an outlier result, besides the transaction's keys.
OUTLIER_COLUMNS = ("id", "score", "pattern_count", "patterns")


@dataclass(frozen=True, kw_only=True)
class ResultKind:
    name: str
    # What one row is. `{family}` stands for the name of the task.
    noun: str
    # The columns with a pattern's items, each followed by that with its negated items.
    item_columns: tuple[str, ...] = ("items", "negated")
    # The columns by which exports sort, in descending order, unless `top_k` ranks the rows.
    sort_columns: tuple[str, ...] = ()
    # The columns that previews omit, besides those that they omit for every kind.
    hidden_columns: tuple[str, ...] = ()
    # The name suffixes of further tables that are stored with the result.
    auxiliary_tables: tuple[str, ...] = ()
    # Those of them that list values of the source beyond the result, and are not published.
    private_tables: tuple[str, ...] = ()
    # Whether the items of a pattern are in their order, and may repeat.
    is_sequential: bool = False
    has_ranked_ids: bool = False
    has_count_macro: bool = False
    # Whether a source with no transactions gives an empty result at a refresh, and not an error.
    can_be_empty: bool = True
    # The public methods that apply, and a hint for the error of any other.
    operations: frozenset[str] = frozenset()
    operation_hint: str

    @property
    def has_rules(self) -> bool:
        return "antecedent" in self.item_columns


ITEMSETS = ResultKind(
    name="itemsets",
    noun="{family} itemset",
    operations=frozenset({"matches", "rules", "spmf_export"}),
    operation_hint="Only rules can be applied. Call rules() on this result first.",
)
RULES = ResultKind(
    name="rules",
    noun="rule",
    item_columns=ITEM_COLUMNS[2:],
    sort_columns=("confidence", "lift"),
    operations=frozenset({"matches", "apply", "spmf_export"}),
    operation_hint="Only itemsets can be split into rules.",
)
SEQUENCES = ResultKind(
    name="sequences",
    noun="{family} sequence",
    is_sequential=True,
    operations=frozenset({"matches", "spmf_export"}),
    operation_hint="find_sequence_rules() mines the rules of sequences.",
)
SEQUENCE_RULES = replace(
    RULES,
    name="sequence_rules",
    noun="sequence rule",
    is_sequential=True,
)
EMERGING = ResultKind(
    name="emerging",
    noun="emerging pattern",
    sort_columns=("growth_rate",),
    hidden_columns=("other_support",),
    operations=frozenset({"matches"}),
    operation_hint="For rules that predict a class, mine rules with consequent= and no label=.",
)
BASIS = ResultKind(
    name="basis",
    noun="basis row",
    has_count_macro=True,
    can_be_empty=False,
    operation_hint="Expand the basis first, and use that result.",
)
MODEL = ResultKind(
    name="model",
    noun="weighted pattern",
    hidden_columns=("support", "other_support"),
    auxiliary_tables=("conditions", "curve", "values"),
    private_tables=("values",),
    has_ranked_ids=True,
    can_be_empty=False,
    operations=frozenset({"predict", "predict_proba"}),
    operation_hint="Its explain() lists the patterns in each row.",
)
OUTLIERS = ResultKind(
    name="outliers",
    noun="outlier score",
    auxiliary_tables=("weights", "values"),
    private_tables=("weights", "values"),
    has_ranked_ids=True,
    operation_hint="Its scores() ranks new transactions, and its explain() lists their patterns.",
)
_KINDS = {value.name: value for value in globals().copy().values() if type(value) is ResultKind}


def get_result_kind(record: RunRecord) -> ResultKind:
    return _KINDS[record["kind"]]


def has_ranked_ids(record: RunRecord) -> bool:
    """Return whether `id` is a row's rank, which a refresh assigns anew."""
    return get_result_kind(record).has_ranked_ids or "top_k" in record["options"]
