"""`lua-drop-dead-stores` removes a raw store that another overwrites before anything can read it.

    t.x = 0                             f()
    f()                           =>    t.x = 1
    t.x = 1

The second store is raw, so the table stayed fresh in between, and only the raw loads there could see the
first. If `f` throws, nobody has the table. The first store cannot fail either: its key is a constant or
the counter of a `for`, so neither nil nor NaN. The stored expression is still evaluated.
"""

from dataclasses import dataclass

from xdsl.ir import Block, BlockArgument

from lua_dialect import ops
from lua_dialect.builder import LuaBuilder
from transforms import remarks
from transforms.lua.analysis.headroom import Headroom
from transforms.lua.analysis.slots import Access, ConstantKey, Slot, Slots
from transforms.lua.analysis.trees import bindings, expressions, nested_statements
from transforms.lua.analysis.variables import Variables
from transforms.lua.rewriting import LuaFunctionPass, erase, gather

# Every load is checked against every unread store. Forgetting the oldest keeps the time linear.
MAX_UNREAD_STORES = 48

_STRAIGHT_LINE = (ops.AssignOp, ops.LocalOp, ops.CallOp, ops.LocalFunctionOp)


@dataclass(frozen=True)
class DropDeadStoresPass(LuaFunctionPass):
    """Removes raw stores that are overwritten before any read."""

    name = "lua-drop-dead-stores"

    def rewrite(self, function: ops.Scope, variables: Variables, build: LuaBuilder) -> None:
        slots = Slots(function, variables)
        if not slots.raw:
            return
        headroom = Headroom(function)
        for store in [dead for block in _blocks(function) for dead in _dead_stores(block, slots)]:
            target, value = store.inputs
            if type(call := value.owner) is ops.CallOp:
                gather(store)  # Without its use, the call is a statement where it stands.
                call.location = store.location
            elif not ops.is_variable(value) and type(value.owner) is not ops.ConstOp:
                if not headroom.claim_around(store, 1):
                    continue
                gather(store)
                build.move_before(store)
                with build.inside(build.new_block()) as body:
                    build.local("_", value)
                build.do(body)
            remarks.done(store, "dropped a store that is overwritten")
            erase(store)
            assert isinstance(target.owner, ops.IndexOp)
            erase(target.owner)


def _blocks(function: ops.Scope) -> list[Block]:
    inner = [op for op in nested_statements(function) if type(op) is not ops.LocalFunctionOp]
    return [body.block for op in (function, *inner) for body in op.regions]


def _dead_stores(block: Block, slots: Slots) -> list[ops.LuaOp]:
    dead: list[ops.LuaOp] = []
    unread: dict[Slot, tuple[ops.LuaOp, Access]] = {}
    for op in ops.statements(block):
        if type(op) not in _STRAIGHT_LINE:
            unread.clear()
            continue
        targets, values = bindings(op)
        loads = [slots.access(load) for load in expressions(op) if slots.is_load(load)]
        for slot, (_, access) in list(unread.items()):
            if slot.table in targets or slot.key in targets or any(map(access.may_overlap, loads)):
                del unread[slot]
        if len(targets) == len(values) == 1 and type(store := targets[0].owner) is ops.IndexOp:
            slot = slots.slot(store)
            if slot is not None and _is_valid_key(slot, slots.variables):
                if slot in unread:
                    dead.append(unread.pop(slot)[0])
                unread[slot] = op, slots.access(store)
                if len(unread) > MAX_UNREAD_STORES:
                    del unread[next(iter(unread))]
    return dead


def _is_valid_key(slot: Slot, variables: Variables) -> bool:
    key = slot.key
    if isinstance(key, BlockArgument):
        return type(key.block.parent_op()) is ops.ForOp and not variables[key].is_reassigned
    return type(key) is ConstantKey
