"""The compiler as a function: sources and options in; script, line map, object data and messages out.

result = build(["MyMap"], Options(pipeline="release"))
"""

import dataclasses
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute
from xdsl.passes import ModulePass

from transforms import load_pass
from transforms.checks.name_locations import name_locations
from transforms.errors import UsageError
from transforms.pass_lists import PassTable, parse_passes
from transforms.pass_manager import Instrument, PassManager
from transforms.pipelines import with_lowering
from wurst_dialect.diagnostics import CompileError, Diagnostic
from wurst_dialect.frontend import compile_program
from wurst_dialect.frontend.project import Input
from wurst_dialect.program import Program

SHORT_NAMES = ("minimal", "spec", "release")
"""The pipelines that need no `wurst-` before their name."""


@dataclass(frozen=True)
class Options:
    libs: Sequence[str | os.PathLike[str]] = ()
    """Folders of library packages."""
    jass_api: str | os.PathLike[str] | None = None
    """The folder with `common.j` and `blizzard.j`."""
    pipeline: str | Sequence[ModulePass] = "release"
    """A short name, the text of a list of passes, or the passes. The lowering follows by itself."""
    plugins: Sequence[str | Path] = ()
    """Python files with more passes."""
    stack_traces: bool = False
    production: bool = True
    """What `isProductionBuild()` gives."""
    desync_check: bool = True
    inliner_log: bool = False


@dataclass(frozen=True)
class Build:
    script: str
    locations: Sequence[Attribute]
    """The Wurst location of each line of the script."""
    messages: list[Diagnostic]
    """The warnings and notes. An error is raised as `CompileError`."""

    def line_map(self, script_path: Path) -> str:
        """The line map for a script that is saved there."""
        from transforms.line_map import encode_line_map

        return encode_line_map(self.locations, script_path)


class Compiler:
    """The phases of a build, for commands that need only some. `report` hears of each message at once."""

    def __init__(
        self,
        inputs: Sequence[Input],
        options: Options | None = None,
        report: Callable[[Sequence[Diagnostic]], object] | None = None,
        instruments: Iterable[Instrument] = (),
    ) -> None:
        self.inputs = inputs
        self.options = options or Options()
        self.messages: list[Diagnostic] = []
        self._report = report
        self._instruments = list(instruments)

    def say(self, messages: Sequence[Diagnostic]) -> None:
        self.messages += messages
        if self._report is not None:
            self._report(messages)

    def translate(self, *, tests: bool = False, game_only: bool = False) -> ModuleOp:
        """The checked program in the wurst dialect. The flags are those of `compile_program`."""
        options = self.options
        warnings: list[Diagnostic] = []
        try:
            module = compile_program(
                self.inputs,
                libs=options.libs,
                jass_api=options.jass_api,
                tests=tests,
                game_only=game_only,
                warnings=warnings,
            )
        finally:
            self.say(warnings)
        name_locations(Program(module))
        return module

    def pass_manager(self, *, lowers: bool = True) -> PassManager:
        """The chosen pipeline and the lowering. Ask for it first, so that a wrong one is refused at once."""
        options = self.options
        passes = _chosen_passes(options)
        if options.stack_traces:
            passes.insert(0, load_pass("wurst-stack-traces")())
        settings = {"log": options.inliner_log, "production": options.production, "keep_library": False}
        return PassManager(
            [_with(settings, step) for step in (with_lowering(passes) if lowers else passes)],
            self._instruments,
        )

    def check(self) -> None:
        """Looks for errors and desyncs, and runs no pipeline."""
        self._check_desyncs(self.translate(game_only=True))

    def build(self) -> Build:
        from lua_dialect.printer import print_lua_with_locations

        passes = self.pass_manager()
        module = self.translate()
        self._check_desyncs(module)
        passes.run(module)
        script, locations = print_lua_with_locations(module)
        _check_loads(script, locations)
        return Build(script, locations, self.messages)

    def _check_desyncs(self, module: ModuleOp) -> None:
        if self.options.desync_check and any(n.has("client_local") for n in Program(module).natives.values()):
            from transforms.checks.check_desync import desync_warnings

            self.say(desync_warnings(module))


def build(inputs: Sequence[Input], options: Options | None = None) -> Build:
    """Compiles source files, a folder of them or a project."""
    return Compiler(inputs, options).build()


def _chosen_passes(options: Options) -> list[ModulePass]:
    pipeline = options.pipeline
    if not isinstance(pipeline, str):
        return list(pipeline)
    if pipeline.partition("{")[0] in SHORT_NAMES:
        pipeline = f"wurst-{pipeline}"
    table = PassTable(options.plugins)
    if pipeline.isalpha() and pipeline not in table.names():
        raise UsageError(f"unknown pipeline '{pipeline}'", f"there are {', '.join(SHORT_NAMES)}")
    return parse_passes(pipeline, table)


def _with(settings: dict[str, bool], step: ModulePass) -> ModulePass:
    """Gives a pass each setting that it has an option for, unless the setting is at its default."""
    defaults = {field.name: field.default for field in dataclasses.fields(step)}
    changed = {name: value for name, value in settings.items() if defaults.get(name, value) != value}
    return dataclasses.replace(step, **changed)


def _check_loads(script: str, locations: Sequence[Attribute]) -> None:
    """If Lua refused the script, the game would show only an empty map."""
    from lua_dialect.sandbox import loading_problem

    if problem := loading_problem(script):
        line, reason = problem
        message = f"this code is too large or too deeply nested for Lua: {reason}"
        raise CompileError.at_location(locations[min(line, len(locations)) - 1], message)
