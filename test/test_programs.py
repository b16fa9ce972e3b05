"""Each programs/NAME.wurst prints programs/NAME.expected, in every pipeline."""

from pathlib import Path

import pytest
from support import PIPELINES, run

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.wurst"))


@pytest.mark.parametrize("pipeline", [*PIPELINES, "wurst-stack-traces,wurst-release"])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_prints_what_is_expected(program, pipeline):
    seen = run(program.read_text("utf-8"), pipeline, allow_faults=True)
    assert seen.output == program.with_suffix(".expected").read_text("utf-8")
