"""Parses qualified names, and quotes identifiers and literals."""

import re
from dataclasses import dataclass

lazy from sqlglot import exp

_IDENTIFIER = r'([^\W\d][\w$]*|"(?:[^"]|"")+")'
_QUALIFIED_NAME = re.compile(rf"{_IDENTIFIER}(?:\.{_IDENTIFIER})?(?:\.{_IDENTIFIER})?")


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_literal(text: object) -> str:
    """Views, comments and COPY accept no bound parameters, so their values are quoted."""
    return "'" + str(text).replace("'", "''") + "'"


def quote_spark_identifier(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql("spark")


def quote_spark_literal(text: str) -> str:
    return exp.Literal.string(text).sql("spark")


def parse_qualified_name(name: str) -> list[str]:
    """Split a name in SQL syntax into its parts. Any other text is one literal part.

    >>> parse_qualified_name('shop."order lines"'), parse_qualified_name("order lines")
    (['shop', 'order lines'], ['order lines'])
    """
    if not (match := _QUALIFIED_NAME.fullmatch(name)):
        return [name]
    parts = filter(None, match.groups())
    return [part[1:-1].replace('""', '"') if part[0] == '"' else part for part in parts]


@dataclass(frozen=True)
class QualifiedName:
    """The full name of a table or view. It renders as quoted SQL."""

    database: str
    schema: str
    table: str

    def __str__(self) -> str:
        return ".".join(map(quote_identifier, (self.database, self.schema, self.table)))

    @property
    def spark_sql(self) -> str:
        return ".".join(map(quote_spark_identifier, (self.database, self.schema, self.table)))

    @property
    def schema_qualified_sql(self) -> str:
        """The name without its database, which changes when the file is renamed."""
        return ".".join(map(quote_identifier, (self.schema, self.table)))

    @property
    def short_name(self) -> str:
        """The shortest name that resolves to this one from its database's main schema."""
        return (
            self.table
            if self.schema == "main" and parse_qualified_name(self.table) == [self.table]
            else self.schema_qualified_sql
        )

    @property
    def is_temporary(self) -> bool:
        return self.database == "temp"

    def with_table(self, table: str) -> QualifiedName:
        return QualifiedName(self.database, self.schema, table)

    def with_suffix(self, suffix: str) -> QualifiedName:
        return self.with_table(f"{self.table}_{suffix}")
