"""A whole program, checked lazily: a dependency costs little more than the parts of it that are used."""

from __future__ import annotations

from functools import cached_property

from wurst_dialect.diagnostics import CompileError, Diagnostic, Edit, Pos
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.checks import bodies
from wurst_dialect.frontend.semantics.checks.calls import default_constructor
from wurst_dialect.frontend.semantics.checks.constants import array_size
from wurst_dialect.frontend.semantics.checks.declarations import check_namespace, check_symbol
from wurst_dialect.frontend.semantics.checks.instances import check_instance
from wurst_dialect.frontend.semantics.checks.state import Checking
from wurst_dialect.frontend.semantics.checks.unused import warn_of_unused_declarations
from wurst_dialect.frontend.semantics.imports import check_imports, initialisation_order
from wurst_dialect.frontend.semantics.messages import Phase
from wurst_dialect.frontend.semantics.scopes import Scope
from wurst_dialect.frontend.semantics.symbols import Class, Function, Package, Variable
from wurst_dialect.frontend.semantics.types import Type
from wurst_dialect.frontend.syntax import ast


class CheckedProgram(Checking):
    """Call `check` first. It and the queries below raise `CompileError` with all the errors found so far."""

    def check(self) -> None:
        """Checks all of the program's own files. Next is `finish_checking`."""
        _ = self.packages  # Ordering them reports their cycles.
        check_namespace(self, self.outside_packages)
        for namespace in self.namespaces.values():
            check_imports(namespace)
            if not namespace.package.is_library:
                check_namespace(self, namespace)
        for instance in self.generics.instances.values():
            if not instance.scope.package.is_library:
                check_instance(instance)
                for method in instance.methods:
                    self.in_overrides.add(method.decl)
                    check_symbol(self, method)
        self.raise_errors()

    def recheck(self, decl: ast.Decl, edit: Edit) -> None:
        """Checks the new body of a function. Next are `raise_errors` and `finish_checking`."""
        self.enter(Phase.CHECKING)
        self.messages.follow(edit)
        self.generics.reported.clear()
        self.has_asked_for_libraries = False
        self.uses_in.pop(decl, None)
        for function in self.own_symbols:
            if function.decl is decl and isinstance(function, Function):
                for param in function.params:
                    param.is_read = param.is_reassigned = False
                self.bodies.pop(function, None)
                bodies.checked_body(self, function)

    def finish_checking(self) -> None:
        self.enter(Phase.UNUSED)
        self.messages.forget_warnings()
        if self.finds_slips:
            warn_of_unused_declarations(self)
        self.enter(Phase.TRANSLATION)

    @property
    def warnings(self) -> list[Diagnostic]:
        return self.messages.warnings(self.finds_slips)

    @cached_property
    def packages(self) -> list[Package]:
        """In the order of their initialisation."""
        return initialisation_order(self.namespaces)

    def body(self, function: Function) -> list[tree.Stmt]:
        """That of a constructor starts with the superclass's constructor and the fields' initial values."""
        body = bodies.checked_body(self, function)
        self.raise_errors()
        return body

    def initial_values(self, variable: Variable) -> list[tree.Expr]:
        """None, one, or those of an array's first elements."""
        values = bodies.values_of(self, variable)
        self.raise_errors()
        return values

    def implementation(self, cls: Class, method: Function) -> Function:
        """What a virtual call of `method` runs on an object of `cls`, under the erased signature of `method`.

        For an abstract class or an interface it can be abstract: then a closure supplies it.
        """
        function = cls.members.implementation(method)
        if function is method:
            return method
        if (function, method) not in self.bridges:
            self.bridges[function, method] = bodies.bridge(self, cls, function, method)
        return self.bridges[function, method]

    def destructor(self, cls: Class) -> Function | None:
        """All the `ondestroy` blocks of the class. It may be a superclass's function."""
        return bodies.destructor(self, cls)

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

    def variable_type(self, variable: Variable) -> Type:
        return bodies.variable_type(self, variable)

    def array_size(self, node: ast.Expr, scope: Scope) -> int | None:
        return array_size(self, node, scope)
