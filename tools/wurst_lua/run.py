"""`wurst-lua run`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from tools.command import FAULTY_INPUT, report
from tools.inputs import playable_module, scenario_of
from tools.wurst_lua.compiling import add_compiler_options, compiling
from tools.wurst_lua.playing import (
    BOTS_SECONDS,
    add_clock_options,
    add_limit_options,
    bots_seed,
    play,
    seconds_to_play,
    show_game,
    step_limit,
    with_inputs,
)
from transforms.errors import UsageError
from wurst_dialect.diagnostics import Diagnostic

if TYPE_CHECKING:
    from transforms.headless.session import Session

MOST_CLIENTS = 24
"""The players of a map."""


def add_arguments(parser: ArgumentParser) -> None:
    add_compiler_options(parser)
    add_clock_options(parser)
    add_limit_options(parser)
    parser.add_argument("--leaks", action="store_true", help="list what the map makes ever more of")
    parser.add_argument("--not-run", action="store_true", help="list the map's own functions that never ran")
    parser.add_argument(
        "--clients", metavar="N", type=_client_count, help="play on N clients, and find where they part"
    )


def _client_count(text: str) -> int:
    if text not in map(str, range(1, MOST_CLIENTS + 1)):
        raise ArgumentTypeError(f"'{text}' is not a whole number from 1 to {MOST_CLIENTS}")
    return int(text)


def execute(args: Namespace) -> int:
    """Play the program in a headless game."""
    from transforms.headless.coverage import Coverage
    from transforms.headless.leaks import Leaks
    from transforms.headless.session import Session
    from transforms.headless.slips import checking_slips
    from wurst_game.game import Game

    seed = bots_seed(args)
    if args.leaks and args.clients:
        raise UsageError("--leaks plays on one client, so it cannot go with --clients")
    if args.leaks and args.seconds is None:
        args.seconds = BOTS_SECONDS
    with compiling(args, production=False) as compiler:
        passes = compiler.pass_manager()
        module = playable_module(compiler)
        scenario = scenario_of(compiler, module, seed)
        coverage = Coverage(scenario)
        passes = checking_slips(passes, scenario, counts_objects=args.leaks)
        if args.bots or args.not_run:
            passes = passes.watched_by(coverage.instrument)
        session = Session(Game(step_limit(args)), module, passes, scenario=scenario)
    leaks = Leaks(session, seconds_to_play(args)) if args.leaks else None
    if args.clients is None:
        status = play(session, seconds_to_play(args))
    else:
        session, status = _play_on_clients(session, args, not compiler.allows("desync-terrain-height"))
    if leaks is not None:
        report(leaks.warnings())
    if functions := coverage.functions(session.game):
        idle = sorted((at.file, at.line, at.function) for at, has_run in functions.items() if not has_run)
        ran = len(functions) - len(idle)
        share = (
            f"{ran:,} of the map's {len(functions):,} reachable functions ran ({ran / len(functions):.0%})"
        )
        notes = [f"not run: {file}:{line}: {name}" for file, line, name in idle if args.not_run]
        report([Diagnostic(share, severity="note", notes=tuple(notes))])
    return status


def _play_on_clients(compiled: "Session", args: Namespace, heights_differ: bool) -> tuple["Session", int]:
    """Gives the first client's session, and the exit status."""
    from transforms.headless.clients import Clients

    clients = Clients(compiled, args.clients, seconds_to_play(args), heights_differ=heights_differ)
    status = show_game(clients.session, clients.stages())
    if clients.desync is None:
        return clients.session, status
    report([with_inputs(clients.desync, clients.session, clients.now)])
    return clients.session, FAULTY_INPUT
