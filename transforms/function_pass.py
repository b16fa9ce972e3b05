"""The frame of a pass that works on one function at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from transforms.canonicalize import simplify
from wurst_dialect import ops
from wurst_dialect.program import Program

Rewrite = Callable[[ops.FuncOp], bool]
"""Rewrites one function, and says whether it changed."""


@dataclass(frozen=True)
class FunctionPass(ModulePass):
    """Applies a rewrite to each function, and simplifies those that it changed."""

    def prepare(self, program: Program) -> Rewrite:
        """Runs once, before any change: the place for whole-program analyses."""
        raise NotImplementedError

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        program = Program(op)
        rewrite = self.prepare(program)
        for function in list(program.functions.values()):
            if rewrite(function):
                simplify(function, program)
