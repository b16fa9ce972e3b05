"""Walking, moving, erasing and cloning wurst IR.

These keep xDSL's own links and use lists, but skip its checks on each step, which cost more than the edits.
For the same reason the hottest avoid `typing.cast`, which is a call.
"""

# pyright: reportPrivateUsage=false

from collections.abc import Callable, Collection, Sequence
from typing import cast

from xdsl.dialects.builtin import LocationAttr
from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, Region, SSAValue, SSAValues

from ir_support.links import insert as insert
from ir_support.links import link_operands
from ir_support.links import new_region as new_region
from wurst_dialect.ops.base import Argument, Result, Values, WurstOp


def ops_of(block: Block) -> list[WurstOp]:
    """The ops of a block, in a list that stays as it is while they are edited."""
    found: list[Operation] = []
    op = block._first_op
    while op is not None:
        found.append(op)
        op = op._next_op
    return found  # pyright: ignore[reportReturnType]


def walk(root: Operation) -> list[WurstOp]:
    """The ops nested in `root`, each before those nested in it, in a list that stays as it is."""
    found: list[Operation] = []
    _collect(root, found)
    return found  # pyright: ignore[reportReturnType]


def _collect(root: Operation, found: list[Operation]) -> None:
    for region in root.regions:
        op = region._first_block._first_op  # pyright: ignore[reportOptionalMemberAccess]
        while op is not None:
            found.append(op)
            if op.regions:
                _collect(op, found)
            op = op._next_op


def users(value: SSAValue) -> list[WurstOp]:
    """The op of each use; one that uses the value twice is listed twice."""
    found: list[Operation] = []
    use = value.first_use
    while use is not None:
        found.append(use._operation)
        use = use._next_use
    return found  # pyright: ignore[reportReturnType]


def defining_op(value: SSAValue) -> WurstOp | None:
    """The op whose result this is; None for a block argument."""
    return getattr(value, "op", None)


def parent_of(op: Operation) -> WurstOp:
    return op.parent.parent.parent  # pyright: ignore[reportOptionalMemberAccess, reportReturnType]


def last_op(block: Block) -> WurstOp:
    """The exit that ends a block."""
    return block._last_op  # pyright: ignore[reportReturnType]


def set_name(value: SSAValue, name: str | None) -> None:
    """Sets a name hint that is known to be valid, such as an identifier or another value's hint."""
    value._name = name


def set_type(value: SSAValue, type_: Attribute) -> None:
    value._type = type_


class _Body(Block):
    """A block that is hashed in C."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__  # pyright: ignore[reportAssignmentType]


def new_block(argument_types: Sequence[Attribute] = ()) -> Block:
    block = object.__new__(_Body)
    block.first_use = block._name = block.parent = None
    block._first_op = block._last_op = block._next_block = block._prev_block = None
    block._args = ()
    if argument_types:
        block._args = tuple([Argument(type_, block, index) for index, type_ in enumerate(argument_types)])
    return block


def detach(op: Operation) -> None:
    block, previous, following = op.parent, op._prev_op, op._next_op
    assert block is not None
    if previous is None:
        block._first_op = following
    else:
        previous._next_op = following
    if following is None:
        block._last_op = previous
    else:
        following._prev_op = previous
    op.parent = op._prev_op = op._next_op = None


def move(op: Operation, block: Block, before: Operation | None = None) -> None:
    detach(op)
    insert(op, block, before)


def erase(op: Operation) -> None:
    """Removes an op with all that it holds. Each erased op has no parent afterwards."""
    if op.parent is not None:
        detach(op)
    _unlink_operands(op)
    if op.regions:
        for nested in walk(op):
            _unlink_operands(nested)
            nested.parent = None


def _unlink_operands(op: Operation) -> None:
    for use in op._operand_uses:
        op._operands[use._index].remove_use(use)
    op._operand_uses = ()


def set_operands(op: Operation, operands: Sequence[SSAValue]) -> None:
    _unlink_operands(op)
    link_operands(op, operands)


def set_operand(op: Operation, index: int, value: SSAValue) -> None:
    operands, use = list(op._operands), op._operand_uses[index]
    operands[index].remove_use(use)
    value.add_use(use)
    operands[index] = value
    op._operands = tuple(operands)  # pyright: ignore[reportAttributeAccessIssue]


def replace_uses(old: SSAValue, new: SSAValue) -> None:
    """The new value takes the old one's name if it has none."""
    if old is new:
        return
    while (use := old.first_use) is not None:
        set_operand(use._operation, use._index, new)
    if new._name is None:
        new._name = old._name


def replace(op: Operation, values: Sequence[SSAValue]) -> None:
    """Erases an op, with `values` in place of its results."""
    for result, value in zip(op.results, values, strict=True):
        replace_uses(result, value)
    erase(op)


def set_results(op: Operation, results: Sequence[OpResult | Attribute]) -> None:
    """Changes an op's results in place: each is one that it has, or the type of a new one."""
    changed = [item if isinstance(item, OpResult) else Result(item, op, 0) for item in results]
    for index, result in enumerate(changed):
        result.index = index
    op.results = cast("SSAValues[OpResult]", Values(changed))


def set_arguments(block: Block, arguments: Sequence[BlockArgument | Attribute]) -> None:
    """Changes a block's arguments in place: each is one that it has, or the type of a new one."""
    changed = [item if isinstance(item, BlockArgument) else Argument(item, block, 0) for item in arguments]
    for index, argument in enumerate(changed):
        argument.index = index
    block._args = tuple(changed)


def drop_operands(op: Operation, positions: Collection[int], offset: int = 0) -> None:
    """Removes the operands at `positions`, which count from `offset`."""
    set_operands(op, [value for index, value in enumerate(op._operands, -offset) if index not in positions])


Relocate = Callable[[LocationAttr], LocationAttr]


def clone(op: WurstOp, values: dict[SSAValue, SSAValue], relocate: Relocate | None = None) -> WurstOp:
    """A detached copy. `values` maps its operands, and gains each value that the copy defines."""
    regions: list[Region] = []
    for region in op.regions:
        source = cast(Block, region._first_block)
        block = new_block([argument._type for argument in source._args])
        for old, new in zip(source._args, block._args, strict=True):
            values[old] = new
            new._name = old._name
        for nested in ops_of(source):
            insert(clone(nested, values, relocate), block)
        regions.append(new_region(block))
    copy = op.make(
        [values.get(value, value) for value in op._operands],
        [result._type for result in op.results],
        op.properties.copy(),
        op.location if relocate is None else relocate(op.location),
        tuple(regions),
    )
    if op.attributes:
        copy.attributes = op.attributes.copy()
    for result in op.results:
        values[result] = new_result = copy.results[result.index]
        new_result._name = result._name
    return copy
