"""The text and the meaning of each expression."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from generator.machine import Activation, Machine, Unspecified, Value
from generator.model import (
    BOOL,
    REAL,
    STRING,
    VOID,
    Class,
    Function,
    Instance,
    Node,
    Type,
)

MAX_STRING_LENGTH = 120
ENUM_MEMBERS = ("RED", "GREEN", "BLUE")


def strict(type_: Type, template: str, operands: Sequence[Node], meaning: Callable[..., Value]) -> Node:
    """Evaluates each operand once, from left to right. `meaning` takes the machine and their values."""
    return Node(
        type_, template, operands, lambda frame: meaning(frame.machine, *[o.run(frame) for o in operands])
    )


def holes(operands: Sequence[Node]) -> str:
    return ", ".join(["{}"] * len(operands))


def literal(type_: Type, value: Value) -> Node:
    if type_.kind == "tuple":
        return make_tuple(type_, list(map(literal, type_.elements, value)))
    if value is None:
        text = "null"
    elif type_.kind == "enum":
        text = f"{type_.name}.{ENUM_MEMBERS[value]}"
    elif type_ is STRING:
        text = f'"{value}"'
    else:
        text = f"({value})" if value < 0 else str(value).lower()
    return Node(type_, text, (), lambda _: value)


def make_tuple(type_: Type, elements: Sequence[Node]) -> Node:
    return strict(type_, f"{type_.name}({holes(elements)})", elements, lambda _, *values: values)


def element(whole: Node, index: int) -> Node:
    return strict(whole.type.elements[index], f"{{}}.e{index}", [whole], lambda _, value: value[index])


# Numbers


def _div(machine: Machine, a: int, b: int) -> int:
    if b == 0:
        raise machine.fail()
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _mod(machine: Machine, a: int, b: int) -> int:
    remainder = a - _div(machine, a, b) * b
    return remainder + b if remainder < 0 else remainder


def _real_div(a: float, b: float) -> float:
    if b == 0 and a != 0:
        raise Unspecified  # The result would show the sign of a zero.
    return a / b if b != 0 else math.nan


def _real_mod(machine: Machine, a: float, b: float) -> float:
    quotient = machine.round(_real_div(a, b))
    if math.isnan(quotient):
        raise Unspecified
    remainder = machine.round(a - machine.round(math.trunc(quotient) * b))
    return machine.round(remainder + b) if remainder < 0 else remainder


def calculate(machine: Machine, symbol: str, a: Value, b: Value) -> Value:
    if isinstance(a, str):
        if len(a + b) > MAX_STRING_LENGTH:
            raise Unspecified
        return a + b
    if symbol == "%":
        return _real_mod(machine, a, b)
    if symbol in ("div", "mod"):
        return machine.wrap((_div if symbol == "div" else _mod)(machine, a, b))
    result = _ARITHMETIC[symbol](a, b)
    return machine.round(result) if isinstance(result, float) else machine.wrap(result)


_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _real_div,
}
ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def arithmetic(symbol: str, left: Node, right: Node) -> Node:
    return strict(
        left.type, f"({{}} {symbol} {{}})", [left, right], lambda m, a, b: calculate(m, symbol, a, b)
    )


def negate(operand: Node) -> Node:
    return strict(operand.type, "(-({}))", [operand], lambda m, a: calculate(m, "-", type(a)(0), a))


def to_real(operand: Node, template: str = "{}") -> Node:
    """The plain form is right only where the context asks for a real."""
    return strict(REAL, template, [operand], lambda machine, number: machine.round(float(number)))


def cast(operand: Node, type_: Type) -> Node:
    return strict(type_, f"({{}} castTo {type_.name})", [operand], lambda _, value: value)


# Conditions


def _equal(a: Value, b: Value) -> bool:
    if type(a) is tuple:
        return all(list(map(_equal, a, b)))
    if isinstance(a, Instance) and isinstance(b, Instance) and a is not b:
        a.check()
        b.check()
    return a == b


def compare(symbol: str, left: Node, right: Node) -> Node:
    test = ORDERS.get(symbol) or (lambda a, b: _equal(a, b) == (symbol == "=="))
    return strict(BOOL, f"({{}} {symbol} {{}})", [left, right], lambda _, a, b: test(a, b))


def logical(symbol: str, left: Node, right: Node) -> Node:
    decisive = symbol == "or"
    return Node(
        BOOL,
        f"({{}} {symbol} {{}})",
        [left, right],
        lambda f: decisive if left.run(f) == decisive else right.run(f),
    )


def invert(operand: Node) -> Node:
    return strict(BOOL, "(not {})", [operand], lambda _, holds: not holds)


def choice(condition: Node, first: Node, second: Node) -> Node:
    parts = [condition, first, second]
    return Node(first.type, "({} ? {} : {})", parts, lambda f: (first if condition.run(f) else second).run(f))


# Calls and objects


def call(function: Function, arguments: Sequence[Node], type_argument: Type | None = None) -> Node:
    name = f"{function.name}<{type_argument.name}>" if type_argument else function.name
    returns = type_argument if type_argument and function.returns.kind == "parameter" else function.returns
    return strict(
        returns, f"{name}({holes(arguments)})", arguments, lambda m, *values: function.call(m, values)
    )


def _dispatch(
    machine: Machine, static: Class, this: Instance | None, overrides: Callable[[Class], bool], root: Class
) -> Class:
    """The class whose code runs. On null that is the static one, unless a class below `root` overrides it."""
    machine.calls_the_dead |= this is None or not this.is_live
    if this is not None:
        return this.cls
    overriding = set(filter(overrides, root.subclasses))
    if root.is_interface or not overriding.isdisjoint(machine.made):
        raise machine.fail()
    if overriding:
        raise Unspecified  # It counts only if some code that the program reaches makes one.
    return static


def invoke(receiver: Node, method: Function, arguments: Sequence[Node]) -> Node:
    static, name = receiver.type.cls, method.name
    assert static

    def run(machine: Machine, this: Instance | None, *values: Value) -> Value:
        home = static.provider(name)
        cls = _dispatch(machine, static, this, lambda below: below.provider(name) is not home, home)
        return cls.call(name, this, machine, values)

    template = f"{{}}.{name}({holes(arguments)})"
    return strict(receiver.type.member(method.returns), template, [receiver, *arguments], run)


def call_in_module(method: Function, arguments: Sequence[Node]) -> Node:
    """The class that uses the module, or one below it, may override the method."""

    def run(frame: Activation) -> Value:
        values, this = [argument.run(frame) for argument in arguments], frame.locals["this"]
        if this is None:
            raise Unspecified
        frame.machine.calls_the_dead |= not this.is_live
        return this.cls.call(method.name, this, frame.machine, values)

    return Node(method.returns, f"{method.name}({holes(arguments)})", arguments, run)


def call_super(parent: Class, method: Function, arguments: Sequence[Node]) -> Node:
    def run(frame: Activation) -> Value:
        values, this = [argument.run(frame) for argument in arguments], frame.locals["this"]
        frame.machine.calls_the_dead |= this is None or not this.is_live
        return parent.call(method.name, this, frame.machine, values)

    return Node(method.returns, f"super.{method.name}({holes(arguments)})", arguments, run)


def _construct(cls: Class, this: Instance, values: Sequence[Value]) -> None:
    assert cls.constructor
    # An initial value is a literal, and no base class can see it early, but through an override.
    if cls.parent is None or cls.parent.is_interface:
        _initialise(cls, this)
    cls.constructor.call(this.machine, values, this=this)


def _initialise(cls: Class, this: Instance) -> None:
    this.check()
    for variable in cls.own_fields():
        if variable.initial:
            this.fields[variable.name,] = variable.initial.run(Activation(this.machine, {}))
    if cls.module and cls.module.constructor:
        cls.module.constructor.call(this.machine, (), this=this, home=cls)


def new(type_: Type, arguments: Sequence[Node]) -> Node:
    def run(machine: Machine, *values: Value) -> Instance:
        assert type_.cls
        this = Instance(type_.cls, machine)
        _construct(type_.cls, this, values)
        return this

    return strict(type_, f"new {type_.name}({holes(arguments)})", arguments, run)


def construct_super(cls: Class, arguments: Sequence[Node]) -> Node:
    def run(frame: Activation) -> None:
        assert cls.parent
        _construct(cls.parent, frame.locals["this"], [argument.run(frame) for argument in arguments])
        _initialise(cls, frame.locals["this"])

    return Node(VOID, f"super({holes(arguments)})", arguments, run)


def destroy(operand: Node) -> Node:
    static = operand.type.cls
    assert static

    def run(machine: Machine, this: Instance | None) -> None:
        if this is None and static.is_interface:
            raise Unspecified
        cls = _dispatch(
            machine, static, this, lambda below: below.destructors() != static.destructors(), static
        )
        for home, on_destroy in cls.destructors():
            on_destroy.call(machine, (), this=this, home=home)
        if this:
            this.free()
        else:
            machine.report()

    return strict(VOID, "destroy {}", [operand], run)


def closure(type_: Type, function: Function, captures: Mapping[str, Node], has_statements: bool) -> Node:
    """It copies each variable that it can see. A body of statements must end its own statement."""
    cls = Class("closure", type_.cls, methods={function.name: function})

    def run(frame: Activation) -> Instance:
        values = {(name,): read.run(frame) for name, read in captures.items()}
        instance = Instance(cls, frame.machine)
        instance.fields = values
        return instance

    assert function.body
    head = f"({function.parameter_list}) ->"
    if has_statements:
        return Node(type_, f"{head}\n{{}}", [function.body], run)
    return Node(type_, f"{head} {{}}", function.body.statements, run)


def instance_of(operand: Node, cls: Class) -> Node:
    def run(_: Machine, this: Instance | None) -> bool:
        return this is not None and this.is_live and cls in this.cls.lineage

    return strict(BOOL, f"({{}} instanceof {cls.name})", [operand], run)


def downcast(operand: Node, type_: Type, through_int: bool) -> Node:
    def run(_: Machine, this: Instance | None) -> Instance | None:
        if this and type_.cls not in this.cls.lineage:
            raise Unspecified
        return this

    inner = "({} castTo int)" if through_int else "{}"
    return strict(type_, f"({inner} castTo {type_.name})", [operand], run)


def compile_time(operand: Node, fallback: Node) -> Node:
    def run(frame: Activation) -> Value:
        if node not in frame.machine.computed:
            frame.machine.computed[node] = operand.run(frame)
        return frame.machine.computed[node]

    node = Node(operand.type, "compiletime({})", [operand], run, fallback)
    return node
