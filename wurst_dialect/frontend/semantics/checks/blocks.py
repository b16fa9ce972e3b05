"""Blocks, and the scope of local variables."""

from __future__ import annotations

import re
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager

from wurst_dialect.diagnostics import Pos, SourceFile
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.context import Alias, Context, Upcoming, checks
from wurst_dialect.frontend.semantics.messages import note
from wurst_dialect.frontend.semantics.scopes import BUILT_IN_TYPES, Scope
from wurst_dialect.frontend.semantics.symbols import Local
from wurst_dialect.frontend.semantics.types import (
    ERROR,
    INT,
    INT_LITERAL,
    NULL,
    VOID,
    ArrayType,
    HandleType,
    Type,
)
from wurst_dialect.frontend.syntax import ast


def check_name(scope: Scope, name: str, pos: Pos) -> None:
    """Refuses a declaration that would hide a type of the game."""
    if name in BUILT_IN_TYPES:
        if name != "bool" and scope.package.decl is not None:
            scope.error(pos, f"`{name}` is a built-in type, and cannot name anything else")
    elif name in scope.program.indexes.types.by_name:
        for entry in scope.namespace.nearest(scope.program.indexes.types, name):
            if isinstance(entry.item, HandleType) and entry.decl.pos != pos:
                scope.error(pos, f"`{name}` is a native type, and cannot name anything else")


@contextmanager
def shadowing(ctx: Context, names: Mapping[str, Local | Alias | Upcoming]) -> Generator[None]:
    outer = {name: ctx.locals.get(name) for name in names}
    ctx.locals.update(names)
    yield
    for name, hidden in outer.items():
        if hidden is None:
            del ctx.locals[name]
        else:
            ctx.locals[name] = hidden


def check_unique(ctx: Context, node: ast.LocalVar) -> None:
    other = ctx.locals.get(node.name)
    if isinstance(other, Upcoming):
        kind, pos = "local variable", other.node.pos
    elif isinstance(other, Local) and other.role != "closure parameter":
        kind, pos = "parameter" if other.role == "parameter" else "local variable", other.pos
    else:
        return
    ctx.error(node.pos, f"`{node.name}` hides a {kind} of the same name", note(pos, "declared here"))


def check_block(
    ctx: Context, nodes: Sequence[ast.Stmt], loop_variable: Local | None = None
) -> tuple[list[tree.Stmt], bool]:
    """The statements, and whether control can reach their end."""
    out: list[tree.Stmt] = []
    names = _declarations(ctx, nodes, out)
    if loop_variable:
        names.setdefault(loop_variable.name, loop_variable)
    if not names:
        return out, _statements(ctx, nodes, out)
    with shadowing(ctx, names):
        return out, _statements(ctx, nodes, out)


def _declarations(
    ctx: Context, nodes: Sequence[ast.Stmt], out: list[tree.Stmt]
) -> dict[str, Local | Upcoming]:
    names: dict[str, Local | Upcoming] = {}
    for node in nodes:
        if isinstance(node, ast.LocalVar):
            first = names.setdefault(node.name, Upcoming(node, out, len(ctx.body_states) - 1))
            if isinstance(first, Upcoming) and first.node is not node:
                ctx.error(node.pos, f"`{node.name}` is declared twice", note(first.node.pos, "first here"))
            check_unique(ctx, node)
    return names


def _statements(ctx: Context, nodes: Sequence[ast.Stmt], out: list[tree.Stmt]) -> bool:
    for index, node in enumerate(nodes):
        if not ctx.statement(node, out):
            if index + 1 < len(nodes):
                _report_unreachable(ctx, nodes[index + 1].pos)
            for unreachable in nodes[index + 1 :]:
                ctx.statement(unreachable, [])
            return False
    return True


def has_switch(source: SourceFile) -> bool:
    return re.search(r"(?m)^\s*switch\b", source.text) is not None


def _report_unreachable(ctx: Context, pos: Pos) -> None:
    # Wurst asks for a `return` after `while true`, and forgives dead code wherever a `switch` is near.
    if ctx.in_jass or has_switch(pos[0]):
        ctx.warning("unreachable-code", pos, "unreachable code")
    elif not ctx.has_endless_loop:
        ctx.error(pos, "unreachable code", "note: every path before it returns, breaks or continues")


@checks(ast.BlockExpr)
def _block_expr(ctx: Context, node: ast.BlockExpr, wanted: Type | None) -> tree.Expr:
    body_state, nodes = ctx.body_states[-1], node.body
    last = nodes[-1] if nodes and isinstance(nodes[-1], ast.Return) else None
    outer = body_state.loops, body_state.in_block_expr
    body_state.loops, body_state.in_block_expr = [], True
    body: list[tree.Stmt] = []
    with shadowing(ctx, _declarations(ctx, nodes, body)):
        _statements(ctx, nodes[:-1] if last else nodes, body)
        value = ctx.settle(ctx.expr(last.value, wanted)) if last and last.value else None
    body_state.loops, body_state.in_block_expr = outer
    if last and value is None:
        ctx.error(last.pos, "the `return` of a `begin ... end` block needs a value")
    return tree.Block(node.pos, value.type if value else VOID, body, value)


def initial_values(
    ctx: Context, node: ast.LocalVar | ast.VarDecl, declared: Type | None
) -> tuple[Type, list[tree.Expr]]:
    """The type of a variable, and its initial value or those of its elements."""
    name, written = node.name, node.value
    if written is None:
        if declared is None:
            ctx.error(
                node.pos, f"cannot infer the type of `{name}`", "help: give it a type or an initial value"
            )
        return declared or ERROR, []
    if isinstance(written, ast.ArrayLiteral):
        return _array_values(ctx, node, declared, written.items)
    if declared is not None:
        value = ctx.expr_or_enum_member(written, declared)
        if isinstance(declared, ArrayType):
            ctx.error(written.pos, f"array `{name}` takes its initial values as a list, as in `[a, b]`")
        return declared, [ctx.coerce(value, declared, f"as the value of `{name}`")]
    value = ctx.settle(ctx.expr(written))
    return _inferred(ctx, node, value), [value]


def _inferred(ctx: Context, node: ast.LocalVar | ast.VarDecl, value: tree.Expr) -> Type:
    if value.type is NULL:
        return ctx.error(
            node.pos, f"cannot infer the type of `{node.name}` from `null`", "help: write its type"
        ).type
    return INT if value.type is INT_LITERAL else value.type


def _array_values(
    ctx: Context, node: ast.LocalVar | ast.VarDecl, declared: Type | None, items: list[ast.Expr]
) -> tuple[Type, list[tree.Expr]]:
    place = f"as an element of `{node.name}`"
    values: list[tree.Expr] = []
    if declared is None:
        if not items:
            return ctx.error(node.pos, f"cannot infer the type of `{node.name}` from an empty list").type, []
        values.append(ctx.settle(ctx.expr(items[0])))
        declared = ArrayType(_inferred(ctx, node, values[0]), len(items))
    if not isinstance(declared, ArrayType):
        if declared is not ERROR:
            ctx.error(
                node.pos, f"`{node.name}` has the type `{declared}`, and only an array takes a list of values"
            )
        return declared, []
    if declared.size not in (None, len(items)):
        ctx.error(
            node.pos, f"array `{node.name}` has the size {declared.size}, but {len(items)} initial values"
        )
    values += [ctx.expect(item, declared.element, place) for item in items[len(values) :]]
    return ArrayType(declared.element, len(items)), values


@checks(ast.ArrayLiteral)
def _array_literal(ctx: Context, node: ast.ArrayLiteral, wanted: Type | None) -> tree.Expr:
    return ctx.error(node.pos, "a list of values can only initialise an array")


def declare(ctx: Context, node: ast.LocalVar, type_: Type) -> Local:
    check_name(ctx.scope, node.name, node.pos)
    local = ctx.new_local(node.name, node.pos, type_)
    local.role, local.is_constant = "variable", node.constant
    return local


def assign_elements(array: tree.LocalRef | tree.FieldRef, values: Sequence[tree.Expr]) -> list[tree.Stmt]:
    assert isinstance(array.type, ArrayType)
    element = array.type.element
    return [
        tree.Assign(
            value.pos, tree.Element(value.pos, element, array, tree.Constant(value.pos, INT, index)), value
        )
        for index, value in enumerate(values)
    ]


def declare_early(ctx: Context, upcoming: Upcoming, assigned: ast.Expr | None) -> Local:
    """For a local that is assigned above its declaration, or in Jass read there."""
    node = upcoming.node
    local = ctx.locals[node.name] = declare(
        ctx, node, ctx.scope.resolve_type(node.type) if node.type else ERROR
    )
    local.depth = upcoming.depth
    upcoming.block.append(tree.Declare(node.pos, local, None))
    errors, ctx.errors = ctx.errors, []
    for value in (node.value, assigned):
        if value and local.type is ERROR:
            local.type = _inferred(ctx, node, ctx.settle(ctx.expr(value)))
    ctx.errors, ctx.needs_flow_analysis = errors, True
    return local


@checks(ast.LocalVar)
def _local_var(ctx: Context, node: ast.LocalVar, out: list[tree.Stmt]) -> bool:
    local = ctx.locals.get(node.name)
    if isinstance(local, Local) and local.pos is node.pos:
        type_, values = initial_values(ctx, node, None if local.type is ERROR else local.type)
        local.is_reassigned = True
        if values and not isinstance(type_, ArrayType):
            out.append(tree.Assign(node.pos, tree.LocalRef(node.pos, type_, local), values[0]))
    else:
        type_, values = initial_values(ctx, node, ctx.scope.resolve_type(node.type) if node.type else None)
        local = ctx.locals[node.name] = declare(ctx, node, type_)
        ctx.variables.append(local)
        out.append(
            tree.Declare(node.pos, local, values[0] if values and not isinstance(type_, ArrayType) else None)
        )
    if isinstance(type_, ArrayType):
        out += assign_elements(tree.LocalRef(node.pos, type_, local), values)
    if node.value is None:
        ctx.needs_flow_analysis = True
        if node.constant and type_ is not ERROR:
            ctx.error(node.pos, f"constant `{node.name}` needs a value")
    return True
