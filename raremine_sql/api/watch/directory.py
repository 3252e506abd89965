"""Lists the data files of a directory, and detects which are still being written."""

import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG

from raremine_sql.sources.files.paths import IGNORED_PREFIXES

# The names of partial files, and of files that contain no source data.
_IGNORED_SUFFIXES = (
    ".tmp",
    ".part",
    ".partial",
    ".filepart",
    ".crdownload",
    ".swp",
    "~",
    ".duckdb",
    ".wal",
)


@dataclass(frozen=True, order=True)
class FileState:
    """A file's metadata at one point in time."""

    modified_ns: int
    path: Path
    size: int

    @classmethod
    def from_path(cls, path: Path) -> FileState | None:
        with suppress(FileNotFoundError):
            if S_ISREG((stat := path.stat()).st_mode):
                return cls(stat.st_mtime_ns, path, stat.st_size)
        return None

    def is_stable(self, seconds: float) -> bool:
        """Return whether it is unchanged for `seconds`, and not open for writing."""
        age_seconds = abs(time.time() - self.modified_ns / 1e9)
        return age_seconds >= seconds and not _is_open_for_writing(self.path)


def list_files(directory: Path) -> list[FileState]:
    """List the non-empty files that may contain data, oldest first."""
    paths = (
        path
        for path in directory.iterdir()
        if not path.name.startswith(IGNORED_PREFIXES)
        and not path.name.lower().endswith(_IGNORED_SUFFIXES)
    )
    return sorted(file for file in map(FileState.from_path, paths) if file and file.size)


def _is_open_for_writing(path: Path) -> bool:
    """Linux denies a read lease on a file that is open for writing. Other systems have no test."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        with path.open("rb") as file:
            # A writer breaks the lease with a signal, and the default one would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
