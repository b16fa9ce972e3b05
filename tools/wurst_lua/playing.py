"""What the subcommands that play a program share: their options, and the report of a game."""

import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from tools.command import DONE, FAULTY_INPUT, report
from tools.outputs import write_output
from wurst_dialect.diagnostics import Diagnostic

if TYPE_CHECKING:
    from transforms.headless.session import Session


def add_clock_options(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", metavar="N", type=amount, default=0.0, help="virtual seconds to play")


def add_limit_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-steps", metavar="N", type=amount, help="VM instructions for one callback or test"
    )


def amount(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{text}' is not a number from 0 up")


def step_limit(args: Namespace) -> int:
    from lua_dialect.sandbox import STEP_LIMIT

    return STEP_LIMIT if args.max_steps is None else int(min(args.max_steps, sys.maxsize))


def play(session: "Session", seconds: float) -> int:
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
