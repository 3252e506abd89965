"""The errors for a remote database that was given as another kind of source."""

from pathlib import Path

from raremine_sql.backends.remote.sqlite import list_sqlite_tables
from raremine_sql.errors import InputError
from raremine_sql.validation import suggest_names


def build_sqlite_file_error(path: Path) -> InputError:
    """The message continues "Can't read the file"."""
    names = list_sqlite_tables(path)
    url, name = f"sqlite:///{path}", names[0] if names else "NAME"
    return InputError(
        f"It is a SQLite database. {suggest_names('', names, 'tables and views')} "
        f"Pass RemoteTable({url!r}, {name!r}) as the source or, in the command, the table as "
        f"SOURCE with --from {url!r}."
    )
