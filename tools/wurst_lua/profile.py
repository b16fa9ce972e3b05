"""`wurst-lua profile`"""

import contextlib
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tools.command import report
from tools.inputs import playable_module, scenario_of
from tools.outputs import check_outputs, write_output
from tools.wurst_lua.compiling import add_compiler_options, compiling, inputs_of
from tools.wurst_lua.playing import (
    add_clock_options,
    add_limit_options,
    amount,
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
    parser.add_argument("--top", metavar="N", type=amount, default=12, help="rows in each table")
    parser.add_argument("--html", metavar="FILE", help="also write a page with a flame graph and the code")


def execute(args: Namespace) -> int:
    """Play the program, and show where its VM instructions go."""
    from tools.wurst_lua.profile_page import profile_page
    from tools.wurst_lua.profile_text import profile_text
    from transforms.headless.profile import Profile, ProfiledSession

    check_outputs([args.html], inputs_of(args))
    seed, seconds = bots_seed(args), seconds_to_play(args)
    with compiling(args, production=False) as compiler:
        passes = compiler.pass_manager()
        module = playable_module(compiler)
        session = ProfiledSession(module, passes, step_limit(args), scenario_of(compiler, module, seed))
    # The program's own output goes to stderr, which leaves stdout to the profile.
    with contextlib.redirect_stdout(sys.stderr):
        status = play(session, seconds)
    measured = Profile(session)
    write_output(None, profile_text(measured, int(args.top)))
    if session.game.is_waiting() and not seconds:
        report([Diagnostic("only the start of the map ran; --seconds N plays its timers", severity="note")])
    if args.html:
        title = ", ".join(Path(name).resolve().name for name in args.inputs)
        write_output(args.html, profile_page(measured, title, int(args.top)))
    return status
