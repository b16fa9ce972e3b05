-- The events of units, players and the game, by their numbers in common.j.

local game = ...
local N = game.natives

-- For each: its number as an event of the owner, and as one of the unit. Triggers run in that order.
local UNIT_EVENTS = {
  attacked = { 18, 62 }, death = { 20, 53 }, decay = { 21, 54 }, hidden = { 23, 56 },
  selected = { 24, 57 }, deselected = { 25, 58 }, acquired_target = { false, 60 },
  target_in_range = { false, 61 },
  construct_start = { 26 }, construct_cancel = { 27, 64 }, construct_finish = { 28, 65 },
  upgrade_start = { 29, 66 }, upgrade_cancel = { 30, 67 }, upgrade_finish = { 31, 68 },
  train_start = { 32, 69 }, train_cancel = { 33, 70 }, train_finish = { 34, 71 },
  research_start = { 35, 72 }, research_cancel = { 36, 73 }, research_finish = { 37, 74 },
  order = { 38, 75 }, point_order = { 39, 76 }, target_order = { 40, 77 },
  level = { 41, 78 }, skill = { 42, 79 }, revivable = { 43, 80 },
  revive_start = { 44, 81 }, revive_cancel = { 45, 82 }, revive_finish = { 46, 83 },
  summoned = { 47 }, summons = { false, 84 },
  drop_item = { 48, 85 }, pickup_item = { 49, 86 }, use_item = { 50, 87 }, stack_item = { 319, 318 },
  sell = { 269, 286 }, change_owner = { 270, 287 }, sell_item = { 271, 288 }, pawn_item = { 277, 294 },
  spell_channel = { 272, 289 }, spell_cast = { 273, 290 }, spell_effect = { 274, 291 },
  spell_finish = { 275, 292 }, spell_endcast = { 276, 293 }, damaging = { 315, 314 }, damaged = { 308, 52 },
}

-- The player is the unit's owner, unless the responses name another.
function game.unit_event(name, unit, responses)
  local numbers = UNIT_EVENTS[name]
  responses = responses or {}
  responses.unit, responses.widget, responses.player = unit, unit, responses.player or unit.owner
  if numbers[1] then game.announce(responses.player, numbers[1], responses) end
  if numbers[2] and unit.listeners then game.announce(unit, numbers[2], responses) end
end

function N.TriggerRegisterPlayerUnitEvent(trigger, source, event, filter)
  return game.listen(source, game.number(event), trigger, { filter = filter })
end

N.TriggerRegisterUnitEvent = N.TriggerRegisterPlayerUnitEvent
N.TriggerRegisterFilterUnitEvent = N.TriggerRegisterPlayerUnitEvent
N.TriggerRegisterPlayerEvent = N.TriggerRegisterPlayerUnitEvent

game.itself = {} -- The source of the game's own events.
function N.TriggerRegisterGameEvent(trigger, event)
  return game.listen(game.itself, game.number(event), trigger)
end

game.responses({
  GetTriggerUnit = "unit", GetTriggerWidget = "widget", GetTriggerDestructable = "destructable",
  GetFilterUnit = "filter_unit", GetEventPlayerState = "state", GetEventUnitState = "state",
  GetEventGameState = "state",
})
