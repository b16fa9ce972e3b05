"""Rewrite patterns that name the classes of op that they take, so that a driver can pick them by class."""

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

_Fold = Callable[[Any], SSAValue | None]
Rewrite = Callable[[Any, PatternRewriter], None]


class Pattern(RewritePattern):
    """A rewrite of ops whose exact class is one of `op_types`."""

    def __init__(self, op_types: Sequence[type[Operation]], rewrite: Rewrite) -> None:
        self.op_types = op_types
        self.rewrite = rewrite

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if type(op) in self.op_types:
            self.rewrite(op, rewriter)


def pattern(*op_types: type[Operation]) -> Callable[[Rewrite], Pattern]:
    """Makes a pattern of a function."""
    return lambda rewrite: Pattern(op_types, rewrite)


def fold(*op_types: type[Operation]) -> Callable[[_Fold], Pattern]:
    """Makes a pattern of a function that gives the value to use in place of an op's one result, or None."""

    def decorate(folded: _Fold) -> Pattern:
        def rewrite(op: Operation, rewriter: PatternRewriter) -> None:
            if (value := folded(op)) is not None:
                rewriter.replace(op, (), (value,))

        return Pattern(op_types, rewrite)

    return decorate
