"""Finds reads of a local that may have no value yet, or whose object may have been destroyed.

A state is a set of doubts, one bit each. Paths merge by union, and None is the state after a jump.
"""

from __future__ import annotations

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


class FlowAnalysis:
    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.shifts: dict[Local, int] = {}
        self.loops: list[_Exits] = []
        self.carried: dict[tree.Stmt, int] = {}
        """The doubts that each loop's body is known to hand to its next round."""
        self.reported: set[Local] = set()

    def _doubt(self, local: Local, kind: int) -> int:
        return kind << self.shifts.setdefault(local, 2 * len(self.shifts))

    def _assigned(self, local: Local, state: int) -> int:
        return state & ~self._doubt(local, UNSET | DESTROYED) if local in self.shifts else state

    def block(self, body: list[tree.Stmt], state: int | None) -> int | None:
        for statement in body:
            if state is None:
                break
            state = self._statement(statement, state)
        return state

    def _statement(self, node: tree.Stmt, state: int) -> int | None:
        if isinstance(node, tree.Declare):
            if node.value is not None:
                state = self._read(node.value, state, in_header=node.local.role == "temporary")
                return self._assigned(node.local, state)
            if isinstance(node.local.type, ArrayType) or node.local.type is ERROR:
                return state
            return self._assigned(node.local, state) | self._doubt(node.local, UNSET)
        if isinstance(node, tree.Assign):
            if isinstance(node.target, tree.LocalRef):
                return self._assigned(node.target.local, self._read(node.value, state))
            return self._read(node.value, self._read(node.target, state))
        if isinstance(node, tree.Evaluate):
            state = self._read(node.expr, state)
            operand = node.expr.operand if isinstance(node.expr, tree.Destroy) else None
            if isinstance(operand, tree.LocalRef) and (
                operand.local.role == "variable" or operand.local is self.ctx.this
            ):
                state |= self._doubt(operand.local, DESTROYED)
            return state
        if isinstance(node, tree.If):
            after = None
            for condition, body in node.arms:
                state = self._read(condition, state, in_header=True)
                after = _merge(after, self.block(body, state))
            return _merge(after, self.block(node.otherwise, state))
        if isinstance(node, tree.While | tree.ForRange | tree.ForVararg):
            return self._loop(node, state)
        if isinstance(node, tree.Break):
            self.loops[-1].breaks = _merge(self.loops[-1].breaks, state)
        elif isinstance(node, tree.Continue):
            self.loops[-1].continues = _merge(self.loops[-1].continues, state)
        elif isinstance(node, tree.Return) and node.value:
            self._read(node.value, state)
        return None

    def _loop(self, node: tree.While | tree.ForRange | tree.ForVararg, state: int) -> int | None:
        if isinstance(node, tree.ForRange):
            for bound in (node.start, node.stop, node.step):
                state = self._read(bound, state, in_header=True)
        while True:
            state |= self.carried.get(node, 0)
            inside = state
            if not isinstance(node, tree.While):
                inside = self._assigned(node.variable, state)
            elif node.condition:
                inside = self._read(node.condition, state, in_header=True)
            self.loops.append(exits := _Exits())
            end = _merge(self.block(node.body, inside), exits.continues)
            self.loops.pop()
            if end is None or not end & ~state:
                is_endless = isinstance(node, tree.While) and node.condition is None
                return exits.breaks if is_endless else _merge(exits.breaks, state)
            self.carried[node] = self.carried.get(node, 0) | (end & ~state)

    def _read(self, root: tree.Expr, state: int, in_header: bool = False) -> int:
        """The header of an `if` or a loop may look at a destroyed `this`, whose fields stay readable."""
        pending = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, tree.LocalRef):
                if not (in_header and node.local.role == "this"):
                    self._check(node.local, node, state)
            elif isinstance(node, tree.Block):
                state = self.block(node.body, state) or 0
                pending += [node.value] if node.value else []
            elif isinstance(node, tree.Closure | tree.FunctionRef):
                for local in node.captures if isinstance(node, tree.Closure) else ():
                    self._check(local, node, state)
                if node.function.kind == "closure":
                    self.block(self.ctx.program.bodies[node.function], 0)
            else:
                pending += reversed(list(operands(node)))
        return state

    def _check(self, local: Local, at: tree.Expr, state: int) -> None:
        shift = self.shifts.get(local)
        if shift is None or not state >> shift & (UNSET | DESTROYED) or local in self.reported:
            return
        self.reported.add(local)
        problem = (
            "may have been destroyed already" if state >> shift & DESTROYED else "may not have a value yet"
        )
        (self.ctx.warning if self.ctx.in_jass else self.ctx.error)(at.pos, f"`{local.name}` {problem}")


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
