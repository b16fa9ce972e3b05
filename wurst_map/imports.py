"""`war3map.imp`, the editor's list of imported files. It drops any other file when it saves the map."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wurst_map.binary import Reader, pack, pack_texts
from wurst_map.files import key_of

IMPORT_LIST = "war3map.imp"

_OWN_PATH = 13
_IN_USUAL_FOLDER = (0, 5, 8)


class Import(NamedTuple):
    flags: int
    path: str


def read_import_list(data: bytes, name: str = IMPORT_LIST) -> list[Import]:
    reader = Reader(data, name)
    reader.version((1,))
    return [Import(reader.take(1)[0], reader.text()) for _ in range(reader.count())]


def write_import_list(imports: Sequence[Import]) -> bytes:
    return pack("ii", 1, len(imports)) + b"".join(
        [bytes([flags]) + pack_texts(path) for flags, path in imports]
    )


def imported_names(imports: Iterable[Import]) -> Iterator[str]:
    for flags, path in imports:
        yield f"war3mapImported\\{path}" if flags in _IN_USUAL_FOLDER else path


def with_imports(imports: Sequence[Import], names: Iterable[str]) -> list[Import]:
    listed = set(map(key_of, imported_names(imports)))
    return [*imports, *(Import(_OWN_PATH, name) for name in names if key_of(name) not in listed)]
