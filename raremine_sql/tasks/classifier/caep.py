"""CAEP (Dong, Zhang, Wong and Li), and EPRC (after Alhammady and Ramamohanarao).

A class's score is the total strength of its emerging patterns in a transaction, divided by the
median score in that class. A target's margin is its score minus the background's.
"""

from dataclasses import dataclass, replace

from raremine_sql.backends import TempTable, render
from raremine_sql.patterns import (
    ClassPartition,
    Constraints,
    MinimalEmerging,
    ResolvedItems,
    list_itemsets,
    mine_itemsets,
)
from raremine_sql.search import TransactionDatabase, encode_items
from raremine_sql.search.matching import match_transactions
from raremine_sql.search.tidsets import TidsetBitmaps
from raremine_sql.sources import Transactions
from raremine_sql.tasks.classifier.fit_result import FitResult
from raremine_sql.tasks.classifier.operating_point import OperatingPoint, compute_curve
from raremine_sql.tasks.classifier.options import ClassifierOptions
from raremine_sql.tasks.scoring.conditions import build_condition
from raremine_sql.tasks.scoring.scorecard import Pattern
from raremine_sql.thresholds import Threshold


def fit_caep(
    database: TransactionDatabase,
    transactions: Transactions,
    partitions: list[ClassPartition],
    options: ClassifierOptions,
) -> FitResult:
    assert transactions.classes
    class_sizes, has_target = transactions.classes.sizes, len(partitions) == 1
    column_names = [encoding.name for encoding in transactions.encodings]
    trainer = _Trainer(database, transactions.classes.members, column_names, options)
    is_eprc = options.method == "eprc"
    size = options.size // (1 + has_target) or 1
    # With many classes, each is the rare class against all the others.
    scorers = [trainer.fit_scorer(partition, size, is_eprc) for partition in partitions]
    factors = [1.0] * len(scorers)
    if has_target:
        targets = partitions[0].classes
        background_classes = [name for name in class_sizes if name not in targets]
        background = ClassPartition.from_class_sizes(class_sizes, background_classes)
        scorers.append(trainer.fit_scorer(background, size, with_swaps=False))
        factors = [trainer.fit_target_factor(targets, scorers) if is_eprc else 1.0, -1.0]
    patterns = [
        Pattern(
            tuple(build_condition(item, transactions) for item in items),
            (),
            factor * weight,
            0 if has_target else class_index,
        )
        for class_index, (scorer, factor) in enumerate(zip(scorers, factors, strict=True))
        for items, weight in database.backend.execute_template(
            "tasks/classifier/caep/queries:select_weights",
            patterns=scorer.patterns,
            median_score=scorer.median_score,
        )
    ]
    return FitResult(patterns, [0.0] * len(partitions))


@dataclass(frozen=True)
class _ClassScorer:
    """A class's patterns with their strengths, and the median score of its transactions."""

    patterns: TempTable
    median_score: float


@dataclass(frozen=True)
class _Trainer:
    database: TransactionDatabase
    # The class of each transaction.
    members: TempTable
    column_names: list[str]
    options: ClassifierOptions

    def fit_scorer(self, partition: ClassPartition, size: int, with_swaps: bool) -> _ClassScorer:
        options = self.options
        assert options.min_support and options.min_growth
        weighted = partition.apply_weights(self.database, self.members)
        threshold = Threshold("min", options.min_support, is_relative=True)
        min_count = threshold.to_count(partition.target)
        family = MinimalEmerging(
            min_count=min_count * weighted.target_weight,
            partition=partition,
            min_growth=options.min_growth,
        )
        constraints = Constraints(max_length=options.max_length)
        mined = mine_itemsets(
            weighted, family, constraints, ResolvedItems(weighted.item_counts.query), "minimal"
        )
        patterns = self._select_strongest(list_itemsets(mined, "minimal").query, size)
        if with_swaps:
            query = self._add_swaps(partition, weighted.item_counts, patterns, min_count)
            patterns = self._select_strongest(query, size)
        median_score = self.database.backend.fetch_value(
            "tasks/classifier/caep/compute_median_score",
            scores_sql=self._render_scores(self._filter_classes(partition, True), patterns),
            classes=partition.classes,
            members=self.members,
        )
        return _ClassScorer(patterns, median_score)

    def fit_target_factor(self, targets: list[str], scorers: list[_ClassScorer]) -> float:
        """Return the factor on the target's score that maximizes the F-measure."""
        backend = self.database.backend
        query = render(
            "tasks/classifier/caep/compute_target_fractions",
            score_queries=[self._render_scores(self.database, s.patterns) for s in scorers],
            median_scores=[scorer.median_score for scorer in scorers],
            members=self.members,
            targets=targets,
        )
        threshold = OperatingPoint().select_threshold(backend, compute_curve(backend, query))
        threshold = min(max(threshold, 0.001), 0.999)
        return (1 - threshold) / threshold

    def _select_strongest(self, query: str, size: int) -> TempTable:
        backend = self.database.backend
        patterns = backend.materialize_query("emerging_patterns", query)
        if patterns.row_count > size:
            self.database.run_log.log_notice(
                f"Kept the {size:,} strongest emerging patterns of a class. size= keeps more."
            )
        query = render("tasks/classifier/caep/select_strongest", patterns=patterns, size=size)
        return backend.materialize_query("strongest_patterns", query)

    def _add_swaps(
        self, partition: ClassPartition, item_counts: TempTable, patterns: TempTable, min_count: int
    ) -> str:
        """Return a query of `patterns`, and of the emerging patterns that one item swap gives."""
        backend = self.database.backend
        encoding = encode_items(self.database, self.database.item_counts.query)

        def count_support(itemsets: TempTable, is_target: bool) -> TempTable:
            database = self._filter_classes(partition, is_target)
            return TidsetBitmaps.from_transactions(database, encoding).count_itemsets(itemsets)

        query = render(
            "tasks/classifier/caep/generate_swaps",
            patterns=patterns,
            item_counts=item_counts,
            item_indexes=encoding.table,
            min_count=min_count,
            partition=partition,
        )
        swaps = backend.materialize_query("swaps", query, parameters=[self.column_names])
        query = render(
            "tasks/classifier/caep/queries:select_frequent",
            swaps=swaps,
            target_counts=count_support(swaps, is_target=True),
            min_count=min_count,
        )
        frequent_swaps = backend.materialize_query("frequent_swaps", query)
        return render(
            "tasks/classifier/caep/merge_swaps",
            patterns=patterns,
            swaps=frequent_swaps,
            background_counts=count_support(frequent_swaps, is_target=False),
            item_lookup=encoding.lookup,
            partition=partition,
        )

    def _filter_classes(self, partition: ClassPartition, is_target: bool) -> TransactionDatabase:
        """Restrict the occurrences to the target of `partition`, or else to its background."""
        occurrences = self.database.occurrences
        query = render(
            "tasks/classifier/caep/queries:filter_occurrences",
            occurrences=occurrences,
            members=self.members,
            classes=partition.classes,
            is_target=is_target,
        )
        return replace(self.database, occurrences=TempTable(query, occurrences.row_count))

    def _render_scores(self, database: TransactionDatabase, patterns: TempTable) -> str:
        matches_sql = match_transactions(database, patterns, self.members.query)
        return render(
            "tasks/classifier/caep/sum_strengths", matches_sql=matches_sql, patterns=patterns
        )
