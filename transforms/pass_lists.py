"""Passes by name: ours, xDSL's and plugged-in ones, and the text of a pipeline as a list of them."""

import dataclasses
import difflib
import inspect
import re
import sys
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

from xdsl.context import Context
from xdsl.ir import Dialect
from xdsl.passes import ModulePass, get_pass_option_infos
from xdsl.universe import Universe
from xdsl.utils.arg_spec import ArgSpec, parse_pipeline
from xdsl.utils.exceptions import ArgSpecParseError

from transforms import PASSES, load_pass
from transforms.errors import UsageError, crash_report
from wurst_dialect.diagnostics import CompileError, Diagnostic

ANCHORS = ("builtin.module", "wurst.func", "lua.chunk", "lua.function", "any")
"""The ops that a list of passes may be nested under, as in MLIR."""

_OPTIONS = r'\{(?:"(?:\\.|[^"\\])*"|[^}"])*\}'
_OPTIONS_OR_NESTING = re.compile(rf"{_OPTIONS}|(?P<anchor>[\w.]+)\s*\(|(?P<end>\))")
# xDSL's lexer takes no space between passes, where people put spaces and line breaks.
_OPTIONS_OR_SPACE = re.compile(rf"({_OPTIONS})|(?<![\w}}])\s+|\s+(?=[,{{]|$)")

installed = cache(Universe.get_multiverse)
"""All that the `xdsl.universe` entry points give."""


class PassTable:
    """Our passes, those that each Python file defines, and the installed ones. It has their dialects too."""

    def __init__(self, files: Iterable[str | Path] = ()) -> None:
        self._loaded: dict[str, type[ModulePass]] = {}
        self._dialects: dict[str, Dialect] = {}
        for file in files:
            passes, dialects = _load(Path(file).resolve(), Path(file), Path(file).read_bytes())
            for dialect in dialects:
                if self._dialects.setdefault(dialect.name, dialect) is not dialect:
                    raise CompileError(
                        Diagnostic(f"there is already a dialect named '{dialect.name}'", str(file))
                    )
            for cls in passes:
                if cls.name in self.names():
                    raise CompileError(Diagnostic(f"there is already a pass named '{cls.name}'", str(file)))
                self._loaded[cls.name] = cls

    def register_dialects(self, context: Context) -> Context:
        for name, dialect in installed().all_dialects.items():
            context.register_dialect(name, dialect)
        for name, loaded in self._dialects.items():
            if name not in installed().all_dialects:
                context.load_dialect(loaded)
        return context

    def names(self) -> set[str]:
        return {*PASSES, *self._loaded, *installed().all_passes}

    def __getitem__(self, name: str) -> type[ModulePass]:
        if name in PASSES:  # Asking the entry points would slow every start down.
            return load_pass(name)
        if name not in self.names():
            hints = [f"did you mean '{close}'?" for close in difflib.get_close_matches(name, self.names(), 1)]
            raise UsageError(f"unknown pass '{name}'", *hints, "wurst-opt --list-passes shows them all")
        return self._loaded.get(name) or installed().all_passes[name]()


@dataclasses.dataclass(frozen=True)
class NamedPipeline(ModulePass):
    """A pass that is a list of passes. Its options edit the list."""

    skip: tuple[str, ...] = ()
    """Passes to leave out."""
    set: tuple[str, ...] = ()
    """Passes with options, as in `wurst-inline-deeply{log}`, that each step of that name is given."""
    insert: tuple[str, ...] = ()
    """Passes to add: at the end, or beside the first step that `before` or `after` names."""
    before: str = ""
    after: str = ""

    @abstractmethod
    def steps(self) -> list[str]: ...

    def passes(self, table: PassTable | None = None) -> list[ModulePass]:
        table = table or PassTable()
        specs = _parse_specs(",".join(self.steps()))
        changes = _parse_specs(",".join(self.set))
        names = [spec.name for spec in specs]
        for name in (*self.skip, *(change.name for change in changes), self.before, self.after):
            if name and name not in names:
                hint = f"wurst-opt -p {self.name} --print-pipeline shows its passes"
                raise UsageError(f"{self.name} has no pass '{name}'", hint)
        if (self.before and self.after) or ((self.before or self.after) and not self.insert):
            raise UsageError(f"in {self.name}, give `insert` with one of `before` and `after`")
        for change in changes:
            for spec in specs:
                if spec.name == change.name:
                    spec.parameters.update(change.normalize_parameter_names().parameters)
        place = (
            names.index(self.before or self.after) + bool(self.after)
            if self.before or self.after
            else len(specs)
        )
        ahead, behind = (
            [s for s in part if s.name not in self.skip] for part in (specs[:place], specs[place:])
        )
        return _instantiate_all([*ahead, *_parse_specs(",".join(self.insert)), *behind], table)


@cache
def _load(place: Path, file: Path, source: bytes) -> tuple[list[type[ModulePass]], list[Dialect]]:
    """A file runs once, so that its passes and the parser mean the same classes by its ops."""
    module = ModuleType(f"wurst_plugin_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # Dataclasses and rewrite patterns look their annotations up here.
    sys.path.append(str(place.parent))  # For the files beside it.
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        problem = Diagnostic(error.msg, error.filename, error.lineno or 0, error.offset or 0)
        raise CompileError(problem) from None
    except Exception as error:
        raise CompileError(crash_report(f"cannot load {file}", error)) from None
    classes = [item for item in vars(module).values() if inspect.isclass(item)]
    own = [cls for cls in classes if cls.__module__ == module.__name__ and "name" in vars(cls)]
    passes = [cls for cls in dict.fromkeys(own) if issubclass(cls, ModulePass)]
    dialects = [item for item in vars(module).values() if isinstance(item, Dialect)]
    if not passes and not dialects:
        raise CompileError(
            Diagnostic("this file defines no ModulePass with a name, and no Dialect", str(file))
        )
    return passes, dialects


def parse_passes(text: str, table: PassTable | None = None) -> list[ModulePass]:
    """`a,b{k=v}`, bare or nested as in MLIR. A named pipeline is replaced by its passes."""
    return _instantiate_all(_parse_specs(text), table or PassTable())


def _parse_specs(text: str) -> list[ArgSpec]:
    flat = _OPTIONS_OR_SPACE.sub(lambda match: match[1] or "", _without_nesting(text).strip())
    try:
        return list(parse_pipeline(flat))
    except ArgSpecParseError as error:
        _, place, line, carets, message = str(error).splitlines()[:5]
        column = place.rpartition(":")[2]
        raise UsageError(f"pass pipeline, column {column}: {message.strip()}", line, carets) from None


def _without_nesting(text: str) -> str:
    """Every pass takes the module and visits each function itself, so nesting changes nothing."""
    opened: list[int] = []

    def strip(match: re.Match[str]) -> str:
        where = f"pass pipeline, column {match.start() + 1}"
        if match["anchor"]:
            if match["anchor"] not in ANCHORS:
                raise UsageError(
                    f"{where}: no passes nest under '{match['anchor']}'", f"use {', '.join(ANCHORS)}"
                )
            opened.append(match.end())
        elif not match["end"]:
            return match[0]
        elif opened:
            opened.pop()
        else:
            raise UsageError(f"{where}: this `)` closes nothing")
        return ""

    flat = _OPTIONS_OR_NESTING.sub(strip, text)
    if opened:
        raise UsageError(f"pass pipeline, column {opened[-1]}: this `(` is never closed")
    return flat


def _instantiate_all(specs: Iterable[ArgSpec], table: PassTable) -> list[ModulePass]:
    def expanded(step: ModulePass) -> Iterator[ModulePass]:
        yield from step.passes(table) if isinstance(step, NamedPipeline) else [step]

    return [step for spec in specs for step in expanded(_instantiate(spec, table))]


def _instantiate(spec: ArgSpec, table: PassTable) -> ModulePass:
    cls = table[spec.name]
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
