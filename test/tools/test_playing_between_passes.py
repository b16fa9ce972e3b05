"""`-t run` and `--check-behaviour` have the game's code at every stage, and for Lua input."""

from pathlib import Path

import pytest

from tools.wurst_opt.main import main as wurst_opt

COMMON_J = """type group extends handle
type race extends handle
constant native ConvertRace takes integer i returns race
native GetHandleId takes handle h returns integer
native I2S takes integer i returns string
native CreateGroup takes nothing returns group
native DestroyGroup takes group g returns nothing
native SetMapName takes string name returns nothing
globals
    constant race RACE_ORC = ConvertRace(2)
endglobals
"""
BLIZZARD_J = """globals
    group bj_spare = CreateGroup()
endglobals
function TripleBJ takes integer i returns integer
    return 3 * i
endfunction
"""
PROGRAM = """package P
@extern native println(string s)
init
    println(I2S(TripleBJ(GetHandleId(RACE_ORC))))
    if false
        DestroyGroup(bj_spare)
"""
SCRIPT = "function main() SetMapName(I2S(TripleBJ(GetHandleId(_G.RACE_ORC)) + 1)) end"
PLUS_TO_MINUS = """
from xdsl.dialects.builtin import StringAttr
from xdsl.passes import ModulePass
from lua_dialect import ops

class PlusToMinus(ModulePass):
    name = "plus-to-minus"
    def apply(self, ctx, module):
        for op in module.walk():
            if isinstance(op, ops.BinaryOp):
                op.properties["symbol"] = StringAttr("-")
"""


@pytest.fixture
def opt(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {"common.j": COMMON_J, "blizzard.j": BLIZZARD_J, "P.wurst": PROGRAM, "wrong.py": PLUS_TO_MINUS}
    for name, text in (files | {"map.lua": SCRIPT}).items():
        Path(name).write_text(text)
    return lambda words: (wurst_opt(words.split()), *capsys.readouterr())


def test_dropping_an_unused_global_of_the_game_changes_nothing(opt):
    assert opt("P.wurst --jass-api . -p wurst-release --check-behaviour -o out.mlir") == (0, "", "")
    assert (
        opt("P.wurst --jass-api . -p wurst-canonicalize,wurst-remove-dead-symbols --check-behaviour")[0] == 0
    )


@pytest.mark.parametrize("first", ["wurst-minimal", "wurst-release", "wurst-release,wurst-emit"])
def test_a_cut_pipeline_keeps_the_bodies_of_blizzard_j(opt, first):
    assert opt(f"P.wurst --jass-api . -p {first} -o cut.mlir")[0] == 0
    assert opt("cut.mlir -p wurst-minimal -o again.mlir")[0] == 0
    assert opt("again.mlir -t run") == (0, "6\n", "")


def test_the_kept_bodies_stay_out_of_the_script(opt):
    assert "3 *" not in opt("P.wurst --jass-api . -p wurst-release -t lua")[1]


def test_a_wrong_pass_on_a_map_script_is_found(opt):
    status, _, errors = opt("map.lua --jass-api . --load wrong.py -p plus-to-minus --check-behaviour")
    assert status == 3
    assert " was SetMapName('7'), and is now SetMapName('5')" in errors


def test_a_script_has_the_natives_without_the_jass_api(opt):
    Path("plain.lua").write_text("function main() println(I2S(GetPlayerId(Player(3)))) end")
    assert opt("plain.lua -t run") == (0, "3\n", "")


@pytest.mark.parametrize("script", [SCRIPT, "print(1 + 1) Missing()"])
def test_a_script_that_never_gets_going_is_not_vouched_for(opt, script):
    Path("map.lua").write_text(script)
    status, _, errors = opt("map.lua --load wrong.py -p plus-to-minus --check-behaviour")
    assert status == 1
    assert errors.startswith("error: this program fails before it gets going")
