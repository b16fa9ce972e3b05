"""What `-t` can make of a module, besides IR."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from io import StringIO
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Dialect, Operation
from xdsl.printer import Printer
from xdsl.utils.target import Target

from ir_support.core import Op
from transforms import load_pass


class _Printer(Printer):
    """It keeps no count of columns, which only xDSL's own error messages need."""

    def print_string(self, text: str, *, indent: int | None = None) -> None:
        if "\n" in text:
            super().print_string(text, indent=indent)
        else:
            self.stream.write(text)

    def print_op(self, op: Operation) -> None:
        if op.regions or self.print_generic_format or self.print_debuginfo or not _has_own_syntax(type(op)):
            super().print_op(op)
            return
        if op.results:
            self.print_list(op.results, self.print_ssa_value)
            self.stream.write(" = ")
        self.stream.write(op.name)
        op.print(self)


@cache
def _has_own_syntax(cls: type[Operation]) -> bool:
    return issubclass(cls, Op)


def ir_text(
    op: Operation, generic: bool = False, locations: bool = False, dialects: Iterable[Dialect] = ()
) -> str:
    """`dialects` are asked for the resources that the op has used."""
    text = StringIO()
    printer = _Printer(text, print_generic_format=generic, print_debuginfo=locations)
    printer.print_op(op)
    printer.print_metadata(dialects)
    return text.getvalue() + "\n"


def is_lua(module: ModuleOp) -> bool:
    first = module.body.block.first_op
    return first is not None and first.dialect_name() == "lua"


@dataclass(frozen=True)
class ScriptTarget(Target):
    """Lua text. Wurst IR goes through `wurst-emit` first."""

    name = "lua"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        from lua_dialect.printer import print_lua

        if not is_lua(module):
            load_pass("wurst-emit")().apply(ctx, module)
        output.write(print_lua(module))


@dataclass(frozen=True)
class CallGraphTarget(Target):
    """The call graph in Graphviz's DOT: roots are bold, method calls dashed and references dotted."""

    name = "dot"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        from transforms.analysis.call_graph import CallGraph
        from wurst_dialect import ops
        from wurst_dialect.editing import walk
        from wurst_dialect.program import Program

        def node(name: str) -> str:
            return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'

        graph = CallGraph(Program(module))
        lines = [f"{node(name)}{' [style=bold]' * (name in graph.roots)}" for name in graph.sites]
        for name, function in graph.program.functions.items():
            for site in graph.sites[name]:
                style = " [style=dashed]" * (type(site) is ops.InvokeOp)
                lines += [f"{node(name)} -> {node(callee)}{style}" for callee in graph.targets(site)]
            references = [op.symbol for op in walk(function) if type(op) is ops.FuncRefOp]
            lines += [f"{node(name)} -> {node(callback)} [style=dotted]" for callback in references]
        output.write("digraph calls {\n" + "".join(f"  {line};\n" for line in dict.fromkeys(lines)) + "}\n")
