"""What the frontend keeps from one compilation of a program for the next, under `--watch`."""

from copy import copy

from wurst_dialect.diagnostics import SourceFile
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.syntax.parser import parse_file


class Memory:
    """It holds one version of each file, and changes no result."""

    def __init__(self) -> None:
        self._parsed: dict[tuple[str, bool], ast.File] = {}

    def parse(self, source: SourceFile, is_library: bool) -> ast.File:
        key = source.name, is_library
        if key not in self._parsed or self._parsed[key].source.text != source.text:
            self._parsed[key] = parse_file(source, is_library)
        # Loading edits the imports of each package.
        file = copy(self._parsed[key])
        file.packages = [copy(package) for package in file.packages]
        for package in file.packages:
            package.imports = list(package.imports)
        return file
