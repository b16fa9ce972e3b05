"""The rules for imports, and the order in which packages are initialised."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from wurst_dialect.frontend.semantics.namespaces import CONFIG_SUFFIX, Namespace
from wurst_dialect.frontend.semantics.symbols import Package
from wurst_dialect.frontend.syntax import ast


def missing_imports(namespace: Namespace) -> list[ast.Import]:
    written = namespace.package.decl.imports if namespace.package.decl else ()
    return [line for line in written if line.name not in namespace.program.namespaces]


def check_imports(namespace: Namespace) -> None:
    decl, scope, known = namespace.package.decl, namespace.scope, namespace.program.namespaces
    assert decl is not None
    unread = namespace.program.sources.library.unread
    for line in missing_imports(namespace):
        hints = namespace.program.messages.suggest(line.name, (*known, *unread)) or [
            f"help: add the library with `{line.name}.wurst` as a dependency, or pass it with `--lib`"
        ]
        scope.error(line.pos, f"cannot find package `{line.name}`", *hints)
    if namespace.package.is_library:
        return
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
    """By name, each after what it imports without `initlater`, and after its config package."""
    roots = [namespaces[name] for name in sorted(namespaces)]
    for _ in _post_order(roots, with_config=False):
        pass
    return [namespace.package for namespace in _post_order(roots, with_config=True)]


def _post_order(roots: list[Namespace], *, with_config: bool) -> Iterator[Namespace]:
    """Reports the cycles among imports. One through a config package is allowed."""

    def edges(namespace: Namespace) -> Iterator[tuple[ast.Import | None, Namespace]]:
        yield from (edge for edge in namespace.imports if not edge[0].initlater and edge[1] is not namespace)
        if with_config and namespace.config:
            yield None, namespace.config

    seen: set[Namespace] = set()
    for root in roots:
        if root in seen:
            continue
        seen.add(root)
        path = {root: edges(root)}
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
