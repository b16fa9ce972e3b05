-- Groups. They keep their units in the order of adding, and a removed unit leaves a hole.

local game = ...
local N = game.natives

game.responses({ GetEnumUnit = "enum_unit" })

function N.CreateGroup() return game.create("group", { units = {}, has = {} }) end
function N.BlzGroupGetSize(group) return #group.units end
function N.FirstOfGroup(group) return N.BlzGroupUnitAt(group, 0) end
function N.IsUnitInGroup(unit, group)
  return group ~= nil and group.has[unit] == true and not unit.is_removed
end

function N.BlzGroupUnitAt(group, index)
  local unit = group.units[index + 1]
  return unit and not unit.is_removed and unit or nil
end

local function add(group, unit)
  if not unit or group.has[unit] or unit.is_removed or group.is_destroyed then return false end
  group.has[unit], group.units[#group.units + 1] = true, unit
  return true
end

local function remove(group, unit)
  if not unit or not group.has[unit] then return false end
  group.has[unit] = nil
  game.remove(group.units, unit)
  return true
end

local function clear(group)
  if group.units[1] then group.units, group.has = {}, {} end
end

N.GroupAddUnit, N.GroupRemoveUnit, N.GroupClear = add, remove, clear

function N.DestroyGroup(group)
  clear(group)
  game.destroy(group)
end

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
N.BlzGroupAddGroupFast, N.BlzGroupRemoveGroupFast = for_all(add), for_all(remove)

function N.ForGroup(group, callback)
  for _, unit in ipairs(game.copy(group.units)) do
    if not unit.is_removed then game.run(callback, { enum_unit = unit }) end
  end
end

function game.fill_group(group, units, filter)
  clear(group)
  for i = 1, #units do
    local unit = units[i]
    if not filter or not unit.is_removed and game.holds(filter, { filter_unit = unit }) then
      add(group, unit)
    end
  end
end

local function newest_first(field, value)
  local found, units = {}, game.units
  for i = #units, 1, -1 do
    if units[i][field] == value then found[#found + 1] = units[i] end
  end
  return found
end

function N.GroupEnumUnitsOfPlayer(group, player, filter)
  if player then game.fill_group(group, newest_first("owner", player), filter) end
end

function N.GroupEnumUnitsOfType(group, name, filter)
  game.fill_group(group, newest_first("type_id", N.UnitId(name)), filter)
end

function N.GroupEnumUnitsInRange(group, x, y, range, filter)
  game.fill_group(group, game.units_in(x - range, y - range, x + range, y + range, range), filter)
end

function N.GroupEnumUnitsInRangeOfLoc(group, at, range, filter)
  if at then N.GroupEnumUnitsInRange(group, at.x, at.y, range, filter) end
end

function N.GroupEnumUnitsInRect(group, rect, filter)
  if rect then game.fill_group(group, game.units_in(rect.left, rect.bottom, rect.right, rect.top), filter) end
end

-- The game ignores their limit.
for _, name in ipairs({ "InRange", "InRangeOfLoc", "InRect", "OfType" }) do
  N["GroupEnumUnits" .. name .. "Counted"] = N["GroupEnumUnits" .. name]
end
