"""The interface of a connection to PostgreSQL or SQLite."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Any

from raremine_sql.backends.base import Row
from raremine_sql.backends.templates import render

type Batches = Generator[Any]


class RemoteConnection(ABC):
    """Its statements are not logged, since the SQL log is a script for DuckDB."""

    @abstractmethod
    def execute(self, statement: str) -> None: ...

    @abstractmethod
    def fetch_rows(self, query: str) -> list[Row]: ...

    @abstractmethod
    def fetch_batches(self, query: str) -> Batches:
        """Yield the rows of `query` as at least one Arrow batch."""

    def execute_template(self, template: str, **values: object) -> None:
        self.execute(render(template, **values))

    def fetch_template(self, template: str, **values: object) -> list[Row]:
        return self.fetch_rows(render(template, **values))
