"""Closures: the method that one implements, the types of its parameters and result, and what it captures."""

from __future__ import annotations

from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.blocks import check_block, check_name, shadowing
from wurst_dialect.frontend.semantics.checks.context import BodyState, Context, checks, invalid
from wurst_dialect.frontend.semantics.members import view
from wurst_dialect.frontend.semantics.messages import count, note
from wurst_dialect.frontend.semantics.relations import Inference, fits, is_erased, join
from wurst_dialect.frontend.semantics.symbols import Function, Local, signature
from wurst_dialect.frontend.semantics.types import (
    BOOL,
    CODE,
    ERROR,
    INT,
    NO_BINDINGS,
    NULL,
    VOID,
    ClassType,
    Type,
    substitute,
)
from wurst_dialect.frontend.syntax import ast


def could_implement(ctx: Context, node: ast.Closure, target: Type, inference: Inference) -> bool:
    """Judges by the parameters alone. Those with a written type can bind type parameters."""
    if not isinstance(target, ClassType):
        target = inference.apply(target)
        inference = Inference(NO_BINDINGS)
    if not isinstance(target, ClassType):
        return target is ERROR or (target is CODE and not node.params)
    methods = target.cls.members.unimplemented
    if len(methods) != 1 or len(methods[0].params) != len(node.params):
        return False
    bindings = view(target, methods[0])
    return all(
        _accepts(ctx.scope.parameter_type(param), substitute(given.type, bindings), inference)
        for param, given in zip(node.params, methods[0].params, strict=True)
        if param.type is not None
    )


def _accepts(written: Type, given: Type, inference: Inference) -> bool:
    return (
        inference.match(written, given) if inference.is_open(given) else fits(inference.apply(given), written)
    )


@checks(ast.Closure)
def _closure(ctx: Context, node: ast.Closure, wanted: Type | None) -> tree.Expr:
    if wanted is None:
        hint = "help: assign it to a variable whose type is an interface or an abstract class"
        ctx.error(node.pos, "a closure needs an interface or class type, and none is given here", hint)
    return check_closure(ctx, node, wanted or ERROR, Inference(NO_BINDINGS))


def check_closure(ctx: Context, node: ast.Closure, target: Type, inference: Inference) -> tree.Expr:
    """`target` is a pattern of `inference`, which learns from the closure's result."""
    if not isinstance(target, ClassType):
        target, inference = inference.apply(target), Inference(NO_BINDINGS)
    if target is CODE and not node.params:
        return _code_closure(ctx, node)
    method = _method_to_implement(ctx, node, target)
    if method is None or not isinstance(target, ClassType):
        body_state = BodyState(ERROR)
        ctx.body_states.append(body_state)
        body_state.closure = ctx.new_local("it", node.pos, ERROR)
        params = [_parameter(ctx, param, ERROR) for param in node.params]
        _body(ctx, node, params)
        ctx.body_states.pop()
        return invalid(node.pos)
    return _object_closure(ctx, node, target, method, inference)


def _method_to_implement(ctx: Context, node: ast.Closure, target: Type) -> Function | None:
    if target is ERROR:
        return None
    if target is CODE:
        ctx.error(node.pos, "a closure that stands for `code` cannot have parameters")
    elif not isinstance(target, ClassType):
        ctx.error(node.pos, f"expected `{target}`, found a closure, which needs an interface or class type")
    elif len(methods := target.cls.members.unimplemented) != 1:
        found = count(len(methods), "abstract function")
        ctx.error(node.pos, f"a closure implements one abstract function, and `{target}` has {found}")
    elif len(methods[0].params) != len(node.params):
        wanted = count(len(methods[0].params), "parameter")
        declared = note(methods[0].pos, f"it implements `{signature(methods[0], view(target, methods[0]))}`")
        ctx.error(node.pos, f"a closure for `{target}` takes {wanted}, not {len(node.params)}", declared)
    else:
        return methods[0]
    return None


def _parameter(ctx: Context, param: ast.Param, inferred: Type) -> Local:
    check_name(ctx.scope, param.name, param.pos)
    local = ctx.new_local(param.name, param.pos, ctx.scope.parameter_type(param) if param.type else inferred)
    local.role, local.is_constant = "closure parameter", True
    return local


def _body(ctx: Context, node: ast.Closure, params: list[Local]) -> tuple[list[tree.Stmt], bool]:
    """The statements, whose returned values are not converted yet, and whether their end can be reached."""
    body_state = ctx.body_states[-1]
    for index, param in enumerate(params):
        if any(param.name == earlier.name for earlier in params[:index]):
            ctx.error(param.pos, f"the closure has two parameters named `{param.name}`")
    with shadowing(ctx, {param.name: param for param in params}):
        if isinstance(node.body, ast.BlockExpr):
            return check_block(ctx, node.body.body)
        if body_state.returns is VOID:
            return [ctx.discard(node.body)], True
        value = ctx.expr(node.body, body_state.returns)
    if value.type is VOID:
        return [tree.Evaluate(value.pos, value)], True
    body_state.closure_returns.append(tree.Return(value.pos, value))
    return [body_state.closure_returns[-1]], False


def _object_closure(
    ctx: Context, node: ast.Closure, target: ClassType, method: Function, inference: Inference
) -> tree.Expr:
    bindings = view(target, method)
    body_state = BodyState(None)
    ctx.body_states.append(body_state)
    params: list[Local] = []
    passed: list[Local] = []
    prologue: list[tree.Stmt] = []
    for param, declared in zip(node.params, method.params, strict=True):
        pattern = substitute(declared.type, bindings)
        if param.type is None and inference.is_open(pattern):
            ctx.error(param.pos, f"cannot infer the type of `{param.name}`", "help: write it before the name")
            inference.match(ERROR, pattern)
        local = _parameter(ctx, param, inference.apply(pattern))
        if param.type is not None and not _accepts(local.type, pattern, inference):
            ctx.error(
                param.pos, f"`{target.cls.name}` passes `{inference.apply(pattern)}`, not `{local.type}`"
            )
        given = inference.apply(pattern)
        params.append(local)
        if given is local.type and (given is INT or is_erased(given) or not is_erased(declared.type)):
            passed.append(local)
            continue
        passed.append(ctx.new_local(param.name, param.pos, INT if is_erased(declared.type) else given))
        value = ctx.use(passed[-1], param.pos)
        value = ctx.from_index(value, given) if is_erased(declared.type) else value
        prologue.append(tree.Declare(param.pos, local, value))
    result = substitute(method.returns, bindings)
    body_state.returns = None if inference.is_open(result) else inference.apply(result)
    this = body_state.closure = ctx.new_local("it", node.pos, inference.apply(target))
    body, falls_off = _body(ctx, node, params)
    if body_state.returns is None:
        _infer_result(body_state, result, inference)
    returns = inference.apply(result)
    if falls_off and returns not in (VOID, ERROR):
        ctx.error(node.pos, f"this closure must return `{returns}`, but can end without a value")
    _convert_returns(ctx, body_state, body, returns, is_erased(method.returns))
    ctx.body_states.pop()
    this.type, this.role = inference.apply(target), "this"
    function = _function(ctx, node, method.name, this, passed, prologue + body)
    function.returns = INT if is_erased(method.returns) else returns
    constructor = _constructor(ctx, node, target)
    return tree.Closure(node.pos, this.type, method, function, list(body_state.captures), constructor)


def _infer_result(body_state: BodyState, result: Type, inference: Inference) -> None:
    types = [exit.value.type for exit in body_state.closure_returns if exit.value]
    if types:
        found = types[0]
        for type_ in types[1:]:
            found = join(found, type_)
        inference.match(INT if found is NULL and not isinstance(result, ClassType) else found, result)


def _convert_returns(
    ctx: Context, body_state: BodyState, body: list[tree.Stmt], returns: Type, erased: bool
) -> None:
    if returns is VOID:
        if any(exit.value for exit in body_state.closure_returns):
            _drop_results(ctx, body)
        return
    for exit in body_state.closure_returns:
        if exit.value is not None:
            value = ctx.coerce(exit.value, returns, "as the closure's result")
            exit.value = ctx.to_index(value, returns) if erased and value.type is not ERROR else value
        elif returns is not ERROR:
            ctx.error(exit.pos, f"this closure must return `{returns}`")


def _drop_results(ctx: Context, body: list[tree.Stmt]) -> None:
    """A closure may return a value that its interface does not want."""
    for statement in body:
        for inner in tree.nested_bodies(statement):
            _drop_results(ctx, inner)
    last = body[-1] if body else None
    if isinstance(last, tree.Return) and last.value:
        body[-1:] = [ctx.drop(last.value), tree.Return(last.pos, None)]


def _constructor(ctx: Context, node: ast.Closure, target: ClassType) -> Function | None:
    if target.cls.is_interface:
        return None
    found = next((function for function in target.cls.members.constructors if not function.params), None)
    if found is None:
        ctx.error(
            node.pos, f"a closure cannot extend `{target}`, which has no constructor without parameters"
        )
    return found


def _code_closure(ctx: Context, node: ast.Closure) -> tree.Expr:
    body_state = BodyState(None)
    ctx.body_states.append(body_state)
    body, _ = _body(ctx, node, [])
    ctx.body_states.pop()
    for local, pos in body_state.captures.items():
        hint = "help: `code` is a bare function; take an interface to pass a closure with its captures"
        ctx.error(pos, f"a closure that stands for `code` cannot capture `{local.name}`", hint)
    # The game reads the result of a condition, and of nothing else.
    returns = (
        BOOL if any(exit.value and exit.value.type is BOOL for exit in body_state.closure_returns) else VOID
    )
    _convert_returns(ctx, body_state, body, returns, erased=False)
    function = _function(ctx, node, f"{ctx.symbol.name}_code", None, [], body)
    function.returns = returns
    return tree.FunctionRef(node.pos, CODE, function, {param: param for param in ctx.template_params})


def _function(
    ctx: Context, node: ast.Closure, name: str, this: Local | None, params: list[Local], body: list[tree.Stmt]
) -> Function:
    function = Function(ast.Decl(node.pos, ast.NO_MODIFIERS, name), ctx.scope, "closure")
    function.is_method = False
    function.this, function.params = this, params
    ctx.program.bodies[function] = body
    function.template_params = ctx.template_params
    return function
