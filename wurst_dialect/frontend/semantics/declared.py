"""All that a program declares: the root that types, symbols and scopes share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.project import Sources
from wurst_dialect.frontend.semantics.members import Members, resolve_supertypes
from wurst_dialect.frontend.semantics.messages import Messages, note
from wurst_dialect.frontend.semantics.namespaces import Indexes, Namespace
from wurst_dialect.frontend.semantics.scopes import Scope
from wurst_dialect.frontend.semantics.symbols import Class, Package, Variable
from wurst_dialect.frontend.semantics.types import Bindings, ClassType, Type, is_index
from wurst_dialect.frontend.syntax import ast

Use: TypeAlias = ast.Decl | tuple[Namespace, Namespace | Type]
"""What is called or read; or a package with one whose names it uses, or with a type that it has converted.

All copies of a module's member have one declaration.
"""


class DeclaredProgram(ABC):
    """Two types depend on an expression, and so on the checkers above: those are the abstract methods."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.messages = Messages()
        self.indexes = Indexes()
        self.library_sources = {file.source for file in sources.files if file.is_library}
        self.jass = Package("", None, is_library=False)
        """Everything outside packages."""
        self.namespaces: dict[str, Namespace] = {}
        self.outside_packages = Namespace(self, self.jass)
        self.type_arguments: deque[tuple[Bindings, Scope, Pos]] = deque()
        """Those in the user's files that are not checked yet."""
        self.first_written: dict[Type, Scope] = {}
        """Where each type was first the argument of an old generic."""
        self.uses: set[Use] = set()
        """Those of the code that is being checked."""
        self.member_names = Counter[str]()
        """How many members have each name, so that looking for most names needs no walk up a hierarchy."""
        self.has_asked_for_libraries = False
        for file in sources.files:
            for decl in file.jass_decls:
                self.outside_packages.declare(decl)
            for package in file.packages:
                self._add_package(package, file.is_library)

    def _add_package(self, decl: ast.Package, is_library: bool) -> None:
        if (first := self.namespaces.get(decl.name)) and first.package.decl:
            earlier = note(first.package.decl.pos, "first here")
            self.messages.error(decl.pos, f"package `{decl.name}` is already defined", earlier)
            return
        namespace = self.namespaces[decl.name] = Namespace(self, Package(decl.name, decl, is_library))
        for member in decl.decls:
            namespace.declare(member)

    @abstractmethod
    def variable_type(self, variable: Variable) -> Type:
        """The written type, or that of the initial value."""

    @abstractmethod
    def array_size(self, node: ast.Expr, scope: Scope) -> int | None:
        """None after an error."""

    def note_type_arguments(self, bindings: Bindings, scope: Scope, pos: Pos) -> None:
        """They are checked later, since that reads declarations which may be half resolved now."""
        for param, type_ in bindings.items():
            if param.is_erased:
                self.first_written.setdefault(type_, scope)
                if not is_index(type_):
                    self.uses.add((scope.namespace, type_))
        if not scope.is_library(pos):
            self.type_arguments.append((bindings, scope, pos))

    @cached_property
    def annotations(self) -> dict[str, str]:
        """The names of the functions marked `@annotation`, by their lower case."""
        functions = self.indexes.functions
        return {
            name.lower(): name
            for name in functions.by_name
            if any(entry.decl.modifiers.annotation("annotation") for entry in functions.named(name))
        }

    def members(self, cls: Class) -> Members:
        return Members(cls, cls.decl, cls.scope)

    def supertypes(self, cls: Class) -> list[ClassType]:
        return resolve_supertypes(cls)

    def suggest(self, name: str, known: Iterable[str]) -> list[str]:
        """The hints for a top-level name that nothing declares."""
        hints = self.messages.suggest(name, known)
        if hints or self.sources.has_jass_api or self.has_asked_for_libraries:
            return hints
        self.has_asked_for_libraries = True
        return ["note: the game's natives need `--jass-api DIR`, and the standard library `--lib DIR`"]

    def has_missing_import(self, namespace: Namespace) -> bool:
        """Then any unknown name may be from that package, and is not worth an error of its own."""
        passed_on = (line.public for other in namespace.imported for line in other.missing_imports)
        return bool(namespace.missing_imports) or any(passed_on)
