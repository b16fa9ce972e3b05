"""`lua-forward-loads` replaces a raw load by the value that was last stored or loaded there.

    local t = {}                        local t = {}
    t[k] = f()                          local t_k = f()
    g()                           =>    t[k] = t_k
    return t[k] * t[k]                  g()
                                        return t_k * t_k

Only a raw store can change a fresh table (see analysis/slots.py), so calls in between do not matter. A
value that is in no variable yet gets a new local ahead of its statement. A raw load can move there, since
it has no effect and cannot fail, and no store happens within an expression.
"""

from dataclasses import dataclass

from xdsl.ir import Block, SSAValue, Use

from lua_dialect import ops
from lua_dialect.builder import LuaBuilder
from transforms import remarks
from transforms.lua.analysis.headroom import Headroom
from transforms.lua.analysis.slots import Access, Slot, Slots, constant_fields
from transforms.lua.analysis.trees import (
    bindings,
    changed_variables,
    expressions,
    nested_statements,
    only_use,
    statement_of,
)
from transforms.lua.analysis.variables import Variables
from transforms.lua.rewriting import LuaFunctionPass, gather, move_to_local, name_for, replace_operand

# Every statement is checked against every known slot. Forgetting the oldest keeps the time linear.
MAX_KNOWN_SLOTS = 48


@dataclass(frozen=True)
class ForwardLoadsPass(LuaFunctionPass):
    """Replaces a raw load by the value last stored or loaded there."""

    name = "lua-forward-loads"

    def rewrite(self, function: ops.Scope, variables: Variables, build: LuaBuilder) -> None:
        slots = Slots(function, variables)
        if any(slots.is_load(op) for op in slots.raw):
            _Forwarder(slots, build).block(function.block, {})
            for statement in nested_statements(function):
                gather(statement)


@dataclass
class _Content:
    access: Access
    source: SSAValue | Use
    """A constant or a variable that holds the value, or else the operand that computes it."""
    name: str | None = None


class _Forwarder:
    def __init__(self, slots: Slots, build: LuaBuilder) -> None:
        self.slots = slots
        self.build = build
        self.headroom = Headroom(slots.function)

    def block(self, block: Block, known: dict[Slot, _Content]) -> None:
        statements = list(ops.statements(block))
        # A `goto` may not jump into the scope of a new local.
        may_declare = not any(type(op) is ops.LabelOp for op in statements)
        for op in statements:
            if type(op) is ops.LabelOp:
                known.clear()
            elif type(op) is ops.WhileOp:
                self.forget(op, known)
                self.loads(op, known, may_declare=False)
            else:
                self.loads(op, known, may_declare)
                if isinstance(op, ops.Loop):
                    self.forget(op, known)
            if type(op) is not ops.LocalFunctionOp:
                for region in op.regions:
                    self.block(region.block, dict(known))
                self.forget(op, known)
                self.learn(op, known, may_declare)

    def forget(self, op: ops.LuaOp, known: dict[Slot, _Content]) -> None:
        if known:
            changed, stores = changed_variables(op), self.slots.stores(op)
            for slot, content in list(known.items()):
                if not changed.isdisjoint((*slot, content.source)) or stores.may_change(content.access):
                    del known[slot]

    def loads(self, op: ops.LuaOp, known: dict[Slot, _Content], may_declare: bool) -> None:
        for load in expressions(op):
            if not self.slots.is_load(load) or (slot := self.slots.slot(load)) is None:
                continue
            content = known.get(slot)
            if content is not None and (value := self.value_of(content)) is not None:
                remarks.done(op, "replaced a load by its known value")
                replace_operand(only_use(load), value)
            elif may_declare:
                source = only_use(load)
                _remember(known, slot, _Content(self.slots.access(load), source, name_for(load.result)))

    def value_of(self, content: _Content) -> SSAValue | None:
        if isinstance(content.source, Use):
            if not self.headroom.claim(1):
                return None
            self.build.move_before(statement_of(content.source.operation))
            content.source = move_to_local(content.source, content.name, self.build)
        return content.source

    def learn(self, op: ops.LuaOp, known: dict[Slot, _Content], may_declare: bool) -> None:
        """Notes what a statement with one target and one value leaves in a slot or takes from one."""
        targets, values = bindings(op)
        if len(targets) != 1 or len(values) != 1:
            return
        (target,), (value,) = targets, values
        store, source = target.owner, value.owner
        if type(store) is ops.IndexOp and (slot := self.slots.slot(store)) is not None:
            if self.is_steady(value):
                _remember(known, slot, _Content(self.slots.access(store), value))
            elif may_declare:
                use = Use(op, 1)
                _remember(known, slot, _Content(self.slots.access(store), use, name_for(target)))
        elif not self.is_steady(target):
            return
        elif type(source) is ops.TableOp and (origins := self.slots.constructors.get(source)):
            for key, field in (constant_fields(source) or {}).items():
                if field is not target and self.is_steady(field):
                    _remember(known, Slot(target, key), _Content(Access(origins, key), field))
        elif isinstance(source, ops.LuaOp) and (slot := self.slots.slot(source)) and target not in slot:
            _remember(known, slot, _Content(self.slots.access(source), target))

    def is_steady(self, value: SSAValue) -> bool:
        return self.slots.variables.is_steady(value, self.slots.function)


def _remember(known: dict[Slot, _Content], slot: Slot, content: _Content) -> None:
    known[slot] = content
    if len(known) > MAX_KNOWN_SLOTS:
        del known[next(iter(known))]
