"""Calls of the Jass API: what null does, and the facts that follow from the bodies in `blizzard.j`."""

import pytest
from support import run

from wurst_dialect.frontend import compile_source
from wurst_dialect.program import Program

COMMON = """
type unit extends handle
type timer extends handle
type timerdialog extends handle
type unitstate extends handle
constant native ConvertUnitState takes integer i returns unitstate
native CreateTimerDialog takes timer t returns timerdialog
native GetUnitState takes unit whichUnit, unitstate state returns real
native SetUnitUserData takes unit whichUnit, integer data returns nothing
native KillUnit takes unit whichUnit returns nothing
native TriggerSleepAction takes real seconds returns nothing
native GetCameraEyePositionX takes nothing returns real
"""
BLIZZARD = """
globals
    constant integer bj_TWO = 2
    integer bj_count = 0
endglobals
function Twice takes integer i returns integer
    return i * bj_TWO
endfunction
function Share takes integer i returns integer
    return 12 / i
endfunction
function Count takes nothing returns integer
    return bj_count
endfunction
function Reset takes nothing returns nothing
    set bj_count = 0
endfunction
function IsDead takes unit u returns boolean
    return GetUnitState(u, null) <= 0
endfunction
function Mark takes unit u returns nothing
    call SetUnitUserData(u, Twice(1))
endfunction
function Finish takes unit u returns nothing
    call KillUnit(u)
endfunction
function Wait takes integer times returns nothing
    if times > 0 then
        call TriggerSleepAction(1)
        call Wait(times - 1)
    endif
endfunction
function Eye takes nothing returns real
    return GetCameraEyePositionX()
endfunction
"""


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    (folder / "common.j").write_text(COMMON)
    (folder / "blizzard.j").write_text(BLIZZARD)
    return folder


def program_with(statement):
    return f"package T\nnative println(string s)\nunit nobody\ninit\n\t{statement}\n"


@pytest.mark.parametrize(
    ("call", "facts"),
    [
        ("Twice(1)", {"effect": "pure"}),
        ("Share(1)", {}),
        ("Count()", {"effect": "reads"}),
        ("Reset()", {"effect": "writes"}),
        ("IsDead(nobody)", {"effect": "reads"}),
        ("Mark(nobody)", {"effect": "writes", "sync": "state"}),
        ("Finish(nobody)", {"sync": "state", "callbacks": "events"}),
        ("Wait(2)", {"sync": "state", "sleeps": True}),
        ("Eye()", {"effect": "reads", "client_local": True}),
    ],
)
def test_facts_follow_from_the_body(api, call, facts):
    native = Program(compile_source(program_with(call), jass_api=api)).natives[call.partition("(")[0]]
    assert {name: native.text(name) or True for name in native.attributes if name != "definition"} == facts


def test_blizzard_j_deals_with_null_itself(api):
    assert run(program_with('println(IsDead(nobody) ? "dead" : "alive")'), jass_api=api).output == "dead\n"


@pytest.mark.parametrize(
    ("call", "warned"),
    [
        ("KillUnit(null)", ["`KillUnit` is not called, since its `whichUnit` is null"]),
        ("KillUnit(nobody)", []),
        ("GetUnitState(nobody, null)", []),
        ("CreateTimerDialog(null)", []),
        ("Finish(null)", []),
    ],
)
def test_a_literal_null_that_removes_a_call(api, call, warned):
    warnings = []
    compile_source(program_with(call), jass_api=api, warnings=warnings)
    assert [warning.message for warning in warnings] == warned
