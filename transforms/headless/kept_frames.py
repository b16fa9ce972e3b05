"""`return f()` takes its function off Lua's stack. `return (f())` does not, but gives only one value."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import cast

from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr, ModuleOp
from xdsl.ir import Operation, OpResult
from xdsl.passes import ModulePass

from lua_dialect import ops as lua
from lua_dialect.builder import LuaBuilder
from transforms.analysis.call_graph import CallGraph
from transforms.pass_manager import PassManager
from transforms.pipelines import LOWERING
from wurst_dialect.editing import walk
from wurst_dialect.program import Program


def keeping_frames(passes: PassManager, *, of_recursion: bool) -> PassManager:
    """Makes a script whose stack shows every caller. A recursion that is kept there may overflow it."""
    spared: set[LocationAttr] = {UNKNOWN_LOC}

    @contextmanager
    def keeping(step: ModulePass, module: ModuleOp) -> Generator[None]:
        if step.name == LOWERING:
            program = Program(module)
            spared.update(each.location for each in program.functions.values() if len(each.return_types) > 1)
            if not of_recursion:
                graph = CallGraph(program)
                for component in filter(graph.is_recursive, graph.components):
                    spared.update(program.functions[name].location for name in component)
        yield
        if step is passes.passes[-1]:
            _wrap_tail_calls(module, spared)

    return passes.watched_by(keeping)


def _wrap_tail_calls(module: ModuleOp, spared: set[LocationAttr]) -> None:
    b = LuaBuilder(cast(lua.ChunkOp, module.body.block.first_op))
    for op in cast("list[Operation]", walk(module)):
        if type(op) is lua.ReturnOp and len(op.operands) == 1 and type(op.operands[0].owner) is lua.CallOp:
            function = op
            while type(function) is not lua.FunctionOp:
                function = cast(Operation, function.parent_op())
            if function.location not in spared:
                b.move_before(op)
                op.operands[0] = b.paren(cast(OpResult, op.operands[0]))
