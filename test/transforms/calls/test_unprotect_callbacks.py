"""A callback without its `xpcall` ends where it did, reports the same, and leaves no failure behind."""

import re

import pytest
from support import run

PROGRAM = """package T
@extern native println(string s)
@extern native I2S(int i) returns string
nativetype timer
@extern native CreateTimer() returns timer
@extern native TimerStart(timer t, real seconds, bool repeats, code callback)
@extern native Unknown()

interface Task
    function run(int n)

Task array tasks
var turn = 0
var total = 0

@noinline function stopAt(int n, int bad)
    if n == bad
        I2S(1 div 0)
    total += 100

@noinline function valueOrStop(int n) returns int
    if n == 3
        I2S(1 div 0)
    return n

@noinline function depth(int n) returns int
    stopAt(n, 2)
    return n < 1 ? 0 : 1 + depth(n - 1) + depth(n - 2)

function onTimer()
    turn++
    {body}
    total += 1

function elsewhere()
    {other}
    total += 10000

init
    tasks[0] = n -> stopAt(n, 4)
    tasks[1] = n -> begin
        total += 1000 div (n - 5)
    end
    tasks[2] = n -> begin
        total += 10
    end
    TimerStart(CreateTimer(), 1, true, function onTimer)
    TimerStart(CreateTimer(), 1, true, function elsewhere)
    TimerStart(CreateTimer(), 1, true, () -> println(I2S(total)))
"""
PASSES = "wurst-minimal,wurst-canonicalize,wurst-remove-dead-symbols"


@pytest.mark.parametrize(
    ("body", "other", "is_bare"),
    [
        ("total += 5", "skip", True),
        ("if turn == 2\n        I2S(1 div 0)", "skip", True),
        ("stopAt(turn, 2)", "stopAt(turn, 3)\n    Unknown()", True),
        ("total += valueOrStop(turn)", "skip", True),
        ("tasks[turn mod 4].run(turn)", "skip", True),
        ("tasks[turn mod 4].run(turn)", "tasks[(turn + 1) mod 4].run(turn + 1)\n    Unknown()", True),
        # A method that needs an xpcall would get one on each iteration of the other caller.
        ("tasks[turn mod 4].run(turn)", "for i = 0 to turn\n        tasks[i mod 3].run(i)", False),
        ("total += 12 div (turn - 3)", "skip", False),
        ("total += depth(turn)", "skip", False),
        ("Unknown()", "skip", False),
        ("stopAt(turn, 2)\n    stopAt(turn, 3)", "skip", True),
        ("total += valueOrStop(turn)", "\n    ".join(["total += valueOrStop(total)"] * 9), False),
        ("stopAt(turn, 2)", "onTimer()", False),
    ],
)
def test_it_does_the_same(body, other, is_bare):
    source = PROGRAM.format(body=body, other=other)
    before = run(source, PASSES, seconds=9, allow_faults=True, verify=False)
    after = run(source, f"{PASSES},wurst-unprotect-callbacks", seconds=9, allow_faults=True)
    assert without_positions(after.output) == without_positions(before.output)
    assert errors(after) == errors(before)
    assert ("xpcall(onTimer," not in after.script) == is_bare


def test_a_protected_method_is_one_frame_of_a_trace():
    source = PROGRAM.format(body="tasks[turn mod 3].run(turn)", other="skip").replace(
        "total += 1000 div (n - 5)", "total += 1000 div (n - 5)\n        tasks[9].run(n)"
    )
    before, after = (
        run(source, f"wurst-stack-traces,{PASSES}{more}", seconds=1, allow_faults=True)
        for more in ("", ",wurst-unprotect-callbacks")
    )
    assert "_protected(" in after.script and "   at closure in T.init" in before.output
    assert after.output == before.output


def without_positions(text):
    return re.sub(r"script:\d+:", "", text)


def errors(behaviour):
    found = zip(behaviour.faults, behaviour.messages, strict=True)
    return [(fault.time, message.line) for fault, message in found if fault.kind == "error"]
