"""Merges the variants of text items, since an infrequent variant would be a false rare item."""

from dataclasses import dataclass, replace

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.defaults import Case
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.digests import Digests
from raremine_sql.sources.options import is_case_folded
from raremine_sql.sources.transactions import Transactions

CASE_SUGGESTION = 'Pass case="keep" to keep such variants separate, or case="fold" to merge them.'


@dataclass(frozen=True)
class TextNormalization:
    """How the source's items were normalized. The same applies to item names in options."""

    normalize_whitespace: bool = False
    fold_case: bool = False


def normalize_items(
    backend: Backend, run_log: RunLog, transactions: Transactions, case: Case | None
) -> Transactions:
    """Cast a text file's items to integers if all are, or else fold their case as `case` says."""
    relation, occurrences = transactions.relation, transactions.occurrences
    if not transactions.has_text:
        return transactions
    if relation.is_text_file and backend.fetch_value(
        "sources/normalization/queries:has_only_integers", occurrences=occurrences
    ):
        query = render("sources/normalization/queries:cast_to_integers", occurrences=occurrences)
        return replace(transactions, occurrences=backend.materialize_query("occurrences", query))
    if not is_case_folded(case, relation.is_file):
        return transactions
    if merged := _merge_variants(backend, run_log, transactions, case):
        digests = Digests.from_occurrences(
            backend, merged, weights=transactions.weights, has_steps=transactions.has_steps
        )
        transactions = replace(transactions, occurrences=merged, digests=digests)
    return replace(transactions, is_folded=True)


def _merge_variants(
    backend: Backend, run_log: RunLog, transactions: Transactions, case: Case | None
) -> TempTable | None:
    """Return the occurrences with each variant replaced, or None if there is no variant."""
    occurrences = transactions.occurrences
    query = render(
        "sources/normalization/find_variants", occurrences=occurrences, weights=transactions.weights
    )
    variants = backend.materialize_query("item_variants", query)
    if not variants.row_count:
        return None
    merged_count, example, similar_count, similar_pair = backend.fetch_row(
        "sources/normalization/summarize_variants", variants=variants
    )
    if similar_count:
        run_log.log_notice(
            f"Kept {similar_count:,} item{'s' * (similar_count > 1)} separate from another that "
            f"differs only in accents or a trailing period, such as {similar_pair[0]!r} and "
            f"{similar_pair[1]!r}. Correct any typos."
        )
    if not merged_count:
        return None
    is_word, variant, canonical = example.values()
    if not is_word and case is None:
        raise InputError(
            f"{variant!r} and {canonical!r} could be two items or one. {CASE_SUGGESTION}"
        )
    run_log.log_notice(
        f"Merged {merged_count:,} variant{'s' * (merged_count > 1)} in letter case or whitespace, "
        f'such as {variant!r} into {canonical!r}. case="keep" keeps them separate.'
    )
    query = render(
        "sources/normalization/merge_variants", occurrences=occurrences, variants=variants
    )
    return backend.materialize_query("occurrences", query)
