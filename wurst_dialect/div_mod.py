"""What Wurst's `div` and `mod` mean, in Lua's own operations.

    q = a div 8     =>    q = a // 8;          if q < 0 then q = (a + 7) // 8 end
    q = a div b     =>    q = a // b;          if q < 0 and q * b ~= a then q = q + 1 end
    r = a mod b     =>    r = math.fmod(a, b); if r < 0 then r = r + b end

`//` rounds down and `div` towards zero, so they differ only on a negative quotient with a remainder.
That also holds when ints wrap: `a + 7` has a negative `a`, and `q * b` is less than `b` away from `a`.
A divisor of zero fails in the first operation, as it did before.

On reals `mod` is the formula of Jass's `ModuloReal`, because in the game `math.fmod` rounds differently.

These are the only definitions of the two: constants and the sizes of arrays are evaluated by running them.
"""

from typing import cast

from xdsl.ir import SSAValue

from wurst_dialect import ops
from wurst_dialect.builder import Builder, constant_op
from wurst_dialect.types import BOOL, INT, REAL


def _positive_constant(value: SSAValue) -> int | None:
    constant = constant_op(value)
    number = 0 if constant is None else cast(int, constant.value)
    return number if number > 0 else None


def _branch(b: Builder, condition: SSAValue, like: SSAValue) -> tuple[SSAValue, Builder, Builder]:
    """An `if` with one result, and a builder for each of its empty arms."""
    choice = b.if_(condition, [like.type])
    return choice.results[0], b.inside(choice.then_block), b.inside(choice.else_block)


def _is_negative(b: Builder, value: SSAValue) -> SSAValue:
    return b.op(ops.LtOp, value, b.default(value.type))


def _div(b: Builder, dividend: SSAValue, divisor: SSAValue) -> SSAValue:
    floor = b.op(ops.FloorDivOp, dividend, divisor)
    needs_correction = _is_negative(b, floor)
    if (positive := _positive_constant(divisor)) is None:
        needs_correction, negative, other = _branch(b, needs_correction, needs_correction)
        negative.exit(ops.YieldOp, negative.op(ops.NeOp, negative.op(ops.MulOp, floor, divisor), dividend))
        other.exit(ops.YieldOp, other.constant(False, BOOL))
    result, then, otherwise = _branch(b, needs_correction, floor)
    if positive is None:
        corrected = then.op(ops.AddOp, floor, then.constant(1, INT))
    else:
        biased = then.op(ops.AddOp, dividend, then.constant(positive - 1, INT))
        corrected = then.op(ops.FloorDivOp, biased, divisor)
    then.exit(ops.YieldOp, corrected)
    otherwise.exit(ops.YieldOp, floor)
    return result


def _truncated_real_remainder(b: Builder, dividend: SSAValue, divisor: SSAValue) -> SSAValue:
    quotient = b.op(ops.RealDivOp, dividend, divisor)
    whole, below, above = _branch(b, _is_negative(b, quotient), quotient)
    # Negating by the divisor rounds up, and saves an operation: ceil(q) is -(q // -1).
    below.exit(
        ops.YieldOp, below.op(ops.NegOp, below.op(ops.FloorDivOp, quotient, below.constant(-1.0, REAL)))
    )
    above.exit(ops.YieldOp, above.op(ops.FloorDivOp, quotient, above.constant(1.0, REAL)))
    return b.op(ops.SubOp, dividend, b.op(ops.MulOp, whole, divisor))


def _mod(b: Builder, dividend: SSAValue, divisor: SSAValue) -> SSAValue:
    if dividend.type is REAL:
        remainder = _truncated_real_remainder(b, dividend, divisor)
    else:
        remainder = b.op(ops.RemainderOp, dividend, divisor)
    result, then, otherwise = _branch(b, _is_negative(b, remainder), remainder)
    then.exit(ops.YieldOp, then.op(ops.AddOp, remainder, divisor))
    otherwise.exit(ops.YieldOp, remainder)
    return result


def _mod_by_operator(b: Builder, dividend: SSAValue, divisor: SSAValue) -> SSAValue:
    """With a positive divisor, `mod` is `%`, which costs a tenth of a call to `math.fmod`."""
    if _positive_constant(divisor):
        return b.op(ops.FloorModOp, dividend, divisor)
    result, positive, other = _branch(b, b.op(ops.GtOp, divisor, b.constant(0, INT)), dividend)
    positive.exit(ops.YieldOp, positive.op(ops.FloorModOp, dividend, divisor))
    other.exit(ops.YieldOp, _mod(other, dividend, divisor))
    return result


def expand_div_mod(b: Builder, op: ops.DivOp | ops.ModOp, percent: bool = False) -> SSAValue:
    """Builds what `op` stands for from raw operations, and gives the result."""
    if type(op) is ops.DivOp:
        return _div(b, *op.inputs)
    return (_mod_by_operator if percent and op.results[0].type is INT else _mod)(b, *op.inputs)
