"""IR text and line maps that a released version wrote still open whole, and give the same results.

Each folder holds what that version's own tools made of our test programs. Never write one again.
`NAME.STAGE.mlir` prints `NAME.expected` when it is played. In the lua dialect it is the script `NAME.lua`.
"""

import re
from pathlib import Path

import pytest

from tools.wurst_lua.main import main as wurst_lua
from tools.wurst_opt.main import main as wurst_opt

HERE = Path(__file__).parent
FILES = sorted(HERE.glob("*/*.mlir"))


def each(files):
    return pytest.mark.parametrize("file", files, ids=lambda file: f"{file.parent.name}/{file.stem}")


def beside(file, suffix):
    return file.with_name(file.name.partition(".")[0] + suffix)


def output(capsys, *arguments):
    assert wurst_opt(list(map(str, arguments))) == 0
    return capsys.readouterr().out


@each(FILES)
def test_nothing_is_lost_in_reading(file, capsys):
    text = file.read_text("utf-8")
    flags = ["--print-op-generic"] * ("generic" in file.name) + ["--print-debuginfo"] * (" loc(" in text)
    assert output(capsys, file, *flags) == text


@pytest.mark.parametrize("pipeline", ["", "wurst-release"])
@each([file for file in FILES if beside(file, ".expected").exists() and ".lua" not in file.name])
def test_wurst_ir_plays_as_it_did(file, pipeline, capsys):
    expected = beside(file, ".expected").read_text("utf-8")
    assert output(capsys, file, "-p", pipeline, "-t", "run") == expected


@each([file for file in FILES if ".lua" in file.name])
def test_lua_ir_is_the_script_that_it_was(file, capsys):
    assert output(capsys, file, "-t", "lua") == beside(file, ".lua").read_text("utf-8")


@each(sorted(HERE.glob("*/*.map")))
def test_a_line_map_gives_the_places_that_it_did(file, capsys, monkeypatch):
    monkeypatch.chdir(file.parent)
    lines = range(1, file.read_text("utf-8").count(";") + 2, 4)
    assert wurst_lua(["trace", file.name, *map(str, lines)]) == 0
    places = re.compile(r"line \d+ of the script|(?:in \S+ at )?\S+:\d+:\d+").findall
    assert places(capsys.readouterr().out) == places(beside(file, ".trace").read_text("utf-8")) != []
