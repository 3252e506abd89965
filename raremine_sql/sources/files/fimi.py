"""FIMI and SPMF files: one basket per line, with spaces between its items."""

import re
from dataclasses import dataclass

from raremine_sql.backends import render
from raremine_sql.errors import InputError
from raremine_sql.sources.files.delimited import TABLE_SUFFIXES
from raremine_sql.sources.files.input_file import FileQuery, InputFile
from raremine_sql.sources.files.line_labels import starts_with_sizes
from raremine_sql.sources.files.sample import MAX_PREAMBLE_ROWS, SEPARATORS, FileSample

_COMMENT_LINE = re.compile(r"(?m)^[#%@].*")
# A line with one plain item could be a time of day, or a row of a table.
_EVIDENCE = re.compile(r"[^\s|:] +[^\s|:]|\(")
_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE]-?\d+)?"


@dataclass(frozen=True)
class _Dialect:
    """A syntax of lines. Both patterns are valid in Python and in DuckDB."""

    line_pattern: str
    # Matches everything but the items, which `annotations` names.
    annotation_pattern: str = ""
    annotations: str = ""


# -1 ends a step, and -2 ends the sequence.
_SEQUENCE_DIALECT = _Dialect(
    r"[^\s,;|]+ ([^\t,;|]* )?(-1|-2( +\w+:\S+)?)",
    r" -2( .*)?$|<\d+>|\[[^\]]*\]|\([^)]*\)",
    "sequence order",
)
_DIALECTS = [
    _Dialect(r"\d+( +\d+)*"),
    _Dialect(
        rf"\d+(,\d+)?( +\d+(,\d+)?)* *(: *{_NUMBER}( +{_NUMBER})* *){{2,3}}",
        r",\d+|:.*",
        "utilities",
    ),
    _Dialect(rf"\d+( +\d+)* *: *{_NUMBER}( +{_NUMBER})*", ":.*", "weights"),
    _Dialect(r"\d+( +\d+)* *\| *\d+", r"\|.*", "timestamps"),
    _Dialect(rf"(\d+ ?\({_NUMBER}\) *)+", r"\([^)]*\)", "probabilities"),
    _SEQUENCE_DIALECT,
]


def is_fimi(file: InputFile) -> bool:
    """Whether its lines are in a dialect, or are words that no separator or suffix makes cells."""
    options, lines = file.options, _list_lines(file)
    if options.is_table or options.item_separator or options.separator not in (None, " "):
        return False
    if options.separator or _detect_dialect(lines):
        return True
    has_separator = any(separator in line for line in lines for separator in SEPARATORS)
    return not (has_separator or file.suffixes & TABLE_SUFFIXES or file.is_markup)


def open_fimi(file: InputFile) -> FileQuery:
    options, lines = file.options, _list_lines(file)
    dialect, start_index = _detect_dialect(lines) or (None, 0)
    if not dialect or options.header is False:
        start_index = next((i + 1 for i, line in enumerate(lines) if line and options.header), 0)
    file.log_skipped_lines(list(filter(None, lines[:start_index])), "above the baskets")
    sample = FileSample.from_lines(lines[start_index:])
    if not (dialect or options.layout or options.recorded_source):
        _reject_table(sample)
    annotations = dialect.annotations if dialect else ""
    has_steps = dialect is _SEQUENCE_DIALECT
    if annotations and not (has_steps and options.with_steps):
        file.run_log.log_notice(f"Read the items of an SPMF file, without its {annotations}.")
    if has_sizes := not annotations and starts_with_sizes(sample):
        file.run_log.log_notice("Excluded the first number of each line as the size of its basket.")
    sql = render(
        "sources/files/read_fimi",
        path=file.path,
        skipped_line_count=start_index,
        dialect=annotations and dialect,
        has_sizes=has_sizes,
        has_steps=has_steps,
        is_nested=has_steps and options.with_steps,
        has_item_names="\n@ITEM=" in f"\n{file.head}",
    )
    return FileQuery(
        sql, {"format": "SPMF" if annotations else "FIMI", "has_steps": has_steps or None}
    )


def _list_lines(file: InputFile) -> list[str]:
    """Return the first lines, with each comment as an empty line."""
    return [line.strip() for line in _COMMENT_LINE.sub("", file.head).split("\n", 2000)[:2000]]


def _detect_dialect(lines: list[str]) -> tuple[_Dialect, int] | None:
    """Return the dialect of most lines, and the number of lines above the first that is in it."""
    for dialect in _DIALECTS:
        pattern = re.compile(dialect.line_pattern)
        matches = {index: line for index, line in enumerate(lines) if pattern.fullmatch(line)}
        start_index = min(matches, default=0)
        other_indexes = [index for index, line in enumerate(lines) if line and index not in matches]
        is_evident = any(map(_EVIDENCE.search, matches.values()))
        if (
            not is_evident
            or len(matches) <= 2 * len(other_indexes)
            or start_index > MAX_PREAMBLE_ROWS
        ):
            continue
        # Another line among integers has words as items. Among annotated lines, it is an error.
        if dialect.annotations or max(other_indexes, default=0) <= start_index:
            return dialect, start_index
    return None


def _reject_table(sample: FileSample) -> None:
    is_table = len(sample.rows) > 3 and sample.is_fixed_width
    if is_table and FileSample(sample.rows[1:]).has_mixed_types:
        raise InputError(
            "Its lines have the same number of words, with numbers in only some positions, so it "
            'could contain baskets or a table. Pass layout="baskets" for one basket per line, or '
            "layout=\"wide\" and separator=' ' for a table."
        )
