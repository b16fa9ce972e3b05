"""Finds the static variables that a class's objects depend on.

A list that keeps its elements in a static array, or its section's start in a field, is whole only together
with that array and with the counter of used sections. Those are the statics that its methods and
constructors touch: functions that take an object first, and use its fields or its id.
"""

from collections import defaultdict
from functools import cached_property

from transforms.analysis.hierarchy import Hierarchy
from wurst_dialect import ops
from wurst_dialect.editing import walk
from wurst_dialect.program import Program
from wurst_dialect.types import OBJECT

_ID = " id"
"""Among the symbols that a function names it stands for an id, which can be a key as a field can."""


class Statics:
    def __init__(self, program: Program, hierarchy: Hierarchy) -> None:
        self._program, self._hierarchy = program, hierarchy
        self._declared: defaultdict[str | None, list[ops.StorageOp]] = defaultdict(list)
        for storage in program.storage.values():
            self._declared[storage.text("static_of")].append(storage)
        self._reached: dict[str, set[str]] = {}

    def of(self, class_name: str) -> list[ops.StorageOp]:
        """Those of a class and of its ancestors."""
        return [static for cls in self._hierarchy.ancestors(class_name) for static in self._declared[cls]]

    def is_used_by(self, static: ops.StorageOp, class_name: str) -> bool:
        """Whether code on the class's objects reads or writes it, through any number of calls."""
        if class_name not in self._reached:
            own = {_ID, *(field.symbol for field in self._hierarchy.fields(class_name))}
            pending = [
                name
                for name, function in self._program.functions.items()
                if next(iter(function.parameter_types), None) is OBJECT and self._named[name] & own
            ]
            reached = self._reached[class_name] = set(pending)
            while pending:
                new = self._named.get(pending.pop(), set[str]()) - reached
                reached |= new
                pending += new
        return static.symbol in self._reached[class_name]

    @cached_property
    def _named(self) -> dict[str, set[str]]:
        """The storage and the callees of each function."""
        return {name: _symbols_in(function) for name, function in self._program.functions.items()}


def _symbols_in(function: ops.FuncOp) -> set[str]:
    found: set[str] = set()
    for op in walk(function):
        if isinstance(op, ops.GetOp | ops.SetOp | ops.CallOp):
            found.add(op.symbol)
        elif type(op) is ops.CastOp and op.inputs[0].type is OBJECT:
            found.add(_ID)
    return found
