"""Links ops, values and regions as xDSL does, but without its checks, which cost more than the links."""

# pyright: reportPrivateUsage=false

from collections.abc import Sequence

from xdsl.ir import Block, Operation, Region, SSAValue, Use


def link_operands(op: Operation, operands: Sequence[SSAValue]) -> None:
    """Gives operands to an op that has none."""
    uses: list[Use] = []
    for value in operands:
        following = value.first_use
        value.first_use = use = Use(op, len(uses), None, following)
        if following is not None:
            following._prev_use = use
        uses.append(use)
    op._operands = tuple(operands)  # pyright: ignore[reportAttributeAccessIssue]
    op._operand_uses = tuple(uses)


def insert(op: Operation, block: Block, before: Operation | None = None) -> None:
    """Puts a detached op into `block`, before an op or at the end."""
    previous = block._last_op if before is None else before._prev_op
    op.parent, op._prev_op, op._next_op = block, previous, before
    if previous is None:
        block._first_op = op
    else:
        previous._next_op = op
    if before is None:
        block._last_op = op
    else:
        before._prev_op = op


def new_region(block: Block) -> Region:
    region = object.__new__(Region)
    region.parent = None
    region._first_block = region._last_block = block
    block.parent = region
    return region
