"""`wurst-remove-dead-stores`: drops a store that is overwritten before anything can read it.

    wurst.set @count, %a
    wurst.set @count, %b          wurst.set @count, %b

Both stores are in one block, and between them nothing reads the place, leaves the block, or may
abort or fail. A read that is known to touch another element does not count.
"""

from dataclasses import dataclass

from xdsl.ir import Block, SSAValue

from transforms import regions, remarks
from transforms.analysis.aliasing import are_distinct
from transforms.analysis.effects import Effects
from transforms.function_pass import FunctionPass, Rewrite
from wurst_dialect import ops
from wurst_dialect.editing import erase, ops_of
from wurst_dialect.program import Program

MAX_WAITING = 64
"""How many stores are watched at once. It keeps the pass linear on a long initialiser."""


@dataclass(frozen=True)
class RemoveDeadStoresPass(FunctionPass):
    """Removes stores that are overwritten unread."""

    name = "wurst-remove-dead-stores"

    def prepare(self, program: Program) -> Rewrite:
        effects = Effects(program)

        def rewrite(function: ops.FuncOp) -> bool:
            dead: list[ops.WurstOp] = []
            _find(function.body, effects, dead)
            for store in dead:
                remarks.done(store, "it is overwritten before it is read")
                erase(store)
            return bool(dead)

        return rewrite


def _find(block: Block, effects: Effects, dead: list[ops.WurstOp]) -> set[SSAValue | None]:
    """Adds a block's dead stores to `dead`. Returns the labels that it jumps to, with None for a return."""
    unread: dict[tuple[int, tuple[SSAValue, ...]], ops.WurstOp] = {}
    targets: set[SSAValue | None] = set()
    for op in ops_of(block):
        if op.EFFECT is ops.Effect.PURE:
            continue
        reads, writes = effects.of(op)
        if type(op) is ops.SetOp:
            if (earlier := unread.pop((writes, op.inputs[:-1]), None)) is not None:
                dead.append(earlier)
            unread[writes, op.inputs[:-1]] = op
            if len(unread) > MAX_WAITING:
                del unread[next(iter(unread))]
        elif reads:
            for place, indices in [key for key in unread if key[0] & reads]:
                if type(op) is not ops.GetOp or not are_distinct(indices, op.inputs):
                    del unread[place, indices]
        for body in regions.bodies(op):
            if leaving := _find(body, effects, dead).difference(body.args[:1]):
                unread.clear()
                targets |= leaving
        if type(op) in regions.JUMPS or type(op) is ops.ReturnOp:
            targets.add(op.inputs[0] if type(op) in regions.JUMPS else None)
    return targets
