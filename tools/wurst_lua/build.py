"""`wurst-lua build`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tools.command import DONE, refuse_source_file, write_output
from tools.wurst_lua.compiling import add_compiler_options, add_desync_options, compiling
from transforms import line_map


def add_arguments(parser: ArgumentParser) -> None:
    add_compiler_options(parser)
    add_desync_options(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="OUT.lua", help="the script (default: stdout); its line map is OUT.lua.map")


def execute(args: Namespace) -> int:
    """Write the map's script."""
    refuse_source_file(args.output, ".lua")
    with compiling(args) as compiler:
        built = compiler.build()
    write_output(args.output, built.script)
    if args.output not in (None, "-") and (script := Path(args.output)).is_file() and not script.is_symlink():
        write_output(args.output + line_map.SUFFIX, built.line_map(script))
    return DONE
