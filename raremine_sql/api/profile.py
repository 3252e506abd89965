"""Statistics of a source, and trial runs that suggest a task and a minimum."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from raremine_sql.backends import Backend
from raremine_sql.defaults import SURPRISE_SIGNIFICANCE
from raremine_sql.errors import TooManyPatterns
from raremine_sql.patterns import (
    Constraints,
    FrequentItemsets,
    ItemsetFamily,
    MinimalRare,
    ResolvedItems,
    mine_itemsets,
)
from raremine_sql.reporting.preview import align_columns
from raremine_sql.run_record import RunLog
from raremine_sql.search import TransactionDatabase
from raremine_sql.search.loading import load_database
from raremine_sql.sources import SourceOptions, Transactions
from raremine_sql.tasks.surprises import list_surprises

MAX_TRIAL_PATTERNS = 1_000_000
# No new trial starts after this.
_TIMEOUT_SECONDS = 8
# A minimum is suggested if it gives at most this many minimal rare itemsets.
_MAX_SUGGESTED_ROW_COUNT = 2_000
# The first trial leaves up to this many items frequent.
_INITIAL_FREQUENT_ITEM_COUNT = 8
# Data is sparse if most items have a lower support.
_MAX_SPARSE_SUPPORT = 0.01
_HIGH_SUPPORTS = (0.9, 0.7, 0.5, 0.3, 0.2)


class Quantiles(NamedTuple):
    min: int
    p25: int
    median: int
    p75: int
    p90: int
    p99: int
    max: int


class Cost(NamedTuple):
    """The row count of a task's result, and the duration of its search."""

    rows: int
    seconds: float


class Suggestion(NamedTuple):
    task: str
    # An option that the task requires, in Python syntax.
    option: str
    reason: str


@dataclass(frozen=True)
class Trial:
    """The results at one minimum. A cost is None if the search exceeded `MAX_TRIAL_PATTERNS`."""

    min_count: int
    min_support: float
    rare_items: int
    minimal_rare: Cost | None
    frequent: Cost | None


@dataclass(frozen=True)
class Profile:
    """The statistics of a source. Printing it shows them all."""

    layout: str
    n: int
    items: int
    mean_length: float
    basket_lengths: Quantiles
    item_counts: Quantiles
    commonest: list[tuple[object, int]]
    rarest: list[tuple[object, int]]
    thresholds: list[Trial]
    # The pairs that find_surprises lists, or None if its search exceeded `MAX_TRIAL_PATTERNS`.
    surprising_pairs: int | None
    has_label: bool

    @property
    def suggested_min_count(self) -> int:
        """The lowest minimum tried at which the minimal rare itemsets are few enough to review, and
        are mostly combinations. If they never are, the one with the highest fraction of those.
        """
        trials = {t: t.minimal_rare.rows for t in self.thresholds if t.minimal_rare}
        row_counts = {t.min_count: rows for t, rows in trials.items() if rows > 2 * t.rare_items}
        if not row_counts:
            fractions = {t.min_count: t.rare_items / rows for t, rows in trials.items() if rows}
            return min(
                sorted(fractions), key=fractions.__getitem__, default=self.item_counts.min + 1
            )
        limit = max(_MAX_SUGGESTED_ROW_COUNT, 2 * min(row_counts.values()))
        return min(minimum for minimum, row_count in row_counts.items() if row_count <= limit)

    @property
    def suggested_task(self) -> str:
        """The name of the method of `Miner` that fits the data best."""
        return self.suggestions[0].task

    @property
    def suggestions(self) -> list[Suggestion]:
        """The tasks that fit the data, best first."""
        suggestions = []
        if self.has_label:
            suggestions.append(Suggestion("classifier", "", "the transactions have classes"))
        if pair_count := self.surprising_pairs:
            subject = "1 pair is" if pair_count == 1 else f"{pair_count:,} pairs are"
            reason = f"{subject} significantly rarer than expected"
            suggestions.append(Suggestion("find_surprises", "", reason))
        if self.layout == "wide":
            suggestions.append(
                Suggestion("outliers", "", "each row is a record that can be scored")
            )
        elif self.item_counts.median < _MAX_SPARSE_SUPPORT * self.n:
            reason = "most items are rare, and some may occur together"
            suggestions.append(Suggestion("correlated", "min_bond=0.5", reason))
        min_count = self.suggested_min_count
        reason = "lists the smallest rare itemsets"
        for trial in self.thresholds:
            if trial.min_count == min_count and trial.minimal_rare:
                rows = trial.minimal_rare.rows
                reason = f"combinations are {rows - trial.rare_items:,} of its {rows:,} rows"
        return [*suggestions, Suggestion("minimal_rare", f"min_count={min_count}", reason)]

    def __repr__(self) -> str:
        return self.format_text(lambda task, option: f"{task}({option})")

    def format_text(self, format_call: Callable[[str, str], str]) -> str:
        """`format_call` spells a suggested task with its option."""
        summary = (
            f"{self.n:,} transactions ({self.layout} layout) with {self.items:,} items, "
            f"{self.mean_length:.1f} per transaction on average."
        )
        quantiles = [
            ["", *Quantiles._fields],
            ["basket length", *(f"{value:,}" for value in self.basket_lengths)],
            ["item count", *(f"{value:,}" for value in self.item_counts)],
        ]
        header = ["min_count", "min_support", "rare items", "minimal rare", "s", "frequent", "s"]
        lines = [
            *(summary, ""),
            *align_columns(quantiles),
            "",
            f"Most frequent: {', '.join(f'{item!r} ({n:,})' for item, n in self.commonest)}",
            f"Rarest: {', '.join(f'{item!r} ({n:,})' for item, n in self.rarest)}",
            "",
            *align_columns([header, *map(_format_trial, self.thresholds)]),
            *self._list_notes(),
            "",
            "Suggested tasks, best first:",
            *(
                f"  {format_call(task, option)}: {reason}"
                for task, option, reason in self.suggestions
            ),
        ]
        return "\n".join(lines) if self.items else summary

    def _list_notes(self) -> Iterator[str]:
        if not all(trial.minimal_rare and trial.frequent for trial in self.thresholds):
            yield f"Too many: the search exceeded {MAX_TRIAL_PATTERNS:,} patterns."
        for last in self.thresholds[-1:]:
            if last.min_count > 2 and (last.minimal_rare or last.frequent):
                yield f"Lower minimums were not tried, as these took over {_TIMEOUT_SECONDS} s."


def build_profile(backend: Backend, source: object, options: SourceOptions) -> Profile:
    database, transactions = load_database(backend, RunLog(), source, options, MAX_TRIAL_PATTERNS)
    database = replace(database, run_log=RunLog(is_quiet=True), is_speculative=True)
    mean_length, lengths, counts = backend.fetch_row(
        "api/profile/compute_quantiles",
        occurrences=database.occurrences,
        weights=transactions.weights,
        item_counts=database.item_counts,
        n=database.n,
    )
    return Profile(
        layout=transactions.layout,
        n=database.n,
        items=database.item_counts.row_count,
        mean_length=mean_length,
        basket_lengths=Quantiles(*lengths),
        item_counts=Quantiles(*counts),
        commonest=_fetch_extreme_items(database, "DESC", 3),
        rarest=_fetch_extreme_items(database, "ASC", 3),
        thresholds=list(_run_trials(database)),
        surprising_pairs=_count_surprising_pairs(database, transactions),
        has_label=bool(transactions.classes),
    )


def _count_surprising_pairs(
    database: TransactionDatabase, transactions: Transactions
) -> int | None:
    items, pairs = ResolvedItems(database.item_counts.query), Constraints(max_length=2)
    try:
        definition = list_surprises(database, transactions, items, pairs, SURPRISE_SIGNIFICANCE)
    except TooManyPatterns:
        return None
    return database.backend.count_rows(definition.query)


def _fetch_extreme_items(
    database: TransactionDatabase, direction: str, limit: int
) -> list[tuple[object, int]]:
    return database.backend.execute_template(
        "api/profile/queries:select_extreme_items",
        item_counts=database.item_counts,
        direction=direction,
        limit=limit,
    )


def _run_trials(database: TransactionDatabase) -> Iterator[Trial]:
    """Try descending minimums, until both tasks exceed the pattern limit or the time is up."""
    deadline, item_counts = time.perf_counter() + _TIMEOUT_SECONDS, database.item_counts
    limit = max(min(item_counts.row_count // 2, _INITIAL_FREQUENT_ITEM_COUNT), 1)
    highest = min((count for _, count in _fetch_extreme_items(database, "DESC", limit)), default=0)
    tries_rare = tries_frequent = True
    for min_count in _list_minimums(database.n):
        if min_count > max(highest, 2):
            continue
        rare_item_count = database.backend.fetch_value(
            "api/profile/queries:count_rare_items", item_counts=item_counts, min_count=min_count
        )
        rare, frequent = (
            _measure_search(database, family(min_count=min_count)) if is_tried else None
            for family, is_tried in ((MinimalRare, tries_rare), (FrequentItemsets, tries_frequent))
        )
        yield Trial(min_count, min_count / database.n, rare_item_count, rare, frequent)
        tries_rare, tries_frequent = bool(rare), bool(frequent)
        if not (rare or frequent) or time.perf_counter() > deadline:
            return


def _list_minimums(n: int) -> list[int]:
    """List counts with two significant digits, near 90%, 70%, ... and 10%, 5%, 2%, 1%, ... of n."""
    supports = list(_HIGH_SUPPORTS)
    for power in count(1):
        supports += [step / 10**power for step in (1, 0.5, 0.2)]
        if supports[-1] * n < 2:
            break
    return sorted({max(round(float(f"{s * n:.2g}")), 2) for s in supports}, reverse=True)


def _measure_search(database: TransactionDatabase, family: ItemsetFamily) -> Cost | None:
    earlier_tables, start_time = database.backend.list_temp_tables(), time.perf_counter()
    try:
        items = ResolvedItems(database.item_counts.query)
        itemsets = mine_itemsets(database, family, Constraints(), items)
        return Cost(itemsets.search_result.row_count, time.perf_counter() - start_time)
    except TooManyPatterns:
        return None
    finally:
        database.backend.drop_temp_tables_except(*earlier_tables)


def _format_trial(trial: Trial) -> list[str]:
    cells = [f"{trial.min_count}", f"{100 * trial.min_support:.2g}%", f"{trial.rare_items:,}"]
    for cost in (trial.minimal_rare, trial.frequent):
        cells += [f"{cost.rows:,}", f"{cost.seconds:.2f}"] if cost else ["too many", ""]
    return cells
