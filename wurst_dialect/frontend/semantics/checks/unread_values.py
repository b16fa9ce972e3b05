"""Warns of locals and values that are never read, and of assignments that a closure keeps to itself."""

from __future__ import annotations

from collections import defaultdict

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.context import Context
from wurst_dialect.frontend.semantics.checks.flow import Flow
from wurst_dialect.frontend.semantics.checks.places import is_same_place
from wurst_dialect.frontend.semantics.checks.unused import is_meant_unused, warn_unused
from wurst_dialect.frontend.semantics.messages import note
from wurst_dialect.frontend.semantics.symbols import Function, Local


def warn_of_unread_locals(ctx: Context, body: list[tree.Stmt]) -> None:
    if ctx.assigns_locals and not ctx.has_deferred_code:
        stores = _Stores(ctx)
        stores.block(body, 0)
        stores.report()
    for local in ctx.variables:
        if not local.is_read:
            warn_unused(ctx.program, "unused-variable", local.pos, "variable", local.name)


class _Stores(Flow):
    """A fact is a store whose value a local may still hold. A closure's stores leave it only to be missed."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.stores: dict[tree.Declare | tree.Assign, tuple[int, Local, bool]] = {}
        """Each with the number of its bit, its local, and whether that is a captured copy."""
        self.of_local: defaultdict[Local, int] = defaultdict(int)
        self.of_body: defaultdict[Function | None, int] = defaultdict(int)
        self.closures: list[Function | None] = [None]
        self.read_locals: set[Local] = set()
        self.read_stores = self.missed_stores = 0
        self.missed_at: dict[int, Pos] = {}
        """For the number of a store in a closure, where code outside reads the variable afterwards."""

    def _store(self, node: tree.Declare | tree.Assign, local: Local, state: int, replaces: bool) -> int:
        is_copy = local.depth < len(self.closures) - 1
        bit = 1 << self.stores.setdefault(node, (len(self.stores), local, is_copy))[0]
        self.of_local[local] |= bit
        self.of_body[self.closures[-1]] |= bit
        return (state & ~self.of_local[local] if replaces else state) | bit

    def declare(self, node: tree.Declare, state: int) -> int:
        state = self.read(node.value, state) if node.value else state
        return self._store(node, node.local, state, True) if node.local.is_reassigned else state

    def assign(self, node: tree.Assign, state: int) -> int:
        target, value = node.target, node.value
        while isinstance(target, tree.TupleField):
            target = target.tuple
        if not isinstance(target, tree.LocalRef):
            return self.read(value, self.read(target, state))
        # `n += 1` needs the old value only if something needs the new one.
        if (
            isinstance(value, tree.Binary)
            and value.op not in ("and", "or")
            and is_same_place(node.target, value.left)
        ):
            return self._store(node, target.local, self.read(value.right, state), False)
        return self._store(node, target.local, self.read(value, state), target is node.target)

    def read_local(self, node: tree.LocalRef, state: int, in_header: bool) -> None:
        if node.local.is_reassigned:
            self._read(node.local, node.pos, state)

    def _read(self, local: Local, pos: Pos, state: int) -> None:
        self.read_locals.add(local)
        reaching, own = state & self.of_local[local], self.of_body[self.closures[-1]]
        self.read_stores |= reaching & own
        missed = reaching & ~own & ~self.missed_stores
        self.missed_stores |= missed
        while missed:
            self.missed_at[missed.bit_length() - 1] = pos
            missed ^= 1 << missed.bit_length() - 1

    def closure(self, node: tree.Closure | tree.FunctionRef, state: int) -> int:
        """Its copies last between calls, so its body is a loop."""
        captures = node.captures if isinstance(node, tree.Closure) else ()
        for local in captures:
            self._read(local, node.pos, state & ~self.carried.get(node, 0))
        outer_returned = self.returned
        self.closures.append(node.function)
        while True:
            self.returned, kept = 0, self.carried.get(node, 0)
            end = (self.block(self.ctx.program.bodies[node.function], kept) or 0) | self.returned
            for local in captures:
                self.carried[node] = self.carried.get(node, 0) | (end & self.of_local[local])
            if self.carried.get(node, 0) == kept:
                break
        self.closures.pop()
        self.returned = outer_returned
        return state | kept

    def report(self) -> None:
        ctx = self.ctx
        for node, (number, local, is_copy) in self.stores.items():
            if local.role == "temporary" or local in ctx.counters or is_meant_unused(local.name):
                continue
            local.is_read = local in self.read_locals
            is_unread = not (self.read_stores >> number & 1 or _clears(node))
            # What is read of a tuple outside may be another field.
            is_partial = isinstance(node, tree.Assign) and isinstance(node.target, tree.TupleField)
            pos = None if is_partial else self.missed_at.get(number)
            if is_copy and (is_unread or pos):
                ctx.warning(
                    "captured-assignment",
                    node.pos,
                    f"this assignment is lost: the closure has its own copy of `{local.name}`",
                    "help: keep the value in an object, such as the standard library's `reference(...)`",
                    *([note(pos, "this does not see it")] if pos else []),
                )
            elif is_unread and local.is_read:
                ctx.warning("unused-value", node.pos, f"this value of `{local.name}` is never read")


def _clears(node: tree.Declare | tree.Assign) -> bool:
    """`= null` lets go of a handle, and a first value of zero only gives the type."""
    if node.value is None or not isinstance(node.value, tree.Constant):
        return node.value is None
    return not node.value.value if isinstance(node, tree.Declare) else node.value.value is None
