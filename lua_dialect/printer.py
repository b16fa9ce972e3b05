"""Prints the lua dialect as Lua 5.3 text. The text is ASCII."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from xdsl.dialects.builtin import LocationAttr, ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.utils.exceptions import DiagnosticException

from ir_support.recursion import deep_recursion
from lua_dialect import ops
from lua_dialect.lexicon import PRECEDENCE, RIGHT_ASSOCIATIVE, UNARY_PRECEDENCE, is_name, spell
from lua_dialect.names import Names, Variable

# Each pair of parentheses takes one of Lua's 200 nesting levels. Past this depth only needed ones print.
MAX_DECORATED_DEPTH = 40

_PREFIX_EXPRESSIONS = (ops.GlobalOp, ops.IndexOp, ops.CallOp, ops.ParenOp)


class PrintedLua(NamedTuple):
    text: str
    locations: list[LocationAttr]
    """For each line of the text, the location of its statement."""


def print_lua(module: ModuleOp) -> str:
    return _Printer().chunk(module)


def print_lua_with_locations(module: ModuleOp) -> PrintedLua:
    printer = _Printer()
    return PrintedLua(printer.chunk(module), printer.locations)


def _field_name(key: SSAValue) -> str | None:
    """The name that can stand for the key, as in `t.name`."""
    op = key.owner
    if type(op) is ops.ConstOp and isinstance(data := op.value.data, bytes):
        name = data.decode("latin-1")
        return name if is_name(name) else None
    return None


def _is_function_name(target: SSAValue) -> bool:
    while type(op := target.owner) is ops.IndexOp and _field_name(op.inputs[1]):
        target = op.inputs[0]
    return is_name(op.identifier.data) if type(op) is ops.GlobalOp else ops.is_variable(target)


class _Printer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.locations: list[LocationAttr] = []
        self.closure_locations: list[LocationAttr] = []
        """Those of the further lines that closures add to the line that is being put together."""
        self.indent = ""
        self.depth = 0
        self.names = Names()
        self.variables: dict[int, Variable] = {}
        self.constants: dict[int, str] = {}

    def chunk(self, module: ModuleOp) -> str:
        chunk = module.body.block.first_op
        if not isinstance(chunk, ops.ChunkOp) or chunk.next_op is not None:
            raise DiagnosticException("only a module that holds one lua.chunk can be printed as Lua")
        with deep_recursion():
            self.statements(chunk.block)
        self.names.close_scope(0)
        return self.names.fill_in("\n".join([*self.lines, ""]))

    def line(self, op: Operation, text: str) -> None:
        # A leading parenthesis would continue the statement before it as a call.
        self.lines.append(f"{self.indent};{text}" if text[0] == "(" else self.indent + text)
        self.locations.append(op.location)
        if self.closure_locations:
            self.locations += self.closure_locations
            self.closure_locations = []

    def declare(self, values: Sequence[SSAValue]) -> str:
        declared: list[str] = []
        for value in values:
            variable = self.variables[id(value)] = self.names.declare(value)
            declared.append(variable.placeholder)
        return ", ".join(declared)

    def statements(self, block: Block) -> None:
        for op in ops.statements(block):
            _STATEMENTS[type(op)](self, op)

    def body(self, op: Operation, block: Block, before: str, after: str = "") -> None:
        """Prints a heading line, with the block's variables between its two parts, and then the block."""
        scope, indent = self.names.open_scope(), self.indent
        self.line(op, before + self.declare(block.args) + after)
        self.indent += "\t"
        self.depth += 1
        self.statements(block)
        self.depth -= 1
        self.indent = indent
        self.names.close_scope(scope)

    def closed_body(self, op: ops.Scope, before: str, after: str = "") -> None:
        self.body(op, op.block, before, after)
        self.line(op, "end")

    def function(self, op: ops.Function, heading: str) -> None:
        rest = "" if op.variadic is None else ", ..." if op.block.args else "..."
        self.closed_body(op, heading + "(", rest + ")")

    def local_function(self, op: ops.LocalFunctionOp) -> None:
        self.function(op, "local function " + self.declare(op.results))

    def local(self, op: ops.LocalOp) -> None:
        values = " = " + self.values(op.inputs) if op.inputs else ""
        self.line(op, f"local {self.declare(op.results)}{values}")

    def assign(self, op: ops.AssignOp) -> None:
        parts = op.inputs
        if len(parts) != 2:
            self.line(op, f"{self.values(op.targets)} = {self.values(op.values)}")
        elif type(closure := parts[1].owner) is ops.FunctionOp and _is_function_name(parts[0]):
            self.function(closure, "function " + self.value(parts[0]))
        else:
            self.line(op, f"{self.value(parts[0])} = {self.value(parts[1])}")

    def if_(self, op: ops.IfOp) -> None:
        conditions = op.inputs
        for position, arm in enumerate(op.regions):
            place, heading = op, "else"
            if position < len(conditions):
                heading = f"{'elseif' if position else 'if'} {self.value(conditions[position])} then"
                if type(test := conditions[position].owner) in (ops.BinaryOp, ops.UnaryOp, ops.CallOp):
                    place = cast(Operation, test)
            self.body(place, arm.block, heading)
        self.line(op, "end")

    def until(self, op: ops.UntilOp) -> None:
        self.indent = self.indent[:-1]
        self.line(op, "until " + self.value(op.condition))

    def return_(self, op: ops.ReturnOp) -> None:
        text = "return " + self.values(op.inputs) if op.inputs else "return"
        following = op.next_op
        self.line(op, text if following is None or type(following) is ops.UntilOp else f"do {text} end")

    def values(self, values: Sequence[SSAValue]) -> str:
        if len(values) == 1:
            return self.value(values[0])
        return ", ".join([self.value(value) for value in values])

    def value(self, value: SSAValue) -> str:
        variable = self.variables.get(id(value))
        if variable is not None:
            return self.names.use(variable)
        op = value.owner
        self.depth += 1
        text = _EXPRESSIONS[type(op)](self, op)
        self.depth -= 1
        return text

    def prefix(self, value: SSAValue) -> str:
        """An expression that can be called or indexed."""
        text = self.value(value)
        if id(value) in self.variables or type(value.owner) in _PREFIX_EXPRESSIONS:
            return text
        decorated = type(value.owner) is ops.BinaryOp and self.depth + 1 < MAX_DECORATED_DEPTH
        return text if decorated else f"({text})"

    def bare(self, value: SSAValue) -> str:
        """An expression without its outermost parentheses."""
        op = value.owner
        if type(op) is not ops.BinaryOp:
            return self.value(value)
        self.depth += 1
        text = self.chain(op)
        self.depth -= 1
        return text

    def constant(self, op: ops.ConstOp) -> str:
        text = self.constants.get(id(op))
        if text is None:
            text = self.constants[id(op)] = spell(op.value.data, op.hex is not None)
        return text

    def global_(self, op: ops.GlobalOp) -> str:
        name = op.identifier.data
        self.names.use_global(name)
        return name if is_name(name) else f"_ENV[{spell(name.encode())}]"

    def index(self, op: ops.IndexOp) -> str:
        table, key = op.inputs
        name = None if id(key) in self.variables else _field_name(key)
        return f"{self.prefix(table)}.{name}" if name else f"{self.prefix(table)}[{self.bare(key)}]"

    def call(self, op: ops.CallOp) -> str:
        method = "" if op.method is None else ":" + op.method.data
        return f"{self.prefix(op.inputs[0])}{method}({self.values(op.inputs[1:])})"

    def table(self, op: ops.TableOp) -> str:
        fields: list[str] = []
        for key, value in op.fields():
            label = "" if key is None else (_field_name(key) or f"[{self.bare(key)}]") + " = "
            fields.append(label + self.value(value))
        return "{" + ", ".join(fields) + "}"

    def closure(self, op: ops.FunctionOp) -> str:
        lines, locations, earlier = self.lines, self.locations, self.closure_locations
        self.lines, self.locations, self.closure_locations = [], [], []
        self.function(op, "function")
        text = "\n".join(self.lines).lstrip("\t")
        earlier += self.locations[1:]
        self.lines, self.locations, self.closure_locations = lines, locations, earlier
        return text

    def unary(self, op: ops.UnaryOp) -> str:
        symbol, text = op.symbol.data, self.operand(op.inputs[0], UNARY_PRECEDENCE)
        return f"{symbol} {text}" if symbol == "not" or text[0] == symbol == "-" else symbol + text

    def binary(self, op: ops.BinaryOp) -> str:
        return f"({self.chain(op)})" if self.depth < MAX_DECORATED_DEPTH else self.chain(op)

    def operand(self, value: SSAValue, precedence: int) -> str:
        """An expression that binds at least as tightly as `precedence`."""
        text, op = self.value(value), value.owner
        if type(op) is ops.BinaryOp:
            loose = self.depth + 1 >= MAX_DECORATED_DEPTH and PRECEDENCE[op.symbol.data] < precedence
        else:
            loose = precedence > UNARY_PRECEDENCE and (type(op) is ops.UnaryOp or text[0] == "-")
        return f"({text})" if loose else text

    def chain(self, op: ops.BinaryOp) -> str:
        symbol, (lhs, rhs) = op.symbol.data, op.inputs
        precedence = PRECEDENCE[symbol]
        if symbol not in RIGHT_ASSOCIATIVE:
            return f"{self.operand(lhs, precedence)} {symbol} {self.operand(rhs, precedence + 1)}"
        left, rest = self.operand(lhs, precedence + 1), rhs.owner
        if symbol == ".." and type(rest) is ops.BinaryOp and rest.symbol.data == "..":
            return f"{left} .. {self.bare(rhs)}"
        return f"{left} {symbol} {self.operand(rhs, min(precedence, UNARY_PRECEDENCE))}"


_EXPRESSIONS: dict[type, Callable[[_Printer, Any], str]] = {
    ops.ConstOp: _Printer.constant,
    ops.GlobalOp: _Printer.global_,
    ops.VarargOp: lambda p, op: "...",
    ops.ParenOp: lambda p, op: f"({p.bare(op.inner)})",
    ops.IndexOp: _Printer.index,
    ops.BinaryOp: _Printer.binary,
    ops.UnaryOp: _Printer.unary,
    ops.CallOp: _Printer.call,
    ops.TableOp: _Printer.table,
    ops.FunctionOp: _Printer.closure,
}

_STATEMENTS: dict[type, Callable[[_Printer, Any], None]] = {
    ops.LocalOp: _Printer.local,
    ops.LocalFunctionOp: _Printer.local_function,
    ops.AssignOp: _Printer.assign,
    ops.CallOp: lambda p, op: p.line(op, p.call(op)),
    ops.DoOp: lambda p, op: p.closed_body(op, "do"),
    ops.IfOp: _Printer.if_,
    ops.WhileOp: lambda p, op: p.closed_body(op, f"while {p.value(op.condition)} do"),
    ops.RepeatOp: lambda p, op: p.body(op, op.block, "repeat"),
    ops.UntilOp: _Printer.until,
    ops.ForOp: lambda p, op: p.closed_body(op, "for ", f" = {p.values(op.inputs)} do"),
    ops.ForInOp: lambda p, op: p.closed_body(op, "for ", f" in {p.values(op.inputs)} do"),
    ops.GotoOp: lambda p, op: p.line(op, "goto " + op.identifier.data),
    ops.LabelOp: lambda p, op: p.line(op, f"::{op.identifier.data}::"),
    ops.BreakOp: lambda p, op: p.line(op, "break"),
    ops.ReturnOp: _Printer.return_,
}
