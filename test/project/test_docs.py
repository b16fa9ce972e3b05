"""The tutorial and the examples of the analyses do what their pages say, and every link leads somewhere."""

import doctest
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor
    folders = "docs|examples|ir_support|lua_dialect|test|tools|transforms|wurst_dialect|wurst_game|wurst_map"
    paths = re.findall(rf"[` ]((?:{folders})/[\w./-]*[\w/])", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_analyses_page():
    failed, tried = doctest.testfile(str(DOCS / "analyses.md"), module_relative=False, encoding="utf-8")
    assert tried and not failed


def follow_tutorial(name, tmp_path):
    """Writes the page's files and runs its commands. Gives how many there were."""
    page = (DOCS / name).read_text("utf-8")
    files = dict(re.findall(r"^`([\w.]+)`:\n\n```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    assert sum(text.count("\n") for text in files.values()) < 50
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", page, re.MULTILINE)
    for command, shown in steps:
        options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True, "timeout": 120}
        run = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        assert run.returncode == 0, run.stdout
        assert doctest.OutputChecker().check_output(shown, run.stdout, doctest.ELLIPSIS), run.stdout
    return len(steps)


def test_tutorial_of_an_op(tmp_path):
    assert follow_tutorial("adding-an-op.md", tmp_path) == 3


def test_tutorial_of_a_lua_pass(tmp_path):
    assert follow_tutorial("writing-a-lua-pass.md", tmp_path) == 1


def test_tutorial_of_a_pass(tmp_path):
    assert follow_tutorial("writing-a-pass.md", tmp_path) == 6
    assert "CHECK-NEXT:     %sum = wurst.mul %a, %0 : int" in (tmp_path / "factor.mlir").read_text()
