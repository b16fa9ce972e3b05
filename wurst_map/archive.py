"""Opens a map, which is an MPQ archive or a folder, and packs files into a new archive."""

# libmpq has no type annotations.
# pyright: reportMissingTypeStubs=false

import ctypes
import hashlib
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from wurst_map.binary import decode, encode, pack
from wurst_map.errors import MapError
from wurst_map.files import File, Files, check_limits, files_below
from wurst_map.imports import IMPORT_LIST, imported_names, read_import_list
from wurst_map.info import INFO_FILE
from wurst_map.objects import OBJECT_FILES

MAP_SUFFIXES = (".w3x", ".w3m")

_HEADER_SIZE = 512
_STAMP = b"wurst-lua\0"
"""The header's padding ends with this and a digest of the rest, so we know a map that we may replace."""
_DIGEST_SIZE = 32
_STAMP_OFFSET = _HEADER_SIZE - _DIGEST_SIZE - len(_STAMP)
_LIST_FILE = "(listfile)"
_BOOKKEEPING = (_LIST_FILE, "(attributes)", "(signature)")
_EDITOR_PARTS = "j lua w3i w3e wts wtg wct wpm shd mmp doo w3r w3c w3s w3grp imp"
_USUAL_NAMES = (
    *(f"war3map.{part}" for part in _EDITOR_PARTS.split()),
    *(
        f"war3map{part}"
        for part in ("Units.doo", "Map.blp", "Preview.tga", "Misc.txt", "Skin.txt", "Extra.txt")
    ),
    *OBJECT_FILES,
    "scripts\\war3map.j",
)


class Header(NamedTuple):
    """What older games show in the list of maps."""

    name: str
    flags: int
    players: int


def open_map(path: Path) -> Files:
    if not path.exists():
        raise MapError(path, "there is no such map")
    files = files_below(path, within=path) if path.is_dir() else _Archive(path).files()
    files.remove(*_BOOKKEEPING)
    if INFO_FILE not in files:
        raise MapError(path, f"this is no map, or a damaged one: it has no {INFO_FILE}")
    return files


def was_built_here(path: Path) -> bool:
    """Whether `Packer` wrote this file. It may have been changed since."""
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(_HEADER_SIZE).startswith(_STAMP, _STAMP_OFFSET)
    return False


def check_replaceable(path: Path) -> None:
    """Only a map that we built, and that nothing has changed since, can be built again with no loss."""
    if not path.exists():
        return
    if not path.is_file() or not was_built_here(path):
        raise MapError(
            path, "this map was not built by wurst-lua, so it is not replaced", "choose another name"
        )
    data = path.read_bytes()
    if data[_HEADER_SIZE - _DIGEST_SIZE : _HEADER_SIZE] != _digest(data[:_STAMP_OFFSET], data[_HEADER_SIZE:]):
        message = "this map was changed after wurst-lua built it, so it is not replaced"
        raise MapError(path, message, "delete it, or choose another name")


def _digest(header: bytes, archive: bytes) -> bytes:
    digest = hashlib.sha256(header)
    digest.update(archive)
    return digest.digest()


def _libmpq() -> Any:
    return import_module("mpq")


class _Archive:
    def __init__(self, path: Path) -> None:
        self._path, self._mpq = path, _libmpq()
        self._lock = threading.Lock()
        """A `Packer` reads from another thread, and an archive has one position in its file."""
        with path.open("rb") as stream:
            if stream.read(23) == b"version https://git-lfs":
                raise MapError(path, "this is a Git LFS pointer, and not the map", "run `git lfs pull`")
        check_limits(path, 0, path.stat().st_size)
        try:
            self._archive = self._mpq.Archive(bytes(path))
        except self._mpq.Error as error:
            raise self._damaged(path, error.message) from None
        check_limits(path, len(self._archive), self._archive.unpacked_size)

    def files(self) -> Files:
        files, numbers = Files(), set[int]()
        for name in self._candidate_names(files):
            origin = str(self._path) + "/" + name.replace("\\", "/")
            try:
                if name and name not in files and encode(name) in self._archive:
                    entry = self._archive[encode(name)]
                    numbers.add(entry.number)
                    files.add(
                        File(name, entry.unpacked_size, partial(self._read, name, entry, origin), origin)
                    )
            except self._mpq.Error as error:
                raise self._damaged(origin, error.message) from None
        if unnamed := len(self._archive) - len(numbers):
            message = f"this map is protected or damaged: its list of files has no name for {unnamed} of them"
            files.gap = MapError(self._path, message, "use the map as the World Editor saved it")
        return files

    def _candidate_names(self, found: Files) -> Iterator[str]:
        """An archive holds only hashes of its names."""
        yield from _BOOKKEEPING
        with suppress(MapError):  # Protectors spoil the list.
            yield from re.split("[\r\n]+", decode(found.read(_LIST_FILE) or b""))
        yield from _USUAL_NAMES
        if len(found) < len(self._archive) and (listed := found.find(IMPORT_LIST)):
            yield from imported_names(read_import_list(listed.read(), listed.origin))

    def _read(self, name: str, entry: Any, origin: str) -> bytes:
        size: int = entry.unpacked_size
        if size == 0:  # libmpq cannot open an empty file that is marked as compressed.
            return b""
        # Its Python `read` makes an int of each byte, which takes ten times as long as its C function.
        library, buffer, taken = self._mpq.libmpq, (ctypes.c_uint8 * size)(), ctypes.c_int64()
        try:
            with self._lock:
                if entry.encrypted:  # Its name is the key. A stream knows it, but reads all tables anew.
                    with self._archive.open_stream(encode(name)) as stream:
                        library.libmpq__stream_read(stream._stream, buffer, size, ctypes.byref(taken))
                else:
                    library.libmpq__file_read(
                        self._archive._mpq, entry.number, buffer, size, ctypes.byref(taken)
                    )
        except self._mpq.Error as error:
            raise self._damaged(origin, error.message) from None
        if taken.value != size:
            raise self._damaged(origin, "a file ends too early")
        return bytes(buffer)

    def _damaged(self, place: object, cause: str) -> MapError:
        return MapError(place, f"this is no map archive, or a damaged or protected one: {cause}")


class Packer:
    """Writes an archive, whose bytes depend only on the files and on the order of the calls of `add`."""

    def __init__(self, capacity: int) -> None:
        self._mpq = mpq = _libmpq()
        self._folder = tempfile.TemporaryDirectory(prefix="wurst-map-")
        self._path = Path(self._folder.name, "map.mpq")
        # The game searches the hash table up to an empty slot.
        self._writer = mpq.Writer(bytes(self._path), max_files=2 * capacity + 2)
        self._options = mpq.FileCreateOptions.compressed(mpq.COMPRESSION_ZLIB, mpq.COMPRESSION_ZLIB)
        self._names: list[str] = []
        self._is_closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> "Packer":
        return self

    def __exit__(self, *_: object) -> None:
        """It also ends an `add` that runs in another thread."""
        self._is_closed = True
        with self._lock, suppress(self._mpq.Error):
            self._writer.close()
        self._folder.cleanup()

    def add(self, files: Files) -> None:
        if files.gap is not None:
            raise files.gap
        for file in files:
            data = file.read()
            with self._lock:
                if self._is_closed:
                    return
                try:
                    self._writer.add(encode(file.name), data, self._options if data else None)
                except self._mpq.Error as error:
                    raise MapError(file.origin, f"cannot pack this file: {error.message}") from None
            self._names.append(file.name)

    def finish(self, header: Header) -> bytes:
        listing = Files()
        listing.put(_LIST_FILE, encode("".join(f"{name}\r\n" for name in self._names)))
        self.add(listing)
        try:
            self._writer.close()
        except self._mpq.Error as error:
            raise MapError(self._path, f"cannot write the archive: {error.message}") from None
        archive = self._path.read_bytes()
        numbers = pack("xIi", header.flags, header.players)
        name = header.name
        while len(start := b"HM3W\0\0\0\0" + encode(name) + numbers) > _STAMP_OFFSET:
            name = name[: min(len(name) - 1, _STAMP_OFFSET)]
        start = start.ljust(_STAMP_OFFSET, b"\0")
        return start + _STAMP + _digest(start, archive) + archive


def pack_map(files: Files, header: Header) -> bytes:
    with Packer(len(files)) as packer:
        packer.add(files)
        return packer.finish(header)
