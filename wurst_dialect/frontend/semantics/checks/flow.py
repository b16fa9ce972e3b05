"""Follows the paths through a body, and finds reads of a local that may have no value or be destroyed.

A state is a set of facts, one bit each. Paths merge by union, and None is the state after a jump.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.context import Context
from wurst_dialect.frontend.semantics.symbols import Local
from wurst_dialect.frontend.semantics.types import ERROR, ArrayType

UNSET, DESTROYED = 1, 2


def _merge(first: int | None, second: int | None) -> int | None:
    return second if first is None else first if second is None else first | second


class _Exits:
    def __init__(self) -> None:
        self.breaks: int | None = None
        self.continues: int | None = None


class Flow(ABC):
    """The walk. A subclass says what the facts are."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.loops: list[_Exits] = []
        self.carried: dict[object, int] = {}
        """The facts that each loop's body is known to hand to its next round."""
        self.returned = 0
        """The facts at each `return` so far."""

    @abstractmethod
    def declare(self, node: tree.Declare, state: int) -> int: ...

    @abstractmethod
    def assign(self, node: tree.Assign, state: int) -> int: ...

    @abstractmethod
    def read_local(self, node: tree.LocalRef, state: int, in_header: bool) -> None: ...

    @abstractmethod
    def closure(self, node: tree.Closure | tree.FunctionRef, state: int) -> int: ...

    def evaluate(self, node: tree.Evaluate, state: int) -> int:
        return self.read(node.expr, state)

    def next_item(self, variable: Local, state: int) -> int:
        return state

    def block(self, body: list[tree.Stmt], state: int | None) -> int | None:
        for statement in body:
            if state is None:
                break
            state = self._statement(statement, state)
        return state

    def _statement(self, node: tree.Stmt, state: int) -> int | None:
        if isinstance(node, tree.Evaluate):
            return self.evaluate(node, state)
        if isinstance(node, tree.Declare):
            return self.declare(node, state)
        if isinstance(node, tree.Assign):
            return self.assign(node, state)
        if isinstance(node, tree.If):
            after = None
            for condition, body in node.arms:
                state = self.read(condition, state, in_header=True)
                after = _merge(after, self.block(body, state))
            return _merge(after, self.block(node.otherwise, state))
        if isinstance(node, tree.While | tree.ForRange | tree.ForVararg):
            return self._loop(node, state)
        if isinstance(node, tree.Break):
            self.loops[-1].breaks = _merge(self.loops[-1].breaks, state)
        elif isinstance(node, tree.Continue):
            self.loops[-1].continues = _merge(self.loops[-1].continues, state)
        elif isinstance(node, tree.Return):
            state = self.read(node.value, state) if node.value else state
            self.returned |= state
        return None

    def _loop(self, node: tree.While | tree.ForRange | tree.ForVararg, state: int) -> int | None:
        if isinstance(node, tree.ForRange):
            for bound in (node.start, node.stop, node.step):
                state = self.read(bound, state, in_header=True)
        while True:
            state |= self.carried.get(node, 0)
            inside = state
            if not isinstance(node, tree.While):
                inside = self.next_item(node.variable, state)
            elif node.condition:
                inside = self.read(node.condition, state, in_header=True)
            self.loops.append(exits := _Exits())
            end = _merge(self.block(node.body, inside), exits.continues)
            self.loops.pop()
            if end is None or not end & ~state:
                is_endless = isinstance(node, tree.While) and node.condition is None
                return exits.breaks if is_endless else _merge(exits.breaks, state)
            self.carried[node] = self.carried.get(node, 0) | (end & ~state)

    def read(self, root: tree.Expr, state: int, in_header: bool = False) -> int:
        pending = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, tree.LocalRef):
                self.read_local(node, state, in_header)
            elif isinstance(node, tree.Block):
                state = self.block(node.body, state) or 0
                pending += [node.value] if node.value else []
            elif isinstance(node, tree.Closure | tree.FunctionRef):
                state = self.closure(node, state) if node.function.kind == "closure" else state
            elif not isinstance(node, tree.Constant | tree.GlobalRef):
                pending += reversed(list(operands(node)))
        return state


class DoubtfulReads(Flow):
    """Each local has two facts: that it may be `UNSET`, and that it may be `DESTROYED`."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.shifts: dict[Local, int] = {}
        self.reported: set[Local] = set()

    def _doubt(self, local: Local, kind: int) -> int:
        return kind << self.shifts.setdefault(local, 2 * len(self.shifts))

    def _assigned(self, local: Local, state: int) -> int:
        return state & ~self._doubt(local, UNSET | DESTROYED) if local in self.shifts else state

    def next_item(self, variable: Local, state: int) -> int:
        return self._assigned(variable, state)

    def declare(self, node: tree.Declare, state: int) -> int:
        if node.value is not None:
            state = self.read(node.value, state, in_header=node.local.role == "temporary")
            return self._assigned(node.local, state)
        if isinstance(node.local.type, ArrayType) or node.local.type is ERROR:
            return state
        return self._assigned(node.local, state) | self._doubt(node.local, UNSET)

    def assign(self, node: tree.Assign, state: int) -> int:
        if isinstance(node.target, tree.LocalRef):
            return self._assigned(node.target.local, self.read(node.value, state))
        return self.read(node.value, self.read(node.target, state))

    def evaluate(self, node: tree.Evaluate, state: int) -> int:
        state = self.read(node.expr, state)
        operand = node.expr.operand if isinstance(node.expr, tree.Destroy) else None
        if isinstance(operand, tree.LocalRef) and (
            operand.local.role == "variable" or operand.local is self.ctx.this
        ):
            state |= self._doubt(operand.local, DESTROYED)
        return state

    def read_local(self, node: tree.LocalRef, state: int, in_header: bool) -> None:
        """The header of an `if` or a loop may look at a destroyed `this`, whose fields stay readable."""
        if not (in_header and node.local.role == "this"):
            self._check(node.local, node, state)

    def closure(self, node: tree.Closure | tree.FunctionRef, state: int) -> int:
        for local in node.captures if isinstance(node, tree.Closure) else ():
            self._check(local, node, state)
        self.block(self.ctx.program.bodies[node.function], 0)
        return state

    def _check(self, local: Local, at: tree.Expr, state: int) -> None:
        shift = self.shifts.get(local)
        if shift is None or not state >> shift & (UNSET | DESTROYED) or local in self.reported:
            return
        self.reported.add(local)
        problem = (
            "may have been destroyed already" if state >> shift & DESTROYED else "may not have a value yet"
        )
        if self.ctx.in_jass:
            self.ctx.warning("unset-variable", at.pos, f"`{local.name}` {problem}")
        else:
            self.ctx.error(at.pos, f"`{local.name}` {problem}")


def operands(node: tree.Expr) -> Iterator[tree.Expr]:
    if isinstance(node, tree.Call | tree.InstanceCall | tree.New):
        yield from node.args
    elif isinstance(node, tree.MakeTuple):
        yield from node.items
    else:
        fields: tuple[str, ...] = node.__match_args__
        for name in fields[2:]:  # The first two are its position and its type.
            if isinstance(operand := getattr(node, name), tree.Expr):
                yield operand
