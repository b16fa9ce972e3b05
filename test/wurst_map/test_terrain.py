"""The ground of a map, and what stands on it."""

import struct

import pytest

from wurst_map.errors import MapError
from wurst_map.terrain import Placed, read_doodads, read_terrain


def w3e(version):
    layout, water = ("<2HHxB", 0x100) if version == 12 else ("<2HBxB", 0x40)
    corners = [(0x2000, 0, 1, 2), (0x2100, 0, 0, 3), (0x2000, 0x2000, water, 1), (0x2000, 0x2000, 0, 1)]
    head = (
        b"W3E!" + struct.pack("<i5xi", version, 2) + b"LdrtLgrs" + struct.pack("<i4x2i2f", 1, 2, 2, -128, 0)
    )
    return head + b"".join(struct.pack(layout, *corner) for corner in corners)


@pytest.mark.parametrize("version", [11, 12])
def test_heights_tiles_and_water(version):
    land = read_terrain(w3e(version), "war3map.w3e", bytes(16) + b"\x40")
    assert land[:6] == (-128, 0, 0, 128, 2, 2)
    assert land.heights == [0, 192, -89.6, -128]
    assert [tile.to_bytes(4, "big") for tile in land.tiles[:2]] == [b"Lgrs", b"Ldrt"]
    assert (land.cliff_levels, land.pathing) == ([2, 3, 1, 1], b"\x40")


def doo(skin):
    drops = struct.pack("<3i4si", -1, 1, 1, b"ratf", 100)
    one = b"LTlt" + struct.pack("<i7f", 0, 64, -32, 0, 0, 1, 1, 1) + skin + b"\2d" + drops + bytes(4)
    return b"W3do" + struct.pack("<3i", 8, 11, 2) + one * 2 + struct.pack("<2i16x", 0, 1)


@pytest.mark.parametrize("skin", [b"", b"LTlt"])
def test_doodads_with_and_without_skins(skin):
    assert read_doodads(doo(skin), "war3map.doo") == [Placed(int.from_bytes(b"LTlt", "big"), 64, -32)] * 2


def test_a_damaged_file_is_named():
    for size in range(len(w3e(11))):
        with pytest.raises(MapError, match="damaged"):
            read_terrain(w3e(11)[:size], "war3map.w3e", b"")
    with pytest.raises(MapError, match="damaged"):
        read_doodads(doo(b"")[:-1], "war3map.doo")
