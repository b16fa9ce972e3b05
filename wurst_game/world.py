"""What a game is played on and by: the map, the client, and the bots. All of it is plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, cast

from wurst_map.terrain import Placed, Terrain

ObjectKind: TypeAlias = Literal["unit", "item", "ability", "upgrade", "destructable", "buff"]


class ObjectType(NamedTuple):
    base: int
    fields: Mapping[str, int | float | str]
    """By their four letters, and then their level if they have levels: `uhpm`, `acdn2`."""


Objects: TypeAlias = Mapping[ObjectKind, Mapping[int, ObjectType]]


class Slot(NamedTuple):
    number: int
    controller: int
    """Its number as a `mapcontrol`."""
    x: float = 0.0
    y: float = 0.0


class Force(NamedTuple):
    members: Sequence[int]
    is_allied: bool
    shares_vision: bool
    shares_control: bool
    shares_advanced_control: bool


@dataclass(frozen=True)
class World:
    """By default flat, dry land, with a user in every slot."""

    objects: Objects = field(default_factory=dict[ObjectKind, Mapping[int, ObjectType]])
    terrain: Terrain | None = None
    destructables: Sequence[Placed] = ()
    slots: Sequence[Slot] = ()
    forces: Sequence[Force] = ()
    files: Mapping[str, bytes] = field(default_factory=dict[str, bytes])
    """Those that a script can read, by their paths in lower case and with backslashes."""
    texts: Mapping[int, str] = field(default_factory=dict[int, str])
    """What each `TRIGSTR_` stands for."""
    constants: Mapping[str, str] = field(default_factory=dict[str, str])
    """The gameplay constants."""

    @cached_property
    def for_lua(self) -> dict[str, Any]:
        return {part.name: plain(getattr(self, part.name)) for part in fields(self)}


class Client(NamedTuple):
    """Whose computer the game runs on, and the values that only it knows."""

    player: int | None = None
    """By default the first user."""
    others: Sequence[int] = ()
    """The players who have clients of their own in the same match."""
    locale: str = "enUS"
    width: int = 1920
    height: int = 1080
    is_active: bool = True
    camera_x: float = 0.0
    camera_y: float = 0.0
    height_error: float = 0.0
    """Added to the height of the ground, which graphics settings change."""
    mouse_over: int | None = None
    """The serial number of the unit under the mouse."""


class Bots(NamedTuple):
    seed: int
    commands: Sequence[str] = ()
    """Words to try in the chat, besides those that the game's triggers and texts give away."""


def plain(value: object) -> Any:
    """As dicts, lists and bytes, which become Lua's tables and strings."""
    if isinstance(value, str):
        return value.encode("utf-8", "surrogateescape")
    if isinstance(value, tuple) and hasattr(cast(object, value), "_asdict"):
        return plain(cast(Any, value)._asdict())
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in cast("Mapping[object, object]", value).items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in cast("Sequence[object]", value)]
    return value
