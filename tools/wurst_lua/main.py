"""The entry point of `wurst-lua`, the map maker's command. Each subcommand is a file of this folder."""

import argparse
from collections.abc import Sequence

from tools.command import run_command
from tools.wurst_lua import build, check, profile, run, test, trace

SUBCOMMANDS = (build, check, run, test, profile, trace)
"""Each has `add_arguments` and `execute`, whose docstring is its help."""


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("wurst-lua", description="Compiles WurstScript to Lua for Warcraft III.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for subcommand in SUBCOMMANDS:
        name, summary = subcommand.__name__.rpartition(".")[2], subcommand.execute.__doc__
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(execute=subcommand.execute)
        subcommand.add_arguments(subparser)
    args = parser.parse_args(argv)
    return run_command(lambda: args.execute(args))
