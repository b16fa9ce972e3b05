"""`wurst-lua build`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tools.command import DONE
from tools.outputs import check_outputs, write_output
from tools.wurst_lua.compiling import add_compiler_options, add_desync_options, compiling, inputs_of
from transforms import line_map


def add_arguments(parser: ArgumentParser) -> None:
    add_compiler_options(parser)
    add_desync_options(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="OUT.lua", help="the script (default: stdout); its line map is OUT.lua.map")


def execute(args: Namespace) -> int:
    """Write the map's script."""
    map_path = _line_map_path(args.output)
    check_outputs([args.output, map_path], inputs_of(args))
    with compiling(args) as compiler:
        built = compiler.build()
    write_output(args.output, built.script)
    if map_path is not None:
        write_output(map_path, built.line_map(Path(args.output)))
    return DONE


def _line_map_path(output: str | None) -> str | None:
    """None for stdout, a device, or a link such as /dev/stdout."""
    if output in (None, "-") or (path := Path(output)).is_symlink() or (path.exists() and not path.is_file()):
        return None
    return output + line_map.SUFFIX
