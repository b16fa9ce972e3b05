"""What the game's natives and `blizzard.j` functions do, as attributes for their declarations.

`native_effects.tsv` has a row for each, and `-` for a fact that does not apply:

signature     a letter for each parameter, `>`, and the result's: integer, real, boolean, string, code, handle
effect        `pure`, `reads`, `writes`, or `calls` if it may also run Wurst code before it returns, or yield.
              Moving, creating, damaging or ordering a unit and changing its abilities all fire triggers.
              `sleeps` is `calls` for one that is meant to wait
sync          what it means for a call to happen on some clients only: `display` is safe; `handle` creates or
              destroys a handle, `random` draws a random number, and `state` changes synchronised state.
              `loose` is `state` that may hold a local value, such as a force of the local player
client_local  `local` if its result may differ between clients
operation     the operation that it computes, where Lua has one
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from xdsl.ir import Attribute

from wurst_dialect.attributes import UNIT, string

JASS_API_FILES = ("common.j", "blizzard.j")

NULL_GUARD = "__wurst_safe_"
"""Goes before the name of a native, for the function that skips it when a handle is null."""

_LETTERS = {"integer": "i", "int": "i", "real": "r", "boolean": "b", "bool": "b", "string": "s", "code": "c"}


@cache
def _rows() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".tsv").read_text("ascii").splitlines()[1:]
    return {name: rest for name, _, rest in (line.partition("\t") for line in lines)}


def _signature(parameters: Sequence[str], result: str | None) -> str:
    takes = "".join(_LETTERS.get(name, "h") for name in parameters)
    return f"{takes}>{'' if result is None else _LETTERS.get(result, 'h')}"


def native_signature(name: str) -> tuple[list[str], str | None] | None:
    """The Jass types of a known native's parameters and result. Every kind of handle is `handle`."""
    if (row := _rows().get(name)) is None:
        return None
    takes, _, result = row.partition("\t")[0].partition(">")
    types = {"h": "handle"} | {letter: type_ for type_, letter in reversed(_LETTERS.items())}
    return [types[letter] for letter in takes], types.get(result)


def native_attributes(name: str, parameters: Sequence[str], result: str | None) -> dict[str, Attribute]:
    """Types are Jass type names. An unknown name or signature gets no attributes: it may do anything."""
    if (row := _rows().get(name)) is None:
        return {}
    signature, effect, sync, client_local, operation = row.split("\t")
    if signature != _signature(parameters, result):
        return {}
    found: dict[str, Attribute] = {}
    if effect == "sleeps":
        found["sleeps"] = UNIT
    elif effect != "calls":
        found["effect"] = string(effect)
    if sync != "-":
        found["sync"] = string(sync)
    if client_local != "-":
        found["client_local"] = UNIT
    if operation != "-":
        found["operation"] = string(operation)
    return found
