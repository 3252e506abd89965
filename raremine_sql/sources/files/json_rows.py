"""JSON Lines and JSON files, whose objects are rows and whose arrays are baskets."""

import re

from duckdb.sqltypes import DuckDBPyType

from raremine_sql.backends import TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.sources.columns.notices import format_names
from raremine_sql.sources.files.input_file import FileQuery, InputFile
from raremine_sql.sources.relation import MAX_COLUMN_COUNT, Column

_LINE_SUFFIXES = {".jsonl", ".ndjson"}
# An object, or an array of objects or arrays.
_SIGNATURE = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[\s*["\d\]]')
_FLAT_ARRAY = re.compile(r'\s*\[\s*["\d\]]')
_NESTED_KINDS = ("list", "struct", "map")
_REWRITE_SUGGESTION = "Save it as an array with one object per row, or one array per basket."


def is_json(file: InputFile) -> bool:
    if file.suffixes & {*_LINE_SUFFIXES, ".json"} or _SIGNATURE.match(file.head):
        return True
    return not file.suffixes and bool(_FLAT_ARRAY.match(file.head))


def open_json(file: InputFile) -> FileQuery:
    sql = render("sources/files/json/read_json", path=file.path, max_key_count=MAX_COLUMN_COUNT)
    types = file.probe.get_column_types(sql)
    if list(types) == ["json"] and types["json"].id == "map":
        raise InputError(
            f"It has over {MAX_COLUMN_COUNT:,} keys, which is the limit. "
            "Write each line as a list of items."
        )
    is_object = file.head.lstrip().startswith("{") and not file.suffixes & _LINE_SUFFIXES
    is_nested = any(sql_type.id in _NESTED_KINDS for sql_type in types.values())
    if is_object and is_nested and file.probe.count_rows(sql) == 1:
        sql = _unwrap_document(file, sql, types)
        types = file.probe.get_column_types(sql)
    sql = render(
        "sources/files/json/cast_to_text",
        rows=TempTable.from_query(sql),
        types={name: str(sql_type) for name, sql_type in types.items()},
    )
    return FileQuery(sql, {"format": "JSON", "encoding": None}, is_text=False)


def _unwrap_document(file: InputFile, sql: str, types: dict[str, DuckDBPyType]) -> str:
    """Return the query of the rows in a file that is one object, unless that is itself a row."""
    document = TempTable.from_query(sql)
    columns = [Column.from_type(*column) for column in types.items()]
    names = {column.name.casefold() for column in columns if column.kind not in _NESTED_KINDS}
    requested_names = {name.casefold() for name in file.options.named_columns}
    are_flat_lists = all(c.is_list and c.kind not in _NESTED_KINDS for c in columns)
    if are_flat_lists and len(columns) > 1:
        if file.options.has_list_layout:
            return render("sources/files/json/queries:list_values", document=document)
        if not (requested_names and requested_names <= names):
            raise InputError(
                f"It is one JSON object, whose keys {format_names(list(types)[:3])} could name "
                'baskets or columns. Pass layout="baskets" if each value is a basket. '
                "Otherwise, save it as an array with one object per row."
            )
        return render("sources/files/json/queries:zip_values", document=document)
    if (requested_names and requested_names <= names) or len(names) == len(columns):
        return sql
    nested = [column for column in columns if column.is_list or column.kind in _NESTED_KINDS]
    if [(column.kind, column.is_list) for column in nested] == [("struct", False)]:
        inner_sql = render(
            "sources/files/json/queries:unnest_object", document=document, column=nested[0]
        )
        inner_types = file.probe.get_column_types(inner_sql)
        if any(sql_type.id in _NESTED_KINDS for sql_type in inner_types.values()):
            return _unwrap_document(file, inner_sql, inner_types)
    arrays = [column for column in columns if column.is_list and column.kind in _NESTED_KINDS]
    # pandas writes the header of its "split" format under this key.
    if len(arrays) != 1 or "columns" in names:
        is_row = bool(names) and not arrays
        if is_row or file.options.recorded_source:
            return sql
        raise InputError(
            f"It is one JSON object with the keys {format_names(list(types))}, and no single "
            f"key has the rows. {_REWRITE_SUGGESTION}"
        )
    [array] = arrays
    file.run_log.log_notice(f"Read the rows under the JSON key {array.name!r}.")
    return render("sources/files/json/queries:unnest_array", document=document, array=array)
