"""Generates the rules of an itemset result."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import cast

from raremine_sql.backends import render
from raremine_sql.errors import UnknownItem
from raremine_sql.patterns import FrequentItemsets, NegationOptions, ResolvedItems, resolve_items
from raremine_sql.patterns.groups import decode_groups
from raremine_sql.patterns.rules import Hypotheses, filter_rules, generate_rules
from raremine_sql.patterns.stored_itemsets import load_stored_itemsets
from raremine_sql.run_record import RunRecord
from raremine_sql.search import TransactionDatabase
from raremine_sql.search.group_thresholds import cap_count, compute_group_count
from raremine_sql.search.groups import split_by_group
from raremine_sql.search.loading import get_normalization
from raremine_sql.search.recorded_source import load_unchanged_source
from raremine_sql.sources.normalization import TextNormalization
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.request import TaskRequest
from raremine_sql.thresholds import NO_MAXIMUM, parse_maximum, parse_minimum

_Counts = tuple[TransactionDatabase, TextNormalization, ResolvedItems]


def generate_result_rules(context: TaskContext) -> SavedResult:
    request, parent = context.request, context.parent
    assert request.rules and parent
    stored_counts = None if request.stratify else _load_stored_counts(context, parent)
    database, normalization, items = stored_counts or _load_source_counts(context, parent.record)
    hypotheses = None
    if request.rules.applied_correction:
        hypotheses = _count_hypotheses(
            request, parent.record, database, normalization, has_all_items=not stored_counts
        )
    itemsets = load_stored_itemsets(
        database, parent.name, request.constraints, items, is_downward_closed=bool(stored_counts)
    )
    candidates = generate_rules(itemsets, request.rules)
    definition = filter_rules(database, candidates, request.rules, hypotheses, request.log_column)
    if request.ranking:
        definition = request.ranking.select_top_k(definition, database.grouped_items)
    definition = decode_groups(database, definition, request.task.result_kind)
    return context.save_result(definition, database.n, parent.record["source"])


def _load_stored_counts(context: TaskContext, parent: SavedResult) -> _Counts | None:
    """Return the item counts of the result itself, if it has every count that its rules need."""
    backend, request, (name, record) = context.backend, context.request, parent
    if not record["holds_subsets"] or len(backend.select_all(name)) != record["rows"]:
        return None
    has_negation = "negate" in record["options"]
    query = render("tasks/queries:select_singletons", itemsets=name, has_negation=has_negation)
    counts = backend.materialize_query("item_counts", query)
    # No transaction will be read, so the item counts also serve as the occurrences.
    database = TransactionDatabase(
        backend, context.run_log, counts, counts, record["n"], request.max_patterns, has_negation
    )
    normalization = TextNormalization()
    # An item that the result lacks may still be in the source.
    with suppress(UnknownItem):
        return database, normalization, resolve_items(database, request.item_lists, normalization)
    return None


def _load_source_counts(context: TaskContext, record: RunRecord) -> _Counts:
    purpose, request = "The rules need counts from the source", context.request
    record = _replace_stratum_column(record, request.stratify)
    database, transactions = load_unchanged_source(
        context.backend,
        context.run_log,
        record,
        context.source,
        purpose,
        request.max_patterns,
        supports_groups=True,
    )
    normalization = get_normalization(transactions)
    if "negate" in record["options"]:
        negation = NegationOptions(record["options"]["negate"])
        database = negation.add_negated_items(database, normalization)
    database = split_by_group(database, transactions.groups)
    return database, normalization, resolve_items(database, request.item_lists, normalization)


def _replace_stratum_column(record: RunRecord, stratify: str | None) -> RunRecord:
    """Return a record whose source has these strata, and the same items as before."""
    source, options = record["source"], record["source"]["options"]
    if options.get("stratify") == stratify:
        return record
    if source["layout"] in ("wide", "onehot"):
        options = options | {"columns": options["columns"] or source["columns"]}
    else:
        options = options | {"item": source["columns"][0], "columns": None}
    source = source | {"options": options | {"stratify": stratify}}
    return cast(RunRecord, record | {"source": source})


def _count_hypotheses(
    request: TaskRequest,
    record: RunRecord,
    database: TransactionDatabase,
    normalization: TextNormalization,
    *,
    has_all_items: bool,
) -> Hypotheses:
    """Count the rules that both this call and the recorded one allow, whichever itemsets the
    result lists. A downward-closed result already lacks the items that its call excluded.
    """
    options = record["options"]
    assert request.rules
    constraints = copy(request.constraints)
    constraints.min_length = max(constraints.min_length or 1, options.get("min_length", 1))
    max_lengths = filter(None, (constraints.max_length, options.get("max_length")))
    constraints.max_length = min(max_lengths, default=None)
    constraints.any_of = constraints.any_of or options.get("any_of")
    item_lists = request.item_lists | {"any_of": constraints.any_of}
    if has_all_items:
        for name in ("containing", "excluding"):
            recorded = [*options.get(name, []), *options.get("basis", {}).get(name, [])]
            item_lists[name] = [*(item_lists[name] or []), *recorded]
    # The minimum of minimal_rare is an upper bound on counts, and item_counts can be lower.
    minimum = None if record["task"] == "minimal_rare" else parse_minimum(options)
    groups = database.grouped_items and database.grouped_items.groups
    sizes = (groups.min_size, groups.max_size) if groups else (record["n"], record["n"])
    min_count = compute_group_count(minimum, *sizes) if minimum else 1
    maximum = parse_maximum(options) if record["task"] == "perfectly_rare" else None
    family = FrequentItemsets(
        min_count=cap_count(
            min_count, min(options.get("item_counts", {}).values(), default=NO_MAXIMUM)
        ),
        max_item_count=compute_group_count(maximum, *sizes) if maximum else NO_MAXIMUM,
    )
    database = replace(database, max_negated=options.get("max_negated") or None)
    items = resolve_items(database, item_lists, normalization)
    return Hypotheses.from_rule_options(database, family, constraints, items, request.rules)
