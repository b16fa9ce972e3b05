"""The part of the game's API that a Lua script names. Unlike wurst IR, a script declares none of it."""

import os

from xdsl.dialects.builtin import UNKNOWN_LOC, ModuleOp

from lua_dialect import ops as lua
from transforms.compiletime.library import kept_library
from wurst_dialect import ops
from wurst_dialect.frontend import compile_jass_api
from wurst_dialect.native_effects import native_attributes, native_signature
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL, CODE, HANDLE, INT, REAL, STRING

_TYPES = {"integer": INT, "real": REAL, "boolean": BOOL, "string": STRING, "code": CODE, "handle": HANDLE}
_OF_TEST_PROGRAMS: dict[str, tuple[list[str], None]] = {
    "println": (["string"], None),
    "testFail": (["string"], None),
    "testSuccess": ([], None),
}


def api_of(script: ModuleOp, jass_api: str | os.PathLike[str] | None) -> Program:
    """Without the Jass API there are the natives, but no constant and nothing of `blizzard.j`."""
    names = _names_in(script)
    if (kept := kept_library(script)) is not None:
        api = Program(kept.module.clone())
    else:
        api = Program(ModuleOp([]) if jass_api is None else compile_jass_api(jass_api, names))
    for name in sorted(names - api.symbols.keys()):
        if (signature := native_signature(name) or _OF_TEST_PROGRAMS.get(name)) is not None:
            takes, result = signature
            returns = [] if result is None else [_TYPES[result]]
            native = api.add(ops.NativeOp.of(name, [_TYPES[type_] for type_ in takes], returns, UNKNOWN_LOC))
            native.attributes |= native_attributes(name, takes, result)
    return api


def _names_in(script: ModuleOp) -> set[str]:
    """Strings count too, for `_G.Name` and `_G["Name"]`."""
    names: set[str] = set()
    for op in script.walk():
        if type(op) is lua.GlobalOp:
            names.add(op.identifier.data)
        elif type(op) is lua.ConstOp and isinstance(text := op.value.data, bytes):
            names.add(text.decode("latin-1"))
    return names
