"""The columns that `group_by` adds to a result."""

from raremine_sql.run_record import RunRecord


def get_group_columns(record: RunRecord) -> list[str]:
    """Return the names of the columns that identify a row's group."""
    return list(record["source"].get("group_by", []))
