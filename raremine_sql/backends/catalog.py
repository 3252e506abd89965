"""The interface of a catalog, which resolves the names that users give."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from raremine_sql.backends.identifiers import QualifiedName, parse_qualified_name
from raremine_sql.errors import InputError
from raremine_sql.validation import suggest_names


@dataclass(frozen=True)
class CatalogEntry:
    """A table, view or macro."""

    name: QualifiedName
    kind: str
    comment: str
    is_on_search_path: bool
    # Whether its database is the current one or TEMP, so that its name needs no database.
    is_local: bool


class Catalog(ABC):
    """The tables and views that are visible to a connection."""

    @abstractmethod
    def __iter__(self) -> Iterator[CatalogEntry]: ...

    @abstractmethod
    def get_macro(self, name: QualifiedName) -> CatalogEntry | None: ...

    @abstractmethod
    def resolve_new_table(self, text: str) -> QualifiedName:
        """Return the qualified name that a new table named `text` would get."""

    @property
    @abstractmethod
    def database_paths(self) -> dict[str, str | None]:
        """The name of each attached database, with the path of its file if it has one."""

    @abstractmethod
    def _find_entry(self, parts: list[str]) -> CatalogEntry | None: ...

    @abstractmethod
    def _is_read_only(self, database: str) -> bool: ...

    def validate_writable(self, name: QualifiedName) -> None:
        if self._is_read_only(name.database):
            raise InputError(
                f"Can't change {name.table!r}: the database {name.database!r} is read-only. "
                "Open it for writing, or mine with no into= for a temporary result."
            )

    def get_entry(self, name: QualifiedName) -> CatalogEntry | None:
        return self._find_entry([name.database, name.schema, name.table])

    def find_table(self, text: str) -> CatalogEntry | None:
        """Resolve `text` as a SQL name, or else as the literal name of one table or view."""
        return self._find_entry(parse_qualified_name(text)) or self._find_entry([text])

    def require_table(self, text: str, hint: str = "") -> CatalogEntry:
        if entry := self.find_table(text):
            return entry
        suggestion = suggest_names(text, (entry.name.table for entry in self), "tables and views")
        raise InputError(f"There is no table or view {text!r}. {suggestion} {hint}".strip())
