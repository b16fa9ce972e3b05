"""The top-level names of packages: what each declares, what it sees through imports, and `@config`."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

from wurst_dialect.frontend.semantics.relations import Inference, same
from wurst_dialect.frontend.semantics.scopes import BUILT_IN_TYPES, Scope
from wurst_dialect.frontend.semantics.symbols import Class, Function, Local, Package, Symbol, Variable
from wurst_dialect.frontend.semantics.types import (
    NO_BINDINGS,
    ClassType,
    EnumType,
    HandleType,
    TupleType,
    Type,
    substitute,
)
from wurst_dialect.frontend.syntax import ast

if TYPE_CHECKING:
    from wurst_dialect.frontend.semantics.declared import DeclaredProgram

CONFIG_SUFFIX = "_config"

TypeDefinition: TypeAlias = Class | EnumType | TupleType | HandleType
_Item = TypeVar("_Item")


class Entry(NamedTuple, Generic[_Item]):
    item: _Item
    decl: ast.Decl
    namespace: Namespace


class Index(Generic[_Item]):
    """The top-level declarations of one kind in the whole program, by name and then by package."""

    def __init__(self, *kinds: type[ast.Decl]) -> None:
        self.kinds = kinds
        self.by_name: dict[str, dict[Namespace, list[Entry[_Item]]]] = {}

    def add(self, item: _Item, decl: ast.Decl, namespace: Namespace) -> None:
        self.by_name.setdefault(decl.name, {}).setdefault(namespace, []).append(Entry(item, decl, namespace))

    def named(self, name: str) -> list[Entry[_Item]]:
        return [entry for entries in self.by_name.get(name, {}).values() for entry in entries]

    def among(self, namespaces: Collection[Namespace], name: str) -> list[Entry[_Item]]:
        homes = self.by_name.get(name)
        if homes is None:
            return []
        few, many = (homes, namespaces) if len(homes) <= len(namespaces) else (namespaces, homes)
        return [entry for home in few if home in many for entry in homes[home]]


class Indexes:
    def __init__(self) -> None:
        self.types = Index[TypeDefinition](ast.ClassDecl, ast.EnumDecl, ast.TupleDecl, ast.NativeTypeDecl)
        self.variables = Index[Variable](ast.VarDecl)
        self.functions = Index[Function](ast.FunctionDecl, ast.TupleDecl)
        self.extensions = Index[Function](ast.FunctionDecl)


class TupleConstructor(Function):
    """`vec2(x, y)`, which takes part in overloading like any function."""

    def __init__(self, type_: TupleType) -> None:
        super().__init__(type_.decl, type_.scope)
        self.returns = self.tuple = type_

    @cached_property
    def params(self) -> list[Local]:
        fields = zip(self.tuple.decl.fields, self.tuple.field_types, strict=True)
        return [Local(field.name, field.pos, type_, "parameter") for field, type_ in fields]


class Namespace:
    def __init__(self, program: DeclaredProgram, package: Package) -> None:
        self.program = program
        self.package = package
        self.scope = Scope(self)
        self.types: list[TypeDefinition] = []
        self.instance_decls: list[ast.InstanceDecl] = []
        self._functions: dict[str, list[Function]] = {}
        self._extensions: dict[str, dict[Class | Type | None, list[Function]]] = {}
        self._applicable: dict[tuple[str, Type], list[Function]] = {}

    def declare(self, decl: ast.Decl) -> None:
        scope, indexes = self.scope, self.program.indexes
        if isinstance(decl, ast.FunctionDecl):
            function = Function(decl, scope)
            self.package.symbols.append(function)
            (indexes.extensions if function.is_extension else indexes.functions).add(function, decl, self)
        elif isinstance(decl, ast.VarDecl):
            variable = Variable(decl, scope)
            self.package.symbols.append(variable)
            indexes.variables.add(variable, decl, self)
        elif isinstance(decl, ast.InitDecl):
            self.package.symbols.append(Function(decl, scope, "init"))
        elif isinstance(decl, ast.InstanceDecl):
            self.instance_decls.append(decl)
        else:
            self.types.append(self._define_type(decl))
            indexes.types.add(self.types[-1], decl, self)

    def _define_type(self, decl: ast.Decl) -> TypeDefinition:
        if isinstance(decl, ast.ClassDecl):
            cls = Class(decl, self.scope)
            if decl.kind != "module":
                self.package.symbols.append(cls)
            return cls
        if isinstance(decl, ast.EnumDecl):
            return EnumType(decl, self.scope)
        if isinstance(decl, ast.TupleDecl):
            type_ = TupleType(decl, self.scope)
            self.program.indexes.functions.add(TupleConstructor(type_), decl, self)
            return type_
        assert isinstance(decl, ast.NativeTypeDecl)
        return HandleType(decl.name, (decl, self.scope))

    @cached_property
    def imports(self) -> list[tuple[ast.Import, Namespace]]:
        known = self.program.namespaces
        written = self.package.decl.imports if self.package.decl else ()
        return [(line, known[line.name]) for line in written if line.name in known]

    @property
    def missing_imports(self) -> list[ast.Import]:
        written = self.package.decl.imports if self.package.decl else ()
        return [line for line in written if line.name not in self.program.namespaces]

    @cached_property
    def imported(self) -> Collection[Namespace]:
        """What it imports, and what those pass on with `import public`."""
        return self._and_passed_on(namespace for _, namespace in self.imports)

    @cached_property
    def passed_on(self) -> Collection[Namespace]:
        """What importing it gives besides itself."""
        return self._and_passed_on(namespace for line, namespace in self.imports if line.public)

    def _and_passed_on(self, imported: Iterable[Namespace]) -> Collection[Namespace]:
        found = dict.fromkeys(imported)
        pending = list(found)
        for passing_on in pending:
            for line, namespace in passing_on.imports:
                if line.public and namespace not in found:
                    found[namespace] = None
                    pending.append(namespace)
        found.pop(self, None)
        return found

    @cached_property
    def hidden_file(self) -> Path | None:
        """The file of a library that has a package of this one's name, if this one is the user's."""
        decl, path = self.package.decl, self.program.sources.library.unread.get(self.package.name)
        if decl is None or path is None or self.package.is_library:
            return None
        return None if os.path.realpath(path) == os.path.realpath(decl.pos[0].name) else path

    @cached_property
    def config(self) -> Namespace | None:
        return self.program.namespaces.get(self.package.name + CONFIG_SUFFIX)

    def _tiers(self, index: Index[_Item], name: str) -> Iterator[list[Entry[_Item]]]:
        homes = index.by_name.get(name)
        if homes is None:
            return
        if self in homes:
            yield homes[self]
        if imported := [e for e in index.among(self.imported, name) if "public" in e.decl.modifiers.words]:
            yield imported
        outside = self.program.outside_packages
        if outside in homes and outside is not self:
            yield homes[outside]

    def nearest(self, index: Index[_Item], name: str) -> Sequence[Entry[_Item]]:
        """Its own declarations of a name, or else the imported ones, or else those outside packages."""
        return next(self._tiers(index, name), ())

    def visible(self, index: Index[_Item], name: str) -> list[_Item]:
        return [entry.item for tier in self._tiers(index, name) for entry in tier]

    def hidden(self, index: Index[_Item], name: str) -> list[_Item]:
        """What its imports declare under that name without `public`."""
        return [e.item for e in index.among(self.imported, name) if "public" not in e.decl.modifiers.words]

    def note_use(self, other: Namespace) -> None:
        """Its code names something that the other declares."""
        self.program.uses.add((self, other))

    def note_use_of(self, index: Index[_Item], name: str) -> None:
        for other in index.by_name.get(name, ()):
            self.note_use(other)

    def own(self, index: Index[_Item], name: str) -> list[_Item]:
        return [entry.item for entry in index.among((self,), name)]

    def visible_names(self, index: Index[_Item]) -> Iterator[str]:
        return (name for name in index.by_name if self.nearest(index, name))

    def functions(self, name: str) -> list[Function]:
        found = self._functions.get(name)
        if found is None:
            visible = self.visible(self.program.indexes.functions, name)
            found = self._functions[name] = list(dict.fromkeys(map(configured_function, visible)))
        return found

    def extensions(self, name: str, type_: Type) -> list[Function]:
        """The visible extension functions of that name for a receiver of that type."""
        found = self._applicable.get((name, type_))
        if found is None:
            by_receiver = self._extensions.get(name)
            if by_receiver is None:
                by_receiver = self._extensions[name] = {}
                visible = self.visible(self.program.indexes.extensions, name)
                for function in dict.fromkeys(map(configured_function, visible)):
                    by_receiver.setdefault(_receiver_key(function), []).append(function)
            keys = [None, *type_.ancestors] if isinstance(type_, ClassType) else [None, type_]
            found = [f for key in keys for f in by_receiver.get(key, ()) if extends(f, type_)]
            self._applicable[name, type_] = found
        return found

    def why_unseen(
        self, index: Index[_Item], name: str, what: str, receiver: Type | None = None
    ) -> tuple[str, list[str]] | None:
        """The message and hint for a name that is declared, but not for this package to see."""
        entries = index.named(name)
        if receiver is not None:
            entries = [e for e in entries if isinstance(e.item, Function) and extends(e.item, receiver)]
        for entry in sorted(entries, key=lambda entry: entry.namespace not in self.imported):
            home = entry.namespace.package.name
            if self.package.decl is None:
                return f"Jass code cannot use {what} of package `{home}`", []
            if "public" in entry.decl.modifiers.words:
                return f"{what} is not imported", [f"help: add `import {home}`"]
            if entry.namespace in self.imported:
                return f"{what} is private to package `{home}`", ["help: declare it `public`"]
        unread = self.program.sources.library.exports(name) if self.package.decl else ()
        homes = dict.fromkeys(
            home for home, decl in unread if isinstance(decl, index.kinds) and _may_extend(decl, receiver)
        )
        return (
            (f"{what} is not imported", [f"help: add `import {home}`" for home in homes]) if homes else None
        )


def _may_extend(decl: ast.Decl, receiver: Type | None) -> bool:
    """Judges by names alone, since the types of an unread package are not known."""
    written = decl.receiver if isinstance(decl, ast.FunctionDecl) else None
    if not isinstance(written, ast.NamedType) or receiver is None:
        return written is None and receiver is None
    names = [cls.name for cls in receiver.ancestors] if isinstance(receiver, ClassType) else [receiver.name]
    return written.name in names or str(BUILT_IN_TYPES.get(written.name)) in names


def _receiver_key(function: Function) -> Class | Type | None:
    """What narrows down the receivers that it can take, if anything does."""
    type_ = function.this.type if function.this else None
    return type_.cls if isinstance(type_, ClassType) else type_ if isinstance(type_, TupleType) else None


def extends(function: Function, type_: Type) -> bool:
    assert function.this is not None
    return Inference(NO_BINDINGS, function.type_params).match(type_, function.this.type)


def _is_config(symbol: Symbol) -> bool:
    return symbol.modifiers.annotation("config") is not None


def _same_signature(left: Function, right: Function) -> bool:
    def types(function: Function) -> list[Type]:
        renamed = dict(zip(function.type_params, left.type_params, strict=True))
        takes = [function.this, *function.params] if function.this else function.params
        return [substitute(type_, renamed) for type_ in (function.returns, *(param.type for param in takes))]

    return (
        len(left.params) == len(right.params)
        and left.has_type_params_of(right)
        and all(map(same, types(left), types(right)))
    )


def counterparts(function: Function, namespace: Namespace) -> Iterator[Function]:
    """The functions of a package that could replace `function`, or be replaced by it."""
    indexes = namespace.program.indexes
    named = namespace.own(indexes.extensions if function.is_extension else indexes.functions, function.name)
    return (other for other in named if _same_signature(other, function))


def configured_function(function: Function) -> Function:
    config = function.scope.namespace.config
    return next(filter(_is_config, counterparts(function, config)), function) if config else function


def configured_variable(variable: Variable) -> Variable:
    config = variable.scope.namespace.config
    overrides = config.own(config.program.indexes.variables, variable.name) if config else ()
    return next(filter(_is_config, overrides), variable)
