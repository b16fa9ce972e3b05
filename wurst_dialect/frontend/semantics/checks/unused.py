"""Warns of imports, globals, private members and parameters that nothing uses. It needs the whole program."""

from __future__ import annotations

from collections.abc import Iterator

from wurst_dialect.diagnostics import Pos
from wurst_dialect.frontend.semantics.checks.state import Checking
from wurst_dialect.frontend.semantics.declared import Use
from wurst_dialect.frontend.semantics.namespaces import CONFIG_SUFFIX, Namespace
from wurst_dialect.frontend.semantics.symbols import Function, Symbol, Variable
from wurst_dialect.frontend.syntax import ast

# The compiler or another package has a use for a declaration with any other annotation.
_HINTS = ("inline", "noinline", "deprecated")


def is_meant_unused(name: str) -> bool:
    return name.startswith("_")


def warn_unused(program: Checking, warning: str, pos: Pos, kind: str, name: str) -> None:
    if not is_meant_unused(name):
        message = f"{kind} `{name}` is never {'called' if 'function' in kind else 'read'}"
        program.messages.warning(warning, pos, message, f"help: if that is on purpose, name it `_{name}`")


def warn_of_unused_declarations(program: Checking) -> None:
    uses = program.all_uses()
    for symbol in program.own_symbols:
        if symbol.scope.package.decl is None or _is_annotated(symbol):
            continue
        if isinstance(symbol, Function):
            _check_function(program, symbol, uses)
        elif isinstance(symbol, Variable) and symbol.decl not in uses:
            if symbol.is_private:
                warn_unused(program, "unused-private", symbol.pos, "private variable", symbol.name)
            elif symbol.owner is None and "public" not in symbol.modifiers.words:
                warn_unused(program, "unused-variable", symbol.pos, "global", symbol.name)
    for namespace in program.namespaces.values():
        # A package of nothing but imports is there to bring them into the program.
        if namespace.package.is_library or not (namespace.package.decl and namespace.package.decl.decls):
            continue
        for line, imported in _unused_imports(namespace, uses):
            hints = ["note: it has an `init` block, which the import makes run first"] * _has_init(imported)
            program.messages.warning("unused-import", line.pos, f"nothing of `{line.name}` is used", *hints)


def _is_annotated(symbol: Symbol) -> bool:
    return any(annotation.name.lower() not in _HINTS for annotation in symbol.modifiers.annotations)


def _check_function(program: Checking, function: Function, uses: set[Use]) -> None:
    decl = function.decl
    if not isinstance(decl, ast.FunctionDecl | ast.ConstructorDecl):
        return
    if function.is_private and function.kind == "function" and decl not in uses:
        warn_unused(program, "unused-private", function.pos, "private function", function.name)
    # Such a function has its parameters for the sake of others.
    is_stub = decl.body is None or all(isinstance(node, ast.Skip) for node in decl.body.statements)
    if is_stub or decl in program.in_overrides:
        return
    for param in function.params:
        if not param.is_read:
            warn_unused(program, "unused-parameter", param.pos, "parameter", param.name)


def _unused_imports(namespace: Namespace, uses: set[Use]) -> Iterator[tuple[ast.Import, Namespace]]:
    def is_used(other: Namespace) -> bool:
        name = other.package.name.removesuffix(CONFIG_SUFFIX)
        versions = map(namespace.program.namespaces.get, (name, name + CONFIG_SUFFIX))
        return any((namespace, version) in uses for version in versions)

    # What the standard library's `Wurst` or another line gives anyway does not make an import needed.
    given = {imported for _, imported in namespace.imports}
    for line, imported in namespace.imports:
        if line.name == "Wurst":
            given.update(imported.passed_on)
    for line, imported in namespace.imports:
        if line.public or line.name == "Wurst" or not _offers_names(imported):
            continue
        providers = (imported, *(other for other in imported.passed_on if other not in given))
        if not any(map(is_used, providers)):
            yield line, imported


def _offers_names(namespace: Namespace) -> bool:
    """A package that does not can only be imported for what it does."""
    decls = namespace.package.decl.decls if namespace.package.decl else ()
    if any(isinstance(decl, ast.InstanceDecl) for decl in decls):
        return False
    return bool(namespace.passed_on) or any("public" in decl.modifiers.words for decl in decls)


def _has_init(namespace: Namespace) -> bool:
    return any(isinstance(symbol.decl, ast.InitDecl) for symbol in namespace.package.symbols)
