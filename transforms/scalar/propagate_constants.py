"""`wurst-propagate-constants`: replaces each parameter, result, read and merge that is always one constant.

    global @cells : int                                func @area() -> int {
    func @init() { set @cells, %eight … }        ->      return %sixty_four
    func @area() -> int { … get @cells … mul … }       }

Only code that can run counts, so a flag that is set only where it is already set stays false. A global's
first value counts unless `main` surely stores to it before any read. A field can always be read as its
default, through null. Nothing that the full local-player graph reaches is replaced.

A test for null of what never is null goes too, and a global that never holds null is marked `never_null`.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import cast

from xdsl.ir import BlockArgument, SSAValue

from transforms import remarks
from transforms.analysis.call_graph import CallGraph
from transforms.analysis.constants import find_constants
from transforms.analysis.local_player import LocalPlayer
from transforms.function_pass import FunctionPass, Rewrite
from transforms.regions import BOUNDED_LOOPS, function_of, owner
from wurst_dialect import ops
from wurst_dialect.attributes import UNIT
from wurst_dialect.builder import Builder
from wurst_dialect.editing import defining_op, replace_uses
from wurst_dialect.evaluation import EVALUATED
from wurst_dialect.nullness import null_test
from wurst_dialect.program import Program

_FOLDED_LOCALLY = frozenset({ops.ConstantOp, *EVALUATED})


@dataclass(frozen=True)
class PropagateConstantsPass(FunctionPass):
    """Propagates constants through calls, storage and branches."""

    name = "wurst-propagate-constants"

    def prepare(self, program: Program) -> Rewrite:
        constants, never_null = find_constants(CallGraph(program))
        for name in never_null:
            program.storage[name].attributes["never_null"] = UNIT
        local_player = LocalPlayer(program)
        found: defaultdict[ops.FuncOp, list[SSAValue]] = defaultdict(list)
        for value in constants:
            maker = defining_op(value)
            if (type(maker) in _FOLDED_LOCALLY and null_test(maker) is None) or value.first_use is None:
                continue
            op = owner(value)
            if local_player.is_client_local(value):
                remarks.missed(op, "a constant depends on a client-local condition")
            elif (result := _result_of_carried(value, op)) is None or result in constants:
                found[function_of(op)].append(value)

        def rewrite(function: ops.FuncOp) -> bool:
            for value in found.get(function, ()):
                remarks.done(owner(value), f"%{value.name_hint or 'value'} is always {constants[value]!r}")
                builder = Builder(function.body, function.body.first_op, owner(value).location)
                replace_uses(value, builder.constant(constants[value], value.type))
            return function in found

        return rewrite


def _result_of_carried(value: SSAValue, op: ops.WurstOp) -> SSAValue | None:
    """While a bounded loop has this result, a constant in place of the value is one more move each time."""
    if type(op) not in BOUNDED_LOOPS or defining_op(value) is not None:
        return None
    return op.results[cast(BlockArgument, value).index - 1 - ops.BoundedLoopOp.COUNTER_SIZE]
