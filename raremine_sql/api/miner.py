"""The public `Miner`, with one method for each task."""

from inspect import Parameter, Signature
from typing import Any, Unpack, cast

import duckdb

from raremine_sql.api.result import Result
from raremine_sql.backends import create_backend
from raremine_sql.errors import InputError
from raremine_sql.sources import SourceOptions
from raremine_sql.tasks import model_tasks, registry, sequence_tasks
from raremine_sql.tasks.execution import execute_task
from raremine_sql.tasks.options import Option, SourceKeywords, get_options
from raremine_sql.tasks.task import Arguments, Task
from raremine_sql.validation import suggest_names
lazy from raremine_sql.api.basis import Basis
lazy from raremine_sql.api.inspection import Inspection, inspect_source
lazy from raremine_sql.api.model import Model, OutlierModel
lazy from raremine_sql.api.profile import Profile, build_profile
lazy from raremine_sql.api.stored_results import create_result
lazy from raremine_sql.tasks.supporting_transactions import count_transactions, select_transactions


class Miner:
    """Mines one source on a DuckDB connection or a SparkSession. Each call reads it anew.

    `source` is the name of a table or view, a DuckDB relation, a pandas, Polars or Arrow frame,
    a `RemoteTable`, a list of baskets, or files: a `pathlib.Path`, which may be a glob, a list of
    paths, or an open binary file.

    - `transaction` and `item` name the columns of a table with one row for each item.
    - `item` alone names a list column, with one row for each transaction.
    - With neither, each row is a transaction over `columns`, or over all columns. Its items have
      the form `column=value`, or are the names of the true columns if all are Boolean.
    - `layout` overrides that choice.
    - `order` names the column that sorts a transaction's rows into the steps of a sequence. With
      `layout="sequences"`, each list or line is a sequence.
    - `label` names the column with each transaction's class, which is not an item.
    - `group_by` names columns whose values are mined separately, into one result.
    - `weight` names the column with the number of times that each transaction occurs.
    - `window` selects the latest transactions: a number of them, or a duration such as "7 days"
      in the column `time`, which is not an item.
    - `time_zone` is the zone in which a TIMESTAMPTZ, or text with a UTC offset, gets its hour and
      other calendar parts. By default a TIMESTAMPTZ has the frame column's zone, or else the
      connection's at the first run, and text keeps its local time.
    - `case` is "fold" to merge items that differ only in letter case, which is the default for
      files, or "keep", which is the default for other sources.
    - `bins` is a number of bins, edges or calendar parts by column, or None for no binning.
    - `missing` lists values that are not items, and `item_separator` splits the cells of `item`.
    - `decimal`, `day_first`, `header`, `encoding`, `separator` and `sheet` resolve ambiguities
      in a file.

    A task takes each threshold as a count or as relative support: `min_count` or
    `min_support`, and `max_count` or `max_support`. A minimum is inclusive and a maximum is
    exclusive. Every task also takes:

    - `min_length`, `max_length`, `containing`, `any_of` and `excluding`, which prune the search.
    - `top_k`, for the best rows `by` a column. Most tasks then need no minimum.
    - `max_patterns`, above which a run is refused.
    - `into`, to store the result under a name instead of in a TEMP table, and `replace`, to
      replace an earlier result of that name.

    Itemset tasks take `keep`: "closed", "maximal" or "generators", and `measures`:
    "expected_count", "surprise" or "p_value". Rule tasks take `min_confidence`, `consequent`,
    `max_consequent`, `min_lift`, `min_improvement`, `significance` with its `correction`, and
    `measures`. Both take `stratify`, a column within whose values counts are expected and tested.

    `frequent`, `minimal_rare`, `perfectly_rare`, `rare`, `rules` and `emerging` take `negate`:
    True, or the items that may be negated, at most `max_negated` in one pattern. Other options
    name a negated item as "not milk".

    >>> baskets = [["tea", "milk"], ["tea", "cake"], ["tea", "milk"]]
    >>> rare = Miner(duckdb.connect(), baskets).minimal_rare(min_count=2)
    >>> rare.relation.select("items, support_count").fetchall()
    [(['cake'], 1)]
    """

    def __init__(
        self, con: duckdb.DuckDBPyConnection, source: object, **options: Unpack[SourceKeywords]
    ) -> None:
        known_names = get_options(SourceKeywords)
        for name in options.keys() - known_names:
            hint = suggest_names(name, known_names, "options")
            raise InputError(f"Miner takes no {name}=. {hint}")
        self._con = con
        self._source = source
        self._options = SourceOptions.from_arguments(**options)

    def inspect(self) -> Inspection:
        """Show how the source is parsed: its layout, columns, bins and first transactions."""
        with create_backend(self._con, "inspect") as backend:
            return inspect_source(backend, self._source, self._options)

    def profile(self) -> Profile:
        """Compute statistics of the source, and the result sizes at several minimums."""
        with create_backend(self._con, "profile") as backend:
            return build_profile(backend, self._source, self._options)

    def find_surprises(self, **options: Unpack[registry.SurpriseKeywords]) -> Result:
        """Mine the itemsets that occur significantly less often than expected, including never.

        It needs no threshold. An itemset is listed, in descending order of `surprise`, only if no
        split into one item and the rest explains its count.
        """
        return self._run_task(registry.FIND_SURPRISES, options)

    def frequent(self, **options: Unpack[registry.FrequentKeywords]) -> Result:
        """Mine the itemsets whose count reaches the minimum."""
        return self._run_task(registry.FREQUENT, options)

    def minimal_rare(self, **options: Unpack[registry.MinimalRareKeywords]) -> Result:
        """Mine the itemsets below the minimum whose proper subsets all reach it.

        Itemsets of count 0 are listed only with `include_zero`. `top_k` ranks by surprise.
        """
        return self._run_task(registry.MINIMAL_RARE, options)

    def perfectly_rare(self, **options: Unpack[registry.PerfectlyRareKeywords]) -> Result:
        """Mine the itemsets that reach the minimum and whose items are each below the maximum.

        `max_chance` replaces the minimum: items must occur together with a p-value below it.
        """
        return self._run_task(registry.PERFECTLY_RARE, options)

    def rare(self, **options: Unpack[registry.RareKeywords]) -> Result:
        """Mine the itemsets below the maximum that reach the minimum, which is 1 by default."""
        return self._run_task(registry.RARE, options)

    def rare_item(self, **options: Unpack[registry.RareItemKeywords]) -> Result:
        """Mine the itemsets that reach the minimum and contain an item below the maximum."""
        return self._run_task(registry.RARE_ITEM, options)

    def multiple_supports(self, **options: Unpack[registry.MultipleSupportsKeywords]) -> Result:
        """Mine the itemsets that reach the minimum, and `beta` times their rarest item's count.

        Instead of `beta`, `item_counts` gives items their own minimum. An itemset must then reach
        the lowest minimum among its items.
        """
        return self._run_task(registry.MULTIPLE_SUPPORTS, options)

    def correlated(self, **options: Unpack[registry.CorrelatedKeywords]) -> Result:
        """Mine the itemsets of two items or more that reach `min_bond` or `min_all_confidence`.

        Bond is the count over the number of transactions with any of the items. All-confidence is
        the count over that of the most frequent item. The minimum and the maximum are optional.
        """
        return self._run_task(registry.CORRELATED, options)

    def rules(self, **options: Unpack[registry.RulesKeywords]) -> Result:
        """Mine the rules A -> B that reach the minimum and `min_confidence`.

        With a maximum, only the rules whose count is below it.
        """
        return self._run_task(registry.ASSOCIATION_RULES, options)

    def sporadic_rules(self, **options: Unpack[registry.SporadicRulesKeywords]) -> Result:
        """Mine the rules among items that are each below the maximum.

        With `imperfect`, the rules to one such item from items of which at least one is not.
        Items must reach the minimum together or, by default, pass a `max_chance` of 0.001.
        """
        return self._run_task(registry.SPORADIC_RULES, options)

    def minimal_rare_rules(self, **options: Unpack[registry.MinimalRareRulesKeywords]) -> Result:
        """Mine the rule from each minimal rare itemset to the other items of its closure."""
        return self._run_task(registry.MINIMAL_RARE_RULES, options)

    def negation_basis(self, **options: Unpack[registry.BasisKeywords]) -> Basis:
        """Mine a small table from which each frequent pattern with negation can be counted."""
        return cast("Basis", self._run_task(registry.NEGATION_BASIS, options))

    def emerging(self, **options: Unpack[registry.EmergingKeywords]) -> Result:
        """Mine the itemsets that reach the minimum within the `target` class or classes, and whose
        support there is at least `min_growth` times that in the other classes.

        `min_growth=math.inf` gives the jumping patterns, which the other classes never contain.
        `keep="minimal"` drops those with an emerging subset.
        """
        return self._run_task(registry.EMERGING_PATTERNS, options)

    def find_frequent_sequences(self, **options: Unpack[sequence_tasks.SequenceKeywords]) -> Result:
        """Mine the lists of items that at least the minimum of sequences contain in that order.

        With `max_gap`, each item must follow the one before within that many steps, or that time.
        """
        return self._run_task(sequence_tasks.FREQUENT_SEQUENCES, options)

    def find_minimal_rare_sequences(
        self, **options: Unpack[sequence_tasks.MinimalRareSequenceKeywords]
    ) -> Result:
        """Mine the sequential patterns below the minimum that reach it without any one item.

        With `max_gap`, they must reach it without their first item and without their last.
        """
        return self._run_task(sequence_tasks.MINIMAL_RARE_SEQUENCES, options)

    def find_sequence_rules(self, **options: Unpack[sequence_tasks.SequenceRuleKeywords]) -> Result:
        """Mine the rules that predict one later item from a sequential pattern."""
        return self._run_task(sequence_tasks.SEQUENTIAL_RULES, options)

    def classifier(self, **options: Unpack[model_tasks.ClassifierKeywords]) -> Model:
        """Fit a model of at most `size` weighted patterns that flags the `target` class or classes.

        With no target it flags the rarer of two classes, or predicts one of many. Its threshold
        maximizes the F-measure, or meets the given `recall`, `precision` or `false_alarm_rate`.
        """
        return cast("Model", self._run_task(model_tasks.CLASSIFIER, options))

    def outliers(self, **options: Unpack[model_tasks.OutlierKeywords]) -> OutlierModel:
        """Rank the transactions by the weights of their rare patterns, and fit a model that scores
        new ones. With a minimum, the patterns are the minimal rare itemsets.
        """
        return cast("OutlierModel", self._run_task(model_tasks.OUTLIER_SCORES, options))

    def count(self, *, items: object = None, negated: object = None) -> int:
        """Count the transactions that contain all `items` and none of the `negated`."""
        with create_backend(self._con, "count") as backend:
            return count_transactions(backend, self._source, self._options, items, negated)

    def transactions(
        self, *, items: object = None, negated: object = None
    ) -> duckdb.DuckDBPyRelation:
        """Select those transactions: their keys in the long layout, and else the source's rows.

        For a table, view or file, `.sql_query()` is a query on the source alone.
        """
        with create_backend(self._con, "transactions") as backend:
            return select_transactions(backend, self._source, self._options, items, negated)

    def _run_task(self, task: Task, arguments: Arguments) -> Result:
        saved = execute_task(self._con, task, arguments, self._source, self._options)
        return create_result(self._con, saved, arguments.get("into"), self._source)


def _set_signature(method: Any, options: dict[str, Option], *positional_names: str) -> None:
    """Make help() and notebooks list the keywords that `**options` stands for."""
    method.__signature__ = Signature(
        [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in ("self", *positional_names)]
        + [
            Parameter(name, Parameter.KEYWORD_ONLY, default=option.default)
            for name, option in options.items()
        ]
    )


_set_signature(Miner.__init__, get_options(SourceKeywords), "con", "source")
for _task in registry.SOURCE_TASKS:
    _set_signature(getattr(Miner, _task.name), _task.options)
