"""One-line descriptions of a run."""

from raremine_sql.result_kinds import get_result_kind
from raremine_sql.run_record import RunRecord

_FAMILY_NAMES = {
    "find_surprises": "surprising",
    "multiple_supports": "frequent",
    "rare_item": "rare-item",
}


def describe_row_count(record: RunRecord) -> str:
    """Return the number of rows, with a noun for them.

    >>> describe_row_count({"task": "minimal_rare", "kind": "itemsets", "rows": 1200})
    '1,200 minimal rare itemsets'
    """
    task, row_count = record["task"], record["rows"]
    family = _FAMILY_NAMES.get(task, task)
    family = family.removeprefix("find_").removesuffix("_sequences")
    noun = get_result_kind(record).noun.format(family=family.replace("_", " "))
    return f"{row_count:,} {noun}{'s' * (row_count != 1)}"


def describe_refresh(name: str, record: RunRecord) -> str:
    refresh = record["refresh"]
    method = f"by full recomputation, as {refresh['why']}" if refresh["why"] else "incrementally"
    return (
        f"Refreshed {name!r} {method}: "
        f"{refresh['added']:,} added and {refresh['removed']:,} removed, "
        f"leaving {describe_row_count(record)} from {record['n']:,} transactions."
    )
