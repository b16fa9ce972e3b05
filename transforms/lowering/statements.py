"""Writes one function's control flow as Lua statements.

Each exit has a destination: the head of a loop, the point after a construct, or the function's end.
An exit to where control would fall anyway is left out, one to the end of the innermost loop is
`break`, and any other is `goto`. A guard that exits to where its block falls takes the rest of the
block as its `else`, which gives back the source's `if … elseif … else`.
"""

from dataclasses import dataclass
from typing import cast

from xdsl.ir import Block, SSAValue

from lua_dialect import ops as lua
from lua_dialect.builder import LuaBuilder
from transforms.lowering import support
from transforms.lowering.expressions import Expressions
from transforms.lowering.frame import Frame
from transforms.lowering.symbols import Symbols
from wurst_dialect import ops
from wurst_dialect.editing import parent_of

MAX_GUARD_NESTING = 12
"""Deeper than this a guard uses `goto`, which is as fast and takes none of Lua's 200 nesting levels."""

Destination = tuple[str, ops.WurstOp] | None
"""("next", loop) or ("done", construct); None is the end of a function that returns nothing."""


@dataclass(frozen=True, slots=True)
class Tail:
    """The statements of a block from `start` on, and where control goes when their Lua ends."""

    statements: list[ops.WurstOp]
    start: int
    falls: Destination


class StatementWriter:
    """Builds the body of one function, but for the shapes of its loops."""

    def __init__(self, b: LuaBuilder, symbols: Symbols, function: ops.FuncOp) -> None:
        self.b = b
        self.symbols = symbols
        self.function = function
        self.expressions = Expressions(function, symbols.program)
        self.frame = Frame(b, symbols, function, self.expressions)
        self.values = self.frame.values
        self.after: dict[ops.WurstOp, Destination] = {}
        self.labels: dict[Destination, str] = {}
        self.breaks: Destination = None
        self.depth = 0

    def write(self) -> SSAValue:
        """The function, as a Lua expression."""
        with self.b.inside(self.frame.body):
            self.b.location = self.function.location
            self.frame.write_prologue()
            self.write_tail(self.tail_of(self.function.body, None))
        return self.b.function(self.frame.body, self.frame.is_variadic)

    def tail_of(self, block: Block, falls: Destination) -> Tail:
        return Tail(self.expressions.statements[block], 0, falls)

    def destination(self, exit: ops.WurstOp) -> Destination:
        if type(exit) is ops.YieldOp:
            return self.after[parent_of(exit)]
        if type(exit) is ops.BreakOp:
            return self.after[exit.target]
        if type(exit) is ops.ContinueOp:
            return "next", exit.target
        return None if type(exit) is ops.ReturnOp and not exit.inputs else ("stop", exit)

    def goes_straight_to(self, tail: Tail, destination: Destination) -> bool:
        """Whether a tail needs no code but a jump to `destination`."""
        exit = tail.statements[tail.start]
        return (
            exit is tail.statements[-1]
            and (type(exit) is ops.UnreachableOp or self.destination(exit) == destination)
            and not self.frame.copies_at(exit)
        )

    def is_empty(self, tail: Tail) -> bool:
        return self.goes_straight_to(tail, tail.falls)

    def enter(self, op: ops.WurstOp, rest: Tail) -> None:
        """Notes where control is after a construct: at a label of its own, unless nothing follows it."""
        self.after[op] = rest.falls if self.is_empty(rest) else ("done", op)

    def write_tail(self, tail: Tail) -> None:
        b, statements = self.b, tail.statements
        for index in range(tail.start, len(statements) - 1):
            op = statements[index]
            b.location = op.location
            self.frame.release_before(op)
            if not op.regions or op in self.expressions.forms:
                self.frame.write_op(op)
                continue
            rest = Tail(statements, index + 1, tail.falls)
            self.enter(op, rest)
            if type(op) is ops.IfOp:
                if self.write_if(op, rest):
                    return
            else:
                self.write_labelled(cast(ops.LabelledOp, op))
            self.place_label(("done", op))
        self.write_exit(statements[-1], tail.falls)

    def nested(self, tail: Tail, body: Block | None = None) -> Block:
        body = body or self.b.new_block()
        self.depth += 1
        with self.b.inside(body):
            self.write_tail(tail)
        self.depth -= 1
        return body

    def place_label(self, destination: Destination) -> None:
        if destination in self.labels:
            self.b.label(self.labels[destination])

    def write_exit(self, exit: ops.WurstOp, falls: Destination) -> None:
        b = self.b
        b.location = exit.location
        if type(exit) is ops.AbortOp:
            support.abort(b)
        elif type(exit) is ops.ReturnOp and exit.inputs:
            b.return_([self.values.value(value) for value in exit.inputs])
        elif type(exit) is not ops.UnreachableOp:
            self.frame.write_copies(self.frame.copies_at(exit))
            self.jump(self.destination(exit), falls)

    def jump(self, destination: Destination, falls: Destination) -> None:
        if destination == falls:
            return
        if destination is None:
            self.b.return_()
        elif destination == self.breaks:
            self.b.break_()
        else:
            if destination not in self.labels:
                self.labels[destination] = self.b.new_label(destination[0])
            self.b.goto(self.labels[destination])

    def arms(self, op: ops.IfOp, rest: Tail) -> tuple[Tail, Tail, bool]:
        """The two arms of an `if`, and whether `rest` has become one of them."""
        after = self.after[op]
        arms = [self.tail_of(region.block, after) for region in op.regions]
        if after == ("done", op) and rest.falls is not None and not op.results:
            for taken, other in ((0, 1), (1, 0)):
                exit = arms[taken].statements[-1]
                if (
                    type(exit) is not ops.YieldOp
                    and self.destination(exit) == rest.falls
                    and self.is_empty(arms[other])
                ):
                    if self.depth >= MAX_GUARD_NESTING:
                        break
                    arms[taken], arms[other] = Tail(arms[taken].statements, 0, rest.falls), rest
                    return arms[0], arms[1], True
        return arms[0], arms[1], False

    def write_if(self, op: ops.IfOp, rest: Tail) -> bool:
        """Returns whether it wrote `rest` too."""
        self.frame.declare_before(op)
        first, second, took_rest = self.arms(op, rest)
        conditions: list[SSAValue] = []
        bodies: list[Block] = []
        location = op.location
        while True:
            self.b.location = op.location
            if self.is_empty(first) and not self.is_empty(second):
                conditions.append(self.values.negated(op.inputs[0]))
                bodies.append(self.nested(second))
                break
            conditions.append(self.values.value(op.inputs[0]))
            bodies.append(self.nested(first))
            if self.is_empty(second):
                break
            following = self.plain_if(second)
            if following is None or following[3] is not None:
                bodies.append(self.nested(second))
                break
            op, first, second, _ = following
        self.b.location = location
        self.b.if_(conditions, bodies)
        return took_rest

    def plain_if(self, tail: Tail) -> tuple[ops.IfOp, Tail, Tail, Tail | None] | None:
        """The `if` that opens a tail, unless it needs a declaration first: its arms, and what is left."""
        op = tail.statements[tail.start]
        if (
            type(op) is not ops.IfOp
            or op in self.expressions.forms
            or op in self.frame.variables.declared_before
        ):
            return None
        rest = Tail(tail.statements, tail.start + 1, tail.falls)
        self.enter(op, rest)
        first, second, took_rest = self.arms(op, rest)
        return op, first, second, None if took_rest or self.after[op] == tail.falls else rest

    def write_labelled(self, op: ops.LabelledOp) -> None:
        self.frame.write_copies(self.frame.copies_at(op))
        self.frame.declare_before(op)
        if type(op) is ops.BlockOp:
            self.write_scope(self.nested(self.tail_of(op.body, self.after[op])))
        else:
            outer, self.breaks = self.breaks, self.after[op]
            self.write_loop(op, self.tail_of(op.body, ("next", op)))
            self.breaks = outer

    def write_scope(self, body: Block) -> None:
        """Appends statements, inside `do … end` if they declare a local, which no `goto` may jump past."""
        if any(type(statement) is lua.LocalOp for statement in body.ops):
            self.b.do(body)
            return
        for statement in list(body.ops):
            self.b.block.add_op(body.detach_op(statement))

    def write_loop(self, loop: ops.LabelledOp, body: Tail) -> None:
        raise NotImplementedError
