"""`wurst-reduce`: shrinks an IR file while a command keeps failing on it in the same way."""

import argparse
import gc
import multiprocessing
import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tools.command import DONE, run_command
from tools.outputs import check_outputs, write_output
from tools.targets import ir_text
from tools.wurst_opt import main as wurst_opt
from tools.wurst_reduce.search import Reducer
from transforms import PASSES, load_pass
from transforms.errors import UsageError
from wurst_dialect.diagnostics import CompileError, Diagnostic

FILE_MARK = "{}"

PATIENCE = 4
"""An edit can make a loop endless. A smaller input should never need this many times the last one."""

MIN_TIMEOUT = 1.0
"""Seconds. Below this, a busy machine would pass for a hang."""


class Outcome(NamedTuple):
    status: int | None
    """None after a timeout."""
    output: str
    seconds: float

    @property
    def first_error(self) -> str:
        """With no position, numbers or names of values and symbols, which change as the file shrinks."""
        found = re.search(r"error: (.*)", self.output)
        return re.sub(r"[%@]\w+|\d+", "", found[1]) if found else ""


def _run_wurst_opt(arguments: list[str], log: Path) -> None:
    with log.open("wb") as stream:
        os.dup2(stream.fileno(), 1)
        os.dup2(stream.fileno(), 2)
    sys.stdout = sys.stderr = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.exit(wurst_opt.main(arguments))


def run(command: Sequence[str], file: Path, timeout: float | None) -> Outcome:
    marked = command if any(FILE_MARK in word for word in command) else [*command, FILE_MARK]
    words, log = [word.replace(FILE_MARK, str(file)) for word in marked], file.with_suffix(".log")
    start = time.monotonic()
    if words[0] == "wurst-opt":
        # Where processes fork, this saves the imports, which are most of a run.
        process = multiprocessing.Process(target=_run_wurst_opt, args=(words[1:], log))
        process.start()
        process.join(timeout)
        status = process.exitcode
        process.kill()
        process.join()
    else:
        status = None
        with log.open("wb") as stream, suppress(subprocess.TimeoutExpired):
            status = subprocess.call(
                words, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, timeout=timeout
            )
    return Outcome(status, log.read_text("utf-8", "replace"), time.monotonic() - start)


def _parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "wurst-reduce",
        "%(prog)s FILE [options] -- COMMAND...",
        "Shrinks an IR file while COMMAND keeps failing with the same exit status and the same first error. "
        f"{FILE_MARK} in COMMAND stands for the file; without one, the file is the last argument.",
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="wurst or lua IR, or Wurst source")
    parser.add_argument(
        "-o", "--output-file", metavar="OUT", help="kept up to date as it shrinks; default: stdout"
    )
    parser.add_argument("--match", metavar="REGEX", help="the failure is any whose output matches this")
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=float, help="for each run; a hang can be the failure"
    )
    split = argv.index("--") if "--" in argv else len(argv)
    args = parser.parse_args(argv[:split])
    args.command = argv[split + 1 :]
    if not args.command:
        parser.error("give the failing command after --")
    try:
        args.match = args.match and re.compile(args.match)
    except re.error as error:
        raise UsageError(f"--match: {error}") from None
    return args


def _import_all_passes() -> None:
    """So that no forked run of wurst-opt has to."""
    import_module("tools.wurst_opt.behaviour")
    for name in PASSES:
        load_pass(name)


def _reduce(args: argparse.Namespace, scratch: Path) -> None:
    tool = wurst_opt.WurstOpt([str(args.file)])
    module = tool.read(args.file.read_bytes())
    text = ir_text(module)
    _import_all_passes()

    def outcome(candidate: str, timeout: float | None) -> Outcome:
        scratch.write_bytes(candidate.encode())
        return run(args.command, scratch, timeout)

    first = outcome(text, args.timeout)
    last = first
    if first.status == 0 or (args.match and not args.match.search(first.output)):
        how = "succeeds" if first.status == 0 else "prints nothing that matches"
        raise CompileError(Diagnostic(f"the command {how} on this file", str(args.file)))
    how = "a timeout" if first.status is None else f"exit status {first.status}"
    error = f" with: {first.first_error}" if first.first_error else ""
    print(f"{len(text.splitlines())} lines; keeping {how}{error}", file=sys.stderr)

    def still_fails(candidate: str) -> bool:
        nonlocal last
        now = outcome(candidate, args.timeout or max(PATIENCE * last.seconds, MIN_TIMEOUT))
        if args.match:
            same = now.status != 0 and args.match.search(now.output) is not None
        else:
            same = (now.status, now.first_error) == (first.status, first.first_error)
        if same:
            last = now
        if same and args.output_file:
            write_output(args.output_file, candidate)
        return same

    reducer = Reducer(module, still_fails)
    reducer.reduce()
    print(f"{len(reducer.text.splitlines())} lines are left", file=sys.stderr)
    write_output(args.output_file, reducer.text)


def main(argv: Sequence[str] | None = None) -> int:
    def body() -> int:
        args = _parse_arguments(list(sys.argv[1:] if argv is None else argv))
        check_outputs([args.output_file], [args.file, *args.command])
        gc.enable()  # Every attempt leaves a module behind.
        with TemporaryDirectory(prefix="wurst-reduce-") as folder:
            _reduce(args, Path(folder, "candidate.mlir"))
        return DONE

    return run_command(body)
