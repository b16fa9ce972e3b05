"""Each file format reads back what it wrote, and refuses damaged bytes with a message."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.maps import INFO, MAP, STRINGS

from wurst_map.archive import MAP_SUFFIXES, Header, open_map, pack_map
from wurst_map.config import read_config, write_config
from wurst_map.errors import MapError
from wurst_map.files import Files, key_of
from wurst_map.imports import Import, read_import_list, write_import_list
from wurst_map.info import VERSIONS, Force, MapInfo, Player, Screen, read_info, write_info
from wurst_map.objects import (
    KINDS,
    OBJECT_FILES,
    WITH_LEVELS,
    Field,
    ObjectFile,
    ObjectType,
    read_objects,
    write_objects,
)
from wurst_map.strings import Strings

few = settings(max_examples=25, deadline=None, database=None, derandomize=True)
texts = st.binary(max_size=8).map(lambda data: data.replace(b"\0", b"").decode("utf-8", "surrogateescape"))
ints, masks = st.integers(-(2**31), 2**31 - 1), st.integers(0, 2**32 - 1)
reals = st.floats(width=32, allow_nan=False)
ids = st.binary(min_size=4, max_size=4).filter(any).map(lambda data: data.decode("latin-1"))


def sized(size):
    return st.binary(min_size=size, max_size=size)


@st.composite
def infos(draw, version):
    def since(first, **fields):
        return fields if version >= first else {}

    screens = st.builds(Screen, texts if version >= 25 else st.just(""), texts, texts, texts)
    players = st.builds(
        Player,
        *(st.integers(0, 27), ints, ints, ints, texts, st.tuples(reals, reals), st.tuples(masks, masks)),
        **since(31, enemy_priorities=st.tuples(masks, masks)),
        **since(39, skin=ints),
    )
    strategy = st.builds(
        MapInfo,
        version=st.just(version),
        saves=ints,
        flags=masks,
        background=ints,
        data_set=ints,
        tileset=sized(1),
        name=texts,
        author=texts,
        description=texts,
        suggested_players=texts,
        loading_screen=screens,
        prologue=screens,
        tables=st.binary(max_size=20),
        camera_bounds=st.tuples(*[reals] * 8),
        players=st.lists(players, max_size=3),
        forces=st.lists(st.builds(Force, masks, masks, texts), max_size=3),
        **since(25, fog_and_weather=sized(48 if version >= 39 else 24), sound_environment=texts),
        **since(28, is_lua=st.booleans(), game_version=st.tuples(*[ints] * 4)),
        **since(31, options=sized({31: 8, 32: 16, 33: 20}.get(version, 60))),
        **since(39, crest=ints),
    )
    return draw(strategy)


@few
@given(st.sampled_from(VERSIONS).flatmap(infos))
def test_map_info(info):
    assert read_info(write_info(info)) == info
    as_lua = read_info(write_info(info.for_lua()))
    assert (as_lua.is_lua, as_lua.version) == (True, max(info.version, 31))
    assert (as_lua.players, as_lua.forces, as_lua.game_version) == (
        info.players,
        info.forces,
        info.game_version,
    )


def test_the_fields_of_map_info():
    info = read_info(INFO)
    assert (info.author, info.playable_size, info.loading_screen.title) == ("Someone", (20, 20), "Title")
    assert info.players == [Player(0, 1, 2, 1, "Red", (-128, 64))]
    assert info.members(info.forces[0]) == info.players
    assert write_info(info) == INFO


@st.composite
def object_files(draw):
    kind, version = draw(st.sampled_from(list(KINDS))), draw(st.integers(1, 3))
    position = ints if kind in WITH_LEVELS else st.just(0)
    fields = st.one_of(
        st.builds(Field, ids, st.just(type_), value, position, position, sized(4))
        for type_, value in enumerate([ints, reals, reals, texts])
    )
    types = {}
    for own in draw(st.lists(ids, max_size=3)):
        types[own] = ObjectType(own, draw(st.just(own) | ids))
        types[own].update(draw(st.lists(fields, max_size=4)))
    return kind, ObjectFile(version, types)


@few
@given(object_files())
def test_object_data(drawn):
    kind, file = drawn
    assert read_objects(write_objects(file, kind), kind, "") == file


@few
@given(st.lists(st.builds(Import, st.integers(0, 255), texts), max_size=4))
def test_import_list(imports):
    assert read_import_list(write_import_list(imports)) == imports


@few
@given(
    st.dictionaries(st.text("abÄ界 ./", min_size=1, max_size=6), st.binary(max_size=9000), max_size=4),
    st.text(),
)
def test_archive(tmp_path_factory, given_files, name):
    files = Files()
    for file_name, data in (given_files | {"war3map.w3i": INFO}).items():
        files.put(file_name, data)
    path = tmp_path_factory.mktemp("packed") / "a.w3x"
    path.write_bytes(pack_map(files, Header(name * 50, 0, 1)))
    assert path.read_bytes()[512:516] == b"MPQ\x1a"
    assert {key_of(f.name): f.read() for f in open_map(path)} == {key_of(f.name): f.read() for f in files}


@few
@given(st.text(st.characters(codec="utf-8")), st.sampled_from([0, 1, 3, 11, 59]), st.integers(1, 4))
def test_config_tells_its_map_info(name, flags, kind):
    players = [
        Player(0, ally_priorities=(1 << 3, 1 << 23)),
        Player(3, kind, kind, 1),
        Player(23, start=(-1.5, 8)),
    ]
    info = MapInfo(name=name, players=players, forces=[Force(flags, 0b1001), Force(0, 1 << 23)])
    assert read_config(write_config(info), "") == info
    assert write_config(replace(info, name="")).count("\n") == write_config(info).count("\n")


def test_strings():
    strings = Strings(STRINGS + b"STRING 3\n{\n}\nSTRING 4\n{\n} is no end\n}")
    resolved = [strings.resolve(f"TRIGSTR_00{n}") for n in range(1, 6)]
    assert resolved == ["Tiny", "Two\r\nlines", "", "} is no end", "TRIGSTR_005"]


READERS = {
    "war3map.w3i": read_info,
    "war3map.imp": read_import_list,
    "war3mapSkin.w3u": lambda data: read_objects(data, "w3u", ""),
}


@pytest.mark.parametrize("name", READERS)
def test_damaged_files_get_a_message(name):
    data, read = MAP[name], READERS[name]
    for end in range(len(data) - (16 if name == "war3map.w3i" else 0)):
        with pytest.raises(MapError, match="damaged"):
            read(data[:end])
        with suppress(MapError):
            read(data[:end] + b"\xff" + data[end + 1 :])
    with pytest.raises(MapError, match="unknown version 99"):
        read(b"\x63" + data[1:])


@pytest.mark.skipif("WURST_MAPS" not in os.environ, reason="WURST_MAPS names no folder of real maps")
def test_real_maps_read_and_write_back():
    paths = [path for path in Path(os.environ["WURST_MAPS"]).rglob("*") if path.suffix in MAP_SUFFIXES]
    assert paths
    for files in map(open_map, paths):
        assert write_info(read_info(files.read("war3map.w3i"))) == files.read("war3map.w3i")
        for file in filter(None, map(files.find, OBJECT_FILES)):
            kind = file.name[-3:]
            assert write_objects(read_objects(file.read(), kind, file.origin), kind) == file.read()
