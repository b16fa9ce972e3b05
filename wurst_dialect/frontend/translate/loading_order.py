"""The order of compile-time code, and of the functions that `callFunctionsWithAnnotation` calls."""

from collections.abc import Iterable, Iterator

from wurst_dialect.frontend.semantics.imports import after_their_imports
from wurst_dialect.frontend.semantics.namespaces import Namespace
from wurst_dialect.frontend.semantics.program import CheckedProgram
from wurst_dialect.frontend.semantics.symbols import Package, Symbol
from wurst_dialect.frontend.syntax import ast

# Within a class, upstream runs compile-time code by kind first. Object ids depend on that order.
_MEMBER_ORDER: dict[type, int] = {
    ast.ClassDecl: 0,
    ast.FunctionDecl: 1,
    ast.VarDecl: 2,
    ast.ConstructorDecl: 3,
}
_FROM_MODULE, _OTHER_MEMBER = 4, 5


class LoadingOrder:
    """Packages go in the order of loading, each after its imports, and then by place in the source."""

    def __init__(self, program: CheckedProgram) -> None:
        loaded = (program.jass, *after_their_imports(program.namespaces.values()))
        self._ranks = {package: rank for rank, package in enumerate(loaded)}
        called = (program.jass, *_after_all_imports(program.namespaces.values(), set()))
        self._call_ranks = {package: rank for rank, package in enumerate(called)}

    def call_key(self, function: Symbol) -> tuple[int, int, list[tuple[int, int]]]:
        """For annotated functions, an `import initlater` goes first too, and a config package does not."""
        return self._call_ranks[function.package], *self.key(function)[1:]

    def key(self, symbol: Symbol, offset: int = 0) -> tuple[int, int, list[tuple[int, int]]]:
        """`offset` is that of an expression in the declaration."""
        path = [(0, offset)]
        while symbol.owner is not None:
            is_own = symbol.home is symbol.owner.members
            kind = _MEMBER_ORDER.get(type(symbol.decl), _OTHER_MEMBER) if is_own else _FROM_MODULE
            path.append((kind, symbol.pos[1]))
            symbol = symbol.owner
        return self._ranks[symbol.package], symbol.pos[1], path[::-1]


def _after_all_imports(namespaces: Iterable[Namespace], seen: set[Namespace]) -> Iterator[Package]:
    for namespace in namespaces:
        if namespace not in seen:
            seen.add(namespace)
            yield from _after_all_imports((target for _, target in namespace.imports), seen)
            yield namespace.package
