"""Finds the static variables that a class's objects depend on.

A list that keeps its elements in a static array, or its section's start in a field, is whole only together
with that array and with the counter of used sections. Those are the statics that its methods and
constructors touch: functions that take an object first, and use its fields or its id.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from transforms.analysis.hierarchy import Hierarchy
from wurst_dialect import ops
from wurst_dialect.editing import walk
from wurst_dialect.program import Program
from wurst_dialect.types import OBJECT


class Statics:
    def __init__(self, program: Program, hierarchy: Hierarchy) -> None:
        self._program, self._hierarchy = program, hierarchy
        self._declared: defaultdict[str, list[ops.StorageOp]] = defaultdict(list)
        for storage in program.storage.values():
            if (owner := storage.text("static_of")) is not None and not storage.has("persistent"):
                self._declared[owner].append(storage)

    def behind(self, class_name: str) -> list[ops.StorageOp]:
        """The statics of a class and its ancestors that code on its objects reads or writes."""
        statics = [static for cls in self._hierarchy.ancestors(class_name) for static in self._declared[cls]]
        if not statics:
            return []
        fields = {field.symbol for field in self._hierarchy.fields(class_name)}
        pending = [
            name
            for name, function in self._program.functions.items()
            if next(iter(function.parameter_types), None) is OBJECT
            and (name in self._exposers or self._named[name] & fields)
        ]
        touching = self._with_callers({static.symbol for static in statics})
        reached = set[str]()
        while pending:
            if (name := pending.pop()) in touching and name not in reached:
                reached.add(name)
                pending += self._named.get(name, ())
        return [static for static in statics if static.symbol in reached]

    def _with_callers(self, names: set[str]) -> set[str]:
        """These symbols, and the functions that name one of them through any number of calls."""
        pending = list(names)
        while pending:
            new = self._namers[pending.pop()] - names
            names |= new
            pending += new
        return names

    @cached_property
    def _bodies(self) -> dict[str, Sequence[ops.WurstOp]]:
        return {name: walk(function) for name, function in self._program.functions.items()}

    @cached_property
    def _named(self) -> dict[str, set[str]]:
        """The storage and the callees of each function."""
        return {name: set(_symbols(body)) for name, body in self._bodies.items()}

    @cached_property
    def _namers(self) -> defaultdict[str, set[str]]:
        namers: defaultdict[str, set[str]] = defaultdict(set)
        for function, symbols in self._named.items():
            for symbol in symbols:
                namers[symbol].add(function)
        return namers

    @cached_property
    def _exposers(self) -> set[str]:
        """The functions that use an object's id, which can key a static array or table as a field can."""
        return {
            name
            for name, body in self._bodies.items()
            if any(type(op) is ops.CastOp and op.inputs[0].type is OBJECT for op in body)
        }


def _symbols(body: Sequence[ops.WurstOp]) -> Iterator[str]:
    return (op.symbol for op in body if isinstance(op, ops.GetOp | ops.SetOp | ops.CallOp))
