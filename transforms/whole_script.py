"""A map's whole script: the compiled Lua, with the Lua of the editor and of the project's `lua/` folder."""

import re
from collections.abc import Sequence

from xdsl.dialects.builtin import UNKNOWN_LOC
from xdsl.ir import Attribute

from wurst_dialect.attributes import source_location
from wurst_map.project import Project, Source

# In a function of its own the compiled code has all of Lua's 200 locals, and hides no name from what follows.
_OPENING, _CLOSING = ";(function()\n", "end)();\n"
_DEFINED_NAME = re.compile(r"\bfunction\s+(\w+)|\b(\w+)\s*(?:=(?!=)|,)", re.ASCII)


def names_in_other_lua(project: Project) -> list[str]:
    """Every name that the other Lua may define, and some more. It is empty only if there is no other Lua."""
    before, after = project.lua_sources
    found = (pair for source in (*before, *after) for pair in _DEFINED_NAME.findall(source.text))
    return (
        sorted({"main", *(function or variable for function, variable in found)}) if before or after else []
    )


def whole_script(
    project: Project, compiled: str, locations: Sequence[Attribute]
) -> tuple[str, list[Attribute]]:
    """The text, and the location of each of its lines."""
    before, after = project.lua_sources
    if not before and not after:
        return compiled, list(locations)
    texts = [*(s.text for s in before), _OPENING, compiled, _CLOSING, *(s.text for s in after)]
    return "".join(texts), [*_locations(before), UNKNOWN_LOC, *locations, UNKNOWN_LOC, *_locations(after)]


def _locations(sources: Sequence[Source]) -> list[Attribute]:
    return [
        source_location(source.name, line, 1) if source.name else UNKNOWN_LOC
        for source in sources
        for line in range(1, source.text.count("\n") + 1)
    ]
