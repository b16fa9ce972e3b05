"""The part of the game's API that a Lua script names. Unlike wurst IR, a script declares none of it."""

import os
import re

from xdsl.dialects.builtin import UNKNOWN_LOC, ModuleOp

from lua_dialect import ops as lua
from transforms.compiletime.library import keep_library, kept_library, library_of
from wurst_dialect import ops
from wurst_dialect.attributes import RESERVED_NAMES
from wurst_dialect.frontend import compile_jass_api
from wurst_dialect.native_effects import native_attributes, native_signature
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL, CODE, HANDLE, INT, REAL, STRING
from wurst_map.project import Project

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


def declare_for_other_lua(
    module: ModuleOp, project: Project, jass_api: str | os.PathLike[str] | None
) -> None:
    """Gives a module in the wurst dialect the API that the editor's Lua and the `lua/` folder name too."""
    folder = jass_api or project.installed_jass_api
    if RESERVED_NAMES in module.attributes and folder is not None:
        before, after = project.lua_sources
        names = {word for source in (*before, *after) for word in re.findall(r"\w+", source.text)}
        own = library_of(Program(module)).symbols
        keep_library(module, Program(compile_jass_api(folder, names | own.keys())))


def _names_in(script: ModuleOp) -> set[str]:
    """Strings count too, for `_G.Name` and `_G["Name"]`."""
    names: set[str] = set()
    for op in script.walk():
        if type(op) is lua.GlobalOp:
            names.add(op.identifier.data)
        elif type(op) is lua.ConstOp and isinstance(text := op.value.data, bytes):
            names.add(text.decode("latin-1"))
    return names
