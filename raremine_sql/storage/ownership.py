"""Ownership comments, which identify managed objects. No other object is changed or dropped."""

import json
import re

from raremine_sql.backends.base import Backend
from raremine_sql.backends.catalog import Catalog, CatalogEntry
from raremine_sql.backends.identifiers import QualifiedName
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.migrations import FORMAT, infer_result_kind, migrate_record

RUN_RECORD_PREFIX = "raremine-sql run record: "
_DEPENDENT_COMMENT = re.compile(r"raremine-sql (view|macro|table) of run ")


def format_result_comment(record: RunRecord) -> str:
    return RUN_RECORD_PREFIX + json.dumps(record)


def set_ownership_comment(backend: Backend, kind: str, name: QualifiedName, comment: str) -> None:
    """TEMP tables are never exported, so only other tables repeat `comment` in their definition."""
    column = (
        backend.select_all(name).columns[0] if kind == "TABLE" and not name.is_temporary else None
    )
    backend.execute_template(
        "storage/ownership/set_comment", kind=kind, name=name, comment=comment, column=column
    )


def set_result_comment(backend: Backend, name: QualifiedName, record: RunRecord) -> None:
    set_ownership_comment(backend, "TABLE", name, format_result_comment(record))


def format_dependent_comment(backend: Backend, kind: str) -> str:
    return f"raremine-sql {kind.lower()} of run {backend.id}"


def set_dependent_comment(backend: Backend, kind: str, name: QualifiedName) -> None:
    set_ownership_comment(backend, kind, name, format_dependent_comment(backend, kind))


def is_result(entry: CatalogEntry) -> bool:
    return entry.kind == "TABLE" and entry.comment.startswith(RUN_RECORD_PREFIX)


def is_dependent_object(entry: CatalogEntry) -> bool:
    return bool(_DEPENDENT_COMMENT.match(entry.comment))


def parse_run_record(entry: CatalogEntry) -> RunRecord | None:
    """Return the run record of a result table, or None for any other object."""
    if not is_result(entry):
        return None
    try:
        record: RunRecord = json.loads(entry.comment.removeprefix(RUN_RECORD_PREFIX))
        is_newer = record["format"] > FORMAT
    except ValueError, KeyError, TypeError:
        raise InputError(
            f"The run record in the comment of {entry.name.table!r} is damaged. "
            "Drop the table in SQL, and mine it again."
        ) from None
    if is_newer:
        raise InputError(
            f"{entry.name.table!r} was stored by a newer raremine-sql, in format "
            f"{record['format']}, and this one reads up to {FORMAT}. Upgrade to use it."
        )
    if record["format"] == 1:
        record["kind"] = infer_result_kind(record["task"])
    return record


def load_current_record(catalog: Catalog, name: QualifiedName, run_id: str) -> RunRecord:
    """Return the record of the table `name`, which must still belong to run `run_id`."""
    if not (table := catalog.get_entry(name)):
        raise InputError(
            f"The result {name.table!r} was dropped or renamed. Mine or load it again."
        )
    if not (record := parse_run_record(table)) or record["id"] != run_id:
        raise InputError(
            f"{name.table!r} is no longer this result. If a later run replaced it, load that one."
        )
    return migrate_record(catalog, name, record)
