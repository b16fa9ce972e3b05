"""Which classes an object value can have, followed from each `new` through the whole program.

Values flow through merges, parameters, results and storage, with no regard to order or to the calling
context. An object that comes from an int, a tuple, a slot or the game may have any class.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeAlias, cast

from xdsl.ir import BlockArgument, OpResult, SSAValue

from transforms.analysis.call_graph import Callee, CallGraph, Method, components
from transforms.regions import owner, sources
from wurst_dialect import ops
from wurst_dialect.editing import defining_op, walk
from wurst_dialect.types import OBJECT

_Classes: TypeAlias = int
"""A set of classes, with one bit for each."""

_ANY: _Classes = -1


class _Passed(NamedTuple):
    """An argument or a result of all calls of one function or method."""

    callee: Callee
    position: int
    is_result: bool


_Node: TypeAlias = SSAValue | str | _Passed
"""A string is the name of some storage."""

CLASS_TESTS = (ops.InstanceOfOp, ops.TypeIdOp, ops.IsLiveOp)


class Share(NamedTuple):
    matching: int
    possible: int


class ClassFlow:
    """The classes of every value that reaches a receiver or a class test. `classes` leaves null out.

    Its answers stay true while calls are inlined and objects replaced. For a value made since, they
    are less exact.
    """

    def __init__(self, graph: CallGraph, more: Iterable[SSAValue] = ()) -> None:
        """`more` are other values to find the classes of."""
        self.program = graph.program
        self.hierarchy = graph.hierarchy
        self.questions: list[ops.SymbolUser] = []
        """The invokes and class tests that the program had."""
        self.freed_families: set[str] = set()
        self._graph = graph
        self._names = list(graph.program.classes)
        self._bits = {name: 1 << number for number, name in enumerate(self._names)}
        self._null = 1 << len(self._names)
        self._inflow: dict[_Node, list[_Node]] = {}
        self._known: dict[_Node, _Classes] = {}
        self._targets: dict[tuple[Method, _Classes], dict[str, list[str]]] = {}
        self._callers: dict[Callee, list[Callee]] = {}
        for caller, callees in graph.edges.items():
            for callee in callees:
                self._callers.setdefault(callee, []).append(caller)
        for name, function in graph.program.functions.items():
            self._index(name, function)
        self._solve([*(question.inputs[0] for question in self.questions), *more])

    def classes(self, value: SSAValue) -> list[str] | None:
        """The classes that the value can have, or None if it can have any."""
        members = self._members(value)
        if members == _ANY:
            return None
        found: list[str] = []
        while members:
            lowest = members & -members
            found.append(self._names[lowest.bit_length() - 1])
            members ^= lowest
        return found

    def within(self, value: SSAValue, class_name: str) -> Share | None:
        """How many of the value's classes are this one or extend it.

        None if it can have any class, or one of another family, whose ids say nothing about this one's.
        """
        members = self._members(value)
        if members & ~self._families[self.hierarchy.family(class_name)]:
            return None
        return Share((members & self._subclasses[class_name]).bit_count(), members.bit_count())

    @cached_property
    def _families(self) -> dict[str, _Classes]:
        return self._grouped(lambda name: (self.hierarchy.family(name),))

    @cached_property
    def _subclasses(self) -> dict[str, _Classes]:
        return self._grouped(self.hierarchy.ancestors)

    def _grouped(self, groups_of: Callable[[str], Iterable[str]]) -> dict[str, _Classes]:
        groups = dict.fromkeys(self._names, 0)
        for name, bit in self._bits.items():
            for group in groups_of(name):
                groups[group] |= bit
        return groups

    def exact_class(self, value: SSAValue) -> str | None:
        members = self._members(value)
        return self._names[members.bit_length() - 1] if members > 0 and members.bit_count() == 1 else None

    def may_be_null(self, value: SSAValue) -> bool:
        return bool(self._with_null(value) & self._null)

    def _members(self, value: SSAValue) -> _Classes:
        members = self._with_null(value)
        return _ANY if members == _ANY else members & ~self._null

    def _with_null(self, value: SSAValue) -> _Classes:
        op = defining_op(value)
        if type(op) is ops.NewOp:
            return self._bits[op.symbol]
        members = self._known.get(value, _ANY)
        return members & self._known.get(op.symbol, _ANY) if type(op) is ops.GetOp else members

    def assume(self, value: SSAValue, class_name: str, may_be_null: bool) -> None:
        """Records a fact that the caller has made true."""
        self._known[value] = self._bits[class_name] | (self._null if may_be_null else 0)

    def targets(self, invoke: ops.InvokeOp) -> dict[str, list[str]]:
        """Each function that the call can run, and for which classes of its receiver."""
        key = ((invoke.symbol, invoke.selector), self._members(invoke.inputs[0]))
        if key not in self._targets:
            self._targets[key] = self._find_targets(key[0], self.classes(invoke.inputs[0]))
        return self._targets[key]

    def _find_targets(self, method: Method, possible: list[str] | None) -> dict[str, list[str]]:
        static_class, selector = method
        if not possible or any(static_class not in self.hierarchy.ancestors(name) for name in possible):
            # Any class, only null, or an object that was cast to a class that it does not have.
            return self.hierarchy.targets(*method)
        found: dict[str, list[str]] = {}
        for name in possible:
            if (function := self.hierarchy.implementation(name, selector)) is not None:
                found.setdefault(function, []).append(name)
        return found

    def _index(self, name: str, function: ops.FuncOp) -> None:
        for op in walk(function):
            kind = type(op)
            if kind is ops.SetOp:
                if op.inputs[-1].type is OBJECT:
                    self._inflow.setdefault(cast(ops.SetOp, op).symbol, []).append(op.inputs[-1])
            elif kind is ops.ReturnOp:
                for position, value in enumerate(op.inputs):
                    if value.type is OBJECT:
                        self._inflow.setdefault(_Passed(name, position, is_result=True), []).append(value)
            elif kind is ops.InvokeOp or kind in CLASS_TESTS:
                self.questions.append(cast(ops.SymbolUser, op))
            elif kind is ops.FreeOp:
                self.freed_families.add(self.hierarchy.family(cast(ops.FreeOp, op).symbol))

    def _solve(self, starts: Iterable[_Node]) -> None:
        known, inflow = self._known, self._inflow

        def predecessors(node: _Node) -> list[_Node]:
            known[node], inflow[node] = self._origins(node)
            return inflow[node]

        for component in components(starts, predecessors):
            members = 0
            for node in component:
                members |= known[node]
                for source in inflow[node]:
                    members |= known[source]
            known.update(dict.fromkeys(component, members))

    def _origins(self, node: _Node) -> tuple[_Classes, list[_Node]]:
        """The classes that start at a node, and the nodes that flow into it."""
        if isinstance(node, str):
            storage = self._graph.program.storage[node]
            if storage.is_open or (type(storage) is ops.GlobalOp and storage.initial_value):
                return _ANY, []
            return self._null, self._inflow.get(node, [])
        if isinstance(node, _Passed):
            return self._passed_origins(node)
        op = owner(node)
        if type(op) is ops.NewOp:
            return self._bits[op.symbol], []
        if type(op) is ops.ConstantOp:
            return (_ANY if op.value else self._null), []
        if type(op) is ops.GetOp:
            return 0, [op.symbol]
        if type(op) is ops.FuncOp:
            return 0, [_Passed(op.symbol, cast(BlockArgument, node).index, is_result=False)]
        if isinstance(op, ops.CallOp | ops.InvokeOp) and self._graph.targets(op):
            callee = (op.symbol, op.selector) if type(op) is ops.InvokeOp else op.symbol
            return 0, [_Passed(callee, cast(OpResult, node).index, is_result=True)]
        merged = sources(node)
        return (_ANY, []) if merged is None else (0, [*merged])

    def _passed_origins(self, node: _Passed) -> tuple[_Classes, list[_Node]]:
        graph, callee = self._graph, node.callee
        if node.is_result:
            if isinstance(callee, str):
                return 0, self._inflow.get(node, [])
            return 0, [node._replace(callee=target) for target in graph.edges[callee]]
        if callee in graph.roots or callee in graph.callbacks or callee not in self._callers:
            return _ANY, []
        members, arguments = 0, list[_Node]()
        for caller in self._callers[callee]:
            if isinstance(caller, str):
                arguments += [site.inputs[node.position] for site in graph.edges[caller][callee]]
            elif node.position > 0:
                arguments.append(node._replace(callee=caller))
            else:
                for name in graph.hierarchy.targets(*caller)[cast(str, callee)]:
                    members |= self._bits[name]
        return members, arguments
