"""`wurst-compare`: measures what pipelines make of the same programs."""

import argparse
import gc
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from tools.command import DONE, run_command
from tools.inputs import playable_module, scenario_of
from tools.outputs import check_outputs, write_output
from tools.targets import is_lua
from tools.wurst_lua.playing import add_bot_options, amount, bots_seed
from transforms.compiletime.library import keep_library, library_of
from transforms.driver import Compiler, Options
from transforms.errors import InternalError
from transforms.headless.comparison import Contender, Figures, mean_of
from transforms.headless.differences import differences
from wurst_dialect.diagnostics import CompileError, Diagnostic
from wurst_dialect.program import Program

Results: TypeAlias = dict[str, dict[str, Figures]]
"""For each program, the figures of each contender. The first contender is the baseline."""

NO_PASSES = "none"


def contender(
    source: str, options: Options, seconds: float, more_sources: Sequence[str] = (), seed: int | None = None
) -> Contender:
    compiler = Compiler([source, *more_sources], options)
    module = playable_module(compiler)
    passes = compiler.pass_manager(lowers=not is_lua(module))
    scenario = scenario_of(compiler, module, seed)
    library = library_of(Program(module))
    passes.run(module)
    keep_library(module, library)
    return Contender(module, seconds, scenario)


def measure(name: str, contenders: dict[str, Contender], rounds: int) -> dict[str, Figures]:
    """Refuses contenders that do not all do the same. Their timed runs take turns."""
    (base_name, base), *others = contenders.items()
    if not (base.behaviour.output or base.behaviour.calls):
        problem = Diagnostic("this program does nothing that could be compared", name)
        raise CompileError([problem, *base.behaviour.messages[:1]])
    for fault, message in zip(base.behaviour.faults, base.behaviour.messages, strict=True):
        if fault.kind in ("steps", "memory"):
            raise CompileError([Diagnostic("only a program that ends can be measured", name), message])
    for other_name, other in others:
        if notes := differences(base.behaviour, other.behaviour):
            raise InternalError(
                Diagnostic(f"{other_name} does not behave as {base_name}", name, notes=tuple(notes))
            )
    for _ in range(rounds):
        for each in contenders.values():
            each.time_once()
    figures = {name: each.figures for name, each in contenders.items()}
    gc.collect()  # Commands run with the collector off, and each program leaves modules and games behind.
    return figures


def means(results: Results) -> dict[str, Figures]:
    """Each contender's geometric means, as multiples of the baseline."""
    base, *others = next(iter(results.values()))
    return {name: mean_of([row[name].over(row[base]) for row in results.values()]) for name in others}


def table(results: Results) -> Iterator[str]:
    """Markdown. The baseline's figures are absolute, and the others are multiples of them."""
    yield "| program | pipeline | VM instructions | calls of natives | seconds | bytes |"
    yield "|---|---|---|---|---|---|"
    for program, row in results.items():
        (name, base), *others = row.items()
        yield f"| {program} | {name} | {base[0]:,} | {base[1]:,} | {base.seconds:.3f} | {base.size:,} |"
        yield from (_ratio_row("", name, figures.over(base)) for name, figures in others)
    yield from (_ratio_row("**geometric mean**", name, mean) for name, mean in means(results).items())


def _ratio_row(program: str, name: str, ratios: Figures) -> str:
    return f"| {program} | {name} | {' | '.join(f'{ratio:.3f}x' for ratio in ratios)} |"


def _json(results: Results) -> str:
    def records(row: dict[str, Figures]) -> dict[str, dict[str, float]]:
        return {name: figures._asdict() for name, figures in row.items()}

    programs = {program: records(row) for program, row in results.items()}
    return json.dumps({"programs": programs, "geometric_means": records(means(results))}, indent=1) + "\n"


def _compare(args: argparse.Namespace) -> int:
    check_outputs([args.json], [*args.inputs, *args.lib, *args.load])
    shared = Options(libs=args.lib, jass_api=args.jass_api, plugins=args.load)
    options = {name: replace(shared, pipeline=[] if name == NO_PASSES else name) for name in args.pipelines}
    for each in options.values():
        Compiler([], each).pass_manager()  # A wrong pipeline is refused before any work.
    results: Results = {}
    for source in args.inputs:
        contenders = {
            name: contender(source, each, args.seconds, seed=bots_seed(args))
            for name, each in options.items()
        }
        results[source] = measure(source, contenders, max(int(args.rounds), 1))
    if args.json != "-":
        write_output(None, "".join(f"{line}\n" for line in table(results)))
    if args.json:
        write_output(args.json, _json(results))
    return DONE


def main(argv: Sequence[str] | None = None) -> int:
    summary = "Plays each program through each pipeline, and compares what the scripts cost."
    parser = argparse.ArgumentParser("wurst-compare", description=summary)
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="+", help="one program each: Wurst, a project, IR or Lua")
    add("-p", "--pipeline", dest="pipelines", metavar="PIPELINE", action="append", required=True,
        help=f"minimal, spec, release, {NO_PASSES}, or passes; the first is the baseline")  # fmt: skip
    add("--lib", metavar="DIR", action="append", default=[], help="a folder of library packages")
    add("--jass-api", metavar="DIR", help="the folder with common.j and blizzard.j")
    add("--load", metavar="FILE.py", action="append", default=[], help="a file with more passes")
    add("--seconds", metavar="N", type=amount, default=5.0, help="virtual seconds to play: 5")
    add_bot_options(add)
    add("--rounds", metavar="N", type=amount, default=3, help="timed runs, of which the best counts: 3")
    add("--json", metavar="FILE", help="also write the figures as JSON; with -, only that")
    args = parser.parse_args(argv)
    return run_command(lambda: _compare(args))


if __name__ == "__main__":
    sys.exit(main())
