"""Parses database URLs, and separates their secrets from the part that may be stored or printed."""

import re
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from urllib.parse import quote, unquote

from raremine_sql.errors import InputError

# SQLAlchemy appends a driver to the scheme, and pathlib collapses the slashes after it.
_SCHEME = re.compile(r"([a-z][a-z\d]+)(?:\+\w+)?:(?=/)", re.IGNORECASE)
_HOST = r"(?:\[[\w:.%]+\]|[^@/?:,\[]*)(?::\d*)?"
_PARAMETER = r"[\w%]+=[^&]*"
_POSTGRES_URL = re.compile(
    rf"""//(?:(?P<user>[^:/?]*)(?::(?P<password>[^/]*))?@)?
    (?P<location>{_HOST}(?:,{_HOST})*(?:/[^?@]*)?)
    (?:\?(?P<query>{_PARAMETER}(?:&{_PARAMETER})*)?)?""",
    re.VERBOSE,
)
_SECRET_PARAMETER = re.compile(r"password|secret|scram_\w+_key", re.IGNORECASE)
_EXAMPLES = "postgresql://user@host:5432/database or sqlite:///path"


@dataclass(frozen=True, repr=False)
class PostgresUrl:
    """It renders without its secrets. `parameters` are percent-encoded, as `name=value`."""

    address: str
    parameters: tuple[str, ...]
    secret_parameters: tuple[str, ...]

    def __str__(self) -> str:
        return _append_query(self.address, self.parameters)

    def build_connection_string(self, *default_parameters: str) -> str:
        """libpq uses the last value of a parameter that is repeated."""
        parameters = (*default_parameters, *self.parameters, *self.secret_parameters)
        return _append_query(self.address, parameters)


@dataclass(frozen=True)
class SQLiteUrl:
    path: Path

    def __str__(self) -> str:
        return f"sqlite:///{self.path}"


type DatabaseUrl = PostgresUrl | SQLiteUrl


def is_url(value: object) -> bool:
    return isinstance(value, str | PathLike) and bool(_SCHEME.match(fspath(value)))


def reject_url(source: object) -> None:
    """Raise an error with the right call if `source` is the URL of a database."""
    if is_url(source) and str(source).lower().startswith(("postgres", "sqlite")):
        raise InputError(
            "The source is the URL of a database, and must also name a table. Pass "
            "RemoteTable(url, name) or, in the command, the table as SOURCE with --from URL."
        )


def parse_url(url: str | PathLike[str]) -> DatabaseUrl:
    """Parse a URL, or the path of a SQLite file. No error quotes `url`, which may have a password.

    >>> print(parse_url("postgres://ann:p@ss@db:5432/shop?sslmode=require&sslpassword=key"))
    postgresql://ann@db:5432/shop?sslmode=require
    """
    if not isinstance(url, str | PathLike):
        raise InputError(f"The URL must be text, as in {_EXAMPLES}, got a {type(url).__name__}.")
    if not (scheme := _SCHEME.match(text := fspath(url))):
        if not Path(text).is_file():
            raise InputError(f"The URL must have the form {_EXAMPLES}, or name a SQLite file.")
        return SQLiteUrl(Path(text).absolute())
    remainder = text[scheme.end() :]
    match scheme[1].lower():
        case "postgres" | "postgresql":
            return _parse_postgres_url(remainder)
        case "sqlite" if re.match("///.", remainder):
            return SQLiteUrl(Path(remainder[3:]).expanduser().absolute())
        case "sqlite":
            raise InputError("Write a SQLite URL as sqlite:///relative or sqlite:////absolute.")
    raise InputError(f"The URL scheme {scheme[1]!r} is not supported. Use {_EXAMPLES}.")


def _parse_postgres_url(remainder: str) -> PostgresUrl:
    """libpq quotes a malformed token in its error, so it gets only tokens that are well-formed."""
    if not (match := _POSTGRES_URL.fullmatch(remainder)):
        raise InputError(
            "The URL must have the form postgresql://user:password@host:port/database?name=value. "
            "Percent-encode a / or & in the password, or set it in PGPASSWORD."
        )
    pairs = [("password", match["password"])] if match["password"] else []
    pairs += [pair.partition("=")[::2] for pair in (match["query"] or "").split("&") if pair]
    parameters: dict[bool, list[str]] = {False: [], True: []}
    for name, value in pairs:
        is_secret = bool(_SECRET_PARAMETER.search(unquote(name)))
        parameters[is_secret].append(f"{name}={_encode_token(value)}")
    user = f"{_encode_token(match['user'])}@" if match["user"] else ""
    address = f"postgresql://{user}{match['location']}"
    return PostgresUrl(address, tuple(parameters[False]), tuple(parameters[True]))


def _encode_token(token: str) -> str:
    return quote(unquote(token, errors="surrogateescape"), safe="", errors="surrogateescape")


def _append_query(address: str, parameters: tuple[str, ...]) -> str:
    return f"{address}?{'&'.join(parameters)}" if parameters else address
