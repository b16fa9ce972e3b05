"""`wurst-keep-keys`: a handle or string stands for its own number, so that no table has to remember it.

    %key = to_index %unit                    %key = ensure (erase %unit) : int
    hashtable_save int %h[%map, %key], %v    hashtable_save int %h[%map, %key], %v
    %text = int_to_string %key               %text = int_to_string (to_index %unit)

Lua takes any value as a key, and compares it as the number would be. So the number is given out only
where something looks at it: arithmetic, an array's index, a native. The maps of numbers never shrink, and a
key or element that is not in them goes with its entry.

If something computed from a number may be used as a key beside such handles, or be compared with one, the
two forms would differ, and all handles keep their numbers. Strings are decided in the same way.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, SSAValue
from xdsl.passes import ModulePass

from transforms import remarks
from transforms.analysis.index_flow import IndexFlow, Use
from transforms.lowering.support import library_call
from wurst_dialect import attributes, ops
from wurst_dialect.builder import Builder
from wurst_dialect.editing import defining_op, replace, set_operand, walk
from wurst_dialect.program import Program
from wurst_dialect.types import HANDLE, INT, STRING

KEPT = "wurst.keeps_keys"
"""The module's attribute that says that its ints may be handles and strings."""


@dataclass(frozen=True)
class KeepKeysPass(ModulePass):
    """Uses handles and strings as keys and elements themselves, in place of their numbers."""

    name = "wurst-keep-keys"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        code = walk(op)
        kinds = set(map(type, code))
        # Rows are not followed, and an earlier run has taken the marks of types away.
        is_plain = ops.HashtableStoreOp not in kinds and KEPT not in op.attributes
        if is_plain and ops.ToIndexOp in kinds and _keep(Program(op), code):
            op.attributes[KEPT] = attributes.UNIT
        for retype in code if ops.RetypeOp in kinds else ():
            if type(retype) is ops.RetypeOp:
                replace(retype, retype.inputs)


def _keep(program: Program, code: list[ops.WurstOp]) -> bool:
    flow, kept, observers = IndexFlow(program, code), list[Attribute](), dict[Use, None]()
    for kind, plural in ((HANDLE, "handles"), (STRING, "strings")):
        reached = flow.follow(kind)
        if reached.obstacle is not None:
            remarks.missed(reached.obstacle, f"all {plural} keep their numbers, since one may come back here")
        elif reached.holders:
            kept.append(kind)
            observers.update(dict.fromkeys(reached.observers))
    for use in observers:
        remarks.missed(use.op, "this may need the number of a handle or string")
        set_operand(use.op, use.position, _number(Builder.before(use.op), use.value))
    for op in code:
        if type(op) is ops.ToIndexOp and op.inputs[0].type in kept:
            remarks.done(op, "it stands for its own number")
            replace(op, [_as_int(Builder.before(op), op.inputs[0])])
        elif type(op) is ops.FromIndexOp and op.results[0].type in kept:
            replace(op, [_from_int(Builder.before(op), op.inputs[0], op.results[0].type, program)])
    return bool(kept)


def _number(b: Builder, value: SSAValue) -> SSAValue:
    if type(source := defining_op(value)) is ops.ToIndexOp:
        return b.op(ops.ToIndexOp, *source.inputs)
    return b.op(ops.ToIndexOp, value)


def _as(b: Builder, value: SSAValue, type_: Attribute) -> SSAValue:
    return b.op(ops.EnsureOp, b.op(ops.EraseOp, value), to=type_)


def _as_int(b: Builder, value: SSAValue) -> SSAValue:
    """Null is 0. A null handle is nil, which `ensure` sees to."""
    if value.type is HANDLE:
        return _as(b, value, INT)
    return b.select(b.op(ops.EqOp, value, b.default(STRING)), b.default(INT), _as(b, value, INT))


def _from_int(b: Builder, value: SSAValue, type_: Attribute, program: Program) -> SSAValue:
    """What an old generic holds is never a number. An int that the source converts itself may be any."""
    if type(mark := defining_op(value)) is ops.RetypeOp and mark.way == "converted":
        return b.select(b.op(ops.EqOp, value, b.default(INT)), b.default(type_), _as(b, value, type_))
    piece = "__wurst_handle_of" if type_ is HANDLE else "__wurst_string_of"
    return library_call(b, program, piece, [value], type_)
