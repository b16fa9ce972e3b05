"""`wurst-check-desync`: warns where clients may come to disagree, which ends the game.

    if GetLocalPlayer() == owner          warning: only some clients call `reward`, which
        reward(owner)                     creates or destroys a handle

It changes nothing. Run it before any optimisation, so that positions and names are those of the source.
`transforms/analysis/desync.py` says how the faults are found.
"""

import sys
from dataclasses import dataclass, replace
from typing import ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from transforms.analysis.desync import Desync, Step, find_desyncs
from transforms.pass_manager import Order
from transforms.pipelines import LOWERING
from transforms.regions import function_of
from wurst_dialect import ops
from wurst_dialect.attributes import call_chain
from wurst_dialect.diagnostics import CompileError, Diagnostic
from wurst_dialect.program import Program
from wurst_dialect.types import HANDLE

WARNINGS_PER_CAUSE = 3
"""A terrain height that feeds a physics engine reaches hundreds of natives. The shortest chains show it."""

_HARM = {
    "handle": "creates or destroys a handle",
    "random": "uses the shared random numbers",
    "state": "changes synchronised game state",
    "loose": "changes synchronised game state",
}
_STEPS = {
    "source": "`{}` differs between clients",
    "stored": "so `{}` differs too",
    "returned": "so the result of `{}` differs too",
    "branch": "clients go different ways here",
    "passed": "a value that differs is passed to `{}`",
    "called": "only some clients run `{}`",
}


@dataclass(frozen=True)
class CheckDesyncPass(ModulePass):
    """Prints a warning for each way from a client-local value to synchronised state."""

    name = "wurst-check-desync"
    order: ClassVar[Order] = Order("it reads the wurst dialect", before={LOWERING})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if any(nested.name.startswith("lua.") for nested in op.body.block.ops):
            raise CompileError.at_location(
                None, f"this module is in the lua dialect: run {self.name} before {LOWERING}"
            )
        for warning in desync_warnings(op):
            print(warning.render(), file=sys.stderr)


def desync_warnings(module: ModuleOp) -> list[Diagnostic]:
    """At most one for a line, in the order of the source."""
    program = Program(module)
    lines: dict[tuple[str, int], Desync] = {}
    # What the game's own functions do among themselves is nothing that a map could change.
    games_files = {_line_of(native)[0] for native in program.natives.values() if native.has("definition")}
    for desync in sorted(find_desyncs(program), key=lambda desync: desync.rank):
        if not games_files >= {_line_of(desync.call)[0], _line_of(desync.steps[0].op)[0]}:
            lines.setdefault(_line_of(desync.call), desync)
    causes: dict[object, list[Desync]] = {}
    for desync in lines.values():
        causes.setdefault(_cause_of(desync), []).append(desync)
    warnings: list[Diagnostic] = []
    for desyncs in causes.values():
        shown = [_warning(desync, program) for desync in desyncs[:WARNINGS_PER_CAUSE]]
        if rest := [_line_of(desync.call) for desync in desyncs[WARNINGS_PER_CAUSE:]]:
            places = ", ".join(f"{file}:{line}" for file, line in rest[:WARNINGS_PER_CAUSE])
            note = f"{len(rest)} more with the same cause, such as {places}"
            shown[-1] = replace(shown[-1], notes=(*shown[-1].notes, note))
        warnings += shown
    return sorted(warnings, key=lambda warning: (warning.file or "", warning.line))


def _line_of(op: ops.WurstOp) -> tuple[str, int]:
    return next(((frame.file, frame.line) for frame in call_chain(op.location)), ("", 0))


def _cause_of(desync: Desync) -> object:
    """What one fix would remove: the read of a local number or text, or else the first test of a player."""
    source = desync.steps[0].op
    if source.results[0].type is not HANDLE:
        return source
    return next((step.op for step in desync.steps if step.kind in ("branch", "passed")), desync.call)


def _warning(desync: Desync, program: Program) -> Diagnostic:
    sink = desync.steps[-1]
    harm = _HARM[program.natives[sink.subject].text("sync") or ""]
    if sink.kind == "runs":
        message = f"only some clients call `{sink.subject}`, which {harm}"
    else:
        message = f"`{sink.subject}` {harm}, with a value that differs between clients"
    notes: list[str] = []
    place = ""
    for step in desync.steps:
        # A generated wrapper has no place of its own.
        if not function_of(step.op).has("generated") and (chain := call_chain(step.op.location)):
            place = f"{chain[0].file}:{chain[0].line}: "
        if step is sink:
            notes.append(f"{place}`{sink.subject}` {harm}")
        elif (text := _describe(step, program)) is not None:
            notes.append(place + text)
    found = Diagnostic.at_location(desync.call.location, f"desync: {message}", *dict.fromkeys(notes))
    return found.as_warning("desync-terrain-height" if desync.is_of_terrain else "desync")


def _describe(step: Step, program: Program) -> str | None:
    symbol = program.symbols.get(step.subject)
    if symbol is not None and symbol.has("generated"):
        return None
    return _STEPS[step.kind].format((symbol and symbol.text("source_name")) or step.subject)
