"""Imports source files with a switch at each guard, so that removing one takes no new import."""

import ast
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from typing import NamedTuple

from mutation.guards import guards_of

_SWITCH = "__switch__"


class Switch(NamedTuple):
    file: Path
    line: int
    function: str
    condition: str
    forced: bool


class Switchboard:
    def __init__(self, files: Iterable[Path]) -> None:
        self.switches: list[Switch] = []
        self.thrown: int | None = None
        self.held: set[int] = set()
        """The guards that have held a pass back. Removing any other would have changed nothing."""
        self._code = {str(file): self._compile(file) for file in files}
        self._stems = {Path(file).stem for file in self._code}
        sys.meta_path.insert(0, self)

    def _decide(self, number: int, forced: bool, value: object) -> object:
        """A removed condition is still evaluated, for the names that it binds."""
        if bool(value) is forced:
            return value
        self.held.add(number)
        return forced if number == self.thrown else value

    def _compile(self, file: Path):
        tree = ast.parse(file.read_bytes())
        wiring: dict[ast.expr, list[tuple[int, bool]]] = {}
        for condition, forced, function in guards_of(tree):
            wiring.setdefault(condition, []).append((len(self.switches), forced))
            self.switches.append(Switch(file, condition.lineno, function, ast.unparse(condition), forced))

        class Wire(ast.NodeTransformer):
            def visit(self, node):
                wired = self.generic_visit(node)
                for arguments in wiring.get(node, ()):
                    wired = ast.Call(
                        ast.Name(_SWITCH, ast.Load()), [*map(ast.Constant, arguments), wired], []
                    )
                return ast.copy_location(wired, node)

        return compile(ast.fix_missing_locations(Wire().visit(tree)), file, "exec", dont_inherit=True)

    def find_spec(self, name, path, target=None):
        spec = PathFinder.find_spec(name, path, target) if name.rpartition(".")[2] in self._stems else None
        if spec is None or (code := self._code.get(str(Path(spec.origin or "").resolve()))) is None:
            return None
        decide = self._decide

        class Loader(SourceFileLoader):
            def exec_module(self, module):
                setattr(module, _SWITCH, decide)
                exec(code, vars(module))

        spec.loader = Loader(name, spec.origin)
        return spec
