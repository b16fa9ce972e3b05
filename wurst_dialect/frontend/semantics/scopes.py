"""The place of a declaration (its package, class and type parameters), and the types written there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics.messages import Note, count, note
from wurst_dialect.frontend.semantics.symbols import Class
from wurst_dialect.frontend.semantics.types import (
    BOOL,
    CODE,
    ERROR,
    HANDLE,
    INT,
    REAL,
    STRING,
    ArrayType,
    ClassType,
    Type,
    TypeParam,
    VarargType,
)
from wurst_dialect.frontend.syntax import ast

if TYPE_CHECKING:
    from wurst_dialect.frontend.semantics.members import Members
    from wurst_dialect.frontend.semantics.namespaces import Namespace, TypeDefinition

BUILT_IN_TYPES: dict[str, Type] = {
    "int": INT,
    "integer": INT,
    "real": REAL,
    "bool": BOOL,
    "boolean": BOOL,
    "string": STRING,
    "code": CODE,
    "handle": HANDLE,
}


class Scope:
    def __init__(self, namespace: Namespace, parent: Scope | None = None) -> None:
        self.namespace = namespace
        self.program = namespace.program
        self.package = namespace.package
        self.members: Members | None = parent.members if parent else None
        self.enclosing: tuple[Members, ...] = parent.enclosing if parent else ()
        """The class and module bodies around it, innermost first."""
        self.type_params: dict[str, tuple[TypeParam, Type]] = parent.type_params if parent else {}
        """Each with what it stands for: itself, or the argument of a module."""
        self.innermost_params: Sequence[TypeParam] = parent.innermost_params if parent else ()
        self.is_static: bool = parent.is_static if parent else False

    def child(self) -> Scope:
        return Scope(self.namespace, self)

    def with_type_params(self, decls: Sequence[ast.TypeParam]) -> tuple[Scope, list[TypeParam]]:
        scope = self.child()
        params = [TypeParam(decl, scope) for decl in decls]
        scope.type_params = self.type_params | {param.name: (param, param) for param in params}
        scope.innermost_params = params
        return scope, params

    def error(self, pos: Pos, message: str, *notes: Note) -> Type:
        self.program.messages.error(pos, message, *notes)
        return ERROR

    def is_library(self, pos: Pos) -> bool:
        return pos[0] in self.program.library_sources

    def parameter_type(self, param: ast.Param) -> Type:
        type_ = self.resolve_type(param.type) if param.type else ERROR
        if isinstance(type_, ArrayType):
            return self.error(param.pos, f"parameter `{param.name}` is an array, and arrays cannot be passed")
        return VarargType(type_) if param.vararg else type_

    def resolve_type(self, expr: ast.TypeExpr) -> Type:
        if isinstance(expr, ast.NamedType):
            return self._named_type(expr)
        if isinstance(expr, ast.ThisType):
            return self._this_type(expr)
        assert isinstance(expr, ast.ArrayType)
        element = self.resolve_type(expr.element)
        if isinstance(element, ArrayType):
            return self.error(expr.pos, "an array cannot hold arrays")
        if element is CODE:
            self.error(expr.pos, "an array cannot hold `code`", "help: store closures or triggers instead")
        return ArrayType(element, self.program.array_size(expr.size, self) if expr.size else None)

    def type_argument(self, expr: ast.TypeExpr) -> Type:
        type_ = self.resolve_type(expr)
        if isinstance(type_, ArrayType):
            return self.error(expr.pos, "an array cannot be a type argument")
        return type_

    def _this_type(self, expr: ast.ThisType) -> Type:
        if expr.scope is None:
            if self.members is None:
                return self.error(expr.pos, "`thistype` has no meaning outside a class or module")
            return self.members.cls.type
        if isinstance(expr.scope, ast.NamedType):
            for members in self.enclosing:
                if members.decl.name == expr.scope.name:
                    return members.cls.type
        return self.resolve_type(expr.scope)

    def _named_type(self, expr: ast.NamedType) -> Type:
        found: Type | Class | None
        if expr.scope is not None:
            outer = self._this_type(ast.ThisType(expr.pos, expr.scope))
            if not isinstance(outer, ClassType):
                return ERROR if outer is ERROR else self.error(expr.pos, f"`{outer}` has no nested classes")
            found = outer.cls.members.nested_class(expr.name)
            if found is None:
                return self.error(expr.pos, f"class `{outer}` has no nested class `{expr.name}`")
            found = found.apply(tuple(outer.bindings.get(param, param) for param in found.type_params))
        else:
            found = (
                BUILT_IN_TYPES.get(expr.name)
                or self._type_param(expr)
                or self.definition(expr.name, expr.pos)
            )
            if found is None:
                return self.report_unknown_type(expr.name, expr.pos)
            if isinstance(found, Class):
                if found.decl.kind == "module":
                    hint = "help: a module is only for `use`; inside it, write `thistype`"
                    return self.error(expr.pos, f"module `{found.name}` is not a type", hint)
                found = found.type
            elif expr.args:
                return self.error(expr.pos, f"`{expr.name}` takes no type arguments")
            else:
                return found
        return self._apply(found, expr) if expr.args or found.args else found

    def _type_param(self, expr: ast.NamedType) -> Type | None:
        found = self.type_params.get(expr.name)
        if found is None:
            return None
        param, type_ = found
        cls = self.members.cls if self.members else None
        if (
            self.is_static
            and param.is_erased
            and cls
            and cls.decl.kind != "module"
            and param in cls.type_params
        ):
            hint = f"help: declare it as `<{param}:>` to give each instance of the class its own statics"
            self.error(expr.pos, f"a static member cannot use the class's type parameter `{param}`", hint)
        return type_

    def _apply(self, generic: ClassType, expr: ast.NamedType) -> Type:
        cls = generic.cls
        own = cls.decl.type_params
        if own and self.innermost_params and (own[0].bounds is None) != self.innermost_params[0].is_erased:
            kinds = ("old", "new") if own[0].bounds is None else ("new", "old")
            self.error(
                expr.pos,
                f"`{cls.name}` uses {kinds[0]} generics, and this declaration uses {kinds[1]} ones",
                "help: write the type parameters of both as `<T>`, or of both as `<T:>`",
            )
        if not expr.args:
            return generic
        args = tuple(map(self.type_argument, expr.args))
        if len(args) != len(own):
            return self.error(
                expr.pos, f"`{cls.name}` takes {count(len(own), 'type argument')}, not {len(args)}"
            )
        applied = cls.apply(generic.args[: len(generic.args) - len(own)] + args)
        self.program.note_type_arguments(applied.bindings, self, expr.pos)
        return applied

    def definition(self, name: str, pos: Pos) -> TypeDefinition | None:
        """The class, module, enum, tuple or native type of that name."""
        for members in self.enclosing:
            for symbol in members.declared.get(name, ()):
                if isinstance(symbol, Class):
                    return symbol
        entries = self.namespace.nearest(self.program.indexes.types, name)
        if not entries:
            return next(filter(None, (members.nested_class(name) for members in self.enclosing)), None)
        self.namespace.note_use(entries[0].namespace)
        if entries[0].namespace is not entries[-1].namespace:
            places = (note(entry.decl.pos, "it could be this one") for entry in entries)
            self.error(pos, f"type `{name}` is ambiguous", *places)
        return entries[0].item

    def type_class(self, expr: ast.TypeExpr) -> Class | None:
        if not isinstance(expr, ast.NamedType):
            self.error(expr.pos, "a type class must be an interface")
            return None
        found = self.definition(expr.name, expr.pos)
        if found is None:
            self.report_unknown_type(expr.name, expr.pos, "interface")
            return None
        if not isinstance(found, Class) or not found.is_interface:
            reason = "it is not an interface"
        elif len(found.type_params) != 1:
            reason = f"it needs exactly one type parameter, and has {len(found.type_params)}"
        elif found.decl.implements:
            reason = "it extends another interface"
        elif generic := next((f for f in found.members.functions if f.type_params), None):
            reason = f"its function `{generic.name}` has type parameters of its own"
        else:
            return found
        self.error(expr.pos, f"`{expr.name}` cannot be a type class: {reason}")
        return None

    def report_unknown_type(self, name: str, pos: Pos, kind: str = "type") -> Type:
        if self.program.has_missing_import(self.namespace):
            return ERROR
        unseen = self.namespace.why_unseen(self.program.indexes.types, name, f"{kind} `{name}`")
        message, hints = unseen or (
            f"cannot find {kind} `{name}`",
            self.program.suggest(name, self.type_names()),
        )
        return self.error(pos, message, *hints)

    def type_names(self) -> Iterator[str]:
        yield from BUILT_IN_TYPES
        yield from self.type_params
        yield from self.namespace.visible_names(self.program.indexes.types)
