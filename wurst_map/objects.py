"""Object data: the unit, item, destructable, doodad, ability, buff and upgrade types that a map changes."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from wurst_map.binary import Reader, decode, encode, pack
from wurst_map.errors import Place
from wurst_map.files import Files
from wurst_map.strings import Strings

KINDS = {
    "w3u": "unit",
    "w3t": "item",
    "w3b": "destructable",
    "w3d": "doodad",
    "w3a": "ability",
    "w3h": "buff",
    "w3q": "upgrade",
}
"""By the suffix of their file."""

OBJECT_FILES = tuple(f"{stem}.{kind}" for kind in KINDS for stem in ("war3map", "war3mapSkin"))
WITH_LEVELS = ("w3d", "w3a", "w3q")
INT, REAL, UNREAL, STRING = range(4)

_NO_ID = "\0\0\0\0"
_NUMBERS = {INT: struct.Struct("<i4s"), REAL: struct.Struct("<f4s"), UNREAL: struct.Struct("<f4s")}
_HEAD, _HEAD_WITH_LEVEL = struct.Struct("<4si"), struct.Struct("<4siii")


class Field(NamedTuple):
    id: str
    type: int
    value: int | float | str
    level: int = 0
    column: int = 0
    end: bytes = bytes(4)
    """The editor writes zeros or the object's id here."""


_MARK = Field("wurs", INT, 42)
"""Upstream's sign that compile-time code made an object, so that the next build drops it."""


@dataclass
class ObjectType:
    id: str
    base: str
    """The game's own type that it is a copy of. For a change of that type itself it equals `id`."""
    fields: dict[tuple[str, int, int], Field] = field(default_factory=dict[tuple[str, int, int], Field])
    """By id, level and column."""
    variants: tuple[int, ...] = (0,)
    """Only version 3 has them."""

    def update(self, fields: Iterable[Field]) -> None:
        """A field that is set again moves to the end."""
        for new in fields:
            key = (new.id, new.level, new.column)
            self.fields.pop(key, None)
            self.fields[key] = new

    @property
    def is_generated(self) -> bool:
        return any(found[:3] == _MARK[:3] for found in self.fields.values())


class ObjectFile(NamedTuple):
    version: int
    types: dict[str, ObjectType]


ObjectData: TypeAlias = dict[str, dict[str, ObjectType]]
"""By kind, and then by id."""


class Definition(NamedTuple):
    """What compile-time code made with one call of `createObjectDefinition`."""

    kind: str
    id: str
    base: str
    fields: bytes
    """Their count and each in the order in which it was set, as in a file of this kind."""
    place: Place


def read_objects(data: bytes, kind: str, name: str) -> ObjectFile:
    reader = Reader(data, name)
    file = ObjectFile(reader.version((1, 2, 3)), {})
    for is_custom in (False, True):
        for _ in range(reader.count()):
            base, own = reader.id(), reader.id()
            own = own if is_custom and own != _NO_ID else base
            found = file.types.setdefault(own, ObjectType(own, base))
            if file.version >= 3:
                found.variants = reader.unpack(f"{reader.count()}i")
            found.update(_read_fields(reader, kind))
    return file


def _read_fields(reader: Reader, kind: str) -> list[Field]:
    """It works on the bytes themselves, since a large map has 100,000 fields."""
    head = _HEAD_WITH_LEVEL if kind in WITH_LEVELS else _HEAD
    count, data, offset = reader.count(), reader.data, reader.offset
    fields: list[Field] = []
    try:
        for _ in range(count):
            name, type_, *position = head.unpack_from(data, offset)
            offset += head.size
            if type_ == STRING:
                stop = data.index(0, offset)
                value, (end,) = decode(data[offset:stop]), struct.unpack_from("4s", data, stop + 1)
                offset = stop + 5
            elif type_ in _NUMBERS:
                value, end = _NUMBERS[type_].unpack_from(data, offset)
                offset += 8
            else:
                raise reader.damaged(f"it has a field of the unknown type {type_}")
            level, column = position or (0, 0)
            fields.append(Field(name.decode("latin-1"), type_, value, level, column, end))
    except (struct.error, ValueError):
        raise reader.damaged() from None
    reader.offset = offset
    return fields


def write_objects(file: ObjectFile, kind: str) -> bytes:
    has_levels = kind in WITH_LEVELS
    parts = [pack("i", file.version)]
    for is_custom in (False, True):
        table = [found for found in file.types.values() if (found.id != found.base) == is_custom]
        parts.append(pack("i", len(table)))
        for found in table:
            parts.append((found.base + (found.id if is_custom else _NO_ID)).encode("latin-1"))
            if file.version >= 3:
                parts.append(pack(f"i{len(found.variants)}i", len(found.variants), *found.variants))
            parts.append(pack("i", len(found.fields)))
            for name, type_, value, level, column, end in found.fields.values():
                code = name.encode("latin-1")
                parts += (
                    _HEAD_WITH_LEVEL.pack(code, type_, level, column)
                    if has_levels
                    else _HEAD.pack(code, type_),
                    encode(value) + b"\0" + end
                    if isinstance(value, str)
                    else _NUMBERS[type_].pack(value, end),
                )
    return b"".join(parts)


def editor_objects(files: Files, strings: Strings) -> ObjectData:
    """What was made in the editor, with the fields of its skin files, and texts in place of references."""
    data: ObjectData = {kind: {} for kind in KINDS}
    for file in filter(None, map(files.find, OBJECT_FILES)):
        kind = file.name[-3:].lower()
        for found in read_objects(file.read(), kind, file.origin).types.values() if file.size else ():
            data[kind].setdefault(found.id, ObjectType(found.id, found.base)).update(
                old._replace(value=strings.resolve(old.value)) if isinstance(old.value, str) else old
                for old in found.fields.values()
            )
    return data


def define(data: ObjectData, definitions: Sequence[Definition]) -> list[Definition]:
    """Adds the definitions, and gives those that replaced an object.

    What an earlier build generated is dropped first. As in upstream, a kind with no definition keeps it.
    """
    for kind in {definition.kind for definition in definitions}:
        data[kind] = {found.id: found for found in data[kind].values() if not found.is_generated}
    replacing: list[Definition] = []
    for definition in definitions:
        kind, own, base = definition[:3]
        if own != base:
            if data[kind].pop(own, None) is not None:
                replacing.append(definition)
            data[kind][own] = ObjectType(own, base)
            data[kind][own].update([_MARK])
        found = data[kind].setdefault(own, ObjectType(own, base))
        found.update(_read_fields(Reader(definition.fields, f"the definition of {own}"), kind))
    return replacing
