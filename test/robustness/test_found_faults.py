"""Programs on which some order of passes once went wrong. Each names its passes and what it prints."""

import re
from pathlib import Path

import pytest
from support import run

FAULTS = sorted(Path(__file__).with_name("faults").iterdir())


@pytest.mark.parametrize("path", FAULTS, ids=lambda path: path.stem)
def test_a_found_fault_stays_fixed(path):
    source = path.read_text("utf-8")
    (passes,) = re.findall(r"^// passes: (.*)", source, re.MULTILINE)
    expected = re.findall(r"^// prints: (.*)", source, re.MULTILINE)
    assert expected
    assert run(source, passes, game_numbers=True).output.splitlines() == expected
