"""The state of one client while a program is evaluated, and the game's numbers."""

import math
import struct
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Value: TypeAlias = Any

MAX_STEPS = 6000
"""Statements in one run. Evaluating should cost far less than compiling."""


class Unspecified(Exception):
    """The language does not say what happens here, or it would take too long."""

    culprit: Any = None
    """The innermost statement that was running."""


class TooLong(Exception):
    """No one statement is to blame."""


class ThreadEnds(Exception):
    """An abort or an error."""


@dataclass
class Machine:
    player: int
    calls: list[str] = field(default_factory=list[str])
    """The calls of natives with effects, spelled as host.lua spells them."""
    globals: dict[Any, Value] = field(default_factory=dict[Any, Value])
    game_state: dict[str, Value] = field(default_factory=dict[str, Value])
    allocations: Counter[object] = field(default_factory=Counter[object])
    """For each family of classes."""
    listener: Callable[[], object] | None = None
    random_draws: int = 0
    steps: int = 0
    depth: int = 0
    needs_32_bits: bool = False
    """An int wrapped or a real was rounded, so a 64-bit Lua would differ."""
    calls_the_dead: bool = False
    """A destroyed object was a receiver, which ends the thread only with stack traces."""

    def step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooLong

    def wrap(self, number: int) -> int:
        wrapped = (number + 2**31) % 2**32 - 2**31
        self.needs_32_bits |= wrapped != number
        return wrapped

    def round(self, number: float) -> float:
        if math.isnan(number):
            return number
        if abs(number) > 1e30 or 0 < abs(number) < 1e-30:
            raise Unspecified
        (rounded,) = struct.unpack("f", struct.pack("f", number))
        self.needs_32_bits |= rounded != number
        return rounded

    def record(self, native: str, value: Value) -> None:
        if isinstance(value, float):
            value = "nan" if math.isnan(value) else f"{value + 0.0:.9e}"
        self.calls.append(f"{native} {str(value).lower() if isinstance(value, bool) else value}")

    def report(self) -> None:
        """The wording and the number of lines of an error report are left open."""
        if self.calls[-1:] != ["report"]:
            self.calls.append("report")

    def fail(self) -> ThreadEnds:
        self.report()
        return ThreadEnds()

    def run_thread(self, body: Callable[[], object]) -> None:
        depth = self.depth
        try:
            body()
        except ThreadEnds:
            self.depth = depth


@dataclass
class Frame:
    machine: Machine
    locals: dict[Any, Value]
