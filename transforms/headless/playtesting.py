"""Runs the `@Test` functions of a project's `playtests` folder, each in a fresh game of the real map.

Every user has a client, so that each sees what they would in the game, and keeps files of their own.
"""

import time
from collections.abc import Iterator
from pathlib import Path

from lua_dialect.sandbox import STEP_LIMIT, Fault
from transforms.driver import Compiler
from transforms.headless.excerpt import OWN_NATIVE
from transforms.headless.play import faults_of, opening
from transforms.headless.scenario import Scenario
from transforms.headless.script_api import declare_for_other_lua
from transforms.headless.session import Session
from transforms.headless.slips import checking_slips
from transforms.headless.testing import Verdict, find_tests, with_idle_natives
from wurst_dialect import ops
from wurst_dialect.attributes import UNIT, call_chain
from wurst_dialect.builder import Builder
from wurst_dialect.diagnostics import Diagnostic
from wurst_dialect.editing import ops_of
from wurst_dialect.program import Program
from wurst_game.match import TURN, Match
from wurst_game.playtest import PlaytestGame
from wurst_game.world import Client

PACKAGE_FOLDER = Path(__file__).parent / "playtest"

LONGEST_GAME = 7200
"""Virtual seconds after which a playtest is taken to wait for ever."""

_VERDICTS = ("testFail", "testSuccess")


def playtests_folder(compiler: Compiler) -> Path | None:
    folder = compiler.project.playtest_folder
    return folder if folder and any(folder.rglob("*.wurst")) else None


class PlaytestRun:
    """Making one compiles the map together with the playtests whose name holds `wanted`."""

    def __init__(
        self, compiler: Compiler, folder: Path, wanted: str = "", step_limit: int = STEP_LIMIT
    ) -> None:
        self._step_limit = step_limit
        passes = compiler.pass_manager()
        program = Program(compiler.translate(playtests=[folder, PACKAGE_FOLDER]))
        own = [test for test in find_tests(program, wanted) if _is_in(test, folder)]
        self.tests = {test.text("test") or test.symbol: test for test in own}
        for function in find_tests(program):
            del function.attributes["test"]
        for test in own:
            test.attributes["export"] = UNIT
        _let_verdicts_count(program)
        if own:
            declare_for_other_lua(program.module, compiler.project, compiler.options.jass_api)
            game = PlaytestGame(step_limit)
            scenario = Scenario(compiler.project, libraries=compiler.options.libs)
            passes = checking_slips(passes, scenario)
            self._compiled = Session(game, program.module, passes, scenario=scenario)

    def verdicts(self) -> Iterator[Verdict]:
        for name, test in self.tests.items():
            start = time.perf_counter()
            games: list[PlaytestGame] = []
            reason = self._play(test, games)
            reason = reason and with_idle_natives(reason, games[0])
            outcome = "passed" if reason is None else "failed"
            yield Verdict(name, outcome, reason, games[0].take_output(), time.perf_counter() - start)

    def _play(self, test: ops.FuncOp, games: list[PlaytestGame]) -> Diagnostic | None:
        for faults in self._stages(test, games):
            if found := faults_of(faults):
                return None if found[0].kind == "success" else self._compiled.diagnose(found[0], test)
        if all(game.is_over for game in games):
            return None
        return Diagnostic.at_location(
            test.location, f"this playtest still waited after {LONGEST_GAME} seconds"
        )

    def _stages(self, test: ops.FuncOp, games: list[PlaytestGame]) -> Iterator[list[Fault]]:
        def start(client: Client) -> Iterator[list[Fault]]:
            games.append(PlaytestGame(self._step_limit, client))
            return opening(self._compiled.again_in(games[-1]))

        yield from start(Client())
        for player in games[0].users()[1:]:
            yield from start(Client(player))
        match = Match(games)
        for game in games:
            yield game.call("main")
            # By then the timers that stand for the end of the map's start have run.
            game.begin(test.symbol, TURN)
        while match.now < LONGEST_GAME and not all(game.is_over for game in games):
            yield from match.play_turn()


def _is_in(test: ops.FuncOp, folder: Path) -> bool:
    return Path(call_chain(test.location)[0].file).resolve().is_relative_to(folder.resolve())


def _let_verdicts_count(program: Program) -> None:
    """In the game the library's `testFail` does nothing."""
    for function in list(program.functions.values()):
        if (verdict := function.text("compiletime_native")) in _VERDICTS:
            name = f"{OWN_NATIVE}{verdict}"
            if name not in program.natives:
                program.add(ops.NativeOp.of(name, function.parameter_types, (), function.location))
            Builder.before(ops_of(function.body)[0]).call(name, function.parameters)
