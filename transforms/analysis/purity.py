"""What one op does, as far as it and the declaration that it names tell."""

from xdsl.ir import SSAValue

from wurst_dialect import ops
from wurst_dialect.editing import defining_op
from wurst_dialect.program import Program

_NATIVE_EFFECTS: dict[str | None, ops.Effect] = {"pure": ops.Effect.PURE, "reads": ops.Effect.READS}


def own_effect(op: ops.WurstOp, program: Program) -> ops.Effect:
    """Its declared effect, narrowed for a division that cannot fail and for a native that changes nothing."""
    effect = op.EFFECT
    if effect is ops.Effect.MAY_FAIL:
        if isinstance(op, ops.DivisionOp) and not op.may_fail():
            return ops.Effect.PURE
    elif type(op) is ops.NewOp and op.is_counted:
        return ops.Effect.WRITES
    elif type(op) is ops.CallOp and (native := program.natives.get(op.symbol)) is not None:
        return _NATIVE_EFFECTS.get(native.text("effect"), effect)
    return effect


def native_call(value: SSAValue, operation: str, program: Program) -> ops.CallOp | None:
    """The call that gives a value, if it is of a native with this `operation`."""
    op = defining_op(value)
    if type(op) is ops.EnsureOp:
        op = defining_op(op.inputs[0])
    if type(op) is not ops.CallOp or (native := program.natives.get(op.symbol)) is None:
        return None
    return op if native.text("operation") == operation else None
