"""The public `RemoteTable`."""

from os import PathLike

from raremine_sql.backends.remote.url import parse_url
from raremine_sql.errors import InputError


class RemoteTable:
    """A table or view in PostgreSQL (`postgresql://user@host/database`) or SQLite
    (`sqlite:///path`), as a source. `name` may have a schema. Each call reads its current rows.

    A password may be in the URL, in PGPASSWORD or in ~/.pgpass. It is never stored or printed.

    >>> RemoteTable("postgresql://ann:secret@db/shop", "sales")
    RemoteTable('postgresql://ann@db/shop', 'sales')
    """

    def __init__(self, url: str | PathLike[str], name: str) -> None:
        self.url = parse_url(url)
        if not (isinstance(name, str) and name):
            raise InputError(f"name must be the name of a table or view, got {name!r}.")
        self.name = name

    def __repr__(self) -> str:
        return f"RemoteTable({str(self.url)!r}, {self.name!r})"
