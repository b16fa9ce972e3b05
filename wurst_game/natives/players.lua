-- Players, forces, alliances and text on the screen.

local game = ...
local N, constant = game.natives, game.constant

local PLAYERS, SLOTS = 24, 28
local HOSTILE, VICTIM, PASSIVE = 24, 25, 27 -- The neutral players.
local USER, COMPUTER, NEUTRAL, CREEP, NO_CONTROL = 0, 1, 3, 4, 5 -- MAP_CONTROL_*
local EMPTY, PLAYING, LEFT = 0, 1, 2 -- PLAYER_SLOT_STATE_*
local PEACE, SHARED_VISION, SHARED_CONTROL, ADVANCED_CONTROL = 0, 5, 6, 7 -- ALLIANCE_*
local ALLIANCE_CHANGED = 12

local players = {}
game.players = players

for number = 0, SLOTS - 1 do
  players[number] = game.create("player", {
    number = number, name = "Player " .. number + 1, color = constant(number), alliances = {}, states = {},
  })
end

-- The slots that the map or `config` give a controller are taken. With neither, as in tests, users take all.
local is_configured = false

function N.SetPlayerController(player, controller)
  player.controller, is_configured = game.number(controller), true
end

local function controller(player)
  if player.number >= PLAYERS then return player.number == HOSTILE and CREEP or NEUTRAL end
  return player.controller or is_configured and NO_CONTROL or USER
end

local function is_playing(player)
  return not player.has_left and (controller(player) == USER or controller(player) == COMPUTER)
end

function game.is_user(player) return controller(player) == USER and not player.has_left end

function game.users()
  local found = {}
  for number = 0, PLAYERS - 1 do
    found[#found + 1] = game.is_user(players[number]) and players[number] or nil
  end
  return found
end

-- A map for several users is taken to be played online, even on one client.
function game.is_offline() return not game.outbox and (not is_configured or #game.users() == 1) end

function N.GetPlayerController(player) return constant(controller(player)) end
function N.GetPlayerSlotState(player)
  return constant(player.has_left and LEFT or is_playing(player) and PLAYING or EMPTY)
end

function N.GetLocalPlayer()
  if game.client.player then return players[game.client.player] end
  for number = 0, PLAYERS - 1 do
    if controller(players[number]) == USER then return players[number] end
  end
  return players[0]
end

function N.Player(number) return players[number] end
function N.GetBJMaxPlayers() return PLAYERS end
function N.GetBJMaxPlayerSlots() return SLOTS end
function N.GetPlayerNeutralAggressive() return HOSTILE end
function N.GetBJPlayerNeutralVictim() return VICTIM end
function N.GetBJPlayerNeutralExtra() return VICTIM + 1 end
function N.GetPlayerNeutralPassive() return PASSIVE end

game.property("GetPlayerId", nil, 0, "number")
game.property("GetPlayerName", "SetPlayerName", "", "name")
game.property("GetPlayerColor", "SetPlayerColor", nil, "color")
game.property("GetPlayerTeam", "SetPlayerTeam", 0, "team")
game.property("GetPlayerStartLocation", "SetPlayerStartLocation", -1, "start")
game.property("GetPlayerSelectable", "SetPlayerRaceSelectable", false)
N.ForcePlayerStartLocation = N.SetPlayerStartLocation

-- A preference is a bit, and a race is that bit's position. Who may choose takes human.
local RACES = { [1] = 1, [2] = 2, [4] = 4, [8] = 3, [16] = 5 }
function N.SetPlayerRacePreference(player, preference) player.preference = game.number(preference) end
function N.IsPlayerRacePrefSet(player, preference) return player.preference == game.number(preference) end
function N.GetPlayerRace(player) return constant(RACES[player.preference] or 1) end

-- Alliances. Each is what one player grants another.

local function grants(player, other, kind)
  return player == other or other ~= nil and (player.alliances[other.number] or 0) >> kind & 1 == 1
end

local function grant(player, other, kind, value)
  local others = (player.alliances[other.number] or 0) & ~(1 << kind)
  player.alliances[other.number] = others | (value and 1 << kind or 0)
end

function N.SetPlayerAlliance(player, other, kind, value)
  kind = game.number(kind)
  if other and player ~= other and grants(player, other, kind) ~= value then
    grant(player, other, kind, value)
    game.announce(player, ALLIANCE_CHANGED, { player = player, alliance = kind })
  end
end

function N.TriggerRegisterPlayerAllianceChange(trigger, player, kind)
  local function accepts(change) return change.alliance == game.number(kind) end
  return game.listen(player, ALLIANCE_CHANGED, trigger, { accepts = accepts })
end

function N.GetPlayerAlliance(player, other, kind) return grants(player, other, game.number(kind)) end
function game.is_ally(player, other) return grants(player, other, PEACE) end
function game.may_command(player, unit) return grants(unit.owner, player, SHARED_CONTROL) end
N.IsPlayerAlly = game.is_ally
function N.IsPlayerEnemy(player, other) return other ~= nil and not game.is_ally(player, other) end

for number = 0, SLOTS - 1 do
  grant(players[number], players[PASSIVE], PEACE, true)
  grant(players[PASSIVE], players[number], PEACE, true)
  grant(players[VICTIM], players[number], PEACE, true)
end

game.on("start", function()
  for _, slot in ipairs(game.world.slots) do
    local player = players[slot.number]
    N.SetPlayerController(player, constant(slot.controller))
    player.start = slot.number
    N.DefineStartLocation(slot.number, slot.x, slot.y)
  end
  for team, force in ipairs(game.world.forces) do
    for _, number in ipairs(force.members) do
      players[number].team = team - 1
      for _, other in ipairs(force.members) do
        grant(players[number], players[other], PEACE, force.is_allied)
        grant(players[number], players[other], SHARED_VISION, force.shares_vision)
        grant(players[number], players[other], SHARED_CONTROL, force.shares_control)
        grant(players[number], players[other], ADVANCED_CONTROL, force.shares_advanced_control)
      end
    end
  end
end)

-- Forces

game.responses({
  GetEnumPlayer = "enum_player", GetFilterPlayer = "filter_player", GetTriggerPlayer = "player",
})

function N.CreateForce() return game.create("force", { members = {} }) end
function N.ForceClear(force) force.members = {} end
function N.ForceAddPlayer(force, player) force.members[player or false] = true end
function N.ForceRemovePlayer(force, player) force.members[player or false] = nil end
function N.BlzForceHasPlayer(force, player) return force.members[player] == true end
function N.IsPlayerInForce(player, force) return force ~= nil and N.BlzForceHasPlayer(force, player) end

function N.DestroyForce(force)
  N.ForceClear(force)
  game.destroy(force)
end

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

-- Text

-- The World Editor keeps its texts in a file, and writes `TRIGSTR_007` in their place.
function game.localised(text)
  local number = text:match("^TRIGSTR_(%d+)")
  return number and game.world.texts[tonumber(number)] or text
end

function game.show(text)
  text = game.localised(text or "")
  game.box.print(text)
  game.notify("message", text)
end

N.GetLocalizedString, N.BJDebugMsg = game.localised, game.show

function N.DisplayTextToPlayer(player, _, _, text)
  if player == N.GetLocalPlayer() then game.show(text) end
end
function N.DisplayTimedTextToPlayer(player, x, y, _, text) N.DisplayTextToPlayer(player, x, y, text) end

function N.DisplayTimedTextFromPlayer(player, _, _, _, text)
  game.show((game.localised(text):gsub("%%s", { ["%s"] = player.name }, 1)))
end
