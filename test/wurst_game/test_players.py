"""What players do: bots, and several clients in lockstep."""

from support.game import play, started, types

from wurst_game.game import Game
from wurst_game.match import Match
from wurst_game.world import Bots, Client, Slot, World

SMALL_MAP = """
local seen = {}
local function once(word) return triggered(function() print(seen[word] and "" or word)
  seen[word] = true end) end
local dialog, hidden = DialogCreate(), BlzCreateFrameByType("BUTTON", "", nil, "", 0)
TriggerRegisterDialogButtonEvent(once("quit"), DialogAddQuitButton(dialog, false, "Quit", 0))
TriggerRegisterDialogButtonEvent(once("dialog"), DialogAddButton(dialog, "Go", 0))
DialogDisplay(Player(1), dialog, true)
BlzTriggerRegisterFrameEvent(once("frame"), BlzCreateFrameByType("BUTTON", "", nil, "", 0), Convert(1))
BlzTriggerRegisterFrameEvent(once("hidden"), hidden, Convert(1)) BlzFrameSetVisible(hidden, false)
BlzTriggerRegisterPlayerKeyEvent(once("key"), Player(1), Convert(65), 2, false)
TriggerRegisterPlayerChatEvent(once("exact"), Player(1), "-go", true)
TriggerRegisterPlayerChatEvent(triggered(function()
  local word = GetEventPlayerChatString():match("^%-(%a+)")
  if word == "given" or word == "told" then TriggerExecute(once(word)) end
end), Player(1), "-", false)
BJDebugMsg("'-told'")
for word, event in pairs({cast = 274, built = 28, trained = 34, learned = 42, picked = 49, fought = 315}) do
  TriggerRegisterPlayerUnitEvent(once(word), Player(1), Convert(event), nil)
end
TriggerRegisterPlayerUnitEvent(once("bought"), Player(27), Convert(271), nil)
make(1, "H001", 0) make(27, "x002", 1200) make(24, "hfoo", -900)
"""
WORLD = World(
    objects={
        "unit": types(
            H001=("Hpal", {"uhab": "A001", "ubui": "x001", "uhpm": 9000}),
            x001=("hbar", {"utra": "hfoo"}),
            x002=("ngme", {"usei": "ratf"}),
        ),
        "ability": types(A001=("AHtb", {})),
    },
    slots=[Slot(0, 1), Slot(1, 0)],
)


def bots_game(seed):
    return play(SMALL_MAP, 200, WORLD, bots=Bots(seed, ["given"]))


def test_bots_try_all_that_a_user_can():
    game = bots_game(1)
    expected = "'-told' bought built cast dialog exact fought frame given key learned picked told trained"
    assert sorted(game.take_output().split()) == expected.split()
    assert {done.player for done in game.inputs()} == {1}


def test_one_seed_gives_one_game_and_its_inputs_replay_it():
    first, again, other = bots_game(2), bots_game(2), bots_game(3)
    assert first.inputs() == again.inputs() != other.inputs()
    replay = started("SetRandomSeed(2)" + SMALL_MAP, WORLD)
    assert replay.call("main") == []
    for done in first.inputs():
        replay.receive(done.time, done.record)
    assert replay.run_until(200) == []
    assert replay.take_output() == first.take_output()


def test_clients_hear_each_other_in_one_order():
    lua = """
    local t = triggered(function() print(GetPlayerId(GetTriggerPlayer()), BlzGetTriggerSyncData()) end)
    for player = 0, 1 do BlzTriggerRegisterPlayerSyncEvent(t, Player(player), "", false) end
    BlzSendSyncData("", BlzGetLocale())"""
    games = [started(lua, game=Game(client=client)) for client in (Client(0), Client(1, locale="deDE"))]
    match = Match(games)
    assert [game.call("main") for game in games] == match.play_turn() == [[], []]
    assert [game.take_output().split() for game in games] == [["0", "enUS", "1", "deDE"]] * 2
