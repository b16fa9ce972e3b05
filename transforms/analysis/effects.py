"""What each op and function may read and write, by global, array and field.

A place is one bit of an int: each storage symbol, the state of the game, and a few more. An op that
may abort or fail counts as reading everything, since the stores before it have to be there afterwards.
A native that may run Wurst code, or yield, does whatever code can run meanwhile.
"""

from typing import NamedTuple, cast

from xdsl.ir import Operation

from transforms.analysis.accesses import ACCESSES, readers, writers
from transforms.analysis.call_graph import Callee, CallGraph
from transforms.analysis.purity import own_effect
from transforms.regions import bodies
from wurst_dialect import ops
from wurst_dialect.editing import ops_of
from wurst_dialect.ops import State
from wurst_dialect.program import Program

GAME, LOCALS, ROWS, MADE_ROWS = map(int, (State.GAME, State.LOCALS, State.ROWS, State.MADE_ROWS))
_BY_NAME = State.STORAGE | State.FIELDS | State.LIVENESS | State.CLASSES
"""Which places these are depends on the op's symbol. Every other kind of state is one place."""

_FIRST_FREE = State.ANY.value + 1
EVERYTHING = -1


class Footprint(NamedTuple):
    reads: int
    writes: int


NOTHING = Footprint(0, 0)
_ANYTHING = Footprint(EVERYTHING, EVERYTHING & ~LOCALS)
_NAMED_ACCESSES = readers(_BY_NAME) | writers(_BY_NAME)
_BY_SYMBOL = _NAMED_ACCESSES | {ops.CallOp}
_FIXED: dict[type, Footprint] = {
    **dict.fromkeys((ops.YieldOp, ops.BreakOp, ops.ContinueOp, ops.ReturnOp), NOTHING),
    **{cls: Footprint(int(cls.READS), int(cls.WRITES)) for cls in ACCESSES if cls not in _NAMED_ACCESSES},
    ops.AbortOp: Footprint(EVERYTHING, 0),
}


class Effects:
    """A snapshot of a program's effects. It stays safe while a pass only removes or moves accesses."""

    def __init__(self, program: Program, graph: CallGraph | None = None) -> None:
        self.program = program
        self.graph = graph = graph or CallGraph(program)
        self._places: dict[object, int] = {}
        self._known: dict[Operation, Footprint] = {}
        self._by_symbol: dict[tuple[type, str], Footprint] = {}
        self._summaries: dict[Callee, Footprint] = {}
        self._game = GAME
        for name, storage in program.storage.items():
            if storage.is_open and not storage.has("constant"):
                self._game |= self.place(name)
        reentering = self._reentering_callees()
        for component in graph.edge_components:
            if component[0] not in reentering:
                self._summarise(component)
        # If a callback can be interrupted in turn, any code at all may run meanwhile.
        self._meanwhile = self._game
        for name in graph.callbacks:
            self._meanwhile |= self._summaries.get(name, _ANYTHING).writes
        for component in graph.edge_components:
            if component[0] not in reentering:
                continue
            if self._meanwhile == _ANYTHING.writes:
                self._summaries.update(dict.fromkeys(component, _ANYTHING))
            else:
                self._summarise(component)

    def _reentering_callees(self) -> set[Callee]:
        """Those that may reach a native that runs Wurst code or yields."""
        graph = self.graph
        natives = {name for name, native in self.program.natives.items() if not native.has("effect")}
        found: set[Callee] = set()
        for component in graph.edge_components:
            for node in component:
                if not found.isdisjoint(graph.edges[node]) or (
                    isinstance(node, str) and any(site.symbol in natives for site in graph.sites[node])
                ):
                    found.update(component)
                    break
        return found

    def _summarise(self, component: list[Callee]) -> None:
        summaries = self._summaries
        summaries.update(dict.fromkeys(component, NOTHING))
        reads = writes = 0
        for node in component:
            if isinstance(node, str):
                footprints = [self._inside(self.program.functions[node])]
            else:
                footprints = [summaries[target] for target in self.graph.edges[node]]
            for footprint in footprints:
                reads, writes = reads | footprint.reads, writes | footprint.writes
        if self.graph.is_recursive(component):
            self._known.clear()  # Those were worked out with the empty summaries above.
            reads = EVERYTHING  # The stack may overflow.
        summaries.update(dict.fromkeys(component, Footprint(reads, writes & ~LOCALS)))

    def place(self, name: object) -> int:
        """The bit of a storage symbol."""
        bit = self._places.get(name)
        if bit is None:
            bit = self._places[name] = _FIRST_FREE << len(self._places)
        return bit

    def places(self, state: State, symbol: str) -> int:
        """The bits of what an op that names `symbol` means by `state`."""
        if state is State.NONE or state is State.STORAGE:
            return self.place(symbol) if state else 0
        hierarchy, found = self.graph.hierarchy, 0
        for kind in state:
            if kind is State.FIELDS:
                for field in hierarchy.fields(symbol):
                    found |= self.place(field.symbol)
            else:
                found |= self.place((kind, hierarchy.family(symbol)))
        return found

    def of_function(self, name: str) -> Footprint:
        return self._summaries[name]

    def of(self, op: ops.WurstOp) -> Footprint:
        """With all that is nested in it or that it calls."""
        if op.EFFECT is ops.Effect.PURE:
            return NOTHING
        if op.regions:
            if op not in self._known:
                self._known[op] = self._inside(op)
            return self._known[op]
        kind = type(op)
        if kind not in _BY_SYMBOL:
            return _FIXED.get(kind) or self._of_other(op)
        name = cast(ops.SymbolUser, op).symbol
        if kind is ops.CallOp and name in self._summaries:
            return self._summaries[name]
        found = self._by_symbol.get((kind, name))
        if found is None:
            found = self._by_symbol[kind, name] = self._of_other(op)
        return found

    def _inside(self, op: Operation) -> Footprint:
        reads = writes = 0
        for body in bodies(op):
            for nested in ops_of(body):
                if nested.EFFECT is not ops.Effect.PURE and type(nested) is not ops.YieldOp:
                    more_reads, more_writes = self.of(nested)
                    reads |= more_reads
                    writes |= more_writes
        return Footprint(reads, writes)

    def _of_other(self, op: ops.WurstOp) -> Footprint:
        if type(op) in _NAMED_ACCESSES:
            symbol = cast(ops.SymbolUser, op).symbol
            return Footprint(self.places(op.READS, symbol), self.places(op.WRITES, symbol))
        effect = own_effect(op, self.program)
        if op.EFFECT is ops.Effect.CALLS and effect is not ops.Effect.PURE:
            return self._of_call(cast(ops.CallingOp, op))
        if (
            effect in (ops.Effect.PURE, ops.Effect.ALLOCATES, ops.Effect.EXITS)
            or "never_fails_here" in op.attributes
        ):
            return NOTHING
        return Footprint(EVERYTHING, EVERYTHING if effect is ops.Effect.WRITES else 0)

    def _of_call(self, call: ops.CallingOp) -> Footprint:
        native = self.program.natives.get(call.symbol)
        if native is not None:
            effect = native.text("effect")
            if effect is None:
                return Footprint(EVERYTHING, self._meanwhile)
            return Footprint(self._game, self._game if effect == "writes" else 0)
        if type(call) is not ops.InvokeOp:
            return self._summaries.get(call.symbol, _ANYTHING)
        # A method call on null fails.
        return Footprint(EVERYTHING, self._summaries.get((call.symbol, call.selector), _ANYTHING).writes)
