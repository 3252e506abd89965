"""Case folding and NFC as replacement tables, for databases that differ from DuckDB."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import Self

# No code point from here on has a case mapping or a canonical decomposition.
_CODE_POINT_LIMIT = 0x30000
_WHITESPACE = "\t\n\f\r"
_FULL_WIDTH_SHIFT = 0xFEE0


@dataclass(frozen=True)
class TextMappings:
    """Replacements that normalize all text that can become one of a few constants."""

    # From a decomposed sequence to its NFC form, longest first.
    composition: dict[str, str]
    # From a character to its folded form.
    folding: dict[str, str]

    @classmethod
    def from_constants(cls, constants: Iterable[str]) -> Self:
        clusters = {cluster for text in constants for cluster in _split_clusters(fold_text(text))}
        variants = _get_case_variants()
        folding = {
            variant: character
            for character in sorted({" ", *"".join(clusters)})
            for variant in variants.get(character, [])
        }
        composition = {
            sequence: unicodedata.normalize("NFC", sequence)
            for cluster in sorted(clusters)
            for base in (cluster[0], *variants.get(cluster[0], []))
            for sequence in _generate_equivalents(base + cluster[1:])
            if not unicodedata.is_normalized("NFC", sequence)
        }
        return cls(dict(sorted(composition.items(), key=lambda pair: -len(pair[0]))), folding)


def fold_text(text: str) -> str:
    """The same mapping as `fold_text` in macros/normalization.sql.

    >>> fold_text("ÉCOLE \\t ΟΔΟΣ")
    'école οδοσ'
    """
    return re.sub(" +", " ", "".join(map(_fold_character, text)))


def _fold_character(character: str) -> str:
    if 33 <= (code_point := ord(character) - _FULL_WIDTH_SHIFT) < 127:
        character = chr(code_point)
    # DuckDB maps one character to one, where Python adds a combining dot to U+0130.
    return " " if character in _WHITESPACE else character.lower()[0]


@cache
def _get_case_variants() -> dict[str, list[str]]:
    """Map each folded character to the other characters that fold to it."""
    variants = defaultdict(list)
    for character in map(chr, range(_CODE_POINT_LIMIT)):
        if (folded := _fold_character(character)) != character:
            variants[folded].append(character)
    return dict(variants)


@cache
def _get_composites() -> dict[str, list[str]]:
    """Map each canonical decomposition to the characters that have it."""
    composites = defaultdict(list)
    for character in map(chr, range(_CODE_POINT_LIMIT)):
        if not unicodedata.is_normalized("NFD", character):
            composites[unicodedata.normalize("NFD", character)].append(character)
    return dict(composites)


def _split_clusters(text: str) -> list[str]:
    """Split `text` into base characters, each with its combining marks."""
    clusters: list[str] = []
    for character in text:
        if clusters and unicodedata.combining(character):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _generate_equivalents(cluster: str) -> Iterator[str]:
    """Yield the canonically equivalent sequences of `cluster`, with up to four marks reordered."""
    decomposed = unicodedata.normalize("NFD", cluster)
    for marks in permutations(decomposed[1:5]):
        sequence = decomposed[0] + "".join(marks) + decomposed[5:]
        if unicodedata.normalize("NFD", sequence) == decomposed:
            yield sequence
            for length in range(1, len(sequence) + 1):
                for composite in _get_composites().get(sequence[:length], []):
                    yield composite + sequence[length:]
