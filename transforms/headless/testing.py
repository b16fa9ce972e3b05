"""Runs `@Test` functions as optimised Lua, in one heap, after the compile-time code and with no `init`."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from lua_dialect.sandbox import STEP_LIMIT
from transforms.headless.excerpt import Excerpt, compile_time_functions
from transforms.headless.map_world import objects_of
from transforms.headless.needed_steps import needs_of
from transforms.headless.object_data import definitions_made
from transforms.headless.session import Session, describe_build
from transforms.pass_manager import PassManager
from transforms.pipelines import with_lowering
from wurst_dialect import ops
from wurst_dialect.diagnostics import Diagnostic
from wurst_dialect.program import Program
from wurst_game.game import Game
from wurst_map.project import Project


class Verdict(NamedTuple):
    name: str
    """`Package.function`"""
    outcome: Literal["passed", "failed", "skipped"]
    reason: Diagnostic | None
    output: str
    seconds: float


def find_tests(program: Program, wanted: str = "") -> list[ops.FuncOp]:
    """Those whose name holds `wanted`, in upper or lower case."""
    named = [(function.text("test"), function) for function in program.functions.values()]
    return [function for name, function in named if name is not None and wanted.lower() in name.lower()]


def with_idle_natives(reason: Diagnostic, game: Game) -> Diagnostic:
    """A test may fail only because a native did nothing."""
    stubs = game.stubs_used()
    note = f"note: these natives did nothing in this test: {', '.join(stubs)}"
    return replace(reason, notes=(*reason.notes, note)) if stubs else reason


class TestRun:
    """Making one compiles the tests and runs the compile-time code that they need."""

    __test__ = False

    def __init__(
        self,
        program: Program,
        tests: Sequence[ops.FuncOp],
        passes: PassManager,
        step_limit: int = STEP_LIMIT,
        project: Project | None = None,
    ) -> None:
        self._tests = tests
        steps, uses_game = needs_of(program, tests)
        self._session = session = _after_steps(program, steps, tests, passes, step_limit)
        self._game = game = session.game
        if uses_game and len(steps) < len(every_step := compile_time_functions(program)):
            # Only the object types are wanted of these, so they need no optimising.
            session = _after_steps(program, every_step, (), PassManager(with_lowering([])), step_limit)
        definitions = definitions_made(session.game, session.script.frames_at)
        game.define_objects(objects_of(project or Project(None), definitions))
        game.take_output()

    def verdicts(self) -> Iterator[Verdict]:
        game = self._game
        for test in self._tests:
            start = time.perf_counter()
            game.forget_stubs_used()
            faults = game.call(test.symbol) or game.finish_timers()
            game.cancel_timers()
            outcome, reason = "passed", None
            if faults and faults[0].kind != "success":
                outcome = "skipped" if faults[0].kind == "missing" else "failed"
                reason = with_idle_natives(self._session.diagnose(faults[0], test), game)
            name = test.text("test") or test.symbol
            yield Verdict(name, outcome, reason, game.take_output(), time.perf_counter() - start)


def _after_steps(
    program: Program,
    steps: Sequence[ops.FuncOp],
    tests: Sequence[ops.FuncOp],
    passes: PassManager,
    step_limit: int,
) -> Session:
    """A script of some compile-time code and tests, in a game where that code has run."""
    excerpt = Excerpt(program)
    entries = [(excerpt.export_step(function), function) for function in steps]
    for test in tests:
        excerpt.export(test.symbol)
    game = Game(step_limit, at_compile_time=True)
    describe_build(game, program.module, is_production=False)
    session = Session(game, excerpt.finish(), passes, source=program)
    session.run_compile_time_code(entries)
    return session
