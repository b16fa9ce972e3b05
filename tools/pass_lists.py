"""Passes by name: ours, xDSL's and plugged-in ones, and the text of a pipeline as a list of them."""

import dataclasses
import difflib
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

from xdsl.passes import ModulePass, get_pass_option_infos
from xdsl.universe import Universe
from xdsl.utils.arg_spec import ArgSpec, parse_pipeline
from xdsl.utils.exceptions import ArgSpecParseError

from tools.command import UsageError, crash_report
from transforms.pipelines import Pipeline
from wurst_dialect.diagnostics import CompileError, Diagnostic

PassTable: TypeAlias = Mapping[str, Callable[[], type[ModulePass]]]

_ANCHORED = re.compile(r"builtin\.module\s*\((.*)\)", re.DOTALL)
# xDSL's lexer takes no space between passes, where people put spaces and line breaks.
_OPTIONS_OR_SPACE = re.compile(r'(\{(?:"(?:\\.|[^"\\])*"|[^}"])*\})|(?<![\w}])\s+|\s+(?=[,{]|$)')

installed = cache(Universe.get_multiverse)
"""All that the `xdsl.universe` entry points give."""


def available_passes(files: Iterable[str | Path] = ()) -> dict[str, Callable[[], type[ModulePass]]]:
    """The installed passes, and those that each Python file defines."""
    table = dict(installed().all_passes)
    for file in files:
        for cls in _passes_in(Path(file)):
            if cls.name in table:
                raise CompileError(Diagnostic(f"there is already a pass named '{cls.name}'", str(file)))
            table[cls.name] = lambda cls=cls: cls
    return table


def _passes_in(file: Path) -> list[type[ModulePass]]:
    module = ModuleType(f"wurst_plugin_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # Dataclasses and rewrite patterns look their annotations up here.
    source = file.read_bytes()
    sys.path.append(str(file.resolve().parent))  # For the files beside it.
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        problem = Diagnostic(error.msg, error.filename, error.lineno or 0, error.offset or 0)
        raise CompileError(problem) from None
    except Exception as error:
        raise CompileError(crash_report(f"cannot load {file}", error)) from None
    classes = [item for item in vars(module).values() if inspect.isclass(item)]
    own = [cls for cls in classes if cls.__module__ == module.__name__ and "name" in vars(cls)]
    if found := [cls for cls in dict.fromkeys(own) if issubclass(cls, ModulePass)]:
        return found
    raise CompileError(Diagnostic("this file defines no ModulePass with a name", str(file)))


def parse_passes(text: str, table: PassTable) -> list[ModulePass]:
    """`a,b{k=v}`, bare or inside `builtin.module(…)`. A named pipeline is replaced by its passes."""
    text = text.strip()
    if anchored := _ANCHORED.fullmatch(text):
        text = anchored[1]
    try:
        specs = list(parse_pipeline(_OPTIONS_OR_SPACE.sub(lambda match: match[1] or "", text)))
    except ArgSpecParseError as error:
        _, place, line, carets, message = str(error).splitlines()[:5]
        column = place.rpartition(":")[2]
        raise UsageError(f"pass pipeline, column {column}: {message.strip()}", line, carets) from None
    return list(_flattened(_instantiate(spec, table) for spec in specs))


def check_pass_name(name: str, table: PassTable) -> None:
    if name not in table:
        hints = [f"did you mean '{close}'?" for close in difflib.get_close_matches(name, table, 1)]
        raise UsageError(f"unknown pass '{name}'", *hints, "wurst-opt --list-passes shows them all")


def _instantiate(spec: ArgSpec, table: PassTable) -> ModulePass:
    check_pass_name(spec.name, table)
    cls = table[spec.name]()
    fields = {field.name: field for field in dataclasses.fields(cls) if field.init}
    options = spec.normalize_parameter_names().parameters
    for option, values in options.items():
        if option not in fields:
            known = f"its options: {options_text(cls)}" if fields else "it has no options"
            raise UsageError(f"pass '{spec.name}' has no option '{option.replace('_', '-')}'", known)
        if not values and fields[option].type in (bool, "bool"):
            options[option] = (True,)
    try:
        return cls.from_spec(ArgSpec(spec.name, options))
    except ValueError as error:
        raise UsageError(f"wrong options in '{spec}': {error}", f"its options: {options_text(cls)}") from None


def _flattened(passes: Iterable[ModulePass]) -> Iterator[ModulePass]:
    for step in passes:
        yield from _flattened(step.passes()) if isinstance(step, Pipeline) else [step]


def options_text(cls: type[ModulePass]) -> str:
    """Such as `log=false limit=<int>`: each option with its default, or else its type."""
    options: list[str] = []
    for name, type_, default in get_pass_option_infos(cls):
        shown = f"<{type_}>" if default in (None, "none", "", "()") else default
        options.append(f"{name.replace('_', '-')}={shown}")
    return " ".join(options)


def summary(cls: type[ModulePass]) -> str:
    """The first line of the class's docstring, or else of its file's."""
    own = cls.__doc__ or ""
    if not own or own.startswith(f"{cls.__name__}("):  # A dataclass makes up its signature as one.
        own = sys.modules[cls.__module__].__doc__ or ""
    return own.strip().partition("\n")[0]
