"""`lua-count-loops` turns a `while` loop over an integer into a numeric `for`, which costs a third as much.

    local i = 0                                 for i = 0, 59 do
    while i < 60 do f(i); i = i + 1 end   =>        f(i)
                                                end

The counter is an integer that only the last statement of the loop assigns, and that nothing reads afterwards.
The limit is an integer that the loop does not assign.
"""

from dataclasses import dataclass

from transforms.lua.analysis.values import INTEGERS, NILS, are_integers, constant_in
from transforms.lua.script.editing import Copier, known, retarget
from transforms.lua.script.nodes import (
    Assign,
    Const,
    Exit,
    For,
    If,
    Local,
    Loop,
    Name,
    Operator,
    Statement,
    Variable,
)
from transforms.lua.script.walks import bodies_of, mentioned, nodes, variable_of
from transforms.lua.whole.rewriter import Rewriter, ScriptPass


@dataclass(frozen=True)
class CountLoopsPass(ScriptPass):
    """Turns `while` loops over an integer into numeric `for` loops."""

    name = "lua-count-loops"

    def rewrite(self, rewriter: Rewriter) -> None:
        for function in rewriter.script.functions:
            for body in bodies_of(function.bodies[0]):
                for position, loop in enumerate(body):
                    if type(loop) is Loop and (counted := _counted(loop, body)):
                        rewriter.done(loop, "made a numeric for loop")
                        body[position] = counted


def _counted(loop: Loop, siblings: list[Statement]) -> Statement | None:
    body = loop.bodies[0]
    if len(body) < 2 or type(head := body[0]) is not If or type(last := body[-1]) is not Assign:
        return None
    then, otherwise = head.bodies
    if otherwise or len(then) != 1 or type(then[0]) is not Exit or then[0].target is not loop:
        return None
    leaves, counter, advance = head.operands[0], last.variable, last.operands[0]
    if (
        type(leaves) is not Operator
        or leaves.symbol != "not"
        or type(test := leaves.operands[0]) is not Operator
    ):
        return None
    if type(advance) is not Operator or [variable_of(operand) for operand in advance.operands] != [
        counter,
        None,
    ]:
        return None
    step = constant_in(advance.operands[1].values)
    if (test.symbol[0], advance.symbol) not in (("<", "+"), (">", "-")) or test.symbol in ("<<", ">>"):
        return None
    if type(advance.operands[1]) is not Const or type(step) is not int or step < 1:
        return None
    name, limit = test.operands
    if (
        variable_of(name) is not counter
        or counter.is_captured
        or not are_integers(name.values)
        or not name.values
    ):
        return None
    is_local = any(type(statement) is Local and counter in statement.variables for statement in siblings)
    if not is_local or counter in mentioned(siblings[siblings.index(loop) + 1 :]):
        return None
    if any(loop.position < write != last.position for write in counter.writes):
        return None
    if type(limit) is Name:
        bound = limit.variable
        if (
            bound is counter
            or bound.is_volatile
            or any(loop.position < write <= loop.end for write in bound.writes)
        ):
            return None
    elif type(limit) is not Const:
        return None
    if not are_integers(limit.values - NILS):
        return None
    sign, constant = 1 if advance.symbol == "+" else -1, constant_in(limit.values)
    stop = Copier().copy(limit)
    if len(test.symbol) == 1:
        stop = (
            Const(constant - sign)
            if type(constant) is int
            else known(Operator("-", stop, Const(sign)), INTEGERS)
        )
    inner = Variable(counter.name)
    inner.values = INTEGERS
    counted = For([inner], [known(Name(counter), name.values), stop, Const(sign * step)], body[1:-1]).at(loop)
    retarget(body, loop, counted)
    for node in nodes(counted.bodies[0]):
        if type(node) is Name and node.variable is counter:
            node.variable = inner
    # The first test stays if the limit may be nil, or the least integer, from which one less wraps.
    return counted if type(constant) is int else If(test, [counted], []).at(head)
