"""A time zone as a table of UTC offsets, since SQLite has no zones and the others' names differ."""

from functools import cache

import duckdb

from raremine_sql.backends import create_backend


@cache
def fetch_utc_offsets(time_zone: str) -> list[tuple[int, int]]:
    """Return (Unix time of the transition, UTC offset) in seconds. The first has no lower bound."""
    with duckdb.connect() as con, create_backend(con) as backend:
        return backend.execute_template(
            "tasks/scoring/time_zones/find_utc_offsets", time_zone=time_zone
        )
