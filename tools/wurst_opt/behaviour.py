"""Plays a module between passes, for `wurst-opt -t run` and `--check-behaviour`."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from tools.targets import ir_text, is_lua
from transforms.errors import InternalError, crash_report
from transforms.headless.play import Behaviour, observe
from wurst_dialect.diagnostics import CompileError, Diagnostic
from wurst_dialect.program import Program

# The text of a Lua error holds line numbers and names of variables, which any pass may change.
_LUA_ERROR = re.compile(r"\b(script|library):\d+:.*", re.DOTALL)


class Player:
    """Follows one module through its passes, and plays it as it is after any of them."""

    def __init__(self, module: ModuleOp, seconds: float) -> None:
        self._seconds = seconds
        # The pipelines drop the bodies of blizzard.j, which a run needs.
        self._source = Program(module.clone())
        self._start = self._source.module
        self._rest: list[ModulePass] = []

    def before(self, step: ModulePass, module: ModuleOp) -> None:
        if not is_lua(module):
            self._start, self._rest = module.clone(), []
        self._rest.append(step)

    def play(self, module: ModuleOp) -> Behaviour:
        """Lua IR has no types or natives, so it is made anew from the last wurst IR."""
        start, rest = (self._start, self._rest) if is_lua(module) else (module, [])
        return observe(start.clone(), rest, seconds=self._seconds, source=self._source)


class BehaviourCheck:
    def __init__(self, player: Player, module: ModuleOp) -> None:
        self._player = player
        self._text = ir_text(module)
        self._first = first = player.play(module)
        for fault, message in zip(first.faults, first.messages, strict=True):
            if fault.kind in ("steps", "memory"):
                raise CompileError([Diagnostic("--check-behaviour needs a program that ends"), message])
        if not (first.output or first.calls or first.faults):
            note = "a run starts at the exported functions `config` and `main`"
            raise CompileError(Diagnostic("this program does nothing that could be compared", notes=(note,)))

    def after(self, step: ModulePass, module: ModuleOp) -> None:
        before, self._text = self._text, ir_text(module)
        if before == self._text:
            return
        try:
            now = self._player.play(module)
        except CompileError:
            raise
        except Exception as error:
            raise InternalError(crash_report(f"cannot run the result of {step.name}", error)) from None
        if notes := differences(self._first, now):
            raise InternalError(
                Diagnostic(f"{step.name} changes the program's behaviour", notes=tuple(notes))
            )


def differences(before: Behaviour, after: Behaviour) -> list[str]:
    """The first difference in each of the output, the native calls and the faults."""
    notes: list[str] = []
    for what, old, new in zip(
        ("output line", "native call", "fault"), _events(before), _events(after), strict=True
    ):
        for number, (was, now) in enumerate(zip_longest(old, new, fillvalue="nothing"), 1):
            if was != now:
                notes.append(f"{what} {number} was {was}, and is now {now}")
                break
    return notes


def _events(behaviour: Behaviour) -> Iterator[Sequence[str]]:
    def shown(value: object) -> str:
        return repr(_LUA_ERROR.sub("<Lua error>", value) if isinstance(value, str) else value)

    yield [shown(line) for line in behaviour.output.splitlines()]
    yield [f"{call.name}({', '.join(map(shown, call.arguments))})" for call in behaviour.calls]
    yield [fault.kind for fault in behaviour.faults]
