"""`wurst-inline-deeply`: inlining and closure optimisation in turn, until neither finds more to do.

    %f = new @AddOne                            for %i = %first to %last {
    call @map(%list, %f)              ->          set @items[%i], add(get @items[%i], 1)
                                                }

Functions are taken leaves first, with cycles cut. In each, a round inlines the calls that
`inlining/heuristics.py` wants, makes invokes on a known class direct, and turns objects that no longer
escape into locals. A function that changed gets another round. A callee that is too large to inline is
copied for the class of its closure instead.

The first sweep over the program takes what is nearly free. The second knows the sizes and frequencies
that result, and spends a budget on the hottest calls. Each step is sound by itself: see
`inlining/inliner.py`, `devirtualize.py` and `replace_objects.py`.
"""

from dataclasses import dataclass
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from transforms import remarks
from transforms.analysis.call_graph import CallGraph
from transforms.analysis.frequency import HOT, frequency_of
from transforms.canonicalize import simplify
from transforms.devirtualize import devirtualize, dispatch_by_tests, fold_class_test
from transforms.inlining.heuristics import IS_HOT, MAX_HOT_SIZE, Caller, Heuristics, Tiers
from transforms.inlining.inliner import Decision, Inliner, keep
from transforms.remove_dead_symbols import remove_dead_symbols
from transforms.replace_objects import explain_allocations, replace_objects
from wurst_dialect import attributes, ops
from wurst_dialect.editing import clone
from wurst_dialect.program import Program

MAX_ROUNDS = 12
"""Each round peels one level of objects held by objects. Real code has three or four."""

MAX_NESTED_COPIES = 2
"""How often one function may be inlined within its own inlined body, as for a loop over a list of lists."""

MAX_SPECIALISED_SIZE = 3 * MAX_HOT_SIZE
"""A larger function is not copied just to save the dispatch of its closure."""

MAX_SPECIALISATIONS = 8
"""The most copies of one function, and the longest chain of copies that call for copies."""


@dataclass(frozen=True)
class InlineDeeply(ModulePass):
    """Inlines, devirtualises and removes closures and objects, to a fixed point."""

    name = "wurst-inline-deeply"

    high_limit: int = 3000
    """The size up to which a caller takes `@inline` functions and those that are given a closure."""
    medium_limit: int = 2000
    """The same for callees that take a box or a forwarded closure, and for factories."""
    low_limit: int = 1000
    """The same for all other callees."""
    growth: int = 10
    """By how many percent copies of hot callees may grow a large program."""
    log: bool = False
    """Prints an `[INLINER]` line for each call to stderr."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        program, tiers = Program(op), Tiers(self.high_limit, self.medium_limit, self.low_limit)
        client_local: set[str] | None = None
        for is_last in (False, True):
            graph = CallGraph(program)
            inliner = Inliner(graph, self.log, client_local)
            client_local = inliner.client_local
            heuristics = Heuristics(graph, inliner, tiers)
            if is_last:
                heuristics.allow_growth(self.growth)
            _Sweep(heuristics).run()
            if graph.roots:
                remove_dead_symbols(program)


class _Origin(NamedTuple):
    """The inlined bodies that lie around a call."""

    callees: tuple[str, ...] = ()
    locals: int = 0


_OWN = _Origin()


class _Sweep:
    def __init__(self, heuristics: Heuristics) -> None:
        self.heuristics = heuristics
        self.inliner = heuristics.inliner
        self.flow = heuristics.flow
        self.program = heuristics.inliner.program
        self.specialised: dict[str, dict[tuple[tuple[int, str], ...], ops.FuncOp]] = {}
        self.nesting = 0

    def run(self) -> None:
        for name in self.inliner.leaves_first:
            if name in self.inliner.bodies:
                self.optimise(name)

    def optimise(self, name: str) -> None:
        inliner, program, hierarchy = self.inliner, self.program, self.flow.hierarchy
        body, origins = inliner.bodies[name], dict[Operation, _Origin]()
        function, kept = body.function, list[tuple[ops.CallOp, Decision]]()
        inliner.start(name)
        for _ in range(MAX_ROUNDS):
            caller, kept = Caller(body, self.heuristics.entries[name]), []
            changed = False
            for test in body.class_tests:
                changed |= fold_class_test(test, self.flow)
            if self.inline_calls(caller, origins, kept):
                changed, body = True, inliner.measure(function)
            changed |= replace_objects(function, body.allocations, program, hierarchy)
            if not changed:
                break
            simplify(function, program)
            body = inliner.measure(function)
            self.heuristics.escapes.forget(name)
        inliner.finish(name)
        if self.heuristics.may_grow and (inliner.log or remarks.wanted()):
            for call, decision in kept:
                if call.parent is not None:
                    inliner.report(call, body, decision)
            explain_allocations(body.allocations, program, hierarchy)

    def inline_calls(
        self, caller: Caller, origins: dict[Operation, _Origin], kept: list[tuple[ops.CallOp, Decision]]
    ) -> bool:
        """Takes the calls in order, and those of an inlined body next. It tells whether any changed."""
        heuristics, inliner, body = self.heuristics, self.inliner, caller.body
        for new in body.allocations:
            heuristics.plan_object(new.results[0], caller)
        pending, changed = body.calls[::-1], False
        while pending:
            call = pending.pop()
            origin = origins.get(call, _OWN)
            if type(call) is ops.InvokeOp:
                direct = self.make_direct(call, caller)
                origins.update(dict.fromkeys(direct, origin))
                pending += reversed(direct)
                changed |= bool(direct)
                continue
            assert type(call) is ops.CallOp
            if len(call.results) == 1:
                heuristics.plan_object(call.results[0], caller)
            decision = self.decide(call, caller, origin)
            if not decision.inline:
                changed |= self.specialise(call, caller)
                kept.append((call, decision))
                continue
            inliner.report(call, body, decision)
            callee, results = inliner.bodies[call.symbol], call.results
            if decision.reason is IS_HOT:
                heuristics.spend(callee.size)
            gives_object = not caller.dissolving.isdisjoint((*call.inputs, *results))
            inside = _Origin((*origin.callees, call.symbol), origin.locals + inliner.added_locals(call, body))
            splice = inliner.inline(call, body)
            if gives_object:
                caller.dissolving.update(
                    new for old, new in zip(results, splice.results, strict=True) if old in caller.dissolving
                )
            origins.update(dict.fromkeys(splice.calls, inside))
            pending += reversed(splice.calls)
            changed = True
        return changed

    def decide(self, call: ops.CallOp, caller: Caller, origin: _Origin) -> Decision:
        decision = self.heuristics.decide(call, caller)
        if not decision.inline:
            return decision
        if origin.callees.count(call.symbol) >= MAX_NESTED_COPIES:
            return keep("recursive")
        limit = self.inliner.lua_limit(call, caller.body, origin.locals)
        return decision if limit is None else keep(limit)

    def make_direct(self, invoke: ops.InvokeOp, caller: Caller) -> list[ops.CallOp]:
        """The direct calls that replace an invoke; none if it stays."""
        if (call := devirtualize(invoke, self.flow)) is not None:
            calls = [call]
        elif (targets := self.heuristics.targets_to_test(invoke, caller)) is not None:
            calls = dispatch_by_tests(invoke, targets, self.program)
        else:
            return []
        for call in calls:
            self.inliner.count_call(caller.body, call.symbol)
        return calls

    def specialise(self, call: ops.CallOp, caller: Caller) -> bool:
        """Points a hot call at a copy of its callee in which the classes of its closures are known."""
        inliner, name = self.inliner, call.symbol
        callee = inliner.bodies.get(name)
        if callee is None or callee.size > MAX_SPECIALISED_SIZE or not self.heuristics.may_grow:
            return False
        known = self.heuristics.known_closures(call)
        if not known or callee.function.has("compiletime_native"):
            return False
        copies, key = self.specialised.setdefault(name, {}), tuple(known.items())
        is_new = key not in copies or copies[key].parent is None
        if is_new:
            frequency = frequency_of(call, caller.entries)
            if max(len(copies), self.nesting) >= MAX_SPECIALISATIONS or not inliner.is_at_rest(name):
                return False
            if max(frequency, self.heuristics.entries[name]) < HOT:
                return False
            copies[key] = self.copy(callee.function, known, max(frequency, HOT))
        remarks.done(call, f"{name} is specialised for {', '.join(known.values())}")
        call.properties["target"] = attributes.symbol(copies[key].symbol)
        inliner.count_call(caller.body, name, -1)
        inliner.count_call(caller.body, copies[key].symbol)
        if is_new:
            self.nesting += 1
            self.optimise(copies[key].symbol)
            self.nesting -= 1
        return True

    def copy(self, function: ops.FuncOp, known: dict[int, str], entries: float) -> ops.FuncOp:
        name = self.program.fresh_name("_".join((function.symbol, *known.values())))
        copy = clone(function, {})
        assert type(copy) is ops.FuncOp
        copy.properties["sym_name"] = attributes.string(name)
        copy.attributes = {k: v for k, v in function.attributes.items() if k in ("generated", "noinline")}
        copy.attributes["source_name"] = attributes.string(function.text("source_name") or function.symbol)
        self.inliner.measure(self.program.add(copy, function))
        if function.symbol in self.inliner.client_local:
            self.inliner.client_local.add(name)
        self.heuristics.entries[name] = entries
        for position, class_name in known.items():
            self.flow.assume(copy.parameters[position], class_name)
        return copy
