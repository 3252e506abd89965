"""The query that counts one pattern from a stored negation basis."""

from raremine_sql.backends import QualifiedName, render
from raremine_sql.run_record import RunRecord
from raremine_sql.thresholds import get_recorded_min_count


def render_count_query(basis: QualifiedName, record: RunRecord, *, as_macro: bool = False) -> str:
    """Its two item lists are query parameters or, with `as_macro`, the macro's arguments."""
    items, negated = ("items", "negated") if as_macro else ("$1", "$2")
    return render(
        "storage/basis_count/count_pattern",
        basis=basis.schema_qualified_sql if as_macro else basis,
        as_macro=as_macro,
        table_name=basis.table,
        run_id=record["id"],
        has_items=record["rows"] > 1,
        max_length=record["options"].get("max_length"),
        min_count=get_recorded_min_count(record),
        items=items,
        negated=negated,
    )
