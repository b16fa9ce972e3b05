"""What programs are made of. A node holds both its text and its meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any, Literal

from generator.machine import Frame, Machine, Unspecified, Value

MAX_CALL_DEPTH = 12
NO_DEFAULT = object()
"""Generic code is evaluated without its type argument, so it cannot know an unset value."""


@dataclass(eq=False)
class Type:
    name: str
    kind: Literal["plain", "handle", "enum", "tuple", "object", "parameter"] = "plain"
    default: Value = None
    elements: Sequence[Type] = ()
    cls: Class | None = None
    argument: Type | None = None

    @property
    def is_open(self) -> bool:
        """Whether it can be named only inside one generic."""
        return self.kind == "parameter" or (self.argument is not None and self.argument.is_open)

    def member(self, declared: Type) -> Type:
        """The type of a member of this class, with the type argument put in."""
        return self.argument if self.argument and declared.kind == "parameter" else declared

    def accepts(self, other: Type) -> bool:
        return other is self or (
            not self.argument and other.cls is not None and self.cls in other.cls.lineage
        )


INT, REAL = Type("int", default=0), Type("real", default=0.0)
BOOL, STRING, VOID = Type("bool", default=False), Type("string", default=""), Type("nothing")
PLAYER, HASHTABLE = Type("player", "handle"), Type("hashtable", "handle")


@dataclass(eq=False)
class Node:
    """An expression or a statement. `template` has a `{}` for each child.

    `run` must look up each child's `run` anew, since `become` changes nodes in place.
    """

    type: Type
    template: str
    children: Sequence[Node | Block]
    run: Callable[[Frame], Value]
    fallback: Node | None = None
    """What a statement that cannot be left out may be replaced by."""

    def __str__(self) -> str:
        return self.template.format(*self.children)

    def become(self, other: Node) -> None:
        vars(self).update(vars(other))

    def walk(self) -> Iterator[Node | Block]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(eq=False)
class Block:
    """Running a statement gives None, or the way in which it leaves: a `Jump`."""

    statements: list[Node] = field(default_factory=list[Node])

    def __str__(self) -> str:
        return indent("\n".join(map(str, self.statements)) or "skip", "\t")

    def run(self, frame: Frame) -> Jump | None:
        for statement in self.statements:
            frame.machine.step()
            try:
                jump = statement.run(frame)
            except Unspecified as problem:
                problem.culprit = problem.culprit or statement
                raise
            if jump is not None:
                return jump
        return None

    def walk(self) -> Iterator[Node | Block]:
        yield self
        for statement in list(self.statements):
            yield from statement.walk()


@dataclass
class Jump:
    keyword: str
    value: Value = None


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    is_mutable: bool = True
    shape: Literal["scalar", "array", "vararg"] = "scalar"
    is_captured: bool = False
    is_private: bool = False
    """It is used only as a receiver, so its object need not escape."""
    initial: Node | None = None

    def __str__(self) -> str:
        spelling = {"scalar": "{}", "array": "{} array", "vararg": "vararg {}"}[self.shape]
        return f"{spelling.format(self.type.name)} {self.name}" + (
            f" = {self.initial}" if self.initial else ""
        )


@dataclass(eq=False)
class Function:
    name: str
    parameters: list[Variable]
    returns: Type
    body: Block | None = None
    prefix: str = ""
    type_parameter: Type | None = None
    is_erased: bool = False

    def __str__(self) -> str:
        generic = _type_parameters(self.type_parameter, self.is_erased)
        returns = "" if self.returns is VOID else f" returns {self.returns.name}"
        head = f"{self.prefix}function {self.name}{generic}({self.parameter_list}){returns}"
        return f"{head}\n{self.body}" if self.body else head

    @property
    def parameter_list(self) -> str:
        return ", ".join(map(str, self.parameters))

    def call(self, machine: Machine, arguments: Sequence[Value], **implicit: Value) -> Value:
        for index, parameter in enumerate(self.parameters):
            implicit[parameter.name] = arguments[index:] if parameter.shape == "vararg" else arguments[index]
        machine.depth += 1
        if machine.depth > MAX_CALL_DEPTH:
            raise Unspecified
        assert self.body
        jump = self.body.run(Frame(machine, implicit))
        machine.depth -= 1
        return jump and jump.value


MEMBER_ARRAY_SIZE = 4


@dataclass(eq=False)
class Class:
    """Also an interface, and the class of one closure."""

    name: str
    parent: Class | None = None
    is_interface: bool = False
    type_parameter: Type | None = None
    is_erased: bool = False
    fields: list[Variable] = field(default_factory=list[Variable])
    methods: dict[str, Function] = field(default_factory=dict[str, Function])
    constructor: Function | None = None
    on_destroy: Function | None = None

    def __post_init__(self) -> None:
        self.lineage: list[Class] = [self, *(self.parent.lineage if self.parent else ())]
        self.type = self.applied_to(self.type_parameter)

    def applied_to(self, argument: Type | None) -> Type:
        name = f"{self.name}<{argument.name}>" if argument else self.name
        return Type(name, "object", cls=self, argument=argument)

    def all_fields(self) -> list[Variable]:
        return [variable for cls in self.lineage for variable in cls.fields]

    def all_methods(self) -> dict[str, Function]:
        return {name: method for cls in reversed(self.lineage) for name, method in cls.methods.items()}

    def __str__(self) -> str:
        head = f"{'interface' if self.is_interface else 'class'} {self.name}"
        head += _type_parameters(self.type_parameter, self.is_erased)
        if self.parent:
            head += f" {'implements' if self.parent.is_interface else 'extends'} {self.parent.name}"
        members = [
            str(variable).replace(" array", f" array[{MEMBER_ARRAY_SIZE}]") for variable in self.fields
        ]
        if self.constructor:
            members.append(f"construct({self.constructor.parameter_list})\n{self.constructor.body}")
        members += map(str, self.methods.values())
        if self.on_destroy:
            members.append(f"ondestroy\n{self.on_destroy.body}")
        return "\n".join([head, *(indent(member, "\t") for member in members)])


def _type_parameters(parameter: Type | None, is_erased: bool) -> str:
    return f"<{parameter.name}{'' if is_erased else ':'}>" if parameter else ""


class Instance:
    """An object. It has no id, since the values of ids are unspecified."""

    def __init__(self, cls: Class, machine: Machine) -> None:
        self.cls, self.machine = cls, machine
        self.fields: dict[Any, Value] = {}
        self.destroyed_at: int | None = None
        machine.allocations[cls.lineage[-1]] += 1

    @property
    def is_live(self) -> bool:
        self.check()
        return self.destroyed_at is None

    def check(self) -> None:
        """After its family's next allocation, a destroyed object's id may be another's."""
        if self.destroyed_at not in (None, self.machine.allocations[self.cls.lineage[-1]]):
            raise Unspecified

    def free(self) -> None:
        if self.is_live:
            self.destroyed_at = self.machine.allocations[self.cls.lineage[-1]]
        else:
            self.machine.report()
