"""The values that are one constant on every run: sparse conditional constant propagation, whole-program.

It starts at the roots, and assumes that code does not run and that a value is constant until it sees
otherwise. An op is reached only once its operands are known, so an op waits for a callee's first return,
or for a global's first store. A global, array or field is one value for all indices. Between a constant and
an unknown value lies `NOT_NULL`.
"""

import operator
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Final, NamedTuple, cast

from xdsl.ir import Block, Operation, SSAValue

from transforms.analysis.call_graph import RUN_TIME_CALLS, CallGraph
from transforms.analysis.startup import stored_before_read
from transforms.regions import BOUNDED_LOOPS, bodies, ends_in_varargs, function_of
from wurst_dialect import ops
from wurst_dialect.editing import parent_of, users
from wurst_dialect.evaluation import EVALUATED, UNKNOWN, evaluate
from wurst_dialect.nullness import is_never_null, null_test
from wurst_dialect.types import Constant, ScalarType

_EVALUATED = frozenset(EVALUATED)


NOT_NULL: Final = cast(Constant, object())
"""Any object, handle or callback but null."""


class Constants(NamedTuple):
    values: dict[SSAValue, Constant]
    never_null: list[str]
    """The globals that hold something whenever they are read."""


def find_constants(graph: CallGraph) -> Constants:
    solver = _Solver(graph)
    return Constants(
        {value: known for value, known in solver.values.items() if known not in (UNKNOWN, NOT_NULL)},
        [
            name
            for name, channel in solver.storage.items()
            if channel.values and channel.values[0] is NOT_NULL
        ],
    )


def _join(a: Constant, b: Constant) -> Constant:
    # 0.0 and -0.0 are equal, but not the same.
    return a if a == b and (type(a) is not float or repr(a) == repr(b)) else UNKNOWN


def _evaluate(op: ops.WurstOp, operands: Sequence[Constant]) -> Constant:
    if UNKNOWN in operands:
        return UNKNOWN
    if NOT_NULL in operands:
        return UNKNOWN if null_test(op) is None else type(op) is ops.NeOp
    return evaluate(type(op), operands)


class _Channel:
    """The join of all that is sent to one place, and the ops that depend on it."""

    def __init__(self) -> None:
        self.values: Sequence[Constant] | None = None
        self.readers: dict[ops.WurstOp, None] = {}

    def send(self, values: Sequence[Constant]) -> bool:
        """Tells whether that is news."""
        old = self.values
        new = self.values = values if old is None else list(map(_join, old, values))
        return old is None or any(map(operator.is_not, old, new))


class _Solver:
    def __init__(self, graph: CallGraph) -> None:
        self.graph, self.program = graph, graph.program
        self.values: dict[SSAValue, Constant] = {}
        self._reached: set[Operation] = set()
        self._pending: list[ops.WurstOp] = []
        self.storage: defaultdict[str, _Channel] = defaultdict(_Channel)
        # By callee: a function's name, or a class and selector.
        self._arguments: defaultdict[Hashable, _Channel] = defaultdict(_Channel)
        self._results: defaultdict[Hashable, _Channel] = defaultdict(_Channel)
        self._invoked_as: defaultdict[str, dict[Hashable, None]] = defaultdict(dict)
        hidden = stored_before_read(graph)
        for name, storage in self.program.storage.items():
            is_table = storage.has("hashtable_store") or storage.has("hashtable_row")
            if storage.is_open or is_table or not isinstance(storage.type, ScalarType):
                self.storage[name].send((NOT_NULL if storage.has("never_null") else UNKNOWN,))
            elif name not in hidden:
                first = storage.initial_value if type(storage) is ops.GlobalOp else storage.type.default
                self.storage[name].send((first,))
        for name in graph.roots:
            self._enter(name, ())
        # In waves, so that an op with many operands that change together is visited once for them all.
        while self._pending:
            wave, self._pending = dict.fromkeys(self._pending), []
            for op in wave:
                while self._visit(op):
                    op = cast(ops.WurstOp, op.next_op)
                    if op in self._reached:
                        break
                    self._reached.add(op)

    def _reach(self, op: Operation | None) -> None:
        if op not in self._reached:
            self._reached.add(cast(Operation, op))
            self._pending.append(cast(ops.WurstOp, op))

    def _set(self, value: SSAValue, constant: Constant) -> None:
        old = self.values.setdefault(value, constant)
        if old is not constant and old is not UNKNOWN and _join(old, constant) is UNKNOWN:
            self.values[value] = UNKNOWN
            self._pending += [user for user in users(value) if user in self._reached]

    def _set_all(self, values: Sequence[SSAValue], constants: Sequence[Constant]) -> None:
        """Values beyond the last constant are unknown."""
        for index, value in enumerate(values):
            self._set(value, constants[index] if index < len(constants) else UNKNOWN)

    def _start(self, body: Block, constants: Sequence[Constant]) -> None:
        self._set_all(body.args, constants)
        self._reach(body.first_op)

    def _finish(self, construct: Operation, constants: Sequence[Constant]) -> None:
        self._set_all(construct.results, constants)
        self._reach(construct.next_op)

    def _enter(self, name: str, arguments: Sequence[Constant]) -> None:
        if (function := self.program.functions.get(name)) is not None:
            parameters = function.parameters
            if ends_in_varargs(parameters):
                arguments = arguments[: len(parameters) - 1]
            self._start(function.body, arguments)

    def _send(self, channel: _Channel, constants: Sequence[Constant]) -> None:
        if channel.send(constants):
            self._pending += channel.readers

    def _receive(self, channel: _Channel, op: ops.WurstOp) -> bool:
        channel.readers[op] = None
        if channel.values is None:
            return False
        self._set_all(op.results, channel.values)
        return True

    def _visit(self, op: ops.WurstOp) -> bool:
        """Tells whether control goes straight on to the next op."""
        kind = type(op)
        if type(op) is ops.ConstantOp:
            self.values[op.results[0]] = op.value
            return True
        if type(op) is ops.GetOp:
            return self._receive(self.storage[op.symbol], op)
        operands = list(map(self.values.__getitem__, op.inputs))
        if kind in _EVALUATED:
            self._set(op.results[0], _evaluate(op, operands))
            return True
        if kind in RUN_TIME_CALLS:
            return self._call(cast(ops.CallingOp, op), operands)
        if op.regions:
            self._open(op, operands)
            return False
        if op.EFFECT is ops.Effect.EXITS:
            self._leave(op, operands)
            return False
        if type(op) is ops.SetOp:
            self._send(self.storage[op.symbol], operands[-1:])
        elif type(op) is ops.FuncRefOp:
            self._enter(op.symbol, ())
        self._set_all(op.results, [NOT_NULL if is_never_null(result) else UNKNOWN for result in op.results])
        return True

    def _call(self, op: ops.CallingOp, arguments: Sequence[Constant]) -> bool:
        targets = self.graph.targets(op)
        callee = (op.symbol, op.selector) if type(op) is ops.InvokeOp else op.symbol
        if targets and (passed := self._arguments[callee]).send(arguments):
            for target in targets:
                self._enter(target, passed.values or ())
                if type(op) is ops.InvokeOp:
                    self._invoked_as[target][callee] = None
                    if (returned := self._results[target].values) is not None:
                        self._send(self._results[callee], returned)
        if targets and type(op) is not ops.ProtectedCallOp:
            return self._receive(self._results[callee], op)
        self._set_all(op.results, (NOT_NULL,) if self.program.symbols[op.symbol].has("never_null") else ())
        return True

    def _open(self, op: ops.WurstOp, operands: Sequence[Constant]) -> None:
        if type(op) is ops.IfOp:
            for arm, taken in zip(bodies(op), (True, False), strict=True):
                if operands[0] is UNKNOWN or operands[0] is taken:
                    self._reach(arm.first_op)
        else:
            loop = cast(ops.LabelledOp, op)
            self._iterate(loop, operands[loop.HEAD_SIZE :])

    def _iterate(self, loop: ops.LabelledOp, carried: Sequence[Constant]) -> None:
        self._start(loop.body, [UNKNOWN] * (1 + loop.COUNTER_SIZE) + list(carried))
        if type(loop) in BOUNDED_LOOPS:
            self._finish(loop, carried)

    def _leave(self, op: ops.WurstOp, operands: Sequence[Constant]) -> None:
        if type(op) is ops.YieldOp:
            self._finish(parent_of(op), operands)
        elif type(op) is ops.BreakOp:
            self._finish(op.target, operands[1:])
        elif type(op) is ops.ContinueOp:
            self._iterate(op.target, operands[1:])
        elif type(op) is ops.ReturnOp:
            name = function_of(op).symbol
            for callee in (name, *self._invoked_as[name]):
                self._send(self._results[callee], operands)
