"""What can be assigned to, by whom, and how."""

from __future__ import annotations

from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.context import Context
from wurst_dialect.frontend.semantics.messages import note
from wurst_dialect.frontend.semantics.symbols import Function, Local, Variable
from wurst_dialect.frontend.semantics.types import ERROR, ArrayType

Place = tree.LocalRef | tree.GlobalRef | tree.FieldRef | tree.TupleField | tree.Element


def store(ctx: Context, target: tree.Expr, value: tree.Expr) -> tree.Stmt:
    """`target` is the expression that reads the place."""
    place = ctx.stored_forms.get(target, target)
    if not isinstance(place, Place):
        return tree.Evaluate(target.pos, value)  # `check_writable` has refused it
    return tree.Assign(target.pos, place, value if place is target else ctx.to_index(value, target.type))


def check_writable(ctx: Context, target: tree.Expr) -> None:
    pos, place = target.pos, ctx.stored_forms.get(target, target)
    if isinstance(target.type, ArrayType):
        ctx.error(pos, "cannot assign to a whole array", "help: pick an element with `[index]`")
        return
    while isinstance(place, tree.TupleField):
        place = place.tuple
    if isinstance(place, tree.LocalRef):
        _check_local(ctx, place.local, target)
    elif isinstance(place, tree.GlobalRef | tree.FieldRef):
        variable = place.variable if isinstance(place, tree.GlobalRef) else place.field
        in_constructor = isinstance(ctx.symbol, Function) and ctx.symbol.kind == "constructor"
        if variable.is_constant and not (variable.is_field and in_constructor):
            hint = (
                "note: only a constructor may set it" if variable.is_field else "help: declare it with `var`"
            )
            ctx.error(pos, f"cannot assign to the constant `{variable.name}`", hint)
        check_readonly(ctx, place)
    elif isinstance(place, tree.Element):
        check_readonly(ctx, place.array)
    elif place in ctx.stored_forms:
        ctx.error(pos, "old generics store a tuple as one int, so it can only be assigned whole")
    elif isinstance(target, tree.TupleField):
        ctx.error(pos, "this assigns to a temporary copy of a tuple, and has no effect")
    elif target.type is not ERROR:
        ctx.error(pos, "cannot assign to this: it is not a variable")


def _check_local(ctx: Context, local: Local, target: tree.Expr) -> None:
    local.is_reassigned = ctx.assigns_locals = True
    if local in ctx.counters:
        hint = "help: copy it into a `var`, or loop with `while`"
        ctx.warning("changed-loop-variable", target.pos, f"changing `{local.name}` steers the loop", hint)
    if local is ctx.body_states[-1].closure:
        ctx.error(target.pos, "cannot assign to `it`, which is the closure itself and not a variable")
    elif local.role == "this":
        ctx.error(
            target.pos, "cannot change `this`, which is a copy of the tuple", "help: return a new tuple"
        )
    elif local.is_constant:
        kind = "constant" if local.role == "variable" else "parameter"
        hint = "help: declare it with `var`" if kind == "constant" else "help: copy it into a `var` first"
        ctx.error(
            target.pos, f"cannot assign to the {kind} `{local.name}`", hint, note(local.pos, "declared here")
        )


def check_readonly(ctx: Context, place: tree.Expr) -> None:
    if not isinstance(place, tree.GlobalRef | tree.FieldRef):
        return
    variable: Variable = place.variable if isinstance(place, tree.GlobalRef) else place.field
    if "readonly" not in variable.modifiers.words:
        return
    if variable.home is None:
        allowed, owner = variable.package is ctx.scope.package, f"package `{variable.package}`"
    else:
        inside = ctx.scope.enclosing if variable.home.user else ctx.scope.enclosing[:1]
        allowed, owner = variable.home in inside, f"{variable.home.decl.kind} `{variable.home.decl.name}`"
    if not allowed:
        ctx.error(place.pos, f"`{variable.name}` is readonly, and only {owner} may assign to it")


def is_same_place(first: tree.Expr, second: tree.Expr) -> bool:
    match first, second:
        case tree.LocalRef(), tree.LocalRef():
            return first.local is second.local
        case tree.GlobalRef(), tree.GlobalRef():
            return first.variable is second.variable and first.bindings == second.bindings
        case tree.FieldRef(), tree.FieldRef():
            return first.field is second.field and is_same_place(first.object, second.object)
        case tree.TupleField(), tree.TupleField():
            return first.index == second.index and is_same_place(first.tuple, second.tuple)
        case tree.Element(), tree.Element():
            return is_same_place(first.array, second.array) and is_same_place(first.index, second.index)
        case tree.Constant(), tree.Constant():
            return first.value == second.value
        case _:
            return False


def pin(ctx: Context, target: tree.Expr, out: list[tree.Stmt]) -> tree.Expr:
    """The same place with its object and index evaluated in `out`, to be read and then written."""
    place = ctx.stored_forms.get(target, target)
    if isinstance(place, tree.FieldRef):
        place.object = ctx.evaluate_once(place.object, "object", out)
    elif isinstance(place, tree.Element):
        pin(ctx, place.array, out)
        place.index = ctx.evaluate_once(place.index, "index", out)
    elif isinstance(place, tree.TupleField):
        pin(ctx, place.tuple, out)
    return target
