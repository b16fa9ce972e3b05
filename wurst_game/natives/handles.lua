-- Handles. Every one that a native or a rule makes or destroys goes through `game.create` and `game.destroy`.

local game = ...
local N = game.natives

local FIRST_ID = 0x100000
-- What a query gives is numbered apart and only on demand, since an optimiser may merge or drop the query.
local FIRST_LATE_ID = 0x4000000

local constants = {}

-- The handle that stands for a number, such as a race or an event. Its id is that number.
function game.constant(number)
  constants[number] = constants[number] or { id = number, is_constant = true }
  return constants[number]
end

-- The number of such a handle. To the game a null one is number 0.
function game.number(constant) return constant and constant.id or 0 end

local metatables, counts, last_id = {}, {}, FIRST_ID

-- The live handles that a player's input can name, by kind and serial number.
local named = { unit = {}, item = {}, destructable = {}, button = {}, framehandle = {} }

local function to_text(handle) return ("%s: %08X"):format(handle.kind, handle.id) end

-- `kind` is its type in common.j. The serial number counts the handles of that kind.
function game.create(kind, handle)
  if not counts[kind] then counts[kind], metatables[kind] = 0, { __tostring = to_text } end
  if not handle.id then last_id, handle.id = last_id + 1, last_id + 1 end
  counts[kind] = counts[kind] + 1
  handle.kind, handle.serial = kind, counts[kind]
  if named[kind] then named[kind][handle.serial] = handle end
  game.notify("handle made", handle)
  return setmetatable(handle, metatables[kind])
end

function game.destroy(handle)
  if not handle or handle.is_destroyed then return end
  handle.is_destroyed = true
  if named[handle.kind] then named[handle.kind][handle.serial] = nil end
  game.notify("handle destroyed", handle)
end

function game.find(kind, serial) return named[kind][serial] end

local late_ids, last_late_id = setmetatable({}, { __mode = "k" }), FIRST_LATE_ID

function N.GetHandleId(handle)
  local id = rawget(handle, "id") or late_ids[handle]
  if id then return id end
  last_late_id, late_ids[handle] = last_late_id + 1, last_late_id + 1
  return last_late_id
end
