"""`wurst-lua optimize`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tools.command import DONE, report
from tools.outputs import check_outputs, write_output
from tools.wurst_lua.build import line_map_path, names_a_map
from transforms.driver import Build
from transforms.errors import UsageError
from wurst_map.archive import check_replaceable


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", type=Path, help="a built map whose script is Lua, or that script")
    add(
        "-o",
        "--output",
        metavar="OUT",
        required=True,
        help="the new map or script; a line map goes beside it",
    )


def execute(args: Namespace) -> int:
    """Make the Lua of a built map faster, whatever it was compiled from."""
    source: Path = args.input
    output: str = args.output
    is_map = source.is_dir() or names_a_map(str(source))
    if is_map != names_a_map(output):
        raise UsageError(
            "a map gives a map, and a script gives a script", "a map's name ends in .w3x or .w3m"
        )
    map_path = line_map_path(output)
    check_outputs([output], [source], is_map=is_map)
    check_outputs([map_path], [source, output])
    if is_map:
        check_replaceable(Path(output))
        built = _optimize_map(source, output)
    else:
        built = _optimize(source.read_bytes(), str(source))
        write_output(output, built.script)
    report(built.messages)
    if map_path is not None:
        write_output(map_path, built.line_map(Path(output)))
    return DONE


def _optimize(script: bytes, name: str) -> Build:
    from tools.readers import read_script
    from transforms.lua.driver import optimize_script

    return optimize_script(read_script(script, name))


def _optimize_map(source: Path, output: str) -> Build:
    from wurst_map.lua_map import LuaMap

    lua_map = LuaMap(source)
    built = _optimize(lua_map.script, str(source / lua_map.script_name.replace("\\", "/")))
    write_output(output, lua_map.with_script(built.script))
    return built
