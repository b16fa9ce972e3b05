"""Measures the Lua that we emit. docs/performance.md has the figures and the method.

python benchmarks/run.py tuned [FOLDER]                      release against Lua tuned by hand
python benchmarks/run.py stdlib --lib DIR --jass-api DIR     spec against release, on the standard library
python benchmarks/run.py passes [--lib DIR --jass-api DIR]   release with each pass left out
python benchmarks/run.py traces [--lib DIR --jass-api DIR]   release with stack traces against without
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from lupa.lua53 import LuaRuntime
from xdsl.passes import ModulePass

from tools.command import DONE, run_command
from transforms.checks.traces.enable import StackTracesPass
from transforms.headless.play import stages
from transforms.headless.script import Script
from transforms.headless.session import Session
from transforms.pass_manager import PassManager
from transforms.pipelines import MinimalPipeline, ReleasePipeline, SpecPipeline, with_lowering
from wurst_dialect.frontend import compile_program
from wurst_game.game import Game

HERE = Path(__file__).parent
VIRTUAL_SECONDS = 60
COUNTING_HOOK = """local sethook = debug.sethook
natives.thousands = 0
local function count() natives.thousands = natives.thousands + 1 end
debug.sethook = function(thread) sethook(thread, count, "", 1000) end"""

Measure = Callable[[bool], float]
"""Runs a program once, and gives its VM instructions if asked to count, or else its CPU seconds."""


def check_output(source: Path, output: str) -> None:
    if output != source.with_suffix(".expected").read_text(encoding="utf-8"):
        sys.exit(f"{source.name} printed {output!r}")


def on_host(source: Path, script: str, counts: bool) -> float:
    lua: Any = LuaRuntime()
    printed: list[str] = []
    figures: list[float] = []
    lua.globals().print = lambda line: printed.append(f"{line}\n")
    lua.globals().io.stderr = lua.table(write=lambda _, figure, end: figures.append(figure))
    lua.globals().loadfile = lambda _: lua.compile(script)
    lua.globals().arg = lua.table("script", "count" if counts else "time")
    lua.execute((HERE / "host.lua").read_text(encoding="utf-8"))
    check_output(source, "".join(printed))
    return figures[0]


def in_game(source: Path, passes: Sequence[ModulePass], args: argparse.Namespace, counts: bool) -> float:
    game = Game()
    # The game's own step limit needs a hook, which would slow every instruction down.
    game.implement(COUNTING_HOOK if counts else "debug.sethook = function() end")
    module = compile_program([source, *args.config], libs=args.lib, jass_api=args.jass_api)
    session = Session(
        game, module, PassManager(with_lowering(passes)), game_numbers=False, may_stub=lambda _: True
    )
    start = time.process_time()
    for faults in stages(session, VIRTUAL_SECONDS):
        session.expect_none(faults)
    seconds = time.process_time() - start
    check_output(source, game.take_output())
    return game.natives.thousands * 1000 if counts else seconds


def measure_of(source: Path, passes: Sequence[ModulePass], args: argparse.Namespace) -> Measure:
    if not source.with_suffix(".tuned.lua").exists():
        return partial(in_game, source, passes, args)
    return partial(
        on_host,
        source,
        Script(compile_program([source]), PassManager(with_lowering(passes)), game_numbers=False).text,
    )


def compare(pairs: dict[str, tuple[Measure, Measure]], rounds: int) -> None:
    """Prints the first of each pair as a multiple of the second."""
    ratios: list[tuple[float, float]] = []
    print("| program | time | VM instructions |\n|---|---|---|")
    for name, (first, second) in pairs.items():
        ours, theirs = map(min, zip(*[(first(False), second(False)) for _ in range(rounds)], strict=True))
        ratios.append((ours / theirs, first(True) / second(True)))
        print(f"| {name} | {ratios[-1][0]:.2f} | {ratios[-1][1]:.2f} |", flush=True)
    seconds, instructions = map(geometric_mean, zip(*ratios, strict=True))
    print(f"| geometric mean | {seconds:.2f} | {instructions:.2f} |")


def sources_in(*folders: Path) -> list[Path]:
    return [source for folder in folders for source in sorted(folder.glob("*.wurst"))]


def tuned(args: argparse.Namespace) -> None:
    def pair(source: Path) -> tuple[Measure, Measure]:
        twin = source.with_suffix(".tuned.lua").read_text(encoding="utf-8")
        return measure_of(source, ReleasePipeline().passes(), args), partial(on_host, source, twin)

    compare({source.stem: pair(source) for source in sources_in(args.folder)}, args.rounds)


def stdlib(args: argparse.Namespace) -> None:
    def pair(source: Path) -> tuple[Measure, Measure]:
        return measure_of(source, SpecPipeline().passes(), args), measure_of(
            source, ReleasePipeline().passes(), args
        )

    compare({source.stem: pair(source) for source in sources_in(HERE / "stdlib")}, args.rounds)


def passes(args: argparse.Namespace) -> None:
    sources = sources_in(
        HERE / "programs", HERE / "more", HERE / "unseen", *([HERE / "stdlib"] if args.lib else [])
    )
    release = ReleasePipeline().passes()
    needed = {step.name for step in MinimalPipeline().passes()}
    whole = {source: measure_of(source, release, args)(True) for source in sources}
    print("| pass left out | geometric mean | worst | on |\n|---|---|---|---|")
    for name in dict.fromkeys(step.name for step in release if step.name not in needed):
        gc.collect()  # Commands run with the collector off, and this one builds hundreds of programs.
        rest = [step for step in release if step.name != name]
        ratios = {source.stem: measure_of(source, rest, args)(True) / whole[source] for source in sources}
        worst = max(ratios, key=ratios.__getitem__)
        print(
            f"| `{name}` | {geometric_mean(ratios.values()):.3f} | {ratios[worst]:.2f} | {worst} |",
            flush=True,
        )


def traces(args: argparse.Namespace) -> None:
    def pair(source: Path) -> tuple[Measure, Measure]:
        release = ReleasePipeline().passes()
        return measure_of(source, [StackTracesPass(), *release], args), measure_of(source, release, args)

    args.config = [HERE / "traced"]
    sources = sources_in(HERE / "stdlib" if args.lib else args.folder)
    compare({source.stem: pair(source) for source in sources}, args.rounds)


def main() -> int:
    commands = {command.__name__: command for command in (tuned, stdlib, passes, traces)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=commands)
    parser.add_argument("folder", nargs="?", type=Path, default=HERE / "programs")
    parser.add_argument("--lib", action="append", default=[], type=Path, help="the standard library")
    parser.add_argument("--jass-api", type=Path, help="the folder with common.j and blizzard.j")
    parser.add_argument("--rounds", type=int, default=9, help="alternating runs; the best of each counts")
    parser.set_defaults(config=[])
    args = parser.parse_args()
    if args.what == "stdlib" and not (args.lib and args.jass_api):
        parser.error("stdlib needs --lib and --jass-api")
    return run_command(lambda: commands[args.what](args) or DONE)


if __name__ == "__main__":
    sys.exit(main())
