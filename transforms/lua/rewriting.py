"""What the passes on the lua dialect share: the loop over functions, and edits that keep the IR valid."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue, Use
from xdsl.passes import ModulePass

from ir_support.recursion import deep_recursion
from lua_dialect import ops
from lua_dialect.builder import LuaBuilder
from transforms import remarks
from transforms.lua.analysis.headroom import Headroom
from transforms.lua.analysis.trees import expressions, may_repeat, nested_statements, only_use, subexpression
from transforms.lua.analysis.variables import Variables


class LuaFunctionPass(ModulePass, ABC):
    """Rewrites the chunk and each function in it. A module with no chunk is left alone."""

    TRIGGERS: ClassVar[tuple[type[Operation], ...]] = (ops.TableOp,)
    """Only a function that holds one of these ops, for which `is_of_interest`, is looked at."""

    def is_of_interest(self, trigger: Operation) -> bool:
        """By default, whether a constructor's table does anything other than escape at once."""
        return type(only_use(trigger).operation) not in (ops.CallOp, ops.ReturnOp, ops.TableOp)

    @abstractmethod
    def rewrite(self, function: ops.Scope, variables: Variables, build: LuaBuilder) -> None: ...

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for chunk in op.ops:
            if isinstance(chunk, ops.ChunkOp):
                variables, build = Variables(), LuaBuilder(chunk)
                with deep_recursion():
                    for function in _functions_for(self, chunk):
                        self.rewrite(function, variables, build)


def _functions_for(step: LuaFunctionPass, chunk: ops.ChunkOp) -> list[ops.Scope]:
    kinds = frozenset(step.TRIGGERS)
    found: list[ops.Scope] = []
    functions: list[ops.Scope] = [chunk]
    for function in functions:
        blocks, is_wanted = [function.block], False
        for block in blocks:
            op = block.first_op
            while op is not None:
                if type(op) in kinds:
                    is_wanted = is_wanted or step.is_of_interest(op)
                if op.regions:
                    if type(op) is ops.FunctionOp or type(op) is ops.LocalFunctionOp:
                        functions.append(op)
                    else:
                        blocks += [region.block for region in op.regions]
                op = op.next_op
        if is_wanted:
            found.append(function)
    return found


def erase(op: Operation) -> None:
    assert op.parent is not None
    op.parent.erase_op(op)


def operand_at(use: Use) -> SSAValue:
    return use.operation.operands[use.index]


def move_to_local(use: Use, name: str | None, build: LuaBuilder) -> SSAValue:
    """Evaluates an operand where `build` stands, into a new local that takes its place."""
    variable = build.local(name, operand_at(use))
    use.operation.operands[use.index] = variable
    assert isinstance(variable.owner, Operation)
    gather(variable.owner)
    return variable


def replace_operand(use: Use, value: SSAValue) -> None:
    """Replaces an operand, and erases its op if that is an access whose own operands are leaves."""
    old = subexpression(operand_at(use))
    use.operation.operands[use.index] = value
    if old is not None:
        erase(old)


def gather(statement: Operation) -> None:
    """Moves a statement's expressions next to it, so that they follow any variable declared ahead of it."""
    block = statement.parent
    assert block is not None and isinstance(statement, ops.LuaOp)
    for op in expressions(statement):
        op.detach()
        block.insert_op_before(op, statement)


def name_for(value: SSAValue) -> str | None:
    """A name for a local that holds `value`: `point_x` for `point.x`."""
    op = value.owner
    if type(op) is ops.UnaryOp:
        return f"{op.operand.name_hint or 'table'}_length"
    if type(op) is not ops.IndexOp:
        return value.name_hint
    key = op.key.owner
    return field_name(op.table, key.value.data if type(key) is ops.ConstOp else op.key.name_hint)


def field_name(table: SSAValue, key: object) -> str:
    text = key.decode("latin-1") if isinstance(key, bytes) else str(key)
    return f"{table.name_hint or 'table'}_{text}".replace("$", "")


def declare_ahead_of_loops(
    function: ops.Scope, build: LuaBuilder, invariants: Callable[[ops.Loop], Iterable[Sequence[Use]]]
) -> None:
    """Reads what is invariant in each loop into locals, outermost loop first.

    `invariants` gives groups of operands that have one value throughout the loop. The locals go in a
    `do` block with the loop, so that they end with it and no `goto` jumps into their scope.
    """
    headroom = Headroom(function)

    def visit(block: Block, added: int) -> None:
        for op in ops.statements(block):
            groups: list[Sequence[Use]] = []
            if isinstance(op, ops.Loop):
                groups = [
                    uses for uses in invariants(op) if any(may_repeat(use.operation, op) for use in uses)
                ]
                groups.sort(key=len, reverse=True)
            if groups and (groups := groups[: headroom.claim_around(op, len(groups), added)]):
                _declare_ahead(op, groups, build)
            if type(op) is not ops.LocalFunctionOp:
                for region in op.regions:
                    visit(region.block, added + len(groups))

    visit(function.block, 0)


def _declare_ahead(loop: ops.LuaOp, groups: Sequence[Sequence[Use]], build: LuaBuilder) -> None:
    build.move_before(loop)
    body = build.new_block()
    build.do(body)
    with build.inside(body):
        for first, *others in groups:
            name = name_for(operand_at(first))
            remarks.done(loop, f"read {name} once, ahead of the loop")
            variable = move_to_local(first, name, build)
            for use in others:
                replace_operand(use, variable)
    loop.detach()
    body.add_op(loop)
    for statement in (loop, *nested_statements(loop)):
        gather(statement)
