"""Joins the script of a map that was saved in Lua mode to a compiled one.

The editor's Lua stays as it is, and comes first. The compiled `main` and `config` take the place of the
editor's and call them, and Wurst code sees the editor's variables through Jass declarations.
"""

import re
from collections.abc import Iterator

EDITOR_MAIN, EDITOR_CONFIG = "wurst_editor_main", "wurst_editor_config"
HANDOVER = f"{EDITOR_MAIN}, {EDITOR_CONFIG} = main, config\n"

_PLACED_TYPES = {
    "rct": "rect",
    "cam": "camerasetup",
    "snd": "sound",
    "trg": "trigger",
    "unit": "unit",
    "item": "item",
    "dest": "destructable",
}
"""By the part of a `gg_` name that follows."""
_HANDLE_TYPES = """unit group force player location rect item destructable effect timer timerdialog dialog
button texttag sound trigger multiboard leaderboard quest questitem lightning image ubersplat fogmodifier
camerasetup weathereffect terraindeformation gamecache defeatcondition race attacktype damagetype weapontype
playercolor handle"""
"""The variable types of the trigger editor that Jass calls the same. Its hashtables are not ours."""
_LITERAL_TYPES = {r"-?\d+": "integer", r"-?\d*\.\d*": "real", "true|false": "boolean", '".*"': "string"}
_DECLARATION = re.compile(r"^((?:gg|udg)_\w+) = (?:__jarray\((.*)\)|(.*?))[ \t]*$", re.MULTILINE | re.ASCII)
_TRIGGER_VARIABLE = re.compile(r"\b(\w+)\0([a-z]+)\0\x01\0\0\0[\0\x01]\0\0\0", re.ASCII)
"""A name, its type, a 1, and whether it is an array."""


def declarations(lua: str, triggers: bytes) -> str:
    """Jass for what the editor's script defines. `triggers` is `war3map.wtg`, with the handles' types."""
    natives = "".join(
        f"native {name} takes nothing returns nothing\n" for name in (EDITOR_MAIN, EDITOR_CONFIG)
    )
    return (
        "globals\n"
        + "".join(f"    {line}\n" for line in _variables(lua, triggers))
        + "endglobals\n"
        + natives
    )


def _variables(lua: str, triggers: bytes) -> Iterator[str]:
    variables = _TRIGGER_VARIABLE.findall(triggers.decode("latin-1"))
    handles = {f"udg_{name}": type_ for name, type_ in variables if type_ in _HANDLE_TYPES.split()}
    seen: set[str] = set()
    for name, element, value in _DECLARATION.findall(lua):
        if name in seen:
            continue
        seen.add(name)
        literal = element or value
        type_ = next((t for pattern, t in _LITERAL_TYPES.items() if re.fullmatch(pattern, literal)), None)
        if type_ is None and name.startswith("gg_"):
            type_ = _PLACED_TYPES.get(name.split("_")[1])
        elif type_ is None:
            type_ = handles.get(name)
        if type_ is not None:
            yield f"{type_} array {name}" if element or value == "{}" else f"{type_} {name}"
