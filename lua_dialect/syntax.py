"""The dialect's type, its constant attribute, and the pieces of custom syntax that its ops share."""

import math
from collections.abc import Sequence

from xdsl.dialects.builtin import StringAttr, UnitAttr
from xdsl.ir import Data, ParametrizedAttribute, Region, SSAValue, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from lua_dialect.lexicon import Constant, constant_key, spell


@irdl_attr_definition
class ValueType(ParametrizedAttribute, TypeAttribute):
    """The one type: any Lua value."""

    name = "lua.value"


VALUE = ValueType()
UNIT = UnitAttr()

_WORDS: dict[str, Constant] = {"nil": None, "true": True, "false": False, "inf": math.inf, "nan": math.nan}


def parse_constant(parser: AttrParser) -> Constant:
    if (word := parser.parse_optional_keyword_in(_WORDS)) is not None:
        return _WORDS[word]
    if (text := parser.parse_optional_str_literal()) is not None:
        return text.encode()
    if (data := parser.parse_optional_bytes_literal()) is not None:
        return data
    sign = -1 if parser.parse_optional_punctuation("-") else 1
    return sign * (math.inf if parser.parse_optional_keyword("inf") else parser.parse_number())


def print_constant(printer: Printer, value: Constant) -> None:
    if isinstance(value, bytes):
        printer.print_bytes_literal(value)
    elif isinstance(value, float):
        text = repr(value)
        printer.print_string(text if "." in text else text.replace("e", ".0e"))
    else:
        printer.print_string(str(value) if type(value) is int else spell(value))


@irdl_attr_definition
class ConstantAttr(Data[Constant]):
    """nil, a boolean, an integer, a float or a string of bytes."""

    name = "lua.constant"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Constant:
        with parser.in_angle_brackets():
            return parse_constant(parser)

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            print_constant(printer, self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConstantAttr) and constant_key(self.data) == constant_key(other.data)

    def __hash__(self) -> int:
        return hash(constant_key(self.data))


def parse_value(parser: Parser) -> SSAValue:
    return parser.resolve_operand(parser.parse_unresolved_operand(), VALUE)


def parse_values(parser: Parser, delimiter: Parser.Delimiter = Parser.Delimiter.NONE) -> list[SSAValue]:
    return parser.parse_comma_separated_list(delimiter, lambda: parse_value(parser))


def parse_variable(parser: Parser) -> Parser.Argument:
    return parser.parse_argument(expect_type=False).resolve(VALUE)


def print_values(printer: Printer, before: str, values: Sequence[SSAValue], after: str = "") -> None:
    printer.print_string(before)
    printer.print_list(values, printer.print_ssa_value)
    printer.print_string(after)


def print_body(printer: Printer, region: Region) -> None:
    printer.print_string(" ")
    printer.print_region(region, print_entry_block_args=False, print_empty_block=False)


def parse_list(parser: Parser) -> list[SSAValue]:
    values = parser.parse_optional_comma_separated_list(Parser.Delimiter.PAREN, lambda: parse_value(parser))
    return values or []


def parse_flag(parser: Parser, keyword: str) -> UnitAttr | None:
    return UNIT if parser.parse_optional_keyword(keyword) else None


def parse_text(parser: Parser) -> StringAttr:
    return StringAttr(parser.parse_str_literal())


def print_text(printer: Printer, text: StringAttr) -> None:
    printer.print_string(" ")
    printer.print_string_literal(text.data)
