"""What a program declares. Symbols compare by identity, and resolve their types on first use.

Modules are gone at this level: each `use` gives the class its own copies of the module's members.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics.types import (
    VOID,
    Bindings,
    ClassType,
    Type,
    TypeParam,
    VarargType,
    substitute,
)
from wurst_dialect.frontend.syntax import ast

if TYPE_CHECKING:
    from wurst_dialect.frontend.semantics.members import Members
    from wurst_dialect.frontend.semantics.scopes import Scope


class Local:
    """A local variable, a parameter, `this`, or a temporary. Names need not be unique in a function."""

    __slots__ = ("depth", "is_constant", "is_read", "is_reassigned", "name", "pos", "role", "type")

    def __init__(
        self,
        name: str,
        pos: Pos,
        type_: Type,
        role: Literal["variable", "parameter", "closure parameter", "this", "temporary"] = "temporary",
    ) -> None:
        self.name = name
        self.pos = pos
        self.type = type_
        self.role = role
        self.is_constant = False
        self.is_read = False
        self.is_reassigned = False
        """Whether an `Assign` writes it or one of its tuple fields. Final once its body is checked."""
        self.depth = 0
        """How many closures lie around its declaration."""

    def __repr__(self) -> str:
        return self.name


class Symbol:
    """Something declared in a package, a class or a Jass file. `scope` is where its names are looked up."""

    def __init__(self, decl: ast.Decl, scope: Scope) -> None:
        self.decl = decl
        self.name = decl.name
        self.pos = decl.pos
        self.modifiers = decl.modifiers
        self.scope = scope
        self.home: Members | None = scope.members
        """The body of the class or module that declares it."""
        self.owner: Class | None = scope.members.cls if scope.members else None
        self.package: Package = self.owner.package if self.owner else scope.package
        self.is_static = "static" in decl.modifiers.words
        self.is_private = "private" in decl.modifiers.words

    def __repr__(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name


class Variable(Symbol):
    """A global, a static field or a field. Two fields of a class can share a name, through modules."""

    decl: ast.VarDecl

    def __init__(self, decl: ast.VarDecl, scope: Scope) -> None:
        super().__init__(decl, scope)
        self.is_field = self.owner is not None and not self.is_static
        self.is_constant = decl.constant

    @cached_property
    def type(self) -> Type:
        return self.scope.program.variable_type(self)

    @property
    def template_params(self) -> Sequence[TypeParam]:
        """A static field of a `<T:>` class exists once for each binding of these."""
        return self.owner.template_params if self.owner else ()


FunctionKind: TypeAlias = Literal["function", "native", "constructor", "destructor", "init", "closure"]


class Function(Symbol):
    """Anything with a body, or a native. `CheckedProgram.body` gives the body."""

    def __init__(self, decl: ast.Decl, scope: Scope, kind: FunctionKind = "function") -> None:
        super().__init__(decl, scope)
        self.kind: FunctionKind = kind
        self.type_params: Sequence[TypeParam] = ()
        self.is_extension = False
        self.is_abstract = False
        self.is_method = self.owner is not None and not self.is_static
        if isinstance(decl, ast.FunctionDecl):
            self.is_extension = decl.receiver is not None
            if decl.body is None:
                self.kind = "native"
            elif self.owner is not None:
                in_interface = self.owner.is_interface
                self.is_abstract = decl.body.is_empty if in_interface else "abstract" in decl.modifiers.words
            if decl.type_params:
                self.scope, self.type_params = scope.with_type_params(decl.type_params)
                if self.is_extension:
                    self.scope.innermost_params = ()  # it may bridge old and new generics

    @cached_property
    def this(self) -> Local | None:
        """The first parameter of a method, extension function, constructor, destructor or closure."""
        if isinstance(self.decl, ast.FunctionDecl) and self.decl.receiver is not None:
            return Local("this", self.pos, self.scope.resolve_type(self.decl.receiver), "this")
        if self.owner is None or not self.is_method:
            return None
        return (
            self.owner.this
            if self.kind == "constructor"
            else Local("this", self.pos, self.owner.type, "this")
        )

    @cached_property
    def params(self) -> list[Local]:
        """Without `this`. Only the last can have a `VarargType`."""
        if not isinstance(self.decl, ast.FunctionDecl | ast.ConstructorDecl):
            return []
        return [Local(p.name, p.pos, self.scope.parameter_type(p), "parameter") for p in self.decl.params]

    @cached_property
    def returns(self) -> Type:
        if isinstance(self.decl, ast.FunctionDecl) and self.decl.returns is not None:
            return self.scope.resolve_type(self.decl.returns)
        return VOID

    @cached_property
    def is_vararg(self) -> bool:
        return bool(self.params) and isinstance(self.params[-1].type, VarargType)

    @cached_property
    def template_params(self) -> Sequence[TypeParam]:
        """The `<T:>` parameters that its body can mention: those of its class, then its own."""
        own = [param for param in self.type_params if not param.is_erased]
        return [*self.owner.template_params, *own] if self.owner else own

    def has_type_params_of(self, other: Function) -> bool:
        """Whether the two differ at most in the names of their type parameters."""
        return [param.demands for param in self.type_params] == [param.demands for param in other.type_params]


class Class(Symbol):
    """A class or an interface. (A module is checked on its own as if it were one; no tree mentions that.)"""

    decl: ast.ClassDecl

    def __init__(self, decl: ast.ClassDecl, scope: Scope) -> None:
        super().__init__(decl, scope)
        self.is_interface = decl.kind == "interface"
        self.is_abstract = decl.kind != "class" or "abstract" in decl.modifiers.words
        self.has_faulty_parent = False
        self.is_inherited = False
        self.module_copies = 0
        self.scope, own = scope.with_type_params(decl.type_params) if decl.type_params else (scope, ())
        self.type_params: tuple[TypeParam, ...] = (*(self.owner.type_params if self.owner else ()), *own)
        """Those of the classes around it, then its own."""
        self.template_params = [param for param in self.type_params if not param.is_erased]
        """The class exists once for each binding of these."""
        self._types: dict[tuple[Type, ...], ClassType] = {}
        self.type = self.apply(self.type_params)

    def apply(self, args: tuple[Type, ...]) -> ClassType:
        found = self._types.get(args)
        if found is None:
            found = self._types[args] = ClassType(self, args)
        return found

    @cached_property
    def supertypes(self) -> list[ClassType]:
        """The superclass, if any, and then the interfaces."""
        return self.scope.program.supertypes(self)

    @cached_property
    def is_incomplete(self) -> bool:
        """Whether a supertype or module is in error at any distance, so that a missing member is no news."""
        return any(parent.cls.is_incomplete for parent in self.supertypes) or self._lacks_parent()

    def _lacks_parent(self) -> bool:
        list(self.members.bodies())  # Expanding the modules reports their errors.
        return self.has_faulty_parent

    @property
    def superclass(self) -> ClassType | None:
        parents = self.supertypes
        return parents[0] if parents and not parents[0].cls.is_interface else None

    @cached_property
    def this(self) -> Local:
        """The object under construction, which the constructors and the initial values of fields share."""
        return Local("this", self.pos, self.type, "this")

    @cached_property
    def members(self) -> Members:
        return self.scope.program.members(self)

    @cached_property
    def fields(self) -> list[Variable]:
        """Its own, with those of its modules first. Not the inherited or the static ones."""
        return [s for s in self.members.all_symbols() if isinstance(s, Variable) and s.is_field]


class Package:
    """A package, or everything outside packages (then `name` is empty)."""

    def __init__(self, name: str, decl: ast.Package | None, is_library: bool) -> None:
        self.name = name
        self.decl = decl
        self.is_library = is_library
        self.symbols: list[Symbol] = []
        """Its variables, functions, `init` blocks and classes, in source order."""

    def __repr__(self) -> str:
        return self.name

    def all_symbols(self) -> Iterator[Symbol]:
        """`symbols` in the order of initialisation.

        A class that is not passive comes after its superclass, and is followed by its members and then
        by its nested classes.
        """
        seen: set[Class] = set()

        def walk(symbols: Sequence[Symbol]) -> Iterator[Symbol]:
            for symbol in symbols:
                if not isinstance(symbol, Class) or symbol.decl.is_passive:
                    yield symbol
                elif symbol not in seen:
                    seen.add(symbol)
                    parent = symbol.superclass.cls if symbol.superclass else None
                    if parent and parent.package is self and not (parent.owner or parent.decl.is_passive):
                        yield from walk([parent])
                    yield symbol
                    yield from walk(sorted(symbol.members.all_symbols(), key=lambda s: isinstance(s, Class)))

        return walk(self.symbols)


def signature(function: Function, bindings: Bindings | None = None) -> str:
    bindings = bindings or {}
    params = ", ".join(f"{substitute(param.type, bindings)} {param.name}" for param in function.params)
    result = "" if function.returns is VOID else f" returns {substitute(function.returns, bindings)}"
    receiver = f"{function.this.type}." if function.is_extension and function.this else ""
    return f"{receiver}{function.name}({params}){result}"
