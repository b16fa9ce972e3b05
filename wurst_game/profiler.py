"""The headless game with a profiler. All that it measures is by line of the script."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from wurst_game.game import FOLDER, Game

COUNT_ALLOCATION = "__wurst_profiler.count_allocation"
"""What a profiled script calls with the number of each allocation that it runs."""


Stacks: TypeAlias = list[tuple[list[int], int]]
"""The lines of each stack, innermost first, and the VM instructions that ran on it."""


class Tick(NamedTuple):
    """What ran in one thirty-second of a second."""

    time: float
    instructions: int
    native_calls: int
    stacks: Stacks


def _stacks(counts: Any) -> Stacks:
    return sorted(([*map(int, stack.split())], count) for stack, count in counts.items())


class ProfiledGame(Game):
    def __init__(self, step_limit: int, start: float = 0.0) -> None:
        """Nothing before the time `start` is measured."""
        super().__init__(step_limit)
        self._profiler = self._run_own(FOLDER / "profiler.lua", self._box, start)

    def count_native_calls(self, natives: Iterable[str], located_lines: Iterable[int]) -> None:
        """Call it before the script is loaded. A call from any other line counts for that line's caller."""
        for name in natives:
            self._profiler.count_calls(name)
        self._profiler.located = self._lua.table_from(dict.fromkeys(located_lines, True))

    def stacks(self) -> Stacks:
        return _stacks(self._profiler.stacks)

    def worst_ticks(self) -> list[Tick]:
        """After the start of the map, worst first."""
        self._profiler.end_tick()
        ticks = self._profiler.ticks.values()
        return [Tick(tick.time, tick.instructions, tick.native_calls, _stacks(tick.stacks)) for tick in ticks]

    def native_calls(self) -> list[tuple[str, int, int]]:
        """A native, a line, and how often the one was called from the other."""
        by_native = self._profiler.native_calls.items()
        return sorted((name, line, count) for name, lines in by_native for line, count in lines.items())

    def allocations(self) -> list[tuple[int, int]]:
        """The number of an allocation, and how often it ran."""
        return sorted(self._profiler.allocations.items())
