"""Patterns on ops that compute values: constant folding, and identities that hold for every operand."""

import math
from typing import cast

from xdsl.ir import SSAValue

from ir_support.int32 import wrap
from wurst_dialect import ops
from wurst_dialect.builder import Builder
from wurst_dialect.editing import defining_op
from wurst_dialect.evaluation import EVALUATED, UNKNOWN, constant_of, constant_result, evaluate
from wurst_dialect.nullness import is_never_null
from wurst_dialect.patterns import fold
from wurst_dialect.types import ANY, BOOL, INT, REAL, Constant, ScalarType

OPPOSITE: dict[type, type[ops.WurstOp]] = {
    ops.EqOp: ops.NeOp,
    ops.NeOp: ops.EqOp,
    ops.LtOp: ops.GeOp,
    ops.GeOp: ops.LtOp,
    ops.GtOp: ops.LeOp,
    ops.LeOp: ops.GtOp,
}
"""The comparison that gives the other answer. For an order, that holds only on ints."""


def _constant(op: ops.WurstOp, value: Constant) -> SSAValue:
    return Builder.before(op).constant(value, op.results[0].type)


def _with_constant(op: ops.WurstOp) -> tuple[SSAValue, Constant]:
    """The operands of a commutative op as a value and a constant, which is `UNKNOWN` if neither is one."""
    a, b = op.inputs
    if type(other := defining_op(b)) is ops.ConstantOp:
        return a, other.value
    return b, constant_of(a)


@fold(*EVALUATED)
def fold_constants(op: ops.WurstOp) -> SSAValue | None:
    result = constant_result(op)
    return None if result is UNKNOWN else _constant(op, result)


def as_offset(op: ops.WurstOp | None) -> tuple[SSAValue, int] | None:
    """An int sum or difference as a value plus a constant."""
    if type(op) is ops.AddOp:
        value, amount = _with_constant(op)
        return (value, amount) if type(amount) is int else None
    if type(op) is ops.SubOp and type(amount := constant_of(op.inputs[1])) is int:
        return op.inputs[0], -amount
    return None


@fold(ops.AddOp, ops.SubOp)
def simplify_sum(op: ops.WurstOp) -> SSAValue | None:
    """`x + 0`, `(x + 1) - 3`, `x - x`, `0 - x`, `x + -y`."""
    a, b = op.inputs
    adds = type(op) is ops.AddOp
    if type(negated := defining_op(b)) is ops.NegOp:
        return Builder.before(op).op(ops.SubOp if adds else ops.AddOp, a, negated.inputs[0])
    if a.type is REAL:
        # Adding 0.0 turns -0.0 into 0.0, which an int never becomes.
        value, zero = _with_constant(op) if adds else (a, constant_of(b))
        if zero != 0:
            return None
        keeps_sign = (math.copysign(1, cast(float, zero)) < 0) == adds
        return value if keeps_sign or type(defining_op(value)) is ops.ToRealOp else None
    if (outer := as_offset(op)) is None:
        if adds:
            return None
        if a is b:
            return _constant(op, 0)
        return Builder.before(op).op(ops.NegOp, b) if constant_of(a) == 0 else None
    value, amount = outer
    if amount == 0:
        return value
    if (inner := as_offset(defining_op(value))) is None:
        return None
    total = amount + inner[1]
    if total == 0:
        return inner[0]
    if not value.has_one_use() or wrap(abs(total)) != abs(total):
        return None
    return Builder.before(op).op(ops.AddOp if total > 0 else ops.SubOp, inner[0], _constant(op, abs(total)))


@fold(ops.MulOp)
def simplify_product(op: ops.WurstOp) -> SSAValue | None:
    value, factor = _with_constant(op)
    if factor == 1:
        return value
    if factor == -1 and value.type is INT:
        return Builder.before(op).op(ops.NegOp, value)
    return _constant(op, 0) if factor == 0 and value.type is INT else None


@fold(ops.RealDivOp, ops.DivOp, ops.FloorDivOp, ops.ModOp, ops.FloorModOp, ops.RemainderOp)
def divide_by_one(op: ops.WurstOp) -> SSAValue | None:
    if constant_of(op.inputs[1]) != 1:
        return None
    if type(op) is ops.RealDivOp:
        return op.inputs[0]
    if op.results[0].type is not INT:
        return None
    return op.inputs[0] if type(op) in (ops.DivOp, ops.FloorDivOp) else _constant(op, 0)


@fold(ops.BitAndOp, ops.BitOrOp, ops.BitXorOp)
def simplify_bits(op: ops.WurstOp) -> SSAValue | None:
    value, mask = _with_constant(op)
    neutral = -1 if type(op) is ops.BitAndOp else 0
    if mask == neutral:
        return value
    return _constant(op, mask) if mask == ~neutral and type(op) is not ops.BitXorOp else None


@fold(ops.NegOp, ops.NotOp, ops.CastOp)
def cancel_inverse(op: ops.WurstOp) -> SSAValue | None:
    """`-(-x)`, `not not x`, and a cast there and back."""
    operand, type_ = op.inputs[0], op.results[0].type
    if type(op) is ops.CastOp and operand.type is type_:
        return operand
    inner = defining_op(operand)
    if inner is not None and type(inner) is type(op) and inner.inputs[0].type is type_:
        return inner.inputs[0]
    return None


@fold(ops.NotOp)
def negate_comparison(op: ops.WurstOp) -> SSAValue | None:
    inner = defining_op(op.inputs[0])
    if inner is None or type(inner) not in OPPOSITE:
        return None
    if inner.inputs[0].type is REAL and type(inner) not in (ops.EqOp, ops.NeOp):
        return None
    return Builder.before(op).op(OPPOSITE[type(inner)], *inner.inputs)


@fold(*OPPOSITE)
def compare_with_itself(op: ops.WurstOp) -> SSAValue | None:
    a, b = op.inputs
    # A real, also an erased one or one in a tuple, may be NaN.
    if a is not b or a.type is REAL or a.type is ANY or not isinstance(a.type, ScalarType):
        return None
    return _constant(op, type(op) in (ops.EqOp, ops.LeOp, ops.GeOp))


@fold(ops.EqOp, ops.NeOp)
def compare_with_constant(op: ops.WurstOp) -> SSAValue | None:
    """`b == true`, and a test for null of what is never null or was just converted."""
    value, constant = _with_constant(op)
    if constant is UNKNOWN:
        return None
    equal = type(op) is ops.EqOp
    if value.type is BOOL:
        return value if constant is equal else Builder.before(op).op(ops.NotOp, value)
    inner = defining_op(value)
    if inner is None or constant:
        return None
    kind = type(inner)
    if is_never_null(value):
        return _constant(op, not equal)
    if kind is ops.EraseOp or (kind is ops.CastOp and value.type is INT):
        builder, source = Builder.before(op), inner.inputs[0]
        return builder.op(type(op), source, builder.default(source.type))
    return None


@fold(ops.ConcatOp)
def simplify_concat(op: ops.WurstOp) -> SSAValue | None:
    """`s + ""`, and two constants that are neighbours in a chain."""
    a, b = op.inputs
    left, right = constant_of(a), constant_of(b)
    if left == "" or right == "":
        return b if left == "" else a
    chain = defining_op(a)
    if type(right) is str and type(chain) is ops.ConcatOp and a.has_one_use():
        middle = constant_of(chain.inputs[1])
        if type(middle) is str and type(joined := evaluate(ops.ConcatOp, (middle, right))) is str:
            return Builder.before(op).op(ops.ConcatOp, chain.inputs[0], _constant(op, joined))
    return None


@fold(ops.EnsureOp)
def ensure_known(op: ops.WurstOp) -> SSAValue | None:
    """An `ensure` of a value that was just erased, of nil, or of what cannot be nil."""
    operand, type_ = op.inputs[0], op.results[0].type
    inner = defining_op(operand)
    if type(inner) is ops.EraseOp and inner.inputs[0].type is type_:
        return inner.inputs[0]
    if operand.type is type_:
        return operand if type(inner) in (ops.ConstantOp, ops.EnsureOp, ops.ConcatOp) else None
    return Builder.before(op).default(type_) if type(inner) is ops.ConstantOp else None


@fold(ops.ExtractOp)
def extract_known(op: ops.ExtractOp) -> SSAValue | None:
    inner = defining_op(op.inputs[0])
    if type(inner) is ops.TupleOp:
        return inner.inputs[op.index]
    if type(inner) is ops.InsertOp:
        same = inner.index == op.index
        return inner.inputs[1] if same else Builder.before(op).extract(inner.inputs[0], op.index)
    return None


@fold(ops.ToIndexOp, ops.FromIndexOp)
def index_known(op: ops.WurstOp) -> SSAValue | None:
    """`from_index` of `to_index`, and either of null."""
    operand, type_ = op.inputs[0], op.results[0].type
    inner = defining_op(operand)
    while type(inner) is ops.RetypeOp:
        inner = defining_op(inner.inputs[0])
    if type(inner) is ops.ToIndexOp and inner.inputs[0].type is type_:
        return inner.inputs[0]
    is_null = type(inner) is ops.ConstantOp and not inner.value
    return Builder.before(op).default(type_) if is_null else None


@fold(ops.RetypeOp)
def retype_number(op: ops.WurstOp) -> SSAValue | None:
    """A constant or an object's id stands for no handle or string."""
    return op.inputs[0] if type(defining_op(op.inputs[0])) in (ops.ConstantOp, ops.CastOp) else None


@fold(ops.IsLiveOp, ops.InstanceOfOp, ops.TypeIdOp)
def query_null(op: ops.WurstOp) -> SSAValue | None:
    return Builder.before(op).default(op.results[0].type) if constant_of(op.inputs[0]) == 0 else None


PATTERNS = [
    fold_constants,
    simplify_sum,
    simplify_product,
    divide_by_one,
    simplify_bits,
    cancel_inverse,
    negate_comparison,
    compare_with_itself,
    compare_with_constant,
    simplify_concat,
    ensure_known,
    extract_known,
    index_known,
    retype_number,
    query_null,
]
