"""Runs each file of test/filecheck."""

import subprocess
import sys
from pathlib import Path

import pytest
from support.run_lines import run_lit_file

ROOT = Path(__file__).parent / "filecheck"
FILES = sorted(
    path.relative_to(ROOT).as_posix()
    for path in ROOT.rglob("*")
    if path.suffix in (".mlir", ".wurst", ".lua") and "Inputs" not in path.relative_to(ROOT).parts
)


@pytest.mark.parametrize("name", FILES)
def test_lit(name, tmp_path):
    run_lit_file(ROOT / name, tmp_path)


def test_lit_itself_runs_a_file():
    file = ROOT / "transforms/loops/count_loops_guards.mlir"
    command = [sys.executable, "-c", "from lit.main import main; main()", "-v", "-j1", str(file)]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=240)
    assert run.returncode == 0 and "PASS:" in run.stdout, run.stdout + run.stderr


@pytest.mark.parametrize(
    "line",
    [
        "wurst-opt %s | filecheck %s --check-prefix=ABSENT",
        "wurst-opt %s -p no-such-pass 2>&1 | filecheck %s",
        "wurst-opt %s | diff %s -",
        "not wurst-opt %s",
    ],
)
def test_a_wrong_run_line_fails(line, tmp_path):
    file = tmp_path / "wrong.mlir"
    file.write_text(f"// RUN: wurst-opt %s\n// RUN: {line}\n// ABSENT: wurst.func\n// CHECK: no-such-pass\n")
    with pytest.raises(pytest.fail.Exception, match=line[:12]):
        run_lit_file(file, tmp_path)
