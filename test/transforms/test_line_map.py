"""The line map, `wurst-lua trace`, and Wurst positions for Lua errors."""

import io
import json

import pytest
from lupa.lua53 import LuaRuntime
from support import PIPELINES
from xdsl.dialects.builtin import UNKNOWN_LOC

from tools.wurst_lua.main import main
from transforms.line_map import encode_line_map, read_line_map
from wurst_dialect.attributes import call_chain, inlined_location, named_location, source_location

SOURCE = """package T
@extern native println(string s)
@extern native I2S(int i) returns string
@extern native S2I(string s) returns int
function share(int total, int heads) returns int
    return total div heads
function pay(int heads) returns int
    return share(100, heads) + 1
init
    let heads = S2I("0")
    if heads > 5
        println("many")
    else if pay(heads) > 3
        println("enough")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my map.wurst").write_text(SOURCE)
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def error_of(script):
    """What the game would show."""
    lua, shown = LuaRuntime(), []
    lua.globals().BJDebugMsg, lua.globals().S2I = shown.append, int
    lua.globals().load(script.read_text(), "=war3map.lua")()
    lua.globals().main()
    return shown[0]


def test_the_format_is_source_map_v3(tmp_path):
    def at(name, line, column):
        return named_location(name, source_location(str(tmp_path / "a.wurst"), line, column))

    nested = inlined_location(inlined_location(at("h", 1, 1), at("g", 600, 2)), at("f", 3, 4))
    locations = [at("f", 17, 2), UNKNOWN_LOC, nested]
    text = encode_line_map(locations, tmp_path / "out.lua")
    fields = json.loads(text)
    assert (fields["version"], fields["sources"], fields["names"]) == (3, ["a.wurst"], ["f", "g", "h"])
    assert fields["mappings"] == "AAgBCA;;AAhBDE"
    (tmp_path / "out.lua.map").write_text(text)
    assert [
        [(f.function, f.line, f.column) for f in chain] for chain in read_line_map(tmp_path / "out.lua.map")
    ] == [[(f.function, f.line, f.column) for f in call_chain(location)] for location in locations]


def test_trace_gives_the_position_and_the_inlined_calls(folder, capsys, monkeypatch):
    assert main(["build", "my map.wurst", "-o", "out/war3map.lua"]) == 0
    pasted = f"chat\n|cffff0000{error_of(folder / 'out/war3map.lua')}|r\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(pasted.encode())))
    assert main(["trace", "out/war3map.lua.map"]) == 0
    assert capsys.readouterr().out == (
        "my map.wurst:6:18: error: attempt to divide by zero\n"
        " 6 |     return total div heads\n"
        "   |                  ^^^\n"
        "   = in share at my map.wurst:6:18\n"
        "   = in pay at my map.wurst:8:12\n"
        "   = in T.init at my map.wurst:13:13\n"
    )


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_run_shows_the_same_chain_in_every_pipeline(folder, capsys, pipeline):
    assert main(["run", "my map.wurst", "--pipeline", pipeline]) == 1
    assert [line.strip() for line in capsys.readouterr().err.splitlines() if "= in" in line] == [
        "= in share at my map.wurst:6:18",
        "= in pay at my map.wurst:8:12",
        "= in T.init at my map.wurst:13:13",
    ]


def test_the_script_pays_nothing_for_its_map(folder, capsys):
    assert main(["build", "my map.wurst"]) == 0
    assert list(folder.rglob("*.map")) == []
    assert main(["build", "my map.wurst", "-o", "out/a.lua"]) == 0
    assert (folder / "out/a.lua").read_text() == capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["out/a.lua", "1"], 0, "code that the compiler added"),
        (["out/a.lua.map", "war3map.lua:99999: boom"], 1, "the script has no line 99999"),
        (["out/a.lua.map", "Ball.wurst:12: no Lua here"], 2, "names no line of the script"),
        (["my map.wurst", "1"], 1, "this is not a line map"),
        (["missing.map", "1"], 1, "missing.map: error:"),
    ],
)
def test_trace_with_other_input(folder, capsys, arguments, status, message):
    assert main(["build", "my map.wurst", "-o", "out/a.lua"]) == 0
    assert main(["trace", *arguments]) == status
    assert message in "".join(capsys.readouterr())
