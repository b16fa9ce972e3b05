"""Whole bodies: functions, constructors and initial values, and the functions that the checker adds."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks import statements
from wurst_dialect.frontend.semantics.checks.blocks import assign_elements, check_block, initial_values
from wurst_dialect.frontend.semantics.checks.calls import call_candidates
from wurst_dialect.frontend.semantics.checks.context import BodyState, Context
from wurst_dialect.frontend.semantics.checks.flow import DoubtfulReads
from wurst_dialect.frontend.semantics.checks.overloads import Candidate, abandon, arguments
from wurst_dialect.frontend.semantics.checks.state import Checking
from wurst_dialect.frontend.semantics.checks.unread_values import warn_of_unread_locals
from wurst_dialect.frontend.semantics.members import Members, signature_in, view
from wurst_dialect.frontend.semantics.messages import Phase
from wurst_dialect.frontend.semantics.relations import is_erased
from wurst_dialect.frontend.semantics.symbols import Class, Function, FunctionKind, Local, Symbol, Variable
from wurst_dialect.frontend.semantics.types import ERROR, INT, VOID, ArrayType, ClassType, Type, VarargType
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.syntax.lexer import is_jurst_file

RULES = (statements,)
"""Importing these registers the rules for all statements and expressions."""


@contextmanager
def _checking(
    program: Checking, symbol: Variable | Function, this: Local | None, body_state: BodyState
) -> Generator[Context]:
    ctx = Context(program, symbol, this, symbol.template_params, body_state)
    outer = program.uses
    if program.messages.phase is Phase.CHECKING:
        program.uses = program.uses_in.setdefault(symbol.decl, set())
    try:
        yield ctx
    except RecursionError:
        ctx.error(symbol.pos, f"`{symbol.name}` is nested too deeply")
    finally:
        program.uses = outer
    ctx.program.messages.add_body_errors(ctx.errors)


def checked_body(program: Checking, function: Function) -> list[tree.Stmt]:
    if function not in program.bodies:
        make = program.body_makers.get(function)
        program.bodies[function] = make() if make else _check_function(program, function)
    return program.bodies[function]


def _check_function(program: Checking, function: Function) -> list[tree.Stmt]:
    decl = function.decl
    assert isinstance(decl, ast.FunctionDecl | ast.ConstructorDecl | ast.OnDestroyDecl | ast.InitDecl)
    body: list[tree.Stmt] = []
    if decl.body is None or function.is_abstract:
        return body
    nodes = decl.body.statements
    body_state = BodyState(function.returns, may_return=isinstance(decl, ast.FunctionDecl))
    with _checking(program, function, function.this, body_state) as ctx:
        for param in function.params:
            param.is_constant = not (ctx.in_jass or is_jurst_file(param.pos[0]))
            ctx.locals[param.name] = param
        if function.kind == "constructor":
            nodes = _constructor_prologue(ctx, function, nodes, body)
        written, falls_off = check_block(ctx, nodes)
        body += written
        if falls_off and function.returns not in (VOID, ERROR):
            _report_missing_return(ctx, function, is_empty=not nodes)
        _check_flow(ctx, written, body)
    return body


def _check_flow(ctx: Context, written: list[tree.Stmt], whole: list[tree.Stmt]) -> None:
    if ctx.is_library:
        return
    if ctx.needs_flow_analysis:
        DoubtfulReads(ctx).block(written, 0)
    if ctx.program.finds_slips and not ctx.in_jass and not ctx.errors:
        warn_of_unread_locals(ctx, whole)


def _report_missing_return(ctx: Context, function: Function, *, is_empty: bool) -> None:
    if is_empty:
        ctx.error(function.pos, f"`{function.name}` must return `{function.returns}`, but has no body")
    else:
        ctx.error(function.pos, f"`{function.name}` can reach its end without returning `{function.returns}`")


def variable_type(program: Checking, variable: Variable) -> Type:
    decl = variable.decl
    if variable in program.inferring:
        return variable.scope.error(
            decl.pos, f"the type of `{decl.name}` depends on itself", "help: write it out"
        )
    program.inferring.add(variable)
    if decl.type is None:
        type_, program.values[variable] = check_variable(program, variable, None)
    else:
        type_ = variable.scope.resolve_type(decl.type)
        if isinstance(type_, ArrayType) and type_.size is None and isinstance(decl.value, ast.ArrayLiteral):
            type_ = ArrayType(type_.element, len(decl.value.items))
    program.inferring.remove(variable)
    return type_


def values_of(program: Checking, variable: Variable) -> list[tree.Expr]:
    type_ = variable.type
    if variable not in program.values:
        program.values[variable] = check_variable(program, variable, type_)[1] if variable.decl.value else []
    return program.values[variable]


def check_variable(
    program: Checking, variable: Variable, declared: Type | None
) -> tuple[Type, list[tree.Expr]]:
    this = variable.owner.this if variable.owner and variable.is_field else None
    result: tuple[Type, list[tree.Expr]] = declared or ERROR, []
    with _checking(program, variable, this, BodyState(VOID, may_return=False)) as ctx:
        result = initial_values(ctx, variable.decl, declared)
        body: list[tree.Stmt] = [tree.Evaluate(value.pos, value) for value in result[1]]
        _check_flow(ctx, body, body)
    return result


def leading_call(nodes: Sequence[ast.Stmt]) -> ast.Call | None:
    first = nodes[0].expr if nodes and isinstance(nodes[0], ast.ExprStmt) else None
    return first if isinstance(first, ast.Call) and first.name in ("this", "super") else None


def _constructor_prologue(
    ctx: Context, constructor: Function, nodes: list[ast.Stmt], out: list[tree.Stmt]
) -> list[ast.Stmt]:
    """Emits what runs before the written statements, and returns those."""
    cls, home, call = constructor.owner, constructor.home, leading_call(nodes)
    assert cls is not None and home is not None
    nodes = nodes[1:] if call else nodes
    if call and (second := leading_call(nodes)) and second.name != call.name:
        ctx.error(second.pos, "a constructor cannot call both `super(...)` and `this(...)`")
    pos = call.pos if call else constructor.pos
    this = ctx.use(cls.this, pos)
    args = arguments(ctx, call.args) if call else []
    if home.decl.kind == "module":
        if call:
            ctx.error(pos, f"the constructor of a module cannot call `{call.name}(...)`")
        return nodes
    if call and call.name == "this":
        others = [Candidate(other, cls.type.bindings) for other in home.constructors]
        delegation = call_candidates(ctx, pos, others, this, args, exact=True)
        if isinstance(delegation, tree.Call) and _delegates_to(ctx.program, delegation.function, constructor):
            ctx.error(pos, "this constructor calls itself through `this(...)`")
        out.append(tree.Evaluate(pos, delegation))
        return nodes
    if parent := cls.superclass:
        inherited = [Candidate(other, parent.bindings) for other in parent.cls.members.constructors]
        if not call and not any(candidate.takes(0) for candidate in inherited):
            hint = f"help: give `{cls.name}` a constructor that starts with `super(...)`"
            ctx.error(pos, f"superclass `{parent}` has no constructor without parameters", hint)
        else:
            out.append(tree.Evaluate(pos, call_candidates(ctx, pos, inherited, this, args, exact=True)))
    elif call:
        if not cls.is_incomplete:
            ctx.error(pos, f"`super(...)` has nothing to call: `{cls.name}` extends no class")
        abandon(ctx, args, pos)
    if cls not in ctx.program.initialisations:
        ctx.program.initialisations[cls] = _initialisation(ctx.program, cls)
    out += ctx.program.initialisations[cls]
    return nodes


def _delegates_to(program: Checking, start: Function, constructor: Function) -> bool:
    """Follows the `this(...)` calls of the constructors checked so far: the last one closes any cycle."""
    seen: set[Function] = set()
    while start is not constructor and start not in seen:
        seen.add(start)
        first = next(iter(program.bodies.get(start, ())), None)
        if not (isinstance(first, tree.Evaluate) and isinstance(first.expr, tree.Call)):
            return False
        start = first.expr.function
    return start is constructor


def _added_method(
    program: Checking, like: Symbol, name: str, kind: FunctionKind, body: Callable[[], list[tree.Stmt]]
) -> Function:
    scope = like.members.scope if isinstance(like, Class) else like.scope
    function = Function(ast.Decl(like.pos, ast.NO_MODIFIERS, name), scope, kind)
    program.body_makers[function] = body
    return function


def _call_on(this: Local, method: Function, pos: Pos) -> tree.Stmt:
    assert isinstance(this.type, ClassType)
    bindings = view(this.type, method)
    return tree.Evaluate(pos, tree.Call(pos, VOID, method, [tree.LocalRef(pos, this.type, this)], bindings))


def _initialisation(program: Checking, cls: Class) -> list[tree.Stmt]:
    """Sets the fields that have initial values, then runs the constructors of the modules."""
    body: list[tree.Stmt] = []
    for variable in cls.fields:
        values = values_of(program, variable)
        place = tree.FieldRef(
            variable.pos, variable.type, tree.LocalRef(variable.pos, cls.type, cls.this), variable
        )
        if isinstance(variable.type, ArrayType):
            body += assign_elements(place, values)
        else:
            body += [tree.Assign(variable.pos, place, value) for value in values]
    for module in cls.members.bodies():
        if module.user is not None:
            body += [_call_on(cls.this, constructor, cls.pos) for constructor in module.constructors]
    if not body or len(cls.members.constructors) == 1:
        return body
    shared = _added_method(program, cls, "init", "constructor", lambda: body)
    return [_call_on(cls.this, shared, cls.pos)]


def _own_destructors(members: Members) -> list[Function]:
    return [*members.destructors, *(found for module in members.uses for found in _own_destructors(module))]


def destructor(program: Checking, cls: Class) -> Function | None:
    if cls not in program.destructors:
        program.destructors[cls] = _joined_destructors(program, cls)
    return program.destructors[cls]


def _joined_destructors(program: Checking, cls: Class) -> Function | None:
    """Runs the `ondestroy` of the class, then those of its modules, then the superclass's."""
    parts = _own_destructors(cls.members)
    if cls.superclass and (inherited := destructor(program, cls.superclass.cls)):
        parts.append(inherited)
    if len(parts) <= 1:
        return parts[0] if parts else None

    def body() -> list[tree.Stmt]:
        assert function.this is not None
        return [_call_on(function.this, part, cls.pos) for part in parts]

    function = _added_method(program, cls, "destroy", "destructor", body)
    return function


def _stored_type(declared: Type) -> Type:
    return INT if is_erased(declared) else declared


def _needs_conversion(mine: Type, theirs: Type) -> bool:
    if isinstance(mine, VarargType) and isinstance(theirs, VarargType):
        return False
    return (_stored_type(mine) is INT) != (_stored_type(theirs) is INT) and (
        is_erased(mine) or is_erased(theirs)
    )


def bridge(program: Checking, cls: Class, function: Function, method: Function) -> Function:
    """`function` under the signature of the `method` that it overrides, where old generics erase only one."""
    pairs = [(mine.type, theirs.type) for mine, theirs in zip(function.params, method.params, strict=True)]
    if not any(_needs_conversion(*pair) for pair in (*pairs, (function.returns, method.returns))):
        return function
    pos, (actual, actual_result) = function.pos, signature_in(cls, method, function)

    def adapt(ctx: Context, value: tree.Expr, source: Type, target: Type, type_: Type) -> tree.Expr:
        if not _needs_conversion(source, target):
            return value
        return ctx.from_index(value, type_) if is_erased(source) else ctx.to_index(value, type_)

    def body() -> list[tree.Stmt]:
        result: list[tree.Stmt] = []
        with _checking(program, added, added.this, BodyState(added.returns)) as ctx:
            assert added.this is not None
            args: list[tree.Expr] = [ctx.use(added.this, pos)]
            for param, (mine, theirs), type_ in zip(added.params, pairs, actual, strict=True):
                args.append(adapt(ctx, ctx.use(param, pos), theirs, mine, type_))
            bindings = {param: param for param in function.template_params}
            call = tree.Call(pos, function.returns, function, args, bindings, function.is_abstract)
            value = adapt(ctx, call, function.returns, method.returns, actual_result)
            result.append(tree.Evaluate(pos, value) if function.returns is VOID else tree.Return(pos, value))
        return result

    def bridged(mine: Type, theirs: Type) -> Type:
        return _stored_type(theirs if _needs_conversion(mine, theirs) else mine)

    added = _added_method(program, function, f"{function.name}_bridge", "function", body)
    added.type_params = function.type_params
    added.params = [
        Local(p.name, p.pos, bridged(*pair), "parameter")
        for p, pair in zip(function.params, pairs, strict=True)
    ]
    added.returns = bridged(function.returns, method.returns)
    return added
