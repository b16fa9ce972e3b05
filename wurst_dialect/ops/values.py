"""Ops that compute values from values: constants, arithmetic, comparisons, conversions and tuples."""

import math
from collections.abc import Sequence
from typing import ClassVar, Self, cast

from xdsl.dialects.builtin import BytesAttr, FloatAttr, IntAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    AnyAttr,
    VarConstraint,
    base,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from wurst_dialect import attributes
from wurst_dialect.ops.base import Effect, PureOp, WurstOp, parse_value
from wurst_dialect.types import (
    ANY,
    BOOL,
    INT,
    OBJECT,
    REAL,
    STRING,
    AnyType,
    BoolType,
    Constant,
    IntType,
    ObjectType,
    RealType,
    ScalarType,
    StringType,
    TupleType,
    parse_type,
    print_type,
    type_text,
)

_NUMBER = base(IntType) | base(RealType)
_WORDS: dict[str, Constant] = {"true": True, "false": False, "null": None, "inf": math.inf, "nan": math.nan}
_HOLDERS: dict[Attribute, type | tuple[type, ...]] = {
    INT: IntAttr,
    BOOL: IntAttr,
    OBJECT: IntAttr,
    REAL: FloatAttr,
    STRING: (StringAttr, BytesAttr),
}


def constant_value(attribute: Attribute, type_: Attribute) -> Constant:
    if type(attribute) is UnitAttr:
        return None
    if type(attribute) is BytesAttr:
        return attribute.data.decode("utf-8", "surrogateescape")
    if type_ is REAL:
        return cast(FloatAttr, attribute).value.data
    value: Constant = attribute.data  # pyright: ignore
    return bool(value) if type_ is BOOL else value


def verify_constant(attribute: Attribute, type_: Attribute) -> None:
    if not isinstance(type_, ScalarType) or not isinstance(attribute, _HOLDERS.get(type_, UnitAttr)):
        raise VerifyException(f"this is not a constant of type {type_text(type_)}")


def parse_constant(parser: Parser) -> Constant:
    if (text := parser.parse_optional_str_literal()) is not None:
        return text
    if (data := parser.parse_optional_bytes_literal()) is not None:
        return data.decode("utf-8", "surrogateescape")
    sign = -1 if parser.parse_optional_punctuation("-") else 1
    word = parser.parse_optional_keyword_in(_WORDS.keys())
    value = _WORDS[word] if word else parser.parse_number(context_msg=" or another constant")
    return -value if sign < 0 and isinstance(value, int | float) else value


def typed_constant(value: Constant, type_: Attribute) -> Attribute:
    """The attribute for a constant as a person wrote it: `null` fits every type, and 1 is a real too."""
    if value is None and isinstance(type_, ScalarType):
        value = type_.default
    return attributes.constant(float(value) if type_ is REAL and type(value) is int else value)


def print_constant(printer: Printer, value: Constant, type_: Attribute) -> None:
    if isinstance(value, str):
        printer.print_bytes_literal(value.encode("utf-8", "surrogateescape"))
    elif value is None or (type_ is OBJECT and value == 0):
        printer.print_string("null")
    else:
        text = repr(value).lower()
        # MLIR wants a point before an exponent.
        printer.print_string(text.replace("e", ".0e") if type_ is REAL and "." not in text else text)


@irdl_op_definition
class ConstantOp(PureOp):
    """`%c = wurst.constant 1.5 : real`. A string is UTF-8, with other bytes as lone surrogates."""

    name = "wurst.constant"

    literal = prop_def()
    result = result_def(ScalarType)

    @property
    def value(self) -> Constant:
        return constant_value(self.properties["literal"], self.results[0].type)

    def verify_(self) -> None:
        verify_constant(self.literal, self.result.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        value = parse_constant(parser)
        parser.parse_punctuation(":")
        type_ = parse_type(parser)
        return cls.make((), (type_,), {"literal": typed_constant(value, type_)})

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        print_constant(printer, self.value, self.result.type)
        printer.print_string(" : ")
        print_type(printer, self.result.type)


class ArithmeticOp(WurstOp):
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
class RealDivOp(PureOp):
    """`%c = wurst.real_div %a, %b`: `/` on two reals."""

    name = "wurst.real_div"
    RESULT_TYPE: ClassVar[Attribute | None] = REAL

    lhs = operand_def(RealType)
    rhs = operand_def(RealType)
    result = result_def(RealType)


@irdl_op_definition
class NegOp(PureOp):
    """`%b = wurst.neg %a : real`"""

    name = "wurst.neg"
    T: ClassVar = VarConstraint("T", _NUMBER)

    operand = operand_def(T)
    result = result_def(T)


class BitwiseOp(PureOp):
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


class EqualityOp(PureOp):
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


class OrderOp(PureOp):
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
class NotOp(PureOp):
    """`%b = wurst.not %a`. There is no `and` or `or`: each is an `if` with a result."""

    name = "wurst.not"
    RESULT_TYPE: ClassVar[Attribute | None] = BOOL

    operand = operand_def(BoolType)
    result = result_def(BoolType)


@irdl_op_definition
class ConcatOp(PureOp):
    """`%c = wurst.concat %a, %b`: `+` on strings."""

    name = "wurst.concat"
    RESULT_TYPE: ClassVar[Attribute | None] = STRING

    lhs = operand_def(StringType)
    rhs = operand_def(StringType)
    result = result_def(StringType)


@irdl_op_definition
class ToRealOp(PureOp):
    """`%r = wurst.to_real %i`. Every int that becomes a real goes through one."""

    name = "wurst.to_real"
    RESULT_TYPE: ClassVar[Attribute | None] = REAL

    operand = operand_def(IntType)
    result = result_def(RealType)


@irdl_op_definition
class FloorOp(WurstOp):
    """`%i = wurst.floor %r`: rounds down. It fails unless the result is an int."""

    name = "wurst.floor"
    EFFECT: ClassVar[Effect] = Effect.MAY_FAIL
    RESULT_TYPE: ClassVar[Attribute | None] = INT

    operand = operand_def(RealType)
    result = result_def(IntType)


@irdl_op_definition
class IntToStringOp(PureOp):
    """`%s = wurst.int_to_string %i`: in decimal."""

    name = "wurst.int_to_string"
    RESULT_TYPE: ClassVar[Attribute | None] = STRING

    operand = operand_def(IntType)
    result = result_def(StringType)


@irdl_op_definition
class LengthOp(PureOp):
    """`%n = wurst.length %s`: in bytes."""

    name = "wurst.length"
    RESULT_TYPE: ClassVar[Attribute | None] = INT

    operand = operand_def(StringType)
    result = result_def(IntType)


@irdl_op_definition
class CastOp(PureOp):
    """`%i = wurst.cast %o : int`: an object's id as an int, or the reverse."""

    name = "wurst.cast"

    operand = operand_def(base(IntType) | base(ObjectType))
    result = result_def(base(IntType) | base(ObjectType))


@irdl_op_definition
class EraseOp(PureOp):
    """`%a = wurst.erase %x`: a scalar as an erased value."""

    name = "wurst.erase"
    RESULT_TYPE: ClassVar[Attribute | None] = ANY

    operand = operand_def(ScalarType)
    result = result_def(AnyType)


@irdl_op_definition
class EnsureOp(PureOp):
    """`%i = wurst.ensure %a : int`: the operand, or the type's default if it is nil.

    Erased values can be nil, and so can a string that a native has just returned.
    """

    name = "wurst.ensure"

    operand = operand_def(ScalarType)
    result = result_def(ScalarType)

    def verify_(self) -> None:
        if self.operand.type not in (ANY, self.result.type):
            raise VerifyException("ensure takes an erased value or one of its own result type")


@irdl_op_definition
class TupleOp(PureOp):
    """`%v = wurst.tuple %x, %y : tuple<x: real, y: real>`"""

    name = "wurst.tuple"

    elements = var_operand_def(AnyAttr())
    result = result_def(TupleType)

    def verify_(self) -> None:
        if tuple(self.operand_types) != self.result.type.elements.data:
            raise VerifyException(f"these are not the elements of a {type_text(self.result.type)}")


class TupleAccessOp(PureOp):
    """Names one element of a tuple by its position."""

    position = prop_def(IntAttr)

    @property
    def index(self) -> int:
        return cast(IntAttr, self.properties["position"]).data

    def verify_element(self, element: SSAValue) -> None:
        elements = cast(TupleType, self.inputs[0].type).elements.data
        if not 0 <= self.index < len(elements) or elements[self.index] != element.type:
            raise VerifyException(f"the tuple has no {type_text(element.type)} at position {self.index}")

    @classmethod
    def parse_inputs(cls, parser: Parser, properties: dict[str, Attribute]) -> Sequence[SSAValue]:
        operands = [parse_value(parser)]
        with parser.in_square_brackets():
            properties["position"] = attributes.integer(parser.parse_integer(allow_boolean=False))
        if parser.parse_optional_punctuation(","):
            operands.append(parse_value(parser))
        return operands

    def print_inputs(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.inputs[0])
        printer.print_string(f"[{self.index}]")
        for value in self.inputs[1:]:
            printer.print_string(", ")
            printer.print_operand(value)


@irdl_op_definition
class ExtractOp(TupleAccessOp):
    """`%y = wurst.extract %v[1] : real`"""

    name = "wurst.extract"

    source = operand_def(TupleType)
    result = result_def()

    def verify_(self) -> None:
        self.verify_element(self.result)


@irdl_op_definition
class InsertOp(TupleAccessOp):
    """`%w = wurst.insert %v[1], %y : tuple<x: real, y: real>`: a copy with one element replaced."""

    name = "wurst.insert"
    T: ClassVar = VarConstraint("T", base(TupleType))

    source = operand_def(T)
    element = operand_def()
    result = result_def(T)

    def verify_(self) -> None:
        self.verify_element(self.element)
