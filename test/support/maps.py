"""A tiny map, and a project with just enough of the Jass API and of a library to build it."""

import struct

import mpq

from wurst_map.archive import open_map
from wurst_map.objects import editor_objects
from wurst_map.strings import Strings

# Version 25, spelled out so that it owes nothing to our writer.
INFO = b"".join(
    [
        struct.pack("<3i", 25, 7, 6052) + b"TRIGSTR_001\0Someone\0About it\0Any\0",
        struct.pack("<8f4i3i", *[-64, -64, 64, 64, -64, 64, 64, -64], 6, 6, 4, 8, 20, 20, 0x10) + b"L",
        struct.pack("<i", -1) + b"\0Loading\0Title\0\0" + struct.pack("<i", 0) + b"\0\0\0\0",
        struct.pack("<i3f", 0, 3000, 5000, 0.5) + b"\0\0\0\xff" + b"\0\0\0\0" + b"\0" + b"\0\xff\xff\xff\xff",
        struct.pack("<5i", 1, 0, 1, 2, 1) + b"Red\0" + struct.pack("<2f2I", -128, 64, 0, 0),
        struct.pack("<i2I", 1, 0, 0xFFFFFFFF) + b"All\0" + bytes(16),
    ]
)
STRINGS = (
    b"\xef\xbb\xbfSTRING 1\r\n{\r\nTiny\r\n}\r\n\r\nSTRING 2\r\n// a remark\r\n{\r\nTwo\r\nlines\r\n}\r\n"
)


def unit_file(version, field, type_, value):
    """It has the one custom unit `h000`."""
    variants = struct.pack("<2i", 1, 0) if version == 3 else b""
    start = struct.pack("<3i", version, 0, 1) + b"hfooh000" + variants + struct.pack("<i", 1)
    return start + field + struct.pack("<i", type_) + value + bytes(4)


JASS = """globals
    integer udg_lives = 3
endglobals
function main takes nothing returns nothing
    call println("the editor's main")
endfunction
function config takes nothing returns nothing
    call SetMapName("TRIGSTR_001")
    call DefineStartLocation( 0, - 128.0, 64.0 )
    call SetPlayerStartLocation( Player(0), 0 )
endfunction
"""
MAP = {
    "war3map.w3i": INFO,
    "war3map.wts": STRINGS,
    "war3map.j": JASS,
    "war3map.w3u": unit_file(3, b"uhpm", 0, struct.pack("<i", 500)),
    "war3mapSkin.w3u": unit_file(3, b"unam", 3, b"TRIGSTR_002\0"),
    "war3map.imp": struct.pack("<2i", 1, 1) + b"\x08old.mdx\0",
    "war3mapImported/old.mdx": "an old model",
    "empty.txt": b"",
}

_CONSTANTS = """RACE_PREF_HUMAN RACE_PREF_ORC RACE_PREF_RANDOM MAP_CONTROL_USER MAP_CONTROL_COMPUTER
MAP_PLACEMENT_TEAMS_TOGETHER PLAYER_STATE_ALLIED_VICTORY"""
_NATIVES = {
    "println": "string",
    "SetMapName": "string",
    "SetMapDescription": "string",
    "SetPlayers": "integer",
    "SetTeams": "integer",
    "SetGamePlacement": "integer",
    "DefineStartLocation": "integer real real",
    "SetPlayerRaceSelectable": "integer boolean",
    "SetPlayerState": "integer integer integer",
    **dict.fromkeys(
        ["SetPlayerAllianceStateAllyBJ", "SetPlayerAllianceStateVisionBJ"], "integer integer boolean"
    ),
    **dict.fromkeys(
        ["SetPlayerStartLocation", "ForcePlayerStartLocation", "SetPlayerColor", "SetPlayerTeam"],
        "integer integer",
    ),
    **dict.fromkeys(["SetPlayerRacePreference", "SetPlayerController"], "integer integer"),
}
COMMON = "\n".join(
    [
        "type rect extends handle\ntype unit extends handle\nglobals",
        *(f"constant integer {name} = {n}" for n, name in enumerate(_CONSTANTS.split())),
        "endglobals",
        "native Player takes integer n returns integer",
        "native ConvertPlayerColor takes integer n returns integer",
        *(
            f"native {name} takes {', '.join(f'{t} p{n}' for n, t in enumerate(types.split()))} "
            "returns nothing"
            for name, types in _NATIVES.items()
        ),
    ]
)
LIBRARY = """package Wurst
import NoWurst
public tuple ObjectDefinition(string key)
@compiletimenative
public function createObjectDefinition(string kind, int id, int base) returns ObjectDefinition
    return ObjectDefinition("")
@compiletimenative public function ObjectDefinition.setInt(string field, int value)
@compiletimenative public function ObjectDefinition.setString(string field, string value)
@compiletimenative public function ObjectDefinition.setLvlReal(string field, int level, real value)
@compiletimenative
public function ObjectDefinition.setLvlDataUnreal(string field, int level, int at, real value)
public function getStackTraceString() returns string
    return ""
native testFail(string message)
public function print(string text)
    println(text)
public function string.assertEquals(string expected)
    if this != expected
        testFail(this)
"""
PROJECT = {
    "wurst.build": "projectName: Demo\n",
    "wurst/Game.wurst": 'package Game\ninit\n\tprint("the game")\n',
    "_build/common.j": COMMON,
    "_build/blizzard.j": "",
    "_build/dependencies/std/wurst/Wurst.wurst": LIBRARY,
}


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def write_files(root, files):
    """A file with None for its content is left out."""
    for name, content in files.items():
        if content is not None:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(as_bytes(content))
    return root


def write_archive(path, files, unlisted=()):
    """As the editor does: behind a header, and with an encrypted list of the files."""
    files = {name.replace("/", "\\"): content for name, content in files.items() if content is not None}
    options = mpq.FileCreateOptions.compressed(mpq.COMPRESSION_ZLIB, mpq.COMPRESSION_ZLIB)
    with mpq.Writer(path, max_files=32) as writer:
        for name, content in files.items():
            writer.add(name, as_bytes(content), options)
        listing = "\r\n".join(name for name in files if name not in unlisted)
        writer.add("(listfile)", listing.encode(), options.encrypted())
    path.write_bytes(b"HM3W\0\0\0\0Tiny".ljust(512, b"\0") + path.read_bytes())
    return path


def contents(path):
    return {file.name: file.read() for file in open_map(path)}


def fields_of(path, kind):
    """Each object's base, and its fields in their order."""
    return {
        found.id: (found.base, [field[:5] for field in found.fields.values()])
        for found in editor_objects(open_map(path), Strings())[kind].values()
    }
