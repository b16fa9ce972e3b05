"""Splits the fields of a class that is deep in a hierarchy into the near ones and those of a far ancestor.

`new` resets the near ones itself, and calls a function for the rest. Otherwise a chain of classes would
take the square of its length in code.
"""

from typing import NamedTuple

from transforms.analysis.hierarchy import Hierarchy
from wurst_dialect import ops

MAX_NEAR_CLASSES = 8
"""Classes with fields, in one chain. A hierarchy that is written by hand seldom has more."""


class FieldGroup(NamedTuple):
    far: str | None
    """The ancestor that has all the other fields."""
    near: list[ops.FieldOp]


class FieldGroups:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._groups: dict[str, FieldGroup] = {}

    def of(self, name: str) -> FieldGroup:
        if name not in self._groups:
            self._groups[name] = self._group(name)
        return self._groups[name]

    def _group(self, name: str) -> FieldGroup:
        parents = [parent for parent in self._hierarchy.classes[name].parents if self.of(parent).near]
        if len(parents) != 1:
            return FieldGroup(None, self._hierarchy.fields(name))
        above, own = self.of(parents[0]), self._hierarchy.own_fields(name)
        if own and len({field.class_name for field in above.near}) >= MAX_NEAR_CLASSES:
            return FieldGroup(parents[0], own)
        return FieldGroup(above.far, above.near + own)
