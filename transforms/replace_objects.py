"""`wurst-replace-objects`: an object that never leaves its function becomes one local for each field.

    %box = new @Box
    set @Box_value[%box], %x
    %y = get @Box_value[%box]       ->      (%y is %x)
    free @Box %box

Closures, boxes and iterators are objects like any other. Nothing can observe the id of an object that
is only accessed, freed, tested or compared with null, and ids are otherwise unspecified. Its fields stay
readable after `free`, as the locals do. An object that may be freed twice stays, so that this is reported.
An object held by a field of a replaced one is replaced in the next round.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from transforms import remarks
from transforms.analysis.escape import Uses, uses_of
from transforms.analysis.hierarchy import Hierarchy
from transforms.canonicalize import simplify
from transforms.promote_slots import promote_slots
from transforms.regions import LOOPS, block_of, bodies, following, is_inside
from wurst_dialect import ops
from wurst_dialect.builder import Builder
from wurst_dialect.editing import erase, parent_of, replace, set_name, walk
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL, INT, ArrayType, SlotType


@dataclass(frozen=True)
class ReplaceObjects(ModulePass):
    """Turns objects, closures and iterators that do not escape into locals."""

    name = "wurst-replace-objects"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        program = Program(op)
        hierarchy = Hierarchy(program)
        for function in program.functions.values():
            while replace_objects(function, _allocations(function), program, hierarchy):
                simplify(function, program)
            if remarks.wanted():
                explain_allocations(_allocations(function), program, hierarchy)


def _allocations(function: ops.FuncOp) -> list[ops.NewOp]:
    return [op for op in walk(function) if type(op) is ops.NewOp]


def replace_objects(
    function: ops.FuncOp, allocations: Iterable[ops.NewOp], program: Program, hierarchy: Hierarchy
) -> bool:
    """One round over these allocations of a function. It tells whether it replaced any."""
    changed = False
    for new in allocations:
        uses = uses_of(new.results[0], program)
        if _obstacle(new, uses, program, hierarchy) is None:
            remarks.done(new, f"this {new.symbol} does not escape, and becomes locals")
            _replace(new, uses, program, hierarchy)
            changed = True
    if changed:
        promote_slots(function)
    return changed


def explain_allocations(allocations: Iterable[ops.NewOp], program: Program, hierarchy: Hierarchy) -> None:
    for new in allocations:
        reason = _obstacle(new, uses_of(new.results[0], program), program, hierarchy)
        remarks.missed(new, f"this {new.symbol} is allocated: {reason}")


def _obstacle(new: ops.NewOp, uses: Uses, program: Program, hierarchy: Hierarchy) -> str | None:
    if uses.escapes:
        return f"it escapes through a {uses.escapes[0].name}"
    if uses.returns:
        return "it is returned"
    if uses.calls:
        call = uses.calls[0][0]
        return f"it is passed to {call.selector if type(call) is ops.InvokeOp else call.symbol}"
    for op in uses.local:
        if isinstance(op, ops.AccessOp):
            if cast(ops.FieldOp, program.storage[op.symbol]).class_name not in hierarchy.ancestors(
                new.symbol
            ):
                return f"it is cast to a class with the field {op.symbol}"
        elif isinstance(op, ops.ClassUser) and hierarchy.family(op.symbol) != hierarchy.family(new.symbol):
            return f"it is cast to the unrelated class {op.symbol}"
    if _may_free_twice(new, [op for op in uses.local if type(op) is ops.FreeOp]):
        return "it may be destroyed twice"
    return None


def _may_free_twice(new: ops.NewOp, frees: Sequence[ops.WurstOp]) -> bool:
    """Whether a path leads from one free to any, without passing the allocation."""
    home, outermost, in_loop = block_of(new), set[Operation](), False
    for op in frees:
        while op.parent is not home:
            op = parent_of(op)
            in_loop |= type(op) in LOOPS
        outermost.add(op)
    if len(frees) < 2 and not in_loop:
        return False
    # No free lies beyond the last op of the allocation's block that holds one.
    beyond: ops.WurstOp = new
    while outermost:
        outermost.discard(beyond)
        beyond = following(beyond)
    seen: set[Operation] = {beyond}
    pending = [following(free) for free in frees]
    while pending:
        op = pending.pop()
        if op in seen:
            continue
        if type(op) is ops.FreeOp and op in frees:
            return True
        seen.add(op)
        pending += _successors(op, new)
    return False


def _successors(op: ops.WurstOp, new: ops.NewOp) -> list[ops.WurstOp]:
    """Where control can go from an op while the allocation's result stays in scope."""
    if type(op) is ops.YieldOp:
        return [] if op.parent is new.parent else [following(parent_of(op))]
    if isinstance(op, ops.JumpOp):
        construct = op.target
        if is_inside(new, construct):
            return []
        return [following(construct) if type(op) is ops.BreakOp else construct]
    if isinstance(op, ops.ExitOp):
        return []
    inside = [cast(ops.WurstOp, body.first_op) for body in bodies(op)]
    return inside if inside and not isinstance(op, ops.BoundedLoopOp) else [*inside, following(op)]


def _replace(new: ops.NewOp, uses: Uses, program: Program, hierarchy: Hierarchy) -> None:
    entry = Builder.before(new)
    variables: dict[str, SSAValue] = {}
    freed = None
    if any(type(op) is ops.IsLiveOp for op in uses.local):
        freed = entry.op(ops.LocalOp, to=SlotType(BOOL))
    for op in uses.local:
        b = Builder.before(op)
        if isinstance(op, ops.AccessOp):
            if op.symbol not in variables:
                variables[op.symbol] = _declare(cast(ops.FieldOp, program.storage[op.symbol]), entry)
            kind = ops.LoadOp if op.results else ops.StoreOp
            replace(op, b.make(kind, (variables[op.symbol], *op.inputs[1:]), op.result_types).results)
        elif type(op) is ops.FreeOp:
            if freed is not None:
                b.make(ops.StoreOp, (freed, b.constant(True, BOOL)))
            erase(op)
        elif freed is not None and type(op) is ops.IsLiveOp:
            replace(op, [b.op(ops.NotOp, b.op(ops.LoadOp, freed, to=BOOL))])
        elif type(op) is ops.TypeIdOp:
            replace(op, [b.constant(program.classes[new.symbol].type_id, INT)])
        elif type(op) is ops.InstanceOfOp:
            replace(op, [b.constant(op.symbol in hierarchy.ancestors(new.symbol), BOOL)])
        else:
            replace(op, [b.constant(type(op) is ops.NeOp, BOOL)])
    for op in (*reversed(uses.casts), new):
        erase(op)


def _declare(field: ops.FieldOp, b: Builder) -> SSAValue:
    container = ArrayType if len(field.index_types) > 1 else SlotType
    variable = b.op(ops.LocalOp, to=container(field.type))
    name = field.symbol.removeprefix(f"{field.class_name}_")
    if name.isascii() and name.isidentifier():
        set_name(variable, name)
    return variable
