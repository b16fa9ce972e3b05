"""The top-level names of packages: what each declares, what it sees through imports, and `@config`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

from wurst_dialect.frontend.semantics.relations import same
from wurst_dialect.frontend.semantics.scopes import Scope
from wurst_dialect.frontend.semantics.symbols import Class, Function, Local, Package, Symbol, Variable
from wurst_dialect.frontend.semantics.types import EnumType, HandleType, TupleType, Type
from wurst_dialect.frontend.syntax import ast

if TYPE_CHECKING:
    from wurst_dialect.frontend.semantics.program import Program

CONFIG_SUFFIX = "_config"

TypeDefinition: TypeAlias = Class | EnumType | TupleType | HandleType
_Item = TypeVar("_Item")


class Entry(NamedTuple, Generic[_Item]):
    item: _Item
    decl: ast.Decl
    namespace: Namespace


Index: TypeAlias = dict[str, list[Entry[_Item]]]


class Indexes:
    """Every top-level declaration of the program, by name. A look-up filters these few by its imports."""

    def __init__(self) -> None:
        self.types: Index[TypeDefinition] = {}
        self.variables: Index[Variable] = {}
        self.functions: Index[Function] = {}
        self.extensions: Index[Function] = {}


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
    def __init__(self, program: Program, package: Package) -> None:
        self.program = program
        self.package = package
        self.scope = Scope(self)
        self.types: list[TypeDefinition] = []
        self.instance_decls: list[ast.InstanceDecl] = []
        self.extensions_by_receiver: dict[tuple[str, Type], list[Function]] = {}
        self._functions: dict[str, list[Function]] = {}
        self._extensions: dict[str, list[Function]] = {}

    def declare(self, decl: ast.Decl) -> None:
        scope, indexes = self.scope, self.program.indexes
        if isinstance(decl, ast.FunctionDecl):
            function = Function(decl, scope)
            self.package.symbols.append(function)
            self._enter(indexes.extensions if function.is_extension else indexes.functions, function, decl)
        elif isinstance(decl, ast.VarDecl):
            variable = Variable(decl, scope)
            self.package.symbols.append(variable)
            self._enter(indexes.variables, variable, decl)
        elif isinstance(decl, ast.InitDecl):
            self.package.symbols.append(Function(decl, scope, "init"))
        elif isinstance(decl, ast.InstanceDecl):
            self.instance_decls.append(decl)
        else:
            self.types.append(self._define_type(decl))
            self._enter(indexes.types, self.types[-1], decl)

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
            self._enter(self.program.indexes.functions, TupleConstructor(type_), decl)
            return type_
        assert isinstance(decl, ast.NativeTypeDecl)
        return HandleType(decl.name, (decl, self.scope))

    def _enter(self, index: Index[_Item], item: _Item, decl: ast.Decl) -> None:
        index.setdefault(decl.name, []).append(Entry(item, decl, self))

    @cached_property
    def imports(self) -> list[tuple[ast.Import, Namespace]]:
        known = self.program.namespaces
        written = self.package.decl.imports if self.package.decl else ()
        return [(line, known[line.name]) for line in written if line.name in known]

    @cached_property
    def imported(self) -> set[Namespace]:
        """What it imports, and what those pass on with `import public`."""
        found = {namespace for _, namespace in self.imports}
        pending = list(found)
        while pending:
            for line, namespace in pending.pop().imports:
                if line.public and namespace not in found:
                    found.add(namespace)
                    pending.append(namespace)
        return found - {self}

    @cached_property
    def config(self) -> Namespace | None:
        return self.program.namespaces.get(self.package.name + CONFIG_SUFFIX)

    def _tiers(self, entries: list[Entry[_Item]]) -> Iterator[list[Entry[_Item]]]:
        yield [entry for entry in entries if entry.namespace is self]
        yield [e for e in entries if e.namespace in self.imported and "public" in e.decl.modifiers.words]
        if self.package.decl is not None:
            yield [entry for entry in entries if entry.namespace.package.decl is None]

    def nearest(self, index: Index[_Item], name: str) -> list[Entry[_Item]]:
        """Its own declarations of a name, or else the imported ones, or else those outside packages."""
        for tier in self._tiers(index[name]) if name in index else ():
            if tier:
                return tier
        return []

    def visible(self, index: Index[_Item], name: str) -> list[_Item]:
        return [entry.item for tier in self._tiers(index.get(name, [])) for entry in tier]

    def hidden(self, index: Index[_Item], name: str) -> list[_Item]:
        """What its imports declare under that name without `public`."""
        entries = (entry for entry in index.get(name, ()) if entry.namespace in self.imported)
        return [entry.item for entry in entries if "public" not in entry.decl.modifiers.words]

    def own(self, index: Index[_Item], name: str) -> list[_Item]:
        return [entry.item for entry in index.get(name, ()) if entry.namespace is self]

    def visible_names(self, index: Index[_Item]) -> Iterator[str]:
        return (name for name in index if self.nearest(index, name))

    def functions(self, name: str) -> list[Function]:
        found = self._functions.get(name)
        if found is None:
            visible = self.visible(self.program.indexes.functions, name)
            found = self._functions[name] = list(dict.fromkeys(map(configured_function, visible)))
        return found

    def extensions(self, name: str) -> list[Function]:
        found = self._extensions.get(name)
        if found is None:
            found = self._extensions[name] = self.visible(self.program.indexes.extensions, name)
        return found

    def why_unseen(self, entries: list[Entry[_Item]], what: str) -> tuple[str, list[str]] | None:
        """The message and hint for a name that is declared, but not for this package to see."""
        for entry in sorted(entries, key=lambda entry: entry.namespace not in self.imported):
            home = entry.namespace.package.name
            if self.package.decl is None:
                return f"Jass code cannot use {what} of package `{home}`", []
            if "public" in entry.decl.modifiers.words:
                return f"{what} is not imported", [f"help: add `import {home}`"]
            if entry.namespace in self.imported:
                return f"{what} is private to package `{home}`", ["help: declare it `public`"]
        return None


def _is_config(symbol: Symbol) -> bool:
    return symbol.modifiers.annotation("config") is not None


def same_signature(left: Function, right: Function) -> bool:
    def types(function: Function) -> list[Type]:
        return [function.returns, *(param.type for param in function.params)]

    return len(left.params) == len(right.params) and all(map(same, types(left), types(right)))


def configured_function(function: Function) -> Function:
    config = function.scope.namespace.config
    overrides = config.own(config.program.indexes.functions, function.name) if config else ()
    return next((f for f in overrides if _is_config(f) and same_signature(f, function)), function)


def configured_variable(variable: Variable) -> Variable:
    config = variable.scope.namespace.config
    overrides = config.own(config.program.indexes.variables, variable.name) if config else ()
    return next(filter(_is_config, overrides), variable)
