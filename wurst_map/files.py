"""The files of a map by name, wherever each is kept. The game ignores case and the kind of slash."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wurst_map.binary import encode
from wurst_map.errors import MapError

MAX_FILES = 30_000
"""An archive's hash table has at most 65,536 slots, and should stay half empty."""

MAX_BYTES = 1 << 30
"""Unpacked. The game's own limit on a packed map is a quarter of this."""


class File(NamedTuple):
    name: str
    """With backslashes, as the archive has it."""
    size: int
    read: Callable[[], bytes]
    origin: str
    """What messages call it."""


def key_of(name: str) -> bytes:
    return encode(name).replace(b"/", b"\\").lower()


def check_limits(place: object, count: int, size: int) -> None:
    if count > MAX_FILES:
        raise MapError(place, f"a map may have at most {MAX_FILES:,} files")
    if size > MAX_BYTES:
        raise MapError(place, f"a map's files may have at most {MAX_BYTES >> 20:,} MB together")


class Files:
    """A file is read only when it is asked for."""

    def __init__(self, *layers: "Files") -> None:
        """A later layer's file hides an earlier one of its name."""
        self._files: dict[bytes, File] = {key_of(file.name): file for layer in layers for file in layer}
        self.gap: MapError | None = next((layer.gap for layer in layers if layer.gap), None)
        """Set if there are more files, whose names are not known. Such a map must not be written."""

    def __iter__(self) -> Iterator[File]:
        return (self._files[key] for key in sorted(self._files))

    def __len__(self) -> int:
        return len(self._files)

    def __contains__(self, name: str) -> bool:
        return key_of(name) in self._files

    def find(self, name: str) -> File | None:
        return self._files.get(key_of(name))

    def read(self, name: str) -> bytes | None:
        return None if (file := self.find(name)) is None else file.read()

    def add(self, file: File) -> None:
        self._files[key_of(file.name)] = file

    def put(self, name: str, data: bytes) -> None:
        self.add(File(name.replace("/", "\\"), len(data), lambda: data, name))

    def remove(self, *names: str) -> None:
        for name in names:
            self._files.pop(key_of(name), None)


def files_below(folder: Path, within: Path | None = None) -> Files:
    """All files of a folder, which need not exist. With `within`, no link may lead out of that folder."""
    files, size = Files(), 0
    for path in _walk(folder, None if within is None else within.resolve(), ()) if folder.is_dir() else ():
        name = "\\".join(path.relative_to(folder).parts)
        if (other := files.find(name)) is not None:
            raise MapError(path, f"the game cannot tell this file's name from that of {other.origin}")
        if not set(name).isdisjoint("\r\n"):
            raise MapError(path, "a map cannot hold a file with a line break in its name")
        file = File(name, path.stat().st_size, partial(_read, path), str(path))
        files.add(file)
        size += file.size
        check_limits(folder, len(files), size)
    return files


def _walk(path: Path, within: Path | None, above: tuple[Path, ...]) -> Iterator[Path]:
    real = Path(os.path.realpath(path))
    if within is not None and not real.is_relative_to(within):
        raise MapError(path, f"this link leads out of {within}")
    if path.is_file():
        yield path
    elif not path.is_dir() or real in above:
        raise MapError(path, "this is a broken or circular link, or no plain file")
    else:
        for child in sorted(path.iterdir()):
            if child.name != ".git":
                yield from _walk(child, within, (*above, real))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise MapError(path, f"cannot read this file: {error.strerror}") from None
