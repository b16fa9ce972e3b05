"""The ground of a map: `war3map.w3e`, its pathing in `war3map.wpm`, and what `war3map.doo` puts on it."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from wurst_map.binary import Reader
from wurst_map.errors import MapError

TILE = 128
_PATHING_HEADER = 16
_ZERO_HEIGHT, _ZERO_CLIFF_LEVEL = 0x2000, 2
_WATER_OFFSET = -89.6
"""How far under its stored level the water of most tilesets is."""


class Terrain(NamedTuple):
    """Its lists have an entry for each corner of a tile, row by row from the bottom left."""

    left: float
    bottom: float
    right: float
    top: float
    columns: int
    rows: int
    heights: Sequence[float]
    """Of the ground, or of the water over it."""
    tiles: Sequence[int]
    cliff_levels: Sequence[int]
    pathing: bytes
    """A byte of flags for each cell, of which a tile has four by four."""


class Placed(NamedTuple):
    id: int
    x: float
    y: float


def read_terrain(w3e: bytes, name: str, wpm: bytes) -> Terrain:
    reader = Reader(w3e, name)
    if reader.id() != "W3E!":
        raise reader.damaged("it holds no terrain")
    (version,) = reader.unpack("i5x")
    tile_ids = [_number(reader.take(4)) for _ in range(reader.count())] or [0]
    reader.take(4 * reader.count())
    columns, rows, left, bottom = reader.unpack("2I2f")
    if not columns or not rows:
        raise reader.damaged("its terrain has no size")
    # Version 12 has room for 64 tiles in place of 16, which moves the flags up.
    layout, tile_bits = ("<2HHxB", 6) if version >= 12 else ("<2HBxB", 4)
    corners = list(struct.iter_unpack(layout, reader.take(struct.calcsize(layout) * columns * rows)))
    heights: list[float] = []
    for ground, water, flags, cliff in corners:
        height = (ground - _ZERO_HEIGHT) / 4 + ((cliff & 15) - _ZERO_CLIFF_LEVEL) * TILE
        is_wet = flags >> tile_bits & 4
        heights.append(
            max(height, ((water & 0x3FFF) - _ZERO_HEIGHT) / 4 + _WATER_OFFSET) if is_wet else height
        )
    tiles: list[int] = [
        tile_ids[(flags & (1 << tile_bits) - 1) % len(tile_ids)] for _, _, flags, _ in corners
    ]
    right, top = left + (columns - 1) * TILE, bottom + (rows - 1) * TILE
    levels = [cliff & 15 for *_, cliff in corners]
    return Terrain(left, bottom, right, top, columns, rows, heights, tiles, levels, wpm[_PATHING_HEADER:])


def read_doodads(doo: bytes, name: str) -> list[Placed]:
    """Doodads and destructables alike."""
    # Since patch 1.32 each has a skin, though the version is the same. Only one reading fits the file.
    try:
        return _doodads(Reader(doo, name), has_skins=True)
    except MapError:
        return _doodads(Reader(doo, name), has_skins=False)


def _doodads(reader: Reader, has_skins: bool) -> list[Placed]:
    (version,) = reader.unpack("4xi4x")
    placed: list[Placed] = []
    for _ in range(reader.count()):
        code, x, y = reader.unpack("4s4x2f26x" if has_skins else "4s4x2f22x")
        placed.append(Placed(_number(code), x, y))
        if version >= 8:
            reader.take(4)
            for _ in range(reader.count()):  # The sets of items that it drops.
                reader.take(8 * reader.count())
        reader.take(4)
    reader.take(4)
    reader.take(16 * reader.count())  # Those that are part of the terrain.
    if reader.rest():
        raise reader.damaged("it goes on after its last doodad")
    return placed


def _number(code: bytes) -> int:
    return int.from_bytes(code, "big", signed=True)
