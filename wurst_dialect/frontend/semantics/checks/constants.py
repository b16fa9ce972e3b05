"""The constant expressions that give arrays their size."""

from __future__ import annotations

from wurst_dialect import ops
from wurst_dialect.evaluation import evaluate
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.bodies import check_variable, values_of
from wurst_dialect.frontend.semantics.checks.state import Checking
from wurst_dialect.frontend.semantics.scopes import Scope
from wurst_dialect.frontend.semantics.symbols import Variable
from wurst_dialect.frontend.semantics.types import ERROR, INT
from wurst_dialect.frontend.syntax import ast

_OPERATORS = {"+": ops.AddOp, "-": ops.SubOp, "*": ops.MulOp, "div": ops.DivOp, "mod": ops.ModOp}


def array_size(program: Checking, node: ast.Expr, scope: Scope) -> int | None:
    """None after an error."""
    holder = Variable(ast.VarDecl(node.pos, ast.NO_MODIFIERS, "the array's size", None, node, True), scope)
    values = check_variable(program, holder, INT)[1]
    if not values or values[0].type is ERROR:
        return None
    size = _evaluate(program, values[0], {})
    if size is None:
        scope.error(node.pos, "the size of an array must be a constant expression")
    elif size < 0:
        scope.error(node.pos, f"the size of an array cannot be negative, and this is {size}")
    else:
        return size
    return None


def _evaluate(program: Checking, node: tree.Expr, known: dict[Variable, int | None]) -> int | None:
    if isinstance(node, tree.Constant):
        return node.value if isinstance(node.value, int) else None
    if isinstance(node, tree.GlobalRef | tree.FieldRef):
        variable = node.variable if isinstance(node, tree.GlobalRef) else node.field
        if variable.is_constant and variable not in known:
            known[variable] = None  # what a cycle sees
            values = values_of(program, variable)
            known[variable] = _evaluate(program, values[0], known) if values else None
        return known.get(variable)
    if isinstance(node, tree.Unary):
        return _computed(ops.NegOp, _evaluate(program, node.operand, known))
    if isinstance(node, tree.Binary) and node.op in _OPERATORS:
        return _computed(
            _OPERATORS[node.op], _evaluate(program, node.left, known), _evaluate(program, node.right, known)
        )
    return None


def _computed(kind: type[ops.WurstOp], *operands: int | None) -> int | None:
    result = None if None in operands else evaluate(kind, operands)
    return result if type(result) is int else None
