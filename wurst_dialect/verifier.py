"""The rules that no op can check alone: dominance, exits and their labels, and what symbols name."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar, cast

from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.ir import Attribute, Block, BlockArgument, Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from wurst_dialect import ops
from wurst_dialect.editing import ops_of, parent_of
from wurst_dialect.program import Program
from wurst_dialect.types import INT, LABEL, OBJECT, ScalarType, TupleType, VarargsType, type_text

_T = TypeVar("_T")


class InvalidOp(VerifyException):
    """A rule is broken at `op`. Unlike xDSL's own errors, its text does not hold the whole module."""

    def __init__(self, op: Operation, message: str) -> None:
        super().__init__(f"{op.name}: {message}")
        self.op = op


def verify_references(module: ModuleOp) -> None:
    """Checks a module whose ops have each passed their own verifier."""
    program = Program(module)
    for op in module.ops:
        if not isinstance(op, ops.SymbolOp):
            raise InvalidOp(op, "only declarations stand at the top of a wurst module")
        if program.symbols[op.symbol] is not op:
            raise InvalidOp(op, f"@{op.symbol} is declared twice")
        _verify_declaration(program, op)
    try:
        TopologicalSorter({name: cls.parents for name, cls in program.classes.items()}).prepare()
    except CycleError as cycle:
        raise InvalidOp(program.classes[cycle.args[1][0]], "this class extends itself") from None
    implementations: dict[str, list[tuple[str, ops.FuncOp]]] = {}
    for name, cls in program.classes.items():
        for selector, function in cls.methods.items():
            implementations.setdefault(selector, []).append((name, program.functions[function]))
    valid_uses: set[object] = set()
    for function in program.functions.values():
        _FunctionVerifier(program, implementations, valid_uses, function).verify(function.body)


def _find(op: Operation, name: str, declared: Mapping[str, _T], kind: str) -> _T:
    if name not in declared:
        raise InvalidOp(op, f"there is no {kind} @{name}")
    return declared[name]


def _expect(op: Operation, what: str, found: Sequence[Attribute], wanted: Sequence[Attribute]) -> None:
    if tuple(found) != tuple(wanted):
        have, want = (", ".join(map(type_text, types)) for types in (found, wanted))
        raise InvalidOp(op, f"expected {what} ({want}), found ({have})")


def _expect_values(op: Operation, types: Sequence[Attribute]) -> None:
    for type_ in types:
        if isinstance(type_, TupleType):
            _expect_values(op, type_.elements.data)
        elif not isinstance(type_, ScalarType) or type_ is LABEL:
            raise InvalidOp(op, f"a {type_text(type_)} cannot be passed on or stored")


def _verify_declaration(program: Program, op: ops.SymbolOp) -> None:
    for attribute in op.attributes.values():
        if isinstance(attribute, SymbolRefAttr):
            _find(op, attribute.string_value(), program.symbols, "symbol")
    if isinstance(op, ops.CallableOp):
        takes = list(op.parameter_types)
        if takes and isinstance(takes[-1], VarargsType):
            takes[-1] = takes[-1].element
        _expect_values(op, [*takes, *op.return_types])
    elif isinstance(op, ops.StorageOp):
        _expect_values(op, [op.type])
        if not op.is_keyed and (len(op.index_types) > 2 or not {INT, OBJECT}.issuperset(op.index_types)):
            raise InvalidOp(op, "storage has at most two indices, each an int or an object")
        if isinstance(op, ops.FieldOp):
            _find(op, op.class_name, program.classes, "class")
    elif isinstance(op, ops.ClassOp):
        if op.type_id <= 0:
            raise InvalidOp(op, "a type id is positive, since 0 stands for null")
        for parent in op.parents:
            _find(op, parent, program.classes, "class")
        for function in op.methods.values():
            _find(op, function, program.functions, "function")


def is_subclass(program: Program, name: str, ancestor: str) -> bool:
    return name == ancestor or any(is_subclass(program, p, ancestor) for p in program.classes[name].parents)


class _FunctionVerifier:
    def __init__(
        self,
        program: Program,
        implementations: dict[str, list[tuple[str, ops.FuncOp]]],
        valid_uses: set[object],
        function: ops.FuncOp,
    ) -> None:
        self.program = program
        self.implementations = implementations
        self.valid_uses = valid_uses
        """The ways of using a symbol that have passed, in any function."""
        self.function = function
        self.in_scope: set[SSAValue] = set()

    def verify(self, block: Block) -> None:
        defined: list[SSAValue] = list(block.args)
        self.in_scope.update(defined)
        for op in ops_of(block):
            effect = getattr(op, "EFFECT", ops.Effect.DECLARES)
            if effect is ops.Effect.DECLARES:
                raise InvalidOp(op, "this op cannot stand in a wurst function")
            if not self.in_scope.issuperset(op.inputs):
                position = [operand in self.in_scope for operand in op.inputs].index(False)
                raise InvalidOp(op, f"operand {position} is not defined before this use")
            if effect is ops.Effect.EXITS:
                self._verify_exit(cast(ops.ExitOp, op))
            elif op.regions:
                self._verify_regions(cast(ops.RegionOp, op))
            elif "target" in op.properties:
                user = cast(ops.SymbolUser, op)
                use = type(op), user.symbol, op.properties.get("method"), op.operand_types, op.result_types
                if use not in self.valid_uses:
                    self._verify_symbol_use(user)
                    self.valid_uses.add(use)
            if op.results:
                defined += op.results
                self.in_scope.update(op.results)
        self.in_scope.difference_update(defined)

    def _verify_regions(self, op: ops.RegionOp) -> None:
        _expect_values(op, op.result_types)
        wanted: list[Attribute] = []
        if isinstance(op, ops.LabelledOp):
            carried = [value.type for value in op.initial_values]
            _expect_values(op, carried)
            wanted = [LABEL, *carried]
            if isinstance(op, ops.BoundedLoopOp):
                head = op.inputs[0].type
                wanted.insert(1, head.element if isinstance(head, VarargsType) else INT)
                _expect(op, "results", op.result_types, carried)
            if isinstance(op, ops.ForOp) and op.step == 0:
                raise InvalidOp(op, "the step is zero")
        for region in op.regions:
            block = region.block
            if wanted or block.args:
                _expect(op, "region arguments", block.arg_types, wanted)
            self.verify(block)

    def _verify_exit(self, op: ops.ExitOp) -> None:
        given = op.operand_types
        if type(op) is ops.YieldOp:
            if type(parent_of(op)) is not ops.IfOp:
                raise InvalidOp(op, "only an arm of wurst.if ends in a yield")
            _expect(op, "values", given, parent_of(op).result_types)
        elif type(op) is ops.ReturnOp:
            _expect(op, "values", given, self.function.return_types)
        elif isinstance(op, ops.JumpOp):
            if not isinstance(op.label, BlockArgument):
                raise InvalidOp(op, "the label is not that of an enclosing construct")
            if isinstance(op, ops.BreakOp):
                _expect(op, "values", given[1:], op.target.result_types)
            elif isinstance(op.target, ops.BlockOp):
                raise InvalidOp(op, "only a loop can be continued")
            else:
                _expect(op, "values", given[1:], [value.type for value in op.target.carried])

    def _verify_symbol_use(self, op: ops.SymbolUser) -> None:
        program = self.program
        if isinstance(op, ops.AccessOp):
            storage = _find(op, op.symbol, program.storage, "global or field")
            if isinstance(op, ops.ClearOp):
                _expect(op, "indices", op.operand_types, storage.index_types[:-1])
            else:
                *indices, value = (*op.operand_types, *op.result_types)
                _expect(op, "indices", indices, storage.index_types)
                _expect(op, "a value", [value], [storage.type])
        elif isinstance(op, ops.ClassUser):
            _find(op, op.symbol, program.classes, "class")
        elif isinstance(op, ops.InvokeOp):
            _find(op, op.symbol, program.classes, "class")
            _expect(op, "a receiver", op.operand_types[:1], [OBJECT])
            for class_name, function in self.implementations.get(op.selector, ()):
                if is_subclass(program, class_name, op.symbol):
                    self._verify_call(op, function)
        else:
            callee = program.natives.get(op.symbol) or _find(op, op.symbol, program.functions, "function")
            if isinstance(op, ops.CallingOp):
                self._verify_call(op, callee)

    def _verify_call(self, op: ops.CallingOp, callee: ops.CallableOp) -> None:
        given, takes = op.operand_types, list(callee.parameter_types)
        if takes and isinstance(takes[-1], VarargsType) and tuple(given) != tuple(takes):
            takes[-1:] = [takes[-1].element] * (len(given) - len(takes) + 1)
        _expect(op, f"arguments for @{callee.symbol}", given, takes)
        if not isinstance(op, ops.ProtectedCallOp):
            _expect(op, f"results of @{callee.symbol}", op.result_types, callee.return_types)
