"""Which calls the deep inliner wants inlined, and how large the caller may grow for each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import SSAValue

from transforms.analysis.call_graph import CallGraph
from transforms.analysis.class_flow import ClassFlow
from transforms.analysis.escape import EscapeAnalysis
from transforms.analysis.frequency import HOT, frequency_of, function_frequencies
from transforms.inlining.body import SMALL_BODY, Body
from transforms.inlining.inliner import Decision, Inliner, keep
from wurst_dialect import ops
from wurst_dialect.builder import constant_op
from wurst_dialect.editing import defining_op
from wurst_dialect.types import OBJECT

COLD_SIZE = 48
"""What may be inlined where it runs once, if a function or an object goes away for it."""

SIZE_PER_DOUBLING = 12
"""A hot callee may be this much larger for each doubling of the call's frequency."""

MAX_HOT_SIZE = 200
"""The call is under a twentieth of the time of a longer body."""

OBJECT_WORTH = 2
"""Removing an allocation, its free and its field accesses is worth this many times a plain call's size."""

MIN_GROWTH = 2000
"""The ops that hot inlining may add to any program, however small. They cost about 0.2 s to compile."""

MAX_TYPE_TESTS = 6
"""On average half of the tests run; more than three cost as much as the dispatch that they replace."""

IS_HOT = "the call is hot"
"""The one reason for inlining that is paid from the budget."""


class Tiers(NamedTuple):
    """How large a caller may become, by the reason for inlining."""

    high: int
    medium: int
    low: int


@dataclass
class Caller:
    """A function that is being inlined into."""

    body: Body
    entries: float
    dissolving: set[SSAValue] = field(default_factory=set[SSAValue])
    """Fresh objects that become locals once each call that makes or takes them is inlined."""


def hot_size(frequency: float) -> float:
    """The largest body that is worth copying into a call with this frequency."""
    return min(SIZE_PER_DOUBLING * math.log2(frequency), MAX_HOT_SIZE) if frequency >= HOT else 0


class Heuristics:
    """Until `allow_growth` is called, it only wants calls whose inlining removes about as much as it adds."""

    def __init__(self, graph: CallGraph, inliner: Inliner, tiers: Tiers) -> None:
        self.inliner = inliner
        self.tiers = tiers
        self.flow = ClassFlow(graph)
        self.escapes = EscapeAnalysis(graph.program, graph.hierarchy, self._inlining_cost)
        self.entries = function_frequencies(graph)
        self._growth_left = 0.0
        self._least_gain = math.inf
        """The frequency, for each op added, that a hot call must have."""

    def _inlining_cost(self, callee: str) -> float:
        return self.inliner.bodies[callee].size if self.inliner.barrier(callee) is None else math.inf

    def allow_growth(self, percent: int) -> None:
        """Shares a budget among the hot calls that gain most for their size."""
        bodies, offers = self.inliner.bodies, list[tuple[float, float]]()
        for name, body in bodies.items():
            for call in body.calls:
                if type(call) is not ops.InvokeOp and call.symbol not in bodies:
                    continue
                frequency = frequency_of(call, self.entries[name])
                if type(call) is ops.InvokeOp:
                    size = self._tested_size(self.flow.targets(call), frequency)
                else:
                    size = self._inlining_cost(call.symbol)
                    if size > hot_size(frequency) or self.inliner.is_last_call(call.symbol):
                        continue
                if size < math.inf:
                    offers.append((frequency / max(size, 1), size))
        budget = max(MIN_GROWTH, sum(body.size for body in bodies.values()) * percent / 100)
        # Callees grow before they are copied, so the offers are given two thirds of it.
        self._growth_left, self._least_gain, planned = budget, 0.0, 0.0
        for gain, size in sorted(offers, reverse=True):
            planned += size
            if planned > budget * 2 / 3:
                self._least_gain = gain
                break

    @property
    def may_grow(self) -> bool:
        return self._least_gain < math.inf

    def plan_object(self, value: SSAValue, caller: Caller) -> None:
        """Marks a fresh object as dissolving, if it stays within calls that are worth inlining."""
        made = self.escapes.origin(value)
        if made is None or (op := defining_op(value)) is None:
            return
        reach = self.escapes.reach(value, made.class_name)
        cost = made.cost + reach.cost
        if reach.returned or cost == math.inf:
            return
        cls = self.inliner.program.classes[made.class_name]
        allowance = COLD_SIZE + OBJECT_WORTH * hot_size(frequency_of(op, caller.entries))
        tier = self.tiers.medium
        if cls.has("closure"):
            # The closure's own code has no other use, so it only moves.
            allowance += sum(self.inliner.bodies[method].size for method in cls.methods.values())
            tier = self.tiers.high
        if cost <= allowance and caller.body.size + cost <= tier:
            caller.dissolving.add(value)

    def decide(self, call: ops.CallOp, caller: Caller) -> Decision:
        inliner, tiers, name = self.inliner, self.tiers, call.symbol
        if (barrier := inliner.barrier(name)) is not None:
            return keep(barrier)
        callee, own_name = inliner.bodies[name], caller.body.function.symbol
        if caller.body.is_forwarder and inliner.can_vanish(own_name):
            return keep("caller_is_forwarder")
        if callee.size <= 1:
            return Decision(True, "it is no larger than its call")
        frequency = frequency_of(call, caller.entries)
        trivial_tier = tiers.high if frequency >= HOT else tiers.low
        if callee.function.has("inline"):
            reason, tier = "it is marked @inline", tiers.high
        elif not caller.dissolving.isdisjoint((*call.inputs, *call.results)):
            reason, tier = "an object that it makes or takes can become locals", tiers.high
        elif frequency == 0:
            return keep("cold_call_site")
        elif callee.size < SMALL_BODY:
            reason, tier = "its body is small", trivial_tier
        elif callee.size <= COLD_SIZE + hot_size(frequency) and (
            wish := self._higher_order(call, caller, frequency)
        ):
            reason, tier = wish
        elif self._would_block(call, caller):
            return keep("caller_is_inlined_first")
        elif inliner.is_last_call(name) and (
            callee.size <= COLD_SIZE or (self.may_grow and frequency >= HOT)
        ):
            reason, tier = "this is its only call", tiers.low
        else:
            return self._decide_by_gain(call, caller, frequency)
        return self._within(tier, callee, caller) or Decision(True, reason)

    def spend(self, size: int) -> None:
        self._growth_left -= size

    def _within(self, tier: int, callee: Body, caller: Caller) -> Decision | None:
        size = caller.body.size + callee.size
        return keep(f"caller_too_large({size}>{tier})") if size > tier else None

    def _decide_by_gain(self, call: ops.CallOp, caller: Caller, frequency: float) -> Decision:
        callee, limit = self.inliner.bodies[call.symbol], hot_size(frequency)
        if frequency < HOT:
            return keep("cold_call_site")
        if any(map(constant_op, call.inputs)):
            limit += SMALL_BODY
        if callee.size > limit:
            return keep(f"rating_too_high({callee.size}.0>={math.floor(limit) + 1}.0)")
        if not self._can_afford(callee.size, frequency):
            return keep("growth_budget_spent")
        return self._within(self.tiers.low, callee, caller) or Decision(True, IS_HOT)

    def _can_afford(self, size: float, frequency: float) -> bool:
        return size <= self._growth_left and frequency / max(size, 1) >= self._least_gain

    def _higher_order(self, call: ops.CallOp, caller: Caller, frequency: float) -> tuple[str, int] | None:
        if self.known_closures(call):
            return "it calls a closure whose class is known here", self.tiers.high
        for position, argument in enumerate(call.inputs):
            if (
                frequency >= HOT
                and argument.type is OBJECT
                and argument in caller.body.function.parameters
                and self.escapes.parameter(call.symbol, position, None).dispatched
            ):
                return "it calls a closure that its caller was given", self.tiers.medium
        return None

    def known_closures(self, call: ops.CallOp) -> dict[int, str]:
        """By position, the class of each argument that is known here and that the callee dispatches on."""
        return {
            position: name
            for position, argument in enumerate(call.inputs)
            if argument.type is OBJECT
            and (name := self.flow.exact_class(argument)) is not None
            and self.escapes.parameter(call.symbol, position, name).dispatched
        }

    def _would_block(self, call: ops.CallOp, caller: Caller) -> bool:
        """Whether a rare call would make its caller too large to be inlined into its own callers."""
        name, size = caller.body.function.symbol, caller.body.size
        calls = self.inliner.references[name]
        if calls < 2 or frequency_of(call) >= 1 or self.inliner.own_barrier(name) is not None:
            return False
        limit = max(SMALL_BODY - 1, hot_size(caller.entries / calls))
        if not self.may_grow:
            return size <= limit
        return size <= limit < size + self.inliner.bodies[call.symbol].size

    def targets_to_test(self, invoke: ops.InvokeOp, caller: Caller) -> Mapping[str, Sequence[str]] | None:
        """The targets of a hot invoke in the order to test for them, if tests and direct calls are faster."""
        if not self.may_grow:
            return None
        targets, frequency = self.flow.targets(invoke), frequency_of(invoke, caller.entries)
        size = self._tested_size(targets, frequency)
        if not self._can_afford(size, frequency) or caller.body.size + size > self.tiers.low:
            return None
        return dict(sorted(targets.items(), key=lambda target: len(target[1])))

    def _tested_size(self, targets: Mapping[str, Sequence[str]], frequency: float) -> float:
        """What tests and inlined bodies would add. Infinite unless at least half of the bodies can be inlined."""
        counts = [len(classes) for classes in targets.values()]
        if frequency < HOT or not counts or sum(counts) - max(counts) > MAX_TYPE_TESTS:
            return math.inf
        limit = hot_size(max(HOT, frequency / len(targets)))
        inlined = [size for size in map(self._inlining_cost, targets) if size <= limit]
        return sum(inlined) + 2 * len(targets) if 2 * len(inlined) >= len(targets) else math.inf
