"""The text and the meaning of what can be read and assigned: variables, elements and fields."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from generator.machine import Frame, Unspecified, Value
from generator.model import MEMBER_ARRAY_SIZE, NO_DEFAULT, Instance, Node, Type, Variable


@dataclass
class Cell:
    """A place whose receiver and index have been evaluated."""

    store: dict[Any, Value] | None
    """None for a field of null."""
    key: Any
    default: Value
    owner: Instance | None = None
    path: Sequence[int] = ()
    """Into a tuple."""

    def get(self) -> Value:
        if self.owner:
            self.owner.check()
        value = self.default if self.store is None else self.store.get(self.key, self.default)
        if value is NO_DEFAULT:
            raise Unspecified
        for index in self.path:
            value = value[index]
        return value

    def set(self, value: Value) -> None:
        if self.store is None:
            raise Unspecified
        if self.owner:
            self.owner.check()
        if self.path:
            outer = replace(self, path=self.path[:-1])
            whole, index = outer.get(), self.path[-1]
            outer.set((*whole[:index], value, *whole[index + 1 :]))
        else:
            self.store[self.key] = value


@dataclass
class Place:
    type: Type
    template: str
    children: Sequence[Node]
    locate: Callable[[Frame], Cell]

    def read(self) -> Node:
        return Node(self.type, self.template, self.children, lambda frame: self.locate(frame).get())

    def element(self, index: int) -> "Place":
        def locate(frame: Frame) -> Cell:
            cell = self.locate(frame)
            return replace(cell, path=(*cell.path, index))

        return Place(self.type.elements[index], f"{self.template}.e{index}", self.children, locate)


def local(variable: Variable, indices: Sequence[Node] = ()) -> Place:
    def locate(frame: Frame) -> Cell:
        if variable.is_captured:
            closure = frame.locals["closure"]
            return Cell(closure.fields, (variable.name,), NO_DEFAULT, closure)
        if indices:
            return Cell(frame.locals[variable.name], indices[0].run(frame), variable.type.default)
        return Cell(frame.locals, variable.name, NO_DEFAULT)

    return Place(variable.type, variable.name + "[{}]" * len(indices), indices, locate)


def global_(variable: Variable, indices: Sequence[Node] = ()) -> Place:
    def locate(frame: Frame) -> Cell:
        key = (variable.name, *[index.run(frame) for index in indices])
        return Cell(frame.machine.globals, key, variable.type.default)

    return Place(variable.type, variable.name + "[{}]" * len(indices), indices, locate)


def field(receiver: Node, variable: Variable, indices: Sequence[Node] = ()) -> Place:
    type_ = receiver.type.member(variable.type)

    def locate(frame: Frame) -> Cell:
        owner = receiver.run(frame)
        at = [index.run(frame) for index in indices]
        if at and not 0 <= at[0] < MEMBER_ARRAY_SIZE:
            raise Unspecified
        return Cell(owner and owner.fields, (variable.name, *at), type_.default, owner)

    return Place(type_, f"{{}}.{variable.name}" + "[{}]" * len(indices), [receiver, *indices], locate)
