"""The Wurst frontend: source files to syntax trees, to names and types, to the wurst dialect.

Every function here raises `CompileError` for a faulty program, and adds warnings to `warnings` if given.
"""

import gc
import os
from collections.abc import Collection, Generator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from xdsl.dialects.builtin import ModuleOp, StringAttr

from ir_support.recursion import deep_recursion
from wurst_dialect.attributes import MAP_NAME
from wurst_dialect.diagnostics import Diagnostic
from wurst_dialect.frontend.files import source_from_text
from wurst_dialect.frontend.memory import Memory
from wurst_dialect.frontend.project import Input, load_program, map_name
from wurst_dialect.frontend.semantics.program import CheckedProgram
from wurst_dialect.frontend.syntax import ast

__all__ = ["check_program", "compile_jass_api", "compile_program", "compile_source"]

Folder: TypeAlias = str | os.PathLike[str]


def compile_program(
    inputs: Sequence[Input],
    *,
    libs: Sequence[Folder] = (),
    jass_api: Folder | None = None,
    tests: bool = False,
    game_only: bool = False,
    slips: bool = False,
    playtests: bool = False,
    warnings: list[Diagnostic] | None = None,
    memory: Memory | None = None,
) -> ModuleOp:
    """The reachable part of a program. With `tests`, its `@Test` functions are the roots.

    `game_only` leaves out the compile-time code whose results the game does not read. Such a module is for
    analysis: it must not be built. `slips` adds the warnings about unused code and lost assignments.
    With `playtests`, the `@Test` functions are roots beside the map's own.
    """
    from wurst_dialect.frontend.translate.roots import translate_program

    with _checked(inputs, libs, jass_api, warnings, tests, slips, memory) as (program, files):
        module = translate_program(program, files, tests, game_only, playtests)
    if (name := map_name(inputs)) is not None:
        module.attributes[MAP_NAME] = StringAttr(name)
    return module


def compile_source(
    text: str,
    name: str = "input.wurst",
    *,
    libs: Sequence[Folder] = (),
    jass_api: Folder | None = None,
    tests: bool = False,
    warnings: list[Diagnostic] | None = None,
) -> ModuleOp:
    source = source_from_text(name, text)
    return compile_program([source], libs=libs, jass_api=jass_api, tests=tests, warnings=warnings)


def compile_jass_api(folder: Folder, names: Collection[str]) -> ModuleOp:
    """The natives, functions and globals of the Jass API that have these names, with their definitions."""
    from wurst_dialect.frontend.translate.jass_api import translate_jass_api

    with _checked([], (), folder, None) as (program, files):
        return translate_jass_api(program, files, names)


def check_program(
    inputs: Sequence[Input],
    *,
    libs: Sequence[Folder] = (),
    jass_api: Folder | None = None,
    warnings: list[Diagnostic] | None = None,
) -> None:
    """Checks the user's own files in full, and the declarations that they use from libraries."""
    with _checked(inputs, libs, jass_api, warnings):
        pass


@contextmanager
def _checked(
    inputs: Sequence[Input],
    libs: Sequence[Folder],
    jass_api: Folder | None,
    warnings: list[Diagnostic] | None,
    tests: bool = False,
    slips: bool = False,
    memory: Memory | None = None,
) -> Generator[tuple[CheckedProgram, list[ast.File]]]:
    with _collector_off(), deep_recursion():
        sources = load_program(inputs, libs, jass_api, memory)
        program = CheckedProgram(sources, needs_map=not tests, finds_slips=slips)
        try:
            program.check()
            yield program, sources.files
        finally:
            if warnings is not None:
                warnings += sources.warnings + program.warnings


@contextmanager
def _collector_off() -> Generator[None]:
    """Nearly all that the frontend makes stays alive, and searching it would triple the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
