"""`lua-drop-array-defaults` drops the metatable of a Wurst local array whose reads all follow writes.

    local a = setmetatable({}, defaults)            local a = {}
    for i = 0, n do a[i] = f(i) end           =>    for i = 0, n do a[i] = f(i) end
    for i = 0, n do g(a[i]) end                     for i = 0, n do g(a[i]) end

The lowering marks the call `lua.array_defaults`. That promises integer keys, no stored nil, and a metatable
that only answers reads of unwritten slots. If no such read can happen, it is never consulted. The array is
then a fresh table, and the other passes apply to it.
"""

from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from lua_dialect import ops
from lua_dialect.builder import LuaBuilder
from transforms import remarks
from transforms.lua.analysis.trees import (
    bindings,
    changed_variables,
    expressions,
    is_indexed,
    is_target,
    nested_statements,
    only_use,
    subexpression,
)
from transforms.lua.analysis.variables import Variables
from transforms.lua.rewriting import LuaFunctionPass, replace_operand

# Each store is compared with each known range. Forgetting the oldest keeps the time linear.
MAX_RANGES = 32


@dataclass(frozen=True)
class DropArrayDefaultsPass(LuaFunctionPass):
    """Drops the default metatable of a Wurst local array whose reads all follow writes."""

    name = "lua-drop-array-defaults"

    def is_of_interest(self, trigger: Operation) -> bool:
        return ops.ARRAY_DEFAULTS in only_use(trigger).operation.attributes

    def rewrite(self, function: ops.Scope, variables: Variables, build: LuaBuilder) -> None:
        for op in nested_statements(function):
            if type(op) is not ops.LocalOp:
                continue
            for array, value in zip(op.results, op.inputs, strict=False):
                call = value.owner
                if type(call) is not ops.CallOp or ops.ARRAY_DEFAULTS not in call.attributes:
                    continue
                if len(call.inputs) != 3:
                    continue
                setter, table, metatable = call.inputs
                is_private = all(map(is_indexed, array.uses)) and not variables[array].captors
                is_plain = subexpression(setter) is None and subexpression(metatable) is None
                if is_private and is_plain and _Writes(array, function, variables).cover_reads(op):
                    remarks.done(op, f"every read of {array.name_hint} follows a write")
                    replace_operand(only_use(call), table)


class _Term(NamedTuple):
    """`variable + offset`, or just the offset."""

    variable: SSAValue | None
    offset: int
    wrapped: int = 0
    """A constant added at run time, where the sum may have wrapped: `(variable + wrapped) + offset`."""

    def plus(self, amount: int) -> "_Term":
        return self._replace(offset=self.offset + amount)


_Range = tuple[_Term, _Term]


class _Unproven(Exception):
    pass


class _Writes:
    """Follows the ranges of keys that are surely written, from the array's declaration on."""

    def __init__(self, array: SSAValue, function: ops.Scope, variables: Variables) -> None:
        self.array = array
        self.function = function
        self.variables = variables
        self.counters: dict[SSAValue | None, _Range] = {}
        self.at_gotos: dict[str, list[list[_Range]]] = {}
        self.labels_passed: set[str] = set()

    def cover_reads(self, declaration: ops.LuaOp) -> bool:
        assert declaration.parent is not None
        statements = list(ops.statements(declaration.parent))
        try:
            self.run(statements[statements.index(declaration) + 1 :], [])
        except _Unproven:
            return False
        return True

    def term(self, value: SSAValue) -> _Term | None:
        op = value.owner
        if type(op) is ops.ConstOp:
            return _Term(None, op.value.data) if type(op.value.data) is int else None
        if type(op) is ops.UnaryOp and op.symbol.data == "-":
            inner = self.term(op.operand)
            return _Term(None, -inner.offset) if inner and inner.variable is None else None
        if type(op) is ops.BinaryOp and op.symbol.data in ("+", "-"):
            left, right = self.term(op.lhs), self.term(op.rhs)
            if left is None or right is None or right.variable is not None:
                return None
            return left.plus(right.offset if op.symbol.data == "+" else -right.offset)
        return _Term(value, 0) if self.variables.is_steady(value, self.function) else None

    def is_at_most(self, low: _Term, high: _Term) -> bool:
        if low.variable is high.variable and low.wrapped == high.wrapped:
            return low.offset <= high.offset
        below, above = (None if term.wrapped else self.counters.get(term.variable) for term in (low, high))
        return (below is not None and self.is_at_most(below[1].plus(low.offset), high)) or (
            above is not None and self.is_at_most(low, above[0].plus(high.offset))
        )

    def covers(self, written: list[_Range], low: _Term, high: _Term) -> bool:
        return any(self.is_at_most(first, low) and self.is_at_most(high, last) for first, last in written)

    def extended(self, written: list[_Range], low: _Term, high: _Term) -> list[_Range]:
        new = [(low, high)]
        for first, last in written:
            new += [(first, high)] if self.is_at_most(low, last.plus(1)) else []
            new += [(low, last)] if self.is_at_most(first, high.plus(1)) else []
        for candidate in new:
            if not self.covers(written, *candidate):
                written = [old for old in written if not self.covers([candidate], *old)] + [candidate]
        return written[-MAX_RANGES:]

    def common(self, paths: list[list[_Range]]) -> list[_Range]:
        candidates = dict.fromkeys(keys for path in paths for keys in path)
        return [keys for keys in candidates if all(self.covers(path, *keys) for path in paths)][:MAX_RANGES]

    def keys(self, op: ops.LuaOp, stored: bool) -> list[_Term | None]:
        return [
            self.term(access.key)
            for access in expressions(op)
            if type(access) is ops.IndexOp
            and access.table is self.array
            and is_target(only_use(access)) == stored
        ]

    def run(self, statements: list[ops.LuaOp], written: list[_Range]) -> list[_Range]:
        for op in statements:
            if type(op) is ops.WhileOp:
                written = _surviving(written, op)
            if not all(key and self.covers(written, key, key) for key in self.keys(op, stored=False)):
                raise _Unproven
            written = self.statement(op, written)
        return written

    def block(self, block: Block, written: list[_Range]) -> list[_Range]:
        return self.run(list(ops.statements(block)), written)

    def statement(self, op: ops.LuaOp, written: list[_Range]) -> list[_Range]:
        if type(op) is ops.IfOp or type(op) is ops.DoOp:
            skipped = [written] if len(op.regions) == len(op.inputs) else []
            return self.common([self.block(arm.block, written) for arm in op.regions] + skipped)
        if isinstance(op, ops.Loop):
            return self.loop(op, _surviving(written, op))
        if type(op) is ops.GotoOp:
            if op.identifier.data in self.labels_passed:
                raise _Unproven
            self.at_gotos.setdefault(op.identifier.data, []).append(written)
        elif type(op) is ops.LabelOp:
            self.labels_passed.add(op.identifier.data)
            return self.common([written, *self.at_gotos.get(op.identifier.data, ())])
        elif bindings(op)[1]:
            for key in filter(None, self.keys(op, stored=True)):
                written = self.extended(written, key, key)
            return _surviving(written, op)
        return written

    def loop(self, op: ops.Loop, written: list[_Range]) -> list[_Range]:
        counted = self.counted(op) if type(op) is ops.ForOp else None
        if counted is None:
            self.block(op.block, written)
            return written
        (low, high), step = counted
        counter = op.block.args[0]
        jumps = any(type(inner) in (ops.BreakOp, ops.GotoOp) for inner in nested_statements(op))
        keys = [key for inner in ops.statements(op.block) for key in self.keys(inner, stored=True)]
        filled = [] if jumps or abs(step) != 1 else [key for key in keys if key and key.variable is counter]
        self.counters[counter] = low, high
        inside = written
        for key in filled:
            earlier = (
                (low.plus(key.offset), key.plus(-1)) if step > 0 else (key.plus(1), high.plus(key.offset))
            )
            inside = self.extended(inside, *earlier)
        self.block(op.block, inside)
        del self.counters[counter]
        for key in filled:
            written = self.extended(written, low.plus(key.offset), high.plus(key.offset))
        return written

    def counted(self, loop: ops.ForOp) -> tuple[_Range, int] | None:
        """The least and the greatest value of the counter, and the step."""
        start, stop, step = [*map(self.term, loop.inputs), _Term(None, 1)][:3]
        if not (start and stop and step) or step.variable is not None or step.offset == 0:
            return None
        changed = changed_variables(loop)
        if start.variable in changed or stop.variable in changed:
            return None
        if self.variables[loop.block.args[0]].is_reassigned:
            return None
        start, stop = (
            term if term.variable is None else _Term(term.variable, 0, term.offset) for term in (start, stop)
        )
        return ((start, stop) if step.offset > 0 else (stop, start)), step.offset


def _surviving(written: list[_Range], op: ops.LuaOp) -> list[_Range]:
    changed = changed_variables(op) if written else ()
    return [keys for keys in written if keys[0].variable not in changed and keys[1].variable not in changed]
