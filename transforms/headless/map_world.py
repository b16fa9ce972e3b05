"""The world of the headless game, taken from a project's map as it would be built."""

import re
from collections.abc import Sequence
from typing import cast

from wurst_dialect.frontend.project import map_errors
from wurst_game.world import Force, ObjectKind, Objects, ObjectType, Slot, World
from wurst_map.binary import decode
from wurst_map.files import key_of
from wurst_map.info import Controller, ForceFlag, MapInfo
from wurst_map.objects import KINDS, WITH_LEVELS, Definition, ObjectData
from wurst_map.project import Project
from wurst_map.terrain import Placed, read_doodads, read_terrain

_CONTROLLERS = {Controller.USER: 0, Controller.COMPUTER: 1, Controller.RESCUABLE: 2, Controller.NEUTRAL: 3}
"""As `mapcontrol` numbers them."""

_READABLE = (".toc", ".fdf", ".txt", ".pld")
_CONSTANT = re.compile(r"^(\w+)=(.*?)\s*$", re.MULTILINE)

# The ids of the game's own destructables have a `T` after the tileset, or are a city's walls and columns.
_DESTRUCTABLE = re.compile(rb".T..|[JXY]S..|YO..")


@map_errors()
def objects_of(project: Project, definitions: Sequence[Definition]) -> Objects:
    return _converted(project.objects(definitions))


@map_errors()
def world_of(project: Project, definitions: Sequence[Definition]) -> World:
    """`definitions` are those of the compile-time code."""
    files, objects = project.files, objects_of(project, definitions)
    ground, doodads = files.find("war3map.w3e"), files.find("war3map.doo")
    placed = read_doodads(doodads.read(), doodads.origin) if doodads else []
    return World(
        objects=objects,
        terrain=ground and read_terrain(ground.read(), ground.origin, files.read("war3map.wpm") or b""),
        destructables=[each for each in placed if _is_destructable(each, objects)],
        slots=[
            Slot(player.id, _CONTROLLERS.get(cast(Controller, player.controller), 0), *player.start)
            for player in project.info.players
        ],
        forces=_forces(project.info),
        files={
            decode(key_of(file.name)): file.read() for file in files if file.name.lower().endswith(_READABLE)
        },
        texts=project.strings.by_number,
        constants=dict(_CONSTANT.findall(decode(files.read("war3mapMisc.txt") or b""))),
    )


def _is_destructable(placed: Placed, objects: Objects) -> bool:
    code = placed.id.to_bytes(4, "big", signed=True)
    return placed.id in objects["destructable"] or _DESTRUCTABLE.fullmatch(code) is not None


def _forces(info: MapInfo) -> list[Force]:
    flags = (ForceFlag.ALLIED, ForceFlag.SHARED_VISION, ForceFlag.SHARED_CONTROL, ForceFlag.ADVANCED_CONTROL)
    return [
        Force(
            [player.id for player in info.players if force.members >> player.id & 1],
            *[bool(force.flags & flag) for flag in flags],
        )
        for force in info.forces
    ]


def _number(code: str) -> int:
    return int.from_bytes(code.encode("latin-1"), "big", signed=True)


def _converted(data: ObjectData) -> Objects:
    objects: dict[ObjectKind, dict[int, ObjectType]] = {}
    for suffix, types in data.items():
        if KINDS[suffix] != "doodad":
            converted = objects[cast(ObjectKind, KINDS[suffix])] = {}
            for found in types.values():
                fields = {
                    f"{field.id}{field.level}"
                    if field.level and suffix in WITH_LEVELS
                    else field.id: field.value
                    for field in found.fields.values()
                }
                converted[_number(found.id)] = ObjectType(_number(found.base), fields)
    return objects
