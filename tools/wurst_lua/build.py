"""`wurst-lua build`"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tools.command import DONE
from tools.outputs import check_outputs, write_output
from tools.wurst_lua.compiling import (
    add_compiler_options,
    add_desync_options,
    add_watch_option,
    compiling,
    inputs_of,
)
from transforms import line_map
from wurst_map.archive import MAP_SUFFIXES, check_replaceable


def add_arguments(parser: ArgumentParser) -> None:
    add_compiler_options(parser)
    add_watch_option(parser)
    add_desync_options(parser)
    parser.add_argument(
        "--minify", action="store_true", help="shorten the script's names, and drop its indentation"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="OUT.w3x or a folder for the map, or OUT.lua for its script (default: the script to stdout); "
        "the line map is written beside it",
    )


def execute(args: Namespace) -> int:
    """Write the map, or only its script."""
    with compiling(args) as compiler:
        output: str | None = args.output
        if output is not None and _names_a_folder(output):
            os.makedirs(output, exist_ok=True)
            output = os.path.join(output, compiler.map_file_name())
        is_map, map_path = names_a_map(output), line_map_path(output)
        inputs = [*inputs_of(args), *compiler.project.maps]
        check_outputs([output], inputs, is_map=is_map)
        check_outputs([map_path], [*inputs, output])
        if output is not None and is_map:
            check_replaceable(Path(output))
        built = compiler.build_map() if is_map else compiler.build()
    write_output(output, built.script if built.map is None else built.map)
    if output is not None and map_path is not None:
        write_output(map_path, built.line_map(Path(output)))
    return DONE


def _names_a_folder(output: str) -> bool:
    return (os.path.isdir(output) or output.endswith(("/", os.sep))) and not names_a_map(output)


def names_a_map(output: str | None) -> bool:
    return output is not None and Path(output).suffix.lower() in MAP_SUFFIXES


def line_map_path(output: str | None) -> str | None:
    """None for stdout, a device, or a link such as /dev/stdout."""
    if output in (None, "-") or (path := Path(output)).is_symlink() or (path.exists() and not path.is_file()):
        return None
    return output + line_map.SUFFIX
