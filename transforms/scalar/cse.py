"""`wurst-cse`: computes each pure value once.

    %a = wurst.mul %x, %y : int           %a = wurst.mul %x, %y : int
    %b = wurst.mul %x, %y : int           … %a … %a …
    … %a … %b …

The earlier op dominates the later, and has the same operands, so it has given the same result or
failed first. Comparisons and conversions are repeated: in Lua a test is cheaper than a stored bool,
and a conversion that meets a real is free.
"""

from collections.abc import Hashable
from dataclasses import dataclass

from xdsl.ir import Block, SSAValue

from transforms.analysis.purity import own_effect
from transforms.function_pass import FunctionPass, Rewrite
from wurst_dialect import ops
from wurst_dialect.editing import ops_of, replace
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL

_COMMUTATIVE = (ops.AddOp, ops.MulOp, ops.BitAndOp, ops.BitOrOp, ops.BitXorOp)
_REPEATED = (ops.ConstantOp, ops.ToRealOp, ops.FuncRefOp, ops.TupleOp)
_REPEATABLE = (ops.Effect.PURE, ops.Effect.MAY_FAIL)


class PureValues:
    """The pure values in scope during a walk from the top of a function."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._values: dict[Hashable, SSAValue] = {}

    def mark(self) -> int:
        return len(self._values)

    def forget_since(self, mark: int) -> None:
        while len(self._values) > mark:
            self._values.popitem()

    def reuse(self, op: ops.WurstOp) -> bool:
        """Replaces `op` if its value is known, and otherwise remembers it."""
        kind = type(op)
        if len(op.results) != 1 or kind in _REPEATED or op.results[0].type is BOOL:
            return False
        # A handle or string keeps its number for ever.
        if kind is not ops.ToIndexOp and own_effect(op, self.program) not in _REPEATABLE:
            return False
        operands = frozenset(op.inputs) if kind in _COMMUTATIVE else op.inputs
        key = (kind, operands, op.results[0].type.name, *op.properties.values())
        known = self._values.setdefault(key, op.results[0])
        if known is op.results[0]:
            return False
        replace(op, [known])
        return True


@dataclass(frozen=True)
class CsePass(FunctionPass):
    """Reuses pure values that were already computed."""

    name = "wurst-cse"

    def prepare(self, program: Program) -> Rewrite:
        return lambda function: share_pure_values(function, program)


def share_pure_values(function: ops.FuncOp, program: Program) -> bool:
    return _visit(function.body, PureValues(program))


def _visit(block: Block, values: PureValues) -> bool:
    changed, mark = False, values.mark()
    for op in ops_of(block):
        for region in op.regions:
            changed |= _visit(region.block, values)
        changed |= not op.regions and values.reuse(op)
    values.forget_since(mark)
    return changed
