"""`wurst-lua trace`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tools.command import DONE
from tools.outputs import write_output
from transforms import line_map
from transforms.errors import UsageError
from wurst_map.archive import MAP_SUFFIXES


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("map", metavar="MAP", type=Path, help="the line map that `build` wrote")
    add("errors", metavar="ERROR", nargs="*", help="a message or line number (default: stdin)")


def execute(args: Namespace) -> int:
    """Turn an error that the game showed into Wurst positions."""
    path = (
        args.map.with_name(args.map.name + line_map.SUFFIX)
        if args.map.suffix.lower() in (".lua", *MAP_SUFFIXES)
        else args.map
    )
    lines = line_map.read_line_map(path)
    text = "\n".join(args.errors) or sys.stdin.buffer.read().decode("utf-8", "replace")
    if not (messages := line_map.explain_errors(text.splitlines(), lines)):
        raise UsageError(
            "this text names no line of the script", "an error looks like `war3map.lua:120: ...`"
        )
    write_output(None, "".join(f"{message.render()}\n" for message in messages))
    return DONE
