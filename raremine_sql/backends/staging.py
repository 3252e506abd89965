"""Atomic file writes, and temporary directories that a later process cleans up after a kill."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4
lazy import sqlite3

_LOCK_FILE = "raremine.lock"
# Created once the lock is held, so a directory with this file and a free lock is abandoned.
_MARKER_FILE = "raremine.locked"
# Owner-only on POSIX. Windows ignores any mode but 0o700, so the parent's ACL is inherited.
_STAGING_MODE = 0o1700


@contextmanager
def write_atomically(path: Path, *, replace: bool) -> Iterator[Path]:
    """Yield a staging path, which becomes `path` in one step if the block raises nothing.

    Without `replace`, raise FileExistsError if `path` exists by then.
    """
    with _create_directory(path.parent.absolute(), ".raremine-", _STAGING_MODE) as directory:
        yield (staging_path := directory / "staging")
        if replace:
            if path.is_file():
                shutil.copymode(path, staging_path)
            staging_path.replace(path)
            return
        try:
            # Unlike a rename, this fails if another process has just created `path`.
            path.hardlink_to(staging_path)
        except OSError:
            if path.exists(follow_symlinks=False):
                raise
            # The file system has no hard links.
            staging_path.rename(path)


def create_temporary_directory(parent: str | Path | None = None) -> AbstractContextManager[Path]:
    """Return a context with an owner-only directory in `parent`, or in the system's."""
    return _create_directory(Path(parent or gettempdir()).absolute(), "raremine-", 0o700)


@contextmanager
def _create_directory(parent: Path, prefix: str, mode: int) -> Iterator[Path]:
    for candidate in parent.glob(prefix + "[0-9a-f]" * 32):
        with suppress(OSError, sqlite3.Error):
            if (candidate / _MARKER_FILE).is_file():
                with _lock_directory(candidate):
                    pass
                shutil.rmtree(candidate)
    (directory := parent / f"{prefix}{uuid4().hex}").mkdir(mode)
    with ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, directory, ignore_errors=True)
        # With no lock support the directory gets no marker, so no other process removes it.
        with suppress(sqlite3.Error):
            cleanup.enter_context(_lock_directory(directory))
            (directory / _MARKER_FILE).touch()
        yield directory


@contextmanager
def _lock_directory(directory: Path) -> Iterator[None]:
    """SQLite has the standard library's only lock that works across platforms and threads."""
    lock_path = directory / _LOCK_FILE
    with closing(sqlite3.connect(lock_path, timeout=0, check_same_thread=False)) as lock:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield
