"""Expands a path, directory or glob to files, and parses Hive partitions such as `year=2024/`."""

import glob
import re
from collections import defaultdict
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from raremine_sql.errors import InputError

# Hidden files, lock files, and metadata such as _SUCCESS.
IGNORED_PREFIXES = (".", "~$", "_")

_PARTITION = re.compile(r"[^=]+=[^=]*")
_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL", "")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")

type PartitionValues = dict[str, str | int | None]


def make_absolute(pattern: str) -> str:
    """Return a path or glob that does not depend on the working directory."""
    directory = str(Path.cwd())
    return str(Path(directory if Path(pattern).exists() else glob.escape(directory), pattern))


def expand_pattern(pattern: str) -> list[Path]:
    """Return the file with this name, the files below this directory, or those of a glob."""
    if Path(pattern).is_file():
        return [Path(pattern)]
    if Path(pattern).is_dir():
        return _list_data_files(Path(pattern))
    matches = map(Path, sorted(glob.glob(pattern, recursive=True)))  # noqa: PTH207
    if paths := [path for path in matches if path.is_file()]:
        return paths
    raise InputError(f"There is no file {pattern!r}. Check the path and the working directory.")


def parse_partitions(paths: list[Path]) -> dict[Path, PartitionValues]:
    """Return the values in the `name=value` directories directly above each file."""
    partitions: dict[Path, PartitionValues] = defaultdict(dict)
    text_names = set()
    for path in paths:
        directories = takewhile(_PARTITION.fullmatch, reversed(path.absolute().parent.parts))
        for directory in reversed(list(directories)):
            name, text = map(unquote, directory.split("="))
            partitions[path][name] = None if text in _NULL_PARTITIONS else text
            if not (text in _NULL_PARTITIONS or _PLAIN_INTEGER.fullmatch(text)):
                text_names.add(name)
    return {
        path: {name: v if v is None or name in text_names else int(v) for name, v in values.items()}
        for path, values in partitions.items()
    }


def _list_data_files(directory: Path) -> list[Path]:
    if (directory / "_delta_log").is_dir():
        raise InputError(
            f"{str(directory)!r} is a Delta table, whose files may include deleted rows. "
            "Read it with a Delta library, and pass the frame."
        )
    paths = [
        path
        for path in sorted(directory.rglob("*", recurse_symlinks=True))
        if path.is_file()
        and path.stat().st_size
        and not any(map(_is_ignored, path.relative_to(directory).parts))
    ]
    if not paths:
        raise InputError(f"The directory {str(directory)!r} has no data file. Check the path.")
    return paths


def _is_ignored(name: str) -> bool:
    return name.startswith(IGNORED_PREFIXES) and not _PARTITION.fullmatch(name)
