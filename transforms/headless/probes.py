"""What the profiler adds to a pipeline, and what it notes of the optimised program on the way."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import NamedTuple, cast

from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr, ModuleOp
from xdsl.ir import Attribute, Operation
from xdsl.passes import ModulePass

from lua_dialect import ops as lua
from transforms.analysis.call_graph import CallGraph
from transforms.checks.traces.enable import declare_support
from transforms.pass_manager import Instrument
from transforms.pipelines import LOWERING
from wurst_dialect import ops
from wurst_dialect.attributes import Frame, call_chain, inlined_location, source_location
from wurst_dialect.builder import Builder
from wurst_dialect.editing import walk
from wurst_dialect.native_effects import NULL_GUARD
from wurst_dialect.program import Program
from wurst_dialect.types import INT
from wurst_game.profiler import COUNT_ALLOCATION

PROBE_FILE = "<profiler>"
"""Where the lines that count allocations say they are from. They are neither counted nor shown."""

_OPERATIONS = (lua.BinaryOp, lua.UnaryOp, lua.IndexOp, lua.CallOp, lua.ParenOp)
_ALLOCATIONS: dict[type, str] = {ops.LocalOp: "a local array", ops.HashtableNewOp: "a hashtable"}


class Site(NamedTuple):
    place: Frame
    subject: str
    """The class that is allocated, or the function that is called."""
    targets: int = 1


class Probes:
    def __init__(self) -> None:
        self.allocations: list[Site] = []
        self.calls: list[Site] = []
        """The calls of Wurst functions that are left in the script."""
        self._parts: dict[int, list[LocationAttr]] = {}

    def instrument(self, last: ModulePass) -> Instrument:
        """Puts the probes in as the lowering comes by, and takes its notes after the last pass."""

        @contextmanager
        def probing(step: ModulePass, module: ModuleOp) -> Generator[None]:
            if step.name == LOWERING and (program := Program(module)).functions:
                self._add(program)
            yield
            if step is last:
                self._note_parts(module)

        return probing

    def parts_of(self, line: Attribute) -> list[list[Frame]]:
        """For the location of a line of the script, the chain of calls of each operation on it."""
        return [chain for part in self._parts.get(id(line), ()) if (chain := call_chain(part))]

    def _add(self, program: Program) -> None:
        graph = CallGraph(program)
        declare_support(program, COUNT_ALLOCATION, (INT,), ())
        for function in program.functions.values():
            for op in walk(function):
                kind = type(op)
                if kind is ops.NewOp or kind in _ALLOCATIONS:
                    self._count(op, _ALLOCATIONS.get(kind) or cast(ops.NewOp, op).symbol)
                elif type(op) is ops.CallOp or type(op) is ops.InvokeOp:
                    self._note_call(op, [program.functions[name] for name in graph.targets(op)])

    def _note_call(self, call: ops.WurstOp, targets: list[ops.FuncOp]) -> None:
        if targets and (chain := call_chain(call.location)):
            name = targets[0].text("source_name") or targets[0].symbol
            name = name.replace(NULL_GUARD, "the null guard of ")
            self.calls.append(Site(chain[0], name, len(targets)))

    def _count(self, allocation: ops.WurstOp, subject: str) -> None:
        if chain := call_chain(allocation.location):
            b = Builder.before(allocation)
            b.location = source_location(PROBE_FILE, 1, 1)
            b.call(COUNT_ALLOCATION, [b.constant(len(self.allocations), INT)])
            self.allocations.append(Site(chain[0], subject))

    def _note_parts(self, module: ModuleOp) -> None:
        """After inlining, one statement holds the operations of several Wurst lines."""

        def operations(op: Operation) -> list[LocationAttr]:
            nested = [value.owner for value in op.operands if type(value.owner) in _OPERATIONS]
            inside = [location for operand in nested for location in operations(cast(Operation, operand))]
            return [*inside, op.location] if type(op) in _OPERATIONS else inside

        for op in cast("list[Operation]", walk(module)):
            # The printer gives each line the location of its statement, or of its `if`'s condition.
            if (
                not op.results
                or (use := op.results[0].first_use) is None
                or type(op) is lua.LocalOp
                or (type(use.operation) is lua.IfOp and type(op) in _OPERATIONS)
            ):
                parts = operations(op) if type(op) is not lua.IfOp else []
                op.location = inlined_location(op.location, UNKNOWN_LOC)  # The same, but of this op alone.
                self._parts[id(op.location)] = parts
