"""What `run` tells beyond Lua's own errors. A line that must be reported ends in a comment that says how."""

import re
from pathlib import Path

import pytest

from tools.wurst_lua.main import main as wurst_lua

TYPES = "timer group location effect trigger triggeraction unit player rect boolexpr"
API = """
native CreateTimer takes nothing returns timer
native DestroyTimer takes timer t returns nothing
native TimerStart takes timer t, real seconds, boolean repeats, code action returns nothing
native CreateGroup takes nothing returns group
native DestroyGroup takes group g returns nothing
native Location takes real x, real y returns location
native RemoveLocation takes location at returns nothing
native AddSpecialEffect takes string model, real x, real y returns effect
native CreateTrigger takes nothing returns trigger
native TriggerAddAction takes trigger t, code action returns triggeraction
native Player takes integer number returns player
native CreateUnit takes player p, integer id, real x, real y, real facing returns unit
native Rect takes real a, real b, real c, real d returns rect
native GetRandomInt takes integer low, integer high returns integer
native println takes string text returns nothing
native I2S takes integer i returns string
"""
BLIZZARD = """
function GetRectFromCircleBJ takes real r returns rect
    return Rect(-r, -r, r, r)
endfunction
"""
LIBRARY = {
    "ErrorHandling": """package ErrorHandling
public var lastError = ""
public var suppressErrorMessages = false
public function error(string msg)
	lastError = msg
""",
    "Lists": """package Lists
class Node
	Node next
public class List
	Node first
	function add()
		let node = new Node()
		node.next = first
		first = node
""",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("lib").mkdir()
    Path("lib/common.j").write_text("".join(f"type {name} extends handle\n" for name in TYPES.split()) + API)
    Path("lib/blizzard.j").write_text(BLIZZARD)
    for name, text in LIBRARY.items():
        Path(f"lib/{name}.wurst").write_text(text)

    def call(source, *flags):
        Path("P.wurst").write_text(source)
        status = wurst_lua(
            ["run", "P.wurst", "--lib", "lib", "--jass-api", "lib", "--allow", "unused-variable", *flags]
        )
        return status, *capsys.readouterr()

    return call


def assert_reports(source, report, severity):
    found = {
        int(line): text for line, text in re.findall(rf"(?m)^P.wurst:(\d+):\d+: {severity}: (.*)", report)
    }
    lines = enumerate(source.splitlines(), 1)
    expected = {number: line.partition("// ")[2] for number, line in lines if "// " in line}
    assert found.keys() == expected.keys()
    for number, text in expected.items():
        assert text in found[number]


SLIPS = """package P
import ErrorHandling
class Hero
	int kills = 7
	function greet()
		println("hello")
Hero array heroOf
function price(int n) returns int
	if n > 3
		error("no such item") // no such item
	return n
function storeThroughNull()
	heroOf[5].kills++ // Store to a field of a null Hero
	println(I2S(heroOf[5].kills))
function callOnNull()
	heroOf[6].greet() // Method call on a null Hero
function destroyTwice()
	destroy heroOf[1]
	println(I2S(heroOf[1].kills))
	destroy heroOf[1] // Double free of Hero
function useLate()
	for i = 10 to 1000
		heroOf[i] = new Hero()
		destroy new Hero()
	println(I2S(heroOf[1].kills)) // Use of a destroyed Hero
init
	heroOf[1] = new Hero()
	println(I2S(price(GetRandomInt(4, 4))))
	suppressErrorMessages = true
	error("expected")
	TimerStart(CreateTimer(), 1, false, function storeThroughNull)
	TimerStart(CreateTimer(), 2, true, function callOnNull)
	TimerStart(CreateTimer(), 3, false, function destroyTwice)
	TimerStart(CreateTimer(), 4, false, function useLate)
"""


@pytest.mark.parametrize("flags", [["--pipeline", "minimal"], [], ["--stacktraces"]])
def test_each_slip_is_reported_once_with_its_chain(run, flags):
    status, out, err = run(SLIPS, "--seconds", "9", *flags)
    assert status == 1
    assert_reports(SLIPS, err, "error")
    assert err.count(": error: ") == 5
    assert "in price at P.wurst:10:3\n    = in P.init at P.wurst:28:" in err
    assert out.startswith("4\n1\n")


def test_ids_that_the_program_looks_at_come_back_as_they_do_in_the_game(run):
    source = """package P
class A
init
	var highest = 0
	for i = 1 to 5000
		let a = new A()
		if a castTo int > highest
			highest = a castTo int
		destroy a
	println(highest < 400 ? "bounded" : "not bounded")
"""
    assert run(source) == (0, "bounded\n", "")


def test_slow_ids_come_back_too_and_are_never_shared(run):
    source = """package P
class A
	int n
A array ring
init
	for i = 1 to 100000
		let slot = GetRandomInt(0, 50)
		if ring[slot] != null
			if ring[slot].n != slot
				println("shared")
			destroy ring[slot]
		ring[slot] = new A()
		ring[slot].n = slot
"""
    assert run(source) == (0, "", "")


LEAKS = """package P
import Lists
interface Action
	function run()
class Missile
	effect trail
	construct()
		trail = AddSpecialEffect("", 0, 0) // effect
class Note
let log = new List()
let shared = CreateTrigger()
Note array notes
Action last
var ticks = 0
function nothing_()
function sometimes()
	let g = CreateGroup() // group
	if GetRandomInt(0, 3) == 0
		return
	DestroyGroup(g)
function leak()
	ticks++
	destroy new Missile()
	new Note() // Note
	log.add() // Node
	last = () -> println(I2S(ticks)) // closure of Action
	CreateTimer() // timer
	TriggerAddAction(shared, function nothing_) // triggeraction
	GetRectFromCircleBJ(5) // rect
	sometimes()
	if ticks mod 50 == 0
		CreateUnit(Player(0), 'hfoo', 0, 0, 0) // unit
function polar(real x) returns location
	return Location(x, 0) // location
function tidy()
	RemoveLocation(polar(1))
	polar(2)
	DestroyTimer(CreateTimer())
	let slot = GetRandomInt(0, 40)
	if notes[slot] == null
		notes[slot] = new Note()
	else
		destroy notes[slot]
		notes[slot] = null
init
	for i = 1 to 500
		CreateGroup()
	TimerStart(CreateTimer(), 0.1, true, function leak)
	TimerStart(CreateTimer(), 0.1, true, function tidy)
	last = null
	if last != null
		last.run()
"""


@pytest.mark.parametrize("pipeline", ["minimal", "release"])
def test_ten_planted_leaks_and_nothing_else(run, pipeline):
    status, _, err = run(LEAKS, "--leaks", "--seconds", "60", "--pipeline", pipeline)
    assert status == 0
    assert err.count(": warning: leak") == 10
    assert_reports(LEAKS, err, "warning")
    assert "Note: 600 of the 600 made here are live" in err
    assert "= in tidy at P.wurst:37:" in err


def test_a_terminal_shows_times_and_colours(run, monkeypatch):
    source = """package P
function greet()
	println("|cffff8000Hi|r there|nagain")
init
	TimerStart(CreateTimer(), 61.5, false, function greet)
"""
    assert run(source, "--seconds", "70")[1] == "|cffff8000Hi|r there|nagain\n"
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[38;2;255;128;0mHi\x1b[0m there" in run(source, "--seconds", "70")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    assert run(source, "--seconds", "70")[1] == "1:01.5 Hi there\n       again\n"
