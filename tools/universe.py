"""Our dialects, passes, readers and targets as the `xdsl.universe` entry point gives them to xDSL's tools.

Every xDSL tool imports this file when it starts, so each item is imported only when it is asked for.
"""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any

from xdsl.universe import Universe

from transforms import PASSES, load_pass


def lazy(name: str) -> Callable[[], Any]:
    return partial(resolve_name, name)


UNIVERSE = Universe(
    all_dialects={"wurst": lazy("wurst_dialect.dialect:Wurst"), "lua": lazy("lua_dialect.ops:Lua")},
    all_passes={name: partial(load_pass, name) for name in PASSES},
    all_frontends={"wurst": lazy("tools.readers:WurstFrontend"), "lua": lazy("tools.readers:LuaFrontend")},
    all_targets={"lua": lazy("tools.targets:ScriptTarget")},
)
