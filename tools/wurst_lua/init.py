"""`wurst-lua init`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tools.command import DONE
from tools.wurst_lua.install import add_api_source, say


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", type=Path, help="a new or empty folder")
    add("--template", metavar="URL", help="the repository with the base map")
    add("--stdlib", metavar="URL", help="the repository of the standard library")
    add_api_source(parser)


def execute(args: Namespace) -> int:
    """Start a project with a base map, the standard library, a package and a test."""
    from wurst_map.setup.start import start_project

    start_project(args.folder, say, args.template, args.stdlib, args.jass_api_source)
    print(f"started {args.folder}; in that folder, try `wurst-lua test .` and `wurst-lua build . -o _build`")
    return DONE
