"""Helpers for tests that read, optimise and run Lua text."""

from lupa.lua53 import LuaRuntime
from xdsl.context import Context

from lua_dialect.printer import print_lua
from lua_dialect.reader import read_lua
from transforms import load_pass


def rewrite(source, *passes):
    """The Lua text after reading `source` and running the passes, with the IR verified after each."""
    module = read_lua(source if isinstance(source, bytes) else source.encode())
    for name in passes:
        load_pass(name)().apply(Context(), module)
        module.verify()
    return print_lua(module)


def run(source):
    """What the chunk returns. Strings come back as bytes."""
    return LuaRuntime(encoding=None).execute(source if isinstance(source, bytes) else source.encode())
