"""Edits that make a module smaller with no regard for its meaning, for `wurst-reduce`.

An edit is tried on many places at once and may leave invalid IR, which the caller then throws away.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, Operation, SSAValue

from transforms import regions
from wurst_dialect import editing, ops
from wurst_dialect.builder import Builder
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL, INT, REAL, STRING, Constant, ScalarType, TupleType, type_text


class Survey:
    """A module before the edits of one attempt."""

    def __init__(self, module: ModuleOp) -> None:
        self.program = Program(module)
        self.ops = list(module.walk())[1:]
        self.mentions = dict.fromkeys(self.program.symbols, 0)
        for op in self.ops:
            for name in _mentioned(op):
                self.mentions[name] += 1

    def places(self, reduction: "Reduction") -> list[Operation]:
        return [op for op in self.ops if reduction.fits(op, self)]

    def apply(self, reduction: "Reduction", places: Sequence[Operation]) -> None:
        for op in reversed(places):  # Users before what they use, and inner ops before outer ones.
            if self.program.module.is_ancestor(op):
                reduction.edit(op, self)


@dataclass(frozen=True)
class Reduction:
    fits: Callable[[Operation, Survey], bool]
    edit: Callable[[Any, Survey], None]


def _mentioned(op: Operation) -> list[str]:
    if isinstance(op, ops.SymbolUser):
        return [op.symbol]
    if not isinstance(op, ops.SymbolOp):
        return []
    names = [op.text(key) for key, value in op.attributes.items() if value.name == "symbol_ref"]
    if isinstance(op, ops.ClassOp):
        names += [*op.parents, *op.methods.values()]
    return [*filter(None, names), *([op.class_name] if isinstance(op, ops.FieldOp) else [])]


def _defaults(b: Builder, types: Sequence[Attribute]) -> list[SSAValue]:
    return [b.default(type_) for type_ in types]


def _is_used(op: Operation) -> bool:
    return any(result.first_use is not None for result in op.results)


def _is_removable(op: Operation, survey: Survey) -> bool:
    if isinstance(op, ops.SymbolOp):
        return not survey.mentions[op.symbol]
    if not isinstance(op, ops.WurstOp):
        return op.parent_op() is not survey.program.module and not _is_used(op)
    if type(op) is ops.ConstantOp or not all(isinstance(t, ScalarType | TupleType) for t in op.result_types):
        return not _is_used(op)
    return not isinstance(op, ops.ExitOp)


def _remove(op: Operation, survey: Survey) -> None:
    """Takes with it the expressions that only it used."""
    for result in op.results:
        if result.first_use is not None:
            editing.replace_uses(result, Builder.before(op).default(result.type))
    operands = [value.owner for inner in op.walk() for value in inner.operands]
    editing.erase(op)
    for source in operands:
        if not isinstance(source, Operation) or source.parent is None:
            continue
        if _is_expression(source) and not _is_used(source):
            _remove(source, survey)


def _is_expression(op: Operation) -> bool:
    if isinstance(op, ops.WurstOp):
        return op.EFFECT is ops.Effect.PURE
    return op.name not in ("lua.local", "lua.local_function")


def _empty_body(function: ops.FuncOp, survey: Survey) -> None:
    for op in reversed(editing.ops_of(function.body)):
        editing.erase(op)
    b = Builder(function.body)
    b.exit(ops.ReturnOp, *_defaults(b, function.return_types))


def _drop_facts(op: ops.SymbolOp, survey: Survey) -> None:
    op.attributes = {}


def _keep_arm(index: int) -> Reduction:
    return Reduction(
        lambda op, _: type(op) is ops.IfOp, lambda op, _: regions.dissolve(op, regions.bodies(op)[index])
    )


def _run_once(construct: ops.LabelledOp, survey: Survey) -> None:
    """Puts a body in the place of its block or loop, up to the first jump that names it."""
    b, body = Builder.before(construct), construct.body
    start = _defaults(b, body.arg_types[1 : 1 + construct.COUNTER_SIZE])
    if type(construct) is ops.ForOp:
        start = [construct.stop]  # The last iteration is the one whose stores stay.
    for argument, value in zip(body.args[1:], (*start, *construct.initial_values), strict=True):
        editing.replace_uses(argument, value)
    _splice(body, regions.jumps(construct), construct)


def _is_lua_construct(op: Operation, survey: Survey) -> bool:
    return op.name in ("lua.if", "lua.do", "lua.while")


def _unwrap(construct: Operation, survey: Survey) -> None:
    body = construct.regions[0].block
    if body.first_op is not None:
        regions.move_range(body.first_op, None, regions.block_of(construct), construct)
    _remove(construct, survey)


def _splice(body: Block, leaving: Sequence[ops.WurstOp], place: Operation) -> None:
    """Replaces an op by a body. An early exit falls through, or ends the body if it is the last op."""
    last, results = editing.last_op(body), _defaults(Builder.before(place), place.result_types)
    for end in leaving:
        if end is last:
            fits = tuple(value.type for value in regions.given(end)) == tuple(place.result_types)
            regions.replace_exit(end, ops.YieldOp, regions.given(end) if fits else results)
        elif type(around := editing.parent_of(end)) is ops.IfOp:
            regions.replace_exit(end, ops.YieldOp, _defaults(Builder.before(end), around.result_types))
        else:
            label = cast(ops.LabelledOp, around).label
            values = _defaults(Builder.before(end), around.result_types)
            regions.replace_exit(end, ops.BreakOp, (label, *values))
    regions.dissolve(place, body)
    for default in results:
        if default.first_use is None:
            editing.erase(cast(Operation, default.owner))


def _callee(op: Operation, survey: Survey) -> ops.FuncOp | None:
    """The function, or the first of the methods, that a call can run."""
    program = survey.program
    if type(op) is ops.InvokeOp:
        names = [cls.methods[op.selector] for cls in program.classes.values() if op.selector in cls.methods]
        return program.functions.get(names[0]) if names else None
    return program.functions.get(op.symbol) if isinstance(op, ops.CallingOp) else None


def _can_inline(op: Operation, survey: Survey) -> bool:
    callee = _callee(op, survey)
    if callee is None or callee.is_ancestor(op) or survey.mentions[callee.symbol] > 1:
        return False
    return tuple(op.operand_types) == tuple(callee.parameter_types)


def _inline(call: ops.CallingOp, survey: Survey) -> None:
    callee = _callee(call, survey)
    if callee is not None and not callee.is_ancestor(call):
        for parameter, argument in zip(callee.parameters, call.inputs, strict=True):
            editing.replace_uses(parameter, argument)
        _splice(callee.body, [op for op in editing.walk(callee) if type(op) is ops.ReturnOp], call)
        survey.program.remove(callee)
        for cls in survey.program.classes.values():
            cls.methods = {selector: f for selector, f in cls.methods.items() if f != callee.symbol}


def _drop_methods(cls: ops.ClassOp, survey: Survey) -> None:
    cls.methods = {}


def _forward_operand(index: int) -> Reduction:
    def fits(op: Operation, survey: Survey) -> bool:
        types = tuple(op.operand_types)[index : index + 1]
        return isinstance(op, ops.WurstOp) and bool(types) and types == tuple(op.result_types)

    return Reduction(fits, lambda op, _: editing.replace(op, (op.inputs[index],)))


def _make_constant(value: int) -> Reduction:
    """For where the default, which hides many faults, does not keep the failure."""

    def edit(op: ops.WurstOp, survey: Survey) -> None:
        type_ = op.results[0].type
        literals: dict[Attribute, Constant] = {INT: value, REAL: float(value), BOOL: True, STRING: str(value)}
        editing.replace_uses(op.results[0], Builder.before(op).constant(literals[type_], type_))
        _remove(op, survey)

    return Reduction(_computes_plain_value, edit)


def _computes_plain_value(op: Operation, survey: Survey) -> bool:
    types = tuple(op.result_types)
    return type(op) is not ops.ConstantOp and len(types) == 1 and types[0] in (INT, REAL, BOOL, STRING)


def _stop_after(op: ops.WurstOp, survey: Survey) -> None:
    """Shows the result to a native, so that a wrong one needs none of the code that led it to the output."""
    type_, program = op.results[0].type, survey.program
    native = f"observe_{type_text(type_)}"
    if native not in program.symbols:
        program.add(ops.NativeOp.of(native, [type_], [], op.location))
    regions.erase_after(op)
    b = Builder.after(op)
    b.call(native, op.results)
    b.exit(ops.AbortOp)


def _has_unused_parameter(op: Operation, survey: Survey) -> bool:
    return type(op) is ops.FuncOp and any(parameter.first_use is None for parameter in op.parameters)


def _drop_parameters(function: ops.FuncOp, survey: Survey) -> None:
    unused = [parameter.index for parameter in function.parameters if parameter.first_use is None]
    editing.set_arguments(function.body, [p for p in function.parameters if p.index not in unused])
    for op in survey.ops:
        if isinstance(op, ops.CallingOp) and op.symbol == function.symbol:
            editing.drop_operands(op, unused)


REDUCTIONS = [
    Reduction(lambda op, _: type(op) is ops.FuncOp and len(op.body.ops) > 2, _empty_body),
    Reduction(lambda op, survey: isinstance(op, ops.SymbolOp) and _is_removable(op, survey), _remove),
    Reduction(lambda op, _: isinstance(op, ops.SymbolOp) and bool(op.attributes), _drop_facts),
    Reduction(lambda op, _: type(op) is ops.ClassOp and bool(op.methods), _drop_methods),
    Reduction(lambda op, survey: not isinstance(op, ops.SymbolOp) and _is_removable(op, survey), _remove),
    _make_constant(3),  # Not 0, 1 or 2, on which wrong arithmetic often agrees with right.
    _keep_arm(0),
    _keep_arm(1),
    Reduction(lambda op, _: isinstance(op, ops.LabelledOp), _run_once),
    Reduction(_is_lua_construct, _unwrap),
    Reduction(_can_inline, _inline),
    Reduction(_computes_plain_value, _stop_after),
    _forward_operand(0),
    _forward_operand(1),
    Reduction(_has_unused_parameter, _drop_parameters),
]
"""Those that remove the most come first."""

TIDYING_PASSES = ("wurst-remove-dead-symbols", "wurst-promote-slots", "wurst-canonicalize")
"""Ordinary passes that are worth a try, since they often shorten IR. The first follows every gain."""
