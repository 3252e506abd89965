"""Weka's ARFF files, dense or sparse. Python parses the header, and DuckDB the rows."""

import re
from dataclasses import dataclass
from pathlib import Path

from raremine_sql.backends import render
from raremine_sql.errors import InputError
from raremine_sql.sources.files.input_file import FileQuery, InputFile
from raremine_sql.sources.relation import validate_column_count

# These are valid both in Python and in DuckDB.
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = rf"{_QUOTED}|[^,\s](?:[^,]*[^,\s])?"

_SIGNATURE = re.compile(r"(?i)(?:\s|%.*+)*+@relation\s")
_ATTRIBUTE = re.compile(
    rf"(?i)@attribute\s+(?P<name>{_QUOTED}|[^\s{{]+)\s*"
    rf"(?:\{{(?P<values>(?:{_QUOTED}|[^}}])*+)\}}|(?P<type>numeric|real|integer|string|date)\b)"
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class _Attribute:
    name: str
    # The declared values of a nominal attribute, which are never binned.
    values: list[str]
    # The value that a sparse row omits.
    default: str | None


def is_arff(file: InputFile) -> bool:
    return bool(_SIGNATURE.match(file.head))


def open_arff(file: InputFile) -> FileQuery:
    attributes, header_line_count = _parse_header(file.path)
    validate_column_count(len(attributes))
    sql = render(
        "sources/files/read_arff",
        path=file.path,
        attributes=attributes,
        skipped_line_count=header_line_count,
        quoted_pattern=_QUOTED,
        value_pattern=_VALUE,
    )
    return FileQuery(sql, {"format": "ARFF"})


def _parse_header(path: Path) -> tuple[list[_Attribute], int]:
    """Return the attributes, and the line number of `@data`."""
    attributes: list[_Attribute] = []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for line_number, line in enumerate(map(str.strip, file), 1):
            if attributes and line.lower().startswith("@data"):
                return attributes, line_number
            if match := _ATTRIBUTE.match(line):
                values = list(map(_unquote_value, re.findall(_VALUE, match["values"] or "")))
                is_number = (match["type"] or "").lower() in ("numeric", "real", "integer")
                default = "0" if is_number else next(iter(values), None)
                name = _unquote_value(match["name"])
                attributes.append(_Attribute(name, list(dict.fromkeys(values)), default))
            elif line and not line.lower().startswith(("%", "@relation")):
                raise InputError(
                    f"Its line {line_number} is not a nominal, numeric, string or date attribute "
                    f"of ARFF: {line[:60]!r}. Correct it, or save the data as CSV."
                )
    raise InputError("Its ARFF header has no @data line. It may be truncated.")


def _unquote_value(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1])
