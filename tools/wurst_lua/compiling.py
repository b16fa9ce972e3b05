"""The options of every subcommand that compiles, and the compiler that they describe."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Generator
from contextlib import contextmanager
from functools import partial

from tools.command import report
from tools.wurst_lua.progress import Progress
from transforms.driver import Compiler, Options
from wurst_dialect.warning_policy import Level, unknown_name

_LEVELS: dict[Level, str] = {"allow": "hide", "warn": "show in full", "deny": "make errors of"}


def add_compiler_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="+", help="source files, a folder of them, or a project")
    add("--lib", metavar="DIR", action="append", default=[], help="a folder of library packages")
    add("--jass-api", metavar="DIR", help="the folder with common.j and blizzard.j (default: _build)")
    add("--dev", action="store_true", help="build quickly: no optimisation, stack traces, not for production")
    add("--pipeline", help="minimal, spec, release (default), or a list of passes")
    add("--load", metavar="FILE.py", action="append", default=[], help="a file with more passes")
    add("--map", metavar="BASE.w3x", help="the base map (default: the one map in the project's folder)")
    add(
        "--extract-map-script",
        action=BooleanOptionalAction,
        help="take the editor's script from the base map, and not from wurst/war3map.j (default: as in "
        "wurst_run.args, or yes)",
    )
    add(
        "--stacktraces",
        action=BooleanOptionalAction,
        help="keep the chain of calls for error reports (default: as in wurst_run.args, or no)",
    )
    add("--profile", metavar="FILE", help="optimise for the counts that `profile --save` wrote")
    add("--inliner-log", action="store_true", help="print each of the inliner's decisions")
    for level, effect in _LEVELS.items():
        add(
            f"--{level}",
            metavar="NAME",
            dest="warning_levels",
            action="extend",
            default=[],
            type=partial(_with_level, level),
            help=f"{effect} the warnings of these names, with commas between them, or all",
        )
    parser.set_defaults(no_desync_check=False, minify=False, memory=None)


def _with_level(level: Level, names: str) -> list[tuple[str, Level]]:
    for name in names.split(","):
        if error := unknown_name(name):
            raise ArgumentTypeError("; ".join(error))
    return [(name, level) for name in names.split(",")]


def add_desync_options(parser: ArgumentParser) -> None:
    parser.add_argument("--no-desync-check", action="store_true", help="give no warnings about desyncs")


def add_watch_option(parser: ArgumentParser) -> None:
    parser.add_argument("--watch", action="store_true", help="do it again after each change, until Ctrl-C")


def inputs_of(args: Namespace) -> list[str | None]:
    """The files and folders that a compilation reads."""
    return [*args.inputs, *args.lib, args.jass_api, args.map, args.profile, *args.load]


@contextmanager
def compiling(args: Namespace, *, production: bool = True) -> Generator[Compiler]:
    """Inside, messages go to stderr, and a terminal shows what a long build is doing."""
    options = Options(
        libs=args.lib,
        jass_api=args.jass_api,
        base_map=args.map,
        extracts_map_script=args.extract_map_script,
        pipeline=("minimal" if args.dev else "release") if args.pipeline is None else args.pipeline,
        plugins=args.load,
        stack_traces=(args.dev or None) if args.stacktraces is None else args.stacktraces,
        production=production and not args.dev,
        warning_levels=dict(args.warning_levels),
        counts_warnings=not production,
        desync_check=not args.no_desync_check,
        inliner_log=args.inliner_log,
        profile=args.profile,
        short_names=args.minify,
    )
    with Progress("reading and checking the sources", is_wanted=not args.inliner_log) as progress:
        yield Compiler(args.inputs, options, report, [progress.instrument], args.memory)
