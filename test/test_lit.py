"""Runs each file of test/filecheck through lit."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent / "filecheck"
FILES = sorted(
    path.relative_to(ROOT).as_posix()
    for path in ROOT.rglob("*")
    if path.suffix in (".mlir", ".wurst", ".lua") and "Inputs" not in path.relative_to(ROOT).parts
)


@pytest.mark.parametrize("name", FILES)
def test_lit(name):
    command = [sys.executable, "-c", "from lit.main import main; main()", "-v", "-j1", str(ROOT / name)]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=240)
    if run.returncode != 0:
        pytest.fail(run.stdout + run.stderr, pytrace=False)
    if "UNSUPPORTED:" in run.stdout:
        pytest.skip("needs outside code: see REQUIRES in the file, and lit.cfg")
