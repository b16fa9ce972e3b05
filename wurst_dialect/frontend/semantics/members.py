"""The members of classes, interfaces and modules: module expansion, inheritance and overriding."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend.semantics.messages import count
from wurst_dialect.frontend.semantics.relations import fits
from wurst_dialect.frontend.semantics.scopes import Scope
from wurst_dialect.frontend.semantics.symbols import Class, Function, Symbol, Variable
from wurst_dialect.frontend.semantics.types import ERROR, Bindings, ClassType, Type, substitute
from wurst_dialect.frontend.syntax import ast

MAX_MODULE_COPIES = 200
"""In one class. Real ones have a handful, but modules that each use two others double it at each level."""


class Members:
    """The body of a class, or one copy of a module's body inside the class `cls`."""

    def __init__(self, cls: Class, decl: ast.ClassDecl, outer: Scope, user: Members | None = None) -> None:
        self.cls = cls
        self.decl = decl
        self.user = user
        """The body whose `use` made this copy."""
        self.scope = outer.child()
        self.scope.members = self
        self.scope.enclosing = (self, *outer.enclosing)
        self.scope.is_static = False
        if decl.kind == "module":
            self.scope.innermost_params = ()
        self._static_scope = self.scope.child()
        self._static_scope.is_static = True
        self.symbols: list[Symbol] = []
        self.declared: dict[str, list[Symbol]] = {}
        self.constructors: list[Function] = []
        self.destructors: list[Function] = []
        self._found: dict[str, list[Symbol]] = {}
        for member in decl.members:
            self._declare(member)
        if not self.constructors and decl.kind == "class":
            implied = ast.ConstructorDecl(decl.pos, ast.NO_MODIFIERS, "construct", [], ast.Body([], True))
            self._declare(implied)

    def _declare(self, decl: ast.Decl) -> None:
        scope = self._static_scope if "static" in decl.modifiers.words else self.scope
        if isinstance(decl, ast.ConstructorDecl):
            self.constructors.append(Function(decl, scope, "constructor"))
            self.symbols.append(self.constructors[-1])
        elif isinstance(decl, ast.OnDestroyDecl):
            self.destructors.append(Function(decl, scope, "destructor"))
            self.symbols.append(self.destructors[-1])
        elif not isinstance(decl, ast.ModuleUse):
            if isinstance(decl, ast.VarDecl):
                symbol = Variable(decl, scope)
            else:
                symbol = Class(decl, self.scope) if isinstance(decl, ast.ClassDecl) else Function(decl, scope)
            self.symbols.append(symbol)
            self.declared.setdefault(decl.name, []).append(symbol)
            self.scope.program.member_names[decl.name] += 1

    @cached_property
    def uses(self) -> list[Members]:
        self.uses = []  # what the type arguments of a `use` see
        copies = (self._expand(use) for use in self.decl.members if isinstance(use, ast.ModuleUse))
        result = [copy for copy in copies if copy is not None]
        self._found.clear()
        return result

    def _expand(self, use: ast.ModuleUse) -> Members | None:
        scope = self.scope
        module = scope.definition(use.name, use.pos)
        if module is None:
            scope.report_unknown_type(use.name, use.pos, "module")
        elif not isinstance(module, Class) or module.decl.kind != "module":
            scope.error(use.pos, f"`{use.name}` is not a module")
        elif self._lies_within(module.decl):
            scope.error(use.pos, f"module `{use.name}` uses itself, directly or through others")
        elif self.cls.module_copies >= MAX_MODULE_COPIES:
            limit = f"more than {MAX_MODULE_COPIES} copies of modules"
            raise CompileError.at(self.cls.pos, f"`{self.cls.name}` uses {limit}, with those that they use")
        else:
            self.cls.module_copies += 1
            args = [scope.type_argument(arg) for arg in use.type_args]
            if len(args) != len(module.type_params):
                wanted = count(len(module.type_params), "type argument")
                scope.error(use.pos, f"module `{use.name}` takes {wanted}, not {len(args)}")
                args = [ERROR] * len(module.type_params)
            bindings = dict(zip(module.type_params, args, strict=True))
            scope.program.note_type_arguments(
                {p: t for p, t in bindings.items() if not p.is_erased}, scope, use.pos
            )
            outer = module.scope.child()
            outer.type_params = {param.name: (param, type_) for param, type_ in bindings.items()}
            return Members(self.cls, module.decl, outer, self)
        self.cls.has_faulty_parent = True
        return None

    def _lies_within(self, decl: ast.ClassDecl) -> bool:
        around = self.user or self.cls.home
        return self.decl is decl or (around is not None and around._lies_within(decl))

    def bodies(self) -> Iterator[Members]:
        """Its modules at any depth, each before its user, and itself."""
        for module in self.uses:
            yield from module.bodies()
        yield self

    def all_symbols(self) -> list[Symbol]:
        return [symbol for body in self.bodies() for symbol in body.symbols]

    @property
    def functions(self) -> list[Function]:
        return [symbol for symbol in self.symbols if isinstance(symbol, Function)]

    @property
    def parents(self) -> list[Members]:
        """Where it inherits from, nearest first."""
        return (
            self.uses if self.user else [*self.uses, *(parent.cls.members for parent in self.cls.supertypes)]
        )

    def nested_class(self, name: str) -> Class | None:
        own = (symbol for symbol in self.declared.get(name, ()) if isinstance(symbol, Class))
        return next(own, None) or next(
            filter(None, (module.nested_class(name) for module in self.uses)), None
        )

    def module(self, name: str) -> Members | None:
        """The nearest copy of the module of that name."""
        direct = next((module for module in self.uses if module.decl.name == name), None)
        return direct or next(filter(None, (parent.module(name) for parent in self.parents)), None)

    def lookup(self, name: str) -> list[Symbol]:
        """Its own and inherited members of that name, nearest first, without the overridden ones."""
        found = self._found.get(name)
        if found is None:
            if (table := self.decl.table) and name in table.names and name not in self.declared:
                self._declare(*table.parse(name))
            found = list(self.declared.get(name, ()))
            for parent in self._parents_to_ask(name):
                nearer = [
                    f for f in found if isinstance(f, Function) and (parent.user is None or f.home is self)
                ]
                for symbol in parent.lookup(name):
                    if symbol not in found and not (nearer and self._is_hidden(symbol, nearer)):
                        found.append(symbol)
            self._found[name] = found
        return found

    def inherited(self, name: str) -> list[Symbol]:
        """What its parents have under that name, overridden here or not."""
        return [symbol for parent in self._parents_to_ask(name) for symbol in parent.lookup(name)]

    def _parents_to_ask(self, name: str) -> list[Members]:
        own = len(self.declared.get(name, ()))
        is_only_here = self._has_counted_names and self.scope.program.member_names[name] == own
        return [] if is_only_here else self.parents

    @cached_property
    def _has_counted_names(self) -> bool:
        """Whether `member_names` has all that it inherits. Asking makes it so, but for a table."""
        return not self.decl.table and all(parent._has_counted_names for parent in self.parents)

    def _is_hidden(self, symbol: Symbol, nearer: list[Function]) -> bool:
        return isinstance(symbol, Function) and any(
            overrides(other, symbol, self.cls)
            and (other.home is self or symbol.is_abstract or not other.is_abstract)
            for other in nearer
        )

    def names(self) -> Iterator[str]:
        yield from self.decl.table.names if self.decl.table else self.declared
        for parent in self.parents:
            yield from parent.names()

    def implementation(self, method: Function) -> Function:
        """The nearest function that overrides `method`, with a body if there is one."""
        found = [
            function
            for function in self.lookup(method.name)
            if isinstance(function, Function)
            and (function is method or overrides(function, method, self.cls))
        ]
        concrete = [function for function in found if not function.is_abstract]
        best = (concrete or found or [method])[0]
        if method in concrete and method.owner is best.owner:
            return method
        if defaults := self._defaults_before(best, method):
            concrete, best = defaults, defaults[0]
        for other in concrete:
            # A default method can be reached late, past an interface that it overrides.
            if (
                best.owner
                and best.owner.is_interface
                and other.owner
                and best.owner in other.owner.type.ancestors
            ):
                best = other
        return best

    def _defaults_before(self, inherited: Function, method: Function) -> list[Function]:
        """Through an interface, a default method beats one that comes from outside that interface."""
        assert inherited.owner is not None and method.owner is not None
        known = inherited.owner.type.ancestors
        if not method.owner.is_interface or method.owner in known:
            return []
        return [
            function
            for interface in dict.fromkeys((method.owner, *self.cls.type.ancestors))
            if interface.is_interface and interface not in known
            for function in interface.members.declared.get(method.name, ())
            if isinstance(function, Function)
            and not function.is_abstract
            and (function is method or overrides(function, method, self.cls))
        ]

    @cached_property
    def unimplemented(self) -> list[Function]:
        """The abstract functions that nothing here implements or declares anew."""
        candidates = [s for s in self.symbols if isinstance(s, Function) and s.is_abstract]
        for parent in self.parents:
            candidates += parent.unimplemented
        return [f for f in dict.fromkeys(candidates) if self.implementation(f) is f]


def view(type_: ClassType, symbol: Symbol) -> Bindings:
    """What the type parameters of a member's class stand for in an object of that type."""
    assert symbol.owner is not None
    return type_.ancestors.get(symbol.owner, symbol.owner.type).bindings


def signature_in(cls: Class, function: Function, like: Function) -> tuple[list[Type], Type]:
    """The parameter and result types of a method as `cls` inherits it, with the type parameters of `like`."""
    bindings = {**view(cls.type, function), **dict(zip(function.type_params, like.type_params, strict=False))}
    return [substitute(p.type, bindings) for p in function.params], substitute(function.returns, bindings)


def overrides(function: Function, other: Function, cls: Class) -> bool:
    return why_not_override(function, other, cls) is None


def why_not_override(function: Function, other: Function, cls: Class) -> str | None:
    if other.is_private:
        return "it is private"
    if function.is_static != other.is_static:
        return "only one of the two is static"
    if other.is_static and function.owner is not other.owner:
        return "only the static functions of a module can be overridden"
    if len(function.params) != len(other.params):
        return f"it takes {count(len(other.params), 'parameter')}"
    if (function.type_params or other.type_params) and not function.has_type_params_of(other):
        written = ", ".join(param.written for param in other.type_params)
        return f"it has the type parameters `<{written}>`" if written else "it has no type parameters"
    params, result = signature_in(cls, function, function)
    other_params, other_result = signature_in(cls, other, function)
    for param, mine, theirs in zip(function.params, params, other_params, strict=True):
        if not fits(theirs, mine):
            return f"parameter `{param.name}` would need the type `{theirs}`"
    return None if fits(result, other_result) else f"it returns `{other_result}`"


def final_override(function: Function) -> Function:
    """What a call of a module's function reaches: the bodies that use the module may override it."""
    body = function.home
    while body is not None and body.user is not None:
        body = body.user
        for other in body.declared.get(function.name, ()):
            if isinstance(other, Function) and overrides(other, function, body.cls):
                function = other
                break
    if body is not None and function.is_abstract and function.home is not body:
        return body.implementation(function)
    return function


def is_visible(symbol: Symbol, scope: Scope, through: Class | None = None) -> bool:
    """Whether code in `scope` may name a member, on an object or a reference of the class `through`."""
    if symbol.is_private:
        return symbol.home in scope.enclosing
    if "protected" not in symbol.modifiers.words:
        return True
    heirs = through.type.ancestors if through else ()
    return (
        scope.package in (symbol.package, symbol.scope.package)
        or any(symbol.owner in body.cls.type.ancestors for body in scope.enclosing)
        or any(heir.package is scope.package and symbol.owner in heir.type.ancestors for heir in heirs)
    )


def resolve_supertypes(cls: Class) -> list[ClassType]:
    """Leaves out a supertype that closes a cycle, so that every walk up the hierarchy ends."""
    decl, scope = cls.decl, cls.members.scope
    written = [(decl.extends, False)] if decl.extends else []
    written += [(expr, True) for expr in decl.implements]
    result: list[ClassType] = []
    cls.supertypes = result
    for expr, wants_interface in written:
        parent = scope.resolve_type(expr)
        if not isinstance(parent, ClassType) or parent.cls.is_interface != wants_interface:
            if parent is not ERROR:
                kind = "an interface" if wants_interface else "a class"
                verb = "implement" if wants_interface and not cls.is_interface else "extend"
                scope.error(expr.pos, f"`{cls.name}` cannot {verb} `{parent}`, which is not {kind}")
        elif _inherits(parent.cls, cls):
            scope.error(expr.pos, f"`{cls.name}` inherits from itself through `{parent}`")
        else:
            parent.cls.is_inherited = True
            result.append(parent)
            continue
        cls.has_faulty_parent = True
    return result


def _inherits(cls: Class, ancestor: Class) -> bool:
    _ = cls.supertypes  # This resolves all that is above it, so `is_inherited` is final for a cycle.
    seen, pending = {cls}, [cls] if ancestor.is_inherited else []
    while pending and ancestor not in seen:
        parents = [parent.cls for parent in pending.pop().supertypes if parent.cls not in seen]
        seen.update(parents)
        pending += parents
    return ancestor in seen
