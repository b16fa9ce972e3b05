"""`wurst-lua run`"""

from argparse import ArgumentParser, Namespace

from tools.command import report
from tools.inputs import playable_module, scenario_of
from tools.wurst_lua.compiling import add_compiler_options, compiling
from tools.wurst_lua.playing import (
    add_clock_options,
    add_limit_options,
    bots_seed,
    play,
    seconds_to_play,
    step_limit,
)
from wurst_dialect.diagnostics import Diagnostic


def add_arguments(parser: ArgumentParser) -> None:
    add_compiler_options(parser)
    add_clock_options(parser)
    add_limit_options(parser)
    parser.add_argument("--not-run", action="store_true", help="list the map's own functions that never ran")


def execute(args: Namespace) -> int:
    """Play the program in a headless game."""
    from transforms.headless.coverage import Coverage
    from transforms.headless.session import Session
    from wurst_game.game import Game

    seed = bots_seed(args)
    with compiling(args, production=False) as compiler:
        passes = compiler.pass_manager()
        module = playable_module(compiler)
        scenario = scenario_of(compiler, module, seed)
        coverage = Coverage(scenario)
        if args.bots or args.not_run:
            passes = passes.watched_by(coverage.instrument)
        session = Session(Game(step_limit(args)), module, passes, scenario=scenario)
    status = play(session, seconds_to_play(args))
    if functions := coverage.functions(session.game):
        idle = sorted((at.file, at.line, at.function) for at, has_run in functions.items() if not has_run)
        ran = len(functions) - len(idle)
        share = (
            f"{ran:,} of the map's {len(functions):,} reachable functions ran ({ran / len(functions):.0%})"
        )
        notes = [f"not run: {file}:{line}: {name}" for file, line, name in idle if args.not_run]
        report([Diagnostic(share, severity="note", notes=tuple(notes))])
    return status
