"""Measures how long the compiler takes, and how much memory. docs/build-time.md has the figures.

python benchmarks/build_time.py table [--lib DIR --jass-api DIR] [--project DIR]...   real programs
python benchmarks/build_time.py watch --project DIR --edit FILE:LINE                  a round of --watch
python benchmarks/build_time.py commands [--project DIR]...                           the other commands
python benchmarks/build_time.py scaling [DIRECTION]...                                ten times the input

Each figure is that of a new process, from its start to its exit. This needs a POSIX system.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from large_programs import DIRECTIONS, crowded_function, source

HERE = Path(__file__).parent
SPATIAL = HERE / "programs" / "spatial.wurst"
BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
PAUSE_SECONDS = 5
"""Between two edits, as a person would leave."""


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float


def run_once(tool: str, arguments: list[object]) -> Cost:
    command = [sys.executable, "-m", f"tools.{tool}", *map(str, arguments)]
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * BYTES_PER_RSS_UNIT / 2**20)


def measure(args: argparse.Namespace, *arguments: object, tool: str = "wurst_lua") -> Cost:
    """The median of each figure."""
    output = ["-o", args.scratch / "script.lua"] if arguments[0] == "build" and "-o" not in arguments else []
    return Cost(
        *map(median, zip(*(run_once(tool, [*arguments, *output]) for _ in range(args.rounds)), strict=True))
    )


def generated(args: argparse.Namespace, lines: Iterable[str]) -> Path:
    path = args.scratch / "Generated.wurst"
    path.write_text(source(lines))
    return path


HEADING = "| work | wall | CPU | peak memory |\n|---|---|---|---|"


def row(args: argparse.Namespace, name: str, *arguments: object, tool: str = "wurst_lua") -> None:
    cost = measure(args, *arguments, tool=tool)
    print(f"| {name} | {cost.wall:.2f} s | {cost.cpu:.2f} s | {cost.mebibytes:.0f} MiB |", flush=True)


def table(args: argparse.Namespace) -> None:
    print(HEADING)
    row(args, "`build` spatial.wurst", "build", SPATIAL)
    row(args, "`build` 640 globals and 260 live locals", "build", generated(args, crowded_function()))
    if args.lib:
        api = ["--jass-api", args.jass_api]
        queries = HERE / "stdlib" / "RangeQueries.wurst"
        row(args, "`build` a package that calls `unitsInRange`", "build", queries, "--lib", args.lib, *api)
        row(args, "`test` the standard library", "test", args.lib, *api)
    for project in args.project:
        name, built = project.resolve().name, ["-o", args.scratch / "built.w3x"]
        row(args, f"`build` {name}: the whole map", "build", project, *built)
        row(args, "the same with `--no-stacktraces`", "build", project, *built, "--no-stacktraces")
        row(args, "the same with `--dev`", "build", project, *built, "--dev")
        for command in ("check", "test"):
            row(args, f"`{command}` {name}", command, project)


def watch(args: argparse.Namespace) -> None:
    """From saving a file to the end of the round. It edits a copy of the project."""
    project = Path(shutil.copytree(args.project[0], args.scratch / "project"))
    file, _, line = args.edit.rpartition(":")
    lines = (project / file).read_text("utf-8").splitlines(keepends=True)
    print("| work | wall |\n|---|---|")
    for words in (["check"], ["build", "--dev", "-o", str(args.scratch / "built.w3x")]):
        command = [sys.executable, "-m", "tools.wurst_lua", *words, project, "--watch"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            ends = (text for text in process.stderr or () if "watching for changes" in text)
            next(ends)
            times: list[float] = []
            for _ in range(args.rounds):
                time.sleep(PAUSE_SECONDS)
                lines[int(line) - 1] = re.sub(
                    r"\b\d+", lambda n: str(int(n[0]) + 1), lines[int(line) - 1], count=1
                )
                start = time.perf_counter()
                (project / file).write_text("".join(lines), "utf-8")
                if "done in" not in next(ends):
                    sys.exit("the edited project has errors")
                times.append(time.perf_counter() - start)
            process.terminate()
        print(f"| `{' '.join(words[:2])} --watch` | {median(times):.2f} s |", flush=True)


def commands(args: argparse.Namespace) -> None:
    ir, script = args.scratch / "module.mlir", args.scratch / "script.lua"
    print(HEADING)
    for program in (SPATIAL, *args.project):
        name = program.resolve().name
        for command in ("run", "profile"):
            row(args, f"`{command}` {name}", command, program)
        for what, *arguments in (
            ("from source to IR", program, "-o", ir),
            ("IR through `wurst-release` to Lua", ir, "-p", "wurst-release", "-t", "lua", "-o", script),
            ("that Lua read and printed", script, "-t", "lua"),
        ):
            row(args, f"`wurst-opt` {name}: {what}", *arguments, tool="wurst_opt")


def scaling(args: argparse.Namespace) -> None:
    """The cost of the smallest program is taken off both sides, since start-up would flatter the ratios."""
    fixed = measure(args, "build", generated(args, DIRECTIONS["functions"].lines(1)))
    print("| direction | sizes | CPU | ratio | memory | ratio |\n|---|---|---|---|---|---|")
    for name in args.directions or DIRECTIONS:
        lines, size = DIRECTIONS[name]
        small, large = (measure(args, "build", generated(args, lines(n))) for n in (size, 10 * size))
        times = small.cpu - fixed.cpu, large.cpu - fixed.cpu
        memory = small.mebibytes - fixed.mebibytes, large.mebibytes - fixed.mebibytes
        print(
            f"| {name} | {size:,}, {10 * size:,}",
            f"| {times[0]:.2f}, {times[1]:.1f} s | {times[1] / times[0]:.1f}",
            f"| {memory[0]:.0f}, {memory[1]:.0f} MiB | {memory[1] / memory[0]:.1f} |",
            flush=True,
        )


def main() -> None:
    reports = {report.__name__: report for report in (table, watch, commands, scaling)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=reports)
    parser.add_argument("directions", nargs="*", metavar="DIRECTION", help=", ".join(DIRECTIONS))
    parser.add_argument("--lib", type=Path, help="the standard library")
    parser.add_argument("--jass-api", type=Path, help="the folder with common.j and blizzard.j")
    parser.add_argument("--project", action="append", default=[], type=Path, help="a map to measure too")
    parser.add_argument("--edit", metavar="FILE:LINE", help="for watch: a line of a function, with a number")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each command; the median counts")
    args = parser.parse_args()
    if unknown := [name for name in args.directions if name not in DIRECTIONS]:
        parser.error(f"there is no direction '{unknown[0]}'")
    if args.what == "watch" and not (args.project and args.edit):
        parser.error("watch needs --project and --edit")
    if bool(args.lib) != bool(args.jass_api):
        parser.error("--lib and --jass-api go together")
    with tempfile.TemporaryDirectory() as scratch:
        args.scratch = Path(scratch)
        reports[args.what](args)


if __name__ == "__main__":
    main()
