"""`wurst-to-lua`: takes a module from the wurst dialect to the lua dialect.

    %sum = wurst.for %l %i = %a to %b (%s = %zero) -> int {       local sum = 0
      %x = wurst.get @xs[%i] : int                                for i = a, b do
      %t = wurst.add %s, %x : int                                   sum = (sum + xs[i])
      wurst.continue %l(%t)                                       end
    }

The steps are in `transforms/lowering/`. None reorders two ops that could observe each other.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ir_support.verification import name_of
from transforms import remarks
from transforms.lowering.objects import lower_objects
from transforms.lowering.releases import sleeping_ops
from transforms.lowering.rows import share_rows
from transforms.lowering.script import write_script
from transforms.outside_ops import is_outside
from wurst_dialect import ops
from wurst_dialect.builder import Builder, constant_op
from wurst_dialect.canonical.scalars import OPPOSITE
from wurst_dialect.diagnostics import CompileError
from wurst_dialect.editing import clone, defining_op, erase, move, replace, set_operand, users, walk
from wurst_dialect.program import Program
from wurst_dialect.regions import block_of
from wurst_dialect.types import ANY, BOOL, CODE, HANDLE, SlotType, TupleType

_LOWERED_BY: dict[type, str] = {
    **dict.fromkeys(
        (ops.CompiletimeOp, ops.CompiletimeStateOp, ops.IsCompiletimeOp), "wurst-run-compiletime"
    ),
    **dict.fromkeys((ops.DivOp, ops.ModOp), "wurst-lower-div-mod"),
    **dict.fromkeys((ops.HashtableLoadOp, ops.HashtableSaveOp), "wurst-lower-hashtables"),
    **dict.fromkeys((ops.TupleOp, ops.ExtractOp, ops.InsertOp, TupleType), "wurst-scalarize-tuples"),
    SlotType: "wurst-promote-slots",
}
_COMPARISONS = frozenset({*OPPOSITE, ops.NotOp})
_RETYPING = frozenset({ops.CastOp, ops.EraseOp, ops.RetypeOp})


@dataclass(frozen=True)
class ToLuaPass(ModulePass):
    """Lowers the wurst dialect to the lua dialect."""

    name = "wurst-to-lua"

    short_names: bool = False
    """Gives the script's own globals names of a few letters."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if op.body.block.first_op is not None and not isinstance(op.body.block.first_op, ops.WurstOp):
            return
        program = Program(op)
        for nested in walk(op):
            if is_outside(type(nested)):
                message = (
                    f"{name_of(nested)} has no Lua: a pass of its dialect must first turn it into wurst ops"
                )
                raise CompileError.at_location(nested.location, message)
            first = _LOWERED_BY.get(type(nested))
            if nested.results and first is None:
                first = _LOWERED_BY.get(type(nested.results[0].type))
            if first is not None:
                raise remarks.must_come_first(first, nested)
        share_rows(program)
        sleeping = sleeping_ops(program)
        class_tables = lower_objects(program)
        for nested in reversed(walk(op)):
            # These change only a type, which Lua does not have.
            if type(nested) in _RETYPING or _ensures_nothing(nested):
                replace(nested, nested.inputs)
            elif type(nested) in _COMPARISONS:
                _repeat_at_tests(nested)
            elif type(nested) is ops.ContinueOp:
                _step_last(nested)
        script = write_script(program, class_tables, sleeping, self.short_names)
        op.detach_region(0)
        op.add_region(script.detach_region(0))


def _ensures_nothing(op: ops.WurstOp) -> bool:
    """Only a handle or an erased value can be nil."""
    if type(op) is not ops.EnsureOp or op.results[0].type is BOOL:
        return False
    inner = defining_op(op.inputs[0])
    return type(inner) is ops.EraseOp and inner.inputs[0].type not in (HANDLE, CODE, ANY)


def _step_last(jump: ops.ContinueOp) -> None:
    """An iterator steps before the body reads its old place. Stepping last, both share one variable."""
    for carried, value in zip(jump.target.carried, jump.inputs[1:], strict=True):
        step = defining_op(value)
        if type(step) is not ops.AddOp and type(step) is not ops.SubOp:
            continue
        if step.inputs[0] is carried and constant_op(step.inputs[1]) and value.has_one_use():
            move(step, block_of(jump), jump)


def _repeat_at_tests(comparison: ops.WurstOp) -> None:
    """Comparing again costs Lua as much as testing a bool, and storing the bool costs two instructions."""
    result = comparison.results[0]
    all_users = users(result)
    if len(all_users) == 1 and all_users[0].parent is comparison.parent:
        return
    for user in all_users:
        if type(user) is ops.IfOp or type(user) is ops.NotOp:
            set_operand(user, 0, Builder.before(user).add(clone(comparison, {})).results[0])
    if result.first_use is None:
        erase(comparison)
