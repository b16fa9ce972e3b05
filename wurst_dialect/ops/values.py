"""Ops that compute values from values: arithmetic, comparisons and conversions."""

from typing import ClassVar, cast

from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import (
    VarConstraint,
    base,
    irdl_op_definition,
    operand_def,
    result_def,
    traits_def,
)
from xdsl.traits import EffectInstance, MemoryEffect
from xdsl.utils.exceptions import VerifyException

from ir_support.core import Operand
from wurst_dialect.ops.base import PureOp, WurstOp
from wurst_dialect.ops.constants import ConstantOp
from wurst_dialect.ops.effects import Effect
from wurst_dialect.types import (
    ANY,
    BOOL,
    INT,
    REAL,
    STRING,
    AnyType,
    BoolType,
    IntType,
    ObjectType,
    RealType,
    ScalarType,
    StringType,
    TupleType,
)

_NUMBER = base(IntType) | base(RealType)


class BinaryOp(WurstOp):
    def __init__(self, lhs: Operand, rhs: Operand) -> None:
        self.construct((lhs, rhs), (self.RESULT_TYPE or SSAValue.get(lhs).type,))


class ConversionOp(WurstOp):
    """Its one operand does not tell the type of its result."""

    def __init__(self, operand: Operand, type_: Attribute) -> None:
        self.construct((operand,), (type_,))


class UnaryOp(WurstOp):
    def __init__(self, operand: Operand) -> None:
        self.construct((operand,), (self.RESULT_TYPE or SSAValue.get(operand).type,))


class _UnlessItFails(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance] | None:
        return None if cast(DivisionOp, op).may_fail() else set()


class ArithmeticOp(BinaryOp):
    """Two ints or two reals give one of the same type."""

    T: ClassVar = VarConstraint("T", _NUMBER)

    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)


@irdl_op_definition
class AddOp(ArithmeticOp, PureOp):
    """`%c = wurst.add %a, %b : int`"""

    name = "wurst.add"


@irdl_op_definition
class SubOp(ArithmeticOp, PureOp):
    """`%c = wurst.sub %a, %b : int`"""

    name = "wurst.sub"


@irdl_op_definition
class MulOp(ArithmeticOp, PureOp):
    """`%c = wurst.mul %a, %b : int`"""

    name = "wurst.mul"


class DivisionOp(ArithmeticOp):
    """Fails when it divides an int by zero."""

    EFFECT: ClassVar[Effect] = Effect.MAY_FAIL
    traits = traits_def(_UnlessItFails())

    def may_fail(self) -> bool:
        divisor = self.inputs[1].owner
        return self.results[0].type is INT and not (type(divisor) is ConstantOp and divisor.value)


@irdl_op_definition
class DivOp(DivisionOp):
    """`%c = wurst.div %a, %b : int`: Wurst's `div`, which truncates."""

    name = "wurst.div"

    def verify_(self) -> None:
        if self.result.type is not INT:
            raise VerifyException("div is for ints; reals use wurst.real_div")


@irdl_op_definition
class ModOp(DivisionOp):
    """`%c = wurst.mod %a, %b : int`: Wurst's `mod`, the truncated remainder plus `%b` if that is negative."""

    name = "wurst.mod"


@irdl_op_definition
class FloorDivOp(DivisionOp):
    """`%c = wurst.floor_div %a, %b : int`: Lua's `//`."""

    name = "wurst.floor_div"


@irdl_op_definition
class FloorModOp(DivisionOp):
    """`%c = wurst.floor_mod %a, %b : int`: Lua's `%`."""

    name = "wurst.floor_mod"


@irdl_op_definition
class RemainderOp(DivisionOp):
    """`%c = wurst.remainder %a, %b : int`: Lua's `math.fmod`."""

    name = "wurst.remainder"


@irdl_op_definition
class RealDivOp(BinaryOp, PureOp):
    """`%c = wurst.real_div %a, %b`: `/` on two reals."""

    name = "wurst.real_div"
    RESULT_TYPE: ClassVar[Attribute | None] = REAL

    lhs = operand_def(RealType)
    rhs = operand_def(RealType)
    result = result_def(RealType)


@irdl_op_definition
class NegOp(UnaryOp, PureOp):
    """`%b = wurst.neg %a : real`"""

    name = "wurst.neg"
    T: ClassVar = VarConstraint("T", _NUMBER)

    operand = operand_def(T)
    result = result_def(T)


class BitwiseOp(BinaryOp, PureOp):
    RESULT_TYPE: ClassVar[Attribute | None] = INT

    lhs = operand_def(IntType)
    rhs = operand_def(IntType)
    result = result_def(IntType)


@irdl_op_definition
class BitAndOp(BitwiseOp):
    """`%c = wurst.bit_and %a, %b`"""

    name = "wurst.bit_and"


@irdl_op_definition
class BitOrOp(BitwiseOp):
    """`%c = wurst.bit_or %a, %b`"""

    name = "wurst.bit_or"


@irdl_op_definition
class BitXorOp(BitwiseOp):
    """`%c = wurst.bit_xor %a, %b`"""

    name = "wurst.bit_xor"


class EqualityOp(BinaryOp, PureOp):
    """Compares two scalars, or two tuples element by element."""

    RESULT_TYPE: ClassVar[Attribute | None] = BOOL
    T: ClassVar = VarConstraint("T", base(ScalarType) | base(TupleType))

    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(BoolType)


@irdl_op_definition
class EqOp(EqualityOp):
    """`%c = wurst.eq %a, %b`"""

    name = "wurst.eq"


@irdl_op_definition
class NeOp(EqualityOp):
    """`%c = wurst.ne %a, %b`"""

    name = "wurst.ne"


class OrderOp(BinaryOp, PureOp):
    """Compares two ints or two reals. With a NaN all four are false, so on reals none negates another."""

    RESULT_TYPE: ClassVar[Attribute | None] = BOOL
    T: ClassVar = VarConstraint("T", _NUMBER)

    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(BoolType)


@irdl_op_definition
class LtOp(OrderOp):
    """`%c = wurst.lt %a, %b`"""

    name = "wurst.lt"


@irdl_op_definition
class LeOp(OrderOp):
    """`%c = wurst.le %a, %b`"""

    name = "wurst.le"


@irdl_op_definition
class GtOp(OrderOp):
    """`%c = wurst.gt %a, %b`"""

    name = "wurst.gt"


@irdl_op_definition
class GeOp(OrderOp):
    """`%c = wurst.ge %a, %b`"""

    name = "wurst.ge"


@irdl_op_definition
class NotOp(UnaryOp, PureOp):
    """`%b = wurst.not %a`. There is no `and` or `or`: each is an `if` with a result."""

    name = "wurst.not"
    RESULT_TYPE: ClassVar[Attribute | None] = BOOL

    operand = operand_def(BoolType)
    result = result_def(BoolType)


@irdl_op_definition
class ConcatOp(BinaryOp, PureOp):
    """`%c = wurst.concat %a, %b`: `+` on strings."""

    name = "wurst.concat"
    RESULT_TYPE: ClassVar[Attribute | None] = STRING

    lhs = operand_def(StringType)
    rhs = operand_def(StringType)
    result = result_def(StringType)


@irdl_op_definition
class ToRealOp(UnaryOp, PureOp):
    """`%r = wurst.to_real %i`. Every int that becomes a real goes through one."""

    name = "wurst.to_real"
    RESULT_TYPE: ClassVar[Attribute | None] = REAL

    operand = operand_def(IntType)
    result = result_def(RealType)


@irdl_op_definition
class FloorOp(UnaryOp):
    """`%i = wurst.floor %r`: rounds down. It fails unless the result is an int."""

    name = "wurst.floor"
    EFFECT: ClassVar[Effect] = Effect.MAY_FAIL
    RESULT_TYPE: ClassVar[Attribute | None] = INT

    operand = operand_def(RealType)
    result = result_def(IntType)


@irdl_op_definition
class IntToStringOp(UnaryOp, PureOp):
    """`%s = wurst.int_to_string %i`: in decimal."""

    name = "wurst.int_to_string"
    RESULT_TYPE: ClassVar[Attribute | None] = STRING

    operand = operand_def(IntType)
    result = result_def(StringType)


@irdl_op_definition
class LengthOp(UnaryOp, PureOp):
    """`%n = wurst.length %s`: in bytes."""

    name = "wurst.length"
    RESULT_TYPE: ClassVar[Attribute | None] = INT

    operand = operand_def(StringType)
    result = result_def(IntType)


@irdl_op_definition
class CastOp(ConversionOp, PureOp):
    """`%i = wurst.cast %o : int`: an object's id as an int, or the reverse."""

    name = "wurst.cast"

    operand = operand_def(base(IntType) | base(ObjectType))
    result = result_def(base(IntType) | base(ObjectType))


@irdl_op_definition
class EraseOp(UnaryOp, PureOp):
    """`%a = wurst.erase %x`: a scalar as an erased value."""

    name = "wurst.erase"
    RESULT_TYPE: ClassVar[Attribute | None] = ANY

    operand = operand_def(ScalarType)
    result = result_def(AnyType)


@irdl_op_definition
class EnsureOp(ConversionOp, PureOp):
    """`%i = wurst.ensure %a : int`: the operand, or the type's default if it is nil.

    Erased values can be nil, and so can a string that a native has just returned.
    """

    name = "wurst.ensure"

    operand = operand_def(ScalarType)
    result = result_def(ScalarType)

    def verify_(self) -> None:
        if self.operand.type not in (ANY, self.result.type):
            raise VerifyException("ensure takes an erased value or one of its own result type")
