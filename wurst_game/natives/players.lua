-- Players, forces and text on the screen. The local player is Player(0).

local game = ...
local N = game.natives

local PLAYERS, SLOTS = 24, 28
local USER, NO_CONTROL = game.constant(0), game.constant(5) -- MAP_CONTROL_*
local EMPTY, PLAYING = game.constant(0), game.constant(1) -- PLAYER_SLOT_STATE_*
local PASSIVE = game.constant(0) -- ALLIANCE_PASSIVE

local players = {}
for number = 0, SLOTS - 1 do
  players[number] = { number = number, name = "Player " .. number + 1, alliances = {} }
end

-- The slots that `config` gives a controller are taken. Without one, as in tests, users take them all.
local is_configured = false

function N.SetPlayerController(player, controller) player.controller, is_configured = controller, true end

local function is_playing(player)
  if is_configured then return player.controller ~= nil end
  return player.number < PLAYERS
end

function N.GetPlayerSlotState(player) return is_playing(player) and PLAYING or EMPTY end
function N.GetPlayerController(player)
  return player.controller or is_playing(player) and USER or NO_CONTROL
end

function N.Player(number) return players[number] end
function N.GetLocalPlayer() return players[0] end
function N.GetBJMaxPlayers() return PLAYERS end
function N.GetBJMaxPlayerSlots() return SLOTS end
function N.GetPlayerNeutralAggressive() return PLAYERS end
function N.GetBJPlayerNeutralVictim() return PLAYERS + 1 end
function N.GetBJPlayerNeutralExtra() return PLAYERS + 2 end
function N.GetPlayerNeutralPassive() return PLAYERS + 3 end

game.property("GetPlayerId", nil, 0, "number")
game.property("GetPlayerName", "SetPlayerName", "", "name")
game.property("GetPlayerColor", "SetPlayerColor", nil)
game.property("GetPlayerTeam", "SetPlayerTeam", 0)
game.property("GetPlayerStartLocation", "SetPlayerStartLocation", -1)
game.keyed_property("GetPlayerState", "SetPlayerState", 0)
game.keyed_property("GetPlayerTechMaxAllowed", "SetPlayerTechMaxAllowed", -1)

function N.SetPlayerAlliance(player, other, kind, value)
  if other and kind then
    player.alliances[other] = player.alliances[other] or {}
    player.alliances[other][kind] = value
  end
end

function N.GetPlayerAlliance(player, other, kind) return (player.alliances[other] or {})[kind] == true end
function N.IsPlayerAlly(player, other)
  return player == other or N.GetPlayerAlliance(player, other, PASSIVE)
end
function N.IsPlayerEnemy(player, other) return other ~= nil and not N.IsPlayerAlly(player, other) end

game.responses({
  GetEnumPlayer = "enum_player", GetFilterPlayer = "filter_player", GetTriggerPlayer = "player",
})

function N.CreateForce() return { members = {} } end
function N.ForceClear(force) force.members = {} end
N.DestroyForce = N.ForceClear
function N.ForceAddPlayer(force, player) force.members[player or false] = true end
function N.ForceRemovePlayer(force, player) force.members[player or false] = nil end
function N.BlzForceHasPlayer(force, player) return force.members[player] == true end
function N.IsPlayerInForce(player, force) return force ~= nil and N.BlzForceHasPlayer(force, player) end

function N.ForForce(force, callback)
  for number = 0, SLOTS - 1 do
    if force.members[players[number]] then game.run(callback, { enum_player = players[number] }) end
  end
end

local function enumerate(force, filter, is_wanted, limit)
  force.members, limit = {}, limit or PLAYERS
  for number = 0, PLAYERS - 1 do
    local player = players[number]
    if limit <= 0 then return end
    if is_playing(player) and is_wanted(player) and game.holds(filter, { filter_player = player }) then
      force.members[player], limit = true, limit - 1
    end
  end
end

function N.ForceEnumPlayers(force, filter, limit) enumerate(force, filter, is_playing, limit) end
N.ForceEnumPlayersCounted = N.ForceEnumPlayers
function N.ForceEnumAllies(force, of, filter)
  enumerate(force, filter, function(p) return N.IsPlayerAlly(p, of) end)
end
function N.ForceEnumEnemies(force, of, filter)
  enumerate(force, filter, function(p) return N.IsPlayerEnemy(p, of) end)
end

function N.DisplayTextToPlayer(player, _, _, text)
  if player == players[0] then game.box.print(text) end
end
function N.DisplayTimedTextToPlayer(player, x, y, _, text) N.DisplayTextToPlayer(player, x, y, text) end
N.BJDebugMsg = game.box.print
