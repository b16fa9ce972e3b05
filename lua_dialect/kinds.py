"""The kinds of op in the lua dialect: base classes, each with the syntax that its ops share."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import StringAttr, UnitAttr
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.irdl import (
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import NoTerminator
from xdsl.utils.exceptions import VerifyException

from ir_support.core import Op, Operand, only_block
from lua_dialect.syntax import (
    UNIT,
    VALUE,
    parse_flag,
    parse_list,
    parse_text,
    parse_values,
    parse_variable,
    print_body,
    print_text,
    print_values,
)


class LuaOp(Op):
    """Any op of the dialect. Unless it says otherwise, its syntax is `lua.name(%a, %b)`."""

    traits = traits_def(NoTerminator())

    def __init__(self, *operands: Operand) -> None:
        self.construct(operands, self.own_result_types())

    @classmethod
    def own_result_types(cls) -> list[Attribute]:
        return [VALUE] if issubclass(cls, (Expression, Function)) else []

    @classmethod
    def of(cls, operands: Sequence[SSAValue] = (), *regions: Region, **properties: Attribute | None) -> Self:
        given = {key: value for key, value in properties.items() if value is not None}
        return cls.make(operands, cls.own_result_types(), given, regions=regions)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        op = cls.parse_syntax(parser)
        if attributes := parser.parse_optional_attr_dict_with_keyword():
            op.attributes.update(attributes.data)
        return op

    def print(self, printer: Printer) -> None:
        self.print_syntax(printer)
        printer.print_op_attributes(self.attributes, print_keyword=True)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        return cls.of(parse_list(parser))

    def print_syntax(self, printer: Printer) -> None:
        if self.inputs:
            print_values(printer, "(", self.inputs, ")")

    def verify_(self) -> None:
        if not isinstance(self.parent_op(), LuaOp):
            raise VerifyException(f"{self.name} must be inside a lua.chunk")


class Expression(LuaOp):
    result = result_def(VALUE)


class Scope(LuaOp):
    """An op with one body. Unless it says otherwise, its syntax is `lua.name { ... }`."""

    body = region_def("single_block")

    def __init__(self, *operands: Operand) -> None:
        """Its body starts empty."""
        self.construct(operands, (), (Region(Block()),))

    @property
    def block(self) -> Block:
        return only_block(self.regions[0])

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        return cls.of((), parser.parse_region([]))

    def print_syntax(self, printer: Printer) -> None:
        print_body(printer, self.body)


class Function(Scope):
    """`lua.function(%a, %b, ...) { ... }`"""

    variadic = opt_prop_def(UnitAttr)

    def __init__(self, parameters: int = 0, variadic: bool = False) -> None:
        body = Region(Block(arg_types=[VALUE] * parameters))
        self.construct((), (VALUE,), (body,), variadic=UNIT if variadic else None)

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        parameters: list[Parser.Argument] = []
        variadic = None
        with parser.in_parens():
            while True:
                if parser.parse_optional_punctuation("..."):
                    variadic = UNIT
                    break
                if parameter := parser.parse_optional_argument(expect_type=False):
                    parameters.append(parameter.resolve(VALUE))
                if not parameter or not parser.parse_optional_punctuation(","):
                    break
        return cls.of((), parser.parse_region(parameters), variadic=variadic)

    def print_syntax(self, printer: Printer) -> None:
        rest = "" if self.variadic is None else ", ..." if self.block.args else "..."
        print_values(printer, "(", self.block.args, rest + ")")
        print_body(printer, self.body)


class Named(LuaOp):
    """`lua.name "identifier"`"""

    identifier = prop_def(StringAttr)

    def __init__(self, identifier: str) -> None:
        self.construct((), self.own_result_types(), identifier=StringAttr(identifier))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        return cls.of(identifier=parse_text(parser))

    def print_syntax(self, printer: Printer) -> None:
        print_text(printer, self.identifier)


class Operator(Expression):
    """`lua.binary "+" %a, %b`, `lua.unary "not" %a`. `raw` says that no metamethod can run."""

    symbol = prop_def(StringAttr)
    raw = opt_prop_def(UnitAttr)

    def __init__(self, symbol: str, *operands: Operand) -> None:
        self.construct(operands, (VALUE,), symbol=StringAttr(symbol))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        raw, symbol = parse_flag(parser, "raw"), parse_text(parser)
        return cls.of(parse_values(parser), symbol=symbol, raw=raw)

    def print_syntax(self, printer: Printer) -> None:
        printer.print_string("" if self.raw is None else " raw")
        print_text(printer, self.symbol)
        print_values(printer, " ", self.inputs)


class Loop(Scope):
    """An op that `lua.break` leaves."""


class ForLoop(Loop):
    """`lua.for %i = %start, %stop, %step { ... }`, `lua.for_in %k, %v = %iterator { ... }`"""

    def __init__(self, *operands: Operand, variables: int = 1) -> None:
        self.construct(operands, (), (Region(Block(arg_types=[VALUE] * variables)),))

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        variables = parser.parse_comma_separated_list(Parser.Delimiter.NONE, lambda: parse_variable(parser))
        parser.parse_punctuation("=")
        return cls.of(parse_values(parser), parser.parse_region(variables))

    def print_syntax(self, printer: Printer) -> None:
        print_values(printer, " ", self.block.args)
        print_values(printer, " = ", self.inputs)
        print_body(printer, self.body)
