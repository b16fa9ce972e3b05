"""`wurst-merge-branches`: runs once what both arms of an `if` run, and joins neighbouring `if`s on one test.

    if %c { A; B; D } else { A; C; D }              ->    A; if %c { B } else { C }; D
    if %c { A } else { B }; if %c { C } else { D }  ->    if %c { A; C } else { B; D }

The condition is computed before either arm, so each path keeps its effects in their order. Nothing leaves
an `if` whose condition the full local-player graph reaches; joining keeps each op under the test that it had.
Ops that a stack trace can name are not merged.
"""

from dataclasses import dataclass
from typing import cast

from xdsl.ir import Operation

from transforms import remarks
from transforms.analysis.conditions import question
from transforms.analysis.local_player import LocalPlayer
from transforms.analysis.purity import own_effect
from transforms.function_pass import FunctionPass, Rewrite
from transforms.regions import (
    add_results,
    append_operands,
    block_of,
    bodies,
    exits,
    is_inside,
    move_range,
    replace_uses_inside,
)
from transforms.traces import TRACED
from wurst_dialect import ops
from wurst_dialect.editing import defining_op, erase, last_op, move, replace, users, walk
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL

MAX_GAP = 6
"""How many ops may stand between two `if`s that are joined: one statement's worth."""

_TRACED = (ops.StackTraceOp, ops.FreeOp, ops.ProtectedCallOp, ops.InvokeOp, ops.CompiletimeOp)


@dataclass(frozen=True)
class MergeBranches(FunctionPass):
    """Moves what both arms share out of an `if`, and joins neighbouring `if`s on one condition."""

    name = "wurst-merge-branches"

    def prepare(self, program: Program) -> Rewrite:
        return _Merger(program).rewrite


class _Merger:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.local_player = LocalPlayer(program)

    def rewrite(self, function: ops.FuncOp) -> bool:
        choices = [op for op in walk(function) if type(op) is ops.IfOp]
        sharing: list[ops.IfOp] = []
        # Before any edit, since the analysis knows only the values that are there now.
        for choice in choices:
            if self._shared_head(choice) or self._shared_tail(choice):
                if self.local_player.is_client_local(choice.inputs[0]):
                    remarks.missed(choice, "its condition is client-local")
                else:
                    sharing.append(choice)
        for choice in sharing:
            remarks.done(choice, "its arms share code")
            self._move_out(choice)
        changed = bool(sharing)
        for choice in choices:
            if (earlier := self._earlier_twin(choice)) is not None:
                remarks.done(choice, "an earlier `if` has this test")
                _join(earlier, choice)
                changed = True
        return changed

    def _are_same(self, a: Operation | None, b: Operation | None) -> bool:
        if a is None or b is None or type(a) is not type(b) or a.regions:
            return False
        a, b = cast(ops.WurstOp, a), cast(ops.WurstOp, b)
        if a.EFFECT is ops.Effect.EXITS or type(a) in _TRACED or a.inputs != b.inputs:
            return False
        if type(a) is ops.CallOp and (
            not (callee := self.program.symbols[a.symbol]).has("effect") or callee.has(TRACED)
        ):
            return False
        # A comparison is cheaper as a test in each arm than as a stored bool.
        return (
            (a.properties, a.attributes, a.result_types) == (b.properties, b.attributes, b.result_types)
            and BOOL not in a.result_types
            and own_effect(a, self.program) is not ops.Effect.MAY_FAIL
        )

    def _shared_head(self, choice: ops.IfOp) -> bool:
        # An op between an `and` and its `if` would turn the `and` into a stored bool.
        test = defining_op(choice.inputs[0])
        then, otherwise = bodies(choice)
        return self._are_same(then.first_op, otherwise.first_op) and not (test is not None and test.regions)

    def _shared_tail(self, choice: ops.IfOp) -> bool:
        ends = exits(choice)
        if len(ends) < 2:
            return False
        a, b = (end.prev_op for end in ends)
        return a is not None and not a.results and self._are_same(a, b)

    def _move_out(self, choice: ops.IfOp) -> None:
        then, otherwise = bodies(choice)
        while self._shared_head(choice):
            kept = cast(Operation, then.first_op)
            move(kept, block_of(choice), choice)
            replace(cast(Operation, otherwise.first_op), kept.results)
        while self._shared_tail(choice):
            move(cast(Operation, last_op(then).prev_op), block_of(choice), choice.next_op)
            erase(cast(Operation, last_op(otherwise).prev_op))

    def _earlier_twin(self, choice: ops.IfOp) -> ops.IfOp | None:
        """The `if` just before this one, if it has the same test and the ops between can follow both."""
        gap: list[ops.WurstOp] = []
        op = cast("ops.WurstOp | None", choice.prev_op)
        while op is not None and not op.regions and len(gap) < MAX_GAP:
            gap.append(op)
            op = cast("ops.WurstOp | None", op.prev_op)
        if type(op) is not ops.IfOp or question(op.inputs[0])[0] != question(choice.inputs[0])[0]:
            return None
        # Lua's `and` and `or` are free only while they stay expressions.
        if len(exits(op)) < 2 or BOOL in (*op.result_types, *choice.result_types):
            return None
        for between in gap:
            for result in between.results:
                if any(user is not choice and is_inside(user, choice) for user in users(result)):
                    return None
        if all(own_effect(between, self.program) is ops.Effect.PURE for between in gap):
            return op
        return op if all(map(self._is_ours, gap)) and all(map(self._only_asks_game, walk(choice))) else None

    def _is_ours(self, op: ops.WurstOp) -> bool:
        """Whether it touches only what the game cannot see."""
        if type(op) is ops.GetOp or type(op) is ops.SetOp:
            return not self.program.storage[op.symbol].has("extern")
        return op.EFFECT is ops.Effect.PURE

    def _only_asks_game(self, op: ops.WurstOp) -> bool:
        if type(op) is ops.CallOp:
            return own_effect(op, self.program) is not ops.Effect.CALLS
        return op.EFFECT is ops.Effect.PURE or type(op) is ops.YieldOp


def _join(first: ops.IfOp, second: ops.IfOp) -> None:
    """Moves the arms of `second` to the ends of those of `first`."""
    same_way = question(first.inputs[0])[1] == question(second.inputs[0])[1]
    for host, arm in zip(bodies(first), bodies(second)[:: 1 if same_way else -1], strict=True):
        host_end, end = last_op(host), last_op(arm)
        replace_uses_inside(arm, first.results, host_end.inputs)
        if type(end) is ops.YieldOp:
            append_operands(host_end, end.inputs)
            move_range(cast(Operation, arm.first_op), end, host, host_end)
        else:
            erase(host_end)
            move_range(cast(Operation, arm.first_op), None, host, None)
    replace(second, add_results(first, second.result_types))
