"""What `-t` can make of a module, besides IR."""

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.target import Target

from transforms import load_pass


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
