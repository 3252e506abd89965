"""The interface of a result store, which saves and drops result tables atomically."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from raremine_sql.backends import Backend, Feature, QualifiedName
from raremine_sql.backends.catalog import Catalog, CatalogEntry
from raremine_sql.backends.interrupts import defer_interrupt
from raremine_sql.errors import InputError
from raremine_sql.result_kinds import ResultKind
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.dependent_objects import (
    list_dependent_objects,
    list_reserved_objects,
    migrate_stored_objects,
)
from raremine_sql.storage.ownership import (
    is_dependent_object,
    load_current_record,
    parse_run_record,
)
from raremine_sql.storage.result_definition import ResultDefinition

# Builds the run record from the result's row count.
type RecordBuilder = Callable[[int], RunRecord]


class ResultStore(ABC):
    """The results that are visible to the connection of `backend`."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    @abstractmethod
    def save_result(
        self,
        definition: ResultDefinition,
        into: QualifiedName | None,
        replace: bool,
        build_record: RecordBuilder,
    ) -> tuple[QualifiedName, RunRecord]:
        """Create the result table. Without `into` it is TEMP, and has no views or macros."""

    def migrate_result(self, name: QualifiedName, record: RunRecord) -> None:
        """Store a result of an earlier format in the current one, if that can be done atomically.
        Otherwise each load migrates the record in memory.
        """
        if self._backend.supports_feature(Feature.TRANSACTIONS):
            with defer_interrupt(), self._backend.open_transaction():
                migrate_stored_objects(self._backend, name, record)

    def drop_result(self, name: QualifiedName, run_id: str) -> bool:
        """Drop the table of run `run_id` and its dependent objects. Return whether it existed."""
        with defer_interrupt(), self._backend.open_transaction():
            catalog = self._backend.read_catalog()
            if table := catalog.get_entry(name):
                load_current_record(catalog, name, run_id)
                catalog.validate_writable(name)
                self._drop_entries([*list_dependent_objects(catalog, table), table])
        return table is not None

    def _generate_names(self, into: QualifiedName | None) -> tuple[QualifiedName, QualifiedName]:
        """Return the names of the result table and of its staging table."""
        name = into or QualifiedName("temp", "main", f"raremine_result_{self._backend.id}")
        return name, name.with_table(f"raremine_{self._backend.id}_staging")

    def _drop_entries(self, entries: list[CatalogEntry]) -> None:
        self._backend.drop_objects([(entry.kind, entry.name) for entry in entries])


def find_conflicting_objects(
    catalog: Catalog, name: QualifiedName, replace: bool, kind: ResultKind
) -> list[CatalogEntry]:
    """Return the objects to drop before a result is saved as `name`, or raise if one must stay."""
    catalog.validate_writable(name)
    table, reserved = catalog.get_entry(name), list_reserved_objects(catalog, name, kind)
    for entry in filter(None, [table, *reserved]):
        if not (parse_run_record(entry) if entry is table else is_dependent_object(entry)):
            raise InputError(
                f"Can't store {name.table!r}: the {entry.kind.lower()} {entry.name.table!r} "
                "exists, and raremine did not make it. Choose another name for into=."
            )
    if not name.is_temporary and catalog.get_entry(QualifiedName("temp", name.schema, name.table)):
        raise InputError(
            f"Can't store {name.table!r}: a TEMP table or view would hide it, and this run did not "
            "make it. Choose another name for into=."
        )
    if not table:
        return reserved
    if not replace:
        raise InputError(
            f"The result {name.table!r} exists. Pass replace=True, or give into= another name."
        )
    return [*dict.fromkeys([*reserved, *list_dependent_objects(catalog, table)]), table]
