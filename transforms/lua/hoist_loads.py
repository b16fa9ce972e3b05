"""`lua-hoist-loads` moves a raw load that a loop cannot change out of the loop.

    for i = 1, n do                     do
        f(t[k] * i, #t)           =>        local t_k = t[k]
    end                                     local t_length = #t
                                            for i = 1, n do f(t_k * i, t_length) end
                                        end

The loop assigns neither variable and has no raw store that may reach the slot, so the value is the same in
every iteration (see analysis/slots.py). A raw load cannot fail, so it may run even if the loop does not.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.ir import Use

from lua_dialect import ops
from lua_dialect.builder import LuaBuilder
from transforms.lua.analysis.slots import Slot, Slots
from transforms.lua.analysis.trees import changed_variables, only_use, repeated_ops
from transforms.lua.analysis.variables import Variables
from transforms.lua.rewriting import LuaFunctionPass, declare_ahead_of_loops


@dataclass(frozen=True)
class HoistLoadsPass(LuaFunctionPass):
    """Moves loop-invariant raw loads out of loops."""

    name = "lua-hoist-loads"

    def rewrite(self, function: ops.Scope, variables: Variables, build: LuaBuilder) -> None:
        slots = Slots(function, variables)

        def invariant_loads(loop: ops.Loop) -> Iterable[list[Use]]:
            changed, stores = changed_variables(loop), slots.stores(loop)
            groups: dict[Slot, list[Use]] = {}
            for op in repeated_ops(loop):
                slot = slots.slot(op) if slots.is_load(op) else None
                if slot and changed.isdisjoint(slot) and not stores.may_change(slots.access(op)):
                    groups.setdefault(slot, []).append(only_use(op))
            return groups.values()

        if slots.raw:
            declare_ahead_of_loops(function, build, invariant_loads)
