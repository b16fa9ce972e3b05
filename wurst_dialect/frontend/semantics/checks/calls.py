"""Calls of functions, methods and constructors, and references to functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.context import BodyState, Context, checks, invalid
from wurst_dialect.frontend.semantics.checks.field_iteration import FIELD_ITERATIONS, expand_field_iteration
from wurst_dialect.frontend.semantics.checks.names import (
    Qualifier,
    implicit_this,
    is_incomplete,
    members_in,
    members_named,
    nullable_receiver,
    receiver,
    report_hidden,
    unless_null,
)
from wurst_dialect.frontend.semantics.checks.overloads import (
    Argument,
    Candidate,
    abandon,
    applicable,
    arguments,
    resolve,
)
from wurst_dialect.frontend.semantics.generics import requirements
from wurst_dialect.frontend.semantics.members import is_visible, view
from wurst_dialect.frontend.semantics.messages import note
from wurst_dialect.frontend.semantics.namespaces import TupleConstructor, configured_function, extends
from wurst_dialect.frontend.semantics.relations import is_erased
from wurst_dialect.frontend.semantics.symbols import Class, Function, Symbol, signature
from wurst_dialect.frontend.semantics.types import (
    BOOL,
    CODE,
    ERROR,
    VOID,
    ClassType,
    Type,
    TypeParam,
    substitute,
)
from wurst_dialect.frontend.syntax import ast

NEW_INSTANCE = ("wurstNewInstance", "newInstance")


def _member_candidates(
    ctx: Context, type_: ClassType, named: Sequence[Symbol], *, ignore_visibility: bool = False
) -> list[Candidate]:
    return [
        Candidate(member, view(type_, member))
        for member in named
        if isinstance(member, Function) and (ignore_visibility or is_visible(member, ctx.scope, type_.cls))
    ]


def function_candidates(ctx: Context, name: str) -> list[Candidate]:
    """The members of the nearest class hide the package's functions, which hide those of outer classes."""
    enclosing = ctx.scope.enclosing
    for body in enclosing[:1]:
        if found := _member_candidates(ctx, body.cls.type, members_in(body, name)):
            return found
    functions = ctx.scope.namespace.functions(name)
    if len(functions) > 1:
        functions = [f for f in functions if not f.modifiers.annotation("annotation")] or functions
    if functions:
        return [Candidate(function) for function in functions]
    for body in enclosing[1:]:
        if found := _member_candidates(ctx, body.cls.type, members_in(body, name)):
            return found
    return []


def method_candidates(
    ctx: Context, subject: tree.Expr, name: str, *, implied: bool = False
) -> list[Candidate]:
    """The methods and extension functions of that name which a value has.

    A call that a loop or an operator `implied` may reach hidden ones: the standard library depends on that.
    """
    type_, namespace = subject.type, ctx.scope.namespace
    found: list[Candidate] = []
    if isinstance(type_, ClassType):
        found = _member_candidates(ctx, type_, members_named(ctx, type_.cls, name), ignore_visibility=implied)
    extensions = namespace.extensions(name, type_)
    if implied and not (found or extensions):
        hidden = namespace.hidden(ctx.program.indexes.extensions, name)
        extensions = [configured_function(function) for function in hidden if extends(function, type_)]
    for function in extensions:
        found.append(Candidate(function, extended=subject))
    return found


def _type_arguments(ctx: Context, nodes: Sequence[ast.TypeExpr]) -> Sequence[Type]:
    return [ctx.scope.type_argument(node) for node in nodes] if nodes else ()


def _invoke(
    ctx: Context,
    pos: Pos,
    candidate: Candidate,
    values: list[tree.Expr],
    this: tree.Expr | None,
    *,
    exact: bool,
) -> tree.Expr:
    """`this` is the written receiver, if any. An `exact` call names its class, so it is not virtual."""
    function = candidate.function
    if isinstance(function, TupleConstructor):
        return tree.MakeTuple(pos, function.returns, values)
    is_virtual = False
    if function.this is not None:
        this = this or implicit_this(ctx, function, pos)
        values = [
            candidate.pass_value(ctx, this, function.this.type) if function.is_extension else this,
            *values,
        ]
        # In Wurst, a method that calls itself on `this` stays in its own class.
        is_recursion = function is ctx.symbol and isinstance(this, tree.LocalRef) and this.local is ctx.this
        is_virtual = function.is_method and not (exact or function.is_private or is_recursion)
    elif this is not None and not exact:
        hint = f"help: write `{function.owner}.{function.name}(...)`"
        return ctx.error(pos, f"`{function.name}` is static, and cannot be called on an object", hint)
    return candidate.result(
        ctx, tree.Call(pos, VOID, function, values, candidate.inference.bindings, is_virtual)
    )


def call_candidates(
    ctx: Context,
    pos: Pos,
    candidates: Sequence[Candidate],
    this: tree.Expr | None,
    args: Sequence[Argument],
    type_args: Sequence[Type] = (),
    *,
    exact: bool = False,
) -> tree.Expr:
    chosen = resolve(ctx, pos, candidates, type_args, args)
    return _invoke(ctx, pos, *chosen, this, exact=exact) if chosen else invalid(pos)


@checks(ast.Call)
def _call(ctx: Context, node: ast.Call, wanted: Type | None) -> tree.Expr:
    name, pos = node.name, node.pos
    candidates = function_candidates(ctx, name)
    if name in _BUILT_IN_CALLS:
        ctx.scope.namespace.note_use_of(ctx.program.indexes.functions, name)
        candidates = [c for c in candidates if not c.function.modifiers.annotation("compilerintrinsic")]
        if built_in := _built_in_call(ctx, node, candidates):
            return built_in
    args = _compiletime_arguments(ctx, node) if name == "compiletime" else arguments(ctx, node.args)
    if not candidates:
        if name.startswith("InitTrig_"):
            return tree.Block(pos, VOID, [], None)  # the editor calls one for each trigger, even an empty one
        _report_unknown_function(ctx, name, pos)
        return abandon(ctx, args, pos)
    first = args[0] if args else None
    if name in ("Condition", "Filter") and isinstance(first, tree.FunctionRef):
        if first.function.returns not in (BOOL, VOID, ERROR):
            ctx.error(first.pos, f"a function passed to `{name}` must return a boolean or nothing")
    elif name == "callFunctionsWithAnnotation" and first and not isinstance(first, tree.Constant):
        ctx.error(first.pos, f"`{name}` takes a string literal, since the compiler makes the calls")
    elif name == "TriggerRegisterVariableEvent" and candidates[0].function.kind == "native":
        hint = "help: run the trigger where the variable is set"
        message = "this event never fires: the game cannot watch the script's variables"
        ctx.warning("variable-event", pos, message, hint)
    return call_candidates(ctx, pos, candidates, None, args, _type_arguments(ctx, node.type_args))


def _compiletime_arguments(ctx: Context, node: ast.Call) -> list[Argument]:
    body_state = BodyState(None)
    ctx.body_states.append(body_state)
    args = arguments(ctx, node.args)
    ctx.body_states.pop()
    for local, pos in body_state.captures.items():
        ctx.error(pos, f"`compiletime(...)` cannot read `{local.name}`, which only exists at run time")
    return args


_BUILT_IN_CALLS = {"this", "super", "ExecuteFunc", *NEW_INSTANCE, *FIELD_ITERATIONS}


def _built_in_call(ctx: Context, node: ast.Call, candidates: list[Candidate]) -> tree.Expr | None:
    """A call that needs the scope of its caller, unless the program has its own function for it."""
    if node.name in ("this", "super"):
        return ctx.error(node.pos, f"`{node.name}(...)` must be the first statement of a constructor")
    if node.name == "ExecuteFunc":
        return _execute(ctx, node) if candidates else None
    type_args = _type_arguments(ctx, node.type_args)
    own = [found for found in candidates if len(type_args) in (0, len(found.unknown))]
    if own and applicable(ctx, own, type_args, arguments(ctx, node.args)):
        return None
    if node.name in NEW_INSTANCE:
        return _new_instance(ctx, node)
    return expand_field_iteration(ctx, node) if any(isinstance(a, ast.Closure) for a in node.args) else None


def _execute(ctx: Context, node: ast.Call) -> tree.Expr:
    if len(node.args) != 1 or not isinstance(literal := node.args[0], ast.StringLiteral):
        return ctx.error(node.pos, "`ExecuteFunc` takes one string literal, since functions are renamed")
    function = _referenced(ctx, function_candidates(ctx, literal.value), literal.value, literal.pos)
    return tree.Execute(node.pos, VOID, function.function) if function else invalid(node.pos)


def _new_instance(ctx: Context, node: ast.Call) -> tree.Expr:
    if node.args or len(node.type_args) != 1:
        return ctx.error(node.pos, f"`{node.name}` takes one type argument and no others")
    type_ = ctx.scope.type_argument(node.type_args[0])
    if type_ is ERROR or (isinstance(type_, TypeParam) and not type_.is_erased):
        return tree.New(node.pos, type_, None, [])
    found = default_constructor(type_)
    if isinstance(found, str):
        return ctx.error(node.pos, found)
    if not is_visible(found, ctx.scope):
        return ctx.error(
            node.pos, f"cannot construct `{type_}`: its constructor without parameters is private"
        )
    return tree.New(node.pos, type_, found, [])


def default_constructor(type_: Type) -> Function | str:
    """The constructor that `wurstNewInstance` calls, or why there is none."""
    if is_erased(type_):
        reason = f"the class behind an old type parameter is unknown; declare it as `<{type_}:>`"
    elif not isinstance(type_, ClassType):
        reason = "it is not a class"
    elif type_.cls.is_abstract:
        reason = "it is an interface" if type_.cls.is_interface else "it is abstract"
    elif found := [function for function in type_.cls.members.constructors if not function.params]:
        return found[0]
    else:
        reason = "it has no constructor without parameters"
    return f"cannot construct `{type_}`: {reason}"


def _report_unknown_function(ctx: Context, name: str, pos: Pos) -> None:
    scope, indexes = ctx.scope, ctx.program.indexes
    if ctx.program.has_missing_import(scope.namespace) or any(
        is_incomplete(b.cls.type) for b in scope.enclosing
    ):
        return
    hidden = [
        member for body in scope.enclosing for member in body.lookup(name) if isinstance(member, Function)
    ]
    if hidden:
        report_hidden(ctx, hidden[0], pos)
    elif ctx.this and method_candidates(ctx, tree.LocalRef(pos, ctx.this.type, ctx.this), name):
        ctx.error(pos, f"`{name}` needs a receiver here", f"help: write `this.{name}(...)`")
    elif unseen := scope.namespace.why_unseen(indexes.functions, name, f"function `{name}`"):
        ctx.error(pos, unseen[0], *unseen[1])
    elif isinstance(scope.definition(name, pos), Class):
        ctx.error(pos, f"`{name}` is a class, not a function", f"help: write `new {name}(...)`")
    else:
        known = [
            *scope.namespace.visible_names(indexes.functions),
            *(n for b in scope.enclosing for n in b.names()),
        ]
        ctx.error(pos, f"cannot find function `{name}`", *ctx.program.suggest(name, known))


@checks(ast.MethodCall)
def _method_call(ctx: Context, node: ast.MethodCall, wanted: Type | None) -> tree.Expr:
    is_used = ctx.discarded is not node
    left = receiver(ctx, node.receiver)
    if node.dots == ".":
        return _qualified_call(ctx, left, node) if isinstance(left, Qualifier) else _call_on(ctx, left, node)
    prelude: list[tree.Stmt] = []
    if node.dots == "?.":
        subject = nullable_receiver(ctx, left, node.pos, prelude)
        return unless_null(ctx, subject, _call_on(ctx, subject, node), prelude, is_used=is_used)
    if isinstance(left, Qualifier):
        left = ctx.error(node.pos, f"the cascade operator `..` needs an object, and `{left.name}` is not one")
    if isinstance(left, tree.Block) and left.value:
        prelude, left = left.body, left.value  # a long cascade stays flat
    subject = ctx.evaluate_once(left, "receiver", prelude)
    prelude.append(tree.Evaluate(node.pos, _call_on(ctx, subject, node)))
    return tree.Block(node.pos, subject.type, prelude, subject)


def _call_on(ctx: Context, subject: tree.Expr, node: ast.MethodCall) -> tree.Expr:
    args = arguments(ctx, node.args)
    if subject.type is ERROR:
        return abandon(ctx, args, node.pos)
    candidates = method_candidates(ctx, subject, node.name)
    if not candidates:
        _report_unknown_method(ctx, subject.type, node, is_static=False)
        return abandon(ctx, args, node.pos)
    return call_candidates(ctx, node.pos, candidates, subject, args, _type_arguments(ctx, node.type_args))


def qualified_candidates(ctx: Context, left: Qualifier, name: str) -> list[Candidate]:
    if not isinstance(left.type, ClassType):
        return []
    named = left.module.lookup(name) if left.module else members_named(ctx, left.type.cls, name)
    return _member_candidates(ctx, left.type, named)


def _qualified_call(ctx: Context, left: Qualifier, node: ast.MethodCall) -> tree.Expr:
    args = arguments(ctx, node.args)
    if left.param is not None:
        return _instance_call(ctx, left.param, left.type, node, args)
    candidates = qualified_candidates(ctx, left, node.name)
    if not candidates:
        _report_unknown_method(ctx, left.type, node, is_static=True)
        return abandon(ctx, args, node.pos)
    type_args = _type_arguments(ctx, node.type_args)
    return call_candidates(ctx, node.pos, candidates, left.object, args, type_args, exact=True)


def _instance_call(
    ctx: Context, param: TypeParam, subject: Type, node: ast.MethodCall, args: list[Argument]
) -> tree.Expr:
    by_signature: dict[tuple[Type, ...], Candidate] = {}
    for bound in param.bounds:
        known = {bound.type_params[0]: subject}
        for requirement in requirements(bound, node.name):
            types = tuple(substitute(declared.type, known) for declared in requirement.params)
            by_signature.setdefault(types, Candidate(requirement, known, keeps_types=True))
    if not by_signature:
        if len(param.bounds) == len(param.type_classes):
            ctx.error(node.pos, f"no bound of type parameter `{param}` has a function `{node.name}`")
        return abandon(ctx, args, node.pos)
    chosen = resolve(ctx, node.pos, list(by_signature.values()), _type_arguments(ctx, node.type_args), args)
    if chosen is None:
        return invalid(node.pos)
    candidate, values = chosen
    return candidate.result(ctx, tree.InstanceCall(node.pos, VOID, candidate.function, subject, values))


def _report_unknown_method(
    ctx: Context, type_: Type, node: ast.MethodCall | ast.FunctionRef, *, is_static: bool
) -> None:
    name, pos, namespace = node.name, node.pos, ctx.scope.namespace
    if is_incomplete(type_) or ctx.program.has_missing_import(namespace):
        return
    members = members_named(ctx, type_.cls, name) if isinstance(type_, ClassType) else []
    index = ctx.program.indexes.extensions
    if hidden := [member for member in members if isinstance(member, Function)]:
        report_hidden(ctx, hidden[0], pos)
    elif is_static and any(extends(entry.item, type_) for entry in index.named(name)):
        ctx.error(pos, f"extension function `{name}` needs a value of `{type_}`, not the type itself")
    elif unseen := namespace.why_unseen(index, name, f"extension function `{type_}.{name}`", type_):
        ctx.error(pos, unseen[0], *unseen[1])
    else:
        hints = ctx.program.messages.suggest(name, _method_names(ctx, type_))
        if members:
            hints = [f"note: it is a {'nested class' if isinstance(members[0], Class) else 'field'}"]
        ctx.error(pos, f"`{type_}` has no function `{name}`", *hints)


def _method_names(ctx: Context, type_: Type) -> Iterator[str]:
    if isinstance(type_, ClassType):
        yield from type_.cls.members.names()
    for name in ctx.program.indexes.extensions.by_name:
        if ctx.scope.namespace.extensions(name, type_):
            yield name


@checks(ast.New)
def _new(ctx: Context, node: ast.New, wanted: Type | None) -> tree.Expr:
    name, pos, scope = node.name, node.pos, ctx.scope
    args = arguments(ctx, node.args)
    cls = None if name in scope.type_params else scope.definition(name, pos)
    if not isinstance(cls, Class) or cls.decl.kind != "class":
        if cls is None and name not in scope.type_params:
            scope.report_unknown_type(name, pos, "class")
        else:
            ctx.error(pos, f"`new` makes objects of classes, and `{name}` is not a class")
        return abandon(ctx, args, pos)
    if cls.is_abstract:
        ctx.error(pos, f"cannot make an object of the abstract class `{name}`")
    own = cls.type_params[len(cls.type_params) - len(cls.decl.type_params) :]
    candidates = [Candidate(constructor, unknown=own) for constructor in cls.members.constructors]
    chosen = resolve(ctx, pos, candidates, _type_arguments(ctx, node.type_args), args)
    if chosen is None:
        return tree.Constant(pos, ERROR if own else cls.type, None)
    candidate, values = chosen
    if not is_visible(candidate.function, scope):
        ctx.error(
            pos, f"this constructor of `{name}` is private", note(candidate.function.pos, "declared here")
        )
    type_ = candidate.inference.apply(cls.type)
    if own and isinstance(type_, ClassType):
        ctx.program.note_type_arguments(type_.bindings, scope, pos)
    return tree.New(pos, type_, candidate.function, values)


@checks(ast.FunctionRef)
def _function_ref(ctx: Context, node: ast.FunctionRef, wanted: Type | None) -> tree.Expr:
    if node.scope is None:
        candidates = function_candidates(ctx, node.name)
    else:
        left = receiver(ctx, ast.Name(node.pos, node.scope))
        if not isinstance(left, Qualifier):
            return left if left.type is ERROR else ctx.error(node.pos, f"`{node.scope}` is not a class")
        candidates = qualified_candidates(ctx, left, node.name)
        if not candidates:
            _report_unknown_method(ctx, left.type, node, is_static=True)
            return tree.Constant(node.pos, CODE, None)
    found = _referenced(ctx, candidates, node.name, node.pos)
    if found is None:
        return tree.Constant(node.pos, CODE, None)
    bindings = {**{param: param for param in found.function.template_params}, **found.known}
    return tree.FunctionRef(node.pos, CODE, found.function, bindings)


def _referenced(ctx: Context, candidates: list[Candidate], name: str, pos: Pos) -> Candidate | None:
    """The function that the game will call, without arguments."""
    if not candidates:
        _report_unknown_function(ctx, name, pos)
        return None
    function = candidates[0].function
    if len(candidates) > 1:
        places = (
            note(found.function.pos, f"it could be `{signature(found.function)}`") for found in candidates
        )
        ctx.error(pos, f"the reference to `{name}` is ambiguous", *places)
    elif function.params or function.this or isinstance(function, TupleConstructor):
        hints = ["note: a method takes `this`; declare it `static`"] if function.this else []
        ctx.error(pos, f"`{name}` has parameters, and the game calls `code` without any", *hints)
    else:
        ctx.note_use(function, pos)
        return candidates[0]
    return None
