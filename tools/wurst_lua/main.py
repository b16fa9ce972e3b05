"""The entry point of `wurst-lua`, the map maker's command. Each subcommand is a file of this folder."""

import argparse
from collections.abc import Sequence

from tools.command import run_command
from tools.wurst_lua import build, check, init, install, optimize, profile, run, test, trace

DISTRIBUTION = "wurst-xdsl"

SUBCOMMANDS = (init, install, build, check, run, test, profile, optimize, trace)
"""Each has `add_arguments` and `execute`, whose docstring is its help."""


class _ShowVersion(argparse.Action):
    """The stock action needs the version up front, and looking it up would slow every command."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version(DISTRIBUTION))
        parser.exit()


def _execute(args: argparse.Namespace) -> int:
    if getattr(args, "watch", False):
        from tools.wurst_lua.watching import watch

        return watch(args)
    return args.execute(args)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("wurst-lua", description="Compiles WurstScript to Lua for Warcraft III.")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for subcommand in SUBCOMMANDS:
        name, summary = subcommand.__name__.rpartition(".")[2], subcommand.execute.__doc__
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(execute=subcommand.execute)
        subcommand.add_arguments(subparser)
        subparser.add_argument(
            "--message-format", choices=("text", "json"), default="text", help="json: one message a line"
        )
    args = parser.parse_args(argv)
    return run_command(lambda: _execute(args), as_json=args.message_format == "json")
