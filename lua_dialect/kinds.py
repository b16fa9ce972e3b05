"""The kinds of op in the lua dialect: base classes, each with the syntax that its ops share."""

# pyright: reportPrivateUsage=false

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import StringAttr, UnitAttr
from xdsl.ir import Attribute, Block, Region, SSAValue, SSAValues
from xdsl.irdl import (
    IRDLOperation,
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


class LuaOp(IRDLOperation):
    """Any op of the dialect. Unless it says otherwise, its syntax is `lua.name(%a, %b)`."""

    traits = traits_def(NoTerminator())

    @property
    def inputs(self) -> tuple[SSAValue, ...]:
        """The operands as a plain tuple, which is several times faster to read than `operands`."""
        return self._operands

    def wrap_values(self) -> None:
        """The builder gives plain tuples, which are indexed in C. IRDL's checks need xDSL's own kind."""
        self._operands, self.results = SSAValues(self._operands), SSAValues(self.results)

    def verify(self, verify_nested_ops: bool = True) -> None:
        self.wrap_values()
        super().verify(verify_nested_ops)

    @classmethod
    def of(cls, operands: Sequence[SSAValue] = (), *regions: Region, **properties: Attribute | None) -> Self:
        return cls.create(
            operands=operands,
            result_types=[VALUE] if issubclass(cls, (Expression, Function)) else [],
            regions=regions,
            properties={key: value for key, value in properties.items() if value is not None},
        )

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

    @property
    def block(self) -> Block:
        return self.regions[0].block

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        return cls.of((), parser.parse_region([]))

    def print_syntax(self, printer: Printer) -> None:
        print_body(printer, self.body)


class Function(Scope):
    """`lua.function(%a, %b, ...) { ... }`"""

    variadic = opt_prop_def(UnitAttr)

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

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        return cls.of(identifier=parse_text(parser))

    def print_syntax(self, printer: Printer) -> None:
        print_text(printer, self.identifier)


class Operator(Expression):
    """`lua.binary "+" %a, %b`, `lua.unary "not" %a`. `raw` says that no metamethod can run."""

    symbol = prop_def(StringAttr)
    raw = opt_prop_def(UnitAttr)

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

    @classmethod
    def parse_syntax(cls, parser: Parser) -> Self:
        variables = parser.parse_comma_separated_list(Parser.Delimiter.NONE, lambda: parse_variable(parser))
        parser.parse_punctuation("=")
        return cls.of(parse_values(parser), parser.parse_region(variables))

    def print_syntax(self, printer: Printer) -> None:
        print_values(printer, " ", self.block.args)
        print_values(printer, " = ", self.inputs)
        print_body(printer, self.body)
