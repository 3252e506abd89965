"""The file formats. Each recognizes itself, and a file that none recognizes is an error."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from raremine_sql.backends import render
from raremine_sql.errors import InputError
from raremine_sql.sources.files.arff import is_arff, open_arff
from raremine_sql.sources.files.baskets import has_list_lines, open_baskets, open_list_lines
from raremine_sql.sources.files.decoding import convert_to_utf8, decompress_file
from raremine_sql.sources.files.delimited import DelimitedFile, is_delimited
from raremine_sql.sources.files.evidence import detect_layout
from raremine_sql.sources.files.fimi import is_fimi, open_fimi
from raremine_sql.sources.files.input_file import FileQuery, InputFile
from raremine_sql.sources.files.json_rows import is_json, open_json
from raremine_sql.sources.files.table import open_table
lazy from raremine_sql.backends.remote.sqlite import is_sqlite_file
lazy from raremine_sql.sources.files.workbook import convert_sheet_to_csv
lazy from raremine_sql.sources.remote.diagnostics import build_sqlite_file_error


class FileFormat(NamedTuple):
    recognize: Callable[[InputFile], bool]
    open: Callable[[InputFile], FileQuery]


def open_file(original: InputFile) -> FileQuery:
    file = replace(original, path=decompress_file(original.path, original.create_path))
    if not file.signature:
        raise InputError("It is empty. Save it again, or mine another.")
    if file.signature == b"SQLi" and is_sqlite_file(file.path):
        raise build_sqlite_file_error(file.path)
    if file.options.sheet is not None and not _is_workbook(file):
        raise InputError(f"It is not an xlsx workbook. Omit sheet={file.options.sheet!r}.")
    query = _open_first_match(file, _BINARY_FORMATS) or _open_text(file)
    return replace(query, is_copy=query.is_copy or file.path != original.path)


def _open_first_match(file: InputFile, formats: list[FileFormat]) -> FileQuery | None:
    return next((entry.open(file) for entry in formats if entry.recognize(file)), None)


def _open_text(file: InputFile) -> FileQuery:
    path, encoding = convert_to_utf8(file.run_log, file.path, file.create_path, file.options)
    if not (query := _open_first_match(replace(file, path=path), _TEXT_FORMATS)):
        raise InputError(
            "Its content is not CSV, FIMI, SPMF, ARFF, JSON, xlsx or Parquet. "
            "Save the data in one of these formats."
        )
    properties = {"format": None, "encoding": encoding} | query.properties
    return replace(query, properties=properties, is_copy=path != file.path)


def _is_parquet(file: InputFile) -> bool:
    return file.signature == b"PAR1" or bool(file.suffixes & {".parquet", ".pq"})


def _open_parquet(file: InputFile) -> FileQuery:
    sql = render("sources/files/reader/queries:read_parquet", path=file.path)
    return FileQuery(sql, {"format": "Parquet"}, is_text=False)


def _is_workbook(file: InputFile) -> bool:
    return file.signature == b"PK\x03\x04"


def _open_workbook(file: InputFile) -> FileQuery:
    path, sheet = convert_sheet_to_csv(file.path, file.create_path, file.options.sheet)
    query = _open_delimited(replace(file, path=path, options=replace(file.options, separator=",")))
    properties = query.properties | {"format": "xlsx", "sheet": sheet, "separator": None}
    return replace(query, properties=properties, is_copy=True)


def _open_delimited(input_file: InputFile) -> FileQuery:
    file = DelimitedFile.from_input_file(input_file)
    if not file.sample.rows:
        raise InputError("It is empty: it has no rows. Save it again, or mine another.")
    comments = [line for line in file.comment_lines if line.startswith("#")]
    file.log_skipped_lines(comments, "of comments")
    query = open_baskets(file) if detect_layout(file) == "baskets" else open_table(file)
    properties = {"format": "CSV", "separator": file.separator} | query.properties
    return replace(query, properties=properties)


# A format precedes those whose syntax includes its own: ARFF rows and JSON arrays are valid CSV.
_BINARY_FORMATS = [FileFormat(_is_parquet, _open_parquet), FileFormat(_is_workbook, _open_workbook)]
_TEXT_FORMATS = [
    FileFormat(is_arff, open_arff),
    FileFormat(is_json, open_json),
    FileFormat(has_list_lines, open_list_lines),
    FileFormat(is_fimi, open_fimi),
    FileFormat(is_delimited, _open_delimited),
]
