-- Notes the calls that all clients must make alike, and gives each client local values of its own.

local game = ...
local env = game.box.env

local lockstep = { calls = {}, count = 0, stop_at = nil }

local IS_WIDGET = { unit = true, item = true, destructable = true }

local function shown(value)
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if type(value) == "function" then return "<code>" end
  if type(value) ~= "table" then return value == nil and "null" or tostring(value) end
  if game.players[value.number or false] == value then return ("Player(%d)"):format(value.number) end
  if value.is_constant then return ("<%d>"):format(value.id) end
  -- Handles of no known kind share one count, and a client may make some of them alone.
  return value.kind and value.kind ~= "handle" and ("<%s %d>"):format(value.kind, value.serial) or "<handle>"
end

local function with_arguments(name, ...)
  local texts = table.pack(...)
  for i = 1, texts.n do texts[i] = shown(texts[i]) end
  return ("%s(%s)"):format(name, table.concat(texts, ", "))
end

-- `sync` is the native's fact of that name. Clients may make one effect or sound with different arguments, but
-- not a widget, and they must destroy the same handle.
function lockstep.note(name, sync)
  local native = env[name]
  env[name] = function(...)
    lockstep.count = lockstep.count + 1
    if lockstep.count == lockstep.stop_at then game.box.stop("failure", "") end
    local calls, place = lockstep.calls, #lockstep.calls + 1
    calls[place] = name
    local result = native(...)
    if sync == "state" or sync == "handle" and (type(result) ~= "table" or IS_WIDGET[result.kind]) then
      calls[place] = with_arguments(name, ...)
    end
    return result
  end
end

function lockstep.take()
  local text = table.concat(lockstep.calls, "\n")
  lockstep.calls = {}
  return text
end

-- The game's own texts have keys in capitals, and here such a key stands for its text.
local function translated(text) return text:find("^%u[%u_%d]*$") and text .. "'" or text end
local function scrolled(position, number) return position + 128.0 * number end

-- What the players of the further clients have set otherwise, beyond the fields of `game.client`.
local VARIATIONS = {
  GetCameraTargetPositionX = scrolled,
  GetCameraTargetPositionY = scrolled,
  GetCameraEyePositionX = scrolled,
  GetCameraEyePositionY = scrolled,
  GetLocalizedHotkey = function(key, number) return key + number end,
  GetLocalizedString = translated,
  GetSoundIsPlaying = function(is_playing) return not is_playing end,
  IsMultiboardMinimized = function(is_minimised) return not is_minimised end,
  GetAllyColorFilterState = function(state, number) return (state + number) % 3 end,
  GetCreepCampFilterState = function(is_on) return not is_on end,
}

function lockstep.vary(number)
  for name, variation in pairs(VARIATIONS) do
    local native = env[name]
    env[name] = native and function(...) return variation(native(...), number, ...) end
  end
end

return lockstep
