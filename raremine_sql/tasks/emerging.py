"""Mines the emerging patterns of a labelled source."""

from typing import Any

from raremine_sql.backends import render
from raremine_sql.errors import InputError
from raremine_sql.patterns import (
    ClassPartition,
    Emerging,
    MinimalEmerging,
    list_itemsets,
    mine_itemsets,
)
from raremine_sql.patterns.constraints import validate_items
from raremine_sql.patterns.rules import Hypotheses, RuleOptions
from raremine_sql.patterns.rules.significance import RuleTests, render_significance_filter
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.task import Arguments
from raremine_sql.validation import validate_range


def parse_emerging_options(arguments: Arguments) -> dict[str, Any]:
    min_growth = arguments.get("min_growth")
    if min_growth is None and arguments.get("top_k") is None:
        raise InputError(
            "A threshold is missing. Give min_growth=, such as 5 for five times the support in "
            "the other classes."
        )
    test = RuleOptions(
        **{k: v for k, v in arguments.items() if k in ("significance", "correction")}
    )
    # JSON has no infinity, so a run record and a table function represent it as text.
    is_infinite = str(min_growth).lower() in ("inf", "infinity")
    return {
        "target": validate_items("target", arguments.get("target")) or [],
        "min_growth": "inf" if is_infinite else validate_range("min_growth", min_growth or 0, 0),
        "significance": test.significance,
        "correction": test.significance and test.correction,
    }


def mine_emerging_patterns(context: TaskContext) -> SavedResult:
    request, source_options = context.request, context.source_options
    keep, options = request.keep, request.task_options
    database, transactions = context.load_database()
    classes = transactions.classes
    assert classes
    targets = classes.resolve_targets(options["target"])
    partition = ClassPartition.from_class_sizes(classes.sizes, targets)
    weighted = partition.apply_weights(database, classes.members)
    weighted, counter = context.refresh_state.create_counter(weighted, transactions, source_options)
    weighted, items = context.resolve_items(weighted, transactions)
    min_count, _ = request.get_count_bounds(partition.target)
    family = (MinimalEmerging if keep == "minimal" else Emerging)(
        min_count=min_count * weighted.target_weight,
        partition=partition,
        min_growth=float(options["min_growth"]),
    )
    inputs = weighted, family, request.constraints, items
    itemsets = mine_itemsets(*inputs, keep, counter=counter)
    definition = list_itemsets(itemsets, keep)
    if "significance" in options:
        hypotheses = Hypotheses.from_itemset_options(*inputs)
        definition = _filter_significant(context, definition, partition, hypotheses)
    source_record = transactions.to_record(source_options) | {"target": partition.to_record()}
    return context.save_result(context.select_top_k(definition), database.n, source_record)


def _filter_significant(
    context: TaskContext,
    definition: ResultDefinition,
    partition: ClassPartition,
    hypotheses: Hypotheses,
) -> ResultDefinition:
    """Test each pattern as a rule whose consequent is the target class."""
    backend, options = context.backend, context.request.task_options
    patterns = backend.materialize_query("emerging", definition.query)
    rules = render(
        "tasks/queries:add_rule_counts", patterns=patterns, target_count=partition.target
    )
    n, significance = partition.target + partition.others, options["significance"]
    tests = RuleTests.from_counts(backend, rules, n)
    rules = tests.add_p_values(options.get("correction"), hypotheses, context.request.log_column)
    rules = render_significance_filter(rules, significance)
    query = render("tasks/queries:remove_rule_counts", rules=rules)
    hint = (
        f"No pattern passes significance={significance}. "
        "containing= or excluding= leaves fewer hypotheses to correct for."
    )
    return ResultDefinition(
        query, (lambda: hint) if patterns.row_count else definition.get_empty_result_hint
    )
