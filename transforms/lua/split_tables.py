"""`lua-split-tables` replaces a table that has only constant keys by a local for each key.

    local p = {x = a, y = b}            local p_x, p_y, p_z = a, b, nil
    p.z = p.x + p.y               =>    p_z = p_x + p_y
    return p.z                          return p_z

The variable is only ever indexed, by constants and in its own function, so the table stays fresh and
each access is raw and names one slot. A table that is never read stays: a program makes one to drive the
garbage collector, as in `repeat local t = {} until finalised`.
"""

from dataclasses import dataclass

from xdsl.ir import OpResult, SSAValue

from lua_dialect import ops
from lua_dialect.builder import LuaBuilder
from transforms import remarks
from transforms.lua.analysis.headroom import Headroom
from transforms.lua.analysis.slots import ConstantKey, as_constant_key, constant_fields
from transforms.lua.analysis.trees import is_indexed, is_target, nested_statements, only_use
from transforms.lua.analysis.variables import Variables
from transforms.lua.rewriting import LuaFunctionPass, erase, field_name, replace_operand


@dataclass(frozen=True)
class SplitTablesPass(LuaFunctionPass):
    """Replaces a fresh table that has only constant keys by locals."""

    name = "lua-split-tables"

    def rewrite(self, function: ops.Scope, variables: Variables, build: LuaBuilder) -> None:
        headroom = Headroom(function)
        pending = [op for op in nested_statements(function) if type(op) is ops.LocalOp]
        while pending:
            declaration = pending.pop()
            if len(declaration.results) != len(declaration.inputs):
                continue
            for variable in declaration.results:
                table = _splittable(variable, declaration.inputs[variable.index], variables)
                if table is not None and headroom.claim(len(table.fields) - 1):
                    remarks.done(declaration, f"replaced the table {variable.name_hint} by locals")
                    pending.append(_split(declaration, variable, table, build))
                    break


@dataclass
class _Table:
    constructor: ops.TableOp
    fields: dict[ConstantKey, SSAValue | None]
    accesses: list[tuple[ConstantKey, ops.IndexOp]]


def _splittable(variable: SSAValue, value: SSAValue, variables: Variables) -> _Table | None:
    constructor = value.owner
    if type(constructor) is not ops.TableOp or (fields := constant_fields(constructor)) is None:
        return None
    table = _Table(constructor, dict(fields), [])
    for use in variable.uses:
        access = use.operation
        if not (is_indexed(use) and type(access) is ops.IndexOp and (key := as_constant_key(access.key))):
            return None
        table.accesses.append((key, access))
    # Sorted, because the order of uses depends on how the IR was made.
    for key in sorted({key for key, _ in table.accesses} - fields.keys(), key=repr):
        table.fields[key] = None
    is_read = any(not is_target(only_use(access)) for _, access in table.accesses)
    return table if is_read and not variables[variable].captors else None


def _split(declaration: ops.LocalOp, variable: OpResult, table: _Table, build: LuaBuilder) -> ops.LocalOp:
    at, size = variable.index, len(table.fields)
    names = [other.name_hint for other in declaration.results]
    values = list(declaration.inputs)
    names[at : at + 1] = [field_name(variable, key.identity) for key in table.fields]
    values[at : at + 1] = [value or build.const(None) for value in table.fields.values()]
    build.move_before(declaration)
    declared = list(build.locals(names, values))
    replacement = declared[0].owner
    scalars = dict(zip(table.fields, declared[at : at + size], strict=True))
    for key, access in table.accesses:
        replace_operand(only_use(access), scalars[key])
    declared[at : at + size] = [variable]
    for old, new in zip(declaration.results, declared, strict=True):
        old.replace_all_uses_with(new)
    erase(declaration)
    erase(table.constructor)
    assert isinstance(replacement, ops.LocalOp)
    return replacement
