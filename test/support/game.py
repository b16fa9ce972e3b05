"""Plays Lua in the headless game, with every native declared and no compiler involved."""

from wurst_game.game import Game, Native
from wurst_game.world import ObjectType, World

PRELUDE = """
function id(code) return (string.unpack(">i4", code)) end
function make(player, code, x, y) return CreateUnit(Player(player), id(code), x + 0.0, (y or 0) + 0.0,
  0.0) end
function after(seconds, action) TimerStart(CreateTimer(), seconds, false, action) end
function triggered(action) local t = CreateTrigger() TriggerAddAction(t, action) return t end
function gold(player) return GetPlayerState(Player(player), Convert(1)) end
function set_gold(player, amount) SetPlayerState(Player(player), Convert(1), amount) end
function name(unit) return unit and GetUnitName(unit) or "none" end
-- Prints the word, and what `more` gives, at each of these events of any player's unit.
function tell(events, more)
  for word, number in pairs(events) do
    local t = triggered(function() if more then print(word, more()) else print(word) end end)
    for player = 0, 27 do TriggerRegisterPlayerUnitEvent(t, Player(player), Convert(number), nil) end
  end
end
"""


def types(**defined):
    """`x001=("hfoo", {"uhpm": 250})`"""

    def number(code):
        return int.from_bytes(code.encode(), "big")

    return {number(code): ObjectType(number(base), fields) for code, (base, fields) in defined.items()}


def started(lua, world=None, extra=(), bots=None, game=None, **options):
    """A game in which `main` is this Lua, and has not run yet."""
    game = game or Game(**options)
    game.load_rules()
    for name in list(game.natives.keys()):
        game.declare_native(Native(name, name))
    game.natives["Convert"] = game._game.constant
    for native in (Native("Convert", "Convert", is_query=True), *extra):
        game.declare_native(native)
    assert game.start(world or World(), bots) == []
    assert game.load(f"{PRELUDE}function main()\n{lua}\nend", "script") == []
    return game


def play(lua, seconds=0, world=None, **options):
    game = started(lua, world, **options)
    assert game.call("main") + game.run_until(seconds) == []
    return game


def printed(lua, seconds=0, world=None, **options):
    return play(lua, seconds, world, **options).take_output().split()
