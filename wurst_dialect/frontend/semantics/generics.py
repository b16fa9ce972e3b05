"""What a type argument must provide: index conversions for `<T>`, type class instances for `<T: Bound>`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics.declared import DeclaredProgram
from wurst_dialect.frontend.semantics.messages import count, note
from wurst_dialect.frontend.semantics.relations import fits, has_error, same
from wurst_dialect.frontend.semantics.scopes import Scope
from wurst_dialect.frontend.semantics.symbols import Class, Function, signature
from wurst_dialect.frontend.semantics.types import (
    HANDLE,
    INT,
    NULL,
    ClassType,
    HandleType,
    Type,
    TypeParam,
    is_index,
    specialise,
    substitute,
)
from wurst_dialect.frontend.syntax import ast


class Conversion(NamedTuple):
    to_index: Function
    from_index: Function


class Instance:
    """`implements Interface<subject>`."""

    def __init__(self, decl: ast.InstanceDecl, scope: Scope, interface: Class, subject: Type) -> None:
        self.decl = decl
        self.scope = scope
        self.interface = interface
        self.subject = subject
        self.methods = [Function(method, scope) for method in decl.methods]
        self.bindings = {interface.type_params[-1]: subject}

    def method_for(self, requirement: Function) -> Function | None:
        named = [method for method in self.methods if method.name == requirement.name]
        if len(named) == 1 and len(requirements(self.interface, requirement.name)) == 1:
            return named[0]
        return next((method for method in named if self.mismatch(method, requirement) is None), None)

    def mismatch(self, method: Function, requirement: Function) -> str | None:
        if len(method.params) != len(requirement.params):
            return f"must take {count(len(requirement.params), 'parameter')}"
        for mine, theirs in zip(method.params, requirement.params, strict=True):
            if not same(mine.type, wanted := substitute(theirs.type, self.bindings)):
                return f"must give parameter `{mine.name}` the type `{wanted}`"
        wanted = substitute(requirement.returns, self.bindings)
        return None if same(method.returns, wanted) else f"must return `{wanted}`"


def requirements(interface: Class, name: str) -> list[Function]:
    return [symbol for symbol in interface.members.declared.get(name, ()) if isinstance(symbol, Function)]


class Generics:
    def __init__(self, program: DeclaredProgram) -> None:
        self.program = program
        self._conversions: dict[tuple[Type, object], Conversion | None] = {}
        self.reported: set[tuple[Type, object]] = set()

    def check_uses(self) -> None:
        while self.program.type_arguments:
            bindings, scope, pos = self.program.type_arguments.popleft()
            for param, type_ in bindings.items():
                if not param.is_erased:
                    self._check_bounds(param, type_, scope, pos)
                elif not is_index(type_) and not any(body.user for body in scope.enclosing):
                    self.conversion(type_, scope, pos, only_here=True)

    # Old generics

    def conversion(
        self, type_: Type, scope: Scope, pos: Pos, *, only_here: bool = False
    ) -> Conversion | None:
        """The functions that `scope` sees, or else those seen where the type was made a type argument."""
        written = scope if only_here else self.program.first_written.get(type_, scope)
        homes = (body.cls.scope for body in (*scope.enclosing, *written.enclosing))
        for place in (scope, written, *homes):
            if found := self._visible_conversion(type_, place):
                return found
        if (type_, scope.namespace) not in self.reported:
            self.reported.add((type_, scope.namespace))
            self._report_conversion(type_, scope, pos)
        return None

    def _visible_conversion(self, type_: Type, scope: Scope) -> Conversion | None:
        key = (type_, scope.namespace)
        if key not in self._conversions:
            to_index = _converter(f"{type_}ToIndex", type_, INT, scope)
            from_index = _converter(f"{type_}FromIndex", INT, type_, scope)
            self._conversions[key] = Conversion(to_index, from_index) if to_index and from_index else None
        return self._conversions[key]

    def _report_conversion(self, type_: Type, scope: Scope, pos: Pos) -> None:
        for name, source, target in ((f"{type_}ToIndex", type_, INT), (f"{type_}FromIndex", INT, type_)):
            if _converter(name, source, target, scope) is None:
                wrong = (note(f.pos, f"this is `{signature(f)}`") for f in scope.namespace.functions(name))
                unseen = scope.namespace.why_unseen(self.program.indexes.functions, name, name)
                scope.error(
                    pos,
                    f"storing `{type_}` in old generics needs a function `{name}({source}) returns {target}`",
                    *(unseen[1] if unseen and not scope.namespace.functions(name) else ()),
                    "note: a type parameter declared as `<T:>` takes any type",
                    *wrong,
                )
                return

    # Type classes

    @cached_property
    def instances(self) -> dict[tuple[Class, Type], Instance]:
        table: dict[tuple[Class, Type], Instance] = {}
        for instance in self._declared_instances():
            first = table.setdefault((instance.interface, instance.subject), instance)
            if first is not instance:
                message = f"`{instance.subject}` already has an instance of `{instance.interface.name}`"
                instance.scope.error(instance.decl.pos, message, note(first.decl.pos, "the first one"))
        return table

    def _declared_instances(self) -> Iterator[Instance]:
        for namespace in self.program.namespaces.values():
            for decl in namespace.instance_decls:
                scope, written = namespace.scope, decl.interface
                interface = scope.type_class(written)
                if interface is None:
                    continue
                if not isinstance(written, ast.NamedType) or len(written.args) != 1:
                    scope.error(decl.pos, f"an instance names one type, as in `implements {decl.name}<int>`")
                elif not has_error(subject := scope.type_argument(written.args[0])):
                    yield Instance(decl, scope, interface, subject)

    def instance(self, interface: Class, subject: Type) -> Instance | None:
        """Also finds the instance for a subject whose old type arguments are erased."""
        found = self.instances.get((interface, subject))
        if found is None and isinstance(subject, ClassType) and subject.args:
            for other in self.instances.values():
                if other.interface is interface and specialise(other.subject, {}) is subject:
                    return other
        return found

    def _check_bounds(self, param: TypeParam, type_: Type, scope: Scope, pos: Pos) -> None:
        if param.is_handle and type_ is NULL:
            scope.error(pos, f"cannot infer `{param}: handle` from `null`", "help: write the type argument")
        elif param.is_handle and not (isinstance(type_, HandleType) or fits(type_, HANDLE)):
            scope.error(pos, f"`{type_}` does not meet the bound `{param}: handle`")
        for bound in param.bounds:
            if isinstance(type_, TypeParam):
                satisfied, hint = bound in type_.bounds, f"declare it as `<{type_}: {bound.name}>`"
            else:
                satisfied = has_error(type_) or (bound, type_) in self.instances
                hint = f"declare `implements {bound.name}<{type_}>` beside the interface or the type"
            if not satisfied:
                scope.error(
                    pos, f"`{type_}` does not meet the bound `{param}: {bound.name}`", f"help: {hint}"
                )


def _converter(name: str, source: Type, target: Type, scope: Scope) -> Function | None:
    hidden = scope.namespace.hidden(scope.program.indexes.functions, name)
    for function in (*scope.namespace.functions(name), *hidden):
        if [param.type for param in function.params] == [source] and function.returns is target:
            scope.namespace.note_use(function.scope.namespace)
            return function
    return None
