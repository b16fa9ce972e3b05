"""`wurstForFields` and `wurstMapFields`: the callback's body, checked once for each field of an object."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from copy import copy
from functools import partial

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.blocks import shadowing
from wurst_dialect.frontend.semantics.checks.context import Alias, Context, invalid
from wurst_dialect.frontend.semantics.checks.names import field
from wurst_dialect.frontend.semantics.checks.places import check_writable, store
from wurst_dialect.frontend.semantics.members import is_visible
from wurst_dialect.frontend.semantics.symbols import Local, Variable
from wurst_dialect.frontend.semantics.types import ERROR, STRING, VOID, ClassType, TupleType, Type, TypeParam
from wurst_dialect.frontend.syntax import ast

FIELD_ITERATIONS = {"wurstForFields": False, "forFields": False, "wurstMapFields": True, "mapFields": True}
"""Each name, and whether it assigns the callback's result to the field."""


def expand_field_iteration(ctx: Context, node: ast.Call) -> tree.Expr:
    callback = node.args[-1]
    if len(node.args) > 2 or not isinstance(callback, ast.Closure) or len(callback.params) != 2:
        return ctx.error(
            node.pos, f"`{node.name}` takes an optional object and a closure `(name, value) -> ...`"
        )
    if problem := _misuse(ctx, node, callback):
        return ctx.error(node.pos, problem)
    out: list[tree.Stmt] = []
    if len(node.args) == 2:
        written = ctx.settle(ctx.expr(node.args[0]))
        target = ctx.new_local("target", node.pos, written.type)
        out.append(tree.Declare(node.pos, target, written))
    elif ctx.this is None or ctx.scope.members is None:
        return ctx.error(node.pos, f"without an object, `{node.name}` belongs in a method or constructor")
    else:
        written, target = None, ctx.this
    if isinstance(target.type, TypeParam) and not target.type.is_erased:
        out.append(tree.Evaluate(node.pos, _defer(ctx, node, callback, target, written)))
    else:
        out.append(tree.Evaluate(node.pos, _expand(ctx, node, callback, target, written, target.type)))
    return tree.Block(node.pos, VOID, out, None)


def _check_without_fields(ctx: Context, callback: ast.Closure) -> None:
    """One round with an unknown field finds what the body reads and assigns, which all copies share."""
    ctx.has_deferred_code = True
    with _parameters(ctx, callback, "", invalid):
        errors, ctx.errors = ctx.errors, []
        ctx.expr(callback.body)
        ctx.errors = errors


def _defer(
    ctx: Context, node: ast.Call, callback: ast.Closure, target: Local, written: tree.Expr | None
) -> tree.Expr:
    """The fields of a `<T:>` are known only in each copy of the function."""
    _check_without_fields(ctx, callback)
    target.is_reassigned = True
    if isinstance(written, tree.LocalRef):
        written.local.is_reassigned = True
    here = copy(ctx)
    here.locals, here.body_states = dict(ctx.locals), list(ctx.body_states)

    def check(type_: Type) -> tree.Expr:
        here.errors = []
        result = _expand(here, node, callback, target, written, type_)
        ctx.program.messages.add_body_errors(here.errors)
        ctx.program.raise_errors()
        return result

    return tree.Deferred(node.pos, VOID, target.type, check)


def _expand(
    ctx: Context, node: ast.Call, callback: ast.Closure, target: Local, written: tree.Expr | None, type_: Type
) -> tree.Expr:
    assigns, out = FIELD_ITERATIONS[node.name], list[tree.Stmt]()

    def subject(pos: Pos) -> tree.Expr:
        return tree.LocalRef(pos, type_, ctx.use(target, pos).local)

    if type_ is ERROR or (isinstance(type_, ClassType) and type_.cls.decl.kind == "module"):
        _check_without_fields(ctx, callback)
        return invalid(node.pos)  # a module's fields are known in each class that uses it
    fields: list[tuple[str, Callable[[Pos], tree.Expr]]]
    if isinstance(type_, TupleType):
        if assigns and not isinstance(node.args[0], ast.Name):
            return ctx.error(node.pos, f"`{node.name}` writes a tuple back, so it must be given a variable")

        def item(index: int, pos: Pos) -> tree.Expr:
            return tree.TupleField(pos, type_.field_types[index], subject(pos), index)

        fields = [(name, partial(item, index)) for name, index in type_.field_index.items()]
    elif isinstance(type_, ClassType) and not type_.cls.is_interface:

        def member(variable: Variable, pos: Pos) -> tree.Expr:
            return field(ctx, subject(pos), variable, pos)

        fields = [(_key(variable), partial(member, variable)) for variable in _fields(ctx, type_, assigns)]
    else:
        hints = [f"help: declare it as `<{type_}:>`"] if isinstance(type_, TypeParam) else []
        return ctx.error(node.pos, f"`{node.name}` needs a concrete class or tuple, not `{type_}`", *hints)
    if not fields:
        return ctx.error(
            node.pos, f"`{type_}` has no field that `{node.name}` may {'write' if assigns else 'read'}"
        )
    for key, access in fields:
        with _parameters(ctx, callback, key, access):
            if assigns:
                place = access(node.pos)
                out.append(store(ctx, place, ctx.expect(callback.body, place.type, f"for field `{key}`")))
            else:
                out.append(ctx.discard(callback.body))
    if written and assigns and isinstance(type_, TupleType):
        target.is_reassigned = True
        check_writable(ctx, written)
        out.append(store(ctx, written, ctx.use(target, node.pos)))
    return tree.Block(node.pos, VOID, out, None)


def _parameters(
    ctx: Context, callback: ast.Closure, key: str, access: Callable[[Pos], tree.Expr]
) -> AbstractContextManager[None]:
    name, value = (param.name for param in callback.params)

    def key_at(pos: Pos) -> tree.Expr:
        return tree.Constant(pos, STRING, key)

    return shadowing(ctx, {name: Alias(key_at), value: Alias(access)})


def _misuse(ctx: Context, node: ast.Call, callback: ast.Closure) -> str | None:
    names = [param.name for param in callback.params]
    if ctx.discarded is not node:
        return f"`{node.name}` is a statement, and has no value"
    if any(param.type for param in callback.params):
        return f"the closure of `{node.name}` takes no parameter types, since they differ from field to field"
    if names[0] == names[1]:
        return f"the closure of `{node.name}` has two parameters named `{names[0]}`"
    body = callback.body.body if isinstance(callback.body, ast.BlockExpr) else []
    for name in _declared_names(body):
        if name in names:
            return f"the closure of `{node.name}` declares a local that hides its parameter `{name}`"
    return None


def _declared_names(body: list[ast.Stmt]) -> Iterator[str]:
    for node in body:
        nested: list[list[ast.Stmt]] = []
        if isinstance(node, ast.LocalVar):
            yield node.name
        elif isinstance(node, ast.ForRange | ast.ForEach):
            nested = [[node.variable], node.body]
        elif isinstance(node, ast.While):
            nested = [node.body]
        elif isinstance(node, ast.If):
            nested = [*(arm for _, arm in node.arms), node.otherwise or []]
        elif isinstance(node, ast.Switch):
            nested = [*(case.body for case in node.cases), node.default or []]
        for statements in nested:
            yield from _declared_names(statements)


def _fields(ctx: Context, type_: ClassType, assigns: bool) -> Iterator[Variable]:
    """The inherited ones first."""
    for cls in reversed(type_.ancestors):
        for variable in cls.fields:
            if variable.is_private and variable.home is not cls.members:
                continue
            if assigns and (variable.is_constant or "readonly" in variable.modifiers.words):
                continue
            in_class = any(body.cls is cls for body in ctx.scope.enclosing)
            if in_class or is_visible(variable, ctx.scope):
                yield variable


def _key(variable: Variable) -> str:
    """A module's field is named after the module that the class itself uses."""
    body = variable.home
    while body and body.user and body.user.user:
        body = body.user
    return f"{body.decl.name}.{variable.name}" if body and body.user else variable.name
