"""Prints what the local-player analysis finds, as comments before the IR. It changes nothing.

// local-player @isMine: barrier
//   data: calls a source, returns, %me, %same
//   full: returns, %me, %same
"""

from dataclasses import dataclass
from io import StringIO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass
from xdsl.printer import Printer

from transforms.analysis.local_player import LocalPlayer
from wurst_dialect import ops
from wurst_dialect.editing import walk
from wurst_dialect.program import Program


@dataclass(frozen=True)
class PrintLocalPlayerPass(ModulePass):
    """Prints the client-local values, storage and calls by both graphs, and the inlining barriers."""

    name = "wurst-print-local-player"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        program = Program(op)
        analysis = LocalPlayer(program)
        for name in filter(analysis.holds_client_local, program.storage):
            print(f"// local-player @{name}: client-local")
        for function in program.functions.values():
            print(_describe(function, analysis))


def _describe(function: ops.FuncOp, analysis: LocalPlayer) -> str:
    name, body = function.symbol, walk(function)
    values: list[SSAValue] = list(function.parameters)
    for op in body:
        values += [*op.results, *(argument for region in op.regions for argument in region.block.args)]
    names = _printed_names(function, values)
    data = ["calls a source"] * analysis.calls_source(name)
    data += ["returns"] * analysis.returns_data_dependent(name)
    data += [names[value] for value in values if analysis.is_data_dependent(value)]
    full = ["entered locally"] * analysis.runs_locally(body[0])
    full += ["returns"] * analysis.returns_client_local(name)
    full += [names[value] for value in values if analysis.is_client_local(value)]
    full += [
        f"runs @{op.symbol}" for op in body if isinstance(op, ops.CallingOp) and analysis.runs_locally(op)
    ]
    return (
        f"// local-player @{name}: {'barrier' if analysis.is_inlining_barrier(name) else 'no barrier'}\n"
        f"//   data: {', '.join(data) or 'none'}\n"
        f"//   full: {', '.join(full) or 'none'}"
    )


def _printed_names(function: ops.FuncOp, values: list[SSAValue]) -> dict[SSAValue, str]:
    printer = Printer(StringIO())
    function.print(printer)
    return {value: f"%{printer.print_ssa_value(value)}" for value in values}
