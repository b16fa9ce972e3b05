"""`wurst-lua optimize`, and `trace` on what it writes."""

import re
from pathlib import Path

import pytest
from support.lua import run
from support.maps import INFO, MAP, contents, write_archive, write_files

from tools.wurst_lua.main import main
from wurst_map.info import read_info, write_info

SCRIPT = """local function half(unit)
  return unit.life / 2
end
function main()
  for _, unit in ipairs {{life = 4}, {}} do
    Total = half(unit) + 1
  end
end
"""
LUA_MAP = MAP | {
    "war3map.j": None,
    "war3map.lua": SCRIPT,
    "war3map.w3i": write_info(read_info(INFO).for_lua()),
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("write", [write_archive, write_files])
def test_only_the_script_changes_and_its_errors_lead_back(write, capsys):
    write(Path("In.w3x"), LUA_MAP)
    assert main(["optimize", "In.w3x", "-o", "Out.w3x"]) == 0
    before, after = contents(Path("In.w3x")), contents(Path("Out.w3x"))
    script = after.pop("war3map.lua")
    assert b"half" not in script and before.pop("war3map.lua") == SCRIPT.encode() and before == after
    line = re.search(rb":(\d+):", run(script + b"return select(2, pcall(main))"))[1].decode()
    assert main(["trace", "Out.w3x.map", f"war3map.lua:{line}: failed"]) == 0
    assert re.search(
        r"in half at In.w3x/war3map.lua:2:3\n.*in main at In.w3x/war3map.lua:6:5", capsys.readouterr().out
    )


def test_a_script_and_the_note_on_what_held_it_back(capsys):
    Path("in.lua").write_text("print(1)\nload(Text())()")
    assert main(["optimize", "in.lua", "-o", "out.lua"]) == 0
    assert "in.lua:2:1: note: the script loads code" in capsys.readouterr().err
    assert Path("out.lua.map").is_file()


@pytest.mark.parametrize(
    ("files", "output", "message"),
    [
        (MAP, "Out.w3x", "this map's script is not Lua"),
        (LUA_MAP | {"war3map.lua": "\nx = = 1"}, "Out.w3x", "war3map.lua:2:"),
        (LUA_MAP, "In.w3x", "an input"),
        (LUA_MAP, "out.lua", "a map gives a map"),
    ],
)
def test_a_refusal_writes_nothing(files, output, message, capsys):
    write_archive(Path("In.w3x"), files)
    before = Path("In.w3x").read_bytes()
    assert main(["optimize", "In.w3x", "-o", output]) != 0
    assert message in capsys.readouterr().err
    assert [path.read_bytes() for path in Path().iterdir()] == [before]
