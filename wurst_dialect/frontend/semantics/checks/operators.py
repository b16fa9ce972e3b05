"""Literals, operators and their overloads, conditionals, casts and `destroy`."""

from __future__ import annotations

from collections.abc import Sequence

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.calls import call_candidates, method_candidates
from wurst_dialect.frontend.semantics.checks.context import Context, checks, convert, invalid
from wurst_dialect.frontend.semantics.checks.names import Qualifier, element, is_incomplete, receiver
from wurst_dialect.frontend.semantics.checks.overloads import Argument, abandon, applicable
from wurst_dialect.frontend.semantics.relations import UnionType, fits, is_erased, is_int, is_number, join
from wurst_dialect.frontend.semantics.types import (
    BOOL,
    ERROR,
    INT,
    INT_LITERAL,
    NULL,
    REAL,
    STRING,
    VOID,
    ArrayType,
    ClassType,
    EnumType,
    HandleType,
    Type,
)
from wurst_dialect.frontend.syntax import ast

OVERLOAD_NAMES = {"+": "op_plus", "-": "op_minus", "*": "op_mult", "/": "op_divReal"}


@checks(ast.IntLiteral)
def _int(ctx: Context, node: ast.IntLiteral, wanted: Type | None) -> tree.Expr:
    return tree.Constant(node.pos, INT_LITERAL, node.value)


@checks(ast.RealLiteral)
def _real(ctx: Context, node: ast.RealLiteral, wanted: Type | None) -> tree.Expr:
    return tree.Constant(node.pos, REAL, node.value)


@checks(ast.StringLiteral)
def _string(ctx: Context, node: ast.StringLiteral, wanted: Type | None) -> tree.Expr:
    return tree.Constant(node.pos, STRING, node.value)


@checks(ast.BoolLiteral)
def _bool(ctx: Context, node: ast.BoolLiteral, wanted: Type | None) -> tree.Expr:
    return tree.Constant(node.pos, BOOL, node.value)


@checks(ast.NullLiteral)
def _null(ctx: Context, node: ast.NullLiteral, wanted: Type | None) -> tree.Expr:
    return tree.Constant(node.pos, NULL, None)


@checks(ast.Unary)
def _unary(ctx: Context, node: ast.Unary, wanted: Type | None) -> tree.Expr:
    if node.op == "not":
        return tree.Unary(node.pos, BOOL, "not", ctx.expect(node.operand, BOOL, "after `not`"))
    operand = ctx.expr(node.operand)
    if not is_number(operand.type):
        return operand if operand.type is ERROR else ctx.error(node.pos, f"cannot negate `{operand.type}`")
    return tree.Unary(node.pos, operand.type, "-", operand)


@checks(ast.Binary)
def _binary(ctx: Context, node: ast.Binary, wanted: Type | None) -> tree.Expr:
    chain = [node]
    while isinstance(chain[-1].left, ast.Binary):
        chain.append(chain[-1].left)
    left = ctx.expr(chain[-1].left)
    for link in reversed(chain):
        left = binary(ctx, link.pos, link.op, left, right_operand(ctx, link.right, left))
    return left


def right_operand(ctx: Context, node: ast.Expr, left: tree.Expr) -> tree.Expr:
    return ctx.expr_or_enum_member(node, left.type) if isinstance(left.type, EnumType) else ctx.expr(node)


def binary(ctx: Context, pos: Pos, op: str, left: tree.Expr, right: tree.Expr) -> tree.Expr:
    if op in ("and", "or"):
        place = f"on both sides of `{op}`"
        return tree.Binary(pos, BOOL, op, ctx.coerce(left, BOOL, place), ctx.coerce(right, BOOL, place))
    if op in ("==", "!="):
        return equality(ctx, pos, op, ctx.settle(left), ctx.settle(right))
    is_order = op in ("<", "<=", ">", ">=")
    if left.type is ERROR or right.type is ERROR:
        return tree.Constant(pos, BOOL if is_order else ERROR, None)
    if is_number(left.type) and is_number(right.type):
        return _arithmetic(ctx, pos, op, left, right, is_order)
    if op == "+" and left.type is STRING and right.type is STRING:
        return tree.Binary(pos, STRING, "concat", left, right)
    if op in OVERLOAD_NAMES:
        return _overloaded(ctx, pos, op, ctx.settle(left), ctx.settle(right))
    ctx.error(pos, f"`{op}` takes numbers, not `{left.type}` and `{right.type}`")
    return tree.Constant(pos, BOOL if is_order else ERROR, None)


def _arithmetic(
    ctx: Context, pos: Pos, op: str, left: tree.Expr, right: tree.Expr, is_order: bool
) -> tree.Expr:
    both_int = left.type is not REAL and right.type is not REAL
    if op in ("div", "mod", "jass%"):
        if not both_int:
            hints = [] if op == "jass%" else [f"help: for reals, use `{'/' if op == 'div' else '%'}`"]
            return ctx.error(
                pos, f"`{op.removeprefix('jass')}` takes ints, not `{left.type}` and `{right.type}`", *hints
            )
        return tree.Binary(pos, left.type, "rem" if op == "jass%" else op, left, right)
    if both_int and op == "/" and ctx.in_jass:
        return tree.Binary(pos, INT, "div", left, right)
    if both_int and op not in ("/", "%"):
        return tree.Binary(pos, BOOL if is_order else INT, op, left, right)
    return tree.Binary(pos, BOOL if is_order else REAL, op, convert(left, REAL), convert(right, REAL))


def equality(ctx: Context, pos: Pos, op: str, left: tree.Expr, right: tree.Expr) -> tree.Expr:
    if left.type is NULL and right.type is NULL:
        left, right = convert(left, INT), convert(right, INT)
    elif fits(left.type, right.type, ctx.in_jass) or (is_int(left.type) and is_int(right.type)):
        left = convert(left, right.type)
    elif fits(right.type, left.type, ctx.in_jass):
        right = convert(right, left.type)
    elif not (ctx.in_jass and isinstance(left.type, HandleType) and isinstance(right.type, HandleType)):
        hints = (
            ["help: convert the int with `.toReal()`"]
            if is_number(left.type) and is_number(right.type)
            else []
        )
        ctx.error(pos, f"cannot compare `{left.type}` with `{right.type}`", *hints)
    return tree.Binary(pos, BOOL, op, left, right)


def _overloaded(ctx: Context, pos: Pos, op: str, left: tree.Expr, right: tree.Expr) -> tree.Expr:
    if left.type is ERROR or right.type is ERROR:
        return invalid(pos)
    name = OVERLOAD_NAMES[op]
    candidates = method_candidates(ctx, left, name, implied=True)
    if op == "+" and STRING in (left.type, right.type) and not applicable(ctx, candidates, (), [right]):
        first, second = _as_string(ctx, left), _as_string(ctx, right)
        if first and second:
            return tree.Binary(pos, STRING, "concat", first, second)
    elif candidates:
        return call_candidates(ctx, pos, candidates, left, [right])
    if is_incomplete(left.type) or ctx.program.has_missing_import(ctx.scope.namespace):
        return invalid(pos)
    hint = f"help: define `function {left.type}.{name}({right.type} other)`"
    if op == "+" and STRING in (left.type, right.type):
        other = right.type if left.type is STRING else left.type
        hint = f"help: give `{other}` a `toString()` that returns a string"
    return ctx.error(pos, f"`{op}` is not defined for `{left.type}` and `{right.type}`", hint)


def _as_string(ctx: Context, value: tree.Expr) -> tree.Expr | None:
    """An operand beside a string, through its `toString()`. A method comes before an extension function."""
    if value.type is STRING:
        return value
    found = [c for c in applicable(ctx, method_candidates(ctx, value, "toString"), (), ()) if c.function.this]
    found = [candidate for candidate in found if candidate.function.is_method] or found
    if not found or value.type is NULL:
        return None
    call = call_candidates(ctx, value.pos, found, value, ())
    return call if call.type in (STRING, ERROR) else None


@checks(ast.Index)
def _index(ctx: Context, node: ast.Index, wanted: Type | None) -> tree.Expr:
    target = indexed(ctx, node)
    if isinstance(target.type, ArrayType):
        return element(ctx, target, node.index, node.pos)
    return index_operator(ctx, node.pos, "op_index", target, [ctx.expr(node.index)])


def indexed(ctx: Context, node: ast.Index) -> tree.Expr:
    ctx.indexed = node.target
    return ctx.expr(node.target)


def index_operator(
    ctx: Context, pos: Pos, name: str, target: tree.Expr, args: Sequence[Argument]
) -> tree.Expr:
    if not is_incomplete(target.type):
        if candidates := method_candidates(ctx, target, name, implied=True):
            return call_candidates(ctx, pos, candidates, target, args)
        ctx.error(pos, f"`{target.type}` is not an array, and has no function `{name}`")
    return abandon(ctx, args, pos)


@checks(ast.Conditional)
def _conditional(ctx: Context, node: ast.Conditional, wanted: Type | None) -> tree.Expr:
    condition = ctx.expect(node.condition, BOOL, "as the condition")
    branches = [ctx.expr(node.if_true, wanted), ctx.expr(node.if_false, wanted)]
    if_true, if_false = (
        value if isinstance(value.type, UnionType) else ctx.settle(value) for value in branches
    )
    type_ = ERROR if ERROR in (if_true.type, if_false.type) else join(if_true.type, if_false.type)
    if type_ is NULL:
        return ctx.error(node.pos, "both branches are `null`, so the result has no type")
    if not isinstance(type_, UnionType):
        if_true, if_false = convert(if_true, type_), convert(if_false, type_)
    return tree.Conditional(node.pos, type_, condition, if_true, if_false)


def _is_id(type_: Type) -> bool:
    return isinstance(type_, ClassType | EnumType) or is_erased(type_)


@checks(ast.Cast)
def _cast(ctx: Context, node: ast.Cast, wanted: Type | None) -> tree.Expr:
    operand, target = ctx.settle(ctx.expr(node.operand)), ctx.scope.resolve_type(node.type)
    if isinstance(target, ArrayType):
        return ctx.error(node.pos, "cannot cast to an array")
    if not ((target is INT and _is_id(operand.type)) or (is_int(operand.type) and _is_id(target))):
        _check_downcast(ctx, node.pos, "castTo", operand.type, target)
    return tree.Cast(node.pos, target, operand, is_written=True)


@checks(ast.InstanceOf)
def _instance_of(ctx: Context, node: ast.InstanceOf, wanted: Type | None) -> tree.Expr:
    operand, target = ctx.settle(ctx.expr(node.operand)), ctx.scope.resolve_type(node.type)
    _check_downcast(ctx, node.pos, "instanceof", operand.type, target)
    if not isinstance(target, ClassType):
        return tree.Constant(node.pos, BOOL, None)
    return tree.InstanceOf(node.pos, BOOL, operand, target)


def _check_downcast(ctx: Context, pos: Pos, op: str, source: Type, target: Type) -> None:
    if is_incomplete(source) or is_incomplete(target):
        return
    if not (isinstance(source, ClassType) and isinstance(target, ClassType)):
        rule = "tests objects for a subclass"
        if op == "castTo":
            rule = (
                "turns an object into a subclass, and objects, enums and old `<T>` values to and from `int`"
            )
        ctx.error(pos, f"`{op}` is not defined from `{source}` to `{target}`", f"note: it {rule}")
    elif fits(source, target):
        ctx.error(pos, f"this `{op}` is useless: `{source}` is always `{target}`")
    elif not fits(target, source):
        ctx.error(pos, f"`{source}` and `{target}` are not related", "help: go through a common supertype")


@checks(ast.Destroy)
def _destroy(ctx: Context, node: ast.Destroy, wanted: Type | None) -> tree.Expr:
    operand = receiver(ctx, node.operand)
    if isinstance(operand, Qualifier):
        return ctx.error(node.pos, f"cannot destroy `{operand.name}` itself, only an object")
    if not isinstance(operand.type, ClassType) and operand.type is not ERROR:
        return ctx.error(node.pos, f"cannot destroy `{operand.type}`, only an object of a class")
    if (
        isinstance(node.operand, ast.This)
        and isinstance(ctx.symbol.decl, ast.ConstructorDecl)
        and len(ctx.body_states) == 1
    ):
        message = "after `destroy this` in a constructor, `new` gives a destroyed object"
        ctx.warning("destroy-in-constructor", node.pos, message, "help: decide before the `new`")
    ctx.needs_flow_analysis = ctx.needs_flow_analysis or isinstance(operand, tree.LocalRef)
    return tree.Destroy(node.pos, VOID, operand)
