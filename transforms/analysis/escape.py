"""Where an object goes: its uses in one function, and what callees would do with it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from xdsl.ir import SSAValue

from transforms.analysis.hierarchy import Hierarchy
from wurst_dialect import ops
from wurst_dialect.builder import constant_op
from wurst_dialect.editing import defining_op, last_op
from wurst_dialect.program import Program
from wurst_dialect.types import OBJECT

MAX_CALL_DEPTH = 12
"""An object is followed through this many nested calls. Chains of constructors and wrappers are shorter."""

_OBJECT_OPS = (ops.FreeOp, ops.IsLiveOp, ops.InstanceOfOp, ops.TypeIdOp)


@dataclass
class Uses:
    """The uses of an object in one function, through any casts to int and back."""

    local: list[ops.WurstOp] = field(default_factory=list[ops.WurstOp])
    """Field accesses, frees, class tests and comparisons with null: none observes the object's id."""
    casts: list[ops.WurstOp] = field(default_factory=list[ops.WurstOp])
    calls: list[tuple[ops.CallingOp, int]] = field(default_factory=list[tuple[ops.CallingOp, int]])
    """Each call or invoke that is given the object, and the argument's position."""
    returns: list[ops.WurstOp] = field(default_factory=list[ops.WurstOp])
    escapes: list[ops.WurstOp] = field(default_factory=list[ops.WurstOp])
    """All other uses: they store or merge the object, or observe its id."""


def uses_of(value: SSAValue, program: Program) -> Uses:
    uses, aliases = Uses(), [value]
    for alias in aliases:
        use = alias.first_use
        while use is not None:
            op, position = cast(ops.WurstOp, use.operation), use.index
            kind = type(op)
            if kind is ops.GetOp or kind is ops.SetOp:
                storage = program.storage[cast(ops.AccessOp, op).symbol]
                (uses.local if position == 0 and type(storage) is ops.FieldOp else uses.escapes).append(op)
            elif kind is ops.CallOp or kind is ops.InvokeOp:
                uses.calls.append((cast(ops.CallingOp, op), position))
            elif kind in _OBJECT_OPS or (kind in (ops.EqOp, ops.NeOp) and _is_null(op.inputs[1 - position])):
                uses.local.append(op)
            elif kind is ops.CastOp:
                uses.casts.append(op)
                aliases.append(op.results[0])
            else:
                (uses.returns if kind is ops.ReturnOp else uses.escapes).append(op)
            use = use._next_use  # pyright: ignore[reportPrivateUsage]
    return uses


def _is_null(value: SSAValue) -> bool:
    constant = constant_op(value)
    return constant is not None and constant.value == 0


class Reach(NamedTuple):
    """What becomes of an object in a function and in all that it is passed to."""

    cost: float
    """The size of the callees to inline before all its uses are local. Infinite if it escapes."""
    returned: bool
    dispatched: bool
    """Whether it is the receiver of an invoke that may run a closure."""


_UNKNOWN = Reach(math.inf, False, False)


class Origin(NamedTuple):
    """A fresh object, and the size of the factories to inline before its `new` is in view."""

    class_name: str
    cost: float


class EscapeAnalysis:
    """Follows objects through calls. It guides the inliner; replacement itself trusts only `uses_of`."""

    def __init__(self, program: Program, hierarchy: Hierarchy, inlining_cost: Callable[[str], float]) -> None:
        """`inlining_cost` is infinite for a function that cannot be inlined."""
        self._program = program
        self._hierarchy = hierarchy
        self._inlining_cost = inlining_cost
        self._parameters: dict[str, dict[tuple[int, str | None], Reach]] = {}
        self._factories: dict[str, Origin | None] = {}
        self._depth = 0
        closures = [name for name, cls in program.classes.items() if cls.has("closure")]
        self._closure_types = {ancestor for name in closures for ancestor in hierarchy.ancestors(name)}

    def forget(self, function: str) -> None:
        """Call it when a function has changed."""
        self._parameters.pop(function, None)
        self._factories.pop(function, None)

    def reach(self, value: SSAValue, class_name: str | None) -> Reach:
        """`class_name` is the object's exact class, if that is known."""
        uses = uses_of(value, self._program)
        cost, returned, dispatched = math.inf if uses.escapes else 0.0, bool(uses.returns), False
        for call, position in uses.calls:
            callee: str | None = call.symbol
            if type(call) is ops.InvokeOp:
                dispatched |= position == 0 and call.symbol in self._closure_types
                receiver = class_name if position == 0 else self._fresh_class(call.inputs[0])
                callee = None if receiver is None else self._hierarchy.implementation(receiver, call.selector)
            if callee is None:
                cost = math.inf
                continue
            inside = self.parameter(callee, position, class_name)
            cost += self._inlining_cost(callee) + inside.cost
            dispatched |= inside.dispatched
            if inside.returned:
                after = self.reach(call.results[0], class_name) if len(call.results) == 1 else _UNKNOWN
                cost, returned = cost + after.cost, returned or after.returned
        return Reach(cost, returned, dispatched)

    def parameter(self, function: str, position: int, class_name: str | None) -> Reach:
        declared = self._program.functions.get(function)
        if declared is None or position >= len(declared.parameters) or self._depth >= MAX_CALL_DEPTH:
            return _UNKNOWN
        known, key = self._parameters.setdefault(function, {}), (position, class_name)
        if key not in known:
            known[key] = _UNKNOWN  # What a recursive call sees.
            self._depth += 1
            known[key] = self.reach(declared.parameters[position], class_name)
            self._depth -= 1
        return known[key]

    def origin(self, value: SSAValue) -> Origin | None:
        """For the result of a `new`, or of a factory: a function that returns it and does not keep it."""
        op = defining_op(value)
        if type(op) is ops.NewOp:
            return Origin(op.symbol, 0)
        if type(op) is not ops.CallOp or len(op.results) != 1 or value.type is not OBJECT:
            return None
        name = op.symbol
        if name not in self._factories and name in self._program.functions and self._depth < MAX_CALL_DEPTH:
            self._factories[name] = None
            self._depth += 1
            end = last_op(self._program.functions[name].body)
            if type(end) is ops.ReturnOp and (made := self.origin(end.inputs[0])) is not None:
                cost = made.cost + self._inlining_cost(name) + self.reach(end.inputs[0], made.class_name).cost
                self._factories[name] = Origin(made.class_name, cost) if cost < math.inf else None
            self._depth -= 1
        return self._factories.get(name)

    def _fresh_class(self, value: SSAValue) -> str | None:
        made = self.origin(value)
        return None if made is None else made.class_name
