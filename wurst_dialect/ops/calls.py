"""Ops that run or name functions, and the ones that ask how the program is being run."""

from collections.abc import Sequence
from typing import ClassVar, cast

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    opt_result_def,
    prop_def,
    result_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer

from ir_support.core import Operand
from wurst_dialect import attributes
from wurst_dialect.ops.base import (
    PureOp,
    ReadOp,
    SymbolUser,
    WriteOp,
    WurstOp,
    parse_values,
    print_values,
)
from wurst_dialect.ops.effects import Effect, State
from wurst_dialect.types import BOOL, CODE, STRING, BoolType, CodeType, StringType


class CallingOp(SymbolUser):
    EFFECT: ClassVar[Effect] = Effect.CALLS

    target = prop_def(SymbolRefAttr)
    arguments = var_operand_def()

    def __init__(
        self, symbol: str, arguments: Sequence[Operand] = (), types: Sequence[Attribute] = ()
    ) -> None:
        self.construct(arguments, types, target=attributes.symbol(symbol))

    @classmethod
    def parse_after_symbol(cls, parser: Parser, properties: dict[str, Attribute]) -> Sequence[SSAValue]:
        return parse_values(parser, parser.Delimiter.PAREN)

    def print_after_symbol(self, printer: Printer) -> None:
        print_values(printer, self.inputs, "()")


@irdl_op_definition
class CallOp(CallingOp):
    """`%r = wurst.call @max(%a, %b) : int`: calls a function or a native.

    For a varargs parameter it passes any number of elements, or one `varargs` value to forward.
    """

    name = "wurst.call"

    outputs = var_result_def()


@irdl_op_definition
class InvokeOp(CallingOp):
    """`%r = wurst.invoke @Missile steer(%m, %dt) : bool`: runs what the class of `%m` has for a selector.

    The symbol is the receiver's static class. On null it fails.
    """

    name = "wurst.invoke"

    method = prop_def(StringAttr)
    outputs = var_result_def()

    def __init__(
        self, class_name: str, selector: str, arguments: Sequence[Operand], types: Sequence[Attribute] = ()
    ) -> None:
        self.construct(
            arguments, types, target=attributes.symbol(class_name), method=attributes.string(selector)
        )

    @property
    def selector(self) -> str:
        return cast(StringAttr, self.properties["method"]).data

    @classmethod
    def parse_after_symbol(cls, parser: Parser, properties: dict[str, Attribute]) -> Sequence[SSAValue]:
        properties["method"] = attributes.string(parser.parse_identifier_or_str_literal())
        return super().parse_after_symbol(parser, properties)

    def print_after_symbol(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_identifier_or_string_literal(self.selector)
        super().print_after_symbol(printer)


@irdl_op_definition
class ProtectedCallOp(CallingOp):
    """`wurst.protected_call @init()`: the caller goes on after an abort, or after an error is reported.

    With a result, `%ok = wurst.protected_call @f() : bool`, it tells whether the function returned.
    """

    name = "wurst.protected_call"

    succeeded = opt_result_def(BoolType)


@irdl_op_definition
class FuncRefOp(SymbolUser, PureOp):
    """`%c = wurst.func_ref @onTimer`: a callback for the game. It runs as a protected call does."""

    name = "wurst.func_ref"
    RESULT_TYPE: ClassVar[Attribute | None] = CODE

    target = prop_def(SymbolRefAttr)
    result = result_def(CodeType)

    def __init__(self, symbol: str) -> None:
        self.construct((), (CODE,), target=attributes.symbol(symbol))


@irdl_op_definition
class CompiletimeOp(CallingOp):
    """`%v = wurst.compiletime @expression() : int`: what the function gave, once, at compile time."""

    name = "wurst.compiletime"

    outputs = var_result_def()


@irdl_op_definition
class CompiletimeStateOp(WriteOp):
    """`wurst.compiletime_state`: the place in `main` where state built at compile time is restored."""

    name = "wurst.compiletime_state"

    def __init__(self) -> None:
        self.construct()


@irdl_op_definition
class IsCompiletimeOp(ReadOp):
    """`%b = wurst.is_compiletime`: true in compile-time code and in tests."""

    name = "wurst.is_compiletime"
    RESULT_TYPE: ClassVar[Attribute | None] = BOOL

    result = result_def(BoolType)

    def __init__(self) -> None:
        self.construct((), (BOOL,))


@irdl_op_definition
class StackTraceOp(WurstOp):
    """`%s = wurst.stack_trace`: the chain of Wurst calls as text; empty unless stack traces are on."""

    name = "wurst.stack_trace"
    # It tells xDSL's passes no effect, since they would merge two that stand on different lines.
    EFFECT: ClassVar[Effect] = Effect.READS
    READS: ClassVar[State] = State.ANY
    RESULT_TYPE: ClassVar[Attribute | None] = STRING

    result = result_def(StringType)

    def __init__(self) -> None:
        self.construct((), (STRING,))
