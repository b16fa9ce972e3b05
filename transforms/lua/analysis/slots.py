"""Names for the slots of fresh tables, and which stores may change them.

Every reference to a fresh table is known. So if `t[k]` is raw at one point and again at a later one, and
neither variable was assigned, only the raw stores in between can have changed it, whatever was called.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from xdsl.ir import Operation, SSAValue

from ir_support.int32 import INT_MAX, INT_MIN
from lua_dialect import ops
from lua_dialect.lexicon import constant_key
from transforms.lua.analysis.fresh_tables import Origins, find_fresh_tables
from transforms.lua.analysis.trees import bindings, is_target, nested_statements, only_use
from transforms.lua.analysis.variables import Variables


class ConstantKey(NamedTuple):
    identity: object


LENGTH = "#"
Key: TypeAlias = ConstantKey | SSAValue | str
"""A constant, a variable that no call can change, or LENGTH."""


class Slot(NamedTuple):
    table: SSAValue
    key: Key


class Access(NamedTuple):
    origins: Origins
    key: Key | None

    def may_overlap(self, other: "Access") -> bool:
        distinct = type(self.key) is type(other.key) is ConstantKey and self.key != other.key
        return self.origins & other.origins != 0 and not distinct


def as_constant_key(value: SSAValue) -> ConstantKey | None:
    """Two of these that differ are different keys on every VM, which rules out floats and big integers."""
    op = value.owner
    if type(op) is ops.ConstOp:
        key = op.value.data
        if isinstance(key, bytes) or (isinstance(key, int) and INT_MIN <= key <= INT_MAX):
            return ConstantKey(constant_key(key))
    return None


def constant_fields(table: ops.TableOp) -> dict[ConstantKey, SSAValue] | None:
    """The fields of a constructor in order, if their keys are constant and distinct."""
    fields: dict[ConstantKey, SSAValue] = {}
    items = 0
    for key, value in table.fields():
        items += key is None
        name = ConstantKey(items) if key is None else as_constant_key(key)
        if name is None or name in fields:
            return None
        fields[name] = value
    is_open = table.layout.data.endswith(ops.POSITIONAL) and ops.is_multi_valued(table.inputs[-1])
    return None if is_open else fields


class Slots:
    """The raw accesses of one function."""

    def __init__(self, function: ops.Scope, variables: Variables) -> None:
        self.function = function
        self.variables = variables
        self.raw, self.constructors = find_fresh_tables(function, variables)

    def is_load(self, op: Operation) -> bool:
        return op in self.raw and not is_target(only_use(op))

    def access(self, op: ops.LuaOp) -> Access:
        if type(op) is not ops.IndexOp:
            return Access(self.raw[op], LENGTH)
        is_named = ops.is_variable(op.key) and self.variables.is_steady(op.key, self.function)
        return Access(self.raw[op], op.key if is_named else as_constant_key(op.key))

    def slot(self, op: ops.LuaOp) -> Slot | None:
        if op in self.raw and ops.is_variable(op.inputs[0]) and (key := self.access(op).key) is not None:
            return Slot(op.inputs[0], key)
        return None

    def stores(self, op: ops.LuaOp) -> "Stores":
        """The raw stores of a statement and its bodies."""
        targets = [target.owner for inner in (op, *nested_statements(op)) for target in bindings(inner)[0]]
        return Stores(
            self.access(store) for store in targets if type(store) is ops.IndexOp and store in self.raw
        )


class Stores:
    def __init__(self, accesses: Iterable[Access]) -> None:
        self._anywhere: Origins = 0
        self._by_constant: dict[Key | None, Origins] = {}
        for origins, key in accesses:
            self._anywhere |= origins
            key = key if type(key) is ConstantKey else None
            self._by_constant[key] = self._by_constant.get(key, 0) | origins

    def may_change(self, access: Access) -> bool:
        if type(access.key) is not ConstantKey:
            return access.origins & self._anywhere != 0
        return access.origins & (self._by_constant.get(None, 0) | self._by_constant.get(access.key, 0)) != 0
