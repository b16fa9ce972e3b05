"""`wurst-lua run`"""

from argparse import ArgumentParser, Namespace

from tools.inputs import playable_module
from tools.wurst_lua.compiling import add_compiler_options, compiling
from tools.wurst_lua.playing import add_clock_options, add_limit_options, play, step_limit


def add_arguments(parser: ArgumentParser) -> None:
    add_compiler_options(parser)
    add_clock_options(parser)
    add_limit_options(parser)


def execute(args: Namespace) -> int:
    """Play the program in a headless game."""
    from transforms.headless.session import Session
    from wurst_game.game import Game

    with compiling(args, production=False) as compiler:
        passes = compiler.pass_manager()
        session = Session(Game(step_limit(args)), playable_module(compiler), passes)
    return play(session, args.seconds)
