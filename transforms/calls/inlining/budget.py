"""How much inlining may grow a program, and which calls get a share."""

import math
from collections import defaultdict
from collections.abc import Iterable

MIN_GROWTH = 1500
"""The ops that may be added to any program, however small. They take about 0.2 s to compile."""

FREE_GROWTH = 5000
"""A program may double until this many ops are added, since its build is short anyway."""

SURE_GAIN = 64.0
"""A call that runs this often for each op that it adds is worth it in a program of any size."""

HOT_CODE_SHARE = 1.6
"""The budget is this many times what those calls add, since the code around them runs often too."""

MOSTLY_HOT = 0.4
"""That holds in full where those calls come to this part of the program, and less and less below.

In a map with a little per-frame code among much else, most such guesses are wrong, and cost only build time.
"""

MAX_GROWTH = 1.5
"""Even for such calls a program grows by at most this many times its size, which bounds the build's time."""

PLANNED_SHARE = 0.6
"""Callees grow before they are copied, and inlined bodies bring new calls, so not all is promised at once."""


class Budget:
    """Admits the calls with the most runs for each op that they add, as far as the budget goes."""

    def __init__(self, program_size: int, percent: int, offers: Iterable[tuple[float, float]]) -> None:
        """Each offer is the frequency of a call, and the size that inlining it would add."""
        self._left = max(MIN_GROWTH, min(program_size, FREE_GROWTH), program_size * percent / 100)
        self._least_gain = -math.inf
        self._reserved = 0.0
        """What calls with just the least gain must leave for better ones, which may come later."""
        sizes = defaultdict[float, float](float)
        for frequency, size in offers:
            sizes[_gain(frequency, size)] += size
        if percent:
            sure = sum(size for gain, size in sizes.items() if gain >= SURE_GAIN)
            wanted = sure * HOT_CODE_SHARE * min(1.0, sure / (MOSTLY_HOT * program_size + 1))
            self._left = max(self._left, min(wanted / PLANNED_SHARE, program_size * MAX_GROWTH))
        for gain in sorted(sizes, reverse=True):
            needed = self._reserved + sizes[gain] / PLANNED_SHARE
            if needed > self._left:
                self._least_gain = gain
                break
            self._reserved = needed

    def admits(self, frequency: float, size: float) -> bool:
        gain = _gain(frequency, size)
        if gain == self._least_gain:
            return size <= self._left - self._reserved
        return gain > self._least_gain and size <= self._left

    def spend(self, size: int) -> None:
        self._left -= size


def _gain(frequency: float, size: float) -> float:
    return frequency / max(size, 1)
