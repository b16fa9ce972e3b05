"""The ground of a map: `war3map.w3e`, its pathing in `war3map.wpm`, and what `war3map.doo` puts on it."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from wurst_map.binary import MapError

TILE = 128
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


def read_terrain(w3e: bytes, wpm: bytes | None) -> Terrain:
    try:
        magic, version, count = struct.unpack_from("<4si5xi", w3e)
        tile_ids = struct.unpack_from(f">{count}i", w3e, 17)
        at = 17 + 4 * count
        at += 4 + 4 * struct.unpack_from("<i", w3e, at)[0]
        columns, rows, left, bottom = struct.unpack_from("<2i2f", w3e, at)
        # Version 12 has room for 64 tiles in place of 16, which moves the flags up.
        layout, tile_bits = ("<2HHxB", 6) if version >= 12 else ("<2HBxB", 4)
        size = struct.calcsize(layout) * columns * rows
        corners = list(struct.iter_unpack(layout, w3e[at + 16 : at + 16 + size]))
    except struct.error:
        raise MapError("war3map.w3e is cut short") from None
    if magic != b"W3E!" or not tile_ids or not corners or len(corners) != columns * rows:
        raise MapError("war3map.w3e is damaged")
    heights: list[float] = []
    for ground, water, flags, cliff in corners:
        height = (ground - _ZERO_HEIGHT) / 4 + ((cliff & 15) - _ZERO_CLIFF_LEVEL) * TILE
        is_wet = flags >> tile_bits & 4
        heights.append(max(height, ((water & 0x3FFF) - _ZERO_HEIGHT) / 4 + _WATER_OFFSET) if is_wet else height)
    tiles = [tile_ids[(flags & (1 << tile_bits) - 1) % count] for _, _, flags, _ in corners]
    right, top = left + (columns - 1) * TILE, bottom + (rows - 1) * TILE
    levels = [cliff & 15 for *_, cliff in corners]
    return Terrain(left, bottom, right, top, columns, rows, heights, tiles, levels, (wpm or b"")[16:])


def read_doodads(doo: bytes) -> list[Placed]:
    """Doodads and destructables alike."""
    # Since patch 1.32 each has a skin, though the version is the same. Only one reading fits the file.
    for has_skins in (True, False):
        try:
            if (placed := _doodads(doo, has_skins)) is not None:
                return placed
        except struct.error:
            pass
    raise MapError("war3map.doo is damaged")


def _doodads(doo: bytes, has_skins: bool) -> list[Placed] | None:
    version, count = struct.unpack_from("<4xi4xi", doo)
    placed: list[Placed] = []
    at = 16
    for _ in range(count):
        code, x, y = struct.unpack_from("<4s4x2f", doo, at)
        placed.append(Placed(int.from_bytes(code, "big", signed=True), x, y))
        at += 42 if has_skins else 38
        if version >= 8:
            (item_sets,) = struct.unpack_from("<4xI", doo, at)
            at += 8
            for _ in range(item_sets):
                at += 4 + 8 * struct.unpack_from("<I", doo, at)[0]
        at += 4
    (special,) = struct.unpack_from("<4xI", doo, at)
    return placed if at + 8 + 16 * special == len(doo) else None
