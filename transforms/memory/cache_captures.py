"""`wurst-cache-captures`: a closure reads each busy capture once, at entry.

    loop {                                        %cell = get @Add_total[%this]
      %cell = get @Add_total[%this]       ->      loop {
      %v = get @Box_value[%cell]                    %v = get @Box_value[%cell]

Only the capture is cached, never what a captured cell holds, so a sibling closure's write stays visible.
The capture cannot change while the closure runs: nothing in the program sets it, except right after `new`
and before anything else has seen the object.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from transforms import remarks
from transforms.regions import LOOPS, following
from wurst_dialect import ops
from wurst_dialect.builder import Builder
from wurst_dialect.editing import parent_of, replace, users, walk
from wurst_dialect.program import Program

MAX_CACHED = 40
"""Each cached capture holds one of the function's 200 locals from its start."""


@dataclass(frozen=True)
class CacheCapturesPass(ModulePass):
    """Reads a closure's captures once at entry, if it reads them twice or in a loop."""

    name = "wurst-cache-captures"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        program = Program(op)
        closures = {name: cls for name, cls in program.classes.items() if cls.has("closure")}
        captures = {
            name
            for name, storage in program.storage.items()
            if type(storage) is ops.FieldOp
            and storage.class_name in closures
            and len(storage.index_types) == 1
        }
        if captures:
            captures -= _assigned(op, captures)
            for name in {method: None for cls in closures.values() for method in cls.methods.values()}:
                _cache(program.functions[name], captures)


def _assigned(module: ModuleOp, captures: set[str]) -> set[str]:
    """The captures that are set anywhere but in the stores that directly fill a new object."""
    filling: set[ops.WurstOp] = set()
    assigned: set[str] = set()
    for op in walk(module):
        if type(op) is ops.NewOp:
            made, later = op.results[0], following(op)
            while not later.regions and later.EFFECT not in (ops.Effect.CALLS, ops.Effect.EXITS):
                if type(later) is ops.SetOp and later.inputs[0] is made:
                    filling.add(later)
                elif type(later) is ops.NewOp:
                    break
                later = following(later)
        elif type(op) is ops.SetOp and op.symbol in captures and op not in filling:
            assigned.add(op.symbol)
    return assigned


def _cache(function: ops.FuncOp, captures: set[str]) -> None:
    if not function.parameters:
        return
    this = function.parameters[0]
    reads: dict[str, list[ops.GetOp]] = {}
    for op in users(this):
        if type(op) is ops.GetOp and op.symbol in captures:
            reads.setdefault(op.symbol, []).append(op)
    busy = [name for name in sorted(reads) if len(reads[name]) > 1 or _in_loop(reads[name][0])]
    busy.sort(key=lambda name: not any(map(_in_loop, reads[name])))
    for name in reversed(busy[:MAX_CACHED]):
        first = reads[name][-1]
        remarks.done(first, f"the capture {name} is read once, at entry")
        entry = Builder(function.body, function.body.first_op, first.location)
        cached = entry.get(name, (this,), first.results[0].type)
        for read in reads[name]:
            replace(read, [cached])


def _in_loop(op: ops.WurstOp) -> bool:
    while type(op) is not ops.FuncOp and type(op) not in LOOPS:
        op = parent_of(op)
    return type(op) in LOOPS
