"""Counts and lists patterns from a stored negation basis, without the transactions."""

from dataclasses import replace
from typing import Any

from raremine_sql.backends import Backend, render
from raremine_sql.errors import InputError
from raremine_sql.patterns import ExpandedBasis, resolve_items
from raremine_sql.patterns.item_resolution import resolve_pattern
from raremine_sql.run_record import RunLog, RunRecord
from raremine_sql.search import TransactionDatabase
from raremine_sql.sources.normalization import TextNormalization
from raremine_sql.sources.options import is_case_folded
from raremine_sql.storage.basis_count import render_count_query
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.mining import mine_patterns
from raremine_sql.tasks.task import Arguments
from raremine_sql.thresholds import get_recorded_min_count


def count_pattern(
    backend: Backend, basis: SavedResult, items: object, negated: object
) -> int | None:
    """Return the count of a pattern, or None if it is infrequent."""
    name, record = basis
    database = _load_item_counts(backend, RunLog(), basis, has_negation=False)
    if get_recorded_min_count(record) > record["n"]:
        return None
    pattern = resolve_pattern(database, _get_normalization(record), items, negated)
    _validate_length(record, len({*pattern[0], *pattern[1]}))
    [(count,)] = backend.execute(render_count_query(name, record), pattern)
    return None if count is None else int(count)


def inherit_basis_options(record: RunRecord, arguments: Arguments) -> dict[str, Any]:
    options = record["options"]
    return {name: options.get(name) for name in ("min_count", "min_support")} | {
        "negate": True,
        "max_length": arguments.get("max_length") or options.get("max_length"),
        "basis": options,
    }


def expand_basis(context: TaskContext) -> SavedResult:
    request, basis = context.request, context.parent
    assert basis and request.negation
    # Closed and maximal itemsets are defined by supersets with one more item.
    needs_supersets = request.keep in ("closed", "maximal")
    _validate_length(basis.record, (request.constraints.max_length or 0) + needs_supersets)
    max_negated = request.negation.max_negated
    database = replace(
        _load_item_counts(context.backend, context.run_log, basis, has_negation=max_negated != 0),
        max_patterns=request.max_patterns,
        has_negation=True,
        max_negated=max_negated or None,
    )
    items = resolve_items(database, request.item_lists, _get_normalization(basis.record))
    family = ExpandedBasis(min_count=get_recorded_min_count(basis.record), basis=basis.name)
    definition = mine_patterns(request, database, family, items)
    return context.save_result(definition, database.n, basis.record["source"])


def _load_item_counts(
    backend: Backend, run_log: RunLog, basis: SavedResult, has_negation: bool
) -> TransactionDatabase:
    name, record = basis
    if (row_count := len(backend.select_all(name))) != record["rows"]:
        raise InputError(
            f"Basis {name.table!r} was changed: it has {row_count:,} rows, but its run record has "
            f"{record['rows']:,}. Mine it again."
        )
    n = record["n"]
    query = render("tasks/basis/count_items", basis=name, n=n, has_negation=has_negation)
    item_counts = backend.materialize_query("item_counts", query)
    return TransactionDatabase(backend, run_log, item_counts, item_counts, n, max_patterns=0)


def _get_normalization(record: RunRecord) -> TextNormalization:
    is_file, case = record["source"]["kind"] == "file", record["source"]["options"]["case"]
    return TextNormalization(normalize_whitespace=is_file, fold_case=is_case_folded(case, is_file))


def _validate_length(record: RunRecord, length: int) -> None:
    if length > (max_length := record["options"].get("max_length", length)):
        raise InputError(
            f"This needs patterns of {length} items, but the basis has max_length={max_length}. "
            "Mine it with a higher max_length."
        )
