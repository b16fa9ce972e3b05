-- Units and groups. A unit stays where it is put: it neither walks nor fights.

local game = ...
local N = game.natives

local FULL_LIFE = 100.0 -- There is no object data to give each type its own.
local DEATH_LIFE = 0.405
local LOCUST = (">i4"):unpack("Aloc")
-- The numbers that common.j gives to these events, states and types.
local ENTER_REGION, LEAVE_REGION, PLAYER_UNIT_DEATH, UNIT_DEATH, WIDGET_DEATH = 5, 6, 20, 53, 89
local STATES = { [0] = "life", "max_life", "mana", "max_mana" }
local TYPE_HERO, TYPE_DEAD = 0, 1

local units = {} -- All that are in the game, oldest first.

-- Without object data every type is taken to exist, but for the gaps in a numbered series ('AM01', 'AM02'...)
-- that compile-time code defines. Maps probe such a series until a unit or an ability cannot be made.
game.defined_objects = {}

local function exists(id)
  local defined, series = game.defined_objects, id & ~0xFFFF
  return defined[id] or not (defined[series | 0x3030] or defined[series | 0x3031])
end

local function move(unit, x, y, is_new)
  local old_x, old_y = unit.x, unit.y
  unit.x, unit.y = x, y
  for _, region in ipairs(game.copy(game.regions)) do
    local was_inside = not is_new and N.IsPointInRegion(region, old_x, old_y)
    if region.listeners and was_inside ~= N.IsPointInRegion(region, x, y) then
      game.announce(region, was_inside and LEAVE_REGION or ENTER_REGION, { unit = unit, region = region })
    end
  end
end

function N.CreateUnit(owner, type_id, x, y, facing)
  if not exists(type_id) then return nil end
  local unit = { owner = owner, type_id = type_id, facing = facing % 360, abilities = {}, groups = {} }
  unit.life, unit.max_life, unit.mana, unit.max_mana = FULL_LIFE, FULL_LIFE, 0.0, 0.0
  unit.name = (">i4"):pack(type_id)
  units[#units + 1] = unit
  move(unit, x, y, true)
  return unit
end

N.BlzCreateUnitWithSkin = N.CreateUnit
function N.CreateUnitAtLoc(owner, type_id, at, facing)
  return at and N.CreateUnit(owner, type_id, at.x, at.y, facing)
end

function N.RemoveUnit(unit)
  game.remove(units, unit)
  unit.life, unit.is_dead = 0.0, true
  game.after(0, function() unit.type_id = 0 end) -- The game removes it only when no script is running.
  unit.is_removed = true
end

function N.SetWidgetLife(widget, life)
  widget.life = math.max(0.0, math.min(life, widget.max_life or life))
  if widget.life <= DEATH_LIFE and not widget.is_dead then
    widget.life, widget.is_dead = 0.0, true
    local responses = { unit = widget.owner and widget, widget = widget, player = widget.owner }
    if widget.owner then game.announce(widget.owner, PLAYER_UNIT_DEATH, responses) end
    game.announce(widget, UNIT_DEATH, responses)
    game.announce(widget, WIDGET_DEATH, responses)
  end
end

function N.KillUnit(unit) N.SetWidgetLife(unit, 0.0) end
function N.UnitAlive(unit) return not unit.is_dead end
function N.UnitApplyTimedLife(unit, _, seconds) game.after(seconds, function() N.KillUnit(unit) end) end
function N.GetUnitState(unit, state) return unit[STATES[state and state.id or 0]] or 0.0 end

function N.SetUnitState(unit, state, value)
  local field = STATES[state and state.id or 0]
  if field == "life" then N.SetWidgetLife(unit, value) elseif field == "mana" then unit.mana = value end
end

function N.BlzGetUnitMaxHP(unit) return N.R2I(unit.max_life) end
function N.BlzGetUnitMaxMana(unit) return N.R2I(unit.max_mana) end
function N.BlzSetUnitMaxHP(unit, life) unit.max_life = life + 0.0 end
function N.BlzSetUnitMaxMana(unit, mana) unit.max_mana = mana + 0.0 end

function N.SetUnitPosition(unit, x, y) move(unit, x, y) end
function N.SetUnitPositionLoc(unit, at) return at and move(unit, at.x, at.y) end
function N.SetUnitX(unit, x) move(unit, x, unit.y) end
function N.SetUnitY(unit, y) move(unit, unit.x, y) end
function N.SetUnitFacing(unit, facing) unit.facing = facing % 360 end
N.BlzSetUnitFacingEx, N.SetUnitFacingTimed = N.SetUnitFacing, N.SetUnitFacing
function N.GetUnitLoc(unit) return N.Location(unit.x, unit.y) end
function N.ShowUnit(unit, is_shown) unit.is_hidden = not is_shown end
function N.SetUnitOwner(unit, owner) unit.owner = owner or unit.owner end

for _, kind in ipairs({ "Unit", "Widget", "Item", "Destructable" }) do
  game.property("Get" .. kind .. "X", nil, 0.0, "x")
  game.property("Get" .. kind .. "Y", nil, 0.0, "y")
  if kind ~= "Widget" then game.property("Get" .. kind .. "TypeId", nil, 0, "type_id") end
end
game.property("GetWidgetLife", nil, 0.0, "life")
game.property("GetUnitFacing", nil, 0.0, "facing")
game.property("GetOwningPlayer", nil, nil, "owner")
game.property("IsUnitHidden", nil, false, "is_hidden")
game.property("IsUnitPaused", "PauseUnit", false)
game.property("BlzIsUnitInvulnerable", "SetUnitInvulnerable", false)
game.property("GetUnitUserData", "SetUnitUserData", 0)
game.property("GetUnitName", "BlzSetUnitName", "", "name")
game.property("GetUnitFlyHeight", "SetUnitFlyHeight", 0.0)
game.property("GetUnitMoveSpeed", "SetUnitMoveSpeed", 0.0)
game.property("GetHeroLevel", "SetHeroLevel", 1)
game.property("GetUnitCurrentOrder", nil, 0, "order")

for _, kind in ipairs({ "Immediate", "Point", "Target" }) do
  N["Issue" .. kind .. "OrderById"] = function(unit, order)
    unit.order = order
    return not unit.is_dead
  end
end

function N.IsUnitType(unit, kind)
  if kind and kind.id == TYPE_DEAD then return unit.is_dead == true end
  -- The id of a hero's type starts with a capital letter.
  return kind ~= nil and kind.id == TYPE_HERO and unit.type_id >> 24 >= 65 and unit.type_id >> 24 <= 90
end

function N.IsUnit(unit, other) return unit == other end
function N.IsUnitOwnedByPlayer(unit, player) return unit.owner == player end
function N.IsUnitInForce(unit, force) return N.IsPlayerInForce(unit.owner, force) end
function N.IsUnitAlly(unit, player) return N.IsPlayerAlly(unit.owner, player) end
function N.IsUnitEnemy(unit, player) return N.IsPlayerEnemy(unit.owner, player) end
function N.IsUnitInRangeXY(unit, x, y, range) return (unit.x - x) ^ 2 + (unit.y - y) ^ 2 <= range ^ 2 end
function N.IsUnitInRange(unit, at, range) return at ~= nil and N.IsUnitInRangeXY(unit, at.x, at.y, range) end
N.IsUnitInRangeLoc = N.IsUnitInRange

function N.GetUnitAbilityLevel(unit, ability) return unit.abilities[ability] or 0 end

function N.SetUnitAbilityLevel(unit, ability, level)
  unit.abilities[ability] = unit.abilities[ability] and math.max(level, 1)
  return N.GetUnitAbilityLevel(unit, ability)
end

function N.UnitAddAbility(unit, ability)
  local is_new = exists(ability) and not unit.abilities[ability]
  if is_new then unit.abilities[ability] = 1 end
  return is_new
end

function N.UnitRemoveAbility(unit, ability)
  local had = unit.abilities[ability] ~= nil
  unit.abilities[ability] = nil
  return had
end

-- Events

game.responses({
  GetTriggerUnit = "unit", GetDyingUnit = "unit", GetEnteringUnit = "unit", GetLeavingUnit = "unit",
  GetTriggerWidget = "widget", GetTriggeringRegion = "region", GetKillingUnit = "killer",
  GetFilterUnit = "filter_unit", GetEnumUnit = "enum_unit",
})

local function registration(number)
  return function(trigger, source, filter)
    return game.listen(source, number, trigger, game.constant(number), filter)
  end
end
N.TriggerRegisterEnterRegion = registration(ENTER_REGION)
N.TriggerRegisterLeaveRegion = registration(LEAVE_REGION)
N.TriggerRegisterDeathEvent = registration(WIDGET_DEATH)

function N.TriggerRegisterUnitEvent(trigger, source, event, filter)
  return event and game.listen(source, event.id, trigger, event, filter)
end
N.TriggerRegisterPlayerUnitEvent = N.TriggerRegisterUnitEvent

-- Groups keep their units in the order in which they were added.

function N.CreateGroup() return { units = {} } end
function N.FirstOfGroup(group) return N.BlzGroupUnitAt(group, 0) end
function N.BlzGroupGetSize(group) return #group.units end
function N.BlzGroupUnitAt(group, index)
  local unit = group.units[index + 1]
  return unit and not unit.is_removed and unit or nil
end
function N.IsUnitInGroup(unit, group) return unit.groups[group] == true end

function N.GroupAddUnit(group, unit)
  if not unit or unit.groups[group] then return false end
  unit.groups[group] = true
  table.insert(group.units, unit)
  return true
end

function N.GroupRemoveUnit(group, unit)
  if not unit or not unit.groups[group] then return false end
  unit.groups[group] = nil
  game.remove(group.units, unit)
  return true
end

function N.GroupClear(group)
  for _, unit in ipairs(group.units) do unit.groups[group] = nil end
  group.units = {}
end
N.DestroyGroup = N.GroupClear

-- The units of the first group go into, or out of, the second.
local function for_all(change)
  return function(source, target)
    local changed = 0
    for _, unit in ipairs(target and game.copy(source.units) or {}) do
      if change(target, unit) then changed = changed + 1 end
    end
    return changed
  end
end
N.BlzGroupAddGroupFast, N.BlzGroupRemoveGroupFast = for_all(N.GroupAddUnit), for_all(N.GroupRemoveUnit)

function N.ForGroup(group, callback)
  for _, unit in ipairs(game.copy(group.units)) do
    if not unit.is_removed then game.run(callback, { enum_unit = unit }) end
  end
end

local function enumerate(group, filter, is_wanted, limit)
  N.GroupClear(group)
  for _, unit in ipairs(game.copy(units)) do
    if limit and #group.units >= limit then return end
    if is_wanted(unit) and game.holds(filter, { filter_unit = unit }) then N.GroupAddUnit(group, unit) end
  end
end

local function is_found_by_area(unit) return not unit.is_hidden and not unit.abilities[LOCUST] end

function N.GroupEnumUnitsOfPlayer(group, player, filter)
  enumerate(group, filter, function(unit) return unit.owner == player end)
end

function N.GroupEnumUnitsInRange(group, x, y, range, filter, limit)
  enumerate(group, filter, function(unit)
    return is_found_by_area(unit) and N.IsUnitInRangeXY(unit, x, y, range)
  end, limit)
end

function N.GroupEnumUnitsInRangeOfLoc(group, at, range, filter, limit)
  if at then N.GroupEnumUnitsInRange(group, at.x, at.y, range, filter, limit) end
end

function N.GroupEnumUnitsInRect(group, rect, filter, limit)
  enumerate(group, filter, function(unit)
    return rect and is_found_by_area(unit) and game.is_in_rect(rect, unit.x, unit.y)
  end, limit)
end

for _, area in ipairs({ "Range", "RangeOfLoc", "Rect" }) do
  N["GroupEnumUnitsIn" .. area .. "Counted"] = N["GroupEnumUnitsIn" .. area]
end
