"""One file of a source, before and after its format is known."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from raremine_sql.backends import Backend
from raremine_sql.run_record import RunLog
from raremine_sql.sources.files.decoding import PathFactory
from raremine_sql.sources.files.sample import read_head
from raremine_sql.sources.options import SourceOptions


@dataclass(frozen=True)
class InputFile:
    """An uncompressed file at `path`, which may be a converted copy."""

    # A connection on which a failed query does not abort the caller's transaction.
    probe: Backend
    run_log: RunLog
    create_path: PathFactory
    options: SourceOptions
    path: Path
    # Those of the original name, in lower case.
    suffixes: frozenset[str]

    @cached_property
    def signature(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(4)

    @cached_property
    def head(self) -> str:
        """The first lines of a UTF-8 file."""
        return read_head(self.path)

    @property
    def is_markup(self) -> bool:
        """Whether it is XML or HTML, such as the error page of a failed download."""
        return bool(re.match(r"(?i)\s*<(\?xml|!doctype|html)", self.head))

    def log_skipped_lines(self, lines: list[str], description: str) -> None:
        if count := len(lines):
            self.run_log.log_notice(
                f"Skipped {count} line{'s' * (count > 1)} {description}: {lines[0][:60]!r}."
            )


@dataclass(frozen=True)
class FileQuery:
    """The query of a file's rows, and the `properties` of its format for the run record."""

    sql: str
    properties: dict[str, Any]
    # Whether it reads a temporary copy of the file.
    is_copy: bool = False
    # Whether the cells are text that has no declared type.
    is_text: bool = True
