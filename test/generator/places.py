"""The text and the meaning of what can be read and assigned: variables, elements and fields."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from generator.machine import Activation, Machine, Unspecified, Value
from generator.model import NO_DEFAULT, Class, Instance, Node, Type, Variable


@dataclass
class Cell:
    """A place whose receiver and index have been evaluated."""

    store: dict[Any, Value] | None
    """None for a field of null that the evaluator cannot store to."""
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
    locate: Callable[[Activation], Cell]

    def read(self) -> Node:
        return Node(self.type, self.template, self.children, lambda frame: self.locate(frame).get())

    def element(self, index: int) -> "Place":
        def locate(frame: Activation) -> Cell:
            cell = self.locate(frame)
            return replace(cell, path=(*cell.path, index))

        return Place(self.type.elements[index], f"{self.template}.e{index}", self.children, locate)


def local(variable: Variable, indices: Sequence[Node] = ()) -> Place:
    def locate(frame: Activation) -> Cell:
        if variable.in_module:
            home, key = frame.locals["home"], (variable.name, *[index.run(frame) for index in indices])
            if variable.in_module == "field":
                return _field_cell(frame.machine, frame.locals["this"], home, key, variable.type)
            frame.machine.needs_the_game()
            return Cell(frame.machine.globals, (home, *key), variable.type.default)
        if variable.is_captured:
            closure = frame.locals["closure"]
            return Cell(closure.fields, (variable.name,), NO_DEFAULT, closure)
        if indices:
            return Cell(frame.locals[variable.name], indices[0].run(frame), variable.type.default)
        return Cell(frame.locals, variable.name, NO_DEFAULT)

    return Place(variable.type, variable.name + "[{}]" * len(indices), indices, locate)


def global_(variable: Variable, indices: Sequence[Node] = ()) -> Place:
    def locate(frame: Activation) -> Cell:
        key = (variable.name, *[index.run(frame) for index in indices])
        machine = frame.machine
        if machine.at_compile_time and variable.initial and key not in machine.globals:
            # Its initialiser runs at the first read, and this may be a store.
            is_literal = variable.is_mutable and not variable.initial.children
            if not is_literal and variable.initial not in machine.computed:
                raise Unspecified
            return Cell(machine.globals, key, variable.initial.run(frame))
        return Cell(machine.globals, key, variable.type.default)

    return Place(variable.type, variable.name + "[{}]" * len(indices), indices, locate)


def _field_cell(machine: Machine, owner: Instance | None, home: Class, key: Any, type_: Type) -> Cell:
    """Null has fields of its own. Those of a generic class may belong to one of its copies."""
    if owner:
        return Cell(owner.fields, key, type_.default, owner)
    is_known = not (home.type_parameter or machine.at_compile_time)
    return Cell(machine.null_fields.setdefault(home, {}) if is_known else None, key, type_.default)


def field(receiver: Node, variable: Variable, indices: Sequence[Node] = ()) -> Place:
    assert receiver.type.cls
    type_ = receiver.type.member(variable.type)
    home = next(cls for cls in receiver.type.cls.lineage if variable in cls.own_fields())

    def locate(frame: Activation) -> Cell:
        owner = receiver.run(frame)
        key = (variable.name, *[index.run(frame) for index in indices])
        return _field_cell(frame.machine, owner, home, key, type_)

    return Place(type_, f"{{}}.{variable.name}" + "[{}]" * len(indices), [receiver, *indices], locate)
