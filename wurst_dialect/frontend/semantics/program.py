"""A whole program, checked lazily: a dependency costs little more than the parts of it that are used."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from wurst_dialect.diagnostics import CompileError, Diagnostic, Pos
from wurst_dialect.frontend.project import Sources
from wurst_dialect.frontend.semantics import bodies, tree
from wurst_dialect.frontend.semantics.calls import default_constructor
from wurst_dialect.frontend.semantics.constants import array_size
from wurst_dialect.frontend.semantics.declarations import check_namespace, check_symbol
from wurst_dialect.frontend.semantics.generics import Generics, check_instance
from wurst_dialect.frontend.semantics.imports import check_imports, initialisation_order, missing_imports
from wurst_dialect.frontend.semantics.members import Members, resolve_supertypes
from wurst_dialect.frontend.semantics.messages import Messages, note
from wurst_dialect.frontend.semantics.namespaces import Indexes, Namespace
from wurst_dialect.frontend.semantics.scopes import Scope
from wurst_dialect.frontend.semantics.symbols import Class, Function, Package, Variable
from wurst_dialect.frontend.semantics.types import ArrayType, ClassType, Type
from wurst_dialect.frontend.syntax import ast


class CheckedProgram:
    """Call `check` first. It and the queries below raise `CompileError` with all the errors found so far."""

    def __init__(self, sources: Sources, needs_map: bool = True) -> None:
        files = sources.files
        self.needs_map = needs_map
        """Without it, the things placed in the editor are null, as they are in any test."""
        self.sources = sources
        self.messages = Messages()
        self.indexes = Indexes()
        self.generics = Generics(self)
        self.library_sources = {file.source for file in files if file.is_library}
        self.jass = Package("", None, is_library=False)
        """Everything outside packages."""
        self.namespaces: dict[str, Namespace] = {}
        self.outside_packages = Namespace(self, self.jass)
        self._values: dict[Variable, list[tree.Expr]] = {}
        self._inferring: set[Variable] = set()
        self._initialisations: dict[Class, list[tree.Stmt]] = {}
        self._destructors: dict[Class, Function | None] = {}
        self._bridges: dict[tuple[Function, Function], Function] = {}
        self._has_asked_for_libraries = False
        for file in files:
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

    def check(self) -> None:
        """Checks all of the program's own files."""
        _ = self.packages  # Ordering them reports their cycles.
        check_namespace(self.outside_packages)
        for namespace in self.namespaces.values():
            check_imports(namespace)
            if not namespace.package.is_library:
                check_namespace(namespace)
        for instance in self.generics.instances.values():
            if not instance.scope.package.is_library:
                check_instance(instance)
                for method in instance.methods:
                    check_symbol(method)
        self.raise_errors()

    def raise_errors(self) -> None:
        self.generics.check_uses()
        self.messages.raise_errors()

    @property
    def warnings(self) -> list[Diagnostic]:
        return self.messages.warnings

    @cached_property
    def packages(self) -> list[Package]:
        """In the order of their initialisation."""
        return initialisation_order(self.namespaces)

    def body(self, function: Function) -> list[tree.Stmt]:
        """That of a constructor starts with the superclass's constructor and the fields' initial values."""
        body = self.checked_body(function)
        self.raise_errors()
        return body

    def initial_values(self, variable: Variable) -> list[tree.Expr]:
        """None, one, or those of an array's first elements."""
        values = self.values_of(variable)
        self.raise_errors()
        return values

    def implementation(self, cls: Class, method: Function) -> Function:
        """What a virtual call of `method` runs on an object of `cls`, under the erased signature of `method`.

        For an abstract class or an interface it can be abstract: then a closure supplies it.
        """
        function = cls.members.implementation(method)
        if function is method:
            return method
        if (function, method) not in self._bridges:
            self._bridges[function, method] = bodies.bridge(cls, function, method)
        return self._bridges[function, method]

    def destructor(self, cls: Class) -> Function | None:
        """All the `ondestroy` blocks of the class. It may be a superclass's function."""
        if cls not in self._destructors:
            self._destructors[cls] = bodies.destructor(cls)
        return self._destructors[cls]

    def instance_method(self, requirement: Function, subject: Type, pos: Pos) -> Function:
        assert requirement.owner is not None
        instance = self.generics.instance(requirement.owner, subject)
        method = instance.method_for(requirement) if instance else None
        if method is None:
            raise CompileError.at(
                pos, f"no instance of `{requirement.owner}` gives `{subject}` a `{requirement.name}`"
            )
        return method

    def default_constructor(self, type_: Type, pos: Pos) -> Function:
        found = default_constructor(type_)
        if isinstance(found, str):
            raise CompileError.at(pos, found)
        return found

    # What follows is for the checker's own modules, and only records errors.

    @cached_property
    def annotations(self) -> dict[str, str]:
        """The names of the functions marked `@annotation`, by their lower case."""
        functions = self.indexes.functions
        return {
            name.lower(): name
            for name in functions.by_name
            if any(entry.decl.modifiers.annotation("annotation") for entry in functions.named(name))
        }

    def checked_body(self, function: Function) -> list[tree.Stmt]:
        if function.body is None:
            function.body = function.make_body() if function.make_body else bodies.check_function(function)
        return function.body

    def values_of(self, variable: Variable) -> list[tree.Expr]:
        type_ = variable.type
        if variable not in self._values:
            self._values[variable] = bodies.check_variable(variable, type_)[1] if variable.decl.value else []
        return self._values[variable]

    def variable_type(self, variable: Variable) -> Type:
        decl = variable.decl
        if variable in self._inferring:
            return variable.scope.error(
                decl.pos, f"the type of `{decl.name}` depends on itself", "help: write it out"
            )
        self._inferring.add(variable)
        if decl.type is None:
            type_, self._values[variable] = bodies.check_variable(variable, None)
        else:
            type_ = variable.scope.resolve_type(decl.type)
            if (
                isinstance(type_, ArrayType)
                and type_.size is None
                and isinstance(decl.value, ast.ArrayLiteral)
            ):
                type_ = ArrayType(type_.element, len(decl.value.items))
        self._inferring.remove(variable)
        return type_

    def initialisation(self, cls: Class) -> list[tree.Stmt]:
        if cls not in self._initialisations:
            self._initialisations[cls] = bodies.initialisation(cls)
        return self._initialisations[cls]

    def members(self, cls: Class) -> Members:
        return Members(cls, cls.decl, cls.scope)

    def supertypes(self, cls: Class) -> list[ClassType]:
        return resolve_supertypes(cls)

    def array_size(self, node: ast.Expr, scope: Scope) -> int | None:
        return array_size(node, scope)

    def suggest(self, name: str, known: Iterable[str]) -> list[str]:
        """The hints for a top-level name that nothing declares."""
        hints = self.messages.suggest(name, known)
        if hints or self.sources.has_jass_api or self._has_asked_for_libraries:
            return hints
        self._has_asked_for_libraries = True
        return ["note: the game's natives need `--jass-api DIR`, and the standard library `--lib DIR`"]

    def has_missing_import(self, namespace: Namespace) -> bool:
        """Then any unknown name may be from that package, and is not worth an error of its own."""
        passed_on = (line.public for other in namespace.imported for line in missing_imports(other))
        return bool(missing_imports(namespace)) or any(passed_on)
