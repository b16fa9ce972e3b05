"""The generated reference pages are current, and complete."""

import sys
from pathlib import Path

import pytest

from lua_dialect.ops import Lua
from tools.reference import PAGES
from transforms import PASSES, load_pass
from wurst_dialect.dialect import Wurst

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", PAGES)
def test_page_is_current(name):
    if (DOCS / name).read_text("utf-8") != PAGES[name]():
        pytest.fail(f"docs/{name} is out of date: run `python -m tools.reference docs`")


def test_everything_has_a_description():
    described = [*Wurst.operations, *Wurst.attributes, *Lua.operations, *Lua.attributes]
    described += [sys.modules[load_pass(name).__module__] for name in PASSES]
    assert [item for item in described if not item.__doc__] == []


def test_each_pass_has_the_name_that_it_is_listed_under():
    assert [load_pass(name).name for name in PASSES] == list(PASSES)
