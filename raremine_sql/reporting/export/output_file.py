"""Validates the path of an output file, and writes it atomically."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from raremine_sql.backends.staging import write_atomically
from raremine_sql.errors import InputError


def validate_output_path(path: Path, replace: bool, suffixes: Sequence[str]) -> None:
    """Raise InputError for a suffix not in `suffixes`, a missing directory or an existing file."""
    if path.suffix.lower() not in suffixes:
        raise InputError(
            f"Cannot write {str(path)!r}: its suffix must be one of {', '.join(suffixes)}."
        )
    if not path.parent.is_dir():
        raise InputError(
            f"Cannot write {str(path)!r}: its directory does not exist. Create it first."
        )
    if os.path.lexists(path) and not replace:
        raise InputError(f"{str(path)!r} exists. Pass replace=True, or choose another path.")


@contextmanager
def open_output_path(path: Path, replace: bool, suffixes: Sequence[str]) -> Iterator[Path]:
    """Yield a staging path, which is renamed to `path` unless the block raises."""
    validate_output_path(path, replace, suffixes)
    try:
        with write_atomically(path, replace=replace) as staging_path:
            yield staging_path
            validate_output_path(path, replace, suffixes)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!r}: {error.strerror}.") from error
