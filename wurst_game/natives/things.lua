-- Handles that only keep what they are told: items, destructables, effects, quests and game caches.

local game = ...
local N = game.natives

for kind, life in pairs({ Item = 75.0, Destructable = 100.0 }) do
  local made, enum, candidate = {}, "enum_" .. kind, "filter_" .. kind
  game.responses({ ["GetEnum" .. kind] = enum, ["GetFilter" .. kind] = candidate })
  N["Create" .. kind] = function(type_id, x, y)
    made[#made + 1] = { type_id = type_id, x = x, y = y, life = life }
    return made[#made]
  end
  N["Enum" .. kind .. "sInRect"] = function(rect, filter, callback)
    for _, thing in ipairs(game.copy(made)) do
      local is_there = thing.type_id ~= 0 and game.is_in_rect(rect, thing.x, thing.y)
      if is_there and game.holds(filter, { [candidate] = thing }) then
        game.run(callback, { [enum] = thing })
      end
    end
  end
end
function N.SetItemPosition(item, x, y) item.x, item.y = x, y end
function N.RemoveItem(widget) widget.type_id, widget.life = 0, 0.0 end
N.RemoveDestructable, N.KillDestructable = N.RemoveItem, N.KillUnit
N.GetDestructableLife, N.SetDestructableLife = N.GetWidgetLife, N.SetWidgetLife
game.property("IsItemVisible", "SetItemVisible", true)
game.property("GetItemCharges", "SetItemCharges", 0)
game.property("GetItemUserData", "SetItemUserData", 0)

function N.AddSpecialEffect(_, x, y) return { x = x, y = y } end
function N.BlzSetSpecialEffectPosition(effect, x, y, z) effect.x, effect.y, effect.z = x, y, z end
N.DestroyEffect = game.nothing
for _, axis in ipairs({ "X", "Y", "Z" }) do
  game.property("BlzGetLocalSpecialEffect" .. axis, "BlzSetSpecialEffect" .. axis, 0.0, axis:lower())
end

function N.CreateQuest() return {} end
N.QuestCreateItem = N.CreateQuest
local QUEST_STATES = { Required = true, Completed = false, Discovered = true, Failed = false, Enabled = true }
for state, default in pairs(QUEST_STATES) do
  game.property("IsQuest" .. state, "QuestSet" .. state, default)
end
game.property("IsQuestItemCompleted", "QuestItemSetCompleted", false)

-- A game cache lives as long as the run.

local caches = {}

function N.InitGameCache(name)
  caches[name] = caches[name] or { missions = {} }
  return caches[name]
end

function N.FlushGameCache(cache) cache.missions = {} end
function N.FlushStoredMission(cache, mission) cache.missions[mission] = nil end

local DEFAULTS = { Integer = { 0 }, Real = { 0.0 }, Boolean = { false }, String = { "" }, Unit = {} }

for kind, default in pairs(DEFAULTS) do
  local function stored(cache, mission, key) return (cache.missions[mission] or {})[kind .. " " .. key] end
  local function store(cache, mission, key, value)
    cache.missions[mission] = cache.missions[mission] or {}
    cache.missions[mission][kind .. " " .. key] = value
    return true
  end
  N["Store" .. kind] = store
  N["FlushStored" .. kind] = function(cache, mission, key) store(cache, mission, key, nil) end
  N["HaveStored" .. kind] = function(...) return stored(...) ~= nil end
  N[kind == "Unit" and "RestoreUnit" or "GetStored" .. kind] = function(...)
    return stored(...) or default[1]
  end
end
