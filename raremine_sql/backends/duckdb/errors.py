"""Translates DuckDB's exceptions into those of this package."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from raremine_sql.errors import Conflict, InputError, RaremineError

# The rest of such a message refers to SQL that the user did not write.
_SQL_DETAIL = re.compile(r"\n(?:LINE \d|Possible |  file = )")
_DISK_FULL = re.compile("No space left on device|Disk quota exceeded|File too large")
_OUT_OF_MEMORY_MESSAGE = (
    "DuckDB ran out of memory. It needs about 125 MB per thread, and a directory to spill to. "
    "Give it a higher memory_limit= or fewer threads=, or raise the minimum."
)
_OUT_OF_SPILL_SPACE_MESSAGE = (
    "DuckDB ran out of disk to spill to. Give it a larger temp_directory=, or raise the minimum."
)


@contextmanager
def translate_duckdb_errors() -> Iterator[None]:
    """Raise a RaremineError for a DuckDB error, and KeyboardInterrupt for an interrupted query."""
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        if "max_temp_directory_size" in str(error):
            raise RaremineError(_OUT_OF_SPILL_SPACE_MESSAGE) from error
        raise RaremineError(_OUT_OF_MEMORY_MESSAGE) from error
    except duckdb.Error as error:
        if match := _DISK_FULL.search(str(error)):
            raise RaremineError(
                f"Can't write: {match[0]}. Free some space, open the database again, and retry."
            ) from error
        if isinstance(error, duckdb.DataError | duckdb.ProgrammingError | duckdb.IOException):
            raise InputError(_SQL_DETAIL.split(str(error))[0].strip()) from error
        if isinstance(error, duckdb.TransactionException) and "onflict" in str(error):
            raise Conflict(
                f"Another connection is changing the same table. Try again later. {error}"
            ) from error
        raise RaremineError(str(error)) from error
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
