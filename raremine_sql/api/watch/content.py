"""Digests that identify a file by its decompressed content."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

_BLOCK_SIZE = 2**20


@dataclass(frozen=True)
class Content:
    size: int
    # By prefix length: the whole size, each power of two, and the lengths that were requested.
    digests: dict[int, str]
    ends_with_newline: bool

    @classmethod
    def from_file(cls, path: Path, prefix_lengths: Iterable[int] = ()) -> Self:
        size, digest, digests, block = path.stat().st_size, hashlib.sha256(), {}, b""
        lengths = {size, *_list_powers_of_two(size)}
        lengths.update(min(length, size) for length in prefix_lengths)
        with path.open("rb") as file:
            for length in sorted(lengths):
                while next_block := file.read(min(length - file.tell(), _BLOCK_SIZE)):
                    digest.update(block := next_block)
                digests[length] = digest.hexdigest()
        return cls(size, digests, block.endswith((b"\n", b"\r")))

    @property
    def sha256(self) -> str:
        return self.digests[self.size]

    @cached_property
    def prefix_digests(self) -> list[str]:
        """The digests of the first 1, 2, 4, ... bytes, which cover half of any shorter copy."""
        return [self.digests[length][:16] for length in _list_powers_of_two(self.size)]


def _list_powers_of_two(maximum: int) -> list[int]:
    return [2**exponent for exponent in range(maximum.bit_length())]
