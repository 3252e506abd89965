"""Opens the files of a source as one relation."""

import io
import shutil
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from raremine_sql.backends import Backend, TempTable, create_backend, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.files.errors import translate_file_errors
from raremine_sql.sources.files.formats import open_file
from raremine_sql.sources.files.input_file import InputFile
from raremine_sql.sources.files.paths import (
    PartitionValues,
    expand_pattern,
    make_absolute,
    parse_partitions,
)
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import SourceRelation


def is_file_source(source: object) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and all(isinstance(path, PathLike) for path in source)
    return isinstance(source, PathLike | io.IOBase)


def open_files(
    backend: Backend, run_log: RunLog, source: Any, options: SourceOptions
) -> SourceRelation:
    """Open a path, a directory, a glob, a list of those, or a binary stream."""
    if isinstance(source, io.IOBase):
        patterns, descriptions = [], {_copy_stream(backend, source): "the input"}
        partitions = {}
    else:
        patterns = list(map(fspath, source if isinstance(source, list | tuple) else [source]))
        descriptions = {
            path: repr(str(path)) for pattern in patterns for path in expand_pattern(pattern)
        }
        partitions = parse_partitions(list(descriptions))
    is_single_file = len(patterns) == 1 and Path(patterns[0]).is_file()
    queries, partition_values, column_names = [], [], {}
    # An error would abort the caller's transaction, so a second connection validates each file.
    with backend.con.cursor() as cursor, create_backend(cursor) as probe:
        for path, description in descriptions.items():
            suffixes = frozenset(map(str.lower, path.suffixes))
            file = InputFile(probe, run_log, backend.create_temp_path, options, path, suffixes)
            with translate_file_errors(description):
                queries.append(query := open_file(file))
                rows = TempTable.from_query(query.sql)
                types = probe.get_column_types(query.sql)
                if backend.in_callers_transaction:
                    probe.execute_template(
                        "sources/files/reader/queries:scan_all_cells", source=rows
                    )
            names = set(map(str.casefold, types))
            values = {
                k: v for k, v in partitions.get(path, {}).items() if k.casefold() not in names
            }
            if is_single_file or [sql_type.id for sql_type in types.values()] == ["list"]:
                values = _select_requested_partitions(run_log, values, options)
            partition_values.append(values)
            column_names[description] = names | set(map(str.casefold, values))
    _validate_same_columns(column_names)
    files = zip(queries, partition_values, strict=True)
    union_sql = render("sources/files/reader/union_files", files=list(files))
    return replace(
        SourceRelation.from_sql(backend, union_sql, "file", ", ".join(patterns)),
        paths=list(map(make_absolute, patterns)),
        file_format=queries[0].properties | ({"files": len(queries)} if len(queries) > 1 else {}),
        is_text_file=all(query.is_text for query in queries),
        is_persistent=bool(patterns) and not any(query.is_copy for query in queries),
    )


def _select_requested_partitions(
    run_log: RunLog, values: PartitionValues, options: SourceOptions
) -> PartitionValues:
    """A partition of a single file is constant, and one beside baskets would make them a table."""
    requested_names = {name.casefold() for name in options.named_columns}
    if omitted_names := [name for name in values if name.casefold() not in requested_names]:
        run_log.log_notice(
            f"Excluded the partition {', '.join(map(repr, omitted_names))}, which no option names."
        )
    return {name: value for name, value in values.items() if name not in omitted_names}


def _copy_stream(backend: Backend, stream: Any) -> Path:
    if isinstance(stream, io.TextIOBase):
        raise InputError("The file is open as text. Open it with mode 'rb', or pass its path.")
    if stream.seekable():
        stream.seek(0)
    with (path := backend.create_temp_path()).open("wb") as output:
        shutil.copyfileobj(stream, output)
    return path


def _validate_same_columns(column_names: dict[str, set[str]]) -> None:
    (first_file, expected), *other_files = column_names.items()
    for file, actual in other_files:
        if actual != expected:
            raise InputError(
                f"{first_file} and {file} have different columns: only one has "
                f"{min(actual ^ expected)!r}. Mine them separately, or give them the same header."
            )
