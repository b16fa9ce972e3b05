"""The types of Wurst. All but array types are interned, so `is` compares them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from wurst_dialect.frontend.syntax import ast

if TYPE_CHECKING:
    from wurst_dialect.frontend.semantics.scopes import Scope
    from wurst_dialect.frontend.semantics.symbols import Class


class Type:
    is_generic = False
    """Whether a type parameter occurs in it."""
    is_nullable = False

    def __init__(self, name: str, *, nullable: bool = False) -> None:
        self.name = name
        self.is_nullable = nullable

    def __repr__(self) -> str:
        return self.name


INT = Type("int")
REAL = Type("real")
BOOL = Type("boolean")
STRING = Type("string", nullable=True)
CODE = Type("code", nullable=True)
VOID = Type("nothing")

# `specialise` turns these two into INT.
INT_LITERAL = Type("int")
"""The one kind of int that may stand for a real."""
NULL = Type("null", nullable=True)

ERROR = Type("?", nullable=True)
"""The type of what has been reported already. It fits everywhere, so one mistake gives one message."""


class HandleType(Type):
    """`handle`, or a native type."""

    def __init__(self, name: str, declared: tuple[ast.NativeTypeDecl, Scope] | None = None) -> None:
        super().__init__(name, nullable=True)
        self.declared = declared

    @cached_property
    def parent(self) -> HandleType | None:
        if self.declared is None:
            return None
        decl, scope = self.declared
        self.parent = None  # what a cycle sees
        parent = scope.resolve_type(decl.extends) if decl.extends else None
        if not isinstance(parent, HandleType):
            return None
        if parent.extends(self):
            scope.error(decl.pos, f"type `{self.name}` extends itself")
            return None
        return parent

    def extends(self, other: Type) -> bool:
        handle: HandleType | None = self
        while handle is not None and handle is not other:
            handle = handle.parent
        return handle is other


HANDLE = HandleType("handle")


class EnumType(Type):
    """Its values are the ints 0, 1, ... of `members`."""

    def __init__(self, decl: ast.EnumDecl, scope: Scope) -> None:
        super().__init__(decl.name)
        self.decl = decl
        self.scope = scope
        self.members = {member.name: value for value, member in enumerate(decl.members)}


class TupleType(Type):
    def __init__(self, decl: ast.TupleDecl, scope: Scope) -> None:
        super().__init__(decl.name)
        self.decl = decl
        self.scope = scope
        self.field_index = {field.name: index for index, field in enumerate(decl.fields)}

    @cached_property
    def field_types(self) -> list[Type]:
        return [self.scope.parameter_type(field) for field in self.decl.fields]

    @cached_property
    def scalar_count(self) -> int:
        return sum(field.scalar_count if isinstance(field, TupleType) else 1 for field in self.field_types)


class TypeParam(Type):
    """`<T:>`, which is specialised, or the old `<T>`, whose values are all ints (`is_erased`)."""

    is_generic = True

    def __init__(self, decl: ast.TypeParam, scope: Scope) -> None:
        bounds = decl.bounds or ()
        self.type_classes = [b for b in bounds if not (isinstance(b, ast.NamedType) and b.name == "handle")]
        self.is_handle = len(self.type_classes) < len(bounds)
        """Whether it has the built-in bound `handle`."""
        super().__init__(decl.name, nullable=decl.bounds is None or self.is_handle)
        self.decl = decl
        self.scope = scope
        self.is_erased = decl.bounds is None

    @cached_property
    def bounds(self) -> list[Class]:
        """The interfaces of `type_classes`, without those in error."""
        return [interface for interface in map(self._bound, self.type_classes) if interface]

    def _bound(self, expr: ast.TypeExpr) -> Class | None:
        if isinstance(expr, ast.NamedType) and expr.args:
            self.scope.error(expr.pos, f"a bound takes no type arguments: `{self}` is its argument")
            return None
        return self.scope.type_class(expr)

    @property
    def demands(self) -> object:
        """Equal for two parameters that take the same arguments in the same way."""
        return self.is_erased, self.is_handle, set(self.bounds)

    @property
    def written(self) -> str:
        bounds = " and ".join(b.name for b in self.decl.bounds or () if isinstance(b, ast.NamedType))
        return self.name if self.is_erased else f"{self.name}: {bounds}".rstrip()


class ClassType(Type):
    """A class or interface with one argument for each of `cls.type_params`. Made by `Class.apply`."""

    def __init__(self, cls: Class, args: tuple[Type, ...]) -> None:
        written = args[len(args) - len(cls.decl.type_params) :]
        super().__init__(f"{cls.name}<{', '.join(map(repr, written))}>" if written else cls.name)
        self.cls = cls
        self.args = args
        self.is_nullable = True
        self.is_generic = any(arg.is_generic for arg in args)
        self.bindings: Bindings = dict(zip(cls.type_params, args, strict=True))

    @cached_property
    def ancestors(self) -> dict[Class, ClassType]:
        """Itself and all its supertypes, by class: the superclasses from the nearest, then the interfaces."""
        if self is not self.cls.type:
            inherited = self.cls.type.ancestors
            return {cls: substitute_class(found, self.bindings) for cls, found in inherited.items()}
        if len(self.cls.supertypes) == 1:
            return {self.cls: self} | self.cls.supertypes[0].ancestors
        result: dict[Class, ClassType] = {self.cls: self}
        for parent in self.cls.supertypes:
            for cls, found in parent.ancestors.items():
                result.setdefault(cls, found)
        return dict(sorted(result.items(), key=lambda item: item[0].is_interface and item[0] is not self.cls))


class ArrayType(Type):
    """`size` is the declared size or the number of initial values, if there is one."""

    def __init__(self, element: Type, size: int | None) -> None:
        super().__init__(f"{element} array")
        self.element = element
        self.size = size
        self.is_generic = element.is_generic


class VarargType(Type):
    """The type of a `vararg` parameter."""

    def __init__(self, element: Type) -> None:
        super().__init__(f"vararg {element}")
        self.element = element
        self.is_generic = element.is_generic


Bindings: TypeAlias = Mapping[TypeParam, Type]
NO_BINDINGS: Bindings = {}


def stand_ins(params: Iterable[TypeParam]) -> Bindings:
    """Type arguments for generic code that runs although nothing uses it."""
    return {param: HANDLE if param.is_handle else INT for param in params}


def substitute(type_: Type, bindings: Bindings) -> Type:
    if not type_.is_generic:
        return type_
    if isinstance(type_, TypeParam):
        return bindings.get(type_, type_)
    if isinstance(type_, ClassType):
        return substitute_class(type_, bindings)
    if isinstance(type_, ArrayType):
        return ArrayType(substitute(type_.element, bindings), type_.size)
    assert isinstance(type_, VarargType)
    return VarargType(substitute(type_.element, bindings))


def substitute_class(type_: ClassType, bindings: Bindings) -> ClassType:
    if not type_.is_generic:
        return type_
    return type_.cls.apply(tuple(substitute(arg, bindings) for arg in type_.args))


def specialise(type_: Type, bindings: Bindings) -> Type:
    """The type at run time: each `<T:>` comes from `bindings`; each old `<T>` and its argument is INT."""
    if isinstance(type_, ClassType):
        if not type_.args:
            return type_
        pairs = type_.bindings.items()
        return type_.cls.apply(tuple(INT if p.is_erased else specialise(arg, bindings) for p, arg in pairs))
    if isinstance(type_, TypeParam):
        return INT if type_.is_erased else bindings.get(type_, INT)
    if isinstance(type_, ArrayType):
        return ArrayType(specialise(type_.element, bindings), type_.size)
    if isinstance(type_, VarargType):
        return VarargType(specialise(type_.element, bindings))
    return INT if type_ is INT_LITERAL or type_ is NULL else type_


def is_index(type_: Type) -> bool:
    """Whether the values of a type are ints already, so that old generics store them as they are."""
    return type_ in (INT, NULL, ERROR) or isinstance(type_, ClassType | EnumType | TypeParam)
