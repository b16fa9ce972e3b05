-- What compile-time code and tests have besides the game, or in its place, as upstream's interpreter has it.

local game = ...
local N, box = game.natives, game.box

function N.compileError(message) box.stop("failure", message) end

function N.__wurst_require_live(is_live)
  if not is_live then box.stop("failure", "this object is null, or was already destroyed") end
end

-- No object data is written, but an id that is defined twice is still the program's fault.
local defined = {}

function N.createObjectDefinition(file_type, id, base)
  local key = file_type .. " " .. (">i4"):pack(id)
  if id ~= base and defined[key] then
    N.compileError(("the object %s is defined more than once"):format(key))
  end
  if id ~= base then defined[key], game.defined_objects[id] = true, true end
  return key
end

-- Compile-time code may ask no other question of a game that is not there. These have upstream's answers.
for name in ([[GetUnitGoldCost GetUnitWoodCost GetUnitBuildTime GetUnitPointValueByType GetFoodUsed
    BlzGetUnitIntegerField BlzGetUnitWeaponIntegerField]]):gmatch("%S+") do
  N[name] = function() return 0 end
end
function N.BlzGetAbilityIcon() return "" end
N.BlzGetAbilityExtendedTooltip = N.BlzGetAbilityIcon

N.__wurst_round = game.to_binary32 -- With infinities and NaN.

-- The fewest digits that tell the real from its neighbours, with an exponent if it is very large or small.
function N.R2S(r)
  local size = math.abs(r)
  if r ~= r then return "NaN" end
  if size == math.huge then return r < 0 and "-Infinity" or "Infinity" end
  local decimals = 1
  while N.__wurst_round(tonumber(("%." .. decimals .. "e"):format(r))) ~= r and decimals < 8 do
    decimals = decimals + 1
  end
  local digits, exponent = ("%." .. decimals .. "e"):format(r):match("(.*)e(.*)")
  exponent = tonumber(exponent)
  if size ~= 0 and (size < 1e-3 or size >= 1e7) then return digits .. "E" .. exponent end
  local text = ("%." .. math.max(1, decimals - exponent) .. "f"):format(tonumber(digits .. "e" .. exponent))
  return (text:gsub("(%.%d-%d)0+$", "%1"))
end

function N.R2SW(r, width, precision)
  local text = game.with_decimals(r, precision)
  return text .. (" "):rep(width - #text)
end

-- No `init` block has filled the forces that libraries use to start a thread, and they count on one call.
local for_force = N.ForForce

function N.ForForce(force, callback)
  if next(force.members) then for_force(force, callback) else game.run(callback, {}) end
end

-- A timer with no callback is a stopwatch. Upstream backs it with the wall clock, so it never reads zero.
local elapsed = N.TimerGetElapsed

function N.TimerGetElapsed(timer)
  return math.max(elapsed(timer), timer.alarm and not timer.callback and game.SHORTEST_WAIT or 0.0)
end
