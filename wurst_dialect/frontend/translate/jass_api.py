"""Translates chosen parts of the Jass API alone, for a script that was not compiled from Wurst."""

from collections.abc import Collection, Sequence

from xdsl.dialects.builtin import ModuleOp

from wurst_dialect import attributes
from wurst_dialect.frontend.semantics.program import CheckedProgram
from wurst_dialect.frontend.semantics.symbols import Function, Variable
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.translate.declarations import Declarations


def translate_jass_api(
    program: CheckedProgram, files: Sequence[ast.File], names: Collection[str]
) -> ModuleOp:
    declarations = Declarations(program, files)
    for symbol in declarations.symbols[program.jass]:
        if symbol.name not in names:
            continue
        if isinstance(symbol, Variable):
            declarations.global_(symbol)
        elif isinstance(symbol, Function):
            native = declarations.natives.declare(symbol)
            if symbol.kind != "native":
                native.attributes["definition"] = attributes.symbol(
                    declarations.source_function(symbol).symbol
                )
    declarations.output.run()
    declarations.output.sort([file.source for file in files])
    return declarations.output.module
