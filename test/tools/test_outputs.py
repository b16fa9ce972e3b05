"""No command replaces an input, a source or a map, and a broken output gets a message."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tools.wurst_lua.main import main as wurst_lua
from tools.wurst_opt.main import main as wurst_opt
from tools.wurst_reduce.main import main as wurst_reduce

HELLO = 'package Hello\nnative println(string s)\ninit\n    println("hello")\n'
FILES = {
    "Hello.wurst": HELLO,
    "hello.txt": HELLO,
    "Other.jurst": "",
    "MyMap.w3x": "HM3W and so on",
    "backup.old": "MPQ\x1a and so on",
    "Folder.w3x/war3map.w3i": "map info",
    "Folder.w3x/war3map.lua": "the editor's script",
    "project/wurst.build": "projectName: p",
    "project/lua/extra.lua": "x = 1",
    "notes.txt": HELLO,
    "a.mlir": "wurst.func @f() { wurst.return }",
    "a.lua": "x = 1",
}
LINKS = {
    "to_source.lua": "Hello.wurst",
    "to_map.lua": "MyMap.w3x",
    "out.lua.map": "Hello.wurst",
    "sources/Linked.wurst": "../notes.txt",
    "loop": "loop",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Every test leaves these files as they were."""
    monkeypatch.chdir(tmp_path)
    for name in (*FILES, *LINKS):
        Path(name).parent.mkdir(exist_ok=True, parents=True)
    for name, text in FILES.items():
        Path(name).write_text(text)
    for name, target in LINKS.items():
        Path(name).symlink_to(target)
    yield
    assert {name: (tmp_path / name).read_text() for name in FILES} == FILES


@pytest.mark.parametrize(
    ("tool", "words", "victim"),
    [
        (wurst_lua, "build Hello.wurst -o Hello.wurst", "a source file"),
        (wurst_lua, "build Hello.wurst -o Other.jurst", "a source file"),
        (wurst_lua, "build Hello.wurst -o to_source.lua", "a source file"),
        (wurst_lua, "build Hello.wurst -o out.lua", "a source file"),
        (wurst_lua, "build Hello.wurst -o project/lua/extra.lua", "a source file"),
        (wurst_lua, "build hello.txt -o project/../hello.txt", "an input"),
        (wurst_lua, "build sources -o notes.txt", "an input"),
        (wurst_lua, "build Hello.wurst -o to_map.lua", "a map"),
        (wurst_lua, "build Hello.wurst -o backup.old", "a map"),
        (wurst_lua, "build Hello.wurst -o Folder.w3x/war3map.lua", "a file of a map"),
        (wurst_lua, "test Hello.wurst --junit MyMap.w3x", "a map"),
        (wurst_lua, "profile Hello.wurst --html Hello.wurst", "a source file"),
        (wurst_opt, "a.mlir -o ./a.mlir", "an input"),
        (wurst_opt, "a.lua -t lua -o a.lua", "an input"),
        (wurst_opt, "a.lua -t lua -o MyMap.w3x", "a map"),
        (wurst_opt, "a.mlir -o new --remarks-json ./new", "another output"),
        (wurst_reduce, "a.mlir -o a.mlir -- false", "an input"),
        (wurst_reduce, "a.mlir -o a.lua -- lua a.lua", "an input"),
    ],
)
def test_refused_outputs(tool, words, victim, capsys):
    assert tool(words.split()) == 2
    assert f"would replace {victim}\n" in capsys.readouterr().err


def test_our_own_script_in_a_map_folder_can_be_built_again():
    for _ in range(2):
        assert wurst_lua(["build", "Hello.wurst", "-o", "Folder.w3x/ours.lua"]) == 0


@pytest.mark.parametrize(
    "words", ["build Hello.wurst -o loop", "build Hello.wurst -o loop/a.lua", "build loop"]
)
def test_a_loop_of_links(words, capsys):
    assert wurst_lua(words.split()) == 1
    assert "symbolic links" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="needs a shell that can close a stream")
@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("wurst_lua build Hello.wurst >&-", 1, "error: the standard output is closed\n"),
        ("wurst_lua build Hello.wurst -o new.lua >&-", 0, ""),
        ("wurst_lua build missing.wurst 2>&-", 1, ""),
        ("wurst_lua build Hello.wurst >/dev/full", 1, "error: No space left on device\n"),
        ("wurst_opt <&-", 1, "error: the standard input is closed\n"),
        ("wurst_opt -o a.mlir <a.mlir", 2, "error: the output a.mlir would replace an input\n"),
    ],
)
def test_standard_streams(words, status, message):
    run = subprocess.run(f"'{sys.executable}' -m tools.{words}", shell=True, capture_output=True, text=True)
    assert (run.returncode, run.stdout, "".join(run.stderr.splitlines(True)[:1])) == (status, "", message)
