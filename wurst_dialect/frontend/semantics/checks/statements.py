"""Assignments, branches, loops and jumps."""

from __future__ import annotations

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.blocks import check_block, check_unique, declare, declare_early
from wurst_dialect.frontend.semantics.checks.calls import (
    call_candidates,
    method_candidates,
    qualified_candidates,
)
from wurst_dialect.frontend.semantics.checks.context import Context, Loop, Upcoming, checks, invalid
from wurst_dialect.frontend.semantics.checks.names import Qualifier, element, is_incomplete, receiver
from wurst_dialect.frontend.semantics.checks.operators import binary, index_operator, indexed, right_operand
from wurst_dialect.frontend.semantics.checks.overloads import Candidate, arguments
from wurst_dialect.frontend.semantics.checks.places import (
    check_readonly,
    check_writable,
    is_same_place,
    pin,
    store,
)
from wurst_dialect.frontend.semantics.messages import note
from wurst_dialect.frontend.semantics.relations import is_int
from wurst_dialect.frontend.semantics.symbols import Local
from wurst_dialect.frontend.semantics.types import (
    BOOL,
    ERROR,
    INT,
    STRING,
    VOID,
    ArrayType,
    EnumType,
    Type,
    VarargType,
)
from wurst_dialect.frontend.syntax import ast


@checks(ast.Skip)
def _skip(ctx: Context, node: ast.Skip, out: list[tree.Stmt]) -> bool:
    return True


@checks(ast.ExprStmt)
def _expression(ctx: Context, node: ast.ExprStmt, out: list[tree.Stmt]) -> bool:
    errors = len(ctx.errors)
    out.append(ctx.discard(node.expr))
    if len(ctx.errors) == errors and not isinstance(
        node.expr, ast.Call | ast.MethodCall | ast.New | ast.Destroy | ast.BlockExpr
    ):
        ctx.error(node.expr.pos, "this is an incomplete statement: its value is not used")
    return True


@checks(ast.Assign)
def _assign(ctx: Context, node: ast.Assign, out: list[tree.Stmt]) -> bool:
    written = node.target
    if isinstance(written, ast.Index):
        target = indexed(ctx, written)
        if not isinstance(target.type, ArrayType):
            _assign_through_operator(ctx, node, target, written, out)
            return True
        target = element(ctx, target, written.index, written.pos)
    elif isinstance(written, ast.Member) and written.name == "typeId":
        target = ctx.error(written.pos, "cannot assign to `typeId`")
    else:
        upcoming = ctx.locals.get(written.name) if isinstance(written, ast.Name) else None
        if isinstance(upcoming, Upcoming):
            declare_early(ctx, upcoming, node.value)
        is_repeated = isinstance(node.value, ast.Name) and node.value.name == written.name
        ctx.only_written = (
            (written.pos, node.value.pos) if is_repeated and isinstance(written, ast.Name) else (written.pos,)
        )
        target = ctx.expr(written)
    check_writable(ctx, target)
    if node.op is None:
        value = ctx.expr_or_enum_member(node.value, target.type)
        if not ctx.in_jass and is_same_place(target, value):
            ctx.warning("self-assignment", node.pos, "this assigns a variable to itself")
    else:
        value = binary(ctx, node.pos, node.op, pin(ctx, target, out), right_operand(ctx, node.value, target))
    if value.type is not target.type and not isinstance(target.type, ArrayType):
        name = written.target.name if isinstance(written, ast.Index) else written.name
        value = ctx.coerce(value, target.type, f"to assign to `{name}`")
    out.append(store(ctx, target, value))
    return True


def _assign_through_operator(
    ctx: Context, node: ast.Assign, target: tree.Expr, written: ast.Index, out: list[tree.Stmt]
) -> None:
    check_readonly(ctx, target)
    index = ctx.expr(written.index)
    if node.op is None:
        args = [index, *arguments(ctx, [node.value])]
    else:
        target, index = ctx.evaluate_once(target, "object", out), ctx.evaluate_once(index, "index", out)
        old = index_operator(ctx, written.pos, "op_index", target, [index])
        args = [index, binary(ctx, node.pos, node.op, old, ctx.expr(node.value))]
    out.append(tree.Evaluate(node.pos, index_operator(ctx, written.pos, "op_indexAssign", target, args)))


def _warn_if_empty(ctx: Context, block: list[ast.Stmt], pos: Pos) -> None:
    if not block and not ctx.in_jass:
        hint = "help: indent the block, or write `skip` in it"
        ctx.warning("empty-block", pos, "no block follows this line", hint)


@checks(ast.If)
def _if(ctx: Context, node: ast.If, out: list[tree.Stmt]) -> bool:
    arms: list[tuple[tree.Expr, list[tree.Stmt]]] = []
    completes = False
    for written, statements in node.arms:
        condition = ctx.expect(written, BOOL, "as the condition")
        _warn_if_empty(ctx, statements, written.pos)
        body, reaches_end = check_block(ctx, statements)
        arms.append((condition, body))
        completes |= reaches_end
    otherwise, reaches_end = check_block(ctx, node.otherwise) if node.otherwise else ([], True)
    out.append(tree.If(node.pos, arms, otherwise))
    return completes or reaches_end


@checks(ast.Switch)
def _switch(ctx: Context, node: ast.Switch, out: list[tree.Stmt]) -> bool:
    subject = ctx.evaluate_once(ctx.expr(node.subject), "subject", out)
    type_ = INT if is_int(subject.type) else subject.type
    if type_ not in (INT, STRING, ERROR) and not isinstance(type_, EnumType):
        type_ = ctx.error(node.subject.pos, f"`switch` takes an int, a string or an enum, not `{type_}`").type
    if not node.cases:
        ctx.error(node.pos, "a `switch` needs at least one `case`")
    arms: list[tuple[tree.Expr, list[tree.Stmt]]] = []
    seen: dict[object, Pos] = {}
    completes = False
    for case in node.cases:
        test: tree.Expr | None = None
        for written in case.values:
            value = ctx.coerce(ctx.expr_or_enum_member(written, type_), type_, "as the switch has")
            _check_new_case(ctx, value, seen)
            equal = tree.Binary(value.pos, BOOL, "==", subject, value)
            test = tree.Binary(value.pos, BOOL, "or", test, equal) if test else equal
        body, reaches_end = check_block(ctx, case.body)
        arms.append((test or invalid(case.pos), body))
        completes |= reaches_end
    otherwise, reaches_end = check_block(ctx, node.default or ())
    if node.default is None and isinstance(type_, EnumType) and arms:
        missing = [f"`{name}`" for name, value in type_.members.items() if value not in seen]
        if missing and ERROR not in seen:
            ctx.error(
                node.pos,
                f"the switch does not handle {', '.join(missing)}",
                "help: add a `case` or a `default`",
            )
        otherwise, reaches_end = arms.pop()[1], False
    out += [tree.If(node.pos, arms, otherwise)] if arms else otherwise
    return completes or (reaches_end and (node.default is not None or type_ is not ERROR))


def _check_new_case(ctx: Context, value: tree.Expr, seen: dict[object, Pos]) -> None:
    match value:
        case _ if value.type is ERROR:
            seen[ERROR] = value.pos
        case tree.Constant(value=key) | tree.LocalRef(local=key) | tree.GlobalRef(variable=key):
            first = seen.setdefault(key, value.pos)
            if first is not value.pos:
                ctx.error(value.pos, "this case is already handled", note(first, "first here"))
        case _:
            pass


def _loop_body(
    ctx: Context,
    node: ast.While | ast.Loop | ast.ForRange | ast.ForEach,
    loop: Loop,
    variable: Local | None = None,
) -> list[tree.Stmt]:
    _warn_if_empty(ctx, node.body, node.pos)
    loops = ctx.body_states[-1].loops
    loops.append(loop)
    body, _ = check_block(ctx, node.body, variable)
    loops.pop()
    return body


@checks(ast.While)
@checks(ast.Loop)
def _while(ctx: Context, node: ast.While | ast.Loop, out: list[tree.Stmt]) -> bool:
    condition = ctx.expect(node.condition, BOOL, "as the condition") if isinstance(node, ast.While) else None
    if isinstance(condition, tree.Constant) and condition.value is True:
        condition = None
    loop = Loop()
    out.append(tree.While(node.pos, condition, _loop_body(ctx, node, loop)))
    if condition or loop.has_break:
        return True
    ctx.has_endless_loop = True
    return False


@checks(ast.ForRange)
def _for_range(ctx: Context, node: ast.ForRange, out: list[tree.Stmt]) -> bool:
    written = node.variable
    if written.type and ctx.scope.resolve_type(written.type) not in (INT, ERROR):
        ctx.error(written.pos, "the variable of a counting `for` must be an int")
    start = ctx.expect(node.start, INT, "as the start of the loop")
    stop = ctx.expect(node.stop, INT, "as the end of the loop")
    step = (
        ctx.expect(node.step, INT, "as the step of the loop")
        if node.step
        else tree.Constant(node.pos, INT, 1)
    )
    check_unique(ctx, written)
    variable = declare(ctx, written, INT)
    variable.is_constant = False
    ctx.counters.add(variable)
    body = _loop_body(ctx, node, Loop(), variable)
    out.append(tree.ForRange(node.pos, variable, start, stop, step, node.downward, body))
    return True


@checks(ast.ForEach)
def _for_each(ctx: Context, node: ast.ForEach, out: list[tree.Stmt]) -> bool:
    pos = node.source.pos
    source = receiver(ctx, node.source)
    if isinstance(source, tree.LocalRef) and isinstance(source.type, VarargType) and node.style == "in":
        item = ctx.new_local(node.variable.name, pos, source.type.element)
        variable, first = _loop_variable(ctx, node.variable, ctx.use(item, pos))
        body = _loop_body(ctx, node, Loop(is_vararg=True), variable)
        if variable.type is item.type:
            out.append(tree.ForVararg(node.pos, variable, source.local, body))
        else:
            out.append(tree.ForVararg(node.pos, item, source.local, [first, *body]))
        return True
    iterator = _protocol_call(ctx, source, "iterator", pos) if node.style == "in" else source
    if isinstance(iterator, Qualifier):
        iterator = ctx.error(pos, f"`for ... from` needs an iterator, and `{iterator.name}` is not a value")
    iterator = ctx.evaluate_once(iterator, "iterator", out)
    missing = [f"`{name}()`" for name in ("hasNext", "next") if not _protocol(ctx, iterator, name)]
    if missing and not is_incomplete(iterator.type):
        iterator = ctx.error(
            pos, f"`{iterator.type}` is not an iterator: it has no {' and no '.join(missing)}"
        )
    has_next = ctx.coerce(_protocol_call(ctx, iterator, "hasNext", pos), BOOL, "from `hasNext()`")
    variable, first = _loop_variable(
        ctx, node.variable, ctx.settle(_protocol_call(ctx, iterator, "next", pos))
    )
    close = tree.Evaluate(pos, _protocol_call(ctx, iterator, "close", pos)) if node.style == "in" else None
    out.append(tree.While(node.pos, has_next, [first, *_loop_body(ctx, node, Loop(close), variable)]))
    if close:
        out.append(close)
    return True


def _loop_variable(ctx: Context, node: ast.LocalVar, value: tree.Expr) -> tuple[Local, tree.Stmt]:
    type_ = ctx.scope.resolve_type(node.type) if node.type else value.type
    check_unique(ctx, node)
    variable = declare(ctx, node, type_)
    return variable, tree.Declare(node.pos, variable, ctx.coerce(value, type_, f"for `{node.name}`"))


def _protocol(ctx: Context, subject: tree.Expr | Qualifier, name: str) -> list[Candidate]:
    if isinstance(subject, Qualifier):
        named = qualified_candidates(ctx, subject, name)
    else:
        named = method_candidates(ctx, subject, name, implied=True)
    return [candidate for candidate in named if not candidate.function.params]


def _protocol_call(ctx: Context, subject: tree.Expr | Qualifier, name: str, pos: Pos) -> tree.Expr:
    if is_incomplete(subject.type):
        return invalid(pos)
    is_static, found = isinstance(subject, Qualifier), _protocol(ctx, subject, name)
    usable = [candidate for candidate in found if candidate.function.is_static == is_static]
    if usable and not isinstance(subject, Qualifier):
        return call_candidates(ctx, pos, usable, subject, ())
    if usable:
        return call_candidates(ctx, pos, usable, None, ())
    if found:
        reason = "needs an object" if is_static else "is static, and cannot be called on an object"
        return ctx.error(pos, f"cannot loop over this `{subject.type}`: its `{name}()` {reason}")
    hints = ["help: count with `for i = 0 to ...`"] if isinstance(subject.type, ArrayType) else []
    return ctx.error(pos, f"cannot loop over `{subject.type}`: it has no function `{name}()`", *hints)


@checks(ast.Break)
@checks(ast.Continue)
def _jump(ctx: Context, node: ast.Break | ast.Continue, out: list[tree.Stmt]) -> bool:
    loops, is_break = ctx.body_states[-1].loops, isinstance(node, ast.Break)
    word = "break" if is_break else "continue"
    if not loops:
        ctx.error(node.pos, f"`{word}` is not inside a loop")
        return True
    if loops[-1].is_vararg:
        ctx.error(node.pos, f"a loop over a vararg parameter cannot use `{word}`")
    loops[-1].has_break |= is_break
    out.append(tree.Break(node.pos) if is_break else tree.Continue(node.pos))
    return False


@checks(ast.Return)
def _return(ctx: Context, node: ast.Return, out: list[tree.Stmt]) -> bool:
    body_state = ctx.body_states[-1]
    value = (
        ctx.expr(node.value, None if body_state.returns is VOID else body_state.returns)
        if node.value
        else None
    )
    exit = tree.Return(node.pos, value)
    if body_state.in_block_expr:
        ctx.error(node.pos, "in a `begin ... end` block, `return` can only be the last statement")
        return True
    if len(ctx.body_states) > 1:
        body_state.closure_returns.append(exit)
    elif not body_state.may_return:
        ctx.error(node.pos, f"`return` is only for functions, and this is in `{ctx.symbol.name}`")
    else:
        exit.value = _result(ctx, node.pos, value, body_state.returns or VOID)
    out += [loop.on_return for loop in reversed(body_state.loops) if loop.on_return]
    out.append(exit)
    return False


def _result(ctx: Context, pos: Pos, value: tree.Expr | None, returns: Type) -> tree.Expr | None:
    name = ctx.symbol.name
    if value is None:
        if returns not in (VOID, ERROR):
            ctx.error(pos, f"`{name}` must return `{returns}`")
        return None
    if returns is VOID:
        hints = [] if value.type in (VOID, ERROR) else [f"help: declare it with `returns {value.type}`"]
        return ctx.error(pos, f"`{name}` returns nothing, so `return` takes no value", *hints)
    return ctx.coerce(value, returns, f"as the result of `{name}`")
