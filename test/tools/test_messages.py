"""Allowing, denying and counting warnings, messages as JSON, and the version."""

import json
import re
from pathlib import Path

import pytest

from tools.wurst_lua.main import main
from wurst_dialect.diagnostics import Diagnostic
from wurst_dialect.warning_policy import NAMES, TERRAIN_HEIGHT, WarningPolicy

ROOT = Path(__file__).parents[2]
SOURCE = """package Main
native println(string s)
int spare = 1
int excused = 1 // kept for later; allow(deprecated, unused-variable)
function f(int unused)
    println("f")
@compiletime function say()
    println("at compile time")
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "wurst.build").write_text("projectName: P")
    (tmp_path / "Main.wurst").write_text(SOURCE)
    return tmp_path


def outcome(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    return status, re.findall(r"(?m)(warning|error): .* \[(.*)\]$", capsys.readouterr().err)


VARIABLE, PARAMETER = "unused-variable", "unused-parameter"


@pytest.mark.parametrize(
    ("settings", "flags", "expected"),
    [
        ("", "", (0, [("warning", VARIABLE), ("warning", PARAMETER)])),
        ("", "--allow all", (0, [])),
        ("", f"--allow {VARIABLE},{PARAMETER}", (0, [])),
        ("", f"--deny {VARIABLE}", (1, [("warning", PARAMETER), ("error", VARIABLE)])),
        (f"-lua\r\nallow({VARIABLE}, desync)\r\n", "--deny all", (1, [("error", PARAMETER)])),
        (f"deny({VARIABLE})\nallow(all)", f"--warn {VARIABLE}", (0, [("warning", VARIABLE)])),
    ],
)
def test_levels(project, capsys, settings, flags, expected):
    (project / "wurst_run.args").write_text(settings)
    assert outcome(capsys, "check", project, *flags.split()) == expected


def test_a_denied_warning_leaves_no_output(project, tmp_path):
    assert main(["build", str(project / "Main.wurst"), "--deny", "all", "-o", str(tmp_path / "a.lua")]) == 1
    assert not (tmp_path / "a.lua").exists()


def test_unknown_names_are_refused(project, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["check", str(project), "--allow", "unsued"])
    (project / "wurst_run.args").write_text("-lua\nallow(desync, unsued)")
    assert main(["check", str(project)]) == 1
    assert "wurst_run.args:2:15: error: no warning is named `unsued`" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["run", "test"])
def test_playing_only_counts(project, capsys, command):
    assert main([command, str(project)]) == 0
    said = capsys.readouterr().err
    assert "note: 2 warnings, which `wurst-lua check` shows" in said and "warning:" not in said
    assert outcome(capsys, command, project, "--warn", VARIABLE) == (0, [("warning", VARIABLE)])


def test_terrain_heights_share_one_line():
    found = [
        Diagnostic("x", "A.wurst", n, 1, "f()", notes=("how",)).as_warning(TERRAIN_HEIGHT) for n in (1, 2)
    ]
    (summary,) = WarningPolicy().apply(found)
    assert re.fullmatch(r"A.wurst:1:1: warning: desync: 2 warnings about the terrain.*", summary.render())
    assert WarningPolicy({TERRAIN_HEIGHT: "warn"}).apply(found) == found


def test_each_line_is_json(project, capsys):
    source = project / "Main.wurst"
    assert main(["build", str(source), "--message-format", "json"]) == 0
    first, _, printed = map(json.loads, capsys.readouterr().err.splitlines())
    assert first | {"notes": first["notes"][0]["severity"]} == {
        "severity": "warning",
        "name": VARIABLE,
        "message": "global `spare` is never read",
        "file": str(source),
        "line": 3,
        "column": 5,
        "notes": "note",
    }
    assert (printed["message"], printed["file"]) == ("at compile time", None)
    source.write_bytes(b'package Main\nlet s = "\xf6"')
    assert main(["check", str(source), "--message-format", "json"]) == 1
    assert json.loads(capsys.readouterr().err)["severity"] == "error"


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert re.fullmatch(r"wurst-lua \d+\.\d+\S*\n", capsys.readouterr().out)


def test_the_source_and_the_manual_have_the_same_names():
    folders = (ROOT / "wurst_dialect", ROOT / "transforms", ROOT / "tools")
    source = "".join(path.read_text("utf-8") for folder in folders for path in folder.rglob("*.py"))
    assert set(re.findall(r'warning\(\s*"([a-z-]+)"', source)) <= set(NAMES)
    documented = re.findall(r"(?m)^\| `([a-z-]+)` \|", (ROOT / "docs" / "warnings.md").read_text("utf-8"))
    assert sorted(documented) == sorted(NAMES)
