"""`config` and its three helpers, which set up the lobby: as Jass from a map's info, and back again."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from wurst_map.errors import MapError
from wurst_map.info import FIXED_START, Controller, Force, ForceFlag, MapFlag, MapInfo, Player, Race

_FUNCTIONS = re.compile(
    r"^[ \t]*function[ \t]+(?:config|InitCustomPlayerSlots|InitCustomTeams|InitAllyPriorities)[ \t]+takes\b"
    r".*?^[ \t]*endfunction\b",
    re.MULTILINE | re.DOTALL,
)
_CALL = re.compile(r"^[ \t]*call[ \t]+(\w+)[ \t]*\((.*)\)", re.MULTILINE)
_NUMBER = re.compile(r"(?<![\w.])-?[ \t]*\d{1,9}(?:\.\d*)?")
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})

_RACES: dict[int, str] = {race: f"RACE_PREF_{race.name.replace('_', '')}" for race in Race}
_RACES[Race.SELECTABLE] = "RACE_PREF_RANDOM"
_CONTROLLERS: dict[int, str] = {controller: f"MAP_CONTROL_{controller.name}" for controller in Controller}
_ALLIANCES = {
    "SetPlayerAllianceStateAllyBJ": ForceFlag.ALLIED,
    "SetPlayerAllianceStateVisionBJ": ForceFlag.SHARED_VISION,
    "SetPlayerAllianceStateControlBJ": ForceFlag.SHARED_CONTROL,
    "SetPlayerAllianceStateFullControlBJ": ForceFlag.ADVANCED_CONTROL,
}
_PRIORITIES = ("MAP_LOC_PRIO_LOW", "MAP_LOC_PRIO_HIGH")
_RACE_IS_SELECTABLE = 2
"""Of a player's flags."""


def without_config(jass: str) -> str:
    """Every other line keeps its number."""
    return _FUNCTIONS.sub(lambda found: "\n" * found[0].count("\n"), jass)


def jass_function(name: str, calls: Iterator[str] | list[str]) -> str:
    body = "".join(f"    call {call}\n" for call in calls)
    return f"function {name} takes nothing returns nothing\n{body}endfunction\n"


def write_config(info: MapInfo) -> str:
    helpers = {
        "InitCustomPlayerSlots": _player_slots(info),
        "InitCustomTeams": _teams(info),
        "InitAllyPriorities": _priorities(info),
    }
    calls = [
        f'SetMapName("{info.name.translate(_ESCAPES)}")',
        f'SetMapDescription("{info.description.translate(_ESCAPES)}")',
        f"SetPlayers({len(info.players)})",
        f"SetTeams({len(info.forces)})",
        "SetGamePlacement(MAP_PLACEMENT_TEAMS_TOGETHER)",
        *(
            f"DefineStartLocation({n}, {p.start[0]:.3f}, {p.start[1]:.3f})"
            for n, p in enumerate(info.players)
        ),
        *(f"{name}()" for name in helpers),
    ]
    return "".join(jass_function(*function) for function in (*helpers.items(), ("config", calls)))


def _player_slots(info: MapInfo) -> Iterator[str]:
    for location, player in enumerate(info.players):
        own = f"Player({player.id})"
        may_choose = (
            player.race == Race.SELECTABLE
            or player.flags & _RACE_IS_SELECTABLE
            or not info.flags & MapFlag.FIXED_FORCES
        )
        yield f"SetPlayerStartLocation({own}, {location})"
        if player.flags & FIXED_START:
            yield f"ForcePlayerStartLocation({own}, {location})"
        yield f"SetPlayerColor({own}, ConvertPlayerColor({player.id}))"
        yield f"SetPlayerRacePreference({own}, {_RACES.get(player.race, _RACES[Race.SELECTABLE])})"
        yield f"SetPlayerRaceSelectable({own}, {'true' if may_choose else 'false'})"
        yield f"SetPlayerController({own}, {_CONTROLLERS.get(player.controller, 'MAP_CONTROL_NONE')})"
        if player.controller == Controller.RESCUABLE:
            for user in (other for other in info.players if other.controller == Controller.USER):
                yield f"SetPlayerAlliance({own}, Player({user.id}), ALLIANCE_RESCUABLE, true)"


def _teams(info: MapInfo) -> Iterator[str]:
    for team, force in enumerate(info.forces):
        members = [f"Player({player.id})" for player in info.members(force)]
        for member in members:
            yield f"SetPlayerTeam({member}, {team})"
            if force.flags & ForceFlag.ALLIED_VICTORY:
                yield f"SetPlayerState({member}, PLAYER_STATE_ALLIED_VICTORY, 1)"
        for function, flag in _ALLIANCES.items():
            for member, other in permutations(members, 2) if force.flags & flag else ():
                yield f"{function}({member}, {other}, true)"


def _priorities(info: MapInfo) -> Iterator[str]:
    for location, player in enumerate(info.players):
        for function, masks in (
            ("SetStartLocPrio", player.ally_priorities),
            ("SetEnemyStartLocPrio", player.enemy_priorities),
        ):
            chosen = [
                (other_location, _PRIORITIES[0] if masks[0] >> other.id & 1 else _PRIORITIES[1])
                for other_location, other in enumerate(info.players)
                if other is not player and (masks[0] | masks[1]) >> other.id & 1
            ]
            if chosen:
                yield f"{function}Count({location}, {len(chosen)})"
            for slot, (other_location, priority) in enumerate(chosen):
                yield f"{function}({location}, {slot}, {other_location}, {priority})"


def read_config(jass: str, file: str) -> MapInfo:
    """As much of a map's info as its script tells, for a project that comes without its map."""
    calls = [call for function in _FUNCTIONS.findall(jass) for call in _CALL.findall(function)]
    reader = _ConfigReader()
    try:
        for name, arguments in calls:
            reader.read(name, arguments, [float(re.sub(r"\s", "", n)) for n in _NUMBER.findall(arguments)])
        return reader.finish()
    except (LookupError, ValueError):
        raise MapError(
            file, "this `config` is not as the editor writes it", "help: give the map with --map"
        ) from None


class _ConfigReader:
    def __init__(self) -> None:
        self.info = MapInfo()
        self.players: dict[int, Player] = {}
        self.locations: dict[int, int] = {}
        """The player of each start location."""
        self.starts: dict[int, tuple[float, float]] = {}
        self.teams: dict[int, int] = {}
        self.force_flags: dict[int, int] = {}
        self.priorities: list[tuple[int, int, bool]] = []

    def read(self, name: str, arguments: str, numbers: list[float]) -> None:
        first = int(numbers[0]) if numbers else 0
        if name in ("SetMapName", "SetMapDescription"):
            text = re.sub(r"\\(.)", lambda e: {"n": "\n", "r": "\r"}.get(e[1], e[1]), arguments.strip()[1:-1])
            setattr(self.info, name.removeprefix("SetMap").lower(), text)
        elif name == "DefineStartLocation":
            self.starts[first] = (numbers[1], numbers[2])
        elif name == "SetPlayerStartLocation":
            self.locations[int(numbers[1])] = first
            self.change(first)
        elif name == "ForcePlayerStartLocation":
            self.change(first, flags=FIXED_START)
        elif name == "SetPlayerRacePreference":
            self.change(first, race=_named_in(arguments, _RACES))
        elif name == "SetPlayerController":
            self.change(first, controller=_named_in(arguments, _CONTROLLERS))
        elif name == "SetPlayerRaceSelectable" and "false" in arguments:
            self.info.flags |= MapFlag.FIXED_FORCES
        elif name == "SetPlayerTeam":
            self.teams[first] = int(numbers[1])
        elif name in _ALLIANCES or "ALLIED_VICTORY" in arguments:
            team = self.teams[first]
            self.force_flags[team] = self.force_flags.get(team, 0) | _ALLIANCES.get(
                name, ForceFlag.ALLIED_VICTORY
            )
        elif name == "SetStartLocPrio":
            self.priorities.append((first, int(numbers[2]), _PRIORITIES[1] in arguments))

    def change(self, number: int, **changes: object) -> None:
        if not 0 <= number < 32:
            raise ValueError(number)
        self.players[number] = replace(self.players.get(number) or Player(number), **changes)

    def finish(self) -> MapInfo:
        for location, number in self.locations.items():
            self.change(number, start=self.starts.get(location, (0.0, 0.0)))
        for location, other, is_high in self.priorities:
            masks = list(self.players[self.locations[location]].ally_priorities)
            masks[is_high] |= 1 << self.locations[other]
            self.change(self.locations[location], ally_priorities=tuple(masks))
        self.info.players = list(self.players.values())
        self.info.forces = [
            Force(self.force_flags.get(team, 0), sum(1 << n for n, own in self.teams.items() if own == team))
            for team in range(min(max(self.teams.values(), default=-1) + 1, 32))
        ]
        return self.info


def _named_in(arguments: str, names: dict[int, str]) -> int:
    return next((number for number, name in names.items() if name in arguments), 0)
