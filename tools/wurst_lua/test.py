"""`wurst-lua test`"""

from argparse import ArgumentParser, Namespace

from tools.command import DONE, FAULTY_INPUT
from tools.outputs import check_outputs, write_output
from tools.wurst_lua.compiling import add_compiler_options, add_watch_option, compiling, inputs_of
from tools.wurst_lua.playing import add_limit_options, step_limit
from transforms.errors import UsageError
from wurst_dialect.program import Program


def add_arguments(parser: ArgumentParser) -> None:
    add_compiler_options(parser)
    add_watch_option(parser)
    add_limit_options(parser)
    add = parser.add_argument
    add("-k", "--filter", metavar="TEXT", default="", help="only tests with this in their name")
    add("--junit", metavar="FILE", help="also write the results as JUnit XML")
    add("-v", "--verbose", action="store_true", help="list passed tests and their output too")


def execute(args: Namespace) -> int:
    """Run the @Test functions, and a project's playtests."""
    from tools.wurst_lua.verdicts import junit_xml, print_verdicts
    from transforms.headless.playtesting import PlaytestRun, playtests_folder
    from transforms.headless.testing import TestRun, find_tests

    check_outputs([args.junit], inputs_of(args))
    runs: list[TestRun | PlaytestRun] = []
    with compiling(args, production=False) as compiler:
        passes, folder = compiler.pass_manager(), playtests_folder(compiler)
        program = Program(compiler.translate(tests=True, test_filter=args.filter))
        if (tests := find_tests(program, args.filter)) or not (folder or args.filter):
            runs.append(TestRun(program, tests, passes, step_limit(args), compiler.project))
        if folder and (played := PlaytestRun(compiler, folder, args.filter, step_limit(args))).tests:
            runs.append(played)
        if args.filter and not runs:
            raise UsageError(f"no test has '{args.filter}' in its name")
    verdicts = print_verdicts((verdict for run in runs for verdict in run.verdicts()), args.verbose)
    if args.junit:
        write_output(args.junit, junit_xml(verdicts))
    return FAULTY_INPUT if any(verdict.outcome == "failed" for verdict in verdicts) else DONE
