"""The optimiser of whole Lua scripts as a function."""

from xdsl.dialects.builtin import ModuleOp

from lua_dialect.printer import print_lua_with_locations
from transforms import remarks
from transforms.driver import Build
from transforms.pass_manager import PassManager
from transforms.pipelines import LuaWholeProgramPipeline
from wurst_dialect.diagnostics import Diagnostic


def optimize_script(module: ModuleOp) -> Build:
    """The messages are notes on what in the script held the passes back."""
    with remarks.collect() as found:
        PassManager(LuaWholeProgramPipeline().passes()).run(module)
    notes = [
        Diagnostic.at_location(r.location, r.message, severity="note") for r in found if r.kind == "missed"
    ]
    script, locations = print_lua_with_locations(module)
    return Build(script, locations, notes)
