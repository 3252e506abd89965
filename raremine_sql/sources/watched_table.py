"""Recognizes a table that `watch` fills, whose cells are parsed like those of a file."""

from raremine_sql.backends.catalog import CatalogEntry

WATCHED_TABLE_COMMENT = "raremine-sql table of watched files"


def is_watched_table(entry: CatalogEntry) -> bool:
    return entry.kind == "TABLE" and entry.comment == WATCHED_TABLE_COMMENT
