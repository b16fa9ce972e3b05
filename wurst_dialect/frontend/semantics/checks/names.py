"""Variables, fields and elements, and what else a name before a dot can mean."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from wurst_dialect.diagnostics import Pos, comes_before
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.blocks import declare_early
from wurst_dialect.frontend.semantics.checks.context import Alias, Context, checks, invalid
from wurst_dialect.frontend.semantics.members import Members, final_override, is_visible, view
from wurst_dialect.frontend.semantics.messages import note
from wurst_dialect.frontend.semantics.namespaces import configured_variable
from wurst_dialect.frontend.semantics.relations import is_erased
from wurst_dialect.frontend.semantics.symbols import Class, Function, Local, Symbol, Variable
from wurst_dialect.frontend.semantics.types import (
    BOOL,
    ERROR,
    INT,
    NO_BINDINGS,
    VOID,
    ArrayType,
    Bindings,
    ClassType,
    EnumType,
    HandleType,
    TupleType,
    Type,
    TypeParam,
    substitute,
)
from wurst_dialect.frontend.syntax import ast

_EDITOR_TYPES = {
    "gg_rct": "rect",
    "gg_trg": "trigger",
    "gg_unit": "unit",
    "gg_dest": "destructable",
    "gg_item": "item",
    "gg_cam": "camerasetup",
    "gg_snd": "sound",
}


class Qualifier(NamedTuple):
    """A class, module, enum or bounded type parameter before a dot, or `super`."""

    name: str
    type: Type
    module: Members | None = None
    object: tree.Expr | None = None
    """`x` in `x.Module.member`."""
    param: TypeParam | None = None


def members_named(ctx: Context, cls: Class, name: str) -> list[Symbol]:
    """Inside a module, its own members come before those of the class that uses it."""
    for body in ctx.scope.enclosing:
        if body.user is not None and body.cls is cls and (found := members_in(body, name)):
            return found
    return cls.members.lookup(name)


def members_in(body: Members, name: str) -> list[Symbol]:
    found = body.lookup(name)
    if body.user is None:
        return found
    return list(dict.fromkeys(final_override(s) if isinstance(s, Function) else s for s in found))


def is_incomplete(type_: Type) -> bool:
    return type_ is ERROR or (isinstance(type_, ClassType) and type_.cls.is_incomplete)


def implicit_this(ctx: Context, member: Symbol, pos: Pos) -> tree.Expr:
    this = ctx.this
    kind = "field" if isinstance(member, Variable) else "method"
    if this is None or ctx.scope.members is None:
        hint = "help: use it on an object, or declare it `static`"
        return ctx.error(pos, f"{kind} `{member.name}` needs an object, and static code has no `this`", hint)
    if not isinstance(this.type, ClassType) or member.owner not in this.type.ancestors:
        return ctx.error(
            pos, f"{kind} `{member}` needs an object of its class, and `this` has the type `{this.type}`"
        )
    return ctx.use(this, pos)


def report_hidden(ctx: Context, member: Symbol, pos: Pos) -> tree.Expr:
    assert member.home is not None
    access = "private to" if member.is_private else "protected in"
    home = f"{member.home.decl.kind} `{member.home.decl.name}`"
    return ctx.error(pos, f"`{member.name}` is {access} {home}", note(member.pos, "declared here"))


def receiver(ctx: Context, node: ast.Expr) -> tree.Expr | Qualifier:
    if isinstance(node, ast.Name):
        return _name(ctx, node)
    if isinstance(node, ast.Member):
        return _member(ctx, node)
    if isinstance(node, ast.TypeReceiver):
        type_ = ctx.scope.resolve_type(node.type)
        return invalid(node.pos) if type_ is ERROR else Qualifier(type_.name, type_)
    if isinstance(node, ast.Super):
        cls = ctx.scope.members.cls if ctx.scope.members else None
        if cls and cls.superclass:
            return Qualifier("super", cls.superclass)
        if cls and cls.is_incomplete:
            return invalid(node.pos)
        return ctx.error(node.pos, "`super` is only for a class that extends another")
    value = ctx.expr(node)
    return ctx.settle(value)


@checks(ast.Name)
@checks(ast.Member)
@checks(ast.TypeReceiver)
@checks(ast.Super)
def _value(ctx: Context, node: ast.Expr, wanted: Type | None) -> tree.Expr:
    found = receiver(ctx, node)
    if isinstance(found, Qualifier):
        return ctx.error(node.pos, f"`{found.name}` is not a value", "help: it can only stand before a dot")
    return found


@checks(ast.This)
def _this(ctx: Context, node: ast.This, wanted: Type | None) -> tree.Expr:
    if ctx.this is None:
        place = "static code" if ctx.scope.members else "code outside classes and extension functions"
        return ctx.error(node.pos, f"{place} has no `this`")
    return ctx.use(ctx.this, node.pos)


def _name(ctx: Context, node: ast.Name) -> tree.Expr | Qualifier:
    name, pos, scope = node.name, node.pos, ctx.scope
    local = ctx.locals.get(name)
    if isinstance(local, Local):
        return ctx.use(local, pos)
    if isinstance(local, Alias):
        return local.expand(pos)
    if local is not None:
        if ctx.in_jass and local.node.type:
            return ctx.use(declare_early(ctx, local, None), pos)
        return ctx.error(
            pos, f"`{name}` is used before it has a value", note(local.node.pos, "declared here")
        )
    for body in scope.enclosing:
        for member in body.lookup(name):
            if isinstance(member, Variable) and is_visible(member, scope):
                if member.is_field:
                    return field(ctx, implicit_this(ctx, member, pos), member, pos)
                return _global(ctx, member, view(body.cls.type, member), pos)
    entries = scope.namespace.nearest(ctx.program.indexes.variables, name)
    if entries:
        variable = configured_variable(entries[0].item)
        if any(
            configured_variable(e.item) is not variable
            for e in entries
            if e.namespace is not entries[0].namespace
        ):
            places = (note(entry.decl.pos, "it could be this one") for entry in entries)
            return ctx.error(pos, f"variable `{name}` is ambiguous", *places)
        is_early = variable.package is scope.package and not ctx.in_jass and comes_before(pos, variable.pos)
        if is_early and node is not ctx.indexed:
            ctx.error(
                pos, f"global `{name}` is used before its declaration", note(variable.pos, "declared here")
            )
        return _global(ctx, variable, NO_BINDINGS, pos)
    if name == "it" and (closure := ctx.body_states[-1].closure):
        return ctx.use(closure, pos)
    return _qualifier(ctx, node) or _unknown_variable(ctx, node)


def _qualifier(ctx: Context, node: ast.Name) -> Qualifier | tree.Expr | None:
    name, scope = node.name, ctx.scope
    for body in scope.enclosing:
        if module := (body if body.decl.kind == "module" and body.decl.name == name else body.module(name)):
            return Qualifier(name, body.cls.type, module)
    if name in scope.type_params:
        param, type_ = scope.type_params[name]
        return Qualifier(name, type_, param=param)
    found = scope.definition(name, node.pos)
    if found is None and (private := scope.namespace.hidden(ctx.program.indexes.types, name)):
        found = private[0]  # Wurst lets this pass before a dot, and maps depend on that
        scope.namespace.note_use_of(ctx.program.indexes.types, name)
        ctx.warning(
            "private-access", node.pos, f"`{name}` is private to its package", "help: declare it `public`"
        )
    if not isinstance(found, Class):
        return found and Qualifier(name, found)
    if found.decl.kind == "module":
        return ctx.error(node.pos, f"the members of module `{name}` exist only in the classes that use it")
    if found.decl.type_params and found.decl.type_params[0].bounds is not None:
        hint = f"help: name the instance, as in `{name}<int>.member`"
        return ctx.error(
            node.pos, f"generic class `{name}` has separate statics for each type argument", hint
        )
    return Qualifier(name, found.type)


def _unknown_variable(ctx: Context, node: ast.Name) -> tree.Expr:
    name, pos, scope, indexes = node.name, node.pos, ctx.scope, ctx.program.indexes
    for body in scope.enclosing:
        if is_incomplete(body.cls.type):
            return invalid(pos)
        if hidden := [member for member in body.lookup(name) if isinstance(member, Variable)]:
            return report_hidden(ctx, hidden[0], pos)
    if not ctx.program.needs_map and (placed := _placed_in_editor(ctx, node)):
        return placed
    if ctx.program.has_missing_import(scope.namespace):
        return invalid(pos)
    if scope.namespace.functions(name) or any(body.lookup(name) for body in scope.enclosing):
        hint = f"help: call it with `{name}(...)`, or pass it as `function {name}` or `() -> {name}()`"
        return ctx.error(pos, f"`{name}` is a function, not a variable", hint)
    unseen = scope.namespace.why_unseen(indexes.variables, name, f"variable `{name}`")
    unseen = unseen or scope.namespace.why_unseen(indexes.types, name, f"type `{name}`")
    if unseen:
        return ctx.error(pos, unseen[0], *unseen[1])
    hints = [
        f"help: write `{entry.item.name}.{name}`"
        for enum in indexes.types.by_name
        for entry in indexes.types.named(enum)
        if isinstance(entry.item, EnumType) and name in entry.item.members
    ]
    if name.startswith(("gg_", "udg_")):
        hints.append(
            "note: the editor's variables come from the map's `war3map.j`, which belongs in `wurst/`"
        )
    return ctx.error(
        pos, f"cannot find variable `{name}`", *(hints or ctx.program.suggest(name, _names(ctx)))
    )


def _placed_in_editor(ctx: Context, node: ast.Name) -> tree.Expr | None:
    handle = _EDITOR_TYPES.get("_".join(node.name.split("_")[:2]))
    type_ = ctx.scope.definition(handle, node.pos) if handle else None
    return tree.Constant(node.pos, type_, None) if isinstance(type_, HandleType) else None


def _names(ctx: Context) -> Iterator[str]:
    yield from ctx.scope.namespace.visible_names(ctx.program.indexes.variables)
    yield from ctx.scope.namespace.visible_names(ctx.program.indexes.types)
    for body in ctx.scope.enclosing:
        yield from body.names()
    yield from ctx.locals


def _global(ctx: Context, variable: Variable, bindings: Bindings, pos: Pos) -> tree.Expr:
    type_ = variable.type
    ctx.note_use(variable, pos)
    return _load(ctx, tree.GlobalRef(pos, substitute(type_, bindings), variable, bindings), type_)


def field(ctx: Context, object_: tree.Expr, variable: Variable, pos: Pos) -> tree.Expr:
    if not isinstance(object_.type, ClassType):
        return invalid(pos)
    declared = variable.type
    type_ = substitute(declared, view(object_.type, variable)) if declared.is_generic else declared
    ctx.note_use(variable, pos)
    return _load(ctx, tree.FieldRef(pos, type_, object_, variable), declared)


def _load(ctx: Context, place: tree.Expr, declared: Type) -> tree.Expr:
    return ctx.from_index(place, place.type) if declared.is_generic and is_erased(declared) else place


def element(ctx: Context, array: tree.Expr, index: ast.Expr, pos: Pos) -> tree.Expr:
    assert isinstance(array, tree.LocalRef | tree.GlobalRef | tree.FieldRef) and isinstance(
        array.type, ArrayType
    )
    place = tree.Element(pos, array.type.element, array, ctx.expect(index, INT, "as the index"))
    if isinstance(array, tree.LocalRef):
        return place
    declared = (array.field if isinstance(array, tree.FieldRef) else array.variable).type
    assert isinstance(declared, ArrayType)
    if is_erased(declared.element):
        array.type = declared
    return _load(ctx, place, declared.element)


def _member(ctx: Context, node: ast.Member) -> tree.Expr | Qualifier:
    left = receiver(ctx, node.receiver)
    if node.dots == "..":
        return ctx.error(node.pos, "`..` only calls methods", "help: use a single dot for a field")
    if node.dots == "?.":
        prelude: list[tree.Stmt] = []
        subject = nullable_receiver(ctx, left, node.pos, prelude)
        value = _value_member(ctx, subject, node)
        if isinstance(value, Qualifier):
            return ctx.error(node.pos, f"`?.` cannot select `{node.name}`, which is not a value")
        return unless_null(ctx, subject, value, prelude, is_used=True)
    return _static_member(ctx, left, node) if isinstance(left, Qualifier) else _value_member(ctx, left, node)


def _value_member(ctx: Context, left: tree.Expr, node: ast.Member) -> tree.Expr | Qualifier:
    name, pos, type_ = node.name, node.pos, left.type
    if isinstance(type_, TupleType):
        index = type_.field_index.get(name)
        if index is not None:
            return tree.TupleField(pos, type_.field_types[index], left, index)
    elif isinstance(type_, ClassType):
        if name == "typeId":
            return tree.TypeId(pos, INT, left)
        found = _variable_or_class(ctx, members_named(ctx, type_.cls, name), type_.cls, pos)
        if isinstance(found, Variable) and found.is_field:
            return field(ctx, left, found, pos)
        if isinstance(found, Symbol):
            hint = f"help: write `{type_.cls.name}.{name}`"
            return ctx.error(pos, f"`{name}` is static, and cannot be reached through an object", hint)
        if found:
            return found
        if module := type_.cls.members.module(name):
            return Qualifier(name, type_, module, left)
    elif isinstance(type_, EnumType) and name in type_.members:
        return tree.Constant(pos, type_, type_.members[name])
    elif isinstance(type_, ArrayType) and name == "length":
        if type_.size is None:
            return ctx.error(pos, "only an array with a size or with initial values has a `length`")
        return tree.Constant(pos, INT, type_.size)
    return _no_member(ctx, type_, node)


def _static_member(ctx: Context, left: Qualifier, node: ast.Member) -> tree.Expr | Qualifier:
    name, pos, type_ = node.name, node.pos, left.type
    if left.param is not None:
        return ctx.error(pos, f"type parameter `{left.name}` has no variables")
    if isinstance(type_, EnumType) and name in type_.members:
        return tree.Constant(pos, type_, type_.members[name])
    if not isinstance(type_, ClassType):
        return _no_member(ctx, type_, node)
    if name == "typeId":
        if type_.cls.is_abstract:
            return ctx.error(pos, f"`{type_}` is abstract, and only a concrete class has a `typeId`")
        return tree.TypeId(pos, INT, type_)
    named = left.module.lookup(name) if left.module else members_named(ctx, type_.cls, name)
    found = _variable_or_class(ctx, named, type_.cls, pos)
    if isinstance(found, Class):
        args = tuple(type_.bindings.get(param, param) for param in found.type_params)
        return Qualifier(name, found.apply(args))
    if isinstance(found, Variable):
        if found.is_field:
            return field(ctx, left.object or implicit_this(ctx, found, pos), found, pos)
        return _global(ctx, found, view(type_, found), pos)
    if found:
        return found
    if module := (left.module or type_.cls.members).module(name):
        return Qualifier(name, type_, module, left.object)
    return _no_member(ctx, type_, node)


def _variable_or_class(
    ctx: Context, named: list[Symbol], through: Class, pos: Pos
) -> Variable | Class | tree.Expr | None:
    hidden = None
    for member in named:
        if isinstance(member, Variable | Class):
            if is_visible(member, ctx.scope, through):
                return member
            hidden = hidden or member
    if hidden and not hidden.is_private:
        return hidden  # Wurst does not enforce `protected` for variables, and libraries depend on that
    return hidden and report_hidden(ctx, hidden, pos)


def _no_member(ctx: Context, type_: Type, node: ast.Member) -> tree.Expr:
    name = node.name
    if is_incomplete(type_):
        return invalid(node.pos)
    if name == "typeId":
        return ctx.error(node.pos, f"`{type_}` has no `typeId`: only classes and their objects do")
    if isinstance(type_, EnumType):
        known = type_.members
    elif isinstance(type_, TupleType):
        known = type_.field_index
    else:
        known = dict.fromkeys(type_.cls.members.names() if isinstance(type_, ClassType) else ())
    if name in known or ctx.scope.namespace.extensions(name, type_):
        hints = [f"help: it is a method; call it with `{name}(...)`"]
    else:
        hints = ctx.program.messages.suggest(name, known)
    kind = "member" if isinstance(type_, EnumType) else "field"
    return ctx.error(node.pos, f"`{type_}` has no {kind} `{name}`", *hints)


def nullable_receiver(ctx: Context, left: tree.Expr | Qualifier, pos: Pos, out: list[tree.Stmt]) -> tree.Expr:
    if isinstance(left, Qualifier):
        return ctx.error(pos, f"`?.` needs an object, and `{left.name}` is not one")
    if not left.type.is_nullable:
        return ctx.error(pos, f"`?.` is of no use on `{left.type}`, which is never null")
    return ctx.evaluate_once(left, "receiver", out)


def unless_null(
    ctx: Context, subject: tree.Expr, value: tree.Expr, prelude: list[tree.Stmt], *, is_used: bool
) -> tree.Expr:
    pos = value.pos
    test = tree.Binary(pos, BOOL, "!=", subject, tree.Constant(pos, subject.type, None))
    if value.type is VOID or not is_used:
        return tree.Block(
            pos, VOID, [*prelude, tree.If(pos, [(test, [tree.Evaluate(pos, value)])], [])], None
        )
    if not value.type.is_nullable:
        hint = "help: test the receiver with `!= null` instead"
        return ctx.error(pos, f"`?.` can give null, which `{value.type}` cannot be", hint)
    choice = tree.Conditional(pos, value.type, test, value, tree.Constant(pos, value.type, None))
    return tree.Block(pos, value.type, prelude, choice)
