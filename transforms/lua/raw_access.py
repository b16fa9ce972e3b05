"""`lua-raw-access` marks each index, store and length that cannot run a metamethod.

    local t = {1, 1}
    for i = 3, 80 do t[i] = t[i - 2] + t[i - 1] end     -- lua.index raw %t[...], three times
    print(#t)                                           -- lua.unary raw "#" %t
    use(t)
    print(#t)                                           -- not raw: `use` may have set a metatable

A fresh table has no metatable, and nothing else can reach it to set one (see analysis/fresh_tables.py).
The mark does not change the printed Lua: on this VM `rawget` is a call, and slower than an index.
"""

from dataclasses import dataclass

from lua_dialect import ops
from lua_dialect.builder import LuaBuilder
from transforms.lua.analysis.fresh_tables import find_raw_accesses
from transforms.lua.analysis.variables import Variables
from transforms.lua.rewriting import LuaFunctionPass


@dataclass(frozen=True)
class RawAccessPass(LuaFunctionPass):
    """Marks the table accesses that cannot run a metamethod."""

    name = "lua-raw-access"

    def rewrite(self, function: ops.Scope, variables: Variables, build: LuaBuilder) -> None:
        for access in find_raw_accesses(function, variables):
            access.properties["raw"] = ops.UNIT
