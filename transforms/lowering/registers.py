"""Keeps a function within Lua's 200 locals.

Most functions declare each variable where it starts. One that would have too many in scope at once
instead declares a fixed set at its top, and shares them between variables that are not live together.
If that is still too many, the coldest variables go to a table.
"""

from dataclasses import dataclass, field
from typing import cast

from xdsl.ir import Block, SSAValue

from lua_dialect.lexicon import MAX_LOCALS, MAX_REGISTERS
from transforms.lowering.expressions import MAX_DEPTH
from transforms.lowering.values import MAX_PLAIN_ARGUMENTS
from transforms.lowering.variables import Variable, Variables
from transforms.regions import BOUNDED_LOOPS, bodies
from wurst_dialect import ops
from wurst_dialect.diagnostics import CompileError

FOR_LOOP_LOCALS = 5
"""Lua's three hidden locals, the counter, and the element of a loop over varargs."""

SPARE_LOCALS = 5
"""For the spill table, packed varargs and the scratch copy of a call's results."""

LOOP_WEIGHT = 8
"""How many times more often a loop's body is taken to run than the code around it."""


@dataclass
class Registers:
    """Where the variables of a crowded function live. Parameters and loop counters are in neither."""

    shared: list[list[Variable]] = field(default_factory=list[list[Variable]])
    spilled: list[Variable] = field(default_factory=list[Variable])


@dataclass
class _Interval:
    variable: Variable
    start: int
    end: int
    weight: int = 0


def allocate_registers(variables: Variables, parameters: list[Variable]) -> Registers | None:
    """None if each variable can have a local of its own. `parameters` already have theirs."""
    expressions = variables.expressions
    temporaries = MAX_DEPTH + min(expressions.widest_call, MAX_PLAIN_ARGUMENTS)
    budget = min(MAX_LOCALS, MAX_REGISTERS - temporaries) - SPARE_LOCALS - len(parameters)
    unnamed = len(variables.function.parameters) - len(parameters)
    if unnamed + _most_in_scope(variables, variables.function.body) <= budget:
        return None
    intervals = _Intervals(variables, parameters)
    budget -= intervals.deepest_for * FOR_LOOP_LOCALS
    if budget < 0:
        raise CompileError.at_location(variables.function.location, "loops are nested too deeply for Lua")
    return _scan(list(intervals.found.values()), budget)


def _most_in_scope(variables: Variables, block: Block) -> int:
    active = most = 0
    for op in variables.expressions.statements[block]:
        if op.regions and op not in variables.expressions.forms:
            active += len(variables.declared_before.get(op, ()))
            hidden = FOR_LOOP_LOCALS * (type(op) in BOUNDED_LOOPS)
            for body in bodies(op):
                most = max(most, active + hidden + _most_in_scope(variables, body))
        else:
            active += len(op.results) + (len(op.results) > MAX_PLAIN_ARGUMENTS)
    return max(most, active)


class _Intervals:
    """The span of statements over which each variable may be live, in the order of their starts."""

    def __init__(self, variables: Variables, parameters: list[Variable]) -> None:
        self.variables = variables
        self.fixed = set(parameters)
        self.found: dict[Variable, _Interval] = {}
        self.deepest_for = 0
        self.clock = 0
        self.touch(list(variables.function.parameters), 1, set())
        self.visit(variables.function.body, 1, 0, set())

    def touch(self, values: list[SSAValue], weight: int, touched: set[Variable]) -> None:
        for value in values:
            variable = self.variables.of(value)
            if variable not in self.fixed:
                interval = self.found.setdefault(variable, _Interval(variable, self.clock, self.clock))
                interval.end = self.clock
                interval.weight += weight
                touched.add(variable)

    def visit(self, block: Block, weight: int, for_depth: int, touched: set[Variable]) -> None:
        expressions = self.variables.expressions
        self.deepest_for = max(self.deepest_for, for_depth)
        for op in expressions.statements[block]:
            self.clock += 1
            declared = [variable.values[0] for variable in self.variables.declared_before.get(op, ())]
            self.touch([*expressions.operands_read(op, declared), *op.results], weight, touched)
            if op in expressions.forms or not op.regions:
                continue
            if type(op) is ops.IfOp:
                self.visit(op.then_block, weight, for_depth, touched)
                self.visit(op.else_block, weight, for_depth, touched)
            else:
                self.visit_labelled(cast(ops.LabelledOp, op), weight, for_depth, touched)
            self.touch(list(op.results), weight, touched)

    def visit_labelled(self, op: ops.LabelledOp, weight: int, for_depth: int, touched: set[Variable]) -> None:
        self.fixed.update(map(self.variables.of, op.body.args[: 1 + op.COUNTER_SIZE]))
        if type(op) is ops.BlockOp:
            self.visit(op.body, weight, for_depth, touched)
            return
        start = self.clock
        inside: set[Variable] = set()
        self.touch(list(op.carried), weight, inside)
        self.visit(op.body, weight * LOOP_WEIGHT, for_depth + op.COUNTER_SIZE, inside)
        # What comes from outside is needed again in the next iteration.
        for variable in inside:
            if self.found[variable].start <= start:
                self.found[variable].end = self.clock
                touched.add(variable)


def _scan(intervals: list[_Interval], budget: int) -> Registers:
    registers = Registers()
    holders: list[_Interval] = []
    for interval in intervals:
        index = next((i for i, holder in enumerate(holders) if holder.end < interval.start), len(holders))
        if index == budget:
            index = min(range(budget), key=lambda i: holders[i].weight, default=budget)
            if index == budget or holders[index].weight >= interval.weight:
                registers.spilled.append(interval.variable)
                continue
            registers.spilled.append(registers.shared[index].pop())
        elif index == len(holders):
            holders.append(interval)
            registers.shared.append([])
        holders[index] = interval
        registers.shared[index].append(interval.variable)
    return registers
