"""Choosing among the functions of one name, inferring type arguments, and building the call."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from wurst_dialect.diagnostics import Diagnostic, Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks.closures import check_closure, could_implement
from wurst_dialect.frontend.semantics.checks.context import Context, convert, invalid
from wurst_dialect.frontend.semantics.members import view
from wurst_dialect.frontend.semantics.messages import count, note
from wurst_dialect.frontend.semantics.relations import Inference, fits, has_error, is_erased
from wurst_dialect.frontend.semantics.symbols import Function, Local, signature
from wurst_dialect.frontend.semantics.types import (
    ERROR,
    INT,
    INT_LITERAL,
    NO_BINDINGS,
    NULL,
    REAL,
    Bindings,
    ClassType,
    Type,
    TypeParam,
    VarargType,
    substitute,
)
from wurst_dialect.frontend.syntax import ast

Argument: TypeAlias = tree.Expr | ast.Expr
"""A closure stays syntax until the overload, and with it the closure's type, is known."""

# More overloads than this would bury the error under notes.
MAX_LISTED_OVERLOADS = 6

_NOTHING_TO_INFER = Inference(NO_BINDINGS)


def arguments(ctx: Context, nodes: Sequence[ast.Expr]) -> list[Argument]:
    return [node if _needs_target(node) else ctx.expr(node) for node in nodes]


def _needs_target(node: ast.Expr) -> bool:
    if isinstance(node, ast.Conditional):
        return _needs_target(node.if_true) or _needs_target(node.if_false)
    return isinstance(node, ast.Closure)


def abandon(ctx: Context, args: Sequence[Argument], pos: Pos) -> tree.Expr:
    """Gives up on a call whose error is reported, but still looks for errors inside its closures."""
    for arg in args:
        if isinstance(arg, ast.Expr):
            ctx.expr(arg, ERROR)
    return invalid(pos)


class Candidate:
    """A function that a call may mean. `extended` is the receiver of an extension function."""

    __slots__ = ("extended", "function", "inference", "keeps_types", "known", "unknown")

    def __init__(
        self,
        function: Function,
        known: Bindings = NO_BINDINGS,
        unknown: Sequence[TypeParam] | None = None,
        extended: tree.Expr | None = None,
        keeps_types: bool = False,
    ) -> None:
        self.function = function
        self.known = known
        self.unknown = function.type_params if unknown is None else unknown
        self.extended = extended
        self.keeps_types = keeps_types
        """True for the function of a type class, whose instances take values as they are even under `<T>`."""
        self.inference: Inference

    def parameter(self, index: int) -> tuple[Local, Type]:
        params = self.function.params
        param = params[index] if index < len(params) else params[-1]
        return param, param.type.element if isinstance(param.type, VarargType) else param.type

    def takes(self, number: int) -> bool:
        declared = len(self.function.params)
        return number == declared or (self.function.is_vararg and number >= declared - 1)

    def first_misfit(self, ctx: Context, type_args: Sequence[Type], args: Sequence[Argument]) -> int | None:
        """The index of the first argument that does not fit; -1 if the trouble lies elsewhere."""
        self.inference = inference = Inference(self.known, self.unknown, ctx.in_jass)
        if not self.takes(len(args)) or len(type_args) > len(self.unknown):
            return -1
        for param, type_ in zip(self.unknown, type_args, strict=False):
            inference.bind(param, type_)
        if (
            self.extended
            and self.function.this
            and not inference.match(self.extended.type, self.function.this.type)
        ):
            return -1
        order = range(len(args))
        if inference.unbound:
            order = sorted(order, key=lambda index: _vagueness(args[index]))
        for index in order:
            arg, pattern = args[index], self.parameter(index)[1]
            if isinstance(arg, tree.Expr):
                is_plain = arg.type is pattern and not pattern.is_generic
                if not (is_plain or inference.match(arg.type, pattern)):
                    return index
            elif isinstance(arg, ast.Closure) and not could_implement(ctx, arg, pattern, inference):
                return index
        return None

    def finish(self, ctx: Context, args: Sequence[Argument], pos: Pos) -> list[tree.Expr]:
        """Checks the closures, and converts each argument to the type that the function declares."""
        inference = self.inference
        values: list[tree.Expr] = []
        for index, arg in enumerate(args):
            if isinstance(arg, ast.Closure):
                arg = check_closure(ctx, arg, self.parameter(index)[1], inference)
            elif isinstance(arg, ast.Expr):
                param, pattern = self.parameter(index)
                arg = ctx.expect(arg, inference.apply(pattern), f"for parameter `{param.name}`")
            values.append(arg)
        for param in list(inference.unbound):
            if any(isinstance(arg, ast.Expr) for arg in args):
                inference.bind(param, INT)  # only a closure's unused result mentions it
                continue
            if not any(has_error(value.type) for value in values):
                name = self.function.name if self.function.kind != "constructor" else self.function.owner
                written = ", ".join(map(str, self.unknown))
                hint = f"help: write a type for each parameter of `{name}<{written}>`"
                ctx.error(pos, f"cannot infer type parameter `{param}`", hint)
            inference.bind(param, ERROR)
        if self.unknown:
            ctx.program.note_type_arguments(self._bounded(), ctx.scope, pos)
        return [self.pass_value(ctx, value, self.parameter(index)[1]) for index, value in enumerate(values)]

    def _bounded(self) -> Bindings:
        return {param: self.inference.bindings[param] for param in self.unknown if param.decl.bounds}

    def pass_value(self, ctx: Context, value: tree.Expr, declared: Type) -> tree.Expr:
        if not declared.is_generic:
            return value if value.type is declared else convert(value, declared)
        wanted = self.inference.apply(declared)
        value = convert(value, wanted)
        return ctx.to_index(value, wanted) if self._erases(declared) and value.type is not ERROR else value

    def _erases(self, declared: Type) -> bool:
        return is_erased(declared) and not self.keeps_types

    def result(self, ctx: Context, call: tree.Expr) -> tree.Expr:
        """Types a new call node."""
        declared = call.type = self.function.returns
        if declared.is_generic:
            call.type = self.inference.apply(declared)
            if self._erases(declared):
                return ctx.from_index(call, call.type)
        return call


def _vagueness(arg: Argument) -> int:
    """Arguments that say most about a type parameter bind it first."""
    return 2 if isinstance(arg, ast.Expr) else 1 if arg.type is NULL else 0


def applicable(
    ctx: Context, candidates: Sequence[Candidate], type_args: Sequence[Type], args: Sequence[Argument]
) -> list[Candidate]:
    return [found for found in candidates if found.first_misfit(ctx, type_args, args) is None]


def resolve(
    ctx: Context,
    pos: Pos,
    candidates: Sequence[Candidate],
    type_args: Sequence[Type],
    args: Sequence[Argument],
) -> tuple[Candidate, list[tree.Expr]] | None:
    """The function that the arguments select, and their values. None after an error."""
    only = candidates[0]
    if len(candidates) == 1 and not (only.unknown or only.known or type_args):
        values = _plain_values(only.function, args)
        if values is not None:
            only.inference = _NOTHING_TO_INFER
            ctx.note_use(only.function, pos)
            return only, values
    fitting = applicable(ctx, candidates, type_args, args)
    if not fitting:
        _report_no_fit(ctx, pos, candidates, type_args, args)
        return None
    if len(fitting) > 1 and any(isinstance(arg, ast.Expr) for arg in args):
        fitting = _try_closures(ctx, pos, fitting, type_args, args)
    if len(fitting) > 1:
        fitting = _preferred(ctx, fitting, args)
    if len(fitting) > 1:
        types = [arg.type for arg in args if isinstance(arg, tree.Expr)]
        if not any(map(has_error, types + [p.type for found in fitting for p in found.function.params])):
            is_vague = len({_inferred_parameters(found, args) for found in fitting}) > 1
            hints = ["help: write the types of the closure's parameters"] if is_vague else []
            message = f"the call of {_subject(fitting[0])} is ambiguous"
            ctx.error(pos, message, *hints, *_listing(fitting, "it could be"))
        abandon(ctx, args, pos)
        return None
    ctx.note_use(fitting[0].function, pos)
    return fitting[0], fitting[0].finish(ctx, args, pos)


def _plain_values(function: Function, args: Sequence[Argument]) -> list[tree.Expr] | None:
    """A short cut for most calls, which have one candidate, no type parameters and no closure."""
    if len(args) != len(function.params) or function.is_vararg:
        return None
    values: list[tree.Expr] = []
    for arg, param in zip(args, function.params, strict=True):
        if not isinstance(arg, tree.Expr) or param.type.is_generic or not fits(arg.type, param.type):
            return None
        values.append(arg if arg.type is param.type else convert(arg, param.type))
    return values


def _try_closures(
    ctx: Context, pos: Pos, fitting: list[Candidate], type_args: Sequence[Type], args: Sequence[Argument]
) -> list[Candidate]:
    """Keeps the overloads under which the bodies of the closures are right, or else the least wrong one."""
    # An enclosing trial repeats this call. Trying every overload again would be exponential in the nesting.
    earlier = [found for found in fitting if found.function is ctx.overload_choices.get(pos)]
    if earlier:
        return earlier
    if len({_inferred_parameters(found, args) for found in fitting}) > 1:
        fitting = _preferred(ctx, fitting, args)
        if len({_inferred_parameters(found, args) for found in fitting}) > 1:
            return fitting  # one body does not choose between two meanings of its parameters
    errors, error_counts = ctx.errors, list[int]()
    for candidate in fitting:
        ctx.errors = []
        candidate.finish(ctx, args, pos)
        error_counts.append(len(ctx.errors))
        candidate.first_misfit(ctx, type_args, args)
    ctx.errors = errors
    fewest = min(error_counts)
    kept = [found for found, number in zip(fitting, error_counts, strict=True) if number == fewest]
    kept = kept[:1] if fewest else _preferred(ctx, kept, args)
    if len(kept) == 1:
        ctx.overload_choices[pos] = kept[0].function
    return kept


def _inferred_parameters(candidate: Candidate, args: Sequence[Argument]) -> tuple[Type, ...]:
    types: list[Type] = []
    for index, arg in enumerate(args):
        target = candidate.inference.apply(candidate.parameter(index)[1])
        if isinstance(arg, ast.Closure) and isinstance(target, ClassType):
            method = target.cls.members.unimplemented[0]
            pairs = zip(arg.params, method.params, strict=True)
            types += [
                substitute(given.type, view(target, method)) for param, given in pairs if not param.type
            ]
    return tuple(types)


def _preferred(ctx: Context, fitting: list[Candidate], args: Sequence[Argument]) -> list[Candidate]:
    def receiver_type(candidate: Candidate) -> Type | None:
        function = candidate.function
        if function.owner is not None:
            return candidate.inference.apply(function.owner.type)
        return candidate.inference.apply(function.this.type) if function.this else None

    def is_outdone(candidate: Candidate, other: Candidate) -> bool:
        mine, theirs = receiver_type(candidate), receiver_type(other)
        if mine is None or theirs is None or mine is theirs:
            return False
        if candidate.function.is_extension != other.function.is_extension:
            return candidate.function.is_extension
        return fits(theirs, mine)

    def widenings(candidate: Candidate) -> int:
        pairs = [(arg, candidate.parameter(index)[1]) for index, arg in enumerate(args)]
        if candidate.extended and candidate.function.this:
            pairs.append((candidate.extended, candidate.function.this.type))
        return sum(isinstance(a, tree.Expr) and a.type in (INT_LITERAL, INT) and p is REAL for a, p in pairs)

    flaws: list[Callable[[Candidate], int]] = [
        lambda found: bool(found.inference.unbound) and not any(isinstance(arg, ast.Expr) for arg in args),
        lambda found: any(is_outdone(found, other) for other in fitting),
        lambda found: found.function.modifiers.annotation("ifnotdefined") is not None,
        lambda found: found.function.is_abstract,
        widenings,
        lambda found: found.function.owner is None and found.function.package is not ctx.scope.package,
    ]
    for flaw in flaws:
        scores = [flaw(candidate) for candidate in fitting]
        fitting = [found for found, score in zip(fitting, scores, strict=True) if score == min(scores)]
        if len(fitting) == 1:
            break
    # Several files may declare one native.
    return fitting[:1] if all(found.function.kind == "native" for found in fitting) else fitting


def _subject(candidate: Candidate) -> str:
    function = candidate.function
    return (
        f"the constructor of `{function.owner}`" if function.kind == "constructor" else f"`{function.name}`"
    )


def _listing(candidates: Sequence[Candidate], lead: str) -> Iterator[Diagnostic]:
    for found in candidates[:MAX_LISTED_OVERLOADS]:
        yield note(found.function.pos, f"{lead} `{signature(found.function, found.known)}`")


def _report_no_fit(
    ctx: Context,
    pos: Pos,
    candidates: Sequence[Candidate],
    type_args: Sequence[Type],
    args: Sequence[Argument],
) -> None:
    likely = [found for found in candidates if found.takes(len(args))] or candidates
    candidate, subject = likely[0], _subject(likely[0])
    function, index = candidate.function, candidate.first_misfit(ctx, type_args, args)
    assert index is not None
    declared = _listing(likely, "declared as")
    if len(likely) > 1:
        found = ", ".join(str(arg.type) if isinstance(arg, tree.Expr) else "a closure" for arg in args)
        ctx.error(pos, f"no overload of {subject} takes ({found})", *_listing(likely, "there is"))
    elif not candidate.takes(len(args)):
        wanted = count(len(function.params) - function.is_vararg, "argument")
        ctx.error(
            pos, f"{subject} takes {'at least ' * function.is_vararg}{wanted}, not {len(args)}", *declared
        )
    elif len(type_args) > len(candidate.unknown):
        ctx.error(
            pos, f"{subject} takes {count(len(candidate.unknown), 'type argument')}, not {len(type_args)}"
        )
    elif index < 0:
        ctx.error(pos, f"the receiver does not agree with the type arguments of {subject}", *declared)
    else:
        (param, pattern), arg = candidate.parameter(index), args[index]
        if isinstance(arg, tree.Expr):
            place = f"for parameter `{param.name}` of {subject}"
            ctx.mismatch(arg, candidate.inference.apply(pattern), place, *declared)
        elif isinstance(arg, ast.Closure):
            errors = len(ctx.errors)
            check_closure(ctx, arg, pattern, candidate.inference)
            if len(ctx.errors) == errors:
                ctx.error(arg.pos, f"this closure does not fit parameter `{param.name}` of {subject}")
            return
    abandon(ctx, args, pos)
