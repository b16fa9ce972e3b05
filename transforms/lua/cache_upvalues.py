"""`lua-cache-upvalues` reads an upvalue that a loop indexes into a local, once: the capture-cell rule.

    local function sum(n)               local function sum(n)
        for i = 1, n do           =>        do
            s = s + data[i]                     local data = data
        end                                     for i = 1, n do s = s + data[i] end
    end                                     end
                                        end

The variable is never reassigned, by any function, so the copy always equals it. The copy is made at the
loop and not on entry, so that a call that leaves early pays nothing. Closures made in the loop keep the
original variable.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue, Use

from lua_dialect import ops
from lua_dialect.builder import LuaBuilder
from transforms.lua.analysis.trees import is_indexed, repeated_ops
from transforms.lua.analysis.variables import Variables, home_of
from transforms.lua.rewriting import LuaFunctionPass, declare_ahead_of_loops


@dataclass(frozen=True)
class CacheUpvaluesPass(LuaFunctionPass):
    """Reads a never-reassigned upvalue that a loop indexes into a local."""

    name = "lua-cache-upvalues"
    TRIGGERS = (ops.WhileOp, ops.RepeatOp, ops.ForOp, ops.ForInOp)

    def is_of_interest(self, trigger: Operation) -> bool:
        return True

    def rewrite(self, function: ops.Scope, variables: Variables, build: LuaBuilder) -> None:
        def indexed_upvalues(loop: ops.Loop) -> Iterable[list[Use]]:
            uses: dict[SSAValue, list[Use]] = {}
            for op in repeated_ops(loop):
                for position, value in enumerate(op.inputs):
                    if ops.is_variable(value):
                        uses.setdefault(value, []).append(Use(op, position))
            return [
                group
                for variable, group in uses.items()
                if any(is_indexed(use) or _is_receiver(use) for use in group)
                and home_of(variable) is not function
                and not variables[variable].is_reassigned
            ]

        declare_ahead_of_loops(function, build, indexed_upvalues)


def _is_receiver(use: Use) -> bool:
    call = use.operation
    return use.index == 0 and type(call) is ops.CallOp and call.method is not None
