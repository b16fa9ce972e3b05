"""The Lua that the compiler emits reads back, and prints as the same text."""

from pathlib import Path

import pytest
from support import run
from support.lua import rewrite

PROGRAMS = sorted((Path(__file__).parents[1] / "programs").glob("language_*.wurst"))


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_emitted_script_reads_back(path):
    script = run(path.read_text(encoding="utf-8"), verify=False, allow_faults=True).script
    assert rewrite(script) == script
