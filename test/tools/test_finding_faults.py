"""`--check-behaviour` names a wrong pass, `wurst-reduce` shrinks its input, and CHECK lines get written."""

import subprocess
import sys
from pathlib import Path

import pytest

from tools import update_checks
from tools.wurst_opt import main as wurst_opt
from tools.wurst_reduce import main as wurst_reduce

PROGRAM = """package Test
@extern native println(string s)
@extern native I2S(int i) returns string
@extern native SetScore(int score)

class Account
	int balance = 50
	function pay(int price)
		if price < balance
			balance -= price

init
	let account = new Account
	for price = 18 to 20
		account.pay(price)
	SetScore(account.balance)
	println("done")
"""
WRONG_PASSES = """
from xdsl.passes import ModulePass
from lua_dialect import ops as lua
from wurst_dialect import attributes, editing, ops

class SwapOperands(ModulePass):
    name = "swap"
    def apply(self, ctx, module):
        for op in module.walk():
            if isinstance(op, ops.SubOp):
                editing.set_operands(op, op.inputs[::-1])

class AddInLua(ModulePass):
    name = "add-in-lua"
    def apply(self, ctx, module):
        for op in module.walk():
            if isinstance(op, lua.BinaryOp) and op.symbol.data == "-":
                op.symbol = attributes.string("+")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.wurst").write_text(PROGRAM)
    Path("wrong.py").write_text(WRONG_PASSES)


def check(pipeline, file="a.wurst"):
    return wurst_opt.main([file, "--load", "wrong.py", "-p", pipeline, "--check-behaviour", "-o", "out.mlir"])


def test_right_passes_pass(capsys):
    assert check("wurst-release,wurst-emit,lua-release") == 0
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("pipeline", "report"),
    [
        ("wurst-minimal,swap,wurst-cse", "swap changes the program's behaviour"),
        ("wurst-emit,add-in-lua", "add-in-lua changes the program's behaviour"),
    ],
)
def test_the_first_wrong_pass_is_named(capsys, pipeline, report):
    assert check(pipeline) == 3
    assert capsys.readouterr().err.startswith(
        f"error: {report}\n   = native call 1 was SetScore(13), and is now"
    )
    assert not Path("out.mlir").exists()


def test_a_program_that_shows_nothing_is_not_vouched_for(capsys):
    Path("quiet.wurst").write_text("package Quiet\n")
    assert check("swap", "quiet.wurst") == 1
    assert "does nothing that could be compared" in capsys.readouterr().err


def test_a_run_reports_errors_at_their_source(capsys):
    Path("a.wurst").write_text(PROGRAM + "\tSetScore(1 div (account.balance - 13))\n")
    assert wurst_opt.main(["a.wurst", "-t", "run"]) == 1
    output, errors = capsys.readouterr()
    assert output.startswith("done\n")
    assert errors.startswith("a.wurst:18:")


def test_reducing_the_input_of_a_wrong_pass():
    command = ["wurst-opt", "--load", "wrong.py", "-p", "swap", "--check-behaviour"]
    reduce = [sys.executable, "-m", "tools.wurst_reduce", "a.wurst", "-o", "small.mlir", "--", *command]
    subprocess.run(reduce, check=True, timeout=240)
    assert len(Path("small.mlir").read_text().splitlines()) < 15
    assert check("swap", "small.mlir") == 3


def test_reducing_lua_with_any_command(capsys):
    Path("a.lua").write_text("local a = f(1)\nif a then g(a) needle(2) end\nh(a + 3)\n")
    command = [sys.executable, "-S", "-c", "import sys; sys.exit('needle' in open(sys.argv[1]).read())", "{}"]
    assert wurst_reduce.main(["a.lua", "-o", "small.mlir", "--", *command]) == 0
    assert wurst_opt.main(["small.mlir", "-t", "lua"]) == 0
    assert capsys.readouterr().out == "needle(2)\n"


def test_there_is_nothing_to_reduce_if_the_command_succeeds(capsys):
    assert wurst_reduce.main(["a.wurst", "--", sys.executable, "-S", "-c", ""]) == 1
    assert capsys.readouterr().err == "a.wurst: error: the command succeeds on this file\n"


def test_updating_check_lines():
    file = Path("it's a test.lua")
    head = "-- RUN: wurst-opt %s -t lua \\\n-- RUN:   | filecheck %s --check-prefix=LUA\nx = {{1}}\n"
    file.write_text(f"{head}-- LUA-NOT: stale\n")
    assert update_checks.main([str(file)]) == 0
    assert file.read_text() == f"{head}\n-- LUA:      x = {{{{\\{{\\{{}}}}1}}}}\n"
    subprocess.run(
        [sys.executable, "-m", "filecheck", file, "--check-prefix=LUA"], input=b"x = {{1}}", check=True
    )


def test_a_failing_run_line_leaves_the_file_alone(capsys):
    text = "// RUN: wurst-opt %s -p no-such-pass | filecheck %s\n// CHECK: old\n"
    Path("a.mlir").write_text(text)
    assert update_checks.main(["a.mlir"]) == 1
    assert "unknown pass" in capsys.readouterr().err
    assert Path("a.mlir").read_text() == text
