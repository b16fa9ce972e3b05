"""Statements and whole bodies to structured ops.

Each rule returns whether it has ended the current block with an exit; what follows such a statement is dead.
"""

# The tables at the end name the private rules.
# pyright: reportPrivateUsage=false

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from xdsl.ir import Block, SSAValue

from wurst_dialect import attributes, ops
from wurst_dialect import types as ir
from wurst_dialect.builder import constant_op
from wurst_dialect.editing import detach, last_op
from wurst_dialect.frontend.semantics import tree, types
from wurst_dialect.frontend.semantics.symbols import Local
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.translate import intrinsics
from wurst_dialect.frontend.translate.expressions import ExpressionTranslator
from wurst_dialect.frontend.translate.output import location, name_value

Jump = tuple[type[ops.JumpOp], SSAValue]


class BodyTranslator(ExpressionTranslator):
    @cached_property
    def _loops(self) -> list[tuple[Jump, Jump]]:
        """What `break` and `continue` do in each enclosing loop."""
        return []

    # Whole bodies

    def bind_parameters(self, params: Sequence[Local]) -> None:
        for param, value in zip(params, self.op.parameters, strict=True):
            name_value(value, param.name)
            self._bind(param, value)

    def function_body(self, body: Sequence[tree.Stmt]) -> None:
        if not self._statements(body):
            self.b.exit(ops.ReturnOp, *map(self.b.default, self.op.return_types))

    def return_(self, value: SSAValue | None) -> None:
        self.b.exit(ops.ReturnOp, *([value] if value is not None and self.op.return_types else []))

    def compiletime_body(self, expression: tree.Expr) -> None:
        self.is_compiletime = True
        self.return_(self.evaluate(expression))

    def initializer_body(self, variable: ops.GlobalOp, values: Sequence[tree.Expr]) -> None:
        for index, value in enumerate(values):
            indices = [self.b.constant(index, ir.INT)] if variable.index_types else []
            self.b.set(variable.symbol, indices, self.value(value))
        self.return_(None)

    def block_value(self, expr: tree.Block) -> SSAValue | None:
        if not self._statements(expr.body):
            return None if expr.value is None else self.evaluate(expr.value)
        detach(exit_ := last_op(self.b.block))
        self.exit_within_expression(lambda b: b.add(exit_))
        return None if expr.type is types.VOID else self.b.default(self.type(expr.type))

    # Statements

    def _statements(self, statements: Sequence[tree.Stmt]) -> bool:
        for statement in statements:
            self.b.location = location(statement.pos)
            if _RULES[type(statement)](self, statement):
                return True
        return False

    def _fill(
        self, block: Block, statements: Sequence[tree.Stmt], exit_: type[ops.ExitOp], *operands: SSAValue
    ) -> bool:
        """Ends `block` with `exit_`, unless the statements end it themselves; returns whether they do."""
        b, outer, at = self.b, self.b.block, self.b.location
        b.block = block
        has_exited = self._statements(statements)
        b.location = at
        if not has_exited:
            b.exit(exit_, *operands)
        b.block = outer
        return has_exited

    def _unreachable_if(self, condition: bool) -> bool:
        if condition:
            self.b.exit(ops.UnreachableOp)
        return condition

    def _bind(self, local: Local, value: SSAValue) -> None:
        if local.is_reassigned:
            self.locals[local] = self._slot(local, value)
        else:
            self.locals[local] = value
            if value.name_hint is None and constant_op(value) is None:
                name_value(value, local.name)

    def _slot(self, local: Local, value: SSAValue | None) -> SSAValue:
        type_ = self.type(local.type)
        slot = self.b.op(ops.LocalOp, to=type_ if isinstance(type_, ir.ArrayType) else ir.SlotType(type_))
        name_value(slot, local.name)
        if value is not None:
            self.store((slot, ()), value)
        return slot

    def _declare(self, statement: tree.Declare) -> None:
        local = statement.local
        if statement.value is not None:
            self._bind(local, self.value(statement.value))
        else:
            self.locals[local] = self._slot(local, None)

    def _assign(self, statement: tree.Assign) -> None:
        target = statement.target
        path: list[int] = []
        while isinstance(target, tree.TupleField):
            path.insert(0, target.index)
            target = target.tuple
        assert isinstance(target, tree.LocalRef | tree.GlobalRef | tree.FieldRef | tree.Element)
        place = self.place(target)
        value = self.value(statement.value)
        if path:  # read after the value, which may change the tuple's other fields
            value = self._with_element(self.load(place, self.type(target.type)), path, value)
        self.store(place, value)

    def _with_element(self, whole: SSAValue, path: Sequence[int], value: SSAValue) -> SSAValue:
        if len(path) > 1:
            value = self._with_element(self.b.extract(whole, path[0]), path[1:], value)
        position = attributes.integer(path[0])
        return self.b.make(ops.InsertOp, (whole, value), (whole.type,), position=position).results[0]

    def _evaluate(self, statement: tree.Evaluate) -> bool:
        if type(statement.expr) is tree.Call and intrinsics.is_abort(statement.expr):
            self.b.exit(ops.AbortOp)
            return True
        self.evaluate(statement.expr)
        return False

    def _if(self, statement: tree.If) -> bool:
        b = self.b
        if not statement.arms:
            return self._statements(statement.otherwise)
        if len(statement.arms) == 1:
            condition, body = statement.arms[0]
            choice = b.if_(self.value(condition))
            first_exits = self._fill(choice.then_block, body, ops.YieldOp)
            second_exits = self._fill(choice.else_block, statement.otherwise, ops.YieldOp)
            return self._unreachable_if(first_exits and second_exits)
        outer, chain = b.block, b.block_()
        b.block, label = chain.body, chain.label
        for condition, body in statement.arms:
            b.location = location(condition.pos)
            choice = b.if_(self.value(condition))
            self._fill(choice.then_block, body, ops.BreakOp, label)
            self._fill(choice.else_block, (), ops.YieldOp)
        self._fill(chain.body, statement.otherwise, ops.BreakOp, label)
        b.block = outer
        return self._unreachable_if(label.first_use is None)

    def _loop_body(self, loop: ops.LabelledOp, body: Sequence[tree.Stmt]) -> None:
        label = loop.label
        self._loops.append(((ops.BreakOp, label), (ops.ContinueOp, label)))
        self._fill(loop.body, body, ops.ContinueOp, label)
        self._loops.pop()

    def _leave_if(self, condition: SSAValue, loop: ops.LabelledOp) -> None:
        choice = self.b.if_(condition)
        self._fill(choice.then_block, (), ops.BreakOp, loop.label)
        self._fill(choice.else_block, (), ops.YieldOp)

    def _while(self, statement: tree.While) -> bool:
        b, outer, condition = self.b, self.b.block, statement.condition
        loop = b.loop()
        if condition is not None and not (isinstance(condition, tree.Constant) and condition.value is True):
            b.block = loop.body
            self._leave_if(b.op(ops.NotOp, self.value(condition)), loop)
            b.block = outer
        self._loop_body(loop, statement.body)
        is_left = any(type(use.operation) is ops.BreakOp for use in loop.label.uses)
        return self._unreachable_if(not is_left)

    def _for_range(self, statement: tree.ForRange) -> None:
        start, stop = self.values((statement.start, statement.stop))
        step = self._constant_step(statement.step)
        if step <= 0 or statement.variable.is_reassigned:
            self._steered_for(statement, start, stop)
            return
        loop = self.b.for_(start, stop, -step if statement.downward else step)
        self.locals[statement.variable] = loop.counter
        name_value(loop.counter, statement.variable.name)
        self._loop_body(loop, statement.body)

    def _constant_step(self, step: tree.Expr) -> int:
        """0 where it is no constant int."""
        value = None
        if isinstance(step, tree.Constant):
            value = step.value
        elif isinstance(step, tree.GlobalRef):
            value = self.declarations.literal(step.variable)
        return value if type(value) is int and self.type(step.type) is ir.INT else 0

    def _steered_for(self, statement: tree.ForRange, start: SSAValue, stop: SSAValue) -> None:
        """A loop that `wurst.for` cannot express: its step is computed, or its body sets the variable."""
        b, outer = self.b, self.b.block
        step = self.value(statement.step)
        self.locals[statement.variable] = slot = self._slot(statement.variable, start)
        loop = b.loop()
        b.block, label = loop.body, loop.label
        is_past = ops.LtOp if statement.downward else ops.GtOp
        self._leave_if(b.op(is_past, self.load((slot, ()), start.type), stop), loop)
        if any(type(node) is tree.Continue for node in ast.walk(statement.body)):
            round_ = b.block_()
            self._loops.append(((ops.BreakOp, label), (ops.BreakOp, round_.label)))
            self._fill(round_.body, statement.body, ops.BreakOp, round_.label)
            has_exited = False
        else:
            self._loops.append(((ops.BreakOp, label), (ops.ContinueOp, label)))
            has_exited = self._statements(statement.body)
        self._loops.pop()
        if not has_exited:
            advance = ops.SubOp if statement.downward else ops.AddOp
            self.store((slot, ()), b.op(advance, self.load((slot, ()), start.type), step))
            b.exit(ops.ContinueOp, label)
        b.block = outer

    def _for_vararg(self, statement: tree.ForVararg) -> None:
        outer, loop = self.b.block, self.b.for_varargs(self.locals[statement.values])
        self.b.block = loop.body
        self._bind(statement.variable, loop.counter)
        self.b.block = outer
        self._loop_body(loop, statement.body)

    def _jump(self, statement: tree.Break | tree.Continue) -> bool:
        self.b.exit(*self._loops[-1][isinstance(statement, tree.Continue)])
        return True

    def _return(self, statement: tree.Return) -> bool:
        self.return_(None if statement.value is None else self.evaluate(statement.value))
        return True


_RULES: dict[type, Callable[[BodyTranslator, Any], bool | None]] = {
    tree.Declare: BodyTranslator._declare,
    tree.Assign: BodyTranslator._assign,
    tree.Evaluate: BodyTranslator._evaluate,
    tree.If: BodyTranslator._if,
    tree.While: BodyTranslator._while,
    tree.ForRange: BodyTranslator._for_range,
    tree.ForVararg: BodyTranslator._for_vararg,
    tree.Break: BodyTranslator._jump,
    tree.Continue: BodyTranslator._jump,
    tree.Return: BodyTranslator._return,
}
