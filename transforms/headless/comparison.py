"""Measures several scripts that should do the same: one program through several pipelines, or its twin."""

import time
from collections.abc import Sequence
from statistics import geometric_mean
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp

from transforms.headless.play import Behaviour, stages, watch
from transforms.headless.scenario import Scenario
from transforms.headless.session import Session
from transforms.pass_manager import PassManager
from wurst_game.meter import MeteredGame


class Figures(NamedTuple):
    instructions: float
    native_calls: float
    seconds: float
    """CPU time, with that of the headless game's natives."""
    size: float
    """Bytes of script."""

    def over(self, base: "Figures") -> "Figures":
        """A count of 0 is taken as 1, so that every ratio has a logarithm."""
        return Figures(*((ours or 1) / (theirs or 1) for ours, theirs in zip(self, base, strict=True)))


def mean_of(ratios: Sequence[Figures]) -> Figures:
    return Figures(*map(geometric_mean, zip(*ratios, strict=True)))


class Contender:
    """A module in the lua dialect, with its library beside it. Making one plays it once, to count."""

    def __init__(self, script: ModuleOp, seconds: float, scenario: Scenario | None = None) -> None:
        self._script, self._seconds, self._scenario = script, seconds, scenario
        game = MeteredGame(records_calls=True)
        session = self._session(game)
        game.count({native.symbol for native in session.script.natives})
        self.behaviour: Behaviour = watch(session, seconds)
        size = len(session.script.text.encode("utf-8", "surrogateescape"))
        self.figures = Figures(game.instructions, game.native_calls, float("inf"), size)

    def _session(self, game: MeteredGame) -> Session:
        return Session(
            game,
            self._script,
            PassManager([]),
            game_numbers=False,
            may_stub=lambda _: True,
            scenario=self._scenario,
        )

    def time_once(self) -> None:
        """The best time counts. It runs with no limit, so only after a counting run that ended."""
        game = MeteredGame(records_calls=False)
        session = self._session(game)
        game.unhook()
        session.world()  # Reading the map is not timed.
        start = time.process_time()
        for _ in stages(session, self._seconds):
            game.take_output()
        self.figures = self.figures._replace(seconds=min(self.figures.seconds, time.process_time() - start))
