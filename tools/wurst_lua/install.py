"""`wurst-lua install`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from tools.command import DONE, report
from wurst_dialect.frontend.project import diagnostic_of
from wurst_map.errors import MapError
from wurst_map.project import Project


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="DIR", nargs="?", type=Path, default=Path(), help="the project (default: here)")
    add(
        "--source",
        metavar="NAME=URL",
        type=_source,
        action="append",
        default=[],
        help="get the dependency with this folder name from another repository",
    )
    add_api_source(parser)


def add_api_source(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jass-api-source", metavar="URL", help="the repository with common.j and blizzard.j"
    )


def _source(text: str) -> tuple[str, str]:
    name, _, url = text.partition("=")
    if not name or not url:
        raise ArgumentTypeError(f"'{text}' is not of the form NAME=URL")
    return name.lower(), url


def execute(args: Namespace) -> int:
    """Get a project's dependencies and the Jass API."""
    from wurst_map.setup.install import install

    if (root := Project.root_of(args.project)) is None:
        raise MapError(
            args.project, "there is no wurst.build here", "help: `wurst-lua init DIR` starts a project"
        )
    warnings = install(Project(root), say, dict(args.source), args.jass_api_source)
    report(diagnostic_of(warning, "warning") for warning in warnings)
    return DONE


def say(what: str) -> None:
    print(f"got {what}", flush=True)
