"""A native that only asks, taken together with the null guard around it.

    %x = if %u == null { 0.0 } else { call @GetUnitX(%u) }

Such an `if` cannot fail, and its result depends on the call's arguments and on what the native reads.
"""

from collections.abc import Hashable
from typing import NamedTuple, cast

from xdsl.ir import SSAValue

from transforms.analysis.purity import own_effect
from wurst_dialect import ops
from wurst_dialect.builder import constant_op
from wurst_dialect.editing import defining_op, ops_of
from wurst_dialect.nullness import null_test
from wurst_dialect.program import Program
from wurst_dialect.regions import bodies, is_empty
from wurst_dialect.types import ScalarType


class GameRead(NamedTuple):
    call: ops.CallOp
    guards: tuple[tuple[SSAValue, Hashable], ...] = ()
    """Each argument that is tested, and the result if it is null."""

    def question(self, program: Program) -> Hashable:
        """Equal for two reads that give the same, if their arguments and the game are the same."""
        default = cast(ScalarType, self.call.results[0].type).default
        # For null, the getters of the named parts of the game give the default themselves.
        if program.natives[self.call.symbol].has("depends_on") and all(
            given == default for _, given in self.guards
        ):
            return self.call.symbol
        return self.call.symbol, tuple((self.call.inputs.index(value), given) for value, given in self.guards)


def game_read(op: ops.WurstOp, program: Program) -> GameRead | None:
    if len(op.results) != 1:
        return None
    if type(op) is ops.CallOp:
        return GameRead(op) if own_effect(op, program) in (ops.Effect.PURE, ops.Effect.READS) else None
    if type(op) is not ops.IfOp or (tested := null_test(test := defining_op(op.inputs[0]))) is None:
        return None
    if_null, otherwise = bodies(op) if type(test) is ops.EqOp else bodies(op)[::-1]
    if not is_empty(if_null) or (default := constant_op(ops_of(if_null)[0].inputs[0])) is None:
        return None
    *inside, end = (nested for nested in ops_of(otherwise) if null_test(nested) is None)
    if len(inside) != 1 or type(end) is not ops.YieldOp or list(end.inputs) != list(inside[0].results):
        return None
    inner = game_read(inside[0], program)
    if inner is None or tested not in inner.call.inputs:
        return None
    return GameRead(inner.call, ((tested, default.value), *inner.guards))
