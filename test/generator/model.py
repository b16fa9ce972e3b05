"""What programs are made of. A node holds both its text and its meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any, Literal

from generator.machine import Activation, Machine, Unspecified, Value

MAX_CALL_DEPTH = 12
REUSE_DELAY = 64
"""How many more objects of its family are destroyed before an id can be given out again."""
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
PLAYER_COLOUR, TIMER, UNIT = Type("playercolor", "handle"), Type("timer", "handle"), Type("unit", "handle")


@dataclass(eq=False)
class Node:
    """An expression or a statement. `template` has a `{}` for each child.

    `run` must look up each child's `run` anew, since `become` changes nodes in place.
    """

    type: Type
    template: str
    children: Sequence[Node | Block]
    run: Callable[[Activation], Value]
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

    def run(self, frame: Activation) -> Jump | None:
        for statement in self.statements:
            frame.machine.step()
            try:
                jump = statement.run(frame)
            except Unspecified as problem:
                # Code that compile-time code calls may still be good for the game.
                if problem.culprit is None or frame.machine.at_compile_time:
                    problem.culprit = statement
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
    in_module: Literal["field", "static"] | None = None
    """The module's own code names it without a receiver."""

    def __str__(self) -> str:
        spelling = {"scalar": "{}", "array": "{} array", "vararg": "vararg {}"}[self.shape]
        declared = "static " * (self.in_module == "static") + f"{spelling.format(self.type.name)} {self.name}"
        return f"{declared} = {self.initial}" if self.initial else declared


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
        jump = self.body.run(Activation(machine, implicit))
        machine.depth -= 1
        return jump and jump.value


MEMBER_ARRAY_SIZE = 4


@dataclass(eq=False)
class Class:
    """Also an interface, and a module, and the class of one closure."""

    name: str
    parent: Class | None = None
    is_interface: bool = False
    type_parameter: Type | None = None
    is_erased: bool = False
    fields: list[Variable] = field(default_factory=list[Variable])
    methods: dict[str, Function] = field(default_factory=dict[str, Function])
    constructor: Function | None = None
    on_destroy: Function | None = None
    is_module: bool = False
    module: Class | None = None
    """The one that it uses."""

    def __post_init__(self) -> None:
        self.lineage: list[Class] = [self, *(self.parent.lineage if self.parent else ())]
        self.type = self.applied_to(self.type_parameter)
        self.subclasses: list[Class] = []
        for ancestor in self.lineage[1:]:
            ancestor.subclasses.append(self)

    def applied_to(self, argument: Type | None) -> Type:
        name = f"{self.name}<{argument.name}>" if argument else self.name
        return Type(name, "object", cls=self, argument=argument)

    def all_fields(self) -> list[Variable]:
        return [variable for cls in self.lineage for variable in cls.own_fields()]

    def own_fields(self) -> list[Variable]:
        used = self.module.fields if self.module else []
        return [*self.fields, *(variable for variable in used if variable.in_module == "field")]

    def own_methods(self) -> dict[str, Function]:
        return self.module.methods | self.methods if self.module else self.methods

    def provider(self, method: str) -> Class:
        """The nearest class that declares the method, or uses a module that does."""
        return next(cls for cls in self.lineage if method in cls.own_methods())

    def call(self, name: str, this: Instance | None, machine: Machine, arguments: Sequence[Value]) -> Value:
        home = self.provider(name)
        return home.own_methods()[name].call(machine, arguments, this=this, closure=this, home=home)

    def destructors(self) -> list[tuple[Class, Function]]:
        parts = [(cls, part) for cls in self.lineage for part in (cls, cls.module) if part]
        return [(cls, part.on_destroy) for cls, part in parts if part.on_destroy]

    def functions(self) -> list[Function]:
        return [f for f in (self.constructor, self.on_destroy, *self.methods.values()) if f]

    def all_methods(self) -> dict[str, Function]:
        return {name: method for cls in reversed(self.lineage) for name, method in cls.own_methods().items()}

    def __str__(self) -> str:
        head = f"{'interface' if self.is_interface else 'module' if self.is_module else 'class'} {self.name}"
        head += _type_parameters(self.type_parameter, self.is_erased)
        if self.parent:
            head += f" {'implements' if self.parent.is_interface else 'extends'} {self.parent.name}"
        members = [f"use {self.module.name}"] if self.module else []
        members += [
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
        machine.made.add(cls)

    @property
    def is_live(self) -> bool:
        self.check()
        return self.destroyed_at is None

    def check(self) -> None:
        """A destroyed object's id may in time be another's."""
        destructions = self.machine.destructions[self.cls.lineage[-1]]
        if self.destroyed_at is not None and destructions - self.destroyed_at >= REUSE_DELAY:
            raise Unspecified

    def free(self) -> None:
        self.machine.needs_the_game()
        if self.is_live:
            self.machine.destructions[self.cls.lineage[-1]] += 1
            self.destroyed_at = self.machine.destructions[self.cls.lineage[-1]]
        else:
            self.machine.report()
