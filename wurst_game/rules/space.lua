-- Where units are: the sectors that the game searches, and the events of entering a region or a range.

local game = ...
local N = game.natives

local SECTOR = 256.0
local ROW = 1 << 20 -- Sectors are numbered by row, and then by column.
local ENTER_REGION, LEAVE_REGION, IN_RANGE = 5, 6, 61

game.units = {} -- All that are in the game, oldest first.

local sectors, arrivals = {}, 0
local watched_regions, watched_ranges = {}, {}

local function leave_sector(unit)
  if unit.sector then game.remove(sectors[unit.sector], unit) end
  unit.sector = nil
end

-- With no position before, it is a new unit.
function game.place(unit, x, y)
  local old_x, old_y = unit.x, unit.y
  if unit.is_removed or x ~= x or y ~= y then return end
  unit.x, unit.y = x, y
  local sector = y // SECTOR * ROW + x // SECTOR
  if sector ~= unit.sector then
    leave_sector(unit)
    arrivals = arrivals + 1
    unit.sector, unit.arrival, sectors[sector] = sector, arrivals, sectors[sector] or {}
    table.insert(sectors[sector], unit)
  end
  local regions, is_in = watched_regions, N.IsPointInRegion
  for i = 1, #regions do
    local region = regions[i]
    local was_inside = old_x ~= nil and is_in(region, old_x, old_y)
    if was_inside ~= is_in(region, x, y) and not region.is_destroyed then
      local responses = { unit = unit, widget = unit, region = region }
      responses[was_inside and "leaving" or "entering"] = unit
      game.announce(region, was_inside and LEAVE_REGION or ENTER_REGION, responses)
    end
  end
end

game.on("removed", function(unit)
  leave_sector(unit)
  game.remove(game.units, unit)
end)

local function is_found_before(a, b) return a.sector < b.sector or a.sector == b.sector and a.arrival > b.arrival end

-- The units in a rect that are neither hidden nor locusts, in the game's order: by sectors from the bottom
-- left, and in each the last to arrive first. With a radius, only those in the circle that fills the rect.
function game.units_in(left, bottom, right, top, radius)
  local found, count = {}, 0
  local middle_x, middle_y, square = (left + right) / 2, (bottom + top) / 2, radius and radius * radius
  local function search(units)
    for i = #units, 1, -1 do
      local unit = units[i]
      local x, y = unit.x, unit.y
      local is_inside
      if square then
        is_inside = (x - middle_x) * (x - middle_x) + (y - middle_y) * (y - middle_y) <= square
      else
        is_inside = left <= x and x <= right and bottom <= y and y <= top
      end
      if is_inside and not unit.is_hidden and not unit.bases.Aloc then
        count = count + 1
        found[count] = unit
      end
    end
  end
  if ((right - left) // SECTOR + 2) * ((top - bottom) // SECTOR + 2) > 4 * #game.units then
    search(game.units)
    table.sort(found, is_found_before)
    return found
  end
  for row = bottom // SECTOR, top // SECTOR do
    for sector = row * ROW + left // SECTOR, row * ROW + right // SECTOR do
      if sectors[sector] then search(sectors[sector]) end
    end
  end
  return found
end

function game.units_near(at, radius)
  return game.units_in(at.x - radius, at.y - radius, at.x + radius, at.y + radius, radius)
end

-- The nearest unit within the radius for which `is_wanted` holds.
function game.nearest(at, radius, is_wanted)
  local best, best_distance = nil, math.huge
  for _, unit in ipairs(game.units_near(at, radius)) do
    if not unit.is_dead and is_wanted(unit) and game.distance(at, unit) < best_distance then
      best, best_distance = unit, game.distance(at, unit)
    end
  end
  return best
end

local function still_exist(responses) return not responses.region.is_destroyed and not responses.unit.is_removed end

for name, event in pairs({ Enter = ENTER_REGION, Leave = LEAVE_REGION }) do
  N["TriggerRegister" .. name .. "Region"] = function(trigger, region, filter)
    if region and not region.listeners then table.insert(watched_regions, region) end
    return game.listen(region, event, trigger, { filter = filter, waits = still_exist })
  end
end

game.on("handle destroyed", function(handle)
  if handle.kind == "region" and handle.listeners then
    watched_regions = game.copy(watched_regions) -- `game.place` may be walking the old list.
    game.remove(watched_regions, handle)
  end
end)

function game.watched_regions() return watched_regions end
game.responses({ GetEnteringUnit = "entering", GetLeavingUnit = "leaving", GetTriggeringRegion = "region" })

function N.TriggerRegisterUnitInRange(trigger, unit, range, filter)
  local listener = { filter = filter, centre = unit, range = range, inside = {} }
  return game.append(watched_ranges, unit and game.listen({}, IN_RANGE, trigger, listener))
end

game.on("tick", function()
  local listeners = watched_ranges
  watched_ranges = {}
  for _, listener in ipairs(listeners) do
    local centre, was_inside = listener.centre, listener.inside
    if not listener.is_destroyed and not centre.is_removed then
      table.insert(watched_ranges, listener)
      listener.inside = {}
      for _, unit in ipairs(game.units_near(centre, listener.range)) do
        listener.inside[unit] = true
        if not was_inside[unit] and unit ~= centre and not unit.is_dead then
          game.tell(listener, { unit = unit, widget = unit, entering = unit })
        end
      end
    end
  end
end)
