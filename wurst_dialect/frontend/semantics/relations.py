"""Subtyping, and the inference of type arguments."""

from __future__ import annotations

from collections.abc import Iterable

from wurst_dialect.frontend.semantics.types import (
    BOOL,
    ERROR,
    HANDLE,
    INT,
    INT_LITERAL,
    NULL,
    REAL,
    ArrayType,
    Bindings,
    ClassType,
    HandleType,
    Type,
    TypeParam,
    VarargType,
    substitute,
)


class UnionType(Type):
    """The type of a conditional whose branches are unrelated: it fits where both do. No tree keeps one."""

    def __init__(self, first: Type, second: Type) -> None:
        super().__init__(f"({first} or {second})")
        self.options = (first, second)


def is_int(type_: Type) -> bool:
    return type_ is INT or type_ is INT_LITERAL


def is_number(type_: Type) -> bool:
    return type_ is INT or type_ is REAL or type_ is INT_LITERAL


def is_erased(type_: Type) -> bool:
    return isinstance(type_, TypeParam) and type_.is_erased


def has_error(type_: Type) -> bool:
    return type_ is ERROR or (isinstance(type_, ClassType) and any(map(has_error, type_.args)))


def same(left: Type, right: Type) -> bool:
    if left is right or has_error(left) or has_error(right):
        return True
    if isinstance(left, ArrayType | VarargType) and isinstance(right, ArrayType | VarargType):
        return type(left) is type(right) and same(left.element, right.element)
    return False


def fits(actual: Type, wanted: Type, in_jass: bool = False) -> bool:
    """Whether a value of type `actual` may stand where `wanted` is asked for."""
    if actual is wanted or actual is ERROR or wanted is ERROR:
        return True
    if actual is INT_LITERAL:
        return wanted is INT or wanted is REAL
    if actual is INT:
        return in_jass and wanted is REAL
    if actual is NULL:
        return wanted.is_nullable or (in_jass and (wanted is BOOL or is_number(wanted)))
    if isinstance(actual, ClassType):
        if not isinstance(wanted, ClassType):
            return False
        ancestor = actual.ancestors.get(wanted.cls)
        return ancestor is not None and same(ancestor, wanted)
    if isinstance(actual, HandleType):
        return actual.extends(wanted)
    if isinstance(actual, TypeParam):
        return actual.is_handle and wanted is HANDLE
    if isinstance(actual, UnionType):
        return all(fits(option, wanted, in_jass) for option in actual.options)
    return isinstance(actual, VarargType) and same(actual, wanted)


def join(first: Type, second: Type) -> Type:
    if fits(first, second):
        return first if first is ERROR else second
    return first if fits(second, first) else UnionType(first, second)


def common_supertype(union: UnionType) -> Type | None:
    first = union.options[0]
    while isinstance(first, UnionType):
        first = first.options[0]
    if isinstance(first, ClassType):
        return next((ancestor for ancestor in first.ancestors.values() if fits(union, ancestor)), None)
    handle = first if isinstance(first, HandleType) else None
    while handle is not None and not fits(union, handle):
        handle = handle.parent
    return handle


class Inference:
    """The type arguments of one call, as far as its arguments have shown them.

    A pattern is a type as the callee declares it. It is substituted once at most, so a recursive call, where
    a parameter is both unknown and a type of the caller, needs no renaming.
    """

    __slots__ = ("bindings", "in_jass", "unbound")

    def __init__(self, known: Bindings, unknown: Iterable[TypeParam] = (), in_jass: bool = False) -> None:
        self.bindings = dict(known)
        self.unbound = list(unknown)
        self.in_jass = in_jass

    def bind(self, param: TypeParam, type_: Type) -> None:
        self.unbound.remove(param)
        self.bindings[param] = type_

    def apply(self, pattern: Type) -> Type:
        return substitute(pattern, self.bindings)

    def is_open(self, pattern: Type) -> bool:
        if isinstance(pattern, ClassType):
            return pattern.is_generic and any(map(self.is_open, pattern.args))
        return pattern in self.unbound

    def match(self, actual: Type, pattern: Type, exactly: bool = False) -> bool:
        if not (self.unbound and self.is_open(pattern)):
            wanted = substitute(pattern, self.bindings)
            return same(actual, wanted) if exactly else fits(actual, wanted, self.in_jass)
        if isinstance(pattern, TypeParam):
            known = common_supertype(actual) if isinstance(actual, UnionType) else actual
            if known is None or isinstance(known, ArrayType | VarargType):
                return False
            self.bind(pattern, INT if known is INT_LITERAL else known)
            return True
        assert isinstance(pattern, ClassType)
        if isinstance(actual, UnionType):
            return all(self.match(option, pattern) for option in actual.options)
        if actual is ERROR:
            return all(self.match(ERROR, arg) for arg in pattern.args)
        if not isinstance(actual, ClassType):
            return actual is NULL and not exactly
        ancestor = actual.ancestors.get(pattern.cls)
        if ancestor is None or (exactly and ancestor is not actual):
            return False
        return all(self.match(a, p, True) for a, p in zip(ancestor.args, pattern.args, strict=True))
