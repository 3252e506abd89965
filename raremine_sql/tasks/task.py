"""The declaration of a task."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from raremine_sql.result_kinds import ITEMSETS, ResultKind
from raremine_sql.tasks.options import Option, get_options
lazy from raremine_sql.patterns import ItemsetFamily
lazy from raremine_sql.run_record import RunRecord
lazy from raremine_sql.tasks.context import SavedResult, TaskContext

Arguments = Mapping[str, Any]
# A dataclass evaluates its annotations, which would trigger the lazy imports. An alias defers that.
type _FamilyFactory = Callable[[int, int, Arguments], ItemsetFamily]
type _OptionInheritor = Callable[[RunRecord, Arguments], dict[str, Any]]
type _Executor = Callable[[TaskContext], SavedResult]


@dataclass(frozen=True, kw_only=True)
class Task:
    """`Miner`, the table functions and the command all derive a task from this declaration."""

    name: str
    # The command's help, whose first line is its summary, and the arguments of its example.
    help: str = ""
    example: str = ""
    # The TypedDict of its options.
    keywords: type
    result_kind: ResultKind = ITEMSETS

    requires_minimum: bool = True
    # The options that make a required minimum optional.
    minimum_substitutes: tuple[str, ...] = ()
    requires_maximum: bool = False
    requires_label: bool = False
    # The length of its shortest patterns.
    min_length: int = 1
    # Its `max_length`, unless the call gives one or None.
    max_length: int | None = None
    # Validates the options that only this task has, and returns them as the run record has them.
    parse_options: Callable[[Arguments], dict[str, Any]] = lambda _: {}
    # The columns that `by` may name, given those options. The first is the default.
    list_ranking_columns: Callable[[Arguments], list[str]] = lambda _: ["support"]

    # A task either mines one family, given a minimum count, a maximum count and its own options...
    create_family: _FamilyFactory | None = None
    # ...or executes itself.
    execute: _Executor | None = None
    supports_incremental_refresh: bool = False
    # Whether its patterns keep their meaning if those with an item and its ancestor are removed.
    supports_taxonomy: bool = True
    # Whether its templates run on every backend.
    is_portable: bool = False

    # For a task that starts from another result: the options that it takes from that result's
    # record, and the name under which it is recorded, if that is not its own.
    inherit_options: _OptionInheritor | None = None
    recorded_name: str | None = None

    @property
    def options(self) -> dict[str, Option]:
        options = get_options(self.keywords)
        if not self.max_length:
            return options
        return options | {"max_length": replace(options["max_length"], default=self.max_length)}
