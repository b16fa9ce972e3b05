"""The tutorial and the examples of the analyses do what their pages say."""

import doctest
import os
import re
import subprocess
import sysconfig
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_analyses_page():
    failed, tried = doctest.testfile(str(DOCS / "analyses.md"), module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_tutorial(tmp_path):
    page = (DOCS / "writing-a-pass.md").read_text("utf-8")
    files = dict(re.findall(r"^`([\w.]+)`:\n\n```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    assert sum(text.count("\n") for text in files.values()) < 50
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", page, re.MULTILINE)
    assert len(steps) == 6
    for command, shown in steps:
        options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True, "timeout": 120}
        run = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        assert run.returncode == 0, run.stdout
        assert doctest.OutputChecker().check_output(shown, run.stdout, doctest.ELLIPSIS), run.stdout
    assert "CHECK-NEXT:     %sum = wurst.mul %a, %0 : int" in (tmp_path / "factor.mlir").read_text()
