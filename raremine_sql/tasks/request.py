"""A call of a task, with validated options."""

from dataclasses import dataclass, fields
from typing import Any, Self

from raremine_sql.backends import Backend, Feature
from raremine_sql.defaults import MAX_PATTERNS, MEASURES, SURPRISE_MEASURES, TOP_K_SIGNIFICANCE
from raremine_sql.errors import InputError
from raremine_sql.patterns import Constraints, Keep, NegationOptions
from raremine_sql.patterns.rules import RuleOptions
from raremine_sql.patterns.rules.options import validate_measures
from raremine_sql.patterns.top_k import TopK
from raremine_sql.result_kinds import ITEMSETS
from raremine_sql.run_record import RunRecord
from raremine_sql.search.group_thresholds import compute_group_count
from raremine_sql.sources.transactions import Groups
from raremine_sql.tasks.task import Arguments, Task
from raremine_sql.thresholds import (
    NO_MAXIMUM,
    Threshold,
    parse_maximum,
    parse_minimum,
    validate_threshold_order,
)
from raremine_sql.validation import validate_choice, validate_integer


@dataclass(frozen=True, kw_only=True)
class TaskRequest:
    task: Task
    minimum: Threshold | None
    maximum: Threshold | None
    # The options that only this task has, except those that are None.
    task_options: dict[str, Any]
    constraints: Constraints
    negation: NegationOptions | None
    keep: Keep | None
    rules: RuleOptions | None
    ranking: TopK | None
    # The measures of itemsets. Those of rules are in `rules`.
    measures: list[str]
    stratify: str | None
    max_patterns: int
    into: str | None
    replace: bool

    @classmethod
    def from_arguments(cls, task: Task, arguments: Arguments, parent: RunRecord | None) -> Self:
        """`parent` is the record of the result from which the task starts, if any."""
        if parent and task.inherit_options:
            arguments = {**arguments, **task.inherit_options(parent, arguments)}
        parsed = task.parse_options(arguments)
        task_options = {name: value for name, value in parsed.items() if value is not None}
        is_minimum_required = task.requires_minimum and all(
            arguments.get(name) is None for name in task.minimum_substitutes
        )
        arguments = {name: value for name, value in arguments.items() if name not in parsed}
        minimum = parse_minimum(arguments, is_required=is_minimum_required)
        arguments.setdefault("max_length", task.max_length)
        constraints = Constraints(**_select_fields(arguments, Constraints))
        constraints.require_length(task.min_length, task.name)
        rules = None
        if task.result_kind.has_rules:
            if arguments.get("top_k") is not None and not _has_minimum(minimum, task_options):
                arguments = {"significance": TOP_K_SIGNIFICANCE, **arguments}
            rules = RuleOptions(**_select_fields(arguments, RuleOptions))
            constraints.validate_alternatives("antecedent", rules.antecedent)
            constraints.validate_alternatives("consequent", rules.consequent)
        if (keep := arguments.get("keep")) is not None:
            validate_choice("keep", keep, task.options["keep"].choices)
        into = arguments.get("into")
        if into is not None and not (isinstance(into, str) and into.strip()):
            raise InputError(f"into must be the name of a new table, got {into!r}.")
        ranking = _parse_ranking(task, arguments, task_options, rules)
        request = cls(
            task=task,
            minimum=minimum,
            maximum=parse_maximum(arguments, is_required=task.requires_maximum),
            task_options=task_options,
            constraints=constraints,
            negation=NegationOptions.from_options(
                arguments.get("negate"), arguments.get("max_negated")
            ),
            keep=keep,
            rules=rules,
            ranking=ranking,
            measures=_parse_itemset_measures(task, arguments, ranking),
            stratify=arguments.get("stratify"),
            max_patterns=validate_integer(
                "max_patterns", arguments.get("max_patterns", MAX_PATTERNS)
            ),
            into=into,
            replace=bool(arguments.get("replace")),
        )
        request._validate_stratify()
        return request

    @property
    def log_column(self) -> str | None:
        return self.ranking.log_column if self.ranking else None

    def get_count_bounds(self, n: int, groups: Groups | None = None) -> tuple[int, int]:
        """Return the minimum and the maximum as counts among `n` transactions, or in each group."""
        min_size, max_size = (groups.min_size, groups.max_size) if groups else (n, n)
        if self.minimum and self.maximum:
            # The thresholds are an error only if they contradict each other in every group.
            size = min_size if self.minimum.is_relative else max_size
            validate_threshold_order(self.minimum, self.maximum, size)
        return (
            compute_group_count(self.minimum, min_size, max_size) if self.minimum else 1,
            compute_group_count(self.maximum, min_size, max_size) if self.maximum else NO_MAXIMUM,
        )

    def check_backend(self, backend: Backend) -> None:
        """Raise an error that names the task or option which `backend` does not support."""
        if not self.task.is_portable:
            backend.require_feature(Feature.ALL_TASKS, self.task.name)
        if self.stratify is not None:
            backend.require_feature(Feature.ALL_TASKS, "stratify=")
        if "max_chance" in self.task_options:
            backend.require_feature(Feature.P_VALUE_THRESHOLD, "max_chance=")

    @property
    def full_refresh_reason(self) -> str | None:
        """Why the result needs more than the one plain search whose counts a refresh can cache."""
        if not self.task.supports_incremental_refresh:
            return "its task has no incremental refresh"
        obstacles = {
            "negate": self.negation,
            "keep": self.keep and self.keep != "minimal",
            "top_k": not self.minimum and self.ranking,
            "stratify": self.stratify,
            "measures": self.measures,
            **{name: self.task_options.get(name) for name in ("max_chance", "imperfect")},
            **{name: items for name, items in self.item_lists.items() if name != "excluding"},
        }
        return next((f"it has {name}=" for name, value in obstacles.items() if value), None)

    @property
    def item_lists(self) -> dict[str, list[str] | None]:
        """The options that name items."""
        return {
            "containing": self.constraints.containing,
            "any_of": self.constraints.any_of,
            "excluding": self.constraints.excluding,
            "antecedent": self.rules.antecedent if self.rules else None,
            "consequent": self.rules.consequent if self.rules else None,
        }

    def to_record(self) -> dict[str, Any]:
        """Return the options that determine the rows, under their public names."""
        thresholds = filter(None, (self.minimum, self.maximum))
        options: dict[str, Any] = {threshold.name: threshold.value for threshold in thresholds}
        options |= {**vars(self.constraints), **self.task_options, "keep": self.keep}
        options |= vars(self.negation) if self.negation else {}
        if self.rules:
            options |= {n: value for n, value in vars(self.rules).items() if n in self.task.options}
        if self.ranking:
            options["top_k"] = self.ranking.top_k
            options["by"] = self.ranking.by if "by" in self.task.options else None
        options |= {"measures": self.measures} if self.measures else {}
        options["stratify"] = self.stratify
        if self.max_patterns != MAX_PATTERNS:
            options["max_patterns"] = self.max_patterns
        options = {name: value for name, value in options.items() if value is not None}
        # For these three, None is not the default.
        correction = options.pop("correction", None)
        has_test = "significance" in options and "correction" in self.task.options
        if has_test or (self.rules and "adjusted_p_value" in self.rules.columns):
            options["correction"] = correction
        if self.task.max_length:
            options.setdefault("max_length", None)
        if self.rules and self.ranking and not _has_minimum(self.minimum, self.task_options):
            options.setdefault("significance", None)
        return options

    def _validate_stratify(self) -> None:
        if self.stratify is None:
            return
        option = f"stratify={self.stratify!r}"
        if not self.rules:
            if not (self.measures or "significance" in self.task_options):
                raise InputError(
                    f"{option} applies to {', '.join(SURPRISE_MEASURES)}. "
                    'Add measures="all", or top_k= with by="surprise".'
                )
        elif not self.rules.has_p_values:
            raise InputError(f"{option} applies to the test of rules. Add significance=0.01.")
        elif self.ranking and not _has_minimum(self.minimum, self.task_options):
            raise InputError(
                f"{option} with top_k= needs a minimum, since the stratified test is an "
                "approximation that passes coincidences of count 1. Add min_count=10."
            )


def _has_minimum(minimum: Threshold | None, task_options: Arguments) -> bool:
    """Return whether the call has a minimum, or splits the itemsets of a call that had one."""
    return bool(minimum or parse_minimum(task_options.get("itemsets", {})))


def _select_fields(arguments: Arguments, dataclass_type: type) -> dict[str, Any]:
    names = (field.name for field in fields(dataclass_type))
    return {name: arguments[name] for name in names if name in arguments}


def _has_itemset_measures(task: Task) -> bool:
    return task.result_kind is ITEMSETS and "measures" in task.options


def _parse_itemset_measures(task: Task, arguments: Arguments, ranking: TopK | None) -> list[str]:
    """Return the requested measures, and those that explain the ranking."""
    if not _has_itemset_measures(task):
        return []
    measures = validate_measures(arguments.get("measures"), SURPRISE_MEASURES, ("support",)) or []
    if ranking and ranking.by in SURPRISE_MEASURES and ranking.by not in measures:
        measures += ["expected_count", ranking.by]
    return list(dict.fromkeys(measures))


def _parse_ranking(
    task: Task, arguments: Arguments, task_options: Arguments, rules: RuleOptions | None
) -> TopK | None:
    top_k, by = arguments.get("top_k"), arguments.get("by")
    if top_k is None:
        if by is not None:
            raise InputError(f"by={by!r} needs top_k=. Add that, or sort the result in SQL.")
        return None
    choices = task.list_ranking_columns(task_options)
    if _has_itemset_measures(task):
        choices = list(dict.fromkeys([*choices, *SURPRISE_MEASURES]))
    by = "support" if by == "support_count" else by or choices[0]
    validate_choice("by", by, choices)
    if rules and by in MEASURES and by not in rules.columns:
        rules.measures = [*(rules.measures or []), by]
    is_negated = arguments.get("negate") is not None and arguments["negate"] is not False
    has_negation = is_negated or "negate" in task_options.get("itemsets", {})
    item_columns = task.result_kind.item_columns[:: 1 if has_negation else 2]
    return TopK(validate_integer("top_k", top_k), by, list(item_columns))
