"""How far a function is from the limits of Lua's compiler on locals, registers and nesting."""

from functools import cached_property

from xdsl.ir import Block, Operation

from lua_dialect import ops
from lua_dialect.lexicon import FOR_STATE_LOCALS, MAX_DECLARATIONS, MAX_LOCALS, MAX_NESTING, MAX_REGISTERS
from transforms.lua.analysis.trees import nested_statements, subexpression

# A constructor holds this many list items in registers before it stores them (LFIELDS_PER_FLUSH).
_ITEMS_PER_FLUSH = 50
# For what the estimate leaves out: the call of a generic `for`, and operands that a rewrite moves.
_RESERVED_REGISTERS = 8
# An op can cost two of Lua's levels, one for itself and one for parentheses; the loader uses a few too.
_MAX_OP_DEPTH = MAX_NESTING // 2 - 10


class Headroom:
    """Hands out the locals that a function can still take."""

    def __init__(self, function: ops.Scope) -> None:
        self.function = function

    @cached_property
    def in_scope(self) -> int:
        """How many more locals can be in scope at every point."""
        return _spare(self.function.block, 0)

    @cached_property
    def declarations(self) -> int:
        declared = len(self.function.block.args)
        for op in nested_statements(self.function):
            declared += (
                len(op.block.args) + FOR_STATE_LOCALS if isinstance(op, ops.ForLoop) else len(op.results)
            )
        return MAX_DECLARATIONS - declared

    def claim(self, count: int) -> bool:
        """Takes `count` locals that may stay in scope anywhere in the function, or none."""
        if count > min(self.in_scope, self.declarations):
            return False
        self.in_scope -= count
        self.declarations -= count
        return True

    def claim_around(self, statement: ops.LuaOp, count: int, enclosing: int = 0) -> int:
        """Takes up to `count` locals for a new block around `statement`, inside `enclosing` such locals."""
        granted = min(count, self.in_scope - enclosing, self.declarations)
        if granted <= 0 or not _can_nest_deeper(statement):
            return 0
        self.declarations -= granted
        return granted


def _spare(block: Block, active: int) -> int:
    active += len(block.args)
    spare = MAX_REGISTERS
    for op in ops.statements(block):
        spare = min(spare, MAX_REGISTERS - _RESERVED_REGISTERS - active - _registers(op))
        if type(op) is ops.LocalOp or type(op) is ops.LocalFunctionOp:
            active += len(op.results)
        else:
            inside = active + FOR_STATE_LOCALS * isinstance(op, ops.ForLoop)
            spare = min([spare, *[_spare(region.block, inside) for region in op.regions]])
    return min(spare, MAX_LOCALS - active)


def _registers(op: ops.LuaOp) -> int:
    """An upper bound on the temporaries that evaluating the operands of `op` takes."""
    kind, most = type(op), 1
    for position, value in enumerate(op.inputs):
        if kind is ops.TableOp:
            held = 2 + min(position, _ITEMS_PER_FLUSH)
        elif kind is ops.AssignOp or kind is ops.CallOp:
            held = 2 * position  # A target holds a table and a key; a method call, its receiver twice.
        else:
            held = 0 if kind is ops.IfOp else position
        inner = subexpression(value)
        most = max(most, held + (1 if inner is None else _registers(inner)))
    return most


def _can_nest_deeper(statement: ops.LuaOp) -> bool:
    """Whether the statement can go inside one more block."""
    depth = 0
    outer: Operation | None = statement
    while outer is not None:
        depth += 1
        use = outer.result.first_use if isinstance(outer, ops.Expression) else None
        outer = outer.parent_op() if use is None else use.operation
    level = [statement]
    while level and depth < _MAX_OP_DEPTH:
        depth += 1
        operands = [inner for op in level for value in op.inputs if (inner := subexpression(value))]
        bodies = [inner for op in level for region in op.regions for inner in ops.statements(region.block)]
        level = [*operands, *bodies]
    return not level
