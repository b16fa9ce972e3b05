"""The packages of a program's libraries, found by file name. For hints, also what the unread ones declare."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from re import escape, search

from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend.files import PACKAGE_SUFFIXES, problem, read_source, walk
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.syntax.parser import parse_file


class Library:
    def __init__(self, folders: list[Path]) -> None:
        self.unread: dict[str, Path] = {}
        """Of two files with one name, the one in the earlier folder."""
        self._exports: dict[str, list[tuple[str, ast.Decl]]] = {}
        for folder in folders:
            if not folder.is_dir():
                raise problem(folder, "this library folder does not exist")
            for path in walk(folder):
                if path.suffix in PACKAGE_SUFFIXES:
                    self.unread.setdefault(path.stem, path)

    def exports(self, name: str) -> list[tuple[str, ast.Decl]]:
        """The public declarations of a name in the unread packages, each with the name of its package."""
        if name not in self._exports:
            self._exports[name] = list(self._search(name))
        return self._exports[name]

    def _search(self, name: str) -> Iterator[tuple[str, ast.Decl]]:
        for path, text in self._texts.items():
            if name in text and search(rf"public [^\n(=]*\b{escape(name)}\b", text):
                try:
                    packages = parse_file(read_source(path), is_library=True).packages
                except CompileError:
                    continue
                for package in packages:
                    for decl in package.decls:
                        if decl.name == name and "public" in decl.modifiers.words:
                            yield package.name, decl

    @cached_property
    def _texts(self) -> dict[Path, str]:
        return {path: path.read_text("utf-8", "replace") for path in self.unread.values() if path.is_file()}
