"""The little-endian numbers and zero-terminated texts that map files are made of.

Text is UTF-8. Bytes of older code pages become lone surrogates, and are written back as they were.
"""

import struct
from collections.abc import Collection
from typing import Any

from wurst_map.errors import MapError


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def pack(layout: str, *values: object) -> bytes:
    return struct.pack("<" + layout, *values)


def pack_texts(*texts: str) -> bytes:
    return b"".join([encode(text) + b"\0" for text in texts])


class Reader:
    """Reads a file from its start. `name` is what messages call it."""

    def __init__(self, data: bytes, name: str) -> None:
        self.data, self.name = data, name
        self.offset = 0

    def damaged(self, why: str = "it ends too early") -> MapError:
        return MapError(self.name, f"this file is damaged or protected: {why}")

    def take(self, size: int) -> bytes:
        start, self.offset = self.offset, self.offset + size
        if not start <= self.offset <= len(self.data):
            raise self.damaged()
        return self.data[start : self.offset]

    def rest(self) -> bytes:
        return self.take(len(self.data) - self.offset)

    def unpack(self, layout: str) -> tuple[Any, ...]:
        """By the codes of `struct`."""
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def integer(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def count(self) -> int:
        """The length of a list that follows."""
        if not 0 <= (count := self.integer()) <= len(self.data) - self.offset:
            raise self.damaged(f"it cannot hold a list of {count} entries")
        return count

    def version(self, known: Collection[int]) -> int:
        if (version := self.integer()) not in known:
            listed = ", ".join(map(str, known))
            raise MapError(self.name, f"this file has the unknown version {version}", f"known are {listed}")
        return version

    def id(self) -> str:
        """Four characters, such as `hfoo`."""
        return self.take(4).decode("latin-1")

    def text(self) -> str:
        end = self.data.find(b"\0", self.offset)
        if end < 0:
            raise self.damaged()
        return decode(self.take(end + 1 - self.offset)[:-1])
