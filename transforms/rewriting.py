"""Rewrite patterns, and a driver that applies them to one function.

    @pattern(ops.NotOp)
    def double_not(op: ops.NotOp, rewriter: PatternRewriter) -> None:
        if type(inner := defining_op(op.inputs[0])) is ops.NotOp:
            rewriter.replace(op, (), inner.inputs)

    Driver([double_not]).rewrite(function)

A pattern is an xDSL `RewritePattern`, so it also runs under `PatternRewriteWalker`. It may build with
`Builder.before(op)`, erases through the rewriter, and calls `notify_op_modified` after any other edit.
"""

from collections.abc import Iterable, Sequence

from xdsl.dialects.builtin import UnknownLoc
from xdsl.ir import Block, Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint
from xdsl.traits import ConstantLike, HasCanonicalizationPatternsTrait, HasFolder

from ir_support.core import first_op, only_block
from transforms.outside_ops import is_outside
from wurst_dialect import ops
from wurst_dialect.builder import Builder
from wurst_dialect.editing import erase, replace_uses
from wurst_dialect.patterns import Pattern, Rewrite, fold, pattern
from wurst_dialect.regions import CONSTRUCTS
from wurst_dialect.types import ScalarType

__all__ = ["Driver", "Pattern", "fold", "pattern"]


class _Rewriter(PatternRewriter):
    """Has no listeners to tell, and gives new ops the location of the op that they replace."""

    def __init__(self) -> None:
        self.operation_insertion_handler = [self._locate]
        self.block_creation_handler = []
        self.operation_removal_handler = []
        self.operation_modification_handler = []
        self.operation_replacement_handler = []

    def _locate(self, op: Operation) -> None:
        if type(op.location) is UnknownLoc and (neighbour := op.next_op or op.prev_op) is not None:
            while type(neighbour.location) is UnknownLoc and neighbour.next_op is not None:
                neighbour = neighbour.next_op
            op.location = neighbour.location

    def erase(self, op: Operation, safe_erase: bool = True) -> None:
        self.has_done_action = True
        erase(op)

    def replace(
        self,
        op: Operation,
        new_ops: Operation | Sequence[Operation],
        new_results: Sequence[SSAValue | None] | None = None,
        safe_erase: bool = True,
    ) -> None:
        if new_ops or new_results is None:
            super().replace(op, new_ops, new_results, safe_erase)
            return
        for result, value in zip(op.results, new_results, strict=True):
            if value is not None:
                replace_uses(result, value)
        self.erase(op)


def _positioned(foreign: RewritePattern) -> Rewrite:
    """Sets the rewriter's insertion point first, as xDSL's driver does."""

    def rewrite(op: Operation, rewriter: PatternRewriter) -> None:
        rewriter.current_operation = op
        rewriter.insertion_point = InsertPoint.before(op)
        foreign.match_and_rewrite(op, rewriter)

    return rewrite


def _folded(op: Operation, rewriter: PatternRewriter) -> None:
    """Uses the folder of an outside op. A constant of another dialect's type is left to xDSL's pass."""
    folder = op.get_trait(HasFolder)
    if folder is None or (folded := folder.fold(op)) is None:
        return
    pairs = list(zip(folded, op.result_types, strict=True))
    if all(isinstance(each, SSAValue) or isinstance(type_, ScalarType) for each, type_ in pairs):
        builder = Builder.before(op)
        values = [
            each
            if isinstance(each, SSAValue)
            else builder.make(ops.ConstantOp, (), (type_,), literal=each).result
            for each, type_ in pairs
        ]
        rewriter.replace(op, (), values)


class _Table(dict[type[Operation], tuple[Rewrite, ...]]):
    """The rewrites for each class of op."""

    def __init__(self, patterns: Iterable[RewritePattern], canonical: bool) -> None:
        self.patterns = list(patterns)
        self.canonical = canonical
        self.has_outside_ops = False

    def __missing__(self, cls: type[Operation]) -> tuple[Rewrite, ...]:
        patterns, folders = self.patterns, list[Rewrite]()
        if self.canonical:
            traits = cls.get_traits_of_type(HasCanonicalizationPatternsTrait)
            patterns = [*patterns, *(each for trait in traits for each in trait.get_patterns(cls))]
        if is_outside(cls):
            self.has_outside_ops = True
            if self.canonical and cls.get_trait(HasFolder) and not cls.get_trait(ConstantLike):
                folders.append(_folded)
        self[cls] = (
            *folders,
            *(
                each.rewrite if isinstance(each, Pattern) else _positioned(each)
                for each in patterns
                if not isinstance(each, Pattern) or cls in each.op_types
            ),
        )
        return self[cls]


class Driver:
    """Applies patterns in program order, so each op sees operands that are already rewritten.

    After a rewrite it steps back to the last op that it had passed, and so visits whatever the rewrite
    put there. A construct is tried before its bodies, and again if they changed.
    """

    def __init__(self, patterns: Iterable[RewritePattern], canonical: bool = False) -> None:
        """`canonical` adds the patterns that each op carries, and leaves the regions of outside ops alone."""
        self._table = _Table(patterns, canonical)
        self._rewriter = _Rewriter()
        self._entered: set[Operation] = set()

    @property
    def has_met_outside_ops(self) -> bool:
        return self._table.has_outside_ops

    def rewrite(self, function: ops.FuncOp) -> bool:
        """Rewrites until no pattern applies, and tells whether any did."""
        changed = False
        while self.sweep(function):
            changed = True
        return changed

    def sweep(self, function: ops.FuncOp) -> bool:
        """One visit of each op. That is enough for patterns that look only at an op and its operands."""
        self._rewriter.has_done_action = False
        self._entered.clear()
        return self._sweep(function.body)

    def _sweep(self, block: Block) -> bool:
        table, rewriter = self._table, self._rewriter
        passed: list[Operation] = []
        changed = False
        op = first_op(block)
        while op is not None:
            rewrites = table[type(op)]
            for rewrite in rewrites:
                rewrite(op, rewriter)
                if rewriter.has_done_action:
                    break
            else:
                if op.regions and self._sweep_bodies(op):
                    changed = True
                    for rewrite in rewrites:
                        rewrite(op, rewriter)
                        if rewriter.has_done_action:
                            break
                if not rewriter.has_done_action:
                    passed.append(op)
                    op = op.next_op
                    continue
            changed, rewriter.has_done_action = True, False
            while passed and passed[-1].parent is not block:
                passed.pop()
            op = passed[-1].next_op if passed else first_op(block)
        return changed

    def _sweep_bodies(self, construct: Operation) -> bool:
        # A rewrite may move a construct that is done. Entering it again would be quadratic in the depth.
        if construct in self._entered:
            return False
        self._entered.add(construct)
        changed = False
        if type(construct) in CONSTRUCTS:
            for region in construct.regions:
                changed |= self._sweep(only_block(region))
        elif not self._table.canonical:
            for region in construct.regions:
                for block in list(region.blocks):
                    changed |= self._sweep(block)
        return changed
