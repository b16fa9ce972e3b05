"""The rules for imports, and the order in which packages are initialised."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from wurst_dialect.frontend.semantics.namespaces import CONFIG_SUFFIX, Namespace
from wurst_dialect.frontend.semantics.symbols import Package, Variable
from wurst_dialect.frontend.syntax import ast


def check_imports(namespace: Namespace) -> None:
    decl, scope, known = namespace.package.decl, namespace.scope, namespace.program.namespaces
    assert decl is not None
    unread = namespace.program.sources.library.unread
    for line in namespace.missing_imports:
        hints = namespace.program.messages.suggest(line.name, (*known, *unread)) or [
            f"help: add the library with `{line.name}.wurst` as a dependency, or pass it with `--lib`"
        ]
        scope.error(line.pos, f"cannot find package `{line.name}`", *hints)
    if namespace.package.is_library:
        return
    if hidden := namespace.hidden_file:
        namespace.program.messages.warning(
            "hidden-package",
            decl.pos,
            f"package `{decl.name}` hides the library's package of that name, from the library too",
            f"note: the hidden one is {hidden}",
            "help: rename this one, unless it is meant to replace that",
        )
    seen: set[str] = set()
    for line, imported in namespace.imports:
        if imported is namespace and line.name != "Wurst":
            scope.error(line.pos, f"package `{line.name}` imports itself")
        elif line.name in seen:
            scope.error(line.pos, f"package `{line.name}` is imported twice")
        seen.add(line.name)
    original = decl.name.removesuffix(CONFIG_SUFFIX)
    if original not in known:
        scope.error(decl.pos, f"there is no package `{original}` for `{decl.name}` to configure")


def initialisation_order(namespaces: Mapping[str, Namespace]) -> list[Package]:
    """By name. A package that has nothing to initialise does not pull its imports forward."""
    by_name = [namespaces[name] for name in sorted(namespaces)]
    list(_post_order(by_name, with_config=False))  # Only to report the cycles.
    return after_their_imports(sorted(by_name, key=lambda namespace: not _initialises(namespace.package)))


def _initialises(package: Package) -> bool:
    return any(
        isinstance(symbol.decl, ast.InitDecl)
        or (isinstance(symbol, Variable) and not symbol.is_field and symbol.decl.value is not None)
        for symbol in package.all_symbols()
    )


def after_their_imports(roots: Iterable[Namespace]) -> list[Package]:
    """Each package comes after what it imports without `initlater`, and after its config package."""
    return [namespace.package for namespace in _post_order(roots, with_config=True)]


def _is_misled(importer: Namespace, target: Namespace) -> bool:
    """Whether a library's import closes a cycle only because the user's package hides the one it means."""
    if not importer.package.is_library or target.hidden_file is None:
        return False
    reached, pending = {target}, [target]
    while pending:
        found = {other for line, other in pending.pop().imports if not line.initlater} - reached
        reached |= found
        pending += found
    return importer in reached


def _post_order(roots: Iterable[Namespace], *, with_config: bool) -> Iterator[Namespace]:
    """Reports the cycles among imports. One through a config package is allowed."""
    path: dict[Namespace, Iterator[tuple[ast.Import | None, Namespace]]] = {}

    def imports(namespace: Namespace, passed: set[Namespace]) -> Iterator[tuple[ast.Import, Namespace]]:
        for line, target in namespace.imports:
            if not line.initlater and target is not namespace and not _is_misled(namespace, target):
                yield line, target
                # An import that is itself waiting cannot go first, but what it imports still does.
                if with_config and target in path and target not in passed:
                    passed.add(target)
                    yield from imports(target, passed)

    def edges(namespace: Namespace) -> Iterator[tuple[ast.Import | None, Namespace]]:
        yield from imports(namespace, set())
        if with_config and namespace.config:
            yield None, namespace.config

    seen: set[Namespace] = set()
    for root in roots:
        if root in seen:
            continue
        seen.add(root)
        path[root] = edges(root)
        while path:
            namespace = next(reversed(path))
            line, target = next(path[namespace], (None, None))
            if target is None:
                del path[namespace]
                yield namespace
            elif target not in seen:
                seen.add(target)
                path[target] = edges(target)
            elif target in path and line and not with_config:
                cycle = [*list(path)[list(path).index(target) :], target]
                names = " -> ".join(member.package.name for member in cycle)
                hint = "help: make one of these an `import initlater`"
                namespace.scope.error(
                    line.pos, f"packages wait for each other's initialisation: {names}", hint
                )
