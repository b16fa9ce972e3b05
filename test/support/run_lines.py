"""Runs the RUN lines of a lit file in this process, at a tenth of the cost of starting each command.

The lines are read by lit's own shell parser. A command that is not ours runs as a process.
"""

import difflib
import io
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from unittest import mock

import pytest
from filecheck.main import main as filecheck
from lit.ShCommands import Pipeline
from lit.ShUtil import ShParser

from tools.update_checks import run_lines

OUTSIDE_CODE = {"stdlib": "WURST_STDLIB", "jass-api": "WURST_JASS_API"}
"""For `REQUIRES: stdlib` with `%{stdlib}`, and so on, as in lit.cfg."""

_OURS = {"wurst-opt": "tools.wurst_opt.main", "wurst-lua": "tools.wurst_lua.main"}


def run_lit_file(file, scratch):
    """Fails the test at the first RUN line that fails."""
    text = file.read_text("utf-8", "replace")
    paths = {"%%": "%", "%s": file, "%S": file.parent, "%t": scratch / "output"}
    for features in re.findall(r"REQUIRES:(.*)", text):
        for feature in features.replace(",", " ").split():
            if not os.environ.get(OUTSIDE_CODE[feature]):
                pytest.skip(f"set {OUTSIDE_CODE[feature]} to run this")
            paths[f"%{{{feature}}}"] = Path(os.environ[OUTSIDE_CODE[feature]]).absolute()
    lines = [line for _, line in run_lines(text)]
    assert lines, "it has no RUN line"
    for line in lines:
        log = []
        if not _succeeds(ShParser(line).parse(), paths, log):
            pytest.fail("\n".join([f"RUN: {line}", *log]), pytrace=False)


def _succeeds(line, paths, log):
    if not isinstance(line, Pipeline):
        first = _succeeds(line.lhs, paths, log)
        return first if (line.op, first) in (("&&", False), ("||", True)) else _succeeds(line.rhs, paths, log)

    def expand(word):
        return re.sub(r"%[%sSt]|%\{[\w-]+\}", lambda found: str(paths[found[0]]), str(word))

    piped, succeeded = b"", True
    for command in line.commands:
        pipe, errors, files = _Output(), _Output(), {}
        streams = {1: pipe, 2: errors}
        for (operator, *number), target in command.redirects:
            if operator == "<":
                piped = Path(expand(target)).read_bytes()
            elif operator == ">&":
                streams[number[0] if number else 1] = streams[int(target)]
            else:
                assert operator == ">", f"{operator} is not supported"
                streams[number[0] if number else 1] = files[expand(target)] = _Output()
        stdin = mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped), "utf-8"))
        with stdin, redirect_stdout(streams[1]), redirect_stderr(streams[2]):
            status = _status(*map(expand, command.args))
        for name, output in files.items():
            Path(name).write_bytes(output.written())
        piped = pipe.written()
        log.append(errors.written().decode("utf-8", "replace"))
        succeeded &= status == 0
    log.append(piped.decode("utf-8", "replace"))
    return succeeded


class _Output(io.TextIOWrapper):
    def __init__(self):
        super().__init__(io.BytesIO(), "utf-8", "surrogateescape", newline="\n", write_through=True)

    def written(self):
        return self.buffer.getvalue()


def _status(program, *arguments):
    try:
        if program in _OURS:
            return import_module(_OURS[program]).main(arguments)
        if program == "filecheck":
            return filecheck([program, *arguments])
    except SystemExit as end:
        return end.code or 0
    if program == "not":
        return int(_status(*arguments) == 0)
    if program == "diff":
        before, after = (
            sys.stdin.read() if name == "-" else Path(name).read_text("utf-8") for name in arguments
        )
        sys.stdout.writelines(difflib.unified_diff(before.splitlines(True), after.splitlines(True), n=8))
        return int(before != after)
    done = subprocess.run([program, *arguments], input=sys.stdin.buffer.read(), capture_output=True)
    sys.stdout.buffer.write(done.stdout)
    sys.stderr.buffer.write(done.stderr)
    return done.returncode
