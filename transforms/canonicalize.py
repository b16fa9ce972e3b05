"""`wurst-canonicalize`: local clean-ups, to a fixed point. Other passes call `simplify` on what they change.

    %r = block %done -> int {
      %n = add %two, %three : int               %five = constant 5 : int
      if %c { break %done(%n) }         ->      %r = if %c -> int { yield %five } else { yield %x }
      break %done(%x)
    }

It folds constants, applies identities, brings control flow into one shape, removes dead code, and keeps one
copy of each constant at the top of the function. No effect moves into or out of a branch. The patterns
are those that the ops carry as traits, from `wurst_dialect/canonical/` or an outside dialect.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter

from transforms.outside_ops import stand_ins
from transforms.rewriting import Driver, Pattern
from transforms.scalar.dead_code import remove_dead_code
from wurst_dialect import ops
from wurst_dialect.dialect import PATTERNS
from wurst_dialect.editing import move
from wurst_dialect.program import Program
from wurst_dialect.types import REAL

__all__ = ["PATTERNS", "CanonicalizePass", "simplify"]


@dataclass(frozen=True)
class CanonicalizePass(ModulePass):
    """Folds constants, simplifies control flow and removes dead code."""

    name = "wurst-canonicalize"
    takes_outside_ops: ClassVar[bool] = True

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        program = Program(op)
        for function in program.functions.values():
            simplify(function, program)


class _ConstantPool(Pattern):
    """Keeps one op for each constant, at the top of a function. So equal constants are the same value."""

    def __init__(self) -> None:
        super().__init__((ops.ConstantOp,), self._pool)
        self._ops: dict[object, ops.ConstantOp] = {}
        self._last: Operation | None = None

    def start(self, function: ops.FuncOp) -> None:
        self._body, self._last = function.body, None
        self._ops.clear()

    def _pool(self, op: ops.ConstantOp, rewriter: PatternRewriter) -> None:
        literal: Any = op.properties["literal"]
        type_ = op.results[0].type
        key = literal.value.data.hex() if type_ is REAL else (type_, getattr(literal, "data", None))
        pooled = self._ops.get(key)
        if pooled is None:
            place = self._body.first_op if self._last is None else self._last.next_op
            self._ops[key] = self._last = op
            if place is not op:
                move(op, self._body, place)
                rewriter.notify_op_modified(op)
        elif pooled is not op:
            rewriter.replace(op, (), pooled.results)


_POOL = _ConstantPool()
_DRIVER = Driver([_POOL], canonical=True)


def simplify(function: ops.FuncOp, program: Program) -> bool:
    """Canonicalises one function, and tells whether it changed."""

    def sweep() -> bool:
        _POOL.start(function)
        return _DRIVER.sweep(function)

    def clear_away() -> bool:
        if not _DRIVER.has_met_outside_ops:
            return remove_dead_code(function, program)
        with stand_ins(function):
            return remove_dead_code(function, program)

    changed = sweep()
    changed |= clear_away()
    while changed and sweep():
        clear_away()
    return changed
