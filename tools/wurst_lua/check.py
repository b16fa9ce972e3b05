"""`wurst-lua check`"""

from argparse import ArgumentParser, Namespace

from tools.command import DONE
from tools.wurst_lua.compiling import add_compiler_options, add_desync_options, add_watch_option, compiling


def add_arguments(parser: ArgumentParser) -> None:
    add_compiler_options(parser)
    add_watch_option(parser)
    add_desync_options(parser)


def execute(args: Namespace) -> int:
    """Only look for errors and desyncs. It takes the options of `build`, and runs no pipeline."""
    with compiling(args) as compiler:
        compiler.check()
    return DONE
