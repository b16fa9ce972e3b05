"""A run in the profiled game, in terms of Wurst functions and lines.

The script is the one that ships, with the 64-bit numbers of the Lua at hand: narrowing each result as
`run` does would cost more instructions than the arithmetic itself.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp

from transforms import remarks
from transforms.headless.kept_frames import keeping_frames
from transforms.headless.probes import PROBE_FILE, Probes, Site
from transforms.headless.scenario import Scenario
from transforms.headless.session import Session
from transforms.pass_manager import PassManager
from wurst_dialect.attributes import Frame, call_chain
from wurst_game.profiler import ProfiledGame, Tick

HOT_SHARE = 0.001
"""A call on a line with less of the run than this is not worth a reader's time."""

ADDED_CODE = Frame("(code that the compiler added)", "", 0, 0)

_REASONS = {
    "noinline": "it is marked @noinline",
    "recursive": "it is recursive",
    "lua_callback_funcref_barrier": "it makes a callback",
    "local_player_context_barrier": "it works with client-local values",
    "not_in_inlinable_set": "it takes varargs",
    "cold_call_site": "the compiler took this call to be rare",
    "rating_too_high": "it is too large for how often the compiler expected this call",
    "growth_budget_spent": "hotter calls used up the budget for growth",
    "caller_too_large": "its caller is too large already",
    "caller_is_forwarder": "its caller only forwards to it",
    "caller_is_inlined_first": "that would keep its caller from being inlined",
    "too_many_locals": "its caller would come near Lua's 200 locals",
    "nested_too_deeply": "its caller would come near Lua's limit on nesting",
    "it escapes through a wurst.set": "it is stored",
    "it escapes through a wurst.eq": "it is compared with another object",
    "it escapes through a wurst.ne": "it is compared with another object",
}
_KEPT_CALL = re.compile(r"stays a call[^:]*: (\w*)(.*)")
_KEPT_OBJECT = re.compile(r"is allocated: (.*)")


class Function(NamedTuple):
    name: str
    file: str


class Line(NamedTuple):
    file: str
    number: int


@dataclass
class Cost:
    """Of a function or line itself, wherever it was inlined."""

    instructions: int = 0
    with_callees: int = 0
    native_calls: int = 0
    allocations: int = 0


@dataclass
class Flame:
    """A node of the tree of calls."""

    instructions: int = 0
    callees: dict[Function, Flame] = field(default_factory=dict[Function, "Flame"])


class Finding(NamedTuple):
    site: Site
    count: int  # pyright: ignore[reportIncompatibleMethodOverride]
    """For an allocation, its runs. For a call, the instructions of its line."""
    reason: str


class BadTick(NamedTuple):
    time: float
    instructions: int
    native_calls: int
    functions: list[tuple[Function, int]]
    """The map's own that ran in it, each with the instructions of the libraries under it. Most first."""


class ProfiledSession(Session):
    """Play it, and then ask for its `Profile`."""

    def __init__(
        self,
        module: ModuleOp,
        passes: PassManager,
        step_limit: int,
        scenario: Scenario | None = None,
        start: float = 0.0,
    ) -> None:
        self.probes = Probes()
        self.profiled = ProfiledGame(step_limit, start)
        with remarks.collect() as self.remarks:
            super().__init__(
                self.profiled,
                module,
                keeping_frames(
                    passes.watched_by(self.probes.instrument(passes.passes[-1])), of_recursion=True
                ),
                game_numbers=False,
                scenario=scenario,
            )
        self.lua = self.script.text.splitlines()
        self.chains = [self.script.frames_at(number) for number in range(1, len(self.lua) + 1)]
        located = [number for number, chain in enumerate(self.chains, 1) if chain]
        self.profiled.count_native_calls([native.symbol for native in self.script.natives], located)


class Profile:
    """What a session measured, by Wurst function, by Wurst line and by line of the script."""

    def __init__(self, session: ProfiledSession) -> None:
        self.lua, self.chains = session.lua, session.chains
        """The script's lines, and the Wurst positions of each."""
        self.parts = [
            session.probes.parts_of(location) or [chain]
            for location, chain in zip(session.script.locations, self.chains, strict=True)
        ]
        """For each line, the positions of each of its operations."""
        self.flame = Flame()
        self.functions: dict[Function, Cost] = defaultdict(Cost)
        self.lines: dict[Line, Cost] = defaultdict(Cost)
        self.lua_instructions = Counter[int]()
        """By index into `lua`."""
        self.natives = Counter[str]()
        self.native_callers: dict[str, Counter[Function]] = defaultdict(Counter)
        """For each native, the functions that call it: the map's own, if a library's was inlined there."""
        self._is_own = cache(session.scenario.is_own)
        self.ticks = [self._bad_tick(tick) for tick in session.profiled.worst_ticks() if tick.instructions]
        self._remarks: dict[Frame, list[str]] = defaultdict(list)
        for remark in session.remarks:
            if remark.kind == "missed" and (chain := call_chain(remark.location)):
                self._remarks[chain[0]].append(remark.message)
        self._add_samples(session.profiled)
        self._add_native_calls(session.profiled)
        self.allocations = self._add_allocations(session)
        """Most frequent first."""
        self.calls = self._hot_calls(session.probes.calls)
        """The hot calls that were not inlined, hottest first."""

    @property
    def instructions(self) -> int:
        return self.flame.instructions

    def is_probe(self, index: int) -> bool:
        return any(frame.file == PROBE_FILE for frame in self.chains[index])

    def _add_samples(self, game: ProfiledGame) -> None:
        for numbers, count in game.stacks():
            stack = [number - 1 for number in numbers]
            if self.is_probe(stack[0]):
                continue
            # Support code counts for the line that called it.
            self.lua_instructions[next((index for index in stack if self.chains[index]), stack[0])] += count
            callers = [frame for index in stack[1:] for frame in self.chains[index]]
            # A sample names only its line, so the operations there take equal shares.
            parts = self.parts[stack[0]]
            for position, part in enumerate(parts):
                self._add_stack([*part, *callers] or [ADDED_CODE], (count + position) // len(parts))

    def _responsible(self, frames: list[Frame]) -> Function:
        frame = next(
            (frame for frame in frames if self._is_own(frame.file)), frames[-1] if frames else ADDED_CODE
        )
        return Function(frame.function, frame.file)

    def _bad_tick(self, tick: Tick) -> BadTick:
        functions = Counter[Function]()
        for numbers, count in tick.stacks:
            if not self.is_probe(numbers[0] - 1):
                functions[
                    self._responsible([frame for number in numbers for frame in self.chains[number - 1]])
                ] += count
        return BadTick(tick.time, functions.total(), tick.native_calls, functions.most_common())

    def _add_native_calls(self, game: ProfiledGame) -> None:
        for name, line, count in game.native_calls():
            self.natives[name] += count
            self.native_callers[name][self._responsible(self.chains[line - 1])] += count
            for cost in self._costs(self.chains[line - 1][0]):
                cost.native_calls += count

    def _add_allocations(self, session: ProfiledSession) -> list[Finding]:
        allocated = Counter[Site]()
        for number, count in session.profiled.allocations():
            site = session.probes.allocations[number]
            allocated[site] += count
            for cost in self._costs(site.place):
                cost.allocations += count
        return [Finding(site, count, self._why_allocated(site)) for site, count in allocated.most_common()]

    def _costs(self, frame: Frame) -> tuple[Cost, Cost]:
        return self.functions[Function(frame.function, frame.file)], self.lines[Line(frame.file, frame.line)]

    def _add_stack(self, frames: list[Frame], count: int) -> None:
        for cost in self._costs(frames[0]):
            cost.instructions += count
        functions = [Function(frame.function, frame.file) for frame in reversed(frames)]
        for function in dict.fromkeys(functions):
            self.functions[function].with_callees += count
        for line in dict.fromkeys(Line(frame.file, frame.line) for frame in frames):
            self.lines[line].with_callees += count
        node = self.flame
        node.instructions += count
        # A function that calls itself is one box, or a deep recursion would fill the page.
        for function, _ in groupby(functions):
            node = node.callees.setdefault(function, Flame())
            node.instructions += count

    def _hot_calls(self, calls: Iterable[Site]) -> list[Finding]:
        found: list[Finding] = []
        for site in {(site.place[:3], site.subject): site for site in calls}.values():
            cost = self.lines.get(Line(site.place.file, site.place.line))
            if cost is not None and cost.instructions >= HOT_SHARE * self.instructions:
                found.append(Finding(site, cost.instructions, self._why_called(site)))
        return sorted(found, key=lambda finding: -finding.count)

    def _last_remark(self, site: Site, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return next(filter(None, map(pattern.search, reversed(self._remarks[site.place]))), None)

    def _why_called(self, site: Site) -> str:
        if site.targets > 1:
            return f"it is one of {site.targets} methods that this call can run"
        match = self._last_remark(site, _KEPT_CALL)
        return "no inliner looked at it" if match is None else _REASONS.get(match[1], match[1] + match[2])

    def _why_allocated(self, site: Site) -> str:
        match = self._last_remark(site, _KEPT_OBJECT)
        return "" if match is None else _REASONS.get(match[1], match[1])
