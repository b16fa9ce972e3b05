"""A mangled file is compiled or gets a message with its place: never a crash. The seeds are fixed.

Set WURST_MUTANTS to the number of mutants for each file, for a longer run.
"""

import os
import random
import re
from pathlib import Path

import pytest
from generator.random_program import standalone_source

from tools.command import DONE, FAULTY_INPUT
from tools.wurst_lua import main as wurst_lua
from tools.wurst_opt import main as wurst_opt

MUTANTS = int(os.environ.get("WURST_MUTANTS", "25"))
FILECHECK = Path(__file__).parents[1] / "filecheck"
TOKEN = re.compile(r'"[^"\n]*"|[%@^!#]?[\w.]+|\S')
STRAYS = (*'"{}()<>[%@\\é\0', "-1", "99999999999999999999", "1e999")

JASS = """\
type thing extends handle
native Make takes integer kind, string name returns thing
globals
    constant real LIMIT = 2.5
    integer array counts
    thing latest = null
endglobals
function Count takes integer first, boolean twice returns integer
    local integer i = first
    local real array shares
    loop
        exitwhen i > 'A000' or not twice
        set counts[i] = counts[i - 1] * 2 + i / 3
        if shares[i] < LIMIT then
            set latest = Make(i, "a\\n" + "b")
        elseif latest == null then
            return -i
        else
            set shares[i] = i / 2.
        endif
        set i = i + $F
    endloop
    return i
endfunction
function main takes nothing returns nothing
    local code callback = function main
    call Count(0, true)
endfunction
"""


def mutate(text, rng):
    """Most mutants put a token in the place of one of its kind, which often gets past the parser."""
    tokens, lines = list(TOKEN.finditer(text)), text.splitlines(keepends=True)
    victim, roll = rng.choice(tokens), rng.random()
    if roll < 0.03:
        return text[: victim.start()]
    if roll < 0.25:
        line = lines.pop(rng.randrange(len(lines)))
        for _ in range(rng.randrange(3)):
            lines.insert(rng.randint(0, len(lines)), line)
        return "".join(lines)
    alike = [token[0] for token in tokens if token[0][0] == victim[0][0]]
    other = rng.choice(alike if roll < 0.7 else ["", rng.choice(STRAYS), rng.choice(tokens)[0]])
    return text[: victim.start()] + other + text[victim.end() :]


@pytest.fixture
def mangle(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(text, name, command):
        rng, statuses = random.Random(text), set()
        for mutant in [text, *(mutate(text, rng) for _ in range(MUTANTS))]:
            Path(name).write_text(mutant, "utf-8")
            status, errors = command(name), capsys.readouterr().err
            assert status == DONE or (status == FAULTY_INPUT and mutant is not text), f"{errors}\n{mutant}"
            assert status == DONE or f"{name}:" in errors, f"{errors}\n{mutant}"
            statuses.add(status)
        assert statuses == {DONE, FAULTY_INPUT}

    return run


def printed_ir(seed, capsys, *options):
    Path("a.wurst").write_text(standalone_source(seed, size=6), "utf-8")
    assert wurst_opt.main(["a.wurst", *options]) == DONE
    return capsys.readouterr().out


def optimise(passes):
    return lambda name: wurst_opt.main([name, "-p", passes, "-t", "lua"])


def test_every_wurst_op(mangle):
    text = re.sub(r"//.*", "", (FILECHECK / "wurst_dialect" / "ops.mlir").read_text("utf-8"))
    mangle(text, "a.mlir", lambda name: wurst_opt.main([name]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'wurst.func " {"x" * 200}\n', "a.mlir:1:12: error: End of file reached before closing string"),
        (
            "wurst.func @f(%c: bool) {\n  %r = wurst.if %c -> int {\n  } else {\n  }\n  wurst.return\n}",
            "a.mlir:2:3: error: wurst.yield: expected values (int)",
        ),
    ],
    ids=["an open quote", "an exit that is left out"],
)
def test_what_mutants_once_showed(text, message, tmp_path, capsys):
    (tmp_path / "a.mlir").write_text(text, "utf-8")
    assert wurst_opt.main([str(tmp_path / "a.mlir")]) == FAULTY_INPUT
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("options", [(), ("-p", "wurst-release"), ("--print-op-generic",)], ids=str)
def test_wurst_ir_through_the_passes(seed, options, mangle, capsys):
    ir = printed_ir(seed, capsys, *options)
    mangle(ir, "a.mlir", optimise("wurst-release"))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("options", [(), ("--print-op-generic",)], ids=str)
def test_lua_ir_through_the_passes(seed, options, mangle, capsys):
    ir = printed_ir(seed, capsys, "-p", "wurst-minimal,wurst-emit", *options)
    mangle(ir, "a.mlir", optimise("lua-release"))


@pytest.mark.parametrize("seed", range(3))
def test_wurst(seed, mangle):
    mangle(standalone_source(seed, size=10), "a.wurst", lambda name: wurst_lua.main(["build", name]))


def test_jass(mangle):
    mangle(JASS, "war3map.j", lambda name: wurst_lua.main(["build", name]))
