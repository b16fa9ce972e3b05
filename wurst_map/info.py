"""`war3map.w3i`: a map's name, loading screen, players and forces. What a build never changes stays bytes."""

from dataclasses import dataclass, field, replace
from enum import IntEnum, IntFlag

from wurst_map.binary import Reader, pack, pack_texts

INFO_FILE = "war3map.w3i"
VERSIONS = (18, 25, 28, 31, 32, 33, 39)
"""Of Reign of Chaos, The Frozen Throne, and the patches 1.31, 1.32, 2.0.3 (two) and 3.0."""

MAX_PLAYERS = 24
_LUA_VERSION = 31
_OPTIONS_SIZE = {31: 8, 32: 16, 33: 20, 39: 60}
"""The bytes between the script's language and the players: graphics modes, game data, zoom and water."""
_FOG_SIZE, _NEW_FOG_SIZE = 24, 48
"""With the weather's id."""
_SD_AND_HD = 3
_RANDOM_SKIN = 32


class Controller(IntEnum):
    USER = 1
    COMPUTER = 2
    NEUTRAL = 3
    RESCUABLE = 4


class Race(IntEnum):
    SELECTABLE = 0
    HUMAN = 1
    ORC = 2
    UNDEAD = 3
    NIGHT_ELF = 4


class MapFlag(IntFlag):
    HIDE_MINIMAP = 1 << 0
    MASKED_AREAS_VISIBLE = 1 << 4
    FIXED_FORCES = 1 << 5
    CUSTOM_FORCES = 1 << 6
    CLIFF_WAVES = 1 << 11
    SHORE_WAVES = 1 << 12
    ITEM_CLASSES = 1 << 15


class ForceFlag(IntFlag):
    ALLIED = 1 << 0
    ALLIED_VICTORY = 1 << 1
    SHARED_VISION = 1 << 3
    SHARED_CONTROL = 1 << 4
    ADVANCED_CONTROL = 1 << 5


FIXED_START = 1
"""Of a player's flags."""


@dataclass(frozen=True)
class Player:
    id: int
    controller: int = Controller.USER
    race: int = Race.HUMAN
    flags: int = 0
    name: str = ""
    start: tuple[float, float] = (0.0, 0.0)
    ally_priorities: tuple[int, int] = (0, 0)
    """Whom to start near, with low and with high priority. Each is a bit for each player's id."""
    enemy_priorities: tuple[int, int] = (0, 0)
    skin: int = _RANDOM_SKIN


@dataclass(frozen=True)
class Force:
    flags: int
    members: int
    """A bit for each player's id."""
    name: str = ""


@dataclass(frozen=True)
class Screen:
    model: str = ""
    text: str = ""
    title: str = ""
    subtitle: str = ""


@dataclass
class MapInfo:
    version: int = _LUA_VERSION
    saves: int = 0
    editor_version: int = 0
    game_version: tuple[int, ...] = (0, 0, 0, 0)
    """It says how to read other files of the map, so a build leaves it."""
    name: str = ""
    author: str = ""
    description: str = ""
    suggested_players: str = ""
    camera_bounds: tuple[float, ...] = (0.0,) * 8
    """The x and y of the bottom left, top right, top left and bottom right corners."""
    margins: tuple[int, ...] = (0,) * 4
    """The unplayable tiles at the left, right, bottom and top."""
    playable_size: tuple[int, ...] = (0, 0)
    flags: int = 0
    tileset: bytes = b"L"
    background: int = -1
    """The number of one of the game's loading screens."""
    crest: int = 0
    loading_screen: Screen = Screen()
    data_set: int = 0
    prologue: Screen = Screen()
    fog_and_weather: bytes = bytes(_FOG_SIZE)
    sound_environment: str = ""
    light_and_water: bytes = b"\0\xff\xff\xff\xff"
    is_lua: bool = False
    options: bytes = pack("ii", _SD_AND_HD, 1)
    players: list[Player] = field(default_factory=list[Player])
    forces: list[Force] = field(default_factory=list[Force])
    tables: bytes = bytes(16)
    """Upgrades, the tech tree, and random units and items."""

    def members(self, force: Force) -> list[Player]:
        return [player for player in self.players if force.members >> player.id & 1]

    def for_lua(self) -> "MapInfo":
        """The same map with a Lua script, in a version that can say so."""
        info = replace(self, is_lua=True, version=max(self.version, _LUA_VERSION))
        if self.version == 18:  # Its data set is another number, and it has no table of random items.
            info.data_set, info.options, info.tables = 0, pack("ii", _SD_AND_HD, 0), self.tables + bytes(4)
        return info


def read_info(data: bytes, name: str = INFO_FILE) -> MapInfo:
    reader = Reader(data, name)
    version = reader.version(VERSIONS)
    info = MapInfo(version, reader.integer(), reader.integer())
    if version >= 28:
        info.game_version = reader.unpack("4i")
    info.name, info.author, info.description, info.suggested_players = (reader.text() for _ in range(4))
    info.camera_bounds, info.margins, info.playable_size = map(reader.unpack, ("8f", "4i", "2i"))
    info.flags, info.tileset, info.background = reader.unpack("Ici")
    if version >= 39:
        info.crest = reader.integer()
    info.loading_screen = _read_screen(reader, version)
    info.data_set = reader.integer()
    info.prologue = _read_screen(reader, version)
    if version >= 25:
        info.fog_and_weather = reader.take(_NEW_FOG_SIZE if version >= 39 else _FOG_SIZE)
        info.sound_environment, info.light_and_water = reader.text(), reader.take(5)
    if version >= 28:
        info.is_lua = reader.integer() != 0
    if version >= 31:
        info.options = reader.take(_OPTIONS_SIZE[version])
    info.players = [_read_player(reader, version) for _ in range(reader.count())]
    info.forces = [Force(*reader.unpack("II"), name=reader.text()) for _ in range(reader.count())]
    info.tables = reader.rest()
    return info


def _read_screen(reader: Reader, version: int) -> Screen:
    return Screen(reader.text() if version >= 25 else "", reader.text(), reader.text(), reader.text())


def _read_player(reader: Reader, version: int) -> Player:
    number, controller, race = reader.unpack("3i")
    if not 0 <= number < 32:
        raise reader.damaged(f"it has a player with the number {number}")
    skin = reader.integer() if version >= 39 else _RANDOM_SKIN
    flags, name, start, allies = reader.integer(), reader.text(), reader.unpack("2f"), reader.unpack("2I")
    enemies = reader.unpack("2I") if version >= 31 else (0, 0)
    return Player(number, controller, race, flags, name, start, allies, enemies, skin)


def write_info(info: MapInfo) -> bytes:
    def since(version: int, data: bytes) -> bytes:
        return data if info.version >= version else b""

    def screen(screen: Screen) -> bytes:
        return since(25, pack_texts(screen.model)) + pack_texts(screen.text, screen.title, screen.subtitle)

    parts = [
        pack("3i", info.version, info.saves, info.editor_version),
        since(28, pack("4i", *info.game_version)),
        pack_texts(info.name, info.author, info.description, info.suggested_players),
        pack("8f6i", *info.camera_bounds, *info.margins, *info.playable_size),
        pack("Ici", info.flags, info.tileset, info.background),
        since(39, pack("i", info.crest)),
        screen(info.loading_screen),
        pack("i", info.data_set),
        screen(info.prologue),
        since(25, info.fog_and_weather + pack_texts(info.sound_environment) + info.light_and_water),
        since(28, pack("i", info.is_lua)),
        since(31, info.options),
        pack("i", len(info.players)),
    ]
    for player in info.players:
        parts += [
            pack("3i", player.id, player.controller, player.race),
            since(39, pack("i", player.skin)),
            pack("i", player.flags),
            pack_texts(player.name),
            pack("2f2I", *player.start, *player.ally_priorities),
            since(31, pack("2I", *player.enemy_priorities)),
        ]
    parts.append(pack("i", len(info.forces)))
    parts += [pack("II", force.flags, force.members) + pack_texts(force.name) for force in info.forces]
    return b"".join([*parts, info.tables])
