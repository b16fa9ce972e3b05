"""The `wurst-lua` command: build, check, run and test."""

import io
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest
from support import PIPELINES, outside_folder

from tools.wurst_lua import progress
from tools.wurst_lua.main import main

HELLO = 'package Hello\nnative println(string s)\ninit\n    println("grüß")\n'
COMMON_J = """type timer extends handle
type race extends handle
constant native ConvertRace takes integer i returns race
native GetHandleId takes handle h returns integer
native I2S takes integer i returns string
native CreateTimer takes nothing returns timer
native TimerStart takes timer t, real timeout, boolean periodic, code callback returns nothing
native SetMapName takes string name returns nothing
globals
    constant race RACE_ORC = ConvertRace(2)
endglobals
"""
BLIZZARD_J = """globals
    integer bj_base = 40
    integer bj_total = bj_base + 1
    integer array bj_list
endglobals
function AddBJ takes integer i returns integer
    set bj_total = bj_total + i + bj_list[5]
    return bj_total
endfunction
"""
TESTS = """package Sums
@extern native lacking()
@compiletimenative function testFail(string message)
@compiletimenative function println(string message)
var state = 1
var prepared = 0
init
    state = 100
@compiletime function prepare()
    prepared = 7
function expect(bool holds)
    if not holds
        testFail("<wrong> & \\"so\\"")
@Test function settingIsUpstreams()
    expect(state == 1 and prepared == 7)
    state = 2147483647
@Test function heapIsShared()
    expect(state + 1 < 0)
@Test function fails()
    println("said first")
    expect(state == 0)
@Test function failsInATimer()
    TimerStart(CreateTimer(), 50., false, () -> expect(false))
@Test function neverEnds()
    while state != 0
        prepared++
@Test function needsMore()
    lacking()
class Once
@Test function destroysTwice()
    let first = new Once()
    let second = first
    destroy first
    destroy second
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `wurst-lua` on some source, beside a small Jass API, and gives the status, out and err."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "common.j").write_text(COMMON_J)
    (tmp_path / "blizzard.j").write_text(BLIZZARD_J)

    def call(source, words):
        (tmp_path / "Map.wurst").write_text(source, "utf-8")
        verb, *options = words.split()
        status = main([verb, "Map.wurst", "--jass-api", ".", *options])
        return status, *capsys.readouterr()

    return call


def test_build_writes_a_file_or_stdout(command, tmp_path):
    status, script, err = command(HELLO, "build")
    assert (status, err) == (0, "")
    assert "function main(" in script and "function config(" in script
    assert command(HELLO, "build -o out.lua") == (0, "", "")
    assert (tmp_path / "out.lua").read_text() == script


def test_a_faulty_build_keeps_the_old_script(command, tmp_path):
    (tmp_path / "out.lua").write_text("old")
    status, _, err = command(HELLO + "    printn()\n", "build -o out.lua")
    assert (status, (tmp_path / "out.lua").read_text()) == (1, "old")
    assert err.startswith("Map.wurst:5:5: error:")


@pytest.mark.parametrize("words", ["build -o Map.wurst", "build --pipeline fastest", "test -k nothing"])
def test_wrong_usage(command, tmp_path, words):
    assert command(HELLO, words)[0] == 2
    assert (tmp_path / "Map.wurst").read_text("utf-8") == HELLO


def test_a_call_on_null_is_explained(command):
    source = """package Map
interface Task
    function run()
Task array tasks
init
    tasks[0] = () -> skip
    tasks[1] = () -> skip
    tasks[2].run()
"""
    status, _, err = command(source, "run --pipeline minimal")
    assert status == 1 and "Map.wurst:8:14: error: Method call on null" in err


def test_check_only_checks(command):
    assert command(HELLO, "check --pipeline spec --stacktraces") == (0, "", "")
    assert command(HELLO + "    println(1, 2)\n", "check")[0] == 1


def test_a_plain_build_imports_neither_the_game_nor_yaml(tmp_path):
    (tmp_path / "Map.wurst").write_text(HELLO, "utf-8")
    heavy = {"wurst_game.game", "yaml"}
    code = f"import sys, tools.wurst_lua.main as w; w.main(sys.argv[1:]); print({heavy} & set(sys.modules))"
    words = [sys.executable, "-c", code, "build", tmp_path / "Map.wurst", "-o", tmp_path / "out.lua"]
    assert subprocess.run(words, capture_output=True, text=True, check=True).stdout == "set()\n"


def test_inliner_log(command):
    source = HELLO + "    greet()\nfunction greet()\n    println(I2S(1))\n"
    assert "callee=greet decision=inline" in command(source, "build --pipeline spec --inliner-log")[2]


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_run_has_the_jass_api_and_a_clock(command, pipeline):
    source = """package Map
native println(string s)
init
    SetMapName("stub")
    bj_list[5] = 100
    println(I2S(AddBJ(GetHandleId(RACE_ORC))) + " " + I2S(bj_total * 100000000))
    TimerStart(CreateTimer(), 1., true, () -> println("tick"))
"""
    status, out, err = command(source, f"run --seconds 2.5 --pipeline {pipeline}")
    assert (status, out) == (0, "143 1415098112\ntick\ntick\n")
    assert err.endswith("fresh handle: SetMapName\n")


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_run_reports_an_error_once_and_goes_on(command, pipeline):
    source = """package Map
native println(string s)
var left = 2
function share() returns int
    return 6 div left
init
    TimerStart(CreateTimer(), 1., true) ->
        left = left == 0 ? 0 : left - 1
        println(I2S(share()))
"""
    status, out, err = command(source, f"run --seconds 3 --pipeline {pipeline}")
    assert (status, out.splitlines()[0], len(out.splitlines())) == (1, "6", 3)
    assert err.count("error:") == 1 and err.startswith("Map.wurst:5:")
    assert "in share at Map.wurst:5:" in err


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_test(command, tmp_path, pipeline):
    status, out, err = command(TESTS, f"test --max-steps 1e6 --junit out.xml --pipeline {pipeline}")
    assert (status, out.splitlines()[-1]) == (1, "2 passed, 4 failed, 1 skipped")
    assert "FAILED Sums.fails\n    said first\n" in out
    assert "1 skipped: the native lacking is not available" in out
    assert "in fails at Map.wurst:21:" in err
    assert "'neverEnds' was stopped after 1,000,000 VM instructions" in err
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert [suite.get(key) for key in ("name", "tests", "failures", "skipped")] == ["Sums", "7", "4", "1"]
    assert suite.find("testcase[@name='fails']/failure").get("message") == '<wrong> & "so"'


def test_a_project_tells_compile_time_code_its_name(command, tmp_path, capsys):
    (tmp_path / "wurst").mkdir()
    (tmp_path / "wurst.build").write_text("buildMapData:\n  name: Isle of Tests\n")
    (tmp_path / "wurst" / "war3map.j").write_text("")
    (tmp_path / "wurst" / "Map.wurst").write_text("""package Map
native println(string s)
function compiletime(string s) returns string
    return s
@compiletimenative function getMapName() returns string
    return ""
@compiletimenative function isProductionBuild() returns boolean
    return false
init
    println(compiletime(getMapName() + (isProductionBuild() ? " for all" : " in work")))
""")
    assert main(["run", ".", "--jass-api", "."]) == 0
    assert capsys.readouterr().out == "Isle of Tests in work\n"
    assert main(["build", ".", "--jass-api", "."]) == 0
    assert "Isle of Tests for all" in capsys.readouterr().out


def test_filter(command):
    assert command(TESTS, "test -k sums.SETTING")[:2] == (0, "1 passed, 0 failed, 0 skipped\n")


def test_progress_shows_only_on_a_terminal(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    terminal = io.StringIO()
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress.Progress("piped"):
        terminal.isatty = lambda: True
        with progress.Progress("working"):
            while "working" not in terminal.getvalue():
                time.sleep(0.001)
    assert "piped" not in terminal.getvalue()
    assert terminal.getvalue().endswith(" \r")


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_the_standard_library(pipeline, capsys):
    stdlib, api = outside_folder("WURST_STDLIB"), outside_folder("WURST_JASS_API")
    assert main(["test", str(stdlib), "--jass-api", str(api), "--pipeline", pipeline]) == 0
    assert int(capsys.readouterr().out.splitlines()[-1].split()[0]) >= 405
