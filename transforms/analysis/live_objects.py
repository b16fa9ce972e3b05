"""Which objects are known to be live, or at least not null, at each op of a function.

An object is live after its `new` and on the true side of an `is_live`, until something may free any
object of its family.
"""

from collections.abc import Callable

from xdsl.ir import Block, SSAValue

from transforms import regions
from transforms.analysis.effects import Effects
from wurst_dialect import ops
from wurst_dialect.builder import constant_op
from wurst_dialect.editing import defining_op, last_op, ops_of
from wurst_dialect.types import OBJECT

MAX_FACTS = 48
"""The facts are copied at each branch. The oldest are forgotten, which keeps the walk linear."""

NOT_NULL = 0

Facts = dict[SSAValue, int]
"""For an object, the place that holds its family's liveness if it is live, and otherwise `NOT_NULL`.

For the result of an `is_live`, the same place while the result is still up to date.
"""


class LiveObjects:
    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self._at_exit: dict[ops.WurstOp, Facts] = {}

    def is_live(self, facts: Facts, value: SSAValue, class_name: str) -> bool:
        return facts.get(value) == self._place(class_name)

    def assume_live(self, facts: Facts, value: SSAValue, class_name: str) -> None:
        _remember(facts, value, self._place(class_name))

    def walk(self, function: ops.FuncOp, facts: Facts, visit: Callable[[ops.WurstOp, Facts], None]) -> None:
        """`visit` gets each op without regions, and the facts before it. It may add facts and earlier ops."""
        self._visit = visit
        self._walk(function.body, facts)
        self._at_exit.clear()

    def _place(self, class_name: str) -> int:
        return self.effects.place(("live", self.effects.graph.hierarchy.family(class_name)))

    def _walk(self, block: Block, facts: Facts) -> None:
        for op in ops_of(block):
            if op.regions:
                facts = self._through(op, facts)
                continue
            self._visit(op, facts)
            if type(op) is ops.NewOp or type(op) is ops.IsLiveOp:
                self.assume_live(facts, op.results[0], op.symbol)
            elif facts and op.EFFECT in (ops.Effect.CALLS, ops.Effect.WRITES):
                facts = _after(facts, self.effects.of(op).writes)
        self._at_exit[last_op(block)] = facts

    def _through(self, construct: ops.WurstOp, facts: Facts) -> Facts:
        if type(construct) in regions.LOOPS:
            facts = _after(facts, self.effects.of(construct).writes)
        for index, body in enumerate(regions.bodies(construct)):
            inside = facts.copy()
            if type(construct) is ops.IfOp:
                _learn(inside, construct.inputs[0], index == 0)
            self._walk(body, inside)
        ways = [self._at_exit[end] for end in regions.exits(construct)]
        if type(construct) in regions.LOOPS or not ways:
            return facts
        joined = ways[0]
        for way in ways[1:]:
            joined = {value: place & way[value] for value, place in joined.items() if value in way}
        return joined


def null_test(op: ops.WurstOp | None) -> SSAValue | None:
    """The object that an `eq` or `ne` compares with null."""
    if op is not None and type(op) in (ops.EqOp, ops.NeOp) and op.inputs[0].type is OBJECT:
        for subject, other in (op.inputs, op.inputs[::-1]):
            if (constant := constant_op(other)) is not None and constant.value == 0:
                return subject
    return None


def _learn(facts: Facts, condition: SSAValue, holds: bool) -> None:
    op = defining_op(condition)
    if type(op) is ops.NotOp:
        _learn(facts, op.inputs[0], not holds)
    elif type(op) is ops.IsLiveOp and holds:
        _remember(facts, op.inputs[0], facts.get(condition, NOT_NULL))
    elif (subject := null_test(op)) is not None and holds == (type(op) is ops.NeOp):
        _remember(facts, subject, facts.get(subject, NOT_NULL))


def _remember(facts: Facts, value: SSAValue, place: int) -> None:
    facts.pop(value, None)
    facts[value] = place
    if len(facts) > MAX_FACTS:
        del facts[next(iter(facts))]


def _after(facts: Facts, written: int) -> Facts:
    return {value: NOT_NULL if place & written else place for value, place in facts.items()}
