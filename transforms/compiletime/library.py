"""The game's own code, kept beside a module as text.

The game has `blizzard.j`, so no script holds its bodies and no pass should work on them. But the headless
game needs them, also after a pipeline has been cut and its IR has gone through a pipe.
"""

from functools import lru_cache
from io import StringIO
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import Builtin, ModuleOp, StringAttr
from xdsl.parser import Parser
from xdsl.printer import Printer

from transforms.analysis.hierarchy import Hierarchy
from transforms.analysis.reachability import Reachability
from wurst_dialect import ops
from wurst_dialect.diagnostics import CompileError, Diagnostic
from wurst_dialect.dialect import Wurst
from wurst_dialect.editing import clone
from wurst_dialect.program import Program

LIBRARY = "wurst.library"
"""The module's attribute that holds the text."""


def library_of(program: Program) -> Program:
    """The natives and the game's globals that a program declares, with the code that defines them."""
    if (kept := kept_library(program.module)) is not None:
        return kept
    reach = Reachability(program, Hierarchy(program, ()), {})
    reach.add(
        [*program.natives, *(name for name, storage in program.storage.items() if storage.has("extern"))]
    )
    copies = [cast(ops.SymbolOp, clone(op, {})) for name, op in program.symbols.items() if name in reach.live]
    return Program(ModuleOp(list(copies)))


def keep_library(module: ModuleOp, library: Program) -> None:
    text = StringIO()
    Printer(text, print_debuginfo=True).print_op(library.module)
    module.attributes[LIBRARY] = StringAttr(text.getvalue())


def kept_library(module: ModuleOp) -> Program | None:
    """Shared between callers, who must not change it."""
    text = module.attributes.get(LIBRARY)
    return _parsed(text.data) if isinstance(text, StringAttr) else None


@lru_cache(maxsize=1)
def _parsed(text: str) -> Program:
    context = Context()
    context.load_dialect(Builtin)
    context.load_dialect(Wurst)
    try:
        module = Parser(context, text, LIBRARY).parse_module()
        module.verify()
    except Exception as error:
        raise CompileError(Diagnostic(f"the module's attribute {LIBRARY} is not valid IR")) from error
    return Program(module)
