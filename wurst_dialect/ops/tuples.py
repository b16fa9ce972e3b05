"""Ops that make tuples and reach their elements. None is left after `wurst-scalarize-tuples`."""

from collections.abc import Sequence
from typing import ClassVar, cast

from xdsl.dialects.builtin import IntAttr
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

from ir_support.core import Operand
from wurst_dialect import attributes
from wurst_dialect.ops.base import PureOp, parse_value
from wurst_dialect.types import (
    TupleType,
    type_text,
)


@irdl_op_definition
class TupleOp(PureOp):
    """`%v = wurst.tuple %x, %y : tuple<x: real, y: real>`"""

    name = "wurst.tuple"

    elements = var_operand_def(AnyAttr())
    result = result_def(TupleType)

    def __init__(self, elements: Sequence[Operand], type_: TupleType) -> None:
        self.construct(elements, (type_,))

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

    def __init__(self, source: Operand, index: int) -> None:
        type_ = cast(TupleType, SSAValue.get(source).type).elements.data[index]
        self.construct((source,), (type_,), position=attributes.integer(index))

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

    def __init__(self, source: Operand, index: int, element: Operand) -> None:
        self.construct((source, element), (SSAValue.get(source).type,), position=attributes.integer(index))

    def verify_(self) -> None:
        self.verify_element(self.element)
