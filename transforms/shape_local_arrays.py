"""`wurst-shape-local-arrays`: gives a local array the cheapest way to have its defaults.

    int array counts          local counts = {[0] = 0, 0, 0, 0}      when every index is from 0 to 3
                              local counts = {}  …  counts[i] or 0    when it is read before it is written

A local array is made anew on each call, so a metatable costs a call to set, and another for each
unset element that is read. The first form is sound by the ranges of the indices. The second erases the
element type, and `ensure` gives the default.
"""

from dataclasses import dataclass
from typing import cast

from xdsl.dialects.builtin import IntegerAttr, i64

from transforms import remarks
from transforms.analysis.frequency import frequency_of
from transforms.analysis.ranges import Ranges
from transforms.function_pass import FunctionPass, Rewrite
from wurst_dialect import ops
from wurst_dialect.builder import Builder
from wurst_dialect.editing import replace, set_operand, set_type, walk
from wurst_dialect.program import Program
from wurst_dialect.types import ANY, BOOL, ArrayType, ScalarType

MAX_SIZE = 64
"""Filling takes an instruction an element. Up to here that is cheaper than growing the table."""

MAX_GUARDED_READS = 200.0
"""Each `or 0` costs an instruction. With more reads than this for each array, most are of set elements."""


@dataclass(frozen=True)
class ShapeLocalArraysPass(FunctionPass):
    """Builds small local arrays whole, and reads others without a metatable."""

    name = "wurst-shape-local-arrays"

    def prepare(self, program: Program) -> Rewrite:
        return _rewrite


def _rewrite(function: ops.FuncOp) -> bool:
    accesses: dict[ops.LocalOp, list[ops.WurstOp]] = {}
    for op in walk(function):
        if (type(op) is ops.LoadOp or type(op) is ops.StoreOp) and type(op.inputs[0].type) is ArrayType:
            accesses.setdefault(cast(ops.LocalOp, op.inputs[0].owner), []).append(op)
    if not accesses:
        return False
    ranges = Ranges(function)
    changed = False
    for array, found in accesses.items():
        element = cast(ArrayType, array.results[0].type).element
        if not isinstance(element, ScalarType) or element.default is None:
            continue
        indices = [ranges.operands(access)[1] for access in found]
        reads = sum(frequency_of(access) for access in found if access.results)
        if all(index.low >= 0 and index.high < MAX_SIZE for index in indices):
            remarks.done(array, "the array is built whole")
            array.attributes["size"] = IntegerAttr(max(index.high for index in indices) + 1, i64)
        elif found[0].results and element is not BOOL and reads <= MAX_GUARDED_READS * frequency_of(array):
            remarks.done(array, "each read gives its own default")
            _erase_elements(array, found)
            changed = True
    return changed


def _erase_elements(array: ops.LocalOp, accesses: list[ops.WurstOp]) -> None:
    set_type(array.results[0], ArrayType(ANY))
    for access in accesses:
        b = Builder.before(access)
        if access.results:
            erased = b.op(ops.LoadOp, *access.inputs, to=ANY)
            replace(access, [b.op(ops.EnsureOp, erased, to=access.results[0].type)])
        else:
            set_operand(access, 2, b.op(ops.EraseOp, access.inputs[2]))
