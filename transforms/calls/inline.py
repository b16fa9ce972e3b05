"""`wurst-inline`: a cautious inliner, which rates each callee by its size and its number of calls.

    func @slot(%a, %b) { return add(mul(%a, 8), %b) }
    %s = call @slot(%row, %group)               ->      %s = add(mul(%row, 8), %group)

A small body or one marked `@inline` is always inlined; `@noinline`, the local-player barrier and the
callback barrier keep a call. Callees come first, so each is rated as it will be inlined.
`inlining/inliner.py` says why the rewrite is sound.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from transforms.analysis.call_graph import CallGraph
from transforms.calls.inlining.body import SMALL_BODY, Body
from transforms.calls.inlining.inliner import Decision, Inliner, keep
from transforms.canonicalize import simplify
from wurst_dialect import ops
from wurst_dialect.builder import constant_op
from wurst_dialect.program import Program

MAX_RATING = 25
"""The ops that all copies of a body may add together. A function that is kept stays readable."""

CONSTANT_ARGUMENT_BONUS = 2
"""The rating may be this many times higher when an argument is a constant, since some of the copy folds."""

MAX_CALLER_SIZE = 3000
"""It bounds a chain of `@inline` functions that each call the next twice."""


@dataclass(frozen=True)
class InlinePass(ModulePass):
    """Inlines small and `@inline` functions, and others by their size and number of calls."""

    name = "wurst-inline"

    log: bool = False
    """Prints an `[INLINER]` line for each call to stderr."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        program = Program(op)
        inliner = Inliner(program, self.log)
        # Counted once, so that the last calls of a popular function are rated as its first were.
        call_counts = dict(inliner.references)
        for name in inliner.leaves_first(CallGraph(program)):
            caller, changed = inliner.start(name), False
            for call in caller.calls:
                if type(call) is ops.CallOp:
                    decision = _decide(call, caller, inliner, call_counts.get(call.symbol, 1))
                    inliner.report(call, caller, decision)
                    if decision.inline:
                        inliner.inline(call, caller)
                        changed = True
            if changed:
                simplify(caller.function, program)
                inliner.measure(caller.function)
            inliner.finish(name)


def _decide(call: ops.CallOp, caller: Body, inliner: Inliner, call_count: int) -> Decision:
    if (reason := inliner.barrier(call.symbol) or inliner.lua_limit(call, caller)) is not None:
        return keep(reason)
    callee = inliner.bodies[call.symbol]
    if callee.size < SMALL_BODY:
        return Decision(True, "its body is small")
    if caller.size + callee.size > MAX_CALLER_SIZE:
        return keep(f"caller_too_large({caller.size + callee.size}>{MAX_CALLER_SIZE})")
    if callee.function.has("inline"):
        return Decision(True, "it is marked @inline")
    # A large function with one caller counts as one copy, so it stays readable as a function.
    rating = callee.size * max(1, call_count - 1)
    limit = MAX_RATING * (CONSTANT_ARGUMENT_BONUS if any(map(constant_op, call.inputs)) else 1)
    if rating < limit:
        return Decision(True, f"its rating is {rating}")
    return keep(f"rating_too_high({rating}.0>={limit}.0)")
