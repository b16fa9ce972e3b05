"""`wurst-lua`, the map maker's command: build, check, run, test, profile and trace."""

import argparse
import contextlib
import dataclasses
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from tools.command import (
    DONE,
    FAULTY_INPUT,
    UsageError,
    refuse_source_file,
    report,
    run_command,
    write_output,
)
from tools.wurst_lua.progress import Progress
from transforms import load_pass
from transforms.checks.name_locations import name_locations
from transforms.pipelines import MinimalPipeline, Pipeline, ReleasePipeline, SpecPipeline, with_lowering
from wurst_dialect.diagnostics import CompileError, Diagnostic
from wurst_dialect.frontend import compile_program
from wurst_dialect.program import Program

if TYPE_CHECKING:
    from transforms.headless.session import Session

_Command = Callable[[argparse.Namespace], int]
_Add = Callable[..., object]
"""A parser's `add_argument`."""

PIPELINES: dict[str, type[Pipeline]] = {
    "minimal": MinimalPipeline,
    "spec": SpecPipeline,
    "release": ReleasePipeline,
}


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    return run_command(lambda: args.command(args))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("wurst-lua", description="Compiles WurstScript to Lua for Warcraft III.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(body: _Command, *shared: Callable[[_Add], None]) -> _Add:
        sub = commands.add_parser(body.__name__, help=body.__doc__, description=body.__doc__)
        sub.set_defaults(command=body)
        for options in shared:
            options(sub.add_argument)
        return sub.add_argument

    add = command(build, _input_options, _pipeline_options, _desync_options)
    add("-o", "--output", metavar="OUT.lua", help="the script (default: stdout); its line map is OUT.lua.map")
    command(check, _input_options, _pipeline_options, _desync_options)
    command(run, _input_options, _pipeline_options, _clock_options, _limit_options)
    add = command(test, _input_options, _pipeline_options, _limit_options)
    add("-k", "--filter", metavar="TEXT", default="", help="only tests with this in their name")
    add("--junit", metavar="FILE", help="also write the results as JUnit XML")
    add("-v", "--verbose", action="store_true", help="list passed tests and their output too")
    add = command(profile, _input_options, _pipeline_options, _clock_options, _limit_options)
    add("--top", metavar="N", type=_amount, default=12, help="rows in each table")
    add("--html", metavar="FILE", help="also write a page with a flame graph and the code")
    add = command(trace)
    add("map", metavar="MAP", type=Path, help="the line map that `build` wrote")
    add("errors", metavar="ERROR", nargs="*", help="a message or line number (default: stdin)")
    return parser


def _input_options(add: _Add) -> None:
    add("inputs", metavar="INPUT", nargs="+", help="source files, a folder of them, or a project")
    add("--lib", metavar="DIR", action="append", default=[], help="a folder of library packages")
    add("--jass-api", metavar="DIR", help="the folder with common.j and blizzard.j (default: _build)")


def _pipeline_options(add: _Add) -> None:
    add("--pipeline", default="release", help="minimal, spec, release (default), or a list of passes")
    add("--load", metavar="FILE.py", action="append", default=[], help="a file with more passes")
    add("--stacktraces", action="store_true", help="keep the chain of calls for error reports")
    add("--inliner-log", action="store_true", help="print each of the inliner's decisions")


def _desync_options(add: _Add) -> None:
    add("--no-desync-check", action="store_true", help="give no warnings about desyncs")


def _clock_options(add: _Add) -> None:
    add("--seconds", metavar="N", type=_amount, default=0.0, help="virtual seconds to play")


def _limit_options(add: _Add) -> None:
    add("--max-steps", metavar="N", type=_amount, help="VM instructions for one callback or test")


def _amount(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a number from 0 up")


def build(args: argparse.Namespace) -> int:
    """Write the map's script."""
    from lua_dialect.printer import print_lua_with_locations
    from lua_dialect.sandbox import loading_problem
    from transforms import line_map

    refuse_source_file(args.output, ".lua")
    passes = _passes(args)
    with _progress(args) as progress:
        module = _translate(args)
        _check_desyncs(args, module)
        context = Context()
        for step in _announced(passes, progress):
            step.apply(context, module)
        text, locations = print_lua_with_locations(module)
        # The game would show only an empty map.
        if problem := loading_problem(text):
            line, reason = problem
            message = f"this code is too large or too deeply nested for Lua: {reason}"
            raise CompileError.at_location(locations[min(line, len(locations)) - 1], message)
    write_output(args.output, text)
    if args.output not in (None, "-") and (script := Path(args.output)).is_file() and not script.is_symlink():
        write_output(args.output + line_map.SUFFIX, line_map.encode_line_map(locations, script))
    return DONE


def check(args: argparse.Namespace) -> int:
    """Only look for errors and desyncs. It takes the options of `build`, and runs no pipeline."""
    with Progress("checking"):
        _check_desyncs(args, _translate(args, game_only=True))
    return DONE


def run(args: argparse.Namespace) -> int:
    """Play the program in a headless game."""
    from transforms.headless.session import Session
    from wurst_game.game import Game

    passes = _passes(args, production=False)
    game = Game(_step_limit(args))
    with _progress(args) as progress:
        session = Session(game, _translate(args), _announced(passes, progress))
    return _play(session, args.seconds)


def profile(args: argparse.Namespace) -> int:
    """Play the program, and show where its VM instructions go."""
    from tools.wurst_lua.profile_page import profile_page
    from tools.wurst_lua.profile_text import profile_text
    from transforms.headless.profile import Profile, ProfiledSession

    refuse_source_file(args.html, ".html")
    passes = _passes(args, production=False)
    with _progress(args) as progress:
        session = ProfiledSession(_translate(args), _announced(passes, progress), _step_limit(args))
    # The program's own output goes to stderr, which leaves stdout to the profile.
    with contextlib.redirect_stdout(sys.stderr):
        status = _play(session, args.seconds)
    measured = Profile(session)
    write_output(None, profile_text(measured, int(args.top)))
    if session.game.is_waiting() and not args.seconds:
        report([Diagnostic("only the start of the map ran; --seconds N plays its timers", severity="note")])
    if args.html:
        title = ", ".join(Path(name).resolve().name for name in args.inputs)
        write_output(args.html, profile_page(measured, title, int(args.top)))
    return status


def trace(args: argparse.Namespace) -> int:
    """Turn an error that the game showed into Wurst positions."""
    from transforms import line_map

    path = args.map.with_name(args.map.name + line_map.SUFFIX) if args.map.suffix == ".lua" else args.map
    lines = line_map.read_line_map(path)
    text = "\n".join(args.errors) or sys.stdin.buffer.read().decode("utf-8", "replace")
    if not (messages := line_map.explain_errors(text.splitlines(), lines)):
        raise UsageError(
            "this text names no line of the script", "an error looks like `war3map.lua:120: ...`"
        )
    write_output(None, "".join(f"{message.render()}\n" for message in messages))
    return DONE


def _play(session: "Session", seconds: float) -> int:
    from transforms.headless.play import stages

    game = session.game
    reported: set[Diagnostic] = set()
    for faults in stages(session, seconds):
        write_output(None, game.take_output())
        sys.stdout.flush()
        for fault in faults:
            if fault.kind == "success":
                print("testSuccess")
            # A timer can meet one error thousands of times.
            elif (message := session.diagnose(fault)) not in reported:
                reported.add(message)
                report([message])
    if stubs := game.stubs_used():
        text = f"these natives did nothing, and gave a default or a fresh handle: {', '.join(stubs)}"
        report([Diagnostic(text, severity="note")])
    return FAULTY_INPUT if reported else DONE


def test(args: argparse.Namespace) -> int:
    """Run the @Test functions."""
    from tools.wurst_lua.verdicts import junit_xml, print_verdicts
    from transforms.headless.testing import TestRun, find_tests

    refuse_source_file(args.junit, ".xml")
    passes = _passes(args, production=False)
    with _progress(args) as progress:
        program = Program(_translate(args, tests=True))
        if not (tests := find_tests(program, args.filter)) and args.filter:
            raise UsageError(f"no test has '{args.filter}' in its name")
        tested = TestRun(program, tests, _announced(passes, progress), _step_limit(args))
    verdicts = print_verdicts(tested.verdicts(), args.verbose)
    if args.junit:
        write_output(args.junit, junit_xml(verdicts))
    return FAULTY_INPUT if any(verdict.outcome == "failed" for verdict in verdicts) else DONE


def _check_desyncs(args: argparse.Namespace, module: ModuleOp) -> None:
    if not args.no_desync_check and any(n.has("client_local") for n in Program(module).natives.values()):
        from transforms.checks.check_desync import desync_warnings

        report(desync_warnings(module))


def _progress(args: argparse.Namespace) -> Progress:
    return Progress("reading and checking the sources", is_wanted=not args.inliner_log)


def _announced(passes: Sequence[ModulePass], progress: Progress) -> Iterator[ModulePass]:
    for number, step in enumerate(passes, 1):
        progress.activity = f"{number}/{len(passes)} {step.name}"
        yield step
    progress.activity = "writing Lua"


def _step_limit(args: argparse.Namespace) -> int:
    from lua_dialect.sandbox import STEP_LIMIT

    return STEP_LIMIT if args.max_steps is None else int(min(args.max_steps, sys.maxsize))


def _translate(args: argparse.Namespace, tests: bool = False, game_only: bool = False) -> ModuleOp:
    warnings: list[Diagnostic] = []
    try:
        module = compile_program(
            args.inputs,
            libs=args.lib,
            jass_api=args.jass_api,
            tests=tests,
            game_only=game_only,
            warnings=warnings,
        )
    finally:
        report(warnings)
    name_locations(Program(module))
    return module


def _passes(args: argparse.Namespace, production: bool = True) -> list[ModulePass]:
    """The chosen pipeline and the lowering. A pass that has an option of one of these names is given it."""
    options = {"log": args.inliner_log, "production": production}
    if args.pipeline in PIPELINES and not args.load:
        passes = PIPELINES[args.pipeline]().passes()
    else:
        from tools.pass_lists import available_passes, parse_passes

        text = f"wurst-{args.pipeline}" if args.pipeline in PIPELINES else args.pipeline
        if text.isalpha() and not args.load:
            raise UsageError(f"unknown pipeline '{text}'", f"there are {', '.join(PIPELINES)}")
        passes = parse_passes(text, available_passes(args.load))
    if args.stacktraces:
        passes.insert(0, load_pass("wurst-stack-traces")())
    return [_with_options(step, options) for step in with_lowering(passes)]


def _with_options(step: ModulePass, options: dict[str, bool]) -> ModulePass:
    """Options that the command line leaves at their default stay as the list of passes gave them."""
    fields = {field.name: field.default for field in dataclasses.fields(step)}
    changed = {name: value for name, value in options.items() if fields.get(name, value) != value}
    return dataclasses.replace(step, **changed)
