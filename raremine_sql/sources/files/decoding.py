"""Converts a file to what DuckDB's readers require: uncompressed UTF-8 with uniform line endings.

A file that needs no conversion is read in place. Any other is copied block by block.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Literal

lazy import chardet
lazy from xopen import xopen

from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.files.errors import LONG_LINE_MESSAGE, MAX_LINE_BYTES
from raremine_sql.sources.options import SourceOptions

PathFactory = Callable[[], Path]

_BLOCK_SIZE = 2**18
_COMPRESSION_SIGNATURES: dict[Literal["gz", "bz2", "xz", "zst"], bytes] = {
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9]1AY",
    "xz": rb"\xfd7zXZ",
    # A frame of data, or a skippable frame.
    "zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
# These differ from MacRoman in a few letters, and are too rare to compete with it.
_EXCLUDED_ENCODINGS = ("mac-latin2", "mac-greek", "mac-cyrillic", "mac-turkish", "mac-iceland")
# The most common code page is accepted whenever chardet ranks it first. Another must be twice as
# likely as it, and clearly more likely than the rest.
_COMMON_ENCODING = "windows-1252"
_COMMON_CONFIDENCE_RATIO, _OTHER_CONFIDENCE_RATIO = 2, 1.4
# A line of whitespace, or a Markdown code fence.
_IGNORED_LINE = r"(?m)^(?:[ \t]+|```\w*)(?=\r?$)"


def decompress_file(path: Path, create_path: PathFactory) -> Path:
    with path.open("rb") as file:
        head = file.read(8)
    names = [name for name, pattern in _COMPRESSION_SIGNATURES.items() if re.match(pattern, head)]
    if not names:
        return path

    output_path = create_path()
    try:
        with (
            xopen(path, "rb", threads=0, format=names[0]) as file,
            output_path.open("wb") as output,
        ):
            output.writelines(_read_blocks(file, b"\n\r"))
    except InputError:
        raise
    except Exception as error:  # Each compression library has its own exception types.
        raise InputError(
            f"It can't be decompressed, so it may be truncated or corrupt: {error}"
        ) from error
    return output_path


def convert_to_utf8(
    run_log: RunLog, path: Path, create_path: PathFactory, options: SourceOptions
) -> tuple[Path, str]:
    """Return a path from which DuckDB can read the text, and the original encoding."""
    encoded_text, is_normalized = _scan_file(path)
    encoding = options.encoding or "utf-8"
    if encoded_text and not options.encoding:
        encoding = _detect_encoding(run_log, encoded_text, options)
    if encoding in ("utf-8", "utf-8-sig") and is_normalized:
        return path, encoding
    output_path, line_number = create_path(), 1
    try:
        with (
            path.open(encoding="utf-8-sig" if encoding == "utf-8" else encoding) as file,
            output_path.open("w", encoding="utf-8") as output,
        ):
            for block in _read_blocks(file, "\n"):
                if (nul_index := block.find("\0")) >= 0:
                    line_number += block.count("\n", 0, nul_index)
                    raise InputError(
                        f"Its line {line_number} has a NUL byte. If the file is text, remove it. "
                        "If not, save it as CSV, xlsx or Parquet."
                    )
                line_number += block.count("\n")
                output.write(re.sub(_IGNORED_LINE, "", block))
    except UnicodeError as error:
        raise InputError(
            f"It is not text in {encoding}. If it is text, pass its encoding=. If not, save it as "
            "CSV, xlsx or Parquet."
        ) from error
    return output_path, encoding


def _scan_file(path: Path) -> tuple[bytes, bool]:
    """Return the first bytes that are not UTF-8 text, and whether the lines need no change."""
    first_block = block = encoded_text = b""
    line_endings: set[str] = set()
    has_nul = has_utf8 = False
    with path.open("rb") as file:
        for block in _read_blocks(file, b"\n\r"):
            first_block = first_block or block
            if b"\0" in block:
                has_nul, encoded_text = True, encoded_text or block
            elif not (encoded_text or has_utf8 or block.isascii()):
                encoded_text = _find_encoded_text(block)
                has_utf8 = not encoded_text
            if b"\r" in block:
                line_endings.add("CRLF" if block.count(b"\r") == block.count(b"\n") else "mixed")
            elif b"\n" in block:
                line_endings.add("LF")
    has_ignored_lines = re.search(_IGNORED_LINE.encode(), first_block + b"\n" + block)
    return encoded_text, line_endings in ({"LF"}, {"CRLF"}) and not (has_nul or has_ignored_lines)


def _find_encoded_text(block: bytes) -> bytes:
    """Return `block` from just before its first non-ASCII line, since chardet reads only the start.

    UTF-8 gives nothing. So does a mix with it, which fails with a line number when it is read.
    """
    lines = [line for line in block.splitlines() if not line.isascii()]
    if 3 * sum(line.decode(errors="ignore").encode() == line for line in lines) >= len(lines):
        return b""
    return block[max(block.index(lines[0]) - 32, 0) :]


def _detect_encoding(run_log: RunLog, data: bytes, options: SourceOptions) -> str:
    """Return chardet's result, unless another that is about as likely gives different text."""
    detections = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        exclude_encodings=_EXCLUDED_ENCODINGS,
        prefer_superset=True,
    )
    common_text = data.decode(_COMMON_ENCODING, "replace")
    encodings_by_text: dict[str, str] = {}
    for detection in detections:
        text = data.decode(name := (detection["encoding"] or "utf-8").lower(), "replace")
        ratio = _COMMON_CONFIDENCE_RATIO if text == common_text else _OTHER_CONFIDENCE_RATIO
        if ratio * detection["confidence"] >= detections[0]["confidence"]:
            encodings_by_text.setdefault(text, _COMMON_ENCODING if text == common_text else name)
    encoding, *alternatives = encodings_by_text.values()
    if encoding.startswith("utf") or b"\0" in data:
        return encoding
    if alternatives and encoding != _COMMON_ENCODING:
        recorded_encoding: str = options.recorded_file.get("encoding", "utf-8")
        if recorded_encoding.startswith("utf"):
            raise _build_encoding_error(data, [encoding, *alternatives])
        encoding = recorded_encoding
    run_log.log_notice(f"Decoded the text as {encoding}. If characters are wrong, pass encoding=.")
    return encoding


def _build_encoding_error(data: bytes, encodings: list[str]) -> InputError:
    encodings = list(dict.fromkeys([*encodings[:4], _COMMON_ENCODING]))
    words = dict.fromkeys(re.findall(rb"[A-Za-z\x80-\xff]+", data))
    word = max(words, key=lambda w: (len({w.decode(n, "replace") for n in encodings}), len(w)))
    readings = (
        f"{word.decode(name, 'replace')[:40]!r} with encoding={name!r}" for name in encodings
    )
    return InputError(
        f"Its encoding is ambiguous. One word is {', '.join(readings)}. "
        "Pass the encoding= that is right, or save the file as UTF-8."
    )


def _read_blocks[Text: (bytes, str)](file: IO[Text], line_endings: Text) -> Iterator[Text]:
    """Yield blocks that end at a line ending, which bounds memory use."""
    while block := file.read(_BLOCK_SIZE):
        remainder = file.readline(MAX_LINE_BYTES)
        if len(remainder) == MAX_LINE_BYTES and not any(end in remainder for end in line_endings):
            raise InputError(f"One of its lines {LONG_LINE_MESSAGE}")
        yield block + remainder
